//! The XML of Starling and Sparrow.

use glam::{DVec2, dvec2};
use roxmltree::Node;

use super::{Atlas, Packed, page_beside, page_named_like};
use crate::assets::reader::parse_xml;

pub(super) fn read(name: &str, text: &str) -> Result<Atlas, String> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    let page =
        page_beside(name, &root.attribute("imagePath").map_or_else(|| page_named_like(name), str::to_owned))?;
    let frames = root.children().filter(|child| child.has_tag_name("SubTexture")).map(|frame| {
        read_frame(frame, &page).map_err(|problem| {
            format!("at line {}, {problem}", document.text_pos_at(frame.range().start).row)
        })
    });
    match frames.collect::<Result<Vec<_>, _>>()? {
        frames if frames.is_empty() => {
            Err("it has no SubTexture, so it is no atlas for Starling or Sparrow".to_owned())
        }
        frames => Ok(Atlas { frames, ..Atlas::default() }),
    }
}

fn read_frame(frame: Node, page: &str) -> Result<Packed, String> {
    let number = |key: &str| {
        let parse = |text: &str| {
            text.trim().parse::<f64>().map_err(|_| format!("{key} must be a number, not {text:?}"))
        };
        frame.attribute(key).map(parse).transpose()
    };
    let pair = |x, y| -> Result<Option<DVec2>, String> {
        let (x, y) = (number(x)?, number(y)?);
        Ok(x.or(y).map(|_| dvec2(x.unwrap_or(0.0), y.unwrap_or(0.0))))
    };
    let flag =
        |key| frame.attribute(key).is_some_and(|text: &str| text.eq_ignore_ascii_case("true") || text == "1");
    let is_turned = flag("rotated");
    // The file gives the size on the page, after rotation.
    let lying = pair("width", "height")?.ok_or("a SubTexture has no width and height")?;
    let size = if is_turned { dvec2(lying.y, lying.x) } else { lying };
    let original = pair("frameWidth", "frameHeight")?.filter(|size| size.min_element() > 0.0).unwrap_or(size);
    Ok(Packed {
        name: frame.attribute("name").unwrap_or_default().to_owned(),
        page: page.to_owned(),
        corner: pair("x", "y")?.unwrap_or_default().round().as_uvec2(),
        size: size.round().as_uvec2(),
        turns: is_turned.into(),
        flips: ["flipX", "flipY"].map(flag),
        offset: (-pair("frameX", "frameY")?.unwrap_or_default()).round().as_ivec2(),
        original: original.round().as_uvec2(),
        pivot: pair("pivotX", "pivotY")?.map(|pivot| (pivot / original).into()),
        ..Packed::default()
    })
}
