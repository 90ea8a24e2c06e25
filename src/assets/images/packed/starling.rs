//! The XML of Starling and Sparrow.

use glam::{DVec2, dvec2};
use roxmltree::Node;

use super::{Atlas, PackedFrame, default_page_name, resolve_page};
use crate::assets::reader::parse_xml;

pub(super) fn read(name: &str, text: &str) -> Result<Atlas, String> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    let page = resolve_page(
        name,
        &root.attribute("imagePath").map_or_else(|| default_page_name(name), str::to_owned),
    )?;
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

fn read_frame(frame: Node, page: &str) -> Result<PackedFrame, String> {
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
    let is_rotated = flag("rotated");
    // The file gives the size on the page, after rotation.
    let size_on_page = pair("width", "height")?.ok_or("a SubTexture has no width and height")?;
    let size = if is_rotated { dvec2(size_on_page.y, size_on_page.x) } else { size_on_page };
    let original = pair("frameWidth", "frameHeight")?.filter(|size| size.min_element() > 0.0).unwrap_or(size);
    Ok(PackedFrame {
        name: frame.attribute("name").unwrap_or_default().to_owned(),
        page: page.to_owned(),
        corner: pair("x", "y")?.unwrap_or_default().round().as_uvec2(),
        size: size.round().as_uvec2(),
        quarter_turns: is_rotated.into(),
        flips: ["flipX", "flipY"].map(flag),
        offset: (-pair("frameX", "frameY")?.unwrap_or_default()).round().as_ivec2(),
        original: original.round().as_uvec2(),
        pivot: pair("pivotX", "pivotY")?.map(|pivot| (pivot / original).into()),
        ..PackedFrame::default()
    })
}
