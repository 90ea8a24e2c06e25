//! A frame's instances: one sequence, of which other threads may have filled whole pieces.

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

#[derive(Clone, Default)]
pub struct Instances {
    /// Those that are in no piece.
    pub(super) loose: Vec<Instance>,
    /// With spare ones after the first `taken`.
    pieces: Vec<Piece>,
    taken: usize,
    /// For each piece of the sequence: how many loose ones come before it, and its index.
    joints: Vec<(usize, usize)>,
    in_pieces: usize,
}

impl Instances {
    pub fn count(&self) -> usize {
        self.loose.len() + self.in_pieces
    }

    pub(super) fn clear(&mut self) {
        self.loose.clear();
        self.joints.clear();
        (self.taken, self.in_pieces) = (0, 0);
    }

    /// The whole sequence, part after part.
    pub fn parts(&self) -> impl Iterator<Item = &[Instance]> {
        let starts = std::iter::once(0).chain(self.joints.iter().map(|joint| joint.0));
        let joined = self.joints.iter().zip(starts);
        let rest = &self.loose[self.joints.last().map_or(0, |joint| joint.0)..];
        joined
            .flat_map(|(&(end, piece), start)| [&self.loose[start..end], &self.pieces[piece].instances])
            .chain([rest])
            .filter(|part| !part.is_empty())
    }

    pub(super) fn within(&self, range: Range<u32>) -> impl Iterator<Item = &Instance> {
        let (mut start, mut end) = (range.start as usize, range.end as usize);
        self.parts().flat_map(move |part| {
            let wanted = &part[start.min(part.len())..end.min(part.len())];
            (start, end) = (start.saturating_sub(part.len()), end.saturating_sub(part.len()));
            wanted
        })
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
        self.joints.push((self.loose.len(), index));
        self.in_pieces += self.pieces[index].instances.len();
    }
}
