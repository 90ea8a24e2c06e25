//! Normal maps. Each goes into the atlas as a second image, with the alpha of the image that it belongs to.

use image::{Rgba, RgbaImage};

use super::{decode_rgba, premultiplied};
use crate::assets::atlas::BorderedImage;
use crate::assets::loading::Decoded;
use crate::assets::reader::Reader;

const FLAT: [u8; 4] = [128, 128, 255, 255];

pub fn flat_normals(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_pixel(picture.width(), picture.height(), Rgba(FLAT))
}

/// The normal map whose name is the picture's with `suffix` added, or a flat one if there is no such file.
pub(super) fn load_beside(
    reader: &mut Reader,
    name: &str,
    suffix: &str,
    picture: &RgbaImage,
) -> Result<RgbaImage, String> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let name = [stem, suffix, extension].concat();
    if !reader.has(&name) {
        return Ok(flat_normals(picture));
    }
    reader.load(&name, |_, bytes| match decode_rgba(bytes)? {
        normals if normals.dimensions() == picture.dimensions() => Ok(normals),
        normals => Err(format!(
            "it is {}x{}, and its image is {}x{}",
            normals.width(),
            normals.height(),
            picture.width(),
            picture.height()
        )),
    })
}

pub fn attach_normals(decoded: &mut Decoded, normals: &Decoded) -> Result<(), String> {
    if !decoded.images.iter().map(|image| image.size).eq(normals.images.iter().map(|image| image.size)) {
        return Err("its normal map must have the same size and frames as it has".to_owned());
    }
    let masked = |(image, normals): (&BorderedImage, &BorderedImage)| {
        let pixels = image.pixels.as_chunks().0.iter().zip(normals.pixels.as_chunks().0).flat_map(
            |(&[.., alpha], normal): (&[u8; 4], &[u8; 4])| {
                let straight = |at: usize| {
                    (u32::from(normal[at]) * 255)
                        .checked_div(normal[3].into())
                        .map_or(FLAT[at], |channel| channel as u8)
                };
                premultiplied([straight(0), straight(1), straight(2), alpha])
            },
        );
        BorderedImage { size: image.size, pixels: pixels.collect() }
    };
    let masked = Vec::from_iter(decoded.images.iter().zip(&normals.images).map(masked));
    decoded.has_normals = !masked.is_empty();
    decoded.images.extend(masked);
    Ok(())
}
