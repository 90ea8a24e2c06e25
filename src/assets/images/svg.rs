//! SVG, rasterised once at load time.

use glam::{UVec2, Vec2, vec2};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

use super::check_size;
use super::svg_limits::{check_expansion, check_extents};
use crate::assets::reader::check_nesting;

/// Swaps the colours written as #rgb or #rrggbb in the source text, so that gradients and anti-aliased edges change
/// too.
pub fn recolor(text: &str, colors: &[[[u8; 3]; 2]]) -> String {
    let mut pieces = text.split('#');
    let mut changed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (word, rest) =
            piece.split_at(piece.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(piece.len()));
        let digits: String = word
            .chars()
            .flat_map(|digit| std::iter::repeat_n(digit, if word.len() == 3 { 2 } else { 1 }))
            .collect();
        let written = |[red, green, blue]: &[u8; 3]| format!("{red:02x}{green:02x}{blue:02x}");
        let new = colors
            .iter()
            .find(|[old, _]| written(old).eq_ignore_ascii_case(&digits))
            .map(|[_, new]| written(new));
        changed.extend(["#", new.as_deref().unwrap_or(word), rest]);
    }
    changed
}

pub fn draw(text: &str, [width, height]: [Option<u32>; 2]) -> Result<RgbaImage, String> {
    check_nesting(text)?;
    for (element, advice) in
        [("text", "turn its text into paths"), ("image", "load its bitmaps as images of their own")]
    {
        if [" ", ">", "\n", "\r", "\t"].iter().any(|after| text.contains(&format!("<{element}{after}"))) {
            return Err(format!("<{element}> in an SVG is not supported; {advice}"));
        }
    }
    check_expansion(text)?;
    let mut resolvers = usvg::Resolvers::default();
    // usvg would otherwise open any file that the SVG names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_str(text.trim_start(), &usvg::Options::default(), &resolvers)
        .map_err(|error| format!("the SVG is damaged ({error})"))?;
    let natural = vec2(tree.size().width(), tree.size().height());
    let scales = [width.map(|side| side as f32 / natural.x), height.map(|side| side as f32 / natural.y)];
    let scale =
        Vec2::from([scales[0].or(scales[1]), scales[1].or(scales[0])].map(|scale| scale.unwrap_or(1.0)));
    let size = (natural * scale).round().as_uvec2().max(UVec2::ONE);
    check_size(size, 1)?;
    check_extents(&tree, scale.max_element())?;
    let mut pixmap = tiny_skia::Pixmap::new(size.x, size.y).expect("its size was checked");
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let bytes =
        straight.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
    Ok(RgbaImage::from_raw(size.x, size.y, bytes).expect("it has that many pixels"))
}
