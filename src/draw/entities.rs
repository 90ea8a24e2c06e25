//! Turns a layer's entities into instances, in draw order.
//!
//! The static index first drops still entities that are far from the view. The remaining entries take one of three
//! paths, which draw the same:
//! - Few entries are batched on this thread, `LANES` at a time (`batch_entities`).
//! - Many are split into segments, which threads fill in parallel (`entities_in_segments`).
//! - Many whose slots are scattered in memory take the slot order path (`fast/slot_order.rs`).
//!
//! On each of them, markers and entities that are not plain quads go through the scalar slow path, `draw_slow`.

use fearless_simd::{Level, dispatch};
use glam::{Affine2, DAffine2, Vec2};
use rustc_hash::FxHashSet;

use super::batcher::{Batcher, Tint, pack};
use super::fast::place::Placer;
use super::fast::quads::CullRect;
use super::fast::slot_order;
use super::frame::{BatchKey, SEGMENT, Segment};
use super::groups::inner_blend;
use super::kinds::{Coordinates, DrawMethod, draw_method_of};
use super::parents::opacity;
use crate::world::entity::draw_order::marker;
use crate::world::entity::transform::transform_of;
use crate::world::util::lanes::LANES;
use crate::world::util::threads;
use crate::world::{Field, Slot, flag};

/// With fewer segments than this, waking another thread costs more than it saves.
pub(super) const MIN_PARALLEL_SEGMENTS: usize = 4;

impl Batcher<'_> {
    /// Draws a layer's entities. `remap` is an extra transform for both ends, applied after the layer's own camera.
    pub(super) fn layer(&mut self, layer: Slot, remap: Option<[DAffine2; 2]>, left_out: &FxHashSet<Slot>) {
        let (world, painter, mut culled_order) =
            (self.world, self.painter, std::mem::take(&mut self.scratch.culled_order));
        let cameras = painter.cameras[&layer];
        let views = remap.map_or(cameras, |remap| [0, 1].map(|end| remap[end] * cameras[end]));
        let slots =
            painter.static_index.entries_to_draw(world, layer, (views, self.cull_rect), &mut culled_order);
        let is_shown = |entry: &Slot| !left_out.contains(&(entry & !marker::ALL));
        let shown = (!left_out.is_empty()).then(|| Vec::from_iter(slots.iter().copied().filter(is_shown)));
        let slots = shown.as_deref().unwrap_or(slots);
        if slots.len() >= SEGMENT * MIN_PARALLEL_SEGMENTS {
            match slot_order::segment_range_for(slots, world.appearances.len()) {
                Some(segment_range) => self.entities_in_slot_order(slots, segment_range, remap),
                None => self.entities_in_segments(slots, remap),
            }
        } else if !slots.is_empty() {
            batch_entities(self, slots, remap);
        }
        self.scratch.culled_order = culled_order;
    }

    /// Threads fill each segment for as long as its entries are plain quads with compatible batch keys. This thread
    /// then appends the segments in order, and draws the entries that each left over.
    fn entities_in_segments(&mut self, slots: &[Slot], remap: Option<[DAffine2; 2]>) {
        let (world, painter, cull_rect) = (self.world, self.painter, self.cull_rect);
        let (first, segments) = self.frame.instances.take_segments(slots.len().div_ceil(SEGMENT));
        threads::for_each(segments, true, &|index, segment| {
            let segment_slots = slots.chunks(SEGMENT).nth(index).unwrap_or_default();
            fill_segment(&mut Placer::new(world, painter, remap), segment_slots, cull_rect, segment);
        });
        for (index, segment_slots) in (first..).zip(slots.chunks(SEGMENT)) {
            // Inside a clip or a canvas the cull rect differs from the one that the segment used, so discard it.
            let entry_count = if self.cull_rect == cull_rect { self.append_segment(index) } else { 0 };
            if entry_count < segment_slots.len() {
                batch_entities(self, &segment_slots[entry_count..], remap);
            }
        }
    }

    /// Appends a filled segment to the frame, and returns how many draw order entries it covers.
    pub(super) fn append_segment(&mut self, index: usize) -> usize {
        let Segment { batch_key, entry_count, .. } = *self.frame.instances.segment(index);
        if let Some(batch_key) = batch_key {
            self.open_batch_for(batch_key);
            self.frame.instances.append_segment(index);
        }
        entry_count
    }

    /// The slow path: handles one marker, or draws one entity that is not a plain quad.
    #[inline(never)]
    pub(super) fn draw_slow(&mut self, entry: Slot, remap: Option<[DAffine2; 2]>) {
        let (world, slot) = (self.world, entry);
        if entry as usize >= world.appearances.len() {
            return self.handle_marker(entry, remap);
        }
        let (coordinates, draw) = match draw_method_of(world.kind(slot)) {
            DrawMethod::Nothing => return,
            DrawMethod::Quad(draw) => (Coordinates::UnitSquare, draw),
            DrawMethod::Custom(coordinates, draw) => (coordinates, draw),
        };
        let inherited = self.painter.parent_state(world, world.tree.parent(slot));
        let [red, green, blue] =
            [Field::Red, Field::Green, Field::Blue].map(|field| world.columns.get(slot, field) as f32);
        let color = pack([red, green, blue, inherited.alpha * opacity(world, slot)]);
        if color >> 24 == 0 {
            return;
        }
        let (outer, prev_frame) = (inherited.remapped(remap), &self.painter.prev_frame);
        let now = place(outer[0], coordinates, |field| world.columns.get(slot, field));
        let before = |field| prev_frame.get(&world.columns, slot, field);
        let is_snapped =
            inherited.snapped || world.tree.has(slot, flag::SNAPPED) || before(Field::Alpha) <= 0.0;
        let ends = [now, if is_snapped { now } else { place(outer[1], coordinates, before) }];

        let tint = Tint { color, blend: inner_blend(world, slot) };
        draw(self, slot, ends, tint);
    }
}

/// The transform from `coordinates` to the surface.
#[inline]
fn place(outer: DAffine2, coordinates: Coordinates, number: impl Fn(Field) -> f64) -> Affine2 {
    let own = (outer * transform_of(&number)).as_affine2();
    let pair = |x, y| Vec2::new(number(x) as f32, number(y) as f32);
    let size = pair(Field::Width, Field::Height);
    let corner = own.transform_point2(-size * pair(Field::AnchorX, Field::AnchorY));
    match coordinates {
        Coordinates::Local => own,
        Coordinates::BoxCorner => Affine2 { translation: corner, ..own },
        Coordinates::UnitSquare => {
            Affine2::from_cols(own.matrix2.x_axis * size.x, own.matrix2.y_axis * size.y, corner)
        }
    }
}

/// Returns the longest prefix of the lane mask `lanes` that can share a batch, and its batch key.
#[inline(always)]
fn first_run(placer: &Placer, lanes: u32) -> (u32, BatchKey) {
    let (mut batch_key, mut left) = (placer.batch_keys[lanes.trailing_zeros() as usize % LANES], lanes);
    if placer.common_appearance.is_some() {
        return (lanes, batch_key);
    }
    while left != 0
        && let Some(both) = batch_key.join(placer.batch_keys[left.trailing_zeros() as usize % LANES])
    {
        (batch_key, left) = (both, left & (left - 1));
    }
    (lanes & !left, batch_key)
}

pub(super) fn batch_entities(batcher: &mut Batcher, slots: &[Slot], remap: Option<[DAffine2; 2]>) {
    dispatch!(Level::new(), simd => {
        let mut placer = Placer::new(batcher.world, batcher.painter, remap);
        for entries in slots.chunks(LANES) {
            placer.place(entries);
            let (mut plain, mut slow) = (placer.plain, placer.slow);
            while plain | slow != 0 {
                // To keep the draw order, append the plain lanes below the next slow lane, then draw that one.
                let before_next_slow = slow.wrapping_sub(1) & !slow;
                let mut shown = plain & before_next_slow;
                if shown != 0 {
                    shown &= placer.quads.visible_lanes(batcher.cull_rect);
                }
                while shown != 0 {
                    let (run, batch_key) = first_run(&placer, shown);
                    batcher.open_batch_for(batch_key);
                    placer.quads.append(simd, run, &mut batcher.frame.instances.loose);
                    shown &= !run;
                }
                if slow != 0 {
                    batcher.draw_slow(entries[slow.trailing_zeros() as usize], remap);
                }
                (plain, slow) = (plain & !before_next_slow, slow & slow.wrapping_sub(1));
            }
        }
    })
}

fn fill_segment(placer: &mut Placer, slots: &[Slot], cull_rect: CullRect, segment: &mut Segment) {
    dispatch!(Level::new(), simd => {
        for entries in slots.chunks(LANES) {
            placer.place(entries);
            if placer.slow != 0 {
                return;
            }
            let shown = placer.shown(cull_rect);
            if shown != 0 {
                let (run, batch_key) = first_run(placer, shown);
                let Some(both) = segment.batch_key.unwrap_or(batch_key).join(batch_key).filter(|_| run == shown) else { return };
                segment.batch_key = Some(both);
                placer.quads.append(simd, shown, &mut segment.instances);
            }
            segment.entry_count += entries.len();
        }
    })
}
