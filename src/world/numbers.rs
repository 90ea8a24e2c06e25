//! Every entity's numbers, as one flat array that Rust and Lua both index.
//!
//! A field is a column, so a pass over one field reads memory in order. Slot 0 is no entity: whoever
//! writes a column also sets its first cell, which lets passes skip columns that nobody uses.

use super::Slot;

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

const FIELDS: usize = Field::Frame as usize + 1;
/// The fields, then columns that scripts share out among their classes' numbers.
pub const COLUMNS: usize = FIELDS + 16;

impl Field {
    /// Each field with its name in scripts and its first value, in the order of the columns.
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
}

/// A column's length is one block more than a power of two. So it is whole blocks, and an entity's cells do
/// not compete for one cache set.
pub(super) const BLOCK: usize = 32;

#[derive(Clone)]
pub struct Numbers {
    cells: Vec<f64>,
    capacity: usize,
}

impl Numbers {
    pub(super) fn new() -> Self {
        let capacity = 256 + BLOCK;
        Self { cells: vec![0.0; capacity * COLUMNS], capacity }
    }

    /// The length of a column.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Valid until the next `grow`.
    pub fn as_mut_ptr(&mut self) -> *mut f64 {
        self.cells.as_mut_ptr()
    }

    #[inline]
    pub fn get(&self, slot: Slot, field: Field) -> f64 {
        self.cells[field as usize * self.capacity + slot as usize]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, field: Field, value: f64) {
        let column = field as usize * self.capacity;
        self.cells[column + slot as usize] = value;
        self.cells[column] = 1.0;
    }

    /// `start` is a multiple of `BLOCK`.
    #[inline]
    pub(super) fn block(&self, field: Field, start: usize) -> &[f64; BLOCK] {
        self.cells[field as usize * self.capacity + start..].first_chunk().expect("columns are whole blocks")
    }

    /// One column to change and another to read, neither with slot 0.
    pub(super) fn column_pair(&mut self, target: Field, source: Field, slots: usize) -> (&mut [f64], &[f64]) {
        self.cells[target as usize * self.capacity] = 1.0;
        let ranges =
            [target, source].map(|field| field as usize * self.capacity).map(|at| at + 1..at + slots);
        let [target, source] = self.cells.get_disjoint_mut(ranges).expect("two different columns");
        (target, source)
    }

    /// If not, every entity has the column's first value.
    #[inline]
    pub(super) fn was_written(&self, field: Field) -> bool {
        self.cells[field as usize * self.capacity] != 0.0
    }

    /// Whether a column was written since this was last asked. Each column has one asker.
    pub(super) fn take_written(&mut self, field: Field) -> bool {
        let mark = &mut self.cells[field as usize * self.capacity];
        let written = *mark == 1.0;
        if written {
            // Still not zero, for `was_written`.
            *mark = 2.0;
        }
        written
    }

    pub(super) fn reset(&mut self, slot: Slot) {
        for (column, (_, _, first)) in self.cells.chunks_exact_mut(self.capacity).zip(Field::ALL) {
            // The system gives no memory to a column of zeros until something is stored in it.
            let cell = &mut column[slot as usize];
            if cell.to_bits() != first.to_bits() {
                *cell = first;
            }
        }
    }

    pub(super) fn grow(&mut self) {
        let capacity = (self.capacity - BLOCK) * 2 + BLOCK;
        let mut cells = vec![0.0; capacity * COLUMNS];
        for (new, old) in cells.chunks_exact_mut(capacity).zip(self.cells.chunks_exact(self.capacity)) {
            if old.iter().any(|cell| cell.to_bits() != 0) {
                new[..old.len()].copy_from_slice(old);
            }
        }
        *self = Self { cells, capacity };
    }
}
