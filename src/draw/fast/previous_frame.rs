//! A copy of the interpolated columns as they were at the previous frame.
//!
//! An entity's previous transform is computed from it just as the current one is from the live columns, so drawing
//! caches no transform for each entity. Dirty bits say which fields of each chunk were written since that frame. Only
//! those are read from the copy, and only those are copied after drawing, so a still entity costs nothing.

use fearless_simd::{Level, dispatch};

use crate::world::entity::columns::{CHUNK, Columns, DirtyConsumer, FIELDS};
use crate::world::entity::tree::Tree;
use crate::world::util::threads;
use crate::world::{Field, Slot};

/// The fields that determine an entity's quad.
pub const TRANSFORM_FIELDS: u32 = (Field::Height.bit() * 2 - 1) & !Field::Z.bit();
const SIZES: u32 = Field::Width.bit() | Field::Height.bit();
/// Alpha is kept too, because an entity that was transparent has no position to be interpolated from.
const INTERPOLATED_FIELDS: u32 = TRANSFORM_FIELDS | Field::Alpha.bit();

#[derive(Clone, Default)]
pub struct PreviousFrame {
    /// By field. Each column reaches as far as the last chunk in which it has been written.
    values: [Vec<f64>; FIELDS],
    /// Field masks by chunk: the fields that have ever been written, and those written since the previous frame.
    pub used: Vec<u32>,
    pub changed: Vec<u32>,
    tracks_sizes: bool,
}

impl PreviousFrame {
    pub fn collect_changes(&mut self, columns: &mut Columns, tree: &Tree) {
        self.changed.clear();
        self.changed.resize(tree.slots().div_ceil(CHUNK), 0);
        self.used.resize(self.changed.len(), 0);
        columns.take_changes(DirtyConsumer::Painter, &mut self.changed);
        self.used.iter_mut().zip(&self.changed).for_each(|(used, changed)| *used |= changed);
        if !self.tracks_sizes {
            self.track_sizes_lazily(columns, tree);
        }
        let changed = self.changed.iter().fold(0, |all, fields| all | fields) & INTERPOLATED_FIELDS;
        for (field, _, default) in Field::ALL.into_iter().filter(|(field, ..)| changed & field.bit() != 0) {
            let last = self.changed.iter().rposition(|fields| fields & field.bit() != 0).unwrap_or(0);
            let column = &mut self.values[field as usize];
            column.resize(column.len().max((last + 1) * CHUNK), default);
        }
    }

    /// In most games no entity is resized, so sizes are copied only from the first frame in which one is. A size
    /// written in a chunk with a snapped entity is taken to be a new entity's initial size, and does not count.
    fn track_sizes_lazily(&mut self, columns: &Columns, tree: &Tree) {
        for (fields, has_snapped) in self.changed.iter_mut().zip(tree.snapped_chunks()) {
            if *fields & SIZES != 0 {
                self.tracks_sizes |= !has_snapped;
                // Report it as a move, so that the static index still evicts the chunk.
                *fields = *fields & !SIZES | Field::X.bit();
            }
        }
        for field in [Field::Width, Field::Height].into_iter().filter(|_| self.tracks_sizes) {
            self.values[field as usize] = columns.column(field)[..self.changed.len() * CHUNK].to_vec();
        }
    }

    /// Slots beyond the end of the slice had the field's default value.
    #[inline(always)]
    pub fn column(&self, field: Field) -> &[f64] {
        &self.values[field as usize]
    }

    pub fn get(&self, columns: &Columns, slot: Slot, field: Field) -> f64 {
        match self.changed[slot as usize / CHUNK] & field.bit() {
            0 => columns.get(slot, field),
            _ => self.column(field)[slot as usize],
        }
    }

    /// Copies the changed chunks, for the next frame to interpolate from.
    pub fn store(&mut self, columns: &Columns) {
        let (changed, mut count) = (&self.changed, 0);
        let fields = changed.iter().fold(0, |all, fields| {
            count += usize::from(fields & INTERPOLATED_FIELDS != 0);
            all | fields
        });
        // The x and y columns are most of the work, so they go to different threads.
        let (x, rest) = self.values.split_at_mut(1);
        let is_large = count * CHUNK >= 50_000;
        threads::for_each(&mut [(0, x), (1, rest)], is_large, &|_, (first, values)| {
            for (column, (field, ..)) in values.iter_mut().zip(&Field::ALL[*first..]) {
                if fields & INTERPOLATED_FIELDS & field.bit() != 0 {
                    dispatch!(Level::new(), _ => copy_changes(columns.column(*field), *field, changed, column));
                }
            }
        });
    }
}

#[inline(always)]
fn copy_changes(columns: &[f64], field: Field, changed: &[u32], column: &mut [f64]) {
    let chunks = columns.as_chunks::<CHUNK>().0;
    for ((cells, columns), fields) in column.as_chunks_mut().0.iter_mut().zip(chunks).zip(changed) {
        if fields & field.bit() != 0 {
            *cells = *columns;
        }
    }
}
