//! Turns data files into Lua values, and Lua values into JSON.

use std::ffi::c_void;

use mlua::{IntoLua, Lua, LuaSerdeExt, LuaString, Table, Value};
use serde::Serialize;
use serde_json::Value as Json;

use super::Bindings;
use crate::assets::data::{self, Cell, DataError, MAX_DATA_BYTES, MAX_DATA_DEPTH, Records};

/// A list with holes is written with nulls, unless that would take more than this for each item.
const MAX_NULLS_PER_ITEM: usize = 10;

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
        let options = if options.is_nil() { Default::default() } else { lua.from_value(options)? };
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
    })?;
    // Returns the text; or nil and the problem.
    bindings.bind("encode_json", |_, _, (value, indent): (Value, usize)| {
        let json = match (Encoder { path: Vec::new(), open: Vec::new(), bytes: 0, indent }).encode(&value) {
            Ok(json) => json,
            Err(problem) => return Ok((None, Some(problem))),
        };
        let (mut text, spaces) = (Vec::new(), " ".repeat(indent));
        let pretty = serde_json::ser::PrettyFormatter::with_indent(spaces.as_bytes());
        match indent {
            0 => serde_json::to_writer(&mut text, &json),
            _ => json.serialize(&mut serde_json::Serializer::with_formatter(&mut text, pretty)),
        }
        .map_err(mlua::Error::external)?;
        Ok((Some(mlua::BString::from(text)), None))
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
        Json::Object(members) => map_of(lua, members.into_iter().map(|(key, item)| (key, from_json(lua, item)))),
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
        toml::Value::Table(members) => map_of(lua, members.into_iter().map(|(key, item)| (key, from_toml(lua, item)))),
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
    let is_object = |table: &Table| table.pairs::<Value, Value>().flatten().take(1).all(|(key, _)| key.is_string());
    let table = match target {
        Value::Table(table) if is_object(&table) => table,
        _ => lua.create_table()?,
    };
    for (key, item) in members {
        table.raw_set(&*key, merge_patch(lua, table.raw_get(&*key)?, item)?)?;
    }
    Ok(Value::Table(table))
}

struct Encoder {
    /// The keys that lead to the value being encoded, as Lua writes them.
    path: Vec<String>,
    open: Vec<*const c_void>,
    /// About how long the text will be. A few tables that share each other could fill the memory.
    bytes: usize,
    indent: usize,
}

impl Encoder {
    fn refuse<T>(&self, problem: &str) -> Result<T, String> {
        Err(format!("cannot encode value{} as JSON: {problem}", String::from_iter(self.path.concat().chars().take(200))))
    }

    fn text(&mut self, text: &LuaString) -> Result<String, String> {
        self.bytes += text.as_bytes().len();
        text.to_str().map(|text| text.to_owned()).or_else(|_| self.refuse("it has text that is not UTF-8"))
    }

    fn encode(&mut self, value: &Value) -> Result<Json, String> {
        self.bytes += 2 + self.indent * self.open.len();
        if self.bytes > MAX_DATA_BYTES {
            return self.refuse(&format!("the text would be over {} MB", MAX_DATA_BYTES >> 20));
        }
        match value {
            Value::Nil => Ok(Json::Null),
            Value::Boolean(flag) => Ok(Json::Bool(*flag)),
            Value::Integer(number) => Ok(Json::from(*number)),
            Value::Number(number) if number.is_finite() => Ok(Json::from(*number)),
            Value::Number(number) => self.refuse(&format!("it is {number}, and JSON has only finite numbers")),
            Value::String(text) => self.text(text).map(Json::String),
            Value::Table(table) => self.encode_table(table),
            other => self.refuse(&format!("it is a {}", other.type_name())),
        }
    }

    fn encode_at(&mut self, step: String, value: &Value) -> Result<Json, String> {
        self.path.push(step);
        self.encode(value).inspect(|_| _ = self.path.pop())
    }

    fn encode_table(&mut self, table: &Table) -> Result<Json, String> {
        if table.metatable().is_some_and(|meta| meta.raw_get("__metatable").is_ok_and(|name: Value| !name.is_nil())) {
            return self.refuse("it is an entity or another object, and not plain data");
        } else if self.open.contains(&table.to_pointer()) {
            return self.refuse("it is a table that contains itself (a cycle)");
        } else if self.open.len() == MAX_DATA_DEPTH {
            return self.refuse(&format!("data may be nested {MAX_DATA_DEPTH} deep at most"));
        }
        // Only the keys are collected, since mlua can hold no more than a few thousand references at once.
        let (mut names, mut items, mut highest, mut has_other_keys) = (Vec::new(), 0, 0, false);
        for (key, _) in table.pairs::<Value, Value>().flatten() {
            match key {
                Value::String(name) => names.push(self.text(&name)?),
                Value::Integer(index @ 1..) => (items, highest) = (items + 1, highest.max(index as usize)),
                _ => has_other_keys = true,
            }
        }
        if has_other_keys || items > 0 && !names.is_empty() || highest > items * (MAX_NULLS_PER_ITEM + 1) {
            return self.refuse("it must be a list, or have only strings as keys; convert other keys with tostring");
        }
        self.open.push(table.to_pointer());
        names.sort_unstable();
        let json = if names.is_empty() {
            let item = |index| self.encode_at(format!("[{index}]"), &table.raw_get(index).unwrap_or_default());
            Json::Array((1..=highest).map(item).collect::<Result<_, _>>()?)
        } else {
            let member = |name: String| {
                let item = self.encode_at(format!(".{name}"), &table.raw_get(&*name).unwrap_or_default())?;
                Ok((name, item))
            };
            Json::Object(names.into_iter().map(member).collect::<Result<_, String>>()?)
        };
        self.open.pop();
        Ok(json)
    }
}
