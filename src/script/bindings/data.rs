//! Turns data files into Lua values.

use mlua::{IntoLua, Lua, LuaString, Table, Value};
use serde_json::Value as Json;

use super::Bindings;
use crate::assets::data::{self, Cell, DataError, Records};
use crate::script::plain_data::from_value;

/// The value; or nil, the line and the problem.
type Parsed = (Value, Option<usize>, Option<String>);

fn parsed(result: Result<mlua::Result<Value>, DataError>) -> mlua::Result<Parsed> {
    match result {
        Ok(value) => Ok((value?, None, None)),
        Err(DataError { line, problem }) => Ok((Value::Nil, Some(line), Some(problem))),
    }
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("parse_data", |lua, _, (format, bytes, options): (String, LuaString, Value)| {
        let options = if options.is_nil() { Default::default() } else { from_value(options)? };
        parsed(data::data_text(&bytes.as_bytes()).and_then(|text| match &*format {
            "json" => data::parse_json(&text).map(|json| from_json(lua, json)),
            "toml" => data::parse_toml(&text).map(|table| from_toml(lua, table.into())),
            "csv" => data::parse_csv(&text, &options).map(|records| from_records(lua, records)),
            _ => Ok(text.into_lua(lua)),
        }))
    })?;
    bindings.bind("patch_data", |lua, _, (target, bytes): (Value, LuaString)| {
        let patch = data::data_text(&bytes.as_bytes()).and_then(|text| data::parse_json(&text));
        parsed(patch.map(|patch| merge_patch(lua, target, patch)))
    })
}

fn list_of<T>(lua: &Lua, items: Vec<T>, convert: impl Fn(T) -> mlua::Result<Value>) -> mlua::Result<Value> {
    let table = lua.create_table_with_capacity(items.len(), 0)?;
    (1..).zip(items).try_for_each(|(index, item)| table.raw_set(index, convert(item)?))?;
    Ok(Value::Table(table))
}

fn map_of<K: IntoLua>(
    lua: &Lua,
    members: impl ExactSizeIterator<Item = (K, mlua::Result<Value>)>,
) -> mlua::Result<Value> {
    let table = lua.create_table_with_capacity(0, members.len())?;
    for (key, item) in members {
        Some(item?).filter(|item| !item.is_nil()).map(|item| table.raw_set(key, item)).transpose()?;
    }
    Ok(Value::Table(table))
}

/// The recursion is bounded, because the parser rejects deep nesting.
pub fn from_json(lua: &Lua, json: Json) -> mlua::Result<Value> {
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => flag.into_lua(lua),
        Json::Number(number) => number.as_f64().into_lua(lua),
        Json::String(text) => text.into_lua(lua),
        Json::Array(items) => list_of(lua, items, |item| from_json(lua, item)),
        Json::Object(members) => {
            map_of(lua, members.into_iter().map(|(key, item)| (key, from_json(lua, item))))
        }
    }
}

fn from_toml(lua: &Lua, value: toml::Value) -> mlua::Result<Value> {
    match value {
        toml::Value::Boolean(flag) => flag.into_lua(lua),
        toml::Value::Integer(number) => (number as f64).into_lua(lua),
        toml::Value::Float(number) => if number.is_nan() { f64::NAN } else { number }.into_lua(lua),
        toml::Value::String(text) => text.into_lua(lua),
        toml::Value::Datetime(time) => time.to_string().into_lua(lua),
        toml::Value::Array(items) => list_of(lua, items, |item| from_toml(lua, item)),
        toml::Value::Table(members) => {
            map_of(lua, members.into_iter().map(|(key, item)| (key, from_toml(lua, item))))
        }
    }
}

fn from_records(lua: &Lua, Records { names, rows }: Records) -> mlua::Result<Value> {
    let names = names.iter().map(|name| lua.create_string(name)).collect::<mlua::Result<Vec<_>>>()?;
    let from_cell = |cell| match cell {
        Cell::Empty => Ok(Value::Nil),
        Cell::Boolean(flag) => flag.into_lua(lua),
        Cell::Number(number) => number.into_lua(lua),
        Cell::Text(text) => text.into_lua(lua),
    };
    list_of(lua, rows, |row| map_of(lua, names.iter().zip(row.into_iter().map(from_cell))))
}

/// RFC 7396. It works on Lua values, since TOML has numbers that JSON cannot hold.
fn merge_patch(lua: &Lua, target: Value, patch: Json) -> mlua::Result<Value> {
    let Json::Object(members) = patch else { return from_json(lua, patch) };
    let is_object =
        |table: &Table| table.pairs::<Value, Value>().flatten().take(1).all(|(key, _)| key.is_string());
    let table = match target {
        Value::Table(table) if is_object(&table) => table,
        _ => lua.create_table()?,
    };
    for (key, item) in members {
        table.raw_set(&*key, merge_patch(lua, table.raw_get(&*key)?, item)?)?;
    }
    Ok(Value::Table(table))
}
