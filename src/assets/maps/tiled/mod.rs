//! Maps from Tiled, as TMX or JSON.

mod cells;
mod objects;
mod properties;
mod solids;
mod terrain_sets;
mod tilesets;
mod world;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec4, dvec2, ivec2};
use properties::Properties;
use serde_json::{Value, json};
use tilesets::Tiles;
pub use world::decode_world;

use super::document::{Members, color, parse};
use crate::assets::loading::Decoded;
use crate::assets::reader::Reader;
use crate::world::kinds::tilemap::MAX_CELLS;
use crate::world::{
    Blend, Cells, Grid, LayerContent, MapLayer, Orientation, Solid, TILE_ID, TileMap, TileObject,
};

const MAX_SIDE: f64 = 1_000_000.0;

struct Loader<'a> {
    reader: &'a mut Reader,
    name: &'a str,
    grid: Grid,
    tiles: Tiles,
    layers: Vec<MapLayer>,
    layer_metadata: Vec<Value>,
    /// Per-layer data for the prelude, which is hidden from scripts.
    layer_links: Vec<Value>,
    objects: Vec<Value>,
    /// The centre of each object as it is drawn.
    object_centers: Vec<[f64; 2]>,
    /// How many layers so far have each path, for numbering duplicates.
    paths: HashMap<String, u32>,
    tile_layer_names: HashSet<String>,
    /// The collision outlines of the layer being read, each with its object's index.
    solids: Vec<(u32, Solid)>,
    templates: HashMap<String, (Value, Properties)>,
    cell_count: usize,
    /// For each object, the names of its properties that refer to other objects.
    references: Vec<Vec<String>>,
    /// Only the tiles are wanted.
    skips_cells: bool,
}

pub fn decode(reader: &mut Reader, name: &str, skips_cells: bool) -> Result<Decoded, String> {
    reader.load(name, |reader, bytes| {
        let map = parse(bytes)?;
        let mut loader = Loader { skips_cells, ..Loader::new(reader, name, grid_of(&map)?) };
        for entry in map.list("tilesets") {
            loader.tiles.add(loader.reader, name, entry, false)?;
        }
        loader.add_layers(&map, &MapLayer::default())?;
        Ok(loader.finish(&map))
    })
}

/// A map of one empty cell, whose first tile id is 1.
pub fn decode_tileset(reader: &mut Reader, name: &str) -> Result<Decoded, String> {
    reader.load(name, |reader, bytes| {
        let set = parse(bytes)?;
        if !set["orientation"].is_null() || set["tilewidth"].is_null() {
            return Err("it is not one of Tiled's tilesets; load a map with load.tilemap".to_owned());
        }
        let size = |side: &str| set["grid"].number(side, set.number(&format!("tile{side}"), 0.0));
        let map = json!({
            "orientation": set["grid"]["orientation"].as_str().unwrap_or("orthogonal"), "width": 1, "height": 1,
            "tilewidth": size("width"), "tileheight": size("height"), "class": set["class"], "properties": set["properties"],
        });
        let mut loader = Loader::new(reader, name, grid_of(&map)?);
        loader.tiles.add_set(loader.reader, name, &set, 1)?;
        Ok(loader.finish(&map))
    })
}

fn grid_of(map: &Value) -> Result<Grid, String> {
    let side = |key: &str, most: f64| {
        Some(map.number(key, 0.0).floor())
            .filter(|side| (1.0..=most).contains(side))
            .ok_or(format!("its {key} must be from 1 to {most}"))
    };
    let staggered = |side: f64| Orientation::Staggered {
        axis: usize::from(map.text("staggeraxis") != "x"),
        parity: i32::from(map.text("staggerindex") != "even"),
        side,
    };
    let backwards = [map.text("renderorder").starts_with("left"), map.text("renderorder").ends_with("up")];
    let orientation = match map.text("orientation") {
        "orthogonal" => Orientation::Orthogonal { backwards },
        "oblique" => {
            Orientation::Oblique { backwards, skew: map.pair("skewx", "skewy", 0.0).clamp_length_max(8192.0) }
        }
        "isometric" => Orientation::Isometric,
        "staggered" => staggered(0.0),
        "hexagonal" => staggered(map.number("hexsidelength", 0.0).clamp(0.0, 8192.0)),
        "" => return Err("it is not a map; for a tileset, load the map that uses it".to_owned()),
        other => return Err(format!("the orientation {other:?} is not supported")),
    };
    let count = dvec2(side("width", MAX_SIDE)?, side("height", MAX_SIDE)?).as_ivec2();
    let grid =
        Grid { orientation, count, cell: dvec2(side("tilewidth", 4000.0)?, side("tileheight", 4000.0)?) };
    match grid.projection().matrix2.determinant() {
        0.0 => Err("its skew leaves its cells no area".to_owned()),
        _ => Ok(grid),
    }
}

fn blend_of(mode: &str) -> Result<Option<Blend>, String> {
    Ok(Some(match mode {
        "" | "normal" => return Ok(None),
        "add" => Blend::Add,
        "multiply" => Blend::Multiply,
        "screen" => Blend::Screen,
        "overlay" => Blend::Overlay,
        "darken" => Blend::Darken,
        "lighten" => Blend::Lighten,
        "color-dodge" => Blend::ColorDodge,
        "color-burn" => Blend::ColorBurn,
        "hard-light" => Blend::HardLight,
        "soft-light" => Blend::SoftLight,
        "difference" => Blend::Difference,
        "exclusion" => Blend::Exclusion,
        other => return Err(format!("the blend mode {other:?} is not supported")),
    }))
}

impl<'a> Loader<'a> {
    fn new(reader: &'a mut Reader, name: &'a str, grid: Grid) -> Self {
        Self {
            reader,
            name,
            grid,
            tiles: Tiles::for_map(name),
            layers: Vec::new(),
            layer_metadata: Vec::new(),
            layer_links: Vec::new(),
            objects: Vec::new(),
            object_centers: Vec::new(),
            paths: HashMap::new(),
            tile_layer_names: HashSet::new(),
            solids: Vec::new(),
            templates: HashMap::new(),
            cell_count: 0,
            references: Vec::new(),
            skips_cells: false,
        }
    }

    fn finish(self, map: &Value) -> Decoded {
        let Self { grid, tiles: Tiles { table, terrains, .. }, layers, .. } = self;
        let background =
            color(map.text("backgroundcolor")).map(|[r, g, b, a]| format!("#{r:02x}{g:02x}{b:02x}{a:02x}"));
        let metadata = json!({
            "columns": grid.count.x, "rows": grid.count.y, "tile_width": grid.cell.x, "tile_height": grid.cell.y,
            "orientation": map.text("orientation"), "type": map.text("class"), "background": background,
            "properties": properties::of(map), "layers": self.layer_metadata, "layer_links": self.layer_links,
            "objects": self.objects, "middles": self.object_centers, "references": self.references,
            "tiles": table.metadata, "last_tile": table.tiles.len().saturating_sub(1), "terrains": terrains.names,
        });
        let map = TileMap {
            terrains: Arc::new(terrains),
            parallax_origin: map.pair("parallaxoriginx", "parallaxoriginy", 0.0),
            ..TileMap::new(grid, table.tiles.into(), layers)
        };
        Decoded {
            images: table.images,
            size: grid.size().ceil().as_uvec2(),
            metadata,
            content: Some(Arc::new(map)),
            ..Decoded::default()
        }
    }

    /// A layer's unique path, such as "/group/name". Duplicates get the suffix "#2", "#3" and so on.
    fn path_for(&mut self, name: &str, outer: &MapLayer) -> String {
        let path = format!("{}/{name}", outer.path);
        match *self.paths.entry(path.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => path,
            count => format!("{path}#{count}"),
        }
    }

    fn add_layers(&mut self, parent: &Value, outer: &MapLayer) -> Result<(), String> {
        for layer in parent.list("layers") {
            let name = layer.text("name");
            let tint = Some(layer.text("tintcolor"))
                // Tiled itself ignores a tint without the "#".
                .filter(|text| text.starts_with('#'))
                .and_then(color)
                .map_or(Vec4::ONE, |bytes| Vec4::from(bytes.map(f32::from)) / 255.0);
            let in_layer = |problem| format!("in the layer {name:?}, {problem}");
            let (path, kind) = (self.path_for(name, outer), layer.text("type"));
            let is_first = kind == "tilelayer" && self.tile_layer_names.insert(name.to_owned());
            // Files from before Tiled had layer offsets store an image layer's position in `x` and `y`.
            let old_offset = if kind == "imagelayer" && layer["offsetx"].is_null() {
                layer.pair("x", "y", 0.0)
            } else {
                DVec2::ZERO
            };
            let own = MapLayer {
                name: name.to_owned(),
                key: if is_first { name.to_owned() } else { path.clone() },
                names: [&outer.names[..], &[name.to_owned(), path.clone()]].concat(),
                path,
                blend: blend_of(layer.text("mode")).map_err(in_layer)?,
                is_visible: outer.is_visible && layer.flag("visible", true),
                tint: outer.tint * tint * Vec4::ONE.with_w(layer.number("opacity", 1.0) as f32),
                offset: outer.offset + old_offset + layer.pair("offsetx", "offsety", 0.0),
                parallax: outer.parallax * layer.pair("parallaxx", "parallaxy", 1.0),
                ..MapLayer::default()
            };
            let first_object = self.objects.len();
            let (kind, content) = self.content_of(layer, &own).map_err(in_layer)?;
            self.layer_metadata.push(json!({
                "name": name, "path": own.path, "kind": kind, "type": layer.text("class"), "visible": own.is_visible,
                "properties": properties::of(layer),
            }));
            self.layer_links.push(json!({ "key": own.key, "first_object": first_object + 1, "last_object": self.objects.len() }));
            self.layers.push(MapLayer { content, ..own.clone() });
            self.add_layers(layer, &own)?;
        }
        Ok(())
    }

    fn content_of(&mut self, layer: &Value, own: &MapLayer) -> Result<(&'static str, LayerContent), String> {
        Ok(match layer.text("type") {
            "tilelayer" if self.skips_cells => ("tiles", LayerContent::Group),
            "tilelayer" => ("tiles", LayerContent::Cells(self.cells_of(layer)?)),
            "objectgroup" => {
                let objects = layer
                    .list("objects")
                    .iter()
                    .filter_map(|object| self.add_object(object, own).transpose());
                let mut shown = objects.collect::<Result<Vec<TileObject>, String>>()?;
                if layer.text("draworder") != "index" {
                    shown.sort_by(|a, b| a.depth.total_cmp(&b.depth));
                }
                ("objects", LayerContent::Objects(shown, std::mem::take(&mut self.solids)))
            }
            "imagelayer" if layer.text("image").is_empty() => ("image", LayerContent::Group),
            "imagelayer" => {
                let tile = self.tiles.add_image(self.reader, self.name, layer)?;
                (
                    "image",
                    LayerContent::Image {
                        tile,
                        repeats: ["repeatx", "repeaty"].map(|key| layer.flag(key, false)),
                    },
                )
            }
            "group" => ("group", LayerContent::Group),
            other => return Err(format!("the kind {other:?} is not supported")),
        })
    }

    fn check_tile(&self, cell: u32) -> Result<(), String> {
        match cell & TILE_ID {
            0 => Ok(()),
            id if self.tiles.table.get(id).is_some() => Ok(()),
            id => Err(format!("the tile {id} is in no tileset; has a tileset's image been made smaller?")),
        }
    }

    fn cells_of(&mut self, layer: &Value) -> Result<Cells, String> {
        let mut cells = Cells::default();
        let is_whole = layer["chunks"].is_null() && !layer["data"].is_null();
        for holder in if is_whole { std::slice::from_ref(layer) } else { layer.list("chunks") } {
            let pair = |x: &str, y: &str| holder.pair(x, y, 0.0).clamp_length_max(2.0 * MAX_SIDE).as_ivec2();
            let (corner, size) = (
                pair("x", "y")
                    + if is_whole {
                        IVec2::ZERO
                    } else {
                        layer.pair("x", "y", 0.0).clamp_length_max(MAX_SIDE).as_ivec2()
                    },
                pair("width", "height").max(IVec2::ZERO),
            );
            // Cells are stored in whole chunks, so a thin strip counts as at least one chunk wide.
            self.cell_count += size.x.max(32) as usize * size.y.max(32) as usize;
            if self.cell_count > MAX_CELLS {
                return Err(format!("the map passes the limit of {MAX_CELLS} cells"));
            }
            for (index, cell) in (0..).zip(cells::decode(layer, holder, size.element_product() as usize)?) {
                self.check_tile(cell)?;
                cells.set(corner + ivec2(index % size.x, index / size.x), cell);
            }
        }
        Ok(cells)
    }
}
