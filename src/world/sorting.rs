//! Sorts many slots by a number, several times as fast as comparing them would.

use super::Slot;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Fewer than this are compared.
const FEWEST_TO_COUNT: usize = 512;

/// Holds the memory that sorting needs.
#[derive(Clone, Default)]
pub(super) struct Sorter {
    /// Each is a rough key, and the slot's place before sorting.
    records: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    slots: Vec<Slot>,
}

impl Sorter {
    /// By `keys[slot]`, none of which is NaN. Equal ones keep their order.
    pub fn sort(&mut self, slots: &mut [Slot], keys: &[f64]) {
        let key = |slot: Slot| keys[slot as usize];
        if slots.is_sorted_by(|&a, &b| key(a) <= key(b)) {
            return;
        }
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for value in slots.iter().map(|&slot| key(slot)).filter(|value| value.is_finite()) {
            (low, high) = (if value < low { value } else { low }, if value > high { value } else { high });
        }
        let last = (DIGITS * DIGITS - 1) as f64;
        let is_counted = slots.len() >= FEWEST_TO_COUNT && high > low && (last / (high - low)).is_normal();
        let scale = if is_counted { last / (high - low) } else { 0.0 };
        let rough = |slot: Slot| (((key(slot) - low) * scale) as u32).min(last as u32);
        self.records.clear();
        self.records.extend(slots.iter().zip(0..).map(|(&slot, place)| [rough(slot), place]));
        if is_counted {
            self.count_out();
        }

        self.slots.clear();
        self.slots.extend_from_slice(slots);
        // Adding zero makes -0 sort with 0.
        let exact = |record: &[u32; 2]| key(self.slots[record[1] as usize]) + 0.0;
        for tied in self.records.chunk_by_mut(|a, b| a[0] == b[0]).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by(|a, b| exact(a).total_cmp(&exact(b)).then(a[1].cmp(&b[1])));
        }
        for (slot, [_, place]) in slots.iter_mut().zip(&self.records) {
            *slot = self.slots[*place as usize];
        }
    }

    /// A radix sort by the two digits of the rough keys.
    fn count_out(&mut self) {
        let digit =
            |record: &[u32; 2], pass: usize| (record[0] >> (pass as u32 * DIGIT_BITS)) as usize % DIGITS;
        let mut starts = [[0u32; DIGITS]; 2];
        for record in &self.records {
            starts[0][digit(record, 0)] += 1;
            starts[1][digit(record, 1)] += 1;
        }
        self.spare.resize(self.records.len(), [0; 2]);
        for (pass, starts) in starts.iter_mut().enumerate() {
            starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
            for record in &self.records {
                let next = &mut starts[digit(record, pass)];
                self.spare[*next as usize] = *record;
                *next += 1;
            }
            std::mem::swap(&mut self.records, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_sort() {
        let (mut random, mut sorter) = (fastrand::Rng::with_seed(3), Sorter::default());
        let odd = [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e308, 1e308, 5e-324, 7.0];
        for round in 0..200 {
            let (count, oddness) = (random.usize(..2000), random.usize(..=odd.len()));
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
