//! Aseprite's own files, with their visible layers flattened.

use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::chunks::tags::AnimationDirection::{PingPong, PingPongReverse, Reverse};
use aseprite_loader::binary::file::parse_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use glam::{dvec2, uvec2};
use image::RgbaImage;

use super::{Frames, check_size};

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

pub fn read(bytes: &[u8]) -> Result<Frames, String> {
    let damaged = || "the file is damaged or cut short".to_owned();
    let layers = parse_file(bytes).map_err(|_| damaged())?.layers;
    if let Some(layer) =
        layers.iter().find(|layer| !matches!(layer.layer_type, LayerType::Normal | LayerType::Group))
    {
        return Err(format!(
            "its tilemap layer {:?} is not supported; convert it to a plain layer, or export a sheet",
            layer.name
        ));
    }
    let mut file = AsepriteFile::load(bytes).map_err(|_| damaged())?;
    let size = uvec2(file.size().0.into(), file.size().1.into());
    check_size(size, file.frames.len())?;
    for (index, cel) in file.images.iter().enumerate() {
        check_size(uvec2(cel.width.into(), cel.height.into()), 1)?;
        // Drawing a frame would panic on one that does not unpack.
        file.load_image(index, &mut vec![0; usize::from(cel.width) * usize::from(cel.height) * 4])
            .map_err(|_| damaged())?;
    }

    // The crate heeds neither a hidden group nor a cel's own opacity and z-index.
    let mut ancestors: Vec<bool> = Vec::new();
    let shown = layers.iter().zip(&file.layers).map(|(raw, layer)| {
        ancestors.truncate(raw.child_level.into());
        ancestors.push(layer.visible);
        ancestors.iter().all(|is_visible| *is_visible)
    });
    let (shown, mut frames) = (LayerSelection::Mask(shown.collect()), Frames::default());
    for index in 0..file.frames.len() {
        for cel in file.file.frames[index].cels.iter().flatten() {
            let place = usize::from(cel.layer_index);
            let opacity = u16::from(layers.get(place).ok_or_else(damaged)?.opacity) * u16::from(cel.opacity);
            file.layers[place].opacity = ((opacity + 127) / 255) as u8;
        }
        let raw = &file.file.frames[index].cels;
        file.frames[index].cels.sort_by_key(|cel| {
            let z = raw.get(cel.layer_index).and_then(Option::as_ref).map_or(0, |cel| cel.z_index);
            (cel.layer_index as isize + isize::from(z), z)
        });
        let mut picture = RgbaImage::new(size.x, size.y);
        file.render_frame(index, &mut picture, &shown).map_err(|_| damaged())?;
        frames.durations.push(f64::from(file.frames[index].duration) / 1000.0);
        frames.push(picture)?;
    }
    // A slice can speak for the image only if it is all of it.
    let keys = file.file.slices.iter().filter_map(|slice| slice.slice_keys.first());
    for key in keys.filter(|key| (key.x, key.y, key.width, key.height) == (0, 0, size.x, size.y)) {
        frames.pivot =
            key.pivot.map(|pivot| (dvec2(pivot.x.into(), pivot.y.into()) / size.as_dvec2()).into());
        frames.borders = key.nine_patch.map(|middle| {
            let (low, extent) = (dvec2(middle.x.into(), middle.y.into()), uvec2(middle.width, middle.height));
            let high = size.as_dvec2() - low - extent.as_dvec2();
            [low.x, low.y, high.x, high.y].map(|border| border as u16)
        });
    }
    for tag in &file.tags {
        let range = [*tag.range.start(), *tag.range.end()].map(usize::from);
        frames.add_tag(
            &tag.name,
            range,
            matches!(tag.direction, Reverse | PingPongReverse),
            matches!(tag.direction, PingPong | PingPongReverse),
        )?;
    }
    if frames.pictures.is_empty() { Err(damaged()) } else { Ok(frames) }
}
