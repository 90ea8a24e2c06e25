//! A frame's instance list: one logical sequence, stored in several buffers so that threads can fill it in parallel.
//!
//! The sequence is a piece table. Each `Part` is a range of one of three kinds of storage:
//! - `loose`, which single-threaded code pushes to directly;
//! - a *segment*, a buffer of up to `SEGMENT` instances that one thread has filled;
//! - `indices`, which refer to single instances in segments, for when those were not filled in draw order.
//!
//! Appending a segment or indices copies no instances: they are first made contiguous by the upload to the GPU. Parts
//! are sorted by `start` and leave no gaps. Loose instances pushed since the last part form an implicit final part.

use std::ops::Range;

use crate::draw::Instance;
use crate::world::Blend;

/// How many entities or particles a thread takes at a time.
pub const SEGMENT: usize = 4096;

/// What instances must have in common to share a draw call.
#[derive(Clone, Copy, PartialEq)]
pub struct BatchKey {
    pub blend: Blend,
    /// An index into the world's atlas pages. `None` for solid colour, which can be drawn from any page.
    pub page: Option<u32>,
}

impl BatchKey {
    /// Returns a key that serves both, or `None` if they cannot share a batch.
    #[inline]
    pub fn join(self, other: Self) -> Option<Self> {
        let fits = self.blend == other.blend
            && (self.page == other.page || self.page.is_none() || other.page.is_none());
        fits.then_some(Self { page: self.page.or(other.page), ..self })
    }
}

#[derive(Clone, Default)]
pub struct Segment {
    pub instances: Vec<Instance>,
    pub batch_key: Option<BatchKey>,
    /// How many of its draw order entries the thread processed. The rest are left to the calling thread.
    pub entry_count: usize,
}

/// Where a part of the sequence is stored.
#[derive(Clone, Copy)]
enum Storage {
    Loose,
    Segment(usize),
    Indices,
}

#[derive(Clone)]
struct Part {
    /// Its offset in the sequence.
    start: usize,
    storage: Storage,
    /// Its range in its storage.
    range: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Instances {
    /// The instances that are in no segment.
    pub loose: Vec<Instance>,
    /// The first `taken` are in use. The rest are kept for their allocations.
    segments: Vec<Segment>,
    taken: usize,
    /// Each is a segment's index times `SEGMENT`, plus an offset in that segment.
    indices: Vec<u32>,
    /// The whole sequence, except for the loose instances after the first `loose_in_parts`.
    parts: Vec<Part>,
    loose_in_parts: usize,
    in_segments: usize,
}

impl Instances {
    pub fn count(&self) -> usize {
        self.loose.len() + self.in_segments
    }

    pub fn clear(&mut self) {
        self.loose.clear();
        self.indices.clear();
        self.parts.clear();
        (self.taken, self.loose_in_parts, self.in_segments) = (0, 0, 0);
    }

    /// Returns a range of the sequence as contiguous slices.
    pub fn slices(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = &[Instance]> {
        let (start, end) = (start as usize, end as usize);
        let first = self.parts.partition_point(|part| part.start + part.range.len() <= start);
        let parts = self.parts[first..].iter().cloned().chain([self.loose_tail()]);
        parts.take_while(move |part| part.start < end).flat_map(move |Part { start: own, storage, range }| {
            let place = |index: usize| range.start + index.saturating_sub(own).min(range.len());
            let (run, indices) = match storage {
                Storage::Loose => (Some(&self.loose[place(start)..place(end)]), &[][..]),
                Storage::Segment(index) => {
                    (Some(&self.segments[index].instances[place(start)..place(end)]), &[][..])
                }
                Storage::Indices => (None, &self.indices[place(start)..place(end)]),
            };
            let indexed =
                |&index: &u32| &self.segments[index as usize / SEGMENT].instances[index as usize % SEGMENT];
            run.into_iter().chain(indices.iter().map(indexed).map(std::slice::from_ref))
        })
    }

    pub fn within(&self, range: Range<u32>) -> impl Iterator<Item = &Instance> {
        self.slices(range).flatten()
    }

    fn loose_tail(&self) -> Part {
        let range = self.loose_in_parts..self.loose.len();
        Part { start: self.count() - range.len(), storage: Storage::Loose, range }
    }

    /// Returns the first new segment's index, and `count` empty segments. They join the sequence only when appended.
    pub fn take_segments(&mut self, count: usize) -> (usize, &mut [Segment]) {
        let first = self.taken;
        self.taken += count;
        if self.segments.len() < self.taken {
            self.segments.resize_with(self.taken, Segment::default);
        }
        for segment in &mut self.segments[first..self.taken] {
            segment.instances.clear();
            // Growing by doubling would leave half of it unused.
            segment.instances.reserve_exact(SEGMENT);
            (segment.batch_key, segment.entry_count) = (None, 0);
        }
        (first, &mut self.segments[first..self.taken])
    }

    pub fn segment(&self, index: usize) -> &Segment {
        &self.segments[index]
    }

    pub fn append_segment(&mut self, index: usize) {
        self.append(Storage::Segment(index), 0..self.segments[index].instances.len());
    }

    pub fn append_indices(&mut self, indices: &[u32]) {
        self.append(Storage::Indices, self.indices.len()..self.indices.len() + indices.len());
        self.indices.extend_from_slice(indices);
    }

    fn append(&mut self, storage: Storage, range: Range<usize>) {
        let (tail, count) = (self.loose_tail(), range.len());
        self.parts.extend((!tail.range.is_empty()).then_some(tail));
        self.parts.push(Part { start: self.count(), storage, range });
        (self.loose_in_parts, self.in_segments) = (self.loose.len(), self.in_segments + count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bytemuck::Zeroable;

    #[test]
    fn any_range_has_what_was_appended_there() {
        let (mut random, mut instances) = (fastrand::Rng::with_seed(5), Instances::default());
        let marked = |color| Instance { color, ..Instance::zeroed() };
        for _ in 0..100 {
            let mut expected = Vec::new();
            instances.clear();
            for _ in 0..random.usize(..12) {
                let mut colors = Vec::from_iter((0..random.usize(..6)).map(|_| random.u32(..)));
                let (index, segments) = instances.take_segments(1);
                segments[0].instances.extend(colors.iter().copied().map(marked));
                match random.u8(..3) {
                    0 => instances.loose.extend(colors.iter().copied().map(marked)),
                    1 => instances.append_segment(index),
                    _ => {
                        let places = (0..colors.len()).rev().map(|place| (index * SEGMENT + place) as u32);
                        instances.append_indices(&Vec::from_iter(places));
                        colors.reverse();
                    }
                }
                expected.extend(colors);
            }
            assert_eq!(instances.count(), expected.len());
            for (start, end) in (0..=expected.len()).flat_map(|end| (0..=end).map(move |start| (start, end)))
            {
                let found = instances.within(start as u32..end as u32).map(|instance| instance.color);
                assert_eq!(Vec::from_iter(found), expected[start..end]);
            }
        }
    }
}
