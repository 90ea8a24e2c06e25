//! A tileset's terrain sets, which its files call Wang sets, and the terrains of Tiled before 1.5.

use serde_json::Value;

use crate::assets::maps::document::Members;
use crate::world::kinds::tilemap::FLIP_DIAGONAL;
use crate::world::kinds::tilemap::autotile::{SetKind, Terrains, WangTile};
use crate::world::{FLIP_X, FLIP_Y};

const MAX_COLORS: usize = 254;
const MAX_TERRAINS: usize = 4096;

/// A list of numbers, which XML separates with commas. An empty place is -1.
fn numbers(value: &Value) -> Vec<i64> {
    match value {
        Value::Array(items) => items.iter().map(|item| item.as_i64().unwrap_or(-1)).collect(),
        other => other
            .as_str()
            .unwrap_or_default()
            .split(',')
            .map(|item| item.trim().parse().unwrap_or(-1))
            .collect(),
    }
}

/// The flips that the tileset allows, apart from none.
fn allowed_flips(allowed: &Value) -> Vec<u32> {
    let [x, y, turns] = ["hflip", "vflip", "rotate"].map(|key| allowed.flag(key, false));
    let mirrors_and_turns = turns && (x || y);
    let flips = [
        (FLIP_X, x || mirrors_and_turns),
        (FLIP_Y, y || mirrors_and_turns),
        (FLIP_X | FLIP_Y, x && y || turns),
        (FLIP_DIAGONAL | FLIP_X, turns),
        (FLIP_DIAGONAL | FLIP_Y, turns),
        (FLIP_DIAGONAL, mirrors_and_turns),
        (FLIP_DIAGONAL | FLIP_X | FLIP_Y, mirrors_and_turns),
    ];
    flips.into_iter().filter(|(_, is_allowed)| *is_allowed).map(|(flip, _)| flip).collect()
}

/// `id_of` gives the global id for an index in the tileset, if it has that tile.
pub fn add(
    terrains: &mut Terrains,
    tileset: &Value,
    tiles: &[Value],
    id_of: impl Fn(u32) -> Option<u32>,
) -> Result<(), String> {
    let weights: rustc_hash::FxHashMap<u32, f64> = tiles
        .iter()
        .map(|tile| (tile.number("id", 0.0) as u32, tile.number("probability", 1.0).max(0.0)))
        .collect();
    let flips = allowed_flips(&tileset["transformations"]);
    // A weight this small counts only where no tile fits as it is.
    let flipped_share =
        if tileset["transformations"].flag("preferuntransformed", false) { 1e-9 } else { 1.0 };
    let mut add_set = |kind: SetKind, name: &str, colors: &[Value], members: Vec<(f64, Vec<i64>)>| {
        if colors.len() > MAX_COLORS || terrains.names.len() + colors.len() > MAX_TERRAINS {
            return Err(format!("a terrain set may have {MAX_COLORS} terrains, and a map {MAX_TERRAINS}"));
        }
        let mut wang_tiles = Vec::new();
        for (index, sides) in members {
            let known = |color: i64| if (1..=colors.len() as i64).contains(&color) { color as u8 } else { 0 };
            if let (Some(cell), Ok(sides)) = (id_of(index as u32), <[i64; 8]>::try_from(sides)) {
                let tile = WangTile {
                    cell,
                    colors: sides.map(known),
                    weight: weights.get(&(index as u32)).copied().unwrap_or(1.0),
                };
                let flipped = flips
                    .iter()
                    .map(|flips| WangTile { weight: tile.weight * flipped_share, ..tile.flipped(*flips) });
                wang_tiles.extend([tile].into_iter().chain(flipped));
            }
        }
        // A colour that has no name, or one that is taken, goes by its set's name too.
        let name_of = |(number, color): (usize, &Value)| match color.text("name") {
            "" if colors.len() == 1 => name.to_owned(),
            "" => format!("{name}/{}", number + 1),
            own if terrains.names.iter().any(|taken| taken == own) => format!("{name}/{own}"),
            own => own.to_owned(),
        };
        let names = colors.iter().enumerate().map(name_of).collect();
        terrains.add_set(kind, names, wang_tiles);
        Ok(())
    };
    for set in tileset.list("wangsets") {
        let kind = match set.text("type") {
            "corner" => SetKind::Corner,
            "edge" => SetKind::Edge,
            _ => SetKind::Blob,
        };
        let members =
            set.list("wangtiles").iter().map(|tile| (tile.number("tileid", 0.0), numbers(&tile["wangid"])));
        add_set(kind, set.text("name"), set.list("colors"), members.collect())?;
    }
    let old_member = |tile: &Value| {
        let [top_left, top_right, bottom_left, bottom_right] =
            <[i64; 4]>::try_from(numbers(&tile["terrain"])).ok()?.map(|color| color.saturating_add(1));
        Some((tile.number("id", 0.0), vec![0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left]))
    };
    add_set(
        SetKind::Corner,
        tileset.text("name"),
        tileset.list("terrains"),
        tiles.iter().filter_map(old_member).collect(),
    )
}
