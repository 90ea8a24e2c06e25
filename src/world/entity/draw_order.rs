//! The order in which entities are drawn: the tree flattened depth first, with siblings sorted by `z`. It is cached
//! until the tree or a sort key changes. It is part of the world because hit testing needs it too.
//!
//! The traversal uses an explicit stack. Expanding a parent lists its sorted children, with the parent itself and
//! its markers inserted among them. If all the children are leaves, that list is final and skips the stack.

use std::ops::Range;

use rustc_hash::FxHashMap as HashMap;

use super::columns::DirtyConsumer;
use crate::world::kinds::tilemap;
use crate::world::util::sorting::Sorter;
use crate::world::{Field, Slot, World, render_flags};

#[derive(Clone, Default)]
pub struct DrawOrder {
    /// Every entity that may be visible, from back to front. Some entries have a `marker` in their high bits.
    pub slots: Vec<Slot>,
    /// Each layer's range of `slots`.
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
    /// The traversal's stack.
    pending: Vec<Slot>,
    sorter: Sorter,
}

/// Tags in the high bits of an entry. A tagged entry is greater than any real slot.
pub mod marker {
    /// The entries between `BEGIN` and `END` are clipped, or drawn to a render target.
    pub const BEGIN: u32 = 1 << 30;
    pub const END: u32 = 2 << 30;
    /// The draw commands of the entity's draw handler.
    pub const DRAWING: u32 = 3 << 30;
    /// The standing tiles of the entity's parent, a tilemap, that are behind the entity.
    pub const TILES_BEHIND: u32 = 1 << 28;
    /// The standing tiles of this tilemap that are in front of all its children.
    pub const TILES_IN_FRONT: u32 = TILES_BEHIND | BEGIN;
    pub const ALL: u32 = DRAWING | TILES_BEHIND;
}

impl DrawOrder {
    pub fn invalidate(&mut self) {
        self.built_for = None;
    }
}

/// Tags a parent on the stack that has been expanded already, and only has to be emitted.
const EXPANDED: u32 = 1 << 29;

impl World {
    pub fn refresh_draw_order(&mut self) {
        self.propagate_reparenting();
        let has_moved = self.draw_order.sorts_by_y && self.columns.take_dirty(Field::Y, DirtyConsumer::Order);
        let z_changed = self.columns.take_dirty(Field::Z, DirtyConsumer::Order);
        if !z_changed && !has_moved && self.draw_order.built_for == Some(self.tree.version()) {
            return;
        }
        let mut order = std::mem::take(&mut self.draw_order);
        if z_changed {
            // Layers are sorted separately, by `layers_of`.
            order.has_z =
                self.columns.written(Field::Z).any(|(slot, z)| z != 0.0 && !self.kind(slot).is_layer());
        }
        (order.built_for, order.sorts_by_y, order.version) =
            (Some(self.tree.version()), false, order.version + 1);
        order.slots.clear();
        order.layers.clear();
        order.parents.clear();
        for layer in self.scenes.drawn().flat_map(|scene| self.layers_of(scene)) {
            let start = order.slots.len();
            self.expand(layer, &mut order);
            loop {
                let next =
                    order.pending.iter().rposition(|&entry| entry >= EXPANDED || self.tree.is_branch(entry));
                order.slots.extend(order.pending.drain(next.map_or(0, |index| index + 1)..).rev());
                match order.pending.pop() {
                    Some(entry) if entry >= EXPANDED => order.slots.push(entry & !EXPANDED),
                    Some(parent) => self.expand(parent, &mut order),
                    None => break,
                }
            }
            order.layers.insert(layer, start..order.slots.len());
        }
        self.draw_order = order;
    }

    /// Lists the children of `parent` by `z`, then by `y` if it has `SORT_Y`, then in the order added. The parent
    /// comes after those with negative `z`. If any child needs expanding too, the whole list moves to the stack.
    fn expand(&self, parent: Slot, order: &mut DrawOrder) {
        if order.parent_index.len() <= parent as usize {
            order.parent_index.resize(parent as usize + 1, 0);
        }
        order.parent_index[parent as usize] = order.parents.len() as u32;
        order.parents.push(parent);
        let is_layer = self.kind(parent).is_layer();
        let is_wrapped = !is_layer
            && self.has_render_flag(parent, render_flags::CLIP | render_flags::CANVAS | render_flags::EFFECT);

        let (slots, z, has_z) = (&mut order.slots, self.columns.column(Field::Z), order.has_z);
        let first = slots.len();
        self.tree.list_children(parent, slots);
        let children = &mut slots[first..];
        let has_branches = children.iter().fold(false, |any, &child| any | self.tree.is_branch(child));
        if self.has_render_flag(parent, render_flags::SORT_Y) {
            order.sorts_by_y = true;
            order.sorter.sort(children, self.columns.column(Field::Y));
        }
        if has_z {
            order.sorter.sort(children, z);
        }
        let behind = first + children.partition_point(|&child| has_z && z[child as usize] < 0.0);
        let expanded = if has_branches { EXPANDED } else { 0 };
        if tilemap::sorts_tiles(self, parent) {
            let level =
                behind..behind + slots[behind..].partition_point(|&child| !has_z || z[child as usize] <= 0.0);
            let marked = slots[level.clone()]
                .iter()
                .flat_map(|&child| [child | marker::TILES_BEHIND | expanded, child]);
            let marked = Vec::from_iter(marked.chain([parent | marker::TILES_IN_FRONT | expanded]));
            slots.splice(level, marked);
        }
        for (is_there, place, marker) in [
            (is_wrapped, slots.len(), marker::END),
            (self.has_render_flag(parent, render_flags::DRAWS), behind, marker::DRAWING),
            (!is_layer, behind, 0),
            (is_wrapped, first, marker::BEGIN),
        ] {
            if is_there {
                slots.insert(place, parent | marker | expanded);
            }
        }
        if has_branches {
            order.pending.extend(slots.drain(first..).rev());
        }
    }
}
