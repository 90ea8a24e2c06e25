//! Custom properties, with the types that the author gave them, and alike from XML and JSON.

use serde_json::{Map, Value};

use super::document::Members;
use crate::assets::reader::beside;

pub type Properties = Map<String, Value>;

pub fn of(holder: &Value) -> Properties {
    match &holder["properties"] {
        // As Tiled's exporter for version 1.1 writes them.
        Value::Object(members) => {
            members.iter().map(|(name, value)| (name.clone(), untyped(value))).collect()
        }
        _ => holder.list("properties").iter().map(|own| (own.text("name").to_owned(), typed(own))).collect(),
    }
}

/// For a holder in the file `source`. Its paths are made to start where those of the map's own properties do.
pub fn of_other_file(holder: &Value, source: &str, map: &str) -> Properties {
    let mut properties = of(holder);
    for file in holder
        .list("properties")
        .iter()
        .filter(|own| own.text("type") == "file" && !own.text("value").is_empty())
    {
        if let Some(name) = beside(source, file.text("value")).ok().filter(|_| source != map) {
            properties.insert(file.text("name").to_owned(), seen_from(map, &name).into());
        }
    }
    properties
}

fn seen_from(map: &str, name: &str) -> String {
    let [from, to] =
        [map, name].map(|name| Vec::from_iter(name.rsplit(':').next().unwrap_or(name).split('/')));
    let folders = &from[..from.len() - 1];
    let shared = folders.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}

/// A class that both have keeps the members that only `base` sets.
pub fn override_with(base: &mut Properties, own: Properties) {
    for (name, value) in own {
        match (base.get_mut(&name), value) {
            (Some(Value::Object(members)), Value::Object(own)) => override_with(members, own),
            (_, value) => _ = base.insert(name, value),
        }
    }
}

fn typed(property: &Value) -> Value {
    match (property.text("type"), &property["value"]) {
        ("int" | "float" | "object", _) => property.number("value", 0.0).into(),
        ("bool", _) => property.flag("value", false).into(),
        ("class" | "list", value @ (Value::Object(_) | Value::Array(_))) | ("color", value) => untyped(value),
        ("class", _) => of(property).into(),
        ("list", _) => property.list("items").iter().map(typed).collect(),
        (_, value) => value.clone(),
    }
}

/// JSON gives no types to the members of a class, so a colour is known by its form.
fn untyped(value: &Value) -> Value {
    let is_color = |digits: &&str| digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    match value {
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name.clone(), untyped(member))).collect()
        }
        Value::Array(items) => {
            let is_typed = |item: &Value| item["type"].is_string() && !item["value"].is_null();
            items.iter().map(|item| if is_typed(item) { typed(item) } else { untyped(item) }).collect()
        }
        // Tiled puts the alpha first, and colours here have it last.
        Value::String(text) if let Some(digits) = text.strip_prefix('#').filter(is_color) => {
            format!("#{}{}", &digits[2..], &digits[..2]).into()
        }
        other => other.clone(),
    }
}
