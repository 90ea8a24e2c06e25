//! cocos2d's property lists, formats 0 to 3. Their y axis points up, except in page coordinates.

use glam::{DVec2, dvec2};
use plist::{Dictionary, Value};

use super::{Atlas, PackedFrame, default_page_name, resolve_page, triangles_of};
use crate::assets::reader::{check_nesting, text_of};

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Atlas, String> {
    if bytes.starts_with(b"bplist") {
        return Err("it is a binary property list; use the XML one that the packer wrote".to_owned());
    }
    let text = text_of(bytes)?;
    check_nesting(&text)?;
    let list = Value::from_reader_xml(text.as_bytes())
        .map_err(|error| format!("it is damaged or cut short ({error})"))?;
    let section = |key| list.as_dictionary()?.get(key)?.as_dictionary();
    let setting = |key| section("metadata")?.get(key);
    let image = setting("realTextureFileName").or(setting("textureFileName")).and_then(Value::as_string);
    let model = PackedFrame {
        page: resolve_page(name, &image.map_or_else(|| default_page_name(name), str::to_owned))?,
        is_premultiplied: setting("premultiplyAlpha").and_then(Value::as_boolean).unwrap_or(false),
        ..PackedFrame::default()
    };
    let mut atlas = Atlas::default();
    for (name, frame) in section("frames").ok_or("it has no frames, so it is no atlas for cocos2d")? {
        let (frame, model) = (frame.as_dictionary(), PackedFrame { name: name.clone(), ..model.clone() });
        let packed = frame.and_then(|frame| read_frame(frame, model));
        let packed = packed.ok_or_else(|| format!("its frame {name:?} is not as cocos2d has them"))?;
        let aliases = frame.and_then(|frame| frame.get("aliases")?.as_array()).into_iter().flatten();
        atlas.aliases.extend(
            aliases
                .filter_map(Value::as_string)
                .map(|name| PackedFrame { name: name.to_owned(), ..packed.clone() }),
        );
        atlas.frames.push(packed);
    }
    Ok(atlas)
}

fn read_frame(frame: &Dictionary, model: PackedFrame) -> Option<PackedFrame> {
    let either = |old, new| frame.get(old).or(frame.get(new));
    let ([corner, size], shift, original) = match either("frame", "textureRect") {
        Some(area) => {
            let [corner, size] = pairs(area)?;
            let [size] = frame.get("spriteSize").map_or(Some([size]), pairs)?;
            let [shift] = either("offset", "spriteOffset").map_or(Some([DVec2::ZERO]), pairs)?;
            let [original] = either("sourceSize", "spriteSourceSize").map_or(Some([size]), pairs)?;
            ([corner, size], shift, original)
        }
        None => {
            let number = |key| frame.get(key).and_then(number_of);
            let pair = |x, y| Some(dvec2(number(x)?, number(y)?));
            let size = pair("width", "height")?;
            let original =
                pair("originalWidth", "originalHeight").filter(|size| size.element_product() != 0.0);
            (
                [pair("x", "y")?, size],
                pair("offsetX", "offsetY").unwrap_or_default(),
                original.map_or(size, DVec2::abs),
            )
        }
    };
    Some(PackedFrame {
        corner: corner.round().as_uvec2(),
        size: size.round().as_uvec2(),
        quarter_turns: either("rotated", "textureRotated")
            .and_then(Value::as_boolean)
            .unwrap_or(false)
            .into(),
        // `shift` runs from the centre of the untrimmed image to the centre of the trimmed one.
        offset: ((original - size) / 2.0 + dvec2(shift.x, -shift.y)).round().as_ivec2(),
        original: original.round().as_uvec2(),
        pivot: frame.get("anchor").and_then(pairs).map(|[anchor]| [anchor.x, 1.0 - anchor.y]),
        triangles: triangles_of(
            words_of(frame, "verticesUV").as_chunks().0,
            words_of(frame, "triangles").as_chunks().0,
        ),
        ..model
    })
}

fn words_of<T: std::str::FromStr>(frame: &Dictionary, key: &str) -> Vec<T> {
    frame
        .get(key)
        .and_then(Value::as_string)
        .unwrap_or_default()
        .split_whitespace()
        .flat_map(str::parse)
        .collect()
}

fn number_of(value: &Value) -> Option<f64> {
    value
        .as_real()
        .or(value.as_signed_integer().map(|whole| whole as f64))
        .or_else(|| value.as_string()?.parse().ok())
}

/// Parses text such as `{{2, 4}, {30, 16}}`.
fn pairs<const COUNT: usize>(value: &Value) -> Option<[DVec2; COUNT]> {
    let words = value.as_string()?.split(['{', '}', ',']).map(str::trim).filter(|word| !word.is_empty());
    let numbers: Vec<f64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    Vec::from_iter(numbers.as_chunks().0.iter().copied().map(DVec2::from_array)).try_into().ok()
}
