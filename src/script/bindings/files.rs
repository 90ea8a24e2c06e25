//! Reading scripts and test fixtures, and editing files from tests.

use mlua::{IntoLua, Lua, LuaString, Value};

use super::Bindings;
use crate::files::ReadError;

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

/// Converts JSON to Lua. The recursion is bounded, because serde_json's parser rejects deep nesting.
pub fn from_json(lua: &Lua, json: serde_json::Value) -> mlua::Result<Value> {
    use serde_json::Value as Json;
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => flag.into_lua(lua),
        Json::Number(number) => number.as_f64().into_lua(lua),
        Json::String(text) => text.into_lua(lua),
        Json::Array(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            (1..).zip(items).try_for_each(|(index, item)| table.raw_set(index, from_json(lua, item)?))?;
            Ok(Value::Table(table))
        }
        Json::Object(members) => {
            let table = lua.create_table_with_capacity(0, members.len())?;
            members.into_iter().try_for_each(|(key, item)| table.raw_set(key, from_json(lua, item)?))?;
            Ok(Value::Table(table))
        }
    }
}
