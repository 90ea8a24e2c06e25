//! The numeric fields of all entities, as a structure of arrays in one flat buffer that Rust and Lua both index.
//!
//! Each field is a column, so a pass over one field reads memory sequentially. Every write also sets the dirty bits
//! of its chunk of the column, which lets passes skip chunks that are unused or unchanged. Columns are initialised
//! lazily: one stays zeroed until it is first needed, so the OS commits no memory to a field that a game never
//! uses.

use crate::world::Slot;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    X,
    Y,
    Z,
    Rotation,
    ScaleX,
    ScaleY,
    SkewX,
    SkewY,
    AnchorX,
    AnchorY,
    Width,
    Height,
    Red,
    Green,
    Blue,
    Alpha,
    VelocityX,
    VelocityY,
    AccelerationX,
    AccelerationY,
    AngularVelocity,
    /// A sprite's frame, counted from 0.
    Frame,
}

pub const FIELDS: usize = Field::Frame as usize + 1;
/// The built-in fields, then 16 columns that the prelude assigns to the number fields of classes.
pub const COLUMNS: usize = FIELDS + 16;

impl Field {
    /// Each field with its name in scripts and its default value, in column order.
    pub const ALL: [(Self, &str, f64); FIELDS] = [
        (Self::X, "x", 0.0),
        (Self::Y, "y", 0.0),
        (Self::Z, "z", 0.0),
        (Self::Rotation, "rotation", 0.0),
        (Self::ScaleX, "scale_x", 1.0),
        (Self::ScaleY, "scale_y", 1.0),
        (Self::SkewX, "skew_x", 0.0),
        (Self::SkewY, "skew_y", 0.0),
        (Self::AnchorX, "anchor_x", 0.5),
        (Self::AnchorY, "anchor_y", 0.5),
        (Self::Width, "width", 0.0),
        (Self::Height, "height", 0.0),
        (Self::Red, "red", 1.0),
        (Self::Green, "green", 1.0),
        (Self::Blue, "blue", 1.0),
        (Self::Alpha, "alpha", 1.0),
        (Self::VelocityX, "velocity_x", 0.0),
        (Self::VelocityY, "velocity_y", 0.0),
        (Self::AccelerationX, "acceleration_x", 0.0),
        (Self::AccelerationY, "acceleration_y", 0.0),
        (Self::AngularVelocity, "angular_velocity", 0.0),
        (Self::Frame, "frame", 0.0),
    ];

    pub const fn default(self) -> f64 {
        Self::ALL[self as usize].2
    }

    /// Its bit in a set of fields.
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// How many slots share one byte of dirty bits. A column's length is a power of two plus one chunk, so that an
/// entity's cells do not all map to one cache set.
pub const CHUNK: usize = 64;

/// A consumer of changes. Each has its own dirty bit: a write sets all the bits, and each consumer clears only its own.
#[derive(Clone, Copy)]
pub enum DirtyConsumer {
    Painter = 1,
    Order = 2,
    Text = 4,
    Changes = 8,
}

const ALL_DIRTY: u8 = u8::MAX;
/// In `filled`: the column is initialised for every slot in use, and `reset` keeps it so.
const ALLOCATED: usize = usize::MAX;

#[derive(Clone)]
pub struct Columns {
    cells: Vec<f64>,
    /// The dirty bits by field, then by chunk. 0 means never written, so the whole chunk has the default value.
    dirty: Vec<u8>,
    capacity: usize,
    /// One more than the highest slot ever allocated.
    slots: usize,
    /// By field: how many leading cells are initialised, or `ALLOCATED`. The rest are zero, whatever the default.
    filled: [usize; FIELDS],
    /// A bit set of the fields that have any initialised cells.
    initialised_fields: u32,
    /// Columns from this index on have never been handed to Lua.
    columns_in_use: usize,
}

/// One field's cells and dirty bits.
pub struct Column<'a> {
    pub chunks: &'a mut [[f64; CHUNK]],
    dirty: &'a mut [u8],
}

impl Column<'_> {
    pub fn is_used(&self, chunk: usize) -> bool {
        self.dirty[chunk] != 0
    }

    pub fn mark_dirty(&mut self, chunk: usize) {
        self.dirty[chunk] = ALL_DIRTY;
    }
}

/// Field access for modifiers, through either all the columns or one thread's slice of them.
pub trait FieldAccess {
    fn get(&self, slot: Slot, field: Field) -> f64;
    fn set(&mut self, slot: Slot, field: Field, value: f64);
}

impl FieldAccess for Columns {
    #[inline]
    fn get(&self, slot: Slot, field: Field) -> f64 {
        self.get(slot, field)
    }

    #[inline]
    fn set(&mut self, slot: Slot, field: Field, value: f64) {
        self.set(slot, field, value);
    }
}

/// A range of chunks of every field's column, for one thread to work on.
pub struct ColumnSlice<'a> {
    columns: [Column<'a>; FIELDS],
    first_chunk: usize,
}

impl<'a> ColumnSlice<'a> {
    pub fn of(columns: &'a mut Columns) -> Self {
        Self { columns: columns.columns_mut(&Field::ALL.map(|(field, ..)| field)), first_chunk: 0 }
    }

    /// Splits off and returns the chunks from `chunk` on.
    pub fn split_off(&mut self, chunk: usize) -> Self {
        let kept = chunk - self.first_chunk;
        let columns = self.columns.each_mut().map(|column| Column {
            chunks: column.chunks.split_off_mut(kept..).unwrap_or_default(),
            dirty: column.dirty.split_off_mut(kept..).unwrap_or_default(),
        });
        Self { columns, first_chunk: chunk }
    }
}

impl FieldAccess for ColumnSlice<'_> {
    #[inline]
    fn get(&self, slot: Slot, field: Field) -> f64 {
        self.columns[field as usize].chunks[slot as usize / CHUNK - self.first_chunk][slot as usize % CHUNK]
    }

    #[inline]
    fn set(&mut self, slot: Slot, field: Field, value: f64) {
        let (column, chunk) = (&mut self.columns[field as usize], slot as usize / CHUNK - self.first_chunk);
        column.chunks[chunk][slot as usize % CHUNK] = value;
        column.mark_dirty(chunk);
    }
}

impl Columns {
    pub fn new() -> Self {
        Self::with_capacity(256 + CHUNK)
    }

    fn with_capacity(capacity: usize) -> Self {
        let (cells, dirty) = (vec![0.0; capacity * COLUMNS], vec![0; capacity / CHUNK * FIELDS]);
        Self {
            cells,
            dirty,
            capacity,
            slots: 1,
            filled: [0; FIELDS],
            initialised_fields: 0,
            columns_in_use: FIELDS,
        }
    }

    /// The length of a column.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// A bit set of the fields that may have been written.
    pub fn fields_in_use(&self) -> u32 {
        self.initialised_fields
    }

    /// Valid until the next `grow`.
    pub fn column_ptr(&mut self, column: usize) -> *mut f64 {
        if let Some(&(field, ..)) = Field::ALL.get(column) {
            self.allocate(field);
        }
        self.columns_in_use = self.columns_in_use.max(column + 1);
        self.cells[column * self.capacity..][..self.capacity].as_mut_ptr()
    }

    #[inline]
    fn allocate(&mut self, field: Field) {
        if self.filled[field as usize] != ALLOCATED {
            self.fill(field, self.slots);
            self.filled[field as usize] = ALLOCATED;
        }
    }

    #[cold]
    fn fill(&mut self, field: Field, end: usize) {
        let (start, filled) = (field as usize * self.capacity, &mut self.filled[field as usize]);
        if end > *filled && field.default() != 0.0 {
            self.cells[start + *filled..start + end].fill(field.default());
        }
        (*filled, self.initialised_fields) = (end.max(*filled), self.initialised_fields | field.bit());
    }

    /// Valid until the next `grow`.
    pub fn dirty_bits_ptr(&mut self) -> *mut u8 {
        self.dirty.as_mut_ptr()
    }

    #[inline]
    pub fn get(&self, slot: Slot, field: Field) -> f64 {
        match (slot as usize) < self.filled[field as usize] {
            true => self.cells[field as usize * self.capacity + slot as usize],
            false => field.default(),
        }
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, field: Field, value: f64) {
        self.allocate(field);
        self.store(slot, field, value);
    }

    /// Like `set`, but initialises the column only as far as this slot's chunk. Every game has a scene, whose
    /// colour and anchor are not the defaults, and that alone should not commit those whole columns.
    pub fn set_for_layer(&mut self, slot: Slot, field: Field, value: f64) {
        self.fill(field, (slot as usize + 1).next_multiple_of(CHUNK));
        self.store(slot, field, value);
    }

    #[inline]
    fn store(&mut self, slot: Slot, field: Field, value: f64) {
        let cell = field as usize * self.capacity + slot as usize;
        (self.cells[cell], self.dirty[cell / CHUNK]) = (value, ALL_DIRTY);
    }

    /// Marks `x` dirty, for a change in the entity's placement that no column shows, such as a new parent.
    pub fn mark_moved(&mut self, slot: Slot) {
        self.dirty[slot as usize / CHUNK] = ALL_DIRTY;
    }

    /// A bit set of the fields in which an entity does not have the default value.
    pub fn changed_fields(&self, slot: Slot) -> u32 {
        let differs = |&&(field, _, default): &&(Field, &str, f64)| {
            self.get(slot, field).to_bits() != default.to_bits()
        };
        Field::ALL.iter().filter(differs).fold(0, |bits, (field, ..)| bits | field.bit())
    }

    /// For each of the first `slots`, whether any of its cells differs in `other`.
    pub fn differences(&self, other: &Self, slots: usize) -> Vec<bool> {
        let mut differs = vec![false; slots];
        for (field, ..) in Field::ALL {
            if (self.initialised_fields | other.initialised_fields) & field.bit() != 0 {
                for (slot, differs) in (0..).zip(&mut differs) {
                    *differs |= self.get(slot, field).to_bits() != other.get(slot, field).to_bits();
                }
            }
        }
        for column in FIELDS..self.columns_in_use {
            let [own, others] = [self, other].map(|columns| &columns.cells[column * columns.capacity..]);
            for (differs, (a, b)) in differs.iter_mut().zip(own.iter().zip(others)) {
                *differs |= a.to_bits() != b.to_bits();
            }
        }
        differs
    }

    /// A field's column. Slots past the end of the slice have the default value. If that is 0, the slice is complete.
    #[inline]
    pub fn column(&self, field: Field) -> &[f64] {
        let known = if field.default() == 0.0 { ALLOCATED } else { self.filled[field as usize] };
        &self.cells[field as usize * self.capacity..][..known.min(self.capacity)]
    }

    /// Every field's column. Only the `wanted` ones are initialised and may be used.
    pub fn columns_mut(&mut self, wanted: &[Field]) -> [Column<'_>; FIELDS] {
        wanted.iter().for_each(|&field| self.allocate(field));
        let mut columns = self.cells.chunks_exact_mut(self.capacity);
        let mut dirty = self.dirty.chunks_exact_mut(self.capacity / CHUNK);
        std::array::from_fn(|_| Column {
            chunks: columns.next().unwrap_or_default().as_chunks_mut().0,
            dirty: dirty.next().unwrap_or_default(),
        })
    }

    fn dirty_range(&self, field: Field) -> std::ops::Range<usize> {
        let chunks = self.capacity / CHUNK;
        field as usize * chunks..(field as usize + 1) * chunks
    }

    /// The slots that may differ from the field's default value, with their values.
    pub fn written(&self, field: Field) -> impl Iterator<Item = (Slot, f64)> {
        let chunks = self.column(field).chunks(CHUNK).zip(&self.dirty[self.dirty_range(field)]).enumerate();
        let used = chunks.filter(|(_, (_, bits))| **bits != 0);
        used.flat_map(|(chunk, (cells, _))| ((chunk * CHUNK) as Slot..).zip(cells.iter().copied()))
    }

    /// Whether the field was written since this consumer last checked. Clears the consumer's dirty bits.
    pub fn take_dirty(&mut self, field: Field, consumer: DirtyConsumer) -> bool {
        let range = self.dirty_range(field);
        let take = |all, bits: &mut u8| all | std::mem::replace(bits, *bits & !(consumer as u8));
        self.dirty[range].iter_mut().fold(0, take) & consumer as u8 != 0
    }

    /// Appends those of `chunks` in which the field was written since this consumer last checked, and clears its bits.
    /// It may take a few chunks beyond their end too.
    #[inline]
    pub fn take_dirty_chunks(
        &mut self,
        field: Field,
        chunks: std::ops::Range<usize>,
        consumer: DirtyConsumer,
        found: &mut Vec<usize>,
    ) {
        let (range, wanted) = (self.dirty_range(field), u64::from_ne_bytes([consumer as u8; 8]));
        let (words, rest) = self.dirty[range][chunks.start..].as_chunks_mut::<8>();
        let (whole, needed) = (words.len(), chunks.len().div_ceil(8));
        let words = &mut words[..needed.min(whole)];
        let is_dirty = words.iter().fold(0, |all, word| all | u64::from_le_bytes(*word)) & wanted != 0;
        for (first, word) in (chunks.start..).step_by(8).zip(words).take_while(|_| is_dirty) {
            let mut bits = u64::from_le_bytes(*word) & wanted;
            *word = (u64::from_le_bytes(*word) ^ bits).to_le_bytes();
            while bits != 0 {
                found.push(first + bits.trailing_zeros() as usize / 8);
                bits &= bits - 1;
            }
        }
        for (chunk, bits) in (chunks.start + whole * 8..).zip(rest).take_while(|_| needed > whole) {
            found.extend((*bits & consumer as u8 != 0).then_some(chunk));
            *bits &= !(consumer as u8);
        }
    }

    /// Adds to each chunk's bit set the fields written since this consumer last checked, and clears its dirty bits.
    pub fn take_changes(&mut self, consumer: DirtyConsumer, changes: &mut [u32]) {
        for (field, dirty) in self.dirty.chunks_exact_mut(self.capacity / CHUNK).enumerate() {
            if dirty.iter().fold(0, |all, bits| all | bits) & consumer as u8 != 0 {
                for (fields, bits) in changes.iter_mut().zip(dirty) {
                    *fields |= u32::from(*bits & consumer as u8 != 0) << field;
                    *bits &= !(consumer as u8);
                }
            }
        }
    }

    /// Resets a slot's fields to their default values. `is_new` means that the slot has never been used.
    pub fn reset(&mut self, slot: Slot, is_new: bool) {
        self.slots = self.slots.max(slot as usize + 1);
        let mut left = self.initialised_fields;
        while let Some(&(field, _, default)) = Field::ALL.get(left.trailing_zeros() as usize) {
            left &= left - 1;
            let cell = field as usize * self.capacity + slot as usize;
            // Avoids needless stores, since the OS commits no memory to zeroed pages until they are written.
            if is_new && default != 0.0 && self.filled[field as usize] == ALLOCATED {
                self.cells[cell] = default;
            } else if !is_new
                && self.dirty[cell / CHUNK] != 0
                && self.cells[cell].to_bits() != default.to_bits()
            {
                self.store(slot, field, default);
            }
        }
    }

    pub fn grow(&mut self) {
        let mut grown = Self::with_capacity((self.capacity - CHUNK) * 2 + CHUNK);
        let columns =
            grown.cells.chunks_exact_mut(grown.capacity).zip(self.cells.chunks_exact(self.capacity));
        for (index, (new, old)) in columns.take(self.columns_in_use).enumerate() {
            // Even reading an unused column would make the OS map its pages.
            let is_unused = self.filled.get(index) == Some(&0);
            if !is_unused && old.iter().any(|cell| cell.to_bits() != 0) {
                new[..old.len()].copy_from_slice(old);
            }
        }
        let old_dirty = self.dirty.chunks_exact(self.capacity / CHUNK);
        for (new, old) in grown.dirty.chunks_exact_mut(grown.capacity / CHUNK).zip(old_dirty) {
            new[..old.len()].copy_from_slice(old);
        }
        *self = Self { cells: grown.cells, dirty: grown.dirty, capacity: grown.capacity, ..*self };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_the_last_value_set_or_its_default() {
        let (mut random, defaults) = (fastrand::Rng::with_seed(7), Field::ALL.map(|(.., default)| default));
        let (mut columns, mut expected) = (Columns::new(), vec![defaults]);
        for step in 0..3000 {
            let slot = random.usize(1..expected.len() + 1 + expected.len() / 2).min(expected.len());
            // Fields come into use one at a time, interleaved with the growth of the columns.
            let field = Field::ALL[random.usize(..=step * FIELDS / 3000)].0;
            if slot == expected.len() {
                (slot == columns.capacity()).then(|| columns.grow());
                columns.reset(slot as Slot, true);
                expected.push(defaults);
            } else if random.bool() {
                columns.reset(slot as Slot, false);
                expected[slot] = defaults;
            } else {
                expected[slot][field as usize] = random.f64();
                let set = if random.usize(..20) == 0 { Columns::set } else { Columns::set_for_layer };
                set(&mut columns, slot as Slot, field, expected[slot][field as usize]);
            }
            let slot = random.usize(..expected.len());
            assert_eq!(Field::ALL.map(|(field, ..)| columns.get(slot as Slot, field)), expected[slot]);
            let in_column = |(field, _, default)| columns.column(field).get(slot).copied().unwrap_or(default);
            assert_eq!(Field::ALL.map(in_column), expected[slot]);
        }
        assert!(columns.capacity() > 1000);
    }
}
