//! Loads column values into lanes, for up to `LANES` entries of the draw order.
//!
//! If the slots are consecutive, a column is borrowed in place. Otherwise its values are gathered into a scratch array.
//! A field that has never been written in the slots' chunks is not read at all.

use super::previous_frame::PreviousFrame;
use crate::world::entity::columns::CHUNK;
use crate::world::util::lanes::{LANES, Lanes, each, lane_mask};
use crate::world::{Field, NO_SLOT, Slot, World};

pub struct Gather<'a> {
    world: &'a World,
    prev_frame: &'a PreviousFrame,
    /// `NO_SLOT` for markers, and for lanes past the last entry.
    pub slots: Lanes<Slot>,
    /// The mask of the lanes that hold markers.
    pub markers: u32,
    /// If so, columns are borrowed in place.
    are_consecutive: bool,
    /// Field masks over all lanes: those that may differ from their default, and those that may have changed since the
    /// previous frame.
    pub used: u32,
    pub changed: u32,
}

impl<'a> Gather<'a> {
    /// `entries` holds at most `LANES` entries of the draw order.
    #[inline(always)]
    pub fn new(world: &'a World, prev_frame: &'a PreviousFrame, entries: &[Slot]) -> Self {
        let mut slots = match entries.first_chunk() {
            Some(entries) => *entries,
            None => padded(entries),
        };
        let (first, end) = (slots[0], world.appearances.len() as Slot);
        let is_run = lane_mask(|i| slots[i] == first.wrapping_add(i as Slot)) == u32::MAX;
        let (are_consecutive, mut markers) = (is_run && (first as usize) + LANES <= end as usize, 0);
        if !are_consecutive {
            markers = lane_mask(|i| slots[i] >= end);
            slots = each(|i| if slots[i] < end { slots[i] } else { NO_SLOT });
        }
        let (ends, mut used, mut changed) = ([first, first.wrapping_add(LANES as Slot - 1)], 0, 0);
        for &slot in if are_consecutive { &ends[..] } else { &slots[..] } {
            used |= prev_frame.used[slot as usize / CHUNK];
            changed |= prev_frame.changed[slot as usize / CHUNK];
        }
        Self { world, prev_frame, slots, markers, are_consecutive, used, changed }
    }

    /// Returns the lanes' values of a column. `spare` holds them if they have to be gathered.
    #[inline(always)]
    pub fn read<'b, T: Copy + Default>(&self, column: &'b [T], spare: &'b mut Lanes<T>) -> &'b Lanes<T> {
        self.read_or(column, T::default(), spare)
    }

    #[inline(always)]
    fn read_or<'b, T: Copy>(&self, column: &'b [T], fallback: T, spare: &'b mut Lanes<T>) -> &'b Lanes<T> {
        match column.get(self.slots[0] as usize..).and_then(<[T]>::first_chunk) {
            Some(lanes) if self.are_consecutive => lanes,
            _ => gather(column, fallback, &self.slots, spare),
        }
    }

    /// Returns a field's values at either end, or `None` if all lanes are known to have its default value.
    #[inline(always)]
    pub fn values<'b>(
        &'b self,
        field: Field,
        is_previous: bool,
        spare: &'b mut Lanes<f64>,
    ) -> Option<&'b Lanes<f64>> {
        if self.used & field.bit() == 0 {
            return None;
        }
        let is_remembered = is_previous && self.changed & field.bit() != 0;
        let column =
            if is_remembered { self.prev_frame.column(field) } else { self.world.columns.column(field) };
        Some(self.read_or(column, field.default(), spare))
    }

    /// Like `values`, for a field whose default value is 0.
    #[inline(always)]
    pub fn values_or_zero<'b>(
        &'b self,
        field: Field,
        is_previous: bool,
        spare: &'b mut Lanes<f64>,
    ) -> &'b Lanes<f64> {
        self.values(field, is_previous, spare).unwrap_or(&[0.0; LANES])
    }
}

#[inline(never)]
fn padded(entries: &[Slot]) -> Lanes<Slot> {
    each(|i| entries.get(i).copied().unwrap_or(NO_SLOT))
}

#[inline(never)]
fn gather<'a, T: Copy>(
    column: &[T],
    fallback: T,
    slots: &Lanes<Slot>,
    lanes: &'a mut Lanes<T>,
) -> &'a Lanes<T> {
    for (lane, &slot) in lanes.iter_mut().zip(slots) {
        *lane = column.get(slot as usize).copied().unwrap_or(fallback);
    }
    lanes
}
