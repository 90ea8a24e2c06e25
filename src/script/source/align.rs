//! Pairs the items (functions or lines) of an old list with those of a new one.
//!
//! Three passes each pair only what the earlier ones left:
//! 1. A Myers diff on each item's strongest key pairs the unchanged items that kept their order.
//! 2. For each key in turn, items with equal keys are paired: first within each hunk of the diff, then across the
//!    whole list, which finds moved items.
//! 3. Optionally, the remaining items of each hunk are paired if they are similar enough, which finds edited items.
//!
//! Similarity is the Dice coefficient of the items' token sets. Candidates are paired greedily, best first.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::lexer::Token;
use super::outline::hash;

/// In the third pass, items less similar than this are treated as unrelated.
const MIN_SIMILARITY: f64 = 0.3;
/// With more candidate pairs than this, items are compared only in order: first with first, and so on.
const MAX_COMPARISONS: usize = 10_000;
const MAX_TOKENS_COMPARED: usize = 400;

pub struct Item<'a> {
    pub id: usize,
    /// Hashes that identify the item, the most specific first. Every item has the same number of them.
    pub keys: Vec<u64>,
    pub tokens: &'a [Token<'a>],
}

struct Pairing<'a> {
    sides: [&'a [Item<'a>]; 2],
    taken: [Vec<bool>; 2],
    pairs: Vec<(usize, usize)>,
}

/// Returns (old id, new id) pairs. `pairs_edited` enables the third pass.
pub fn align(old: &[Item], new: &[Item], pairs_edited: bool) -> Vec<(usize, usize)> {
    let sides = [old, new];
    let mut pairing = Pairing { sides, taken: sides.map(|side| vec![false; side.len()]), pairs: Vec::new() };
    let [old_keys, new_keys] = sides.map(|side| side.iter().map(|item| item.keys[0]).collect::<Vec<_>>());
    let diff = capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    for same in diff.iter().filter(|op| matches!(op, DiffOp::Equal { .. })) {
        same.old_range().zip(same.new_range()).for_each(|(a, b)| pairing.pair(a, b));
    }
    for key in 0..old.first().map_or(0, |item| item.keys.len()) {
        diff.iter().for_each(|hunk| pairing.pair_by_key(key, [hunk.old_range(), hunk.new_range()]));
        pairing.pair_by_key(key, sides.map(|side| 0..side.len()));
    }
    for hunk in diff.iter().filter(|_| pairs_edited) {
        let (a, b) = (pairing.unpaired(0, hunk.old_range()), pairing.unpaired(1, hunk.new_range()));
        pairing.pair_by_similarity(&a, &b, MIN_SIMILARITY);
    }
    pairing.pairs
}

/// A string counts as its words, so that a reworded one is still recognised.
fn words(token: &Token) -> impl Iterator<Item = u64> {
    let words = token.text.split(|byte| b" \"'".contains(byte)).filter(|word| !word.is_empty());
    words.take(MAX_TOKENS_COMPARED).map(|word| hash(word.to_ascii_lowercase()))
}

impl Pairing<'_> {
    fn pair(&mut self, old: usize, new: usize) {
        if !self.taken[0][old] && !self.taken[1][new] {
            (self.taken[0][old], self.taken[1][new]) = (true, true);
            self.pairs.push((self.sides[0][old].id, self.sides[1][new].id));
        }
    }

    fn unpaired(&self, side: usize, range: Range<usize>) -> Vec<usize> {
        range.filter(|&index| !self.taken[side][index]).collect()
    }

    fn pair_by_key(&mut self, key: usize, ranges: [Range<usize>; 2]) {
        let mut groups = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (side, range) in ranges.into_iter().enumerate() {
            for index in self.unpaired(side, range) {
                groups.entry(self.sides[side][index].keys[key]).or_default()[side].push(index);
            }
        }
        groups.into_values().for_each(|[a, b]| self.pair_by_similarity(&a, &b, 0.0));
    }

    fn pair_by_similarity(&mut self, old: &[usize], new: &[usize], least: f64) {
        let token_sets = |side: usize, indices: &[usize]| -> Vec<HashSet<u64>> {
            let tokens = |&index: &usize| self.sides[side][index].tokens.iter().take(MAX_TOKENS_COMPARED);
            indices.iter().map(|index| tokens(index).flat_map(words).collect()).collect()
        };
        let (a, b) = (token_sets(0, old), token_sets(1, new));
        let choices: Vec<(usize, usize)> = match old.len() * new.len() > MAX_COMPARISONS {
            true => (0..old.len()).zip(0..new.len()).collect(),
            false => (0..old.len()).flat_map(|i| (0..new.len()).map(move |j| (i, j))).collect(),
        };
        let similarity = |(i, j): (usize, usize)| {
            (2.0 * a[i].intersection(&b[j]).count() as f64 / (a[i].len() + b[j].len()) as f64, i, j)
        };
        // If the lists are equally long, edits in place are far likelier than a reordering.
        let bonus = |i: usize, j: usize| if i == j && old.len() == new.len() { 0.25 } else { 0.0 };
        let mut scored: Vec<_> =
            choices.into_iter().map(similarity).filter(|(score, ..)| *score >= least).collect();
        scored.sort_by(|x, y| (y.0 + bonus(y.1, y.2)).total_cmp(&(x.0 + bonus(x.1, x.2))));
        scored.into_iter().for_each(|(_, i, j)| self.pair(old[i], new[j]));
    }
}
