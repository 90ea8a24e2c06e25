//! Picture files, known by their contents since files are often misnamed.

use std::io::Cursor;

use glam::{UVec2, Vec2, vec2};
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};
use resvg::{tiny_skia, usvg};

use super::{Frames, aseprite, check_size};
use crate::assets::reader::{check_nesting, text_of};

/// Browsers take a shorter delay for none, and show the frame for a tenth of a second.
const SHORTEST_GIF_DELAY: f64 = 0.02;

/// `size` and `colors` are for an SVG. With one side, the other keeps the proportions.
pub fn read(bytes: &[u8], size: [Option<u32>; 2], colors: &[[[u8; 3]; 2]]) -> Result<Frames, String> {
    let explain = |error: ImageError| match error {
        _ if bytes.is_empty() => "the file is empty".to_owned(),
        ImageError::Unsupported(_) => {
            "it is not a PNG, JPEG, WebP, BMP, GIF, SVG or Aseprite file; export it as one of those"
                .to_owned()
        }
        error => format!("the file is damaged or cut short ({})", error.to_string().trim()),
    };
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let svg =
        reader.format().is_none().then(|| text_of(bytes).ok()).flatten().filter(|text| text.contains("<svg"));
    let mut frames = Frames::default();
    if let Some(text) = svg {
        frames.push(draw_svg(&recolor_svg(&text, colors), size)?)?;
        frames.is_recolored = true;
    } else if size != [None; 2] {
        return Err(
            "only an SVG is loaded at a size; give the sprite that width and height instead".to_owned()
        );
    } else if aseprite::is_one(bytes) {
        return aseprite::read(bytes);
    } else if let Some((size, animation)) = animation(bytes, reader.format()).map_err(explain)? {
        check_size(size.into(), 1)?;
        for frame in animation {
            let frame = frame.map_err(explain)?;
            let seconds = std::time::Duration::from(frame.delay()).as_secs_f64();
            frames.durations.push(if seconds < SHORTEST_GIF_DELAY { 0.1 } else { seconds });
            frames.push(frame.into_buffer())?;
        }
    } else {
        let mut decoder = reader.into_decoder().map_err(explain)?;
        check_size(decoder.dimensions().into(), 1)?;
        let orientation = decoder.orientation().map_err(explain)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
        image.apply_orientation(orientation);
        frames.push(image.into_rgba8())?;
    }
    if frames.pictures.is_empty() { Err("it has no frame".to_owned()) } else { Ok(frames) }
}

/// A size, and frames of it.
type Animation<'a> = ((u32, u32), image::Frames<'a>);

/// Nothing for a still picture.
fn animation(bytes: &[u8], format: Option<ImageFormat>) -> Result<Option<Animation<'_>>, ImageError> {
    let source = Cursor::new(bytes);
    Ok(match format {
        Some(ImageFormat::Gif) => {
            GifDecoder::new(source).map(|gif| Some((gif.dimensions(), gif.into_frames())))?
        }
        Some(ImageFormat::WebP) => {
            let webp = WebPDecoder::new(source)?;
            webp.has_animation().then(|| (webp.dimensions(), webp.into_frames()))
        }
        Some(ImageFormat::Png) => match PngDecoder::new(source)? {
            png if png.is_apng()? => Some((png.dimensions(), png.apng()?.into_frames())),
            _ => None,
        },
        _ => None,
    })
}

/// Changes the colours that are written as #rgb or #rrggbb, so that gradients and soft edges follow.
fn recolor_svg(text: &str, colors: &[[[u8; 3]; 2]]) -> String {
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

fn draw_svg(text: &str, [width, height]: [Option<u32>; 2]) -> Result<RgbaImage, String> {
    check_nesting(text)?;
    for (element, advice) in
        [("text", "turn its text into paths"), ("image", "load its bitmaps as images of their own")]
    {
        if [" ", ">", "\n", "\r", "\t"].iter().any(|after| text.contains(&format!("<{element}{after}"))) {
            return Err(format!("<{element}> in an SVG is not supported; {advice}"));
        }
    }
    let mut resolvers = usvg::Resolvers::default();
    // It would otherwise open any file that the picture names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_str(text.trim_start(), &usvg::Options::default(), &resolvers)
        .map_err(|error| format!("the SVG is damaged ({error})"))?;
    let natural = vec2(tree.size().width(), tree.size().height());
    let scales = [width.map(|side| side as f32 / natural.x), height.map(|side| side as f32 / natural.y)];
    let scale =
        Vec2::from([scales[0].or(scales[1]), scales[1].or(scales[0])].map(|scale| scale.unwrap_or(1.0)));
    let size = (natural * scale).round().as_uvec2().max(UVec2::ONE);
    check_size(size, 1)?;
    let mut pixmap = tiny_skia::Pixmap::new(size.x, size.y).expect("its size was checked");
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let bytes =
        straight.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
    Ok(RgbaImage::from_raw(size.x, size.y, bytes).expect("it has that many pixels"))
}
