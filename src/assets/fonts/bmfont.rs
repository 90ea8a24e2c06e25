//! Reads AngelCode's BMFont descriptions: text, XML and binary.

use std::collections::HashMap;

use glam::{IVec2, UVec2, ivec2};

use crate::assets::reader::{check_nesting, lossy_text_of};

#[derive(Default)]
pub struct Description {
    pub size: f32,
    pub line_height: f32,
    pub base: f32,
    /// File names, by page id.
    pub pages: HashMap<i32, String>,
    pub characters: Vec<CharInfo>,
    pub kerning: HashMap<(u32, u32), f32>,
    /// The alpha channel holds nothing, so the glyphs are white on black.
    pub lacks_alpha: bool,
}

pub struct CharInfo {
    pub code: u32,
    pub page: i32,
    pub corner: UVec2,
    pub size: UVec2,
    pub offset: IVec2,
    pub advance: f32,
}

/// One line of the text format. The XML and binary formats are converted to these too.
struct Record {
    /// The record's location, for error messages.
    place: String,
    tag: String,
    values: HashMap<String, String>,
}

/// Returns `None` if the file is not a BMFont.
pub fn read(bytes: &[u8]) -> Result<Option<Description>, String> {
    let text = lossy_text_of(bytes);
    let records = match (bytes, text.trim_start()) {
        ([b'B', b'M', b'F', 3, blocks @ ..], _) => {
            from_binary(blocks).ok_or("the file is damaged or cut short")?
        }
        ([b'B', b'M', b'F', ..], _) => {
            return Err("only version 3 of the binary format is supported".to_owned());
        }
        (_, xml) if xml.starts_with('<') && xml.contains("<font") => from_xml(xml)?,
        (_, lines) if lines.starts_with("info ") || lines.starts_with("common ") => from_text(&text),
        _ => return Ok(None),
    };
    let (mut font, mut promised) = (Description::default(), 0);
    for record in &records {
        match record.tag.as_str() {
            "chars" => promised = record.number_or_zero("count")?,
            _ => font.take(record)?,
        }
    }
    // Some exporters state a count that is one too high.
    if font.characters.is_empty()
        || font.line_height <= 0.0
        || (font.characters.len() as i64) < i64::from(promised) - 1
    {
        return Err("it lacks its line height or some of its characters, so it may be cut short".to_owned());
    }
    font.size = if font.size == 0.0 { font.line_height } else { font.size };
    Ok(Some(font))
}

impl Description {
    fn take(&mut self, record: &Record) -> Result<(), String> {
        let pair = |x, y| Ok::<_, String>(ivec2(record.number(x)?, record.number(y)?));
        let extent = |x, y| {
            UVec2::try_from(pair(x, y)?).map_err(|_| format!("{} has a negative {x} or {y}", record.place))
        };
        match record.tag.as_str() {
            // A negative size means that the font was matched by character height.
            "info" => self.size = (record.number_or_zero("size")? as f32).abs(),
            "common" if record.number_or_zero("packed")? != 0 => {
                return Err(
                    "glyphs packed into colour channels are not supported; export it without that".to_owned()
                );
            }
            "common" => {
                self.line_height = record.number("lineHeight")? as f32;
                self.base = record.number_or_zero("base")? as f32;
                self.lacks_alpha = record.number_or_zero("alphaChnl")? >= 3;
            }
            "distanceField" => {
                return Err(
                    "distance fields are not supported; load the TTF, which is sharp at any size".to_owned()
                );
            }
            "page" => _ = self.pages.insert(record.number("id")?, record.value("file")?.to_owned()),
            "char" => self.characters.push(CharInfo {
                code: record.number("id")? as u32,
                page: record.number_or_zero("page")?,
                corner: extent("x", "y")?,
                size: extent("width", "height")?,
                offset: pair("xoffset", "yoffset")?,
                advance: record.number("xadvance")? as f32,
            }),
            "kerning" => {
                _ = self
                    .kerning
                    .insert(pair("first", "second")?.as_uvec2().into(), record.number("amount")? as f32)
            }
            _ => {}
        }
        Ok(())
    }
}

impl Record {
    fn value(&self, key: &str) -> Result<&str, String> {
        self.values.get(key).map(String::as_str).ok_or_else(|| format!("{} has no {key}", self.place))
    }

    fn number(&self, key: &str) -> Result<i32, String> {
        let text = self.value(key)?;
        let number = text.parse::<f64>().ok().filter(|number| number.abs() <= f64::from(char::MAX as u32));
        number
            .map(|number| number.round() as i32)
            .ok_or_else(|| format!("{} has {key}={text:.40}, which is no usable number", self.place))
    }

    fn number_or_zero(&self, key: &str) -> Result<i32, String> {
        if self.value(key).is_ok_and(|text| !text.is_empty()) { self.number(key) } else { Ok(0) }
    }
}

fn from_text(text: &str) -> Vec<Record> {
    let record = |(number, line): (usize, &str)| {
        let (tag, mut rest) = line.trim().split_once([' ', '\t']).unwrap_or((line.trim(), ""));
        let mut values = HashMap::new();
        while let Some((keys, after)) = rest.split_once('=') {
            let quoted = after.strip_prefix('"').and_then(|inside| inside.split_once('"'));
            let value;
            (value, rest) = quoted.or(after.split_once([' ', '\t'])).unwrap_or((after, ""));
            values
                .entry(keys.split_whitespace().last().unwrap_or_default().to_owned())
                .or_insert(value.to_owned());
        }
        Record { place: format!("line {number}"), tag: tag.to_owned(), values }
    };
    (1..).zip(text.lines()).map(record).collect()
}

fn from_xml(xml: &str) -> Result<Vec<Record>, String> {
    check_nesting(xml)?;
    let document =
        roxmltree::Document::parse(xml).map_err(|error| format!("the XML is damaged ({error})"))?;
    let record = |(number, node): (usize, roxmltree::Node)| Record {
        place: format!("element {number}"),
        tag: node.tag_name().name().to_owned(),
        values: node.attributes().map(|pair| (pair.name().to_owned(), pair.value().to_owned())).collect(),
    };
    Ok((1..).zip(document.descendants().filter(roxmltree::Node::is_element)).map(record).collect())
}

/// A field's name, offset and length.
type Layout = &'static [(&'static str, usize, usize)];

const INFO: Layout = &[("size", 0, 2)];
const COMMON: Layout = &[("lineHeight", 0, 2), ("base", 2, 2), ("alphaChnl", 11, 1)];
const KERNING: Layout = &[("first", 0, 4), ("second", 4, 4), ("amount", 8, 2)];
const CHAR: Layout = &[
    ("id", 0, 4),
    ("x", 4, 2),
    ("y", 6, 2),
    ("width", 8, 2),
    ("height", 10, 2),
    ("xoffset", 12, 2),
    ("yoffset", 14, 2),
    ("xadvance", 16, 2),
    ("page", 18, 1),
];

fn from_binary(mut blocks: &[u8]) -> Option<Vec<Record>> {
    let named = |tag: &str, values| Record { place: format!("a {tag} record"), tag: tag.to_owned(), values };
    let record = |tag: &str, layout: Layout, bytes: &[u8]| {
        let field = |&(key, at, length): &(&str, usize, usize)| {
            let number = match *bytes.get(at..at + length)? {
                [a, b, c, d] => i32::from_le_bytes([a, b, c, d]),
                [a, b] => i16::from_le_bytes([a, b]).into(),
                _ => bytes[at].into(),
            };
            Some((key.to_owned(), number.to_string()))
        };
        Some(named(tag, layout.iter().map(field).collect::<Option<_>>()?))
    };
    let mut records = Vec::new();
    while let Some((kind, rest)) = blocks.split_first() {
        let (length, rest) = rest.split_first_chunk()?;
        let block;
        (block, blocks) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        let (tag, layout, stride) = match kind {
            1 => ("info", INFO, block.len()),
            2 => ("common", COMMON, block.len()),
            4 => ("char", CHAR, 20),
            5 => ("kerning", KERNING, 10),
            3 => {
                let files =
                    block.split(|byte| *byte == 0).map(|name| String::from_utf8_lossy(name).into_owned());
                let page = |(id, file): (u8, String)| {
                    [("id".to_owned(), id.to_string()), ("file".to_owned(), file)].into()
                };
                records.extend((0..=u8::MAX).zip(files).map(|file| named("page", page(file))));
                continue;
            }
            _ => return None,
        };
        for bytes in block.chunks(stride.max(1)) {
            records.push(record(tag, layout, bytes)?);
        }
        // Exporters disagree on whether the "packed" flag is the lowest or the highest bit.
        if *kind == 2 && block.get(10)? & 0x81 != 0 {
            records.last_mut()?.values.insert("packed".to_owned(), "1".to_owned());
        }
    }
    Some(records)
}
