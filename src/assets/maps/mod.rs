//! Maps from Tiled and LDtk, which both become a `TileMap` and the same metadata.

mod document;
mod ldtk;
mod levels;
mod tiled;
mod tiles;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::images::attach_normals;
use super::loading::Decoded;
use super::reader::Reader;
use crate::world::{Fit, TileMap};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MapOptions {
    /// Which level of an LDtk project or a Tiled world.
    level: Option<String>,
    /// The file is one of Tiled's tilesets, which becomes a map with no layers.
    is_tileset: bool,
    /// What the name of an image's normal map has before its extension.
    normal_maps: Option<String>,
    /// For `decode_tile`.
    tile: Option<u32>,
}

fn decode_level(reader: &mut Reader, name: &str, options: &MapOptions) -> Result<Decoded, String> {
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    match (extension.as_str(), &options.level) {
        _ if options.is_tileset => tiled::decode_tileset(reader, name),
        ("world", level) => tiled::decode_world(reader, name, level.as_deref(), options.tile.is_some()),
        ("ldtk", level) => ldtk::decode(reader, name, level.as_deref()),
        ("ldtkl", _) => Err(format!(
            "cannot load {}: it is one level of a project; load the .ldtk file, with the option level",
            reader.path_of(name)
        )),
        (_, Some(_)) => {
            Err(format!("cannot load {}: only a .ldtk or a .world file has levels", reader.path_of(name)))
        }
        (_, None) => tiled::decode(reader, name, options.tile.is_some()),
    }
}

pub fn decode_map(reader: &mut Reader, name: &str, options: &MapOptions) -> Result<Decoded, String> {
    let mut decoded = decode_level(reader, name, options)?;
    if let Some(suffix) = &options.normal_maps {
        // Decoding again, with each image replaced by its normal map, cuts those up in just the same way.
        reader.normal_map_suffix = Some(suffix.clone());
        let normals = decode_level(reader, name, options)?;
        attach_normals(&mut decoded, &normals)
            .map_err(|problem| format!("cannot load {}: {problem}", reader.path_of(name)))?;
    }
    Ok(decoded)
}

/// One tile of a map as an image, with the frames of its animation.
pub fn decode_tile(reader: &mut Reader, name: &str, options: &MapOptions) -> Result<Decoded, String> {
    let (whole, id) = (decode_map(reader, name, options)?, options.tile.unwrap_or(0));
    let map = whole.content.clone().and_then(|content| Arc::downcast::<TileMap>(content).ok());
    let Some((map, tile)) = map.as_ref().and_then(|map| Some((map, map.tile(id)?))) else {
        return Err(format!("{} has no tile {id}", reader.path_of(name)));
    };
    let mut frames = Vec::from_iter(
        tile.animation.iter().filter_map(|(id, seconds)| Some((map.tile(*id)?.picture as usize, *seconds))),
    );
    if frames.is_empty() {
        frames.push((tile.picture as usize, 0.0));
    }
    let starts = [0].into_iter().chain(whole.has_normals.then_some(whole.images.len() / 2));
    let images = starts
        .flat_map(|start| frames.iter().map(move |(picture, _)| start + picture))
        .map(|index| whole.images[index].clone())
        .collect();
    let durations = (frames.len() > 1).then(|| Vec::from_iter(frames.iter().map(|(_, seconds)| *seconds)));
    let metadata = json!({ "frames": frames.len(), "durations": durations, "tags": {}, "limited_tags": {} });
    Ok(Decoded { images, size: tile.size.as_uvec2(), metadata, content: None, fit: Fit::Stretch, ..whole })
}
