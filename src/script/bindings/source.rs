//! Bindings that compare versions of scripts. reload/code.lua documents the results.

use std::collections::BTreeSet;

use mlua::{Lua, LuaSerdeExt, LuaString, Table};

use super::Bindings;
use crate::script::source::{Outline, Renames, compare, find_renames, top_level, uses_of};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("compare_sources", |lua, _, (olds, news): (Vec<LuaString>, Vec<LuaString>)| {
        let texts = [&olds, &news].map(|sources| Vec::from_iter(sources.iter().map(LuaString::as_bytes)));
        let [old, new] =
            texts.each_ref().map(|texts| Outline::of(&Vec::from_iter(texts.iter().map(|text| &**text))));
        compare_sources(lua, &old, &new)
    })?;
    bindings.bind("source_similarity", |_, _, (old, new): (LuaString, LuaString)| {
        Ok(compare(&Outline::of(&[&old.as_bytes()]), &Outline::of(&[&new.as_bytes()])).similarity)
    })?;
    // Returns the names, with commas between, and the number of bytes before the first statement and before the end.
    bindings.bind("top_level_locals", |lua, _, source: LuaString| {
        let source = source.as_bytes();
        let (names, start, end) =
            top_level(&source).map(|it| (it.locals.join(&b','), it.start, it.end)).unwrap_or_default();
        Ok((lua.create_string(names)?, start, end))
    })?;
    bindings.bind("uses_of_names", |lua, _, (source, names): (LuaString, BTreeSet<String>)| {
        lua.to_value(&uses_of(&source.as_bytes(), &names))
    })
}

/// Keeps 53 bits, which a Lua number holds exactly.
fn shorten(fingerprint: u64) -> u64 {
    fingerprint >> 11
}

fn compare_sources(lua: &Lua, old: &Outline, new: &Outline) -> mlua::Result<Vec<Table>> {
    let comparison = compare(old, new);
    let Renames { substitutions, is_only_renamed } = find_renames(old, new, &comparison);
    let describe = |index: usize| {
        let function = &new.functions[index];
        let table = lua.create_table_from([
            ("parent", (function.parent - new.files[function.file]) as u64 + 1),
            ("line", function.line.into()),
            ("parameters_line", function.parameters_line.into()),
            ("first", function.bytes.start as u64 + 1),
            ("last", function.bytes.end as u64),
            ("fingerprint", shorten(function.fingerprint)),
        ])?;
        table.raw_set("is_method", function.is_method)?;
        table.raw_set("is_short", function.is_short)?;
        table.raw_set("is_only_renamed", is_only_renamed[index])?;
        if let Some(old_index) = comparison.functions[index] {
            let file = old.functions[old_index].file;
            table.raw_set(
                "has_same_statements",
                old.own_fingerprint(old_index) == new.own_fingerprint(index),
            )?;
            table.raw_set("old_file", file + 1)?;
            table.raw_set("old_index", old_index - old.files[file] + 1)?;
        }
        mlua::Result::Ok(table)
    };
    let mut moves = vec![Vec::new(); old.files.len()];
    for (a, b) in comparison.lines.iter().map(|&(a, b)| (&old.lines[a], &new.lines[b])) {
        moves[a.file].push((a.number, b));
    }
    let of_file = |file: usize| {
        let fingerprints = old.functions_of(file).map(|index| shorten(old.functions[index].fingerprint));
        let functions = lua.create_table()?;
        new.functions_of(file).try_for_each(|index| functions.raw_push(describe(index)?))?;
        let table = lua.create_table_from([
            ("functions", functions),
            ("old_fingerprints", lua.create_sequence_from(fingerprints)?),
            ("lines", lua.create_table_from(moves[file].iter().map(|(from, to)| (*from, to.number)))?),
            ("line_files", lua.create_table_from(moves[file].iter().map(|(from, to)| (*from, to.file + 1)))?),
        ])?;
        table.raw_set("substitutions", lua.to_value(&substitutions[file])?).map(|()| table)
    };
    (0..old.files.len()).map(of_file).collect()
}
