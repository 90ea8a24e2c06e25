//! Thumbnails: small pictures of the game as text, which a save or a recording can hold.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::UVec2;
use image::{DynamicImage, ImageFormat};
use serde::Deserialize;

use super::{ImageOptions, formats, pack};
use crate::assets::Decoded;

#[derive(Deserialize)]
pub struct ThumbnailOptions {
    data: String,
    #[serde(flatten)]
    image: ImageOptions,
}

/// Shrinks a picture to `size`, and returns it as a PNG in base 64.
pub fn encode_thumbnail(picture: &DynamicImage, size: UVec2) -> Option<String> {
    let mut png = Cursor::new(Vec::new());
    picture.thumbnail_exact(size.x, size.y).into_rgb8().write_to(&mut png, ImageFormat::Png).ok()?;
    Some(BASE64_STANDARD.encode(png.get_ref()))
}

pub fn decode_thumbnail(options: &ThumbnailOptions) -> Result<Decoded, String> {
    let bytes =
        BASE64_STANDARD.decode(&options.data).map_err(|_| "it is not from ms.save.thumbnail".to_owned());
    let decode = |bytes: Vec<u8>| {
        let mut frames = formats::read(&bytes, [None; 2], &[])?;
        pack(std::mem::take(&mut frames.images), frames, &options.image)
    };
    bytes.and_then(decode).map_err(|problem| format!("cannot load the thumbnail: {problem}"))
}
