//! Image file formats, detected from the contents because extensions are often wrong.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Frames, aseprite, check_size, svg};
use crate::assets::reader::lossy_text_of;

/// Browsers treat a shorter delay as unset, and show the frame for 0.1 s.
const SHORTEST_GIF_DELAY: f64 = 0.02;

/// `size` and `colors` apply only to an SVG. If one side is given, the other follows from the aspect ratio.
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
    let drawing =
        reader.format().is_none().then(|| lossy_text_of(bytes)).filter(|text| text.contains("<svg"));
    let mut frames = Frames::default();
    if let Some(text) = drawing {
        frames.push(svg::draw(&svg::recolor(&text, colors), size)?)?;
        frames.is_recolored = true;
    } else if size != [None; 2] {
        return Err(
            "only an SVG is loaded at a size; give the sprite that width and height instead".to_owned()
        );
    } else if aseprite::is_aseprite(bytes) {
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
    if frames.images.is_empty() { Err("it has no frame".to_owned()) } else { Ok(frames) }
}

/// The canvas size, and an iterator over the frames.
type Animation<'a> = ((u32, u32), image::Frames<'a>);

/// Opens a GIF, an animated WebP or an APNG. Returns `None` for any other image.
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
