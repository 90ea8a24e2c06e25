//! The slot order path, for a large layer whose draw order is scattered in memory, as after sorting or slot reuse.
//!
//! Gathering each entity's fields by random access would cost ten times as much as reading the columns sequentially. So
//! the work is done in two passes:
//! 1. Threads place and cull a whole range of slots in slot order, one segment each, whether or not the slots are in
//!    this layer. They record a `Label` for each slot.
//! 2. This thread walks the draw order, looks up each entry's label, and appends the index of its instance to the
//!    frame. The instances themselves are reordered only as they are uploaded.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::DAffine2;

use super::place::Placer;
use super::quads::CullRect;
use crate::draw::batcher::Batcher;
use crate::draw::entities::batch_entities;
use crate::draw::frame::{BatchKey, SEGMENT, Segment};
use crate::world::util::lanes::{LANES, each, set_lanes};
use crate::world::util::threads;
use crate::world::{Blend, Slot};

/// With more slots than this for each entity that is drawn, too much of the first pass is wasted.
const MAX_SLOTS_PER_ENTITY: usize = 8;

/// The first pass's result for a slot: `CULLED`, `SLOW`, or its encoded batch key times `SEGMENT` plus its instance's
/// offset in the segment. An encoded key is never 0.
type Label = u32;
const CULLED: Label = 0;
/// The entry needs the slow path.
const SLOW: Label = u32::MAX;

/// The labels of one segment's slots.
pub type SegmentLabels = [Label; SEGMENT];

impl BatchKey {
    fn label(self) -> Label {
        ((self.page.map_or(0, |page| page + 1) << 3) + self.blend as u32 + 1) * SEGMENT as u32
    }

    fn of_label(label: Label) -> Self {
        let number = label / SEGMENT as u32 - 1;
        Self { blend: Blend::NAMED[number as usize % 8].1, page: (number >> 3).checked_sub(1) }
    }
}

/// Returns the range of slots to place, in units of `SEGMENT`, or `None` if the slot order path would not pay off. It
/// pays if at least a quarter of the sampled lane groups are scattered, and the range is dense enough.
pub fn segment_range_for(entries: &[Slot], slot_count: usize) -> Option<Range<usize>> {
    let samples = entries.as_chunks::<LANES>().0.iter().step_by(16);
    let is_scattered = |run: &&[Slot; LANES]| run[LANES - 1].wrapping_sub(run[0]) != LANES as u32 - 1;
    if samples.clone().filter(is_scattered).count() * 4 < samples.count() {
        return None;
    }
    if slot_count < entries.len() * 3 / 2 {
        return Some(0..slot_count.div_ceil(SEGMENT));
    }
    let slots = entries.iter().map(|&entry| entry as usize).filter(|&slot| slot < slot_count);
    let label_segments = slots.clone().min()? / SEGMENT..slots.max()? / SEGMENT + 1;
    (label_segments.len() * SEGMENT <= entries.len() * MAX_SLOTS_PER_ENTITY).then_some(label_segments)
}

impl Batcher<'_> {
    pub fn entities_in_slot_order(
        &mut self,
        mut entries: &[Slot],
        segment_range: Range<usize>,
        remap: Option<[DAffine2; 2]>,
    ) {
        let (world, painter, cull_rect) = (self.world, self.painter, self.cull_rect);
        let mut label_segments = std::mem::take(&mut self.scratch.label_segments);
        label_segments.resize(label_segments.len().max(segment_range.len()), [CULLED; SEGMENT]);
        let (first_segment, segments) = self.frame.instances.take_segments(segment_range.len());
        threads::for_each_pair(
            segments,
            &mut label_segments[..segment_range.len()],
            &|index, segment, segment_labels| {
                let first = (segment_range.start + index) * SEGMENT;
                let slots = first as Slot..(first + SEGMENT).min(world.appearances.len()) as Slot;
                place_segment(
                    &mut Placer::new(world, painter, remap),
                    slots,
                    cull_rect,
                    segment,
                    segment_labels,
                );
            },
        );

        let placed = PlacedSlots {
            labels: label_segments[..segment_range.len()].as_flattened(),
            first_slot: segment_range.start * SEGMENT,
            first_index: first_segment * SEGMENT,
        };
        while let Some(&entry) = entries.first() {
            let taken = match placed.label(entry) {
                // Inside a clip or a canvas the labels are for the wrong cull rect, so batch up to the next marker.
                _ if self.cull_rect != cull_rect => {
                    let inside = entries.iter().position(|&entry| entry as usize >= world.appearances.len());
                    let count = inside.map_or(entries.len(), |marker| marker + 1);
                    batch_entities(self, &entries[..count], remap);
                    count
                }
                CULLED => 1,
                SLOW => {
                    self.draw_slow(entry, remap);
                    1
                }
                label => {
                    self.open_batch_for(BatchKey::of_label(label));
                    self.append_run(&placed, entries, label)
                }
            };
            entries = &entries[taken..];
        }
        self.scratch.label_segments = label_segments;
    }

    /// Appends up to `MAX_ENTRIES` leading entries, while they are culled or have the batch key of `batch_label`. Returns how many it
    /// consumed. Culling is unpredictable, so the loop does not branch on it.
    fn append_run(&mut self, placed: &PlacedSlots, entries: &[Slot], batch_label: Label) -> usize {
        const MAX_ENTRIES: usize = 256;
        let (mut indices, mut count, mut taken) = ([0; MAX_ENTRIES], 0, 0);
        for &entry in entries.iter().take(MAX_ENTRIES) {
            let (label, index) = (placed.label(entry), (entry as usize).wrapping_sub(placed.first_slot));
            let is_seen = label != CULLED;
            if std::hint::select_unpredictable(is_seen, label ^ batch_label, 0) >= SEGMENT as u32 {
                break;
            }
            indices[count % MAX_ENTRIES] =
                (placed.first_index + index / SEGMENT * SEGMENT + label as usize % SEGMENT) as u32;
            (count, taken) = (count + usize::from(is_seen), taken + 1);
        }
        self.frame.instances.append_indices(&indices[..count]);
        taken
    }
}

struct PlacedSlots<'a> {
    labels: &'a [Label],
    first_slot: usize,
    first_index: usize,
}

impl PlacedSlots<'_> {
    /// A marker is greater than every slot, so it gets `SLOW`.
    #[inline]
    fn label(&self, entry: Slot) -> Label {
        self.labels.get((entry as usize).wrapping_sub(self.first_slot)).copied().unwrap_or(SLOW)
    }
}

fn place_segment(
    placer: &mut Placer,
    slots: Range<Slot>,
    cull_rect: CullRect,
    segment: &mut Segment,
    segment_labels: &mut SegmentLabels,
) {
    dispatch!(Level::new(), simd => {
        for (first, labels) in slots.clone().step_by(LANES).zip(segment_labels.as_chunks_mut::<LANES>().0) {
            placer.place(&each(|i| first + i as Slot)[..LANES.min((slots.end - first) as usize)]);
            let (shown, place) = (placer.shown(cull_rect), segment.instances.len() as u32);
            if shown == u32::MAX && placer.common_appearance.is_some() {
                let label = placer.batch_keys[0].label() + place;
                *labels = each(|i| label + i as u32);
            } else {
                *labels = each(|i| if placer.slow & 1 << i != 0 { SLOW } else { CULLED });
                for (lane, place) in set_lanes(shown).zip(place..) {
                    labels[lane] = placer.batch_keys[lane].label() + place;
                }
            }
            placer.quads.append(simd, shown, &mut segment.instances);
        }
    })
}
