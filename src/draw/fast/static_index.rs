//! A spatial index of the plain quads that are not moving, so that a huge world costs only what is near the view.
//!
//! Each layer has a two-level STR-packed (sort-tile-recursive) R-tree in layer space, so camera movement does not
//! invalidate it. Stillness is tracked by chunk of slots, from the dirty bits. The trees are never updated in place,
//! but rebuilt once enough unindexed chunks have settled.
//!
//! A bitset over the draw order flags the *dynamic* entries, which are visited in every frame: all that is not indexed.
//! A query adds the bits of the leaves near the view and reads out the set bits, which keeps the draw order without a
//! sort. When an entity or its parent moves, its chunk is evicted by setting its bits. Its stale tree entries are
//! harmless, since they can only set those bits again.

use rustc_hash::FxHashMap as HashMap;
use std::ops::Range;

use glam::{DAffine2, DVec2, dvec2};

use super::place::{DrawPath, draw_path};
use super::previous_frame::TRANSFORM_FIELDS;
use super::quads::CullRect;
use crate::draw::parents::ParentState;
use crate::world::entity::columns::CHUNK;
use crate::world::kinds::shape::bounds;
use crate::world::scene::viewport::Area;
use crate::world::util::sorting::Sorter;
use crate::world::{NO_SLOT, Slot, World};

/// With fewer still entities than this, visiting them all is as fast.
const MIN_ENTITIES: usize = 8192;
/// How many frames a chunk must be still before it is indexed. Each eviction doubles the wait, within this range, so
/// chunks that move often cause few rebuilds.
const SETTLE_FRAMES: Range<u16> = 8..4096;
/// Entities per leaf.
const LEAF_SIZE: usize = 32;

#[derive(Clone, Copy)]
struct ChunkState {
    frames: u16,
    settle_frames: u16,
    is_indexed: bool,
}

impl ChunkState {
    fn is_ready(self) -> bool {
        !self.is_indexed && self.frames >= self.settle_frames
    }

    fn reset(&mut self) {
        *self = Self {
            frames: 0,
            settle_frames: (self.settle_frames * 2).min(SETTLE_FRAMES.end),
            is_indexed: false,
        };
    }
}

/// An STR-packed R-tree: horizontal strips with equal entity counts, each cut into leaves from left to right.
#[derive(Clone, Default)]
struct PackedTree {
    slots: Vec<Slot>,
    leaves: Vec<Area>,
    strips: Vec<(Area, Range<usize>)>,
}

#[derive(Clone, Default)]
pub struct StaticIndex {
    /// By chunk.
    chunks: Vec<ChunkState>,
    /// By layer, in the layer's local space.
    trees: HashMap<Slot, PackedTree>,
    /// By slot: the layer whose tree indexes it, or `NO_SLOT` if it is dynamic.
    layer_of: Vec<Slot>,
    /// By slot: whether any of its children is indexed.
    has_indexed_children: Vec<bool>,
    /// By slot: its position in the draw order. Stale if it has left the order, which `position_of` checks.
    positions: Vec<u32>,
    /// A bit for each position in the draw order, set if the entry is not indexed.
    dynamic: Vec<u64>,
    order_version: u64,
}

#[derive(Clone, Default)]
pub struct CulledOrder {
    positions: Vec<u64>,
    entries: Vec<Slot>,
}

impl StaticIndex {
    /// Evicts the chunks that have moved, and rebuilds the trees if enough others have settled. Runs once a frame.
    pub fn update(&mut self, world: &World, changed: &[u32], parent_states: &[ParentState]) {
        if world.draw_order.slots.len() < MIN_ENTITIES {
            *self = Self::default();
            return;
        }
        self.chunks.resize(
            changed.len(),
            ChunkState { frames: 0, settle_frames: SETTLE_FRAMES.start, is_indexed: false },
        );
        if !self.trees.is_empty() {
            self.sync_order(world);
            for (&parent, inherited) in world.draw_order.parents.iter().zip(parent_states) {
                if inherited.has_moved && std::mem::take(&mut self.has_indexed_children[parent as usize]) {
                    world.tree.children(parent).for_each(|child| self.evict(world, child as usize / CHUNK));
                }
            }
        }
        let (mut indexed, mut ready) = (0, 0);
        for (chunk, fields) in changed.iter().enumerate() {
            if fields & TRANSFORM_FIELDS != 0 {
                self.evict(world, chunk);
                self.chunks[chunk].frames = 0;
            }
            let state = &mut self.chunks[chunk];
            state.frames = state.frames.saturating_add(1);
            (indexed, ready) =
                (indexed + usize::from(state.is_indexed), ready + usize::from(state.is_ready()));
        }
        if ready >= (MIN_ENTITIES / CHUNK).max(indexed / 16) {
            self.rebuild(world, parent_states);
        } else if indexed == 0 {
            self.trees.clear();
        }
    }

    fn evict(&mut self, world: &World, chunk: usize) {
        if !self.chunks[chunk].is_indexed {
            return;
        }
        self.chunks[chunk].reset();
        for slot in chunk * CHUNK..(chunk + 1) * CHUNK {
            self.layer_of[slot] = NO_SLOT;
            if let Some(place) = self.position_of(world, slot as Slot) {
                self.dynamic[place / 64] |= 1 << (place % 64);
            }
        }
    }

    #[inline]
    fn position_of(&self, world: &World, slot: Slot) -> Option<usize> {
        let place = self.positions[slot as usize] as usize;
        (world.draw_order.slots.get(place) == Some(&slot)).then_some(place)
    }

    fn sync_order(&mut self, world: &World) {
        if std::mem::replace(&mut self.order_version, world.draw_order.version) == world.draw_order.version {
            return;
        }
        let slots = self.chunks.len() * CHUNK;
        self.layer_of.resize(slots, NO_SLOT);
        self.has_indexed_children.resize(slots, false);
        self.positions.resize(slots, 0);
        self.dynamic.clear();
        self.dynamic.resize(world.draw_order.slots.len().div_ceil(64), 0);
        for (&layer, range) in &world.draw_order.layers {
            for (place, &entry) in range.clone().zip(&world.draw_order.slots[range.clone()]) {
                if let Some(known) = self.positions.get_mut(entry as usize) {
                    *known = place as u32;
                }
                if self.layer_of.get(entry as usize) != Some(&layer) {
                    self.dynamic[place / 64] |= 1 << (place % 64);
                }
            }
        }
    }

    fn rebuild(&mut self, world: &World, parent_states: &[ParentState]) {
        let index_of = |parent: Slot| world.draw_order.parent_index[parent as usize] as usize;
        let mut in_layer: Vec<DAffine2> = Vec::with_capacity(parent_states.len());
        for &parent in &world.draw_order.parents {
            in_layer.push(match world.kind(parent).is_layer() {
                true => DAffine2::IDENTITY,
                false => in_layer[index_of(world.tree.parent(parent))] * world.local_transform(parent),
            });
        }
        self.chunks.iter_mut().for_each(|state| state.is_indexed |= state.is_ready());
        let entities = |range: Range<usize>| {
            world.draw_order.slots[range]
                .iter()
                .copied()
                .filter(|&entry| (entry as usize) < world.appearances.len())
        };
        for slot in entities(0..world.draw_order.slots.len()) {
            let state = &mut self.chunks[slot as usize / CHUNK];
            if state.is_indexed && parent_states[index_of(world.tree.parent(slot))].has_moved {
                state.reset();
            }
        }
        self.trees.clear();
        if !self.chunks.iter().any(|state| state.is_indexed) {
            return;
        }

        let slots = self.chunks.len() * CHUNK;
        (self.layer_of, self.has_indexed_children, self.order_version) =
            (vec![NO_SLOT; slots], vec![false; slots], 0);
        let area_of = |slot: Slot| {
            let (corner, size) = world.local_box(slot);
            let own = in_layer[index_of(world.tree.parent(slot))] * world.local_transform(slot);
            let (centre, half_extent) =
                (own.transform_point2(corner + size / 2.0), own.matrix2.abs() * size.abs() / 2.0);
            Area { low: centre - half_extent, high: centre + half_extent }
        };
        for (&layer, range) in &world.draw_order.layers {
            let (mut members, mut areas) = (Vec::new(), Vec::new());
            for slot in entities(range.clone()).filter(|&slot| self.chunks[slot as usize / CHUNK].is_indexed)
            {
                let (parent, area) = (world.tree.parent(slot), area_of(slot));
                let is_known =
                    draw_path(world.appearances[slot as usize]) != DrawPath::Slow && area.size().is_finite();
                if is_known && !parent_states[index_of(parent)].is_on_canvas {
                    (self.layer_of[slot as usize], self.has_indexed_children[parent as usize]) =
                        (layer, true);
                    members.push(slot);
                    areas.push(area);
                }
            }
            self.trees.insert(layer, PackedTree::new(&members, &areas));
        }
        self.sync_order(world);
    }

    /// Returns the layer's part of the draw order, without the indexed entities that are far from the cull rect in both
    /// `views`. If half of the index or more is near, filtering would not pay, and it returns the whole part.
    pub fn entries_to_draw<'a>(
        &self,
        world: &'a World,
        layer: Slot,
        (views, cull_rect): ([DAffine2; 2], CullRect),
        culled_order: &'a mut CulledOrder,
    ) -> &'a [Slot] {
        let range = world.draw_order.layers[&layer].clone();
        let all = &world.draw_order.slots[range.clone()];
        let Some(index) = self.trees.get(&layer) else { return all };
        let corners = views.map(|view| {
            let signs = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), DVec2::ONE];
            signs.map(|sign| {
                view.inverse().transform_point2(
                    cull_rect.centre.as_dvec2() + sign * (cull_rect.half_extent.as_dvec2() + 1.0),
                )
            })
        });
        let (low, high) = bounds(corners.as_flattened());
        let near = || index.leaves_in(Area { low, high });
        if !corners.as_flattened().iter().all(|corner| corner.is_finite())
            || near().count() * LEAF_SIZE * 2 >= index.slots.len()
        {
            return all;
        }

        let CulledOrder { positions, entries } = culled_order;
        positions.clone_from(&self.dynamic);
        for place in near().flatten().filter_map(|&slot| self.position_of(world, slot)) {
            positions[place / 64] |= 1 << (place % 64);
        }
        entries.clear();
        for (word, &bits) in positions.iter().enumerate().take(range.end.div_ceil(64)).skip(range.start / 64)
        {
            let mut bits = bits;
            while bits != 0 {
                let place = word * 64 + bits.trailing_zeros() as usize;
                entries.extend(range.contains(&place).then(|| world.draw_order.slots[place]));
                bits &= bits - 1;
            }
        }
        entries
    }
}

impl PackedTree {
    fn new(slots: &[Slot], areas: &[Area]) -> Self {
        let (mut order, mut sorter, mut index) =
            (Vec::from_iter(0..slots.len() as u32), Sorter::default(), Self::default());
        let edges = |axis: usize| Vec::from_iter(areas.iter().map(|area| area.low[axis]));
        sorter.sort(&mut order, &edges(1));
        let (lefts, leaves_per_strip) = (edges(0), (slots.len() / LEAF_SIZE).isqrt().max(1));
        for strip in order.chunks_mut(leaves_per_strip * LEAF_SIZE) {
            sorter.sort(strip, &lefts);
            let first = index.leaves.len();
            let around = |leaf: &[u32]| leaf.iter().map(|&at| areas[at as usize]).reduce(Area::around);
            index.leaves.extend(strip.chunks(LEAF_SIZE).filter_map(around));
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
            .filter_map(|leaf| self.slots.chunks(LEAF_SIZE).nth(leaf))
    }
}
