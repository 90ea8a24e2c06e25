//! Tiled's .world files, which lay out maps by a list or by patterns of file names.

use glam::DVec2;
use serde_json::Value;

use crate::assets::loading::Decoded;
use crate::assets::maps::document::{Members, parse};
use crate::assets::maps::levels::{self, Level};
use crate::assets::reader::{Reader, resolve_relative};

fn level(file: &str, corner: DVec2, size: DVec2) -> Level {
    let without_extension = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let stem = without_extension.rsplit('/').next().unwrap_or_default();
    Level {
        name: without_extension.to_owned(),
        aliases: vec![file.to_owned(), stem.to_owned()],
        corner,
        size,
        depth: 0.0,
        world: None,
    }
}

/// The files in the world's folder that match, with the pattern's two numbers as their place.
fn matching(pattern: &Value, files: &[String]) -> Result<Vec<Level>, String> {
    let regex = regex_lite::Regex::new(pattern.text("regexp"))
        .map_err(|error| format!("its pattern {} is not valid: {error}", pattern["regexp"]))?;
    let pitch = pattern.pair("multiplierX", "multiplierY", 1.0);
    let size =
        DVec2::new(pattern.number("mapWidth", pitch.x.abs()), pattern.number("mapHeight", pitch.y.abs()));
    let placed = |file: &String| {
        let found = regex.captures(file)?;
        let place = DVec2::new(found.get(1)?.as_str().parse().ok()?, found.get(2)?.as_str().parse().ok()?);
        Some(level(file, place * pitch + pattern.pair("offsetX", "offsetY", 0.0), size))
    };
    Ok(files.iter().filter_map(placed).collect())
}

pub fn decode_world(
    reader: &mut Reader,
    name: &str,
    wanted: Option<&str>,
    skips_cells: bool,
) -> Result<Decoded, String> {
    reader.load(name, |reader, bytes| {
        let (world, mut levels) = (parse(bytes)?, Vec::new());
        for map in world.list("maps") {
            let (file, mut size) = (map.text("fileName"), map.pair("width", "height", 0.0));
            if size == DVec2::ZERO {
                size = reader.load(&resolve_relative(name, file)?, |_, bytes| {
                    Ok(super::grid_of(&parse(bytes)?)?.size())
                })?;
            }
            levels.push(level(file, map.pair("x", "y", 0.0), size));
        }
        for pattern in world.list("patterns") {
            levels.extend(matching(pattern, &reader.files_beside(name)?)?);
        }
        let index = levels::find(&levels, wanted)?;
        let mut decoded =
            super::decode(reader, &resolve_relative(name, &levels[index].aliases[0])?, skips_cells)?;
        levels::describe(&levels, index, &mut decoded.metadata);
        Ok(decoded)
    })
}
