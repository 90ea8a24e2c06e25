//! Maps from Tiled, as TMX or JSON.

mod cells;
mod document;
mod solids;
mod tilesets;

use std::collections::HashMap;
use std::sync::Arc;

use document::{Members, color, parse};
use glam::{DVec2, IVec2, Vec4, dvec2, ivec2};
use serde_json::{Value, json};
use tilesets::Tiles;

use super::loading::Decoded;
use super::reader::{Reader, beside};
use crate::world::{Cells, Grid, LayerContent, MapLayer, Orientation, Solid, TILE_ID, TileMap, TileObject};

/// In all layers together.
const MAX_CELLS: usize = 1 << 26;
const MAX_SIDE: f64 = 1_000_000.0;

struct Loader<'a> {
    reader: &'a mut Reader,
    name: &'a str,
    grid: Grid,
    tiles: Tiles,
    layers: Vec<MapLayer>,
    layer_facts: Vec<Value>,
    objects: Vec<Value>,
    /// Of the layer that is being read.
    solids: Vec<(u32, Solid)>,
    /// Each template's object, with its tile's id in this map.
    templates: HashMap<String, Value>,
    cell_count: usize,
}

pub fn decode_map(reader: &mut Reader, name: &str) -> Result<Decoded, String> {
    reader.load(name, |reader, bytes| {
        let map = parse(bytes)?;
        let (tiles, layers, layer_facts, objects, templates) = Default::default();
        let mut loader = Loader { reader, name, grid: grid_of(&map)?, tiles, layers, layer_facts, objects, templates, solids: Vec::new(), cell_count: 0 };
        for entry in map.list("tilesets") {
            loader.tiles.add(loader.reader, name, entry, false)?;
        }
        loader.add_layers(&map, &MapLayer::default())?;

        let Loader { grid, tiles, layers, layer_facts, objects, .. } = loader;
        let background = color(map.text("backgroundcolor")).map(|[r, g, b, a]| format!("#{r:02x}{g:02x}{b:02x}{a:02x}"));
        let facts = json!({
            "columns": grid.count.x, "rows": grid.count.y, "tile_width": grid.cell.x, "tile_height": grid.cell.y,
            "orientation": map.text("orientation"), "background": background, "properties": map.properties(), "layers": layer_facts, "objects": objects,
            "tiles": tiles.facts, "last_tile": tiles.tiles.len().saturating_sub(1),
        });
        let parallax_origin = dvec2(map.number("parallaxoriginx", 0.0), map.number("parallaxoriginy", 0.0));
        let map = TileMap::new(grid, tiles.tiles, layers, parallax_origin);
        Ok(Decoded { pictures: tiles.pictures, size: grid.size().ceil().as_uvec2(), facts, content: Some(Arc::new(map)), ..Decoded::default() })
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
    let orientation = match map.text("orientation") {
        "orthogonal" => Orientation::Orthogonal {
            backwards: [map.text("renderorder").starts_with("left"), map.text("renderorder").ends_with("up")],
        },
        "isometric" => Orientation::Isometric,
        "staggered" => staggered(0.0),
        "hexagonal" => staggered(map.number("hexsidelength", 0.0).clamp(0.0, 8192.0)),
        "" => return Err("it is not a map; for a tileset, load the map that uses it".to_owned()),
        other => return Err(format!("the orientation {other:?} is not supported")),
    };
    let count = dvec2(side("width", MAX_SIDE)?, side("height", MAX_SIDE)?).as_ivec2();
    Ok(Grid { orientation, count, cell: dvec2(side("tilewidth", 4000.0)?, side("tileheight", 4000.0)?) })
}

impl Loader<'_> {
    fn add_layers(&mut self, parent: &Value, outer: &MapLayer) -> Result<(), String> {
        for layer in parent.list("layers") {
            let name = layer.text("name");
            let tint = Some(layer.text("tintcolor"))
                // Tiled itself takes no tint without it.
                .filter(|text| text.starts_with('#'))
                .and_then(color)
                .map_or(Vec4::ONE, |bytes| Vec4::from(bytes.map(f32::from)) / 255.0);
            let own = MapLayer {
                names: [&outer.names[..], &[name.to_owned()]].concat(),
                is_visible: outer.is_visible && layer.flag("visible", true),
                tint: outer.tint * tint * Vec4::ONE.with_w(layer.number("opacity", 1.0) as f32),
                offset: outer.offset + dvec2(layer.number("offsetx", 0.0), layer.number("offsety", 0.0)),
                parallax: outer.parallax
                    * dvec2(layer.number("parallaxx", 1.0), layer.number("parallaxy", 1.0)),
                content: LayerContent::Group,
            };
            let (kind, content) = self
                .content_of(layer, &own)
                .map_err(|problem| format!("in the layer {name:?}, {problem}"))?;
            self.layer_facts.push(json!({
                "name": name, "kind": kind, "type": layer.text("class"), "visible": own.is_visible, "properties": layer.properties(),
            }));
            self.layers.push(MapLayer { content, ..own.clone() });
            self.add_layers(layer, &own)?;
        }
        Ok(())
    }

    fn content_of(&mut self, layer: &Value, own: &MapLayer) -> Result<(&'static str, LayerContent), String> {
        if !matches!(layer.text("mode"), "" | "normal") {
            return Err(format!("the blend mode {:?} is not supported", layer.text("mode")));
        }
        Ok(match layer.text("type") {
            "tilelayer" => ("tiles", LayerContent::Cells(self.cells_of(layer)?)),
            "objectgroup" => {
                let objects = layer
                    .list("objects")
                    .iter()
                    .filter_map(|object| self.add_object(object, own).transpose());
                let mut shown = objects.collect::<Result<Vec<TileObject>, String>>()?;
                if layer.text("draworder") != "index" {
                    shown.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
                }
                ("objects", LayerContent::Objects(shown, std::mem::take(&mut self.solids)))
            }
            "imagelayer" if layer.text("image").is_empty() => ("image", LayerContent::Group),
            "imagelayer" => {
                let tile = self.tiles.add_picture(self.reader, self.name, layer)?;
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
            id if self.tiles.tiles.get(id as usize).is_some_and(Option::is_some) => Ok(()),
            id => Err(format!("the tile {id} is in no tileset; has a tileset's image been made smaller?")),
        }
    }

    fn cells_of(&mut self, layer: &Value) -> Result<Cells, String> {
        let mut cells = Cells::default();
        let is_whole = layer["chunks"].is_null() && !layer["data"].is_null();
        for holder in if is_whole { std::slice::from_ref(layer) } else { layer.list("chunks") } {
            let pair = |x: &str, y: &str| {
                dvec2(holder.number(x, 0.0), holder.number(y, 0.0))
                    .clamp_length_max(2.0 * MAX_SIDE)
                    .as_ivec2()
            };
            let (corner, size) = (
                if is_whole { IVec2::ZERO } else { pair("x", "y") },
                pair("width", "height").max(IVec2::ZERO),
            );
            // A sliver takes whole chunks of memory.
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

    fn template(&mut self, path: &str) -> Result<Value, String> {
        let name = beside(self.name, path)?;
        if !self.templates.contains_key(&name) {
            let object = self.reader.load(&name, |reader, bytes| {
                let template = parse(bytes)?;
                let mut object = Some(template["object"].clone())
                    .filter(Value::is_object)
                    .ok_or("it is not a template")?;
                if template["tileset"].is_object() {
                    let (first, cell) = (
                        self.tiles.add(reader, &name, &template["tileset"], true)?,
                        object.number("gid", 0.0) as u32,
                    );
                    let index =
                        (cell & TILE_ID).saturating_sub(template["tileset"].number("firstgid", 1.0) as u32);
                    object["gid"] = ((cell & !TILE_ID) | first.saturating_add(index) & TILE_ID).into();
                }
                Ok(object)
            })?;
            self.templates.insert(name.clone(), object);
        }
        Ok(self.templates[&name].clone())
    }

    /// Returns it if it is a tile that shows.
    fn add_object(&mut self, written: &Value, layer: &MapLayer) -> Result<Option<TileObject>, String> {
        let mut object = written["template"].as_str().map_or(Ok(json!({})), |path| self.template(path))?;
        let inherited = object.properties();
        written.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
        let cell = object.number("gid", 0.0) as u32;
        self.check_tile(cell)?;
        let (tile, of_tile) = (
            self.tiles.tiles.get((cell & TILE_ID) as usize).and_then(Option::as_ref),
            self.tiles.facts.get(&(cell & TILE_ID).to_string()),
        );
        let mut properties =
            of_tile.and_then(|facts| facts["properties"].as_object().cloned()).unwrap_or_default();
        properties.extend(inherited.into_iter().chain(written.properties()));

        let place =
            |point: &Value| self.grid.object_position(dvec2(point.number("x", 0.0), point.number("y", 0.0)));
        let given = dvec2(object.number("width", 0.0), object.number("height", 0.0));
        let size = tile.filter(|_| given == DVec2::ZERO).map_or(given, |tile| tile.size);
        let feet = dvec2(if self.grid.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        let anchor = tile.map_or(DVec2::ZERO, |tile| tile.alignment.unwrap_or(feet));
        let (position, rotation, is_visible) =
            (place(&object), object.number("rotation", 0.0), object.flag("visible", true));
        let shapes = ["polygon", "polyline", "ellipse", "point", "capsule", "text"];
        let shape = shapes.into_iter().find(|key| !matches!(object[key], Value::Null | Value::Bool(false)));
        let points = shape.and_then(|shape| object[shape].as_array());
        let points: Option<Vec<_>> = points.map(|points| {
            points.iter().map(|point| (place(point) - place(&Value::Null)).to_array()).collect()
        });
        let class = Some(object.class())
            .filter(|class| !class.is_empty())
            .or(of_tile.map(|facts| facts.text("type")));
        self.objects.push(json!({
            "id": object.number("id", 0.0), "name": object.text("name"), "type": class.unwrap_or_default(),
            "layer": layer.names.last(), "shape": shape.unwrap_or(if tile.is_some() { "tile" } else { "rectangle" }),
            "x": position.x + layer.offset.x, "y": position.y + layer.offset.y, "width": size.x, "height": size.y,
            "anchor_x": anchor.x, "anchor_y": anchor.y, "rotation": rotation, "visible": is_visible, "points": points,
            "text": object["text"]["text"], "tile": tile.map(|_| cell & TILE_ID), "properties": properties,
        }));
        let index = self.objects.len() as u32;
        let is_one_way = self.objects.last().is_some_and(|facts| facts["properties"]["one_way"] == true);
        if let Some(mut solid) = solids::solid_of(&object, anchor, size, is_one_way) {
            solid.points.iter_mut().for_each(|point| *point = self.grid.object_position(*point));
            self.solids.push((index, solid));
        }
        Ok((tile.is_some() && is_visible).then_some(TileObject {
            index,
            cell,
            position,
            size,
            anchor,
            rotation,
        }))
    }
}
