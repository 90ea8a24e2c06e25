//! Native Aseprite files, with their visible layers flattened as the editor shows them.

mod blending;
mod document;
mod flatten;

use aseprite_loader::binary::chunks::tags::AnimationDirection::{PingPong, PingPongReverse, Reverse};
use document::Document;
use glam::{UVec2, dvec2, uvec2};
use image::imageops::{self, FilterType};

use super::{Frames, Tag, check_size};

const DAMAGED: &str = "the file is damaged or cut short";

pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

pub fn read(bytes: &[u8]) -> Result<Frames, String> {
    let document = Document::parse(bytes).filter(|document| !document.frames.is_empty()).ok_or(DAMAGED)?;
    let (size, stretch, mut frames) = (document.size(), pixel_aspect(&document), Frames::default());
    check_size(size * stretch, document.frames.len())?;
    for (index, frame) in document.frames.iter().enumerate() {
        let (picture, shown) = (flatten::frame(&document, index)?, size * stretch);
        frames.durations.push(f64::from(frame.milliseconds) / 1000.0);
        frames.push(if shown == size {
            picture
        } else {
            imageops::resize(&picture, shown.x, shown.y, FilterType::Nearest)
        })?;
    }
    // A slice supplies the pivot and nine-slice borders only if it covers the whole canvas.
    let keys = document.slices.iter().filter_map(|slice| slice.slice_keys.first());
    for key in keys.filter(|key| (key.x, key.y, key.width, key.height) == (0, 0, size.x, size.y)) {
        let pivot = key.pivot.map(|pivot| (dvec2(pivot.x.into(), pivot.y.into()) / size.as_dvec2()).into());
        let borders = key.nine_patch.map(|middle| {
            let (low, extent) = (dvec2(middle.x.into(), middle.y.into()), uvec2(middle.width, middle.height));
            let [low, high] =
                [low, size.as_dvec2() - low - extent.as_dvec2()].map(|sides| sides * stretch.as_dvec2());
            [low.x, low.y, high.x, high.y].map(|border| border as u16)
        });
        (frames.pivot, frames.borders) = (frames.pivot.or(pivot), frames.borders.or(borders));
    }
    for tag in &document.tags {
        frames.add_tag(&Tag {
            name: tag.name.to_owned(),
            range: [*tag.frames.start(), *tag.frames.end()].map(usize::from),
            is_reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
            is_ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
            repeats: tag.animation_repeat.into(),
        })?;
    }
    Ok(frames)
}

/// The file's pixel aspect ratio in lowest terms, which is the whole-number scale that makes its pixels square.
fn pixel_aspect(document: &Document) -> UVec2 {
    let shape = uvec2(document.header.pixel_width.into(), document.header.pixel_height.into());
    let divisor = (1..=shape.min_element()).rfind(|divisor| shape % *divisor == UVec2::ZERO);
    divisor.map_or(UVec2::ONE, |divisor| shape / divisor)
}
