//! Writes Lua values as JSON.

use std::cell::RefCell;
use std::ffi::c_void;
use std::io::Write;

use mlua::{BString, Table, Value};
use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::ser::PrettyFormatter;

use super::Bindings;
use crate::assets::data::{MAX_DATA_BYTES, MAX_DATA_DEPTH};
use crate::script::plain_data::as_whole;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    // Returns the text; or nil and the problem.
    bindings.bind("encode_json", |_, shared, (value, indent): (Value, usize)| {
        let is_overdue = || shared.watchdog_pause.is_overdue();
        let (mut text, state) =
            (BoundedText { bytes: Vec::new(), is_overdue: &is_overdue }, State::default());
        let (encoded, spaces) = (Encoded { value, state: &state }, " ".repeat(indent));
        let pretty = PrettyFormatter::with_indent(spaces.as_bytes());
        let written = match indent {
            0 => serde_json::to_writer(&mut text, &encoded),
            _ => encoded.serialize(&mut serde_json::Serializer::with_formatter(&mut text, pretty)),
        };
        let path =
            String::from_iter(state.failed_at.take().iter().rev().flat_map(|step| step.chars()).take(200));
        Ok(match written {
            Ok(()) => (Some(BString::from(text.bytes)), None),
            Err(problem) => (None, Some(format!("cannot encode value{path} as JSON: {problem}"))),
        })
    })
}

/// A few tables that share each other could fill the memory, and no hook can stop that.
struct BoundedText<'a> {
    bytes: Vec<u8>,
    is_overdue: &'a dyn Fn() -> bool,
}

impl Write for BoundedText<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.bytes.len() + bytes.len() > MAX_DATA_BYTES {
            return Err(std::io::Error::other(format!("the text would be over {} MB", MAX_DATA_BYTES >> 20)));
        } else if (self.is_overdue)() {
            return Err(std::io::Error::other("it takes too long"));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
struct State {
    open: RefCell<Vec<*const c_void>>,
    /// The keys that lead to what could not be written, innermost first.
    failed_at: RefCell<Vec<String>>,
}

struct Encoded<'a> {
    value: Value,
    state: &'a State,
}

const NOT_UTF8: &str = "it has text that is not UTF-8";

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Nil => serializer.serialize_none(),
            Value::Boolean(flag) => serializer.serialize_bool(*flag),
            Value::Integer(number) => number.serialize(serializer),
            Value::Number(number) if let Some(whole) = as_whole(*number) => serializer.serialize_i64(whole),
            Value::Number(number) if number.is_finite() => serializer.serialize_f64(*number),
            Value::Number(number) => {
                Err(Error::custom(format!("it is {number}, and JSON has only finite numbers")))
            }
            Value::String(text) => {
                serializer.serialize_str(&text.to_str().map_err(|_| Error::custom(NOT_UTF8))?)
            }
            Value::Table(table) => self.serialize_table(table, serializer),
            other => Err(Error::custom(format!("it is a {}", other.type_name()))),
        }
    }
}

impl Encoded<'_> {
    /// An object's names in order, or else a list's length.
    fn keys_of(&self, table: &Table) -> Result<(Vec<String>, usize), String> {
        let open = self.state.open.borrow();
        if table
            .metatable()
            .is_some_and(|meta| meta.raw_get("__metatable").is_ok_and(|name: Value| !name.is_nil()))
        {
            return Err("it is an entity or another object, and not plain data".to_owned());
        } else if open.contains(&table.to_pointer()) {
            return Err("it is a table that contains itself (a cycle)".to_owned());
        } else if open.len() == MAX_DATA_DEPTH {
            return Err(format!("data may be nested {MAX_DATA_DEPTH} deep at most"));
        }
        // Only the keys are collected, since mlua can hold no more than a few thousand references at once.
        let (mut names, mut length, mut has_other_keys) = (Vec::new(), 0, false);
        for (key, _) in table.pairs::<Value, Value>().flatten() {
            match key {
                Value::String(name) => names.push(name.to_str().map_err(|_| NOT_UTF8)?.to_owned()),
                Value::Integer(index @ 1..) => length = length.max(index as usize),
                _ => has_other_keys = true,
            }
        }
        if has_other_keys || length > 0 && !names.is_empty() {
            return Err("it must be a list, or have only strings as keys; convert other keys with tostring"
                .to_owned());
        }
        names.sort_unstable();
        Ok((names, length))
    }

    fn serialize_table<S: Serializer>(&self, table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
        let ((names, length), state) = (self.keys_of(table).map_err(Error::custom)?, self.state);
        let item = |value: mlua::Result<Value>| Encoded { value: value.unwrap_or_default(), state };
        let note = |step: String| state.failed_at.borrow_mut().push(step);
        state.open.borrow_mut().push(table.to_pointer());
        let written = if names.is_empty() {
            let mut list = serializer.serialize_seq(Some(length))?;
            for index in 1..=length {
                list.serialize_element(&item(table.raw_get(index)))
                    .inspect_err(|_| note(format!("[{index}]")))?;
            }
            list.end()
        } else {
            let mut object = serializer.serialize_map(Some(names.len()))?;
            for name in &names {
                object
                    .serialize_entry(name, &item(table.raw_get(&**name)))
                    .inspect_err(|_| note(format!(".{name}")))?;
            }
            object.end()
        };
        state.open.borrow_mut().pop();
        written
    }
}
