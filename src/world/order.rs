//! The order of updating and the order of drawing. Both are kept until the tree changes.

use rustc_hash::FxHashMap as HashMap;
use std::ops::Range;

use super::numbers::Watcher;
use super::sorting::Sorter;
use super::tree::Tree;
use super::{Field, Slot, World, traits};

#[derive(Clone, Copy)]
pub enum UpdatePhase {
    Update,
    LateUpdate,
}

/// Fewer entities in a row than this do not earn a compiled loop of their own.
const SHORTEST_STRETCH: u32 = 16;

/// Neighbours in the update order, all of one scene, that the script runs in one loop.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stretch {
    pub end: u32,
    /// The code that they share, or 0 if it is mixed.
    pub group: u32,
}

#[derive(Clone, Default)]
pub(super) struct UpdateOrder {
    phases: [PhaseOrder; 2],
}

#[derive(Clone, Default)]
struct PhaseOrder {
    /// By slot: a number for the code of the entity's handler, or 0 if it has none.
    groups: Vec<u32>,
    slots: Vec<Slot>,
    stretches: Vec<Stretch>,
    /// The version of the stage that the order is right for.
    built_for: Option<u64>,
    pending: Vec<Slot>,
}

impl UpdateOrder {
    pub fn forget(&mut self, slot: Slot) {
        for phase in &mut self.phases {
            if let Some(group) = phase.groups.get_mut(slot as usize) {
                *group = 0;
            }
        }
    }

    pub fn refresh(&mut self, tree: &Tree, scenes: &[Slot]) {
        for phase in &mut self.phases {
            if !phase.groups.is_empty() && phase.built_for != Some(tree.stage_version()) {
                phase.rebuild(tree, scenes);
            }
        }
    }
}

impl PhaseOrder {
    fn rebuild(&mut self, tree: &Tree, scenes: &[Slot]) {
        self.built_for = Some(tree.stage_version());
        self.groups.resize(tree.slots(), 0);
        self.slots.clear();
        self.stretches.clear();
        for &scene in scenes {
            let (start, first_stretch) = (self.slots.len(), self.stretches.len());
            self.pending.push(scene);
            while let Some(slot) = self.pending.pop() {
                if self.groups[slot as usize] != 0 {
                    self.slots.push(slot);
                }
                if tree.is_branch(slot) {
                    let first_child = self.pending.len();
                    tree.list_children(slot, &mut self.pending);
                    self.pending.extend(tree.parts(slot));
                    self.pending[first_child..].reverse();
                }
            }
            let mut end = start as u32;
            for same in
                self.slots[start..].chunk_by(|&a, &b| self.groups[a as usize] == self.groups[b as usize])
            {
                end += same.len() as u32;
                let group =
                    if same.len() as u32 >= SHORTEST_STRETCH { self.groups[same[0] as usize] } else { 0 };
                match self.stretches[first_stretch..].last_mut() {
                    Some(last) if last.group == group => last.end = end,
                    _ => self.stretches.push(Stretch { end, group }),
                }
            }
        }
    }
}

impl World {
    /// Tells all that follows the tree's shape of what has moved in it.
    pub(super) fn follow_moves(&mut self) {
        for &slot in self.tree.moved() {
            self.numbers.stir(slot);
            for phase in &mut self.updates.phases {
                if self.tree.is_branch(slot)
                    || phase.groups.get(slot as usize).is_some_and(|&group| group != 0)
                {
                    phase.built_for = None;
                }
            }
        }
        self.tree.update_rosters();
    }

    /// From the next tick, the entity is in the order for `phase`, or with a group of 0 is not.
    pub fn set_update_group(&mut self, slot: Slot, phase: UpdatePhase, group: u32) {
        let phase = &mut self.updates.phases[phase as usize];
        if phase.groups.len() <= slot as usize {
            phase.groups.resize(slot as usize + 1, 0);
        }
        phase.groups[slot as usize] = group;
        phase.built_for = None;
    }

    /// Depth first, as the tree stood when the tick began. It does not move until the next one begins.
    pub fn update_order(&self, phase: UpdatePhase) -> (&[Slot], &[Stretch]) {
        let phase = &self.updates.phases[phase as usize];
        (&phase.slots, &phase.stretches)
    }
}

#[derive(Clone, Default)]
pub(super) struct DrawOrder {
    /// Everything that may show, from the back to the front. Some have a `marker` added.
    pub slots: Vec<Slot>,
    /// Each layer's share of `slots`.
    pub layers: HashMap<Slot, Range<usize>>,
    /// The entities that have children, each after its parent.
    pub parents: Vec<Slot>,
    /// By slot: its index in `parents`, if it is there.
    pub parent_index: Vec<u32>,
    /// Changes whenever `slots` may have.
    pub version: u64,
    built_for: Option<u64>,
    sorts_by_y: bool,
    has_z: bool,
    /// From the last to the next.
    pending: Vec<Slot>,
    sorter: Sorter,
}

/// Added to a slot in the order of drawing, which is then beyond every real one.
pub(super) mod marker {
    /// What lies between these two is clipped, or drawn off screen.
    pub const BEGIN: u32 = 1 << 30;
    pub const END: u32 = 2 << 30;
    /// What its draw handler drew.
    pub const DRAWING: u32 = 3 << 30;
}

impl DrawOrder {
    pub fn invalidate(&mut self) {
        self.built_for = None;
    }
}

/// Added to a pending parent whose children are pending already.
const ALONE: u32 = 1 << 29;

impl World {
    pub(super) fn refresh_draw_order(&mut self) {
        self.follow_moves();
        let has_moved = self.draws.sorts_by_y && self.numbers.take_written(Field::Y, Watcher::Order);
        let is_restacked = self.numbers.take_written(Field::Z, Watcher::Order);
        if !is_restacked && !has_moved && self.draws.built_for == Some(self.tree.version()) {
            return;
        }
        let mut order = std::mem::take(&mut self.draws);
        if is_restacked {
            // Layers have an order of their own.
            order.has_z =
                self.numbers.written(Field::Z).any(|(slot, z)| z != 0.0 && !self.kind(slot).is_layer());
        }
        (order.built_for, order.sorts_by_y, order.version) =
            (Some(self.tree.version()), false, order.version + 1);
        order.slots.clear();
        order.layers.clear();
        order.parents.clear();
        for layer in self.stage.drawn().flat_map(|scene| self.layers_of(scene)) {
            let start = order.slots.len();
            self.unfold(layer, &mut order);
            loop {
                let next =
                    order.pending.iter().rposition(|&entry| entry >= ALONE || self.tree.is_branch(entry));
                order.slots.extend(order.pending.drain(next.map_or(0, |index| index + 1)..).rev());
                match order.pending.pop() {
                    Some(entry) if entry >= ALONE => order.slots.push(entry & !ALONE),
                    Some(parent) => self.unfold(parent, &mut order),
                    None => break,
                }
            }
            order.layers.insert(layer, start..order.slots.len());
        }
        self.draws = order;
    }

    /// Puts `parent` among its children: by `z`, then by `y` if it asks, then as added, with negative `z` behind it. If any
    /// of them has to be unfolded in turn, they all become pending.
    fn unfold(&self, parent: Slot, order: &mut DrawOrder) {
        if order.parent_index.len() <= parent as usize {
            order.parent_index.resize(parent as usize + 1, 0);
        }
        order.parent_index[parent as usize] = order.parents.len() as u32;
        order.parents.push(parent);
        let is_layer = self.kind(parent).is_layer();
        let is_wrapped = !is_layer && self.has_trait(parent, traits::CLIP | traits::CANVAS | traits::EFFECT);

        let (slots, z, has_z) = (&mut order.slots, self.numbers.column(Field::Z), order.has_z);
        let first = slots.len();
        self.tree.list_children(parent, slots);
        let children = &mut slots[first..];
        let has_branches = children.iter().fold(false, |any, &child| any | self.tree.is_branch(child));
        if self.has_trait(parent, traits::SORT_Y) {
            order.sorts_by_y = true;
            order.sorter.sort(children, self.numbers.column(Field::Y));
        }
        if has_z {
            order.sorter.sort(children, z);
        }
        let behind = first + children.partition_point(|&child| has_z && z[child as usize] < 0.0);
        let alone = if has_branches { ALONE } else { 0 };
        for (is_there, place, marker) in [
            (is_wrapped, slots.len(), marker::END),
            (self.has_trait(parent, traits::DRAWS), behind, marker::DRAWING),
            (!is_layer, behind, 0),
            (is_wrapped, first, marker::BEGIN),
        ] {
            if is_there {
                slots.insert(place, parent | marker | alone);
            }
        }
        if has_branches {
            order.pending.extend(slots.drain(first..).rev());
        }
    }
}
