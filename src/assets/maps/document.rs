//! Parses Tiled's XML and JSON into one tree. XML is converted to the JSON's structure, with numbers left as strings.

use glam::{DVec2, dvec2};
use roxmltree::Node;
use serde_json::{Map, Value, json};

use crate::assets::reader::{parse_xml, text_of};

pub fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = text_of(bytes)?;
    let document = match text.trim_start().bytes().next() {
        Some(b'{') => {
            serde_json::from_str(&text).map_err(|error| format!("it is damaged or cut short ({error})"))
        }
        Some(b'<') => convert(parse_xml(&text)?.root_element()),
        _ => Err("it is not a file of Tiled's, in XML or JSON".to_owned()),
    }?;
    check_numbers(&document).map(|()| document)
}

/// Keys whose values must be numbers, anywhere except in custom properties.
const NUMBERS: [&str; 29] = [
    "x",
    "y",
    "width",
    "height",
    "tilewidth",
    "tileheight",
    "offsetx",
    "offsety",
    "parallaxx",
    "parallaxy",
    "parallaxoriginx",
    "parallaxoriginy",
    "skewx",
    "skewy",
    "hexsidelength",
    "opacity",
    "rotation",
    "gid",
    "firstgid",
    "id",
    "tileid",
    "duration",
    "margin",
    "spacing",
    "columns",
    "tilecount",
    "startx",
    "starty",
    "pixelsize",
];

/// Rejects malformed numbers, which would otherwise silently read as their defaults.
fn check_numbers(value: &Value) -> Result<(), String> {
    let check = |key: &str, what: &str| match &value[key] {
        text @ Value::String(written) if !written.is_empty() && value.number(key, f64::NAN).is_nan() => {
            Err(format!("{what} must be a number, not {text}"))
        }
        _ => Ok(()),
    };
    match value {
        Value::Array(items) => items.iter().try_for_each(check_numbers),
        Value::Object(members) => members.iter().try_for_each(|(key, member)| match key.as_str() {
            "value" if matches!(value.text("type"), "int" | "float" | "object") => {
                check(key, &format!("the property {:?}", value.text("name")))
            }
            "value" | "data" | "tileproperties" => Ok(()),
            "properties" if member.is_object() => Ok(()),
            key if NUMBERS.contains(&key) => check(key, key),
            _ => check_numbers(member),
        }),
        _ => Ok(()),
    }
}

fn convert(element: Node) -> Result<Value, String> {
    let mut own: Map<String, Value> =
        element.attributes().map(|pair| (pair.name().to_owned(), pair.value().into())).collect();
    let text = element.text().unwrap_or_default();
    match element.tag_name().name() {
        "data" | "chunk" if !text.trim().is_empty() => _ = own.insert("data".into(), text.into()),
        "property" | "item" if !element.children().any(|child| child.is_element()) => {
            _ = own.entry("value").or_insert(text.into())
        }
        "text" => _ = own.insert("text".into(), text.into()),
        _ => {}
    }
    for child in element.children().filter(Node::is_element) {
        let (tag, mut value) = (child.tag_name().name(), convert(child)?);
        let list = match (element.tag_name().name(), tag) {
            ("image", "data") => {
                own.insert("source".into(), format!("data:;base64,{}", value.text("data")).into());
                continue;
            }
            ("data" | "chunk", "tile") => {
                value = json!(check_numbers(&value).map(|()| value.number("gid", 0.0))?);
                "data"
            }
            ("map" | "group" | "tile", "layer" | "objectgroup" | "imagelayer" | "group") => {
                value["type"] = if tag == "layer" { "tilelayer" } else { tag }.into();
                "layers"
            }
            ("map", "tileset") => "tilesets",
            ("objectgroup", "object") => "objects",
            (_, "tile") => "tiles",
            (_, "chunk") => "chunks",
            (_, "property") => "properties",
            (_, "item") => "items",
            (_, "frame") => "animation",
            (_, "wangset") => "wangsets",
            (_, "wangcolor") => "colors",
            (_, "wangtile") => "wangtiles",
            (_, "terrain") => "terrains",
            _ => {
                merge_child(&mut own, tag, value);
                continue;
            }
        };
        own.entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .into_iter()
            .for_each(|items| items.push(value.take()));
    }
    Ok(own.into())
}

/// Merges a child element that is not a list item into its parent, where the JSON format has it.
fn merge_child(own: &mut Map<String, Value>, tag: &str, mut value: Value) {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, "nothing"));
        json!({ "x": x, "y": y })
    };
    match (tag, &mut value) {
        ("data" | "properties" | "animation" | "wangsets" | "terraintypes", Value::Object(members)) => {
            own.append(members)
        }
        ("image", _) => own.extend([
            ("image".into(), value["source"].take()),
            ("transparentcolor".into(), value["trans"].take()),
        ]),
        ("polygon" | "polyline", _) => {
            _ = own.insert(tag.into(), value.text("points").split_whitespace().map(point).collect())
        }
        ("ellipse" | "point" | "capsule", _) => _ = own.insert(tag.into(), true.into()),
        _ => _ = own.insert(tag.into(), value),
    }
}

/// Typed accessors that accept both JSON's values and XML's strings.
pub trait Members {
    fn number(&self, key: &str, default: f64) -> f64;
    fn flag(&self, key: &str, default: bool) -> bool;
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Value];
    fn pair(&self, x: &str, y: &str, default: f64) -> DVec2;
    /// Tiled 1.9 wrote "class" where other versions write "type".
    fn class(&self) -> &str;
}

impl Members for Value {
    fn number(&self, key: &str, default: f64) -> f64 {
        self[key]
            .as_f64()
            .or_else(|| self.text(key).trim().parse().ok())
            .filter(|number| number.is_finite())
            .unwrap_or(default)
    }

    fn flag(&self, key: &str, default: bool) -> bool {
        let word = self[key].as_bool().or(self.text(key).trim().to_lowercase().parse().ok());
        word.unwrap_or_else(|| self.number(key, f64::from(default)) != 0.0)
    }

    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn pair(&self, x: &str, y: &str, default: f64) -> DVec2 {
        dvec2(self.number(x, default), self.number(y, default))
    }

    fn class(&self) -> &str {
        self["class"].as_str().unwrap_or(self.text("type"))
    }
}

/// Red, green, blue and alpha from "#rrggbb" or "#aarrggbb", with or without the "#".
pub fn color(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { 255 }])
}
