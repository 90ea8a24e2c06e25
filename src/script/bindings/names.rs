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
    export_enum(bindings, "fields", Field::ALL.map(|(_, name, _)| name))?;
    export_enum(bindings, "kinds", Kind::ALL.iter().map(|kind| kind.spec().name))?;
    export_enum(bindings, "blends", Blend::NAMED.map(|(name, _)| name))?;
    export_enum(bindings, "fonts", Font::NAMED.map(|(name, _)| name))?;
    export_enum(bindings, "aligns", Align::NAMED.map(|(name, _)| name))?;
    export_enum(bindings, "queues", Queue::NAMED.map(|(name, _)| name))?;
    export_enum(bindings, "node_kinds", NODE_KINDS)?;
    export_enum(bindings, "eases", Ease::names())?;
    export_enum(bindings, "keys", key_names())?;
    export_enum(bindings, "buttons", BUTTONS)?;
    export_enum(bindings, "pad_buttons", PAD_BUTTONS)?;
    export_enum(bindings, "pad_axes", PAD_AXES)?;
    export_enum(bindings, "scalings", Scaling::NAMED.map(|(name, _)| name))?;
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
        ("physics", render_flags::PHYSICS),
    ];
    bindings.table.set("render_flags", bindings.lua.create_table_from(render_flags)?)?;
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
fn export_enum(
    bindings: &Bindings,
    key: &str,
    names: impl IntoIterator<Item = impl mlua::IntoLua>,
) -> mlua::Result<()> {
    bindings.table.set(key, bindings.lua.create_table_from(names.into_iter().zip(0u32..))?)
}
