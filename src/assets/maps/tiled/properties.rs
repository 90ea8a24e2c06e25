//! Custom properties, converted to their declared types, with the same result from XML and JSON.

use serde_json::{Map, Value};

use crate::assets::maps::document::Members;
use crate::assets::reader::resolve_relative;

pub type Properties = Map<String, Value>;

pub fn of(holder: &Value) -> Properties {
    read(holder, &|_| None)
}

/// Reads the properties of an element in the file `source`, and makes their file paths relative to the map.
pub fn of_other_file(holder: &Value, source: &str, map: &str) -> Properties {
    let name_of =
        |path: &str| resolve_relative(source, path).ok().filter(|_| source != map && !path.is_empty());
    read(holder, &|path| name_of(path).map(|name| relative_to_map(map, &name)))
}

type Rebase<'a> = &'a dyn Fn(&str) -> Option<String>;

fn read(holder: &Value, rebase: Rebase) -> Properties {
    match &holder["properties"] {
        // Tiled's JSON exporter for version 1.1 writes an object of untyped values.
        Value::Object(members) => {
            members.iter().map(|(name, value)| (name.clone(), untyped(value, rebase))).collect()
        }
        _ => holder
            .list("properties")
            .iter()
            .map(|own| (own.text("name").to_owned(), typed(own, rebase)))
            .collect(),
    }
}

/// The path of the asset `name`, relative to the map's folder.
fn relative_to_map(map: &str, name: &str) -> String {
    let [from, to] =
        [map, name].map(|name| Vec::from_iter(name.rsplit(':').next().unwrap_or(name).split('/')));
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}

fn typed(property: &Value, rebase: Rebase) -> Value {
    match (property.text("type"), &property["value"]) {
        ("int" | "float" | "object", _) => property.number("value", 0.0).into(),
        ("bool", _) => property.flag("value", false).into(),
        ("file", Value::String(path)) if let Some(path) = rebase(path) => path.into(),
        ("color", Value::String(text)) if text.len() == "#rrggbb".len() => format!("{text}ff").into(),
        ("class" | "list", value @ (Value::Object(_) | Value::Array(_))) | ("color", value) => {
            untyped(value, rebase)
        }
        ("class", _) => read(property, rebase).into(),
        ("list", _) => property.list("items").iter().map(|item| typed(item, rebase)).collect(),
        (_, value) => value.clone(),
    }
}

/// JSON does not record the types of a class's members, so a colour is recognised by its syntax.
fn untyped(value: &Value, rebase: Rebase) -> Value {
    let is_color = |digits: &&str| digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    match value {
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name.clone(), untyped(member, rebase))).collect()
        }
        Value::Array(items) => {
            let is_typed = |item: &Value| item["type"].is_string() && !item["value"].is_null();
            items
                .iter()
                .map(|item| if is_typed(item) { typed(item, rebase) } else { untyped(item, rebase) })
                .collect()
        }
        // Convert Tiled's #aarrggbb to #rrggbbaa.
        Value::String(text) if let Some(digits) = text.strip_prefix('#').filter(is_color) => {
            format!("#{}{}", &digits[2..], &digits[..2]).into()
        }
        other => other.clone(),
    }
}
