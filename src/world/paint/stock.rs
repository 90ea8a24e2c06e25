//! Paints a large layer whose drawing order jumps about in memory, as after sorting or much coming and going.
//!
//! Reading each entity's numbers from wherever they lie would cost ten times as much as reading the columns straight
//! through. So all are placed in the order of their slots, and the drawing order then only picks from that stock.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::DAffine2;

use super::emit::Emitter;
use super::entities::emit_entities;
use super::lanes::{LANES, Sight, each, lanes_of};
use super::place::Placer;
use crate::world::instances::{PIECE, Piece, Sort};
use crate::world::{Blend, Slot, threads};

/// With more slots than this for each entity that is drawn, too many are placed in vain.
const SPARSEST: usize = 8;

/// What has become of a slot: its sort as a number times `PIECE`, and its instance's place in the piece.
type Label = u32;
const UNSEEN: Label = 0;
/// It needs more than a box.
const OTHER: Label = u32::MAX;

/// The labels of as many slots as a piece holds.
pub(super) type Shelf = [Label; PIECE];

impl Sort {
    fn label(self) -> Label {
        ((self.page.map_or(0, |page| page + 1) << 3) + self.blend as u32 + 1) * PIECE as u32
    }

    fn of_label(label: Label) -> Self {
        let number = label / PIECE as u32 - 1;
        Self { blend: Blend::NAMED[number as usize % 8].1, page: (number >> 3).checked_sub(1) }
    }
}

/// The pieces' worth of slots to place, if that is the quicker way to draw these entries.
pub(super) fn shelves_for(entries: &[Slot], slot_count: usize) -> Option<Range<usize>> {
    let samples = entries.as_chunks::<LANES>().0.iter().step_by(16);
    let is_jumbled = |run: &&[Slot; LANES]| run[LANES - 1].wrapping_sub(run[0]) != LANES as u32 - 1;
    if samples.clone().filter(is_jumbled).count() * 4 < samples.count() {
        return None;
    }
    if slot_count < entries.len() * 3 / 2 {
        return Some(0..slot_count.div_ceil(PIECE));
    }
    let slots = entries.iter().map(|&entry| entry as usize).filter(|&slot| slot < slot_count);
    let shelves = slots.clone().min()? / PIECE..slots.max()? / PIECE + 1;
    (shelves.len() * PIECE <= entries.len() * SPARSEST).then_some(shelves)
}

impl Emitter<'_> {
    pub(super) fn entities_from_stock(
        &mut self,
        mut entries: &[Slot],
        wanted: Range<usize>,
        remap: Option<[DAffine2; 2]>,
    ) {
        let (world, painter, sight) = (self.world, self.painter, self.sight);
        let mut shelves = std::mem::take(&mut self.scratch.shelves);
        shelves.resize(shelves.len().max(wanted.len()), [UNSEEN; PIECE]);
        let (first_piece, pieces) = self.frame.instances.take_pieces(wanted.len());
        threads::for_each_pair(pieces, &mut shelves[..wanted.len()], &|index, piece, shelf| {
            let first = (wanted.start + index) * PIECE;
            let slots = first as Slot..(first + PIECE).min(world.looks.len()) as Slot;
            stock(&mut Placer::new(world, painter, remap), slots, sight, piece, shelf);
        });

        let stock = Stock {
            labels: shelves[..wanted.len()].as_flattened(),
            first_slot: wanted.start * PIECE,
            first_pick: first_piece * PIECE,
        };
        while let Some(&entry) = entries.first() {
            let taken = match stock.label(entry) {
                // Inside a clip or a canvas, the stock was culled by the wrong edges.
                _ if self.sight != sight => {
                    let inside = entries.iter().position(|&entry| entry as usize >= world.looks.len());
                    let count = inside.map_or(entries.len(), |marker| marker + 1);
                    emit_entities(self, &entries[..count], remap);
                    count
                }
                UNSEEN => 1,
                OTHER => {
                    self.other(entry, remap);
                    1
                }
                label => {
                    self.open_batch_for(Sort::of_label(label));
                    self.pick(&stock, entries, label)
                }
            };
            entries = &entries[taken..];
        }
        self.scratch.shelves = shelves;
    }

    /// Takes some of the first entries, as far as they are unseen or of the label's sort, and returns how many.
    fn pick(&mut self, stock: &Stock, entries: &[Slot], like: Label) -> usize {
        const MOST: usize = 256;
        let (mut picks, mut count, mut taken) = ([0; MOST], 0, 0);
        for &entry in entries.iter().take(MOST) {
            let (label, index) = (stock.label(entry), (entry as usize).wrapping_sub(stock.first_slot));
            let is_seen = label != UNSEEN;
            if std::hint::select_unpredictable(is_seen, label ^ like, 0) >= PIECE as u32 {
                break;
            }
            picks[count % MOST] = (stock.first_pick + index / PIECE * PIECE + label as usize % PIECE) as u32;
            (count, taken) = (count + usize::from(is_seen), taken + 1);
        }
        self.frame.instances.append_picks(&picks[..count]);
        taken
    }
}

struct Stock<'a> {
    labels: &'a [Label],
    first_slot: usize,
    first_pick: usize,
}

impl Stock<'_> {
    /// A marker is beyond every slot.
    #[inline]
    fn label(&self, entry: Slot) -> Label {
        self.labels.get((entry as usize).wrapping_sub(self.first_slot)).copied().unwrap_or(OTHER)
    }
}

fn stock(placer: &mut Placer, slots: Range<Slot>, sight: Sight, piece: &mut Piece, shelf: &mut Shelf) {
    dispatch!(Level::new(), simd => {
        for (first, labels) in slots.clone().step_by(LANES).zip(shelf.as_chunks_mut::<LANES>().0) {
            placer.place(&each(|i| first + i as Slot)[..LANES.min((slots.end - first) as usize)]);
            let (shown, place) = (placer.shown(sight), piece.instances.len() as u32);
            if shown == u32::MAX && placer.common_look.is_some() {
                let label = placer.sorts[0].label() + place;
                *labels = each(|i| label + i as u32);
            } else {
                *labels = each(|i| if placer.others & 1 << i != 0 { OTHER } else { UNSEEN });
                for (lane, place) in lanes_of(shown).zip(place..) {
                    labels[lane] = placer.sorts[lane].label() + place;
                }
            }
            placer.quads.append(simd, shown, &mut piece.instances);
        }
    })
}
