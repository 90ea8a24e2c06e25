//! One level of an LDtk project. The editor has already applied its rules, so only their results are read.

mod entities;
mod layers;
mod tilesets;

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;
use serde_json::{Value, json};

use super::document::Members;
use super::levels::{self, Level};
use crate::assets::loading::Decoded;
use crate::assets::reader::{Reader, resolve_relative, text_of};
use crate::world::{Grid, MapLayer, Orientation, TileMap};
use tilesets::Tilesets;

const MAX_SIDE: f64 = 16_000_000.0;

struct Loader<'a> {
    reader: &'a mut Reader,
    project: &'a Value,
    /// The level's, in pixels.
    size: DVec2,
    tilesets: Tilesets<'a>,
    layers: Vec<MapLayer>,
    layer_metadata: Vec<Value>,
    layer_links: Vec<Value>,
    objects: Vec<Value>,
    object_centers: Vec<[f64; 2]>,
    references: Vec<Vec<String>>,
    /// For each entity that one here refers to: the id of its level.
    levels_of_targets: HashMap<String, String>,
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    serde_json::from_str(&text_of(bytes)?).map_err(|error| format!("it is damaged or cut short ({error})"))
}

/// One of the project's definitions, or null.
fn definition<'a>(project: &'a Value, kind: &str, uid: &Value) -> &'a Value {
    project["defs"].list(kind).iter().find(|definition| definition["uid"] == *uid).unwrap_or(&Value::Null)
}

/// A list of two numbers, from `first` on.
fn point(list: &Value, first: usize) -> DVec2 {
    [first, first + 1].map(|index| list[index].as_f64().unwrap_or(0.0)).into()
}

/// Every level with its place. A linear layout stores none, so there the levels are laid end to end.
fn levels_of(project: &Value) -> (Vec<Level>, Vec<&Value>) {
    let worlds = Some(project.list("worlds")).filter(|worlds| !worlds.is_empty());
    let (mut levels, mut sources) = (Vec::new(), Vec::new());
    for world in worlds.unwrap_or(std::slice::from_ref(project)) {
        let (world_name, mut next) = (worlds.map(|_| world.text("identifier").to_owned()), DVec2::ZERO);
        for source in world.list("levels") {
            let (own, size) = (source.text("identifier"), source.pair("pxWid", "pxHei", 0.0));
            let (corner, step) = match world.text("worldLayout") {
                "LinearHorizontal" => (next, DVec2::X),
                "LinearVertical" => (next, DVec2::Y),
                _ => (source.pair("worldX", "worldY", 0.0), DVec2::ZERO),
            };
            next += size * step;
            let in_world = world_name
                .as_ref()
                .filter(|_| project.list("worlds").len() > 1)
                .map(|world| format!("{world}/{own}"));
            let (name, aliases) =
                (in_world.unwrap_or(own.to_owned()), vec![source.text("iid").to_owned(), own.to_owned()]);
            levels.push(Level {
                name,
                aliases,
                corner,
                size,
                depth: source.number("worldDepth", 0.0),
                world: world_name.clone(),
            });
            sources.push(source);
        }
    }
    (levels, sources)
}

pub fn decode(reader: &mut Reader, name: &str, wanted: Option<&str>) -> Result<Decoded, String> {
    reader.load(name, |reader, bytes| {
        let project = parse(bytes)?;
        if !project["defs"].is_object() {
            return Err("it is not an LDtk project".to_owned());
        }
        let (levels, sources) = levels_of(&project);
        let index = levels::find(&levels, wanted)?;
        let separate =
            sources[index]["externalRelPath"].as_str().filter(|_| sources[index]["layerInstances"].is_null());
        let separate = separate
            .map(|path| reader.load(&resolve_relative(name, path)?, |_, bytes| parse(bytes)))
            .transpose()?;
        let decoded =
            decode_level(reader, name, &project, separate.as_ref().unwrap_or(sources[index]), &levels);
        let mut decoded =
            decoded.map_err(|problem| format!("in the level {:?}, {problem}", levels[index].name))?;
        levels::describe(&levels, index, &mut decoded.metadata);
        Ok(decoded)
    })
}

fn decode_level(
    reader: &mut Reader,
    name: &str,
    project: &Value,
    level: &Value,
    levels: &[Level],
) -> Result<Decoded, String> {
    let size = level.pair("pxWid", "pxHei", 0.0);
    if size.min_element() < 1.0 || size.max_element() > MAX_SIDE {
        return Err(format!("pxWid and pxHei must be from 1 to {MAX_SIDE}"));
    }
    let mut loader = Loader {
        reader,
        project,
        size,
        tilesets: Tilesets::of(project, name),
        layers: Vec::new(),
        layer_metadata: Vec::new(),
        layer_links: Vec::new(),
        objects: Vec::new(),
        object_centers: Vec::new(),
        references: Vec::new(),
        levels_of_targets: HashMap::new(),
    };
    loader.add_background(level, name)?;
    // LDtk lists the top layer first.
    for layer in level.list("layerInstances").iter().rev() {
        loader
            .add_layer(layer)
            .map_err(|problem| format!("in the layer {:?}, {problem}", layer.text("__identifier")))?;
    }
    // The map's own grid is the project's default one, unless no layer has that.
    let (usual, sides) = (
        project.number("defaultGridSize", 16.0),
        loader.layers.iter().filter_map(|layer| Some(layer.grid?.cell.x)),
    );
    let grid =
        loader.grid(sides.clone().find(|side| *side == usual).or(sides.clone().next()).unwrap_or(usual))?;
    let (properties, _) = loader.fields(level, grid.cell.x, DVec2::ZERO)?;

    let level_named =
        |id: &String| levels.iter().find(|level| level.aliases[0] == *id).map(|level| level.name.clone());
    let target_levels: HashMap<_, _> =
        loader.levels_of_targets.iter().map(|(target, level)| (target, level_named(level))).collect();
    let table = loader.tilesets.table;
    let metadata = json!({
        "columns": grid.count.x, "rows": grid.count.y, "tile_width": grid.cell.x, "tile_height": grid.cell.y,
        "orientation": "orthogonal", "type": "", "background": level["__bgColor"].as_str().map(entities::color),
        "properties": properties, "layers": loader.layer_metadata, "layer_links": loader.layer_links,
        "objects": loader.objects, "middles": loader.object_centers, "references": loader.references,
        "target_levels": target_levels, "tiles": table.metadata, "last_tile": table.tiles.len().saturating_sub(1), "terrains": [],
    });
    let overhang = loader.layers.iter().flat_map(layers::stacked_overhangs).fold(0.0, f64::max);
    let map = TileMap::new(grid, table.tiles.into(), loader.layers);
    let map =
        TileMap { parallax_origin: size / 2.0, overhang: overhang + loader.tilesets.largest_side, ..map };
    Ok(Decoded {
        images: table.images,
        size: size.as_uvec2(),
        metadata,
        content: Some(Arc::new(map)),
        ..Decoded::default()
    })
}

impl Loader<'_> {
    fn grid(&self, side: f64) -> Result<Grid, String> {
        if !(1.0..=4000.0).contains(&side) {
            return Err(format!("the grid size must be from 1 to 4000, not {side}"));
        }
        Ok(Grid {
            orientation: Orientation::ORTHOGONAL,
            count: (self.size / side).ceil().as_ivec2(),
            cell: DVec2::splat(side),
        })
    }
}
