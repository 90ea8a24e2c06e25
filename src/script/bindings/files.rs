//! Reading scripts and test fixtures, and editing files from tests.

use mlua::{LuaString, Value};

use super::Bindings;
use super::data::from_json;
use crate::files::{ReadError, decode_text};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("scripts_prefix", bindings.shared.setup.files.layout.scripts_prefix())?;
    bindings.table.set("assets_prefix", bindings.shared.setup.files.layout.assets_prefix())?;
    // Returns the text; or nil, the error message, whether the file is missing, and a similar path to suggest.
    bindings.bind("read_text", |lua, shared, path: LuaString| {
        let path = path.to_string_lossy();
        Ok(match shared.setup.files.read_text(&path) {
            Ok(text) => (Some(lua.create_string(text)?), None, false, None),
            Err(error) => match (error.explain(&path), error) {
                (problem, ReadError::Missing { near }) => (None, Some(problem), true, near),
                (problem, ReadError::Refused(_)) => (None, Some(problem), false, None),
            },
        })
    })?;
    // Returns the bytes; or nil, the error message, and whether there is a file whose name differs only in case.
    bindings.bind("read_bytes", |lua, shared, path: LuaString| {
        let path = path.to_string_lossy();
        Ok(match shared.setup.files.read(&path) {
            Ok(bytes) => (Some(lua.create_string(bytes)?), None, false),
            Err(error) => (None, Some(error.explain(&path)), error.differs_in_case(&path)),
        })
    })?;
    // Converts as `read_text` does.
    bindings.bind("script_text", |lua, _, bytes: LuaString| {
        decode_text(&bytes.as_bytes()).map_or_else(|_| Ok(bytes.clone()), |text| lua.create_string(text))
    })?;
    bindings.bind("belongs_to_game", |_, shared, path: LuaString| {
        Ok(shared.setup.files.belongs_to_game(&path.to_string_lossy()))
    })?;
    // Returns whether each name is a folder; or nil and the error message.
    bindings.bind("list_folder", |_, shared, path: LuaString| {
        let path = path.to_string_lossy();
        Ok(match shared.setup.files.entries(&path) {
            Ok(entries) => (Some(entries), None),
            Err(error) => {
                (None, Some(error.explain(path.trim_end_matches('/')).replacen("no file", "no folder", 1)))
            }
        })
    })?;
    bindings.bind("edit_file", |_, shared, (path, contents): (LuaString, Option<LuaString>)| {
        let (path, contents) = (path.to_string_lossy(), contents.map(|text| text.as_bytes().to_vec()));
        Ok(shared.setup.files.edit(&path, contents).err().map(|error| error.explain(&path)))
    })?;
    bindings.bind("read_fixture", |lua, shared, path: LuaString| {
        let path = path.to_string_lossy();
        Ok(match shared.setup.files.read_text(&path) {
            Err(error) => (Value::Nil, Some(error.explain(&path))),
            Ok(text) if !path.ends_with(".json") => (Value::String(lua.create_string(text)?), None),
            Ok(text) => match serde_json::from_slice(&text) {
                Ok(json) => (from_json(lua, json)?, None),
                Err(error) => (Value::Nil, Some(format!("{path} is not JSON: {error}"))),
            },
        })
    })
}
