//! An index of the boxes that stand still, by where they are. With it a frame looks only at those near the view, so
//! a huge world costs what is seen of it.
//!
//! It is made again when enough entities have come to rest. One that changes is merely woken: it is looked at in
//! every frame again, and its place in the index does no harm.

use rustc_hash::FxHashMap as HashMap;
use std::ops::Range;

use glam::{DAffine2, DVec2, dvec2};

use super::Space;
use super::lanes::Sight;
use super::past::SHAPING;
use super::place::Manner;
use crate::world::numbers::CHUNK;
use crate::world::outline::bounds;
use crate::world::placement::Area;
use crate::world::sorting::Sorter;
use crate::world::{NO_SLOT, Slot, World};

/// Fewer resting entities than this are as quickly looked at one by one.
const FEWEST: usize = 8192;
/// How many frames a chunk must rest. That doubles whenever it is woken, so restless ones cause few rebuilds.
const PATIENCE: Range<u16> = 8..4096;
const LEAF: usize = 32;

#[derive(Clone, Copy)]
struct Rest {
    frames: u16,
    patience: u16,
    is_asleep: bool,
}

impl Rest {
    fn is_drowsy(self) -> bool {
        !self.is_asleep && self.frames >= self.patience
    }

    fn disturb(&mut self) {
        *self = Self { frames: 0, patience: (self.patience * 2).min(PATIENCE.end), is_asleep: false };
    }
}

/// Strips of equal count from the top down, each cut into leaves from left to right.
#[derive(Clone, Default)]
struct Index {
    slots: Vec<Slot>,
    leaves: Vec<Area>,
    strips: Vec<(Area, Range<usize>)>,
}

#[derive(Clone, Default)]
pub(super) struct Sleepers {
    /// By chunk.
    rests: Vec<Rest>,
    /// By layer, in its own space.
    indexes: HashMap<Slot, Index>,
    /// By slot: the layer in whose index it sleeps, or `NO_SLOT`.
    homes: Vec<Slot>,
    /// By slot: whether children of it sleep.
    shelters: Vec<bool>,
    /// By slot: its place in the drawing order, if it is in that.
    places: Vec<u32>,
    /// A bit for each place in the drawing order.
    awake: Vec<u64>,
    order_version: u64,
}

#[derive(Clone, Default)]
pub(super) struct Shortlist {
    places: Vec<u64>,
    entries: Vec<Slot>,
}

impl Sleepers {
    pub fn follow(&mut self, world: &World, changed: &[u32], spaces: &[Space]) {
        if world.draws.slots.len() < FEWEST {
            *self = Self::default();
            return;
        }
        self.rests.resize(changed.len(), Rest { frames: 0, patience: PATIENCE.start, is_asleep: false });
        if !self.indexes.is_empty() {
            self.follow_order(world);
            for (&parent, space) in world.draws.parents.iter().zip(spaces) {
                if space.has_moved && std::mem::take(&mut self.shelters[parent as usize]) {
                    world.tree.children(parent).for_each(|child| self.wake(world, child as usize / CHUNK));
                }
            }
        }
        let (mut asleep, mut drowsy) = (0, 0);
        for (chunk, fields) in changed.iter().enumerate() {
            if fields & SHAPING != 0 {
                self.wake(world, chunk);
                self.rests[chunk].frames = 0;
            }
            let rest = &mut self.rests[chunk];
            rest.frames = rest.frames.saturating_add(1);
            (asleep, drowsy) = (asleep + usize::from(rest.is_asleep), drowsy + usize::from(rest.is_drowsy()));
        }
        if drowsy >= (FEWEST / CHUNK).max(asleep / 16) {
            self.rebuild(world, spaces);
        } else if asleep == 0 {
            self.indexes.clear();
        }
    }

    fn wake(&mut self, world: &World, chunk: usize) {
        if !self.rests[chunk].is_asleep {
            return;
        }
        self.rests[chunk].disturb();
        for slot in chunk * CHUNK..(chunk + 1) * CHUNK {
            self.homes[slot] = NO_SLOT;
            if let Some(place) = self.place_of(world, slot as Slot) {
                self.awake[place / 64] |= 1 << (place % 64);
            }
        }
    }

    #[inline]
    fn place_of(&self, world: &World, slot: Slot) -> Option<usize> {
        let place = self.places[slot as usize] as usize;
        (world.draws.slots.get(place) == Some(&slot)).then_some(place)
    }

    fn follow_order(&mut self, world: &World) {
        if std::mem::replace(&mut self.order_version, world.draws.version) == world.draws.version {
            return;
        }
        let slots = self.rests.len() * CHUNK;
        self.homes.resize(slots, NO_SLOT);
        self.shelters.resize(slots, false);
        self.places.resize(slots, 0);
        self.awake.clear();
        self.awake.resize(world.draws.slots.len().div_ceil(64), 0);
        for (&layer, range) in &world.draws.layers {
            for (place, &entry) in range.clone().zip(&world.draws.slots[range.clone()]) {
                if let Some(known) = self.places.get_mut(entry as usize) {
                    *known = place as u32;
                }
                if self.homes.get(entry as usize) != Some(&layer) {
                    self.awake[place / 64] |= 1 << (place % 64);
                }
            }
        }
    }

    fn rebuild(&mut self, world: &World, spaces: &[Space]) {
        let index_of = |parent: Slot| world.draws.parent_index[parent as usize] as usize;
        let mut in_layer: Vec<DAffine2> = Vec::with_capacity(spaces.len());
        for &parent in &world.draws.parents {
            in_layer.push(match world.kind(parent).is_layer() {
                true => DAffine2::IDENTITY,
                false => in_layer[index_of(world.tree.parent(parent))] * world.local_transform(parent),
            });
        }
        self.rests.iter_mut().for_each(|rest| rest.is_asleep |= rest.is_drowsy());
        let entities = |range: Range<usize>| {
            world.draws.slots[range].iter().copied().filter(|&entry| (entry as usize) < world.looks.len())
        };
        for slot in entities(0..world.draws.slots.len()) {
            let rest = &mut self.rests[slot as usize / CHUNK];
            if rest.is_asleep && spaces[index_of(world.tree.parent(slot))].has_moved {
                rest.disturb();
            }
        }
        self.indexes.clear();
        if !self.rests.iter().any(|rest| rest.is_asleep) {
            return;
        }

        let slots = self.rests.len() * CHUNK;
        (self.homes, self.shelters, self.order_version) = (vec![NO_SLOT; slots], vec![false; slots], 0);
        let area_of = |slot: Slot| {
            let (corner, size) = world.local_box(slot);
            let own = in_layer[index_of(world.tree.parent(slot))] * world.local_transform(slot);
            let (centre, reach) =
                (own.transform_point2(corner + size / 2.0), own.matrix2.abs() * size.abs() / 2.0);
            Area { low: centre - reach, high: centre + reach }
        };
        for (&layer, range) in &world.draws.layers {
            let (mut sleepers, mut areas) = (Vec::new(), Vec::new());
            for slot in entities(range.clone()).filter(|&slot| self.rests[slot as usize / CHUNK].is_asleep) {
                let (parent, area) = (world.tree.parent(slot), area_of(slot));
                let is_known =
                    world.looks[slot as usize].manner() != Manner::Other && area.size().is_finite();
                if is_known && !spaces[index_of(parent)].is_on_canvas {
                    (self.homes[slot as usize], self.shelters[parent as usize]) = (layer, true);
                    sleepers.push(slot);
                    areas.push(area);
                }
            }
            self.indexes.insert(layer, Index::new(&sleepers, &areas));
        }
        self.follow_order(world);
    }

    /// The layer's share of the drawing order, without sleepers that are far from what is seen through the views.
    pub fn entries_to_draw<'a>(
        &self,
        world: &'a World,
        layer: Slot,
        (views, sight): ([DAffine2; 2], Sight),
        shortlist: &'a mut Shortlist,
    ) -> &'a [Slot] {
        let range = world.draws.layers[&layer].clone();
        let all = &world.draws.slots[range.clone()];
        let Some(index) = self.indexes.get(&layer) else { return all };
        let corners = views.map(|view| {
            let signs = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), DVec2::ONE];
            signs.map(|sign| {
                view.inverse()
                    .transform_point2(sight.centre.as_dvec2() + sign * (sight.reach.as_dvec2() + 1.0))
            })
        });
        let (low, high) = bounds(corners.as_flattened());
        let near = || index.leaves_in(Area { low, high });
        if !corners.as_flattened().iter().all(|corner| corner.is_finite())
            || near().count() * LEAF * 2 >= index.slots.len()
        {
            return all;
        }

        let Shortlist { places, entries } = shortlist;
        places.clone_from(&self.awake);
        for place in near().flatten().filter_map(|&slot| self.place_of(world, slot)) {
            places[place / 64] |= 1 << (place % 64);
        }
        entries.clear();
        for (word, &bits) in places.iter().enumerate().take(range.end.div_ceil(64)).skip(range.start / 64) {
            let mut bits = bits;
            while bits != 0 {
                let place = word * 64 + bits.trailing_zeros() as usize;
                entries.extend(range.contains(&place).then(|| world.draws.slots[place]));
                bits &= bits - 1;
            }
        }
        entries
    }
}

impl Index {
    fn new(slots: &[Slot], areas: &[Area]) -> Self {
        let (mut order, mut sorter, mut index) =
            (Vec::from_iter(0..slots.len() as u32), Sorter::default(), Self::default());
        let edges = |axis: usize| Vec::from_iter(areas.iter().map(|area| area.low[axis]));
        sorter.sort(&mut order, &edges(1));
        let (lefts, leaves_a_strip) = (edges(0), (slots.len() / LEAF).isqrt().max(1));
        for strip in order.chunks_mut(leaves_a_strip * LEAF) {
            sorter.sort(strip, &lefts);
            let first = index.leaves.len();
            let around = |leaf: &[u32]| leaf.iter().map(|&at| areas[at as usize]).reduce(Area::around);
            index.leaves.extend(strip.chunks(LEAF).filter_map(around));
            let whole = index.leaves[first..].iter().copied().reduce(Area::around);
            index.strips.extend(whole.map(|whole| (whole, first..index.leaves.len())));
        }
        index.slots = order.into_iter().map(|at| slots[at as usize]).collect();
        index
    }

    fn leaves_in(&self, wanted: Area) -> impl Iterator<Item = &[Slot]> {
        let meets = move |area: &Area| area.low.cmple(wanted.high).all() && area.high.cmpge(wanted.low).all();
        let leaves =
            self.strips.iter().filter(move |(area, _)| meets(area)).flat_map(|(_, leaves)| leaves.clone());
        leaves
            .filter(move |&leaf| meets(&self.leaves[leaf]))
            .filter_map(|leaf| self.slots.chunks(LEAF).nth(leaf))
    }
}
