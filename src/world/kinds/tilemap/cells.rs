//! A sparse grid of cells, in square chunks that are allocated only where a cell is set.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap as HashMap;

const CHUNK_BITS: i32 = 5;
pub const CHUNK_SIDE: i32 = 1 << CHUNK_BITS;
pub(super) const CHUNK_CELLS: usize = 1 << (2 * CHUNK_BITS);

pub(super) type Chunk = [u32; CHUNK_CELLS];

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellArea {
    pub corner: IVec2,
    pub size: IVec2,
}

impl CellArea {
    /// From the first cell to the last, inclusive.
    pub fn between([first, last]: [IVec2; 2]) -> Self {
        Self { corner: first, size: (last - first + 1).max(IVec2::ZERO) }
    }

    pub fn of_chunk(chunk: IVec2) -> Self {
        Self { corner: chunk * CHUNK_SIDE, size: IVec2::splat(CHUNK_SIDE) }
    }

    pub fn last(self) -> IVec2 {
        self.corner + self.size - 1
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { corner: self.corner - margin, size: self.size + 2 * margin }
    }

    pub fn within(self, other: Self) -> Self {
        Self::between([self.corner.max(other.corner), self.last().min(other.last())])
    }

    pub fn around(self, other: Self) -> Self {
        Self::between([self.corner.min(other.corner), self.last().max(other.last())])
    }

    pub fn count(self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    #[inline]
    pub fn contains(self, place: IVec2) -> bool {
        (place - self.corner).as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// A cell's index in a list that goes row by row.
    #[inline]
    pub fn index_of(self, place: IVec2) -> usize {
        (place.y - self.corner.y) as usize * self.size.x as usize + (place.x - self.corner.x) as usize
    }

    pub fn places(self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| self.corner + IVec2::new(x, y)))
    }

    /// The chunks that it touches, in chunk coordinates.
    pub fn chunks(self) -> impl Iterator<Item = IVec2> {
        let chunks = Self::between([self.corner >> CHUNK_BITS, self.last() >> CHUNK_BITS]);
        chunks.places().filter(move |_| self.count() > 0)
    }

    /// Each row of the part that lies in `chunk`: where it starts in this area and in the chunk, and its length.
    fn rows_in(self, chunk: IVec2) -> impl Iterator<Item = (usize, usize, usize)> {
        let (whole, part) = (Self::of_chunk(chunk), self.within(Self::of_chunk(chunk)));
        let starts = (0..part.size.y).map(move |y| part.corner + IVec2::Y * y);
        starts.map(move |start| (self.index_of(start), whole.index_of(start), part.size.x as usize))
    }
}

/// Chunks are copied on write, so a snapshot of the world shares them.
#[derive(Clone, Default)]
pub struct Cells {
    pub(super) chunks: HashMap<IVec2, Arc<Chunk>>,
    /// Covers every cell that has been set.
    pub bounds: Option<CellArea>,
}

impl Cells {
    #[inline]
    fn locate(place: IVec2) -> (IVec2, usize) {
        let inside = place & (CHUNK_SIDE - 1);
        (place >> CHUNK_BITS, (inside.y << CHUNK_BITS | inside.x) as usize)
    }

    pub(super) fn chunk_mut(&mut self, chunk: IVec2) -> &mut Chunk {
        Arc::make_mut(self.chunks.entry(chunk).or_insert_with(|| Arc::new([0; CHUNK_CELLS])))
    }

    pub(super) fn cover(&mut self, area: CellArea) {
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.around(area)));
    }

    /// Does nothing if `cell` is 0.
    pub fn set(&mut self, place: IVec2, cell: u32) {
        if cell != 0 {
            let (chunk, index) = Self::locate(place);
            self.chunk_mut(chunk)[index] = cell;
            self.cover(CellArea { corner: place, size: IVec2::ONE });
        }
    }

    /// Sets each cell of `area` for whose index `cell_at` does not return 0.
    pub fn write(&mut self, area: CellArea, cell_at: impl Fn(usize) -> u32) {
        for place in area.chunks() {
            let chunk = self.chunk_mut(place);
            for (from, to, length) in area.rows_in(place) {
                for (own, cell) in chunk[to..to + length].iter_mut().zip((from..).map(&cell_at)) {
                    *own = if cell == 0 { *own } else { cell };
                }
            }
            self.cover(area);
        }
    }

    /// Copies the cells of `area` that are not 0 into a list of the area's cells.
    pub fn read(&self, area: CellArea, into: &mut [u32]) {
        for (place, chunk) in area.chunks().filter_map(|place| Some((place, self.chunks.get(&place)?))) {
            for (to, from, length) in area.rows_in(place) {
                for (own, &cell) in into[to..to + length].iter_mut().zip(&chunk[from..]) {
                    *own = if cell == 0 { *own } else { cell };
                }
            }
        }
    }

    /// The allocated chunks, in chunk coordinates and in no order.
    pub fn chunks(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().copied()
    }

    /// Returns a cell reader that caches the last chunk, so that neighbouring reads skip the hash lookup.
    pub fn cursor(&self) -> impl FnMut(IVec2) -> u32 {
        let mut last = (IVec2::MAX, None);
        move |place| {
            let (chunk, index) = Self::locate(place);
            if chunk != last.0 {
                last = (chunk, self.chunks.get(&chunk));
            }
            last.1.map_or(0, |cells| cells[index])
        }
    }
}
