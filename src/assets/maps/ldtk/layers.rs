//! A level's layers. An IntGrid layer that has rules becomes two: its values, and the tiles that were made from them.

use glam::{DVec2, Vec4, ivec2};
use image::imageops;
use serde_json::{Map, Value, json};

use super::{Loader, definition, point};
use crate::assets::images::load_rgba;
use crate::assets::maps::document::Members;
use crate::assets::reader::resolve_relative;
use crate::world::kinds::tilemap::{MAX_CELLS, MAX_TILE_ID, StackedTile};
use crate::world::{Cells, FLIP_X, FLIP_Y, Grid, LayerContent, LayerRole, MapLayer};

/// How far each of a layer's stacked tiles is from its cell.
pub fn stacked_overhangs(layer: &MapLayer) -> impl Iterator<Item = f64> {
    let stacks = layer
        .grid
        .iter()
        .flat_map(|grid| layer.stacks.iter().map(|(place, stack)| (grid.corner(*place), stack)));
    stacks
        .flat_map(|(corner, stack)| stack.iter().map(move |tile| (tile.corner - corner).abs().max_element()))
}

impl Loader<'_> {
    fn push(&mut self, layer: MapLayer, kind: &str, first_object: usize) {
        let values = (layer.role == LayerRole::Values).then(|| {
            Map::from_iter(layer.value_names.iter().map(|(name, value)| (name.clone(), json!(value))))
        });
        self.layer_metadata.push(json!({
            "name": layer.name, "path": layer.path, "kind": kind, "type": "", "visible": layer.is_visible, "properties": {},
            "values": values, "columns": layer.grid.map(|grid| grid.count.x), "rows": layer.grid.map(|grid| grid.count.y),
        }));
        self.layer_links.push(
            json!({ "key": layer.key, "is_never_solid": layer.role == LayerRole::TilesOfValues, "first_object": first_object + 1, "last_object": self.objects.len() }),
        );
        self.layers.push(layer);
    }

    pub fn add_background(&mut self, level: &Value, project_name: &str) -> Result<(), String> {
        let (Some(path), placing) = (level["bgRelPath"].as_str(), &level["__bgPos"]) else { return Ok(()) };
        let picture = load_rgba(self.reader, &resolve_relative(project_name, path)?)?;
        let whole = DVec2::new(picture.width().into(), picture.height().into());
        let (corner, mut size) =
            (point(&placing["cropRect"], 0).clamp(DVec2::ZERO, whole - 1.0), point(&placing["cropRect"], 2));
        size = if size.min_element() < 1.0 { whole } else { size }.min(whole - corner);
        let (id, offset) = if level.text("bgPos") == "Repeat" {
            // The copies are lined up on the pivot, and cut off at the level's edge.
            let pivot = level.pair("bgPivotX", "bgPivotY", 0.5);
            let (area, shift) = (
                self.size.min(DVec2::splat(8192.0)).as_uvec2(),
                ((whole - self.size) * pivot).rem_euclid(whole).as_uvec2(),
            );
            let at =
                |x, y| *picture.get_pixel((x + shift.x) % picture.width(), (y + shift.y) % picture.height());
            (self.tilesets.table.append(&image::RgbaImage::from_fn(area.x, area.y, at))?, DVec2::ZERO)
        } else {
            let [from, extent] = [corner, size].map(|pair| pair.round().as_uvec2());
            let id = self
                .tilesets
                .table
                .append(&imageops::crop_imm(&picture, from.x, from.y, extent.x, extent.y).to_image())?;
            let scale = Some(point(&placing["scale"], 0))
                .filter(|scale| scale.min_element() > 0.0)
                .unwrap_or(DVec2::ONE);
            self.tilesets.table.tiles[id as usize].iter_mut().for_each(|tile| tile.size = size * scale);
            (id, point(&placing["topLeftPx"], 0))
        };
        // No identifier has a space, so no other layer has this name.
        let content = LayerContent::Image { tile: id, repeats: [false; 2] };
        self.push(MapLayer { offset, content, ..MapLayer::named("background image") }, "image", 0);
        Ok(())
    }

    pub fn add_layer(&mut self, layer: &Value) -> Result<(), String> {
        let (name, rules) =
            (layer.text("__identifier"), definition(self.project, "layers", &layer["layerDefUid"]));
        let (grid, first_object) = (self.grid(layer.number("__gridSize", 0.0))?, self.objects.len());
        if grid.count.as_dvec2().element_product() > MAX_CELLS as f64 {
            return Err(format!("the map passes the limit of {MAX_CELLS} cells"));
        }
        let own = MapLayer {
            is_visible: layer.flag("visible", true),
            tint: Vec4::ONE.with_w(layer.number("__opacity", 1.0) as f32),
            offset: layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY", 0.0),
            parallax: 1.0 - rules.pair("parallaxFactorX", "parallaxFactorY", 0.0),
            grid: Some(grid),
            ..MapLayer::named(name)
        };
        match layer.text("__type") {
            "Entities" => {
                let content = self.add_entities(layer, &own, grid.cell.x)?;
                self.push(MapLayer { content, ..own }, "objects", first_object);
            }
            "IntGrid" => {
                let named = rules.list("intGridValues").iter().filter_map(|value| {
                    Some((
                        value["identifier"].as_str()?.to_owned(),
                        value["value"].as_u64().filter(|value| *value <= MAX_TILE_ID.into())? as u32,
                    ))
                });
                let content = LayerContent::Cells(values_of(layer, &grid)?);
                self.push(
                    MapLayer {
                        role: LayerRole::Values,
                        value_names: named.collect(),
                        content,
                        ..own.clone()
                    },
                    "values",
                    first_object,
                );
                if !layer["__tilesetDefUid"].is_null() {
                    let art = MapLayer::named(&format!("{name} tiles"));
                    let names = [&own.names[..], &art.names].concat();
                    let art = MapLayer {
                        name: art.name,
                        path: art.path,
                        key: art.key,
                        names,
                        role: LayerRole::TilesOfValues,
                        ..own
                    };
                    self.add_tiles(layer, rules, art, &grid)?;
                }
            }
            "Tiles" | "AutoLayer" => self.add_tiles(layer, rules, own, &grid)?,
            other => return Err(format!("the kind {other:?} is not supported")),
        }
        Ok(())
    }

    fn add_tiles(
        &mut self,
        layer: &Value,
        rules: &Value,
        mut own: MapLayer,
        grid: &Grid,
    ) -> Result<(), String> {
        let (mut cells, mut is_plain) = (Cells::default(), true);
        if let Some(layout) = self.tilesets.add(self.reader, &layer["__tilesetDefUid"])? {
            // A tile of another size than the grid's is placed in its cell by the layer's pivot.
            let shift = (grid.cell - f64::from(layout.side)) * rules.pair("tilePivotX", "tilePivotY", 0.0);
            for (order, tile) in (0..).zip(layer.list("gridTiles").iter().chain(layer.list("autoLayerTiles")))
            {
                let id = layout
                    .id_at(point(&tile["src"], 0).as_uvec2())
                    .filter(|id| self.tilesets.table.get(*id).is_some());
                let id = id.ok_or_else(|| {
                    format!(
                        "the tile at {} lies outside its tileset; has the image been made smaller?",
                        tile["px"]
                    )
                })?;
                let cell = id | [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y][tile.number("f", 0.0) as usize % 4];
                let (at, opacity) = (
                    point(&tile["px"], 0).clamp(-self.size - 4000.0, self.size + 4000.0),
                    tile.number("a", 1.0) as f32,
                );
                // A rule's stamp may reach past the level, where the editor does not show it.
                let corner = at + shift;
                if corner.cmpge(self.size).any() || (corner + f64::from(layout.side)).cmple(DVec2::ZERO).any()
                {
                    continue;
                }
                let place = grid.cell_at(at + grid.cell / 2.0);
                let stack = own.stacks.entry(place).or_default();
                is_plain &= stack.is_empty()
                    && at == grid.corner(place)
                    && opacity == 1.0
                    && f64::from(layout.side) == grid.cell.x;
                stack.push(StackedTile { order, cell, corner, opacity });
                cells.set(place, cell);
            }
        }
        if is_plain {
            own.stacks = Default::default();
        }
        self.push(MapLayer { content: LayerContent::Cells(cells), ..own }, "tiles", self.objects.len());
        Ok(())
    }
}

fn values_of(layer: &Value, grid: &Grid) -> Result<Cells, String> {
    let (mut cells, values, columns) =
        (Cells::default(), layer.list("intGridCsv"), layer.number("__cWid", 0.0).max(1.0) as usize);
    if values.len() != grid.count.element_product() as usize {
        let advice = "open the project in LDtk 1.0 or later, and save it again";
        return Err(format!(
            "it has {} values, where its size makes {}; {advice}",
            values.len(),
            grid.count.element_product()
        ));
    }
    for (index, value) in values.iter().enumerate() {
        let whole = value.as_u64().filter(|value| *value <= MAX_TILE_ID.into());
        let whole = whole
            .ok_or_else(|| format!("the value {value} is not a whole number from 0 to {MAX_TILE_ID}"))?;
        cells.set(ivec2((index % columns) as i32, (index / columns) as i32), whole as u32);
    }
    Ok(cells)
}
