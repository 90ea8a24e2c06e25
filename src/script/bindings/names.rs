//! The names that Rust defines, each with its number, so that the prelude repeats none of them.

use super::Host;
use crate::files::Scaling;
use crate::script::input::{BUTTONS, PAD_AXES, PAD_BUTTONS, key_names};
use crate::world::{
    Align, Blend, CHUNK, COLUMNS, Ease, Field, Font, Kind, MAX_RUNS, NODE_KINDS, Queue, flag, traits,
};

pub fn install(host: &Host) -> mlua::Result<()> {
    numbered(host, "fields", Field::ALL.map(|(_, name, _)| name))?;
    numbered(host, "kinds", Kind::NAMED.map(|(name, _)| name))?;
    numbered(host, "blends", Blend::NAMED.map(|(name, _)| name))?;
    numbered(host, "fonts", Font::NAMED.map(|(name, _)| name))?;
    numbered(host, "aligns", Align::NAMED.map(|(name, _)| name))?;
    numbered(host, "queues", Queue::NAMED.map(|(name, _)| name))?;
    numbered(host, "node_kinds", NODE_KINDS)?;
    numbered(host, "eases", Ease::names())?;
    numbered(host, "keys", key_names())?;
    numbered(host, "buttons", BUTTONS)?;
    numbered(host, "pad_buttons", PAD_BUTTONS)?;
    numbered(host, "pad_axes", PAD_AXES)?;
    numbered(host, "scalings", Scaling::NAMED.map(|(name, _)| name))?;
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
    host.table.set("flags", host.lua.create_table_from(flags)?)?;
    let traits = [
        ("flip_x", traits::FLIP_X),
        ("flip_y", traits::FLIP_Y),
        ("clip", traits::CLIP),
        ("sort", traits::SORT_Y),
        ("draws", traits::DRAWS),
        ("effect", traits::EFFECT),
        ("extra", traits::EXTRA),
    ];
    host.table.set("traits", host.lua.create_table_from(traits)?)?;
    host.table.set("memory_limit_kb", host.shared.settings.borrow().limits.memory_mb * 1024)?;
    host.table.set("column_count", COLUMNS)?;
    host.table.set("chunk_bits", CHUNK.ilog2())?;
    host.table.set("run_limit", MAX_RUNS)?;
    host.table
        .set("field_defaults", host.lua.create_table_from((0..).zip(Field::ALL.map(|(.., first)| first)))?)
}

fn numbered(host: &Host, key: &str, names: impl IntoIterator<Item = impl mlua::IntoLua>) -> mlua::Result<()> {
    host.table.set(key, host.lua.create_table_from(names.into_iter().zip(0u32..))?)
}
