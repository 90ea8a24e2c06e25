//! A stable sort of slots by `f64` keys, several times as fast as a comparison sort on large inputs.
//!
//! Keys are quantised to 22 bits over a range estimated from a sample, and sorted by a two-pass LSD radix sort.
//! Quantising preserves order, so only records with equal quantised keys remain to be sorted by comparing exact
//! keys. A large input is partitioned at the sample's median, and the two parts are sorted in parallel.

use super::threads;
use crate::world::Slot;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Smaller inputs use the comparison sort alone.
const MIN_RADIX_LEN: usize = 512;
/// With fewer slots, waking another thread costs more than it saves.
const MIN_PARALLEL_LEN: usize = 16_384;
const SAMPLES: usize = 255;

/// Keeps its scratch buffers between sorts.
#[derive(Clone, Default)]
pub struct Sorter {
    /// For the keys below the median, and for the rest.
    partitions: [Partition; 2],
}

#[derive(Clone, Default)]
struct Partition {
    /// Each is a quantised key and a slot. Only the first `count` are valid.
    records: Vec<[u32; 2]>,
    count: usize,
    scratch: Vec<[u32; 2]>,
}

impl Sorter {
    /// Sorts stably by `keys[slot]`. No key may be NaN.
    pub fn sort(&mut self, slots: &mut [Slot], keys: &[f64]) {
        let key = |slot: Slot| keys[slot as usize];
        if slots.is_sorted_by(|&a, &b| key(a) <= key(b)) {
            return;
        }
        let [lower, upper] = &mut self.partitions;
        if slots.len() < MIN_RADIX_LEN {
            lower.records.clear();
            lower.records.extend(slots.iter().map(|&slot| [0, slot]));
            sort_exact(&mut lower.records, keys);
            (lower.count, upper.count) = (slots.len(), 0);
        } else {
            // The range comes from a sample, so that a few outliers do not squeeze all other keys into a few buckets.
            let mut sample: [f64; SAMPLES] = std::array::from_fn(|i| key(slots[i * slots.len() / SAMPLES]));
            sample.sort_unstable_by(f64::total_cmp);
            let [low, median, high] = [1, SAMPLES / 2, SAMPLES - 2].map(|i| sample[i].clamp(-1e300, 1e300));
            let margin = if high > low { (high - low) / 8.0 } else { 1.0 };
            let (low, high, slots) = (low - margin, high + margin, &*slots);
            if slots.len() < MIN_PARALLEL_LEN {
                lower.sort(slots, keys, (low, high), |_| true);
                upper.count = 0;
            } else {
                threads::join(
                    || lower.sort(slots, keys, (low, median), |key| key < median),
                    || upper.sort(slots, keys, (median, high), |key| key >= median),
                );
            }
        }
        let (front, back) = slots.split_at_mut(lower.count);
        for (slots, partition) in [(front, lower), (back, upper)] {
            slots.iter_mut().zip(&partition.records).for_each(|(slot, record)| *slot = record[1]);
        }
    }
}

impl Partition {
    fn sort(&mut self, slots: &[Slot], keys: &[f64], (low, high): (f64, f64), takes: impl Fn(f64) -> bool) {
        /// Adding this rounds to a whole number and leaves it in the lowest bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let last = (DIGITS * DIGITS - 1) as f64;
        let scale = (last / (high - low)).clamp(f64::MIN_POSITIVE, f64::MAX);
        self.records.resize(self.records.len().max(slots.len()), [0; 2]);
        self.scratch.resize(self.records.len(), [0; 2]);
        let (records, mut count) = (&mut self.records[..], 0);
        for &slot in slots {
            let key = keys[slot as usize];
            let quantised = (key - low) * scale;
            let quantised = if quantised > 0.0 { quantised } else { 0.0 };
            let quantised = if quantised < last { quantised } else { last };
            records[count] = [(quantised + ROUNDER).to_bits() as u32, slot];
            count += usize::from(takes(key));
        }
        self.count = count;
        let records = &mut records[..count];
        radix_sort(records, &mut self.scratch[..count]);
        let mut start = 0;
        while let Some(skipped) = records[start..].array_windows().position(|[a, b]| a[0] == b[0]) {
            let rest = &mut records[start + skipped..];
            let tied = rest.iter().take_while(|record| record[0] == rest[0][0]).count();
            sort_exact(&mut rest[..tied], keys);
            start += skipped + tied;
        }
    }
}

/// An LSD radix sort on the two digits of the quantised keys. The result ends up in `records`.
fn radix_sort(records: &mut [[u32; 2]], scratch: &mut [[u32; 2]]) {
    let digit = |record: &[u32; 2], pass: usize| (record[0] >> (pass as u32 * DIGIT_BITS)) as usize % DIGITS;
    let mut starts = [[0u32; DIGITS]; 2];
    for record in &*records {
        starts[0][digit(record, 0)] += 1;
        starts[1][digit(record, 1)] += 1;
    }
    let (mut from, mut to) = (records, scratch);
    for (pass, starts) in starts.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        for record in &*from {
            let next = &mut starts[digit(record, pass)];
            to[*next as usize] = *record;
            *next += 1;
        }
        (from, to) = (to, from);
    }
}

/// Sorts by exact key, breaking ties by index, because the standard stable sort would allocate. It overwrites the
/// quantised keys.
fn sort_exact(records: &mut [[u32; 2]], keys: &[f64]) {
    records.iter_mut().zip(0..).for_each(|(record, place)| record[0] = place);
    // Adding zero makes -0 sort with 0.
    let exact = |record: &[u32; 2]| keys[record[1] as usize] + 0.0;
    records.sort_unstable_by(|a, b| exact(a).total_cmp(&exact(b)).then(a[0].cmp(&b[0])));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_sort() {
        let (mut random, mut sorter) = (fastrand::Rng::with_seed(3), Sorter::default());
        let odd = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e308, 1e308, 5e-324, 7.0];
        for round in 0..200 {
            let most = if round % 11 == 0 { 3 * MIN_PARALLEL_LEN } else { 2000 };
            let (count, oddness) = (random.usize(..most), random.usize(..=odd.len()));
            let key = |_| match random.usize(..20) {
                pick if pick < oddness => odd[pick],
                _ => (random.f64() * 1000.0).floor() * [0.0, 1.0, 1e-9, 1e12][round % 4],
            };
            let keys = Vec::from_iter((0..count).map(key));
            let mut slots = Vec::from_iter(0..count as Slot);
            random.shuffle(&mut slots);
            let mut expected = slots.clone();
            expected.sort_by(|&a, &b| keys[a as usize].partial_cmp(&keys[b as usize]).unwrap());
            sorter.sort(&mut slots, &keys);
            assert_eq!(slots, expected, "round {round}");
        }
    }
}
