//! Finds where an edit has put one name in the place of another. Whether that renames a variable or a field, or only
//! uses a different one, is for reload/renames.lua to judge.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::Comparison;
use super::lexer::Token;
use super::names::{Role, Sort, name_of, roles};
use super::outline::Outline;

/// reload/renames.lua documents the fields.
#[derive(Serialize)]
pub struct Substitution<'a> {
    old: &'a str,
    new: &'a str,
    sort: Sort,
    is_declared: bool,
    lines: Vec<u32>,
}

pub struct Renames<'a> {
    /// For each old file.
    pub substitutions: Vec<Vec<Substitution<'a>>>,
    /// For each new function: whether it differs from its old version by those substitutions alone.
    pub is_only_renamed: Vec<bool>,
}

/// Whether a file's two versions differ only by a consistent change of names. If one name takes the place that another
/// has left, a diff would see lines that have moved.
pub fn is_renaming(old: &Outline, new: &Outline, file: usize) -> bool {
    let [a, b] =
        [old, new].map(|outline| &outline.tokens[outline.functions[outline.files[file]].tokens.clone()]);
    let breaks_line = |pair: &[Token]| pair[0].line != pair[1].line;
    if a.len() != b.len() || !a.windows(2).map(breaks_line).eq(b.windows(2).map(breaks_line)) {
        return false;
    }
    let (mut becomes, mut is_declared) = (HashMap::new(), false);
    for ((from, to), role) in a.iter().zip(b).zip(roles(a)) {
        let may_change = !matches!(role, Role::Other | Role::Word);
        if *becomes.entry((role.sort(), from.text)).or_insert(to.text) != to.text
            || !may_change && from.text != to.text
        {
            return false;
        }
        is_declared |= role == Role::Declaration && from.text != to.text;
    }
    is_declared || becomes.iter().any(|(&(sort, _), &to)| !becomes.contains_key(&(sort, to)))
}

/// Pairs the lines that were both moved and given a new name: those left over that differ in a few names alone.
fn moved_lines(
    old: &Outline,
    new: &Outline,
    comparison: &Comparison,
    roles: [&[Role]; 2],
) -> Vec<(usize, usize)> {
    const MAX_CANDIDATES: usize = 50;
    let shape = |outline: &Outline, roles: &[Role], line: usize| {
        let tokens = outline.lines[line].tokens.clone();
        Vec::from_iter(tokens.map(|at| (roles[at] == Role::Other).then_some(outline.hashes[at])))
    };
    let (old_paired, new_paired): (HashSet<_>, HashSet<_>) = comparison.lines.iter().copied().unzip();
    let mut by_shape = HashMap::<_, Vec<usize>>::new();
    for line in (0..old.lines.len()).filter(|line| !old_paired.contains(line)) {
        by_shape.entry(shape(old, roles[0], line)).or_default().push(line);
    }
    let find = |line: usize| {
        let own = shape(new, roles[1], line);
        let differences = |other: usize| {
            let tokens = old.lines[other].tokens.clone().zip(new.lines[line].tokens.clone());
            tokens.filter(|&(a, b)| old.hashes[a] != new.hashes[b]).count()
        };
        let names = own.iter().filter(|token| token.is_none()).count();
        let candidates = by_shape.get_mut(&own)?;
        let best = (0..candidates.len().min(MAX_CANDIDATES)).min_by_key(|&at| differences(candidates[at]))?;
        (2 * differences(candidates[best]) <= names).then(|| (candidates.remove(best), line))
    };
    (0..new.lines.len()).filter(|line| !new_paired.contains(line)).filter_map(find).collect()
}

/// The indices of the tokens that differ and take each other's place, in two versions of a line.
fn replaced_tokens(old: &Outline, a: Range<usize>, new: &Outline, b: Range<usize>) -> Vec<(usize, usize)> {
    let in_place = Vec::from_iter(a.clone().zip(b.clone()).filter(|&(a, b)| old.hashes[a] != new.hashes[b]));
    let is_word =
        |outline: &Outline, at: usize| !matches!(outline.tokens[at].text, [b] if b.is_ascii_punctuation());
    if a.len() == b.len() && in_place.iter().all(|&(a, b)| is_word(old, a) && is_word(new, b)) {
        return in_place;
    }
    let diff = capture_diff_slices(Algorithm::Myers, &old.hashes[a.clone()], &new.hashes[b.clone()]);
    let single = |hunk: &DiffOp| match *hunk {
        DiffOp::Replace { old_index, old_len: 1, new_index, new_len: 1 } => {
            Some((a.start + old_index, b.start + new_index))
        }
        _ => None,
    };
    diff.iter().filter_map(single).collect()
}

pub fn find_renames<'a>(old: &Outline<'a>, new: &Outline<'a>, comparison: &Comparison) -> Renames<'a> {
    /// A longer line is data, and its diff could take long.
    const MAX_LINE_TOKENS: usize = 2000;
    let (old_roles, new_roles) = (roles(&old.tokens), roles(&new.tokens));
    let (moved, mut replaced) = (moved_lines(old, new, comparison, [&old_roles, &new_roles]), Vec::new());
    for (a, b) in comparison.lines.iter().chain(&moved).map(|&(a, b)| (&old.lines[a], &new.lines[b])) {
        if a.tokens.len().max(b.tokens.len()) <= MAX_LINE_TOKENS {
            let tokens = replaced_tokens(old, a.tokens.clone(), new, b.tokens.clone());
            replaced.extend(tokens.into_iter().map(|(from, to)| (a.file, from, to)));
        }
    }
    let (mut found, mut becomes) = (BTreeMap::new(), old.hashes.clone());
    for (file, from, to) in replaced {
        let role = old_roles[from];
        if let Some(sort) = role.sort().filter(|&sort| new_roles[to].sort() == Some(sort)) {
            let (old_name, new_name) = (name_of(&old.tokens[from]), name_of(&new.tokens[to]));
            let entry = found.entry((file, old_name, new_name, sort)).or_insert(Substitution {
                old: old_name,
                new: new_name,
                sort,
                is_declared: false,
                lines: Vec::new(),
            });
            entry.is_declared |= role == Role::Declaration && new_roles[to] == Role::Declaration;
            entry.lines.push(old.tokens[from].line);
            becomes[from] = new.hashes[to];
        }
    }
    let mut substitutions = Vec::from_iter(old.files.iter().map(|_| Vec::new()));
    found.into_iter().for_each(|((file, ..), substitution)| substitutions[file].push(substitution));
    let is_only_renamed = new.functions.iter().zip(&comparison.functions).map(|(function, old_index)| {
        old_index.is_some_and(|index| {
            becomes[old.functions[index].tokens.clone()] == new.hashes[function.tokens.clone()]
        })
    });
    Renames { substitutions, is_only_renamed: is_only_renamed.collect() }
}
