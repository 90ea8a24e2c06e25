//! Finds where an edit has put one name in the place of another. Whether that renames a variable or a field, or only
//! uses a different one, is for reload/renames.lua to judge.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::Comparison;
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
    let mut replaced = Vec::new();
    for (a, b) in comparison.lines.iter().map(|&(a, b)| (&old.lines[a], &new.lines[b])) {
        if a.tokens.len().max(b.tokens.len()) <= MAX_LINE_TOKENS {
            let tokens = replaced_tokens(old, a.tokens.clone(), new, b.tokens.clone());
            replaced.extend(tokens.into_iter().map(|(from, to)| (a.file, from, to)));
        }
    }
    let (old_roles, new_roles) = (roles(&old.tokens), roles(&new.tokens));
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
