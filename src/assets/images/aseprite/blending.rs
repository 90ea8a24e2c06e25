//! Composites one layer over those beneath it, in one of Aseprite's blend modes.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::file::File;
use aseprite_loader::binary::header::Header;
use aseprite_loader::binary::image::Image;
use aseprite_loader::loader::{self, AsepriteFile, FrameCel, LayerSelection};
use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage};

use super::DAMAGED;

pub fn blend(
    header: &Header,
    picture: &mut RgbaImage,
    (mut top, origin): (RgbaImage, (i16, i16)),
    mode: BlendMode,
    opacity: u8,
) -> Result<(), String> {
    let mix: fn(Vec3, Vec3) -> Vec3 = match mode {
        BlendMode::Unknown(_) => {
            return Err("a layer has a blend mode that is newer than this release".to_owned());
        }
        BlendMode::Hue => |below, own| with_luminosity_of(below, with_saturation_of(below, own)),
        BlendMode::Saturation => |below, own| with_luminosity_of(below, with_saturation_of(own, below)),
        BlendMode::Color => with_luminosity_of,
        BlendMode::Luminosity => |below, own| with_luminosity_of(own, below),
        _ => return draw(header, picture, (&top, origin), mode, opacity),
    };
    // aseprite-loader draws nothing in the four non-separable modes, so mix the colours here and composite as Normal.
    let color = |pixel: &Rgba<u8>| vec3(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0;
    for (x, y, pixel) in top.enumerate_pixels_mut() {
        let (x, y) = (x.wrapping_add_signed(origin.0.into()), y.wrapping_add_signed(origin.1.into()));
        if let Some(below) = picture.get_pixel_checked(x, y) {
            let mixed = color(pixel).lerp(mix(color(below), color(pixel)), f32::from(below[3]) / 255.0);
            pixel.0[..3].copy_from_slice(&mixed.to_array().map(|channel| (channel * 255.0).round() as u8));
        }
    }
    draw(header, picture, (&top, origin), BlendMode::Normal, opacity)
}

/// `color` with the saturation of `model`: SetSat in the W3C's Compositing and Blending.
fn with_saturation_of(model: Vec3, color: Vec3) -> Vec3 {
    let spread = |color: Vec3| color.max_element() - color.min_element();
    (color - color.min_element()) * spread(model) / spread(color).max(1e-6)
}

/// `color` with the luminosity of `model` (SetLum). An out-of-gamut result is pulled towards the grey of that
/// luminosity.
fn with_luminosity_of(model: Vec3, color: Vec3) -> Vec3 {
    const WEIGHTS: Vec3 = vec3(0.3, 0.59, 0.11);
    let (grey, tint) = (model.dot(WEIGHTS), color - color.dot(WEIGHTS));
    let room = (grey / (-tint.min_element()).max(1e-6)).min((1.0 - grey) / tint.max_element().max(1e-6));
    grey + tint * room.clamp(0.0, 1.0)
}

/// aseprite-loader implements the other modes exactly, but exposes them only by rendering a file. So this builds a file
/// with a single cel, and renders it over the image.
fn draw(
    header: &Header,
    picture: &mut RgbaImage,
    (top, origin): (&RgbaImage, (i16, i16)),
    blend_mode: BlendMode,
    opacity: u8,
) -> Result<(), String> {
    let (width, height) = (top.width() as u16, top.height() as u16);
    let header = Header { color_depth: ColorDepth::Rgba, ..*header };
    let cel = FrameCel { origin, size: (width, height), layer_index: 0, image_index: 0 };
    let (palette, layers, frames, tags, slices) = Default::default();
    let file = AsepriteFile {
        file: File { header, palette, layers, frames, tags, slices },
        layers: vec![loader::Layer {
            name: String::new(),
            opacity,
            blend_mode,
            visible: true,
            layer_type: LayerType::Normal,
        }],
        frames: vec![loader::Frame { duration: 0, origin: (0, 0), cels: vec![cel] }],
        tags: Vec::new(),
        images: vec![Image {
            width,
            height,
            data: &top.as_raw()[..top.pixels().len() * 4],
            compressed: false,
        }],
    };
    file.render_frame(0, picture, &LayerSelection::All).map_err(|_| DAMAGED.to_owned())
}
