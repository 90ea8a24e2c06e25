//! Exports Rust's enums, flags and limits as tables and constants, so that the prelude duplicates none of them.

use std::collections::BTreeMap;

use mlua::LuaSerdeExt;

use super::Bindings;
use crate::files::Scaling;
use crate::script::input::{BUTTONS, PAD_AXES, PAD_BUTTONS, key_names};
use crate::world::{
    Align, Blend, CHUNK, COLUMNS, Ease, Field, Font, Kind, MAX_RUNS, NODE_KINDS, Queue, ShapeKind, flag,
    render_flags,
};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    numbered(bindings, "fields", Field::ALL.map(|(_, name, _)| name))?;
    numbered(bindings, "kinds", Kind::ALL.iter().map(|kind| kind.spec().name))?;
    numbered(bindings, "blends", Blend::NAMED.map(|(name, _)| name))?;
    numbered(bindings, "fonts", Font::NAMED.map(|(name, _)| name))?;
    numbered(bindings, "aligns", Align::NAMED.map(|(name, _)| name))?;
    numbered(bindings, "queues", Queue::NAMED.map(|(name, _)| name))?;
    numbered(bindings, "node_kinds", NODE_KINDS)?;
    numbered(bindings, "eases", Ease::names())?;
    numbered(bindings, "keys", key_names())?;
    numbered(bindings, "buttons", BUTTONS)?;
    numbered(bindings, "pad_buttons", PAD_BUTTONS)?;
    numbered(bindings, "pad_axes", PAD_AXES)?;
    numbered(bindings, "scalings", Scaling::NAMED.map(|(name, _)| name))?;
    let flags = [
        ("alive", flag::ALIVE),
        ("hidden", flag::HIDDEN),
        ("children_hidden", flag::CHILDREN_HIDDEN),
        ("paused", flag::PAUSED),
        ("children_paused", flag::CHILDREN_PAUSED),
        ("staged", flag::STAGED),
        ("snapped", flag::SNAPPED),
        ("active", flag::ACTIVE),
        ("running", flag::RUNNING),
    ];
    bindings.table.set("flags", bindings.lua.create_table_from(flags)?)?;
    let render_flags = [
        ("flip_x", render_flags::FLIP_X),
        ("flip_y", render_flags::FLIP_Y),
        ("clip", render_flags::CLIP),
        ("sort", render_flags::SORT_Y),
        ("draws", render_flags::DRAWS),
        ("effect", render_flags::EFFECT),
        ("hit_box", render_flags::HIT_BOX),
    ];
    bindings.table.set("render_flags", bindings.lua.create_table_from(render_flags)?)?;
    bindings.table.set("memory_limit_kb", bindings.shared.settings.borrow().limits.memory_mb * 1024)?;
    let default_shapes = Kind::ALL.iter().map(|&kind| (kind as u32, ShapeKind::default_for(kind)));
    bindings.table.set("default_shapes", bindings.lua.to_value(&BTreeMap::from_iter(default_shapes))?)?;
    bindings.table.set("column_count", COLUMNS)?;
    bindings.table.set("chunk_bits", CHUNK.ilog2())?;
    bindings.table.set("run_limit", MAX_RUNS)?;
    bindings.table.set(
        "field_defaults",
        bindings.lua.create_table_from((0..).zip(Field::ALL.map(|(.., default)| default)))?,
    )
}

/// Sets `bindings[key]` to a table from each name to its index, counted from 0.
fn numbered(
    bindings: &Bindings,
    key: &str,
    names: impl IntoIterator<Item = impl mlua::IntoLua>,
) -> mlua::Result<()> {
    bindings.table.set(key, bindings.lua.create_table_from(names.into_iter().zip(0u32..))?)
}
