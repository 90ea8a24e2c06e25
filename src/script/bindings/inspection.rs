//! Bindings for `moonstage check` and the inspector.

use mlua::{LuaSerdeExt, LuaString};

use super::Bindings;
use crate::files::decode_text;
use crate::script::source::mentions;
use crate::world::{Slot, runs};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("mentions", |lua, _, (source, loaders): (LuaString, Vec<String>)| {
        lua.to_value(&mentions(&source.as_bytes(), &loaders))
    })?;
    bindings.bind("encoding_problem", |_, _, source: LuaString| {
        Ok(decode_text(&source.as_bytes()).err().map(|not_text| not_text.to_string()))
    })?;
    bindings.bind("files_under", |_, shared, folder: String| {
        Ok(shared.setup.files.files_under(&folder).unwrap_or_default())
    })?;
    bindings.bind("sanitize_label", |_, _, text: LuaString| {
        let blank_control = |character: char| if character.is_control() { ' ' } else { character };
        Ok(text.to_string_lossy().chars().take(200).map(blank_control).collect::<String>())
    })?;
    bindings
        .bind("describe_runs", |_, shared, slot: Slot| Ok(runs::describe_runs(&shared.world.borrow(), slot)))
}
