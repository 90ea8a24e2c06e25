//! A frame's instances: one sequence, of which other threads may have filled whole pieces. Parts of it may be lists of
//! picks from such pieces, which are put in order only as they are copied to the device.

use std::ops::Range;

use super::{Blend, Instance};

/// How many entities or particles a thread takes at a time.
pub(super) const PIECE: usize = 4096;

/// What instances must have in common to be drawn in one call.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sort {
    pub blend: Blend,
    /// Among the world's pages. Plain colour can be read from any.
    pub page: Option<u32>,
}

impl Sort {
    /// What fits them both, if anything does.
    #[inline]
    pub fn join(self, other: Self) -> Option<Self> {
        let fits = self.blend == other.blend
            && (self.page == other.page || self.page.is_none() || other.page.is_none());
        fits.then_some(Self { page: self.page.or(other.page), ..self })
    }
}

#[derive(Clone, Default)]
pub(super) struct Piece {
    pub instances: Vec<Instance>,
    pub sort: Option<Sort>,
    /// How much of its share of the work is in it.
    pub done: usize,
}

/// Where a part of the sequence is kept.
#[derive(Clone, Copy)]
enum Home {
    Loose,
    Piece(usize),
    Picks,
}

#[derive(Clone)]
struct Part {
    /// In the sequence.
    start: usize,
    home: Home,
    /// In its home.
    range: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Instances {
    /// Those that are in no piece.
    pub(super) loose: Vec<Instance>,
    /// With spare ones after the first `taken`.
    pieces: Vec<Piece>,
    taken: usize,
    /// Each is a piece's index times `PIECE`, and a place in that piece.
    picks: Vec<u32>,
    /// All of the sequence, but for the loose ones after the first `loose_in_parts`.
    parts: Vec<Part>,
    loose_in_parts: usize,
    in_pieces: usize,
}

impl Instances {
    pub fn count(&self) -> usize {
        self.loose.len() + self.in_pieces
    }

    pub(super) fn clear(&mut self) {
        self.loose.clear();
        self.picks.clear();
        self.parts.clear();
        (self.taken, self.loose_in_parts, self.in_pieces) = (0, 0, 0);
    }

    /// Those in a range of the sequence, as runs of neighbours in memory.
    pub fn runs(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = &[Instance]> {
        let (start, end) = (start as usize, end as usize);
        let first = self.parts.partition_point(|part| part.start + part.range.len() <= start);
        let parts = self.parts[first..].iter().cloned().chain([self.loose_tail()]);
        parts.take_while(move |part| part.start < end).flat_map(move |Part { start: own, home, range }| {
            let place = |index: usize| range.start + index.saturating_sub(own).min(range.len());
            let (run, picks) = match home {
                Home::Loose => (Some(&self.loose[place(start)..place(end)]), &[][..]),
                Home::Piece(index) => {
                    (Some(&self.pieces[index].instances[place(start)..place(end)]), &[][..])
                }
                Home::Picks => (None, &self.picks[place(start)..place(end)]),
            };
            let picked = |&pick: &u32| &self.pieces[pick as usize / PIECE].instances[pick as usize % PIECE];
            run.into_iter().chain(picks.iter().map(picked).map(std::slice::from_ref))
        })
    }

    pub fn within(&self, range: Range<u32>) -> impl Iterator<Item = &Instance> {
        self.runs(range).flatten()
    }

    fn loose_tail(&self) -> Part {
        let range = self.loose_in_parts..self.loose.len();
        Part { start: self.count() - range.len(), home: Home::Loose, range }
    }

    /// Empty pieces to fill, and the index of the first. None is in the sequence until it is appended.
    pub(super) fn take_pieces(&mut self, count: usize) -> (usize, &mut [Piece]) {
        let first = self.taken;
        self.taken += count;
        if self.pieces.len() < self.taken {
            self.pieces.resize_with(self.taken, Piece::default);
        }
        for piece in &mut self.pieces[first..self.taken] {
            piece.instances.clear();
            // Growing by doubling would leave half of it unused.
            piece.instances.reserve_exact(PIECE);
            (piece.sort, piece.done) = (None, 0);
        }
        (first, &mut self.pieces[first..self.taken])
    }

    pub(super) fn piece(&self, index: usize) -> &Piece {
        &self.pieces[index]
    }

    pub(super) fn append_piece(&mut self, index: usize) {
        self.append(Home::Piece(index), 0..self.pieces[index].instances.len());
    }

    pub(super) fn append_picks(&mut self, picks: &[u32]) {
        self.append(Home::Picks, self.picks.len()..self.picks.len() + picks.len());
        self.picks.extend_from_slice(picks);
    }

    fn append(&mut self, home: Home, range: Range<usize>) {
        let (tail, count) = (self.loose_tail(), range.len());
        self.parts.extend((!tail.range.is_empty()).then_some(tail));
        self.parts.push(Part { start: self.count(), home, range });
        (self.loose_in_parts, self.in_pieces) = (self.loose.len(), self.in_pieces + count);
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
                let (index, pieces) = instances.take_pieces(1);
                pieces[0].instances.extend(colors.iter().copied().map(marked));
                match random.u8(..3) {
                    0 => instances.loose.extend(colors.iter().copied().map(marked)),
                    1 => instances.append_piece(index),
                    _ => {
                        let places = (0..colors.len()).rev().map(|place| (index * PIECE + place) as u32);
                        instances.append_picks(&Vec::from_iter(places));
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
