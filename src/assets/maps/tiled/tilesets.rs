//! A map's tiles: their images, animations, collision shapes and properties.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use glam::{DAffine2, DVec2, IVec2, UVec2, dvec2, uvec2};
use image::RgbaImage;
use serde_json::{Value, json};

use super::solids::{is_one_way, object_transform, outline_of};
use super::{cells, properties, terrain_sets};
use crate::assets::images::{apply_color_key, decode_rgba, flat_normals, load_rgba};
use crate::assets::maps::document::{Members, color, parse};
use crate::assets::maps::tiles::TileTable;
use crate::assets::reader::{Reader, resolve_relative};
use crate::world::kinds::tilemap::autotile::Terrains;
use crate::world::{Grid, Orientation, Tile};

#[derive(Default)]
pub struct Tiles {
    /// The map's asset name.
    map: String,
    pub table: TileTable,
    pub terrains: Terrains,
    /// The first global id of each external tileset, by asset name.
    first_ids: HashMap<String, u32>,
}

impl Tiles {
    pub fn for_map(name: &str) -> Self {
        Self { map: name.to_owned(), ..Self::default() }
    }

    /// Adds a tileset that the file `owner` embeds or refers to, and returns its first global id. A template's tileset
    /// is appended after the map's own, unless the map already has it.
    pub fn add(
        &mut self,
        reader: &mut Reader,
        owner: &str,
        entry: &Value,
        is_of_template: bool,
    ) -> Result<u32, String> {
        let first = if is_of_template { self.table.next_id() } else { entry.number("firstgid", 1.0) as u32 };
        let Some(source) = entry["source"].as_str() else {
            return self.add_set(reader, owner, entry, first).map(|()| first);
        };
        let name = resolve_relative(owner, source)?;
        if let Some(known) = self.first_ids.get(&name).filter(|_| is_of_template) {
            return Ok(*known);
        }
        reader.load(&name, |reader, bytes| self.add_set(reader, &name, &parse(bytes)?, first))?;
        self.first_ids.insert(name, first);
        Ok(first)
    }

    /// Adds an image layer's image as an extra tile, and returns its id.
    pub fn add_image(&mut self, reader: &mut Reader, owner: &str, holder: &Value) -> Result<u32, String> {
        self.table.append(&image_of(reader, owner, holder)?)
    }

    pub fn add_set(
        &mut self,
        reader: &mut Reader,
        owner: &str,
        set: &Value,
        first: u32,
    ) -> Result<(), String> {
        let model = Tile {
            offset: set["tileoffset"].pair("x", "y", 0.0),
            alignment: alignment(set.text("objectalignment")),
            fills_cell: set.text("tilerendersize") == "grid",
            keeps_aspect_ratio: set.text("fillmode") == "preserve-aspect-fit",
            ..Tile::default()
        };
        let whole =
            |value: &Value, key: &str, default: u32| value.number(key, default.into()).min(65_536.0) as u32;
        if !set.text("image").is_empty() {
            let sheet = image_of(reader, owner, set)?;
            let size = uvec2(whole(set, "tilewidth", 1), whole(set, "tileheight", 1)).max(UVec2::ONE);
            let (margin, spacing) = (whole(set, "margin", 0), whole(set, "spacing", 0));
            let grid = (UVec2::from(sheet.dimensions()) + spacing).saturating_sub(UVec2::splat(margin))
                / (size + spacing);
            // Ids follow the column count that the tileset was saved with, even if the image has been resized since.
            let columns = Some(whole(set, "columns", 0)).filter(|columns| *columns > 0).unwrap_or(grid.x);
            for place in
                (0..grid.y).flat_map(|row| (0..grid.x.min(columns)).map(move |column| uvec2(column, row)))
            {
                let id = first.saturating_add(place.y * columns + place.x);
                self.table.put(id, &sheet, [place * (size + spacing) + margin, size], model.clone())?;
            }
        }
        for tile in tiles_of(set).iter() {
            let id_of = |value: &Value, key: &str| first.saturating_add(value.number(key, 0.0) as u32);
            let id = id_of(tile, "id");
            if !tile.text("image").is_empty() {
                let picture = image_of(reader, owner, tile)?;
                let corner = uvec2(whole(tile, "x", 0), whole(tile, "y", 0));
                let size =
                    uvec2(whole(tile, "width", picture.width()), whole(tile, "height", picture.height()));
                self.table.put(id, &picture, [corner, size], model.clone())?;
            }
            if let Some(Some(own)) = self.table.tiles.get_mut(id as usize) {
                let step = |frame: &Value| {
                    (id_of(frame, "tileid"), frame.number("duration", 100.0).max(0.0) / 1000.0)
                };
                own.animation = tile.list("animation").iter().map(step).collect();
                own.is_one_way = is_one_way(&properties::of(tile));
                own.classes.extend(Some(tile.class().to_owned()).filter(|class| !class.is_empty()));
                own.sort_offset = properties::of(tile).get("sort_offset").and_then(Value::as_f64);
                let projection = collision_projection(set, own.size);
                let solid = |object: &Value| {
                    let outline = outline_of(object, own.is_one_way || is_one_way(&properties::of(object)))?;
                    let place =
                        object_transform(object, projection.transform_point2(object.pair("x", "y", 0.0)));
                    Some(outline.transformed(place * DAffine2::from_mat2(projection.matrix2)))
                };
                // Parsing TMX puts the collision object group in the tile's "layers".
                let groups = tile.list("layers").iter().chain([&tile["objectgroup"]]);
                own.solids = groups.flat_map(|group| group.list("objects")).filter_map(solid).collect();
            }
            let properties = properties::of_other_file(tile, owner, &self.map);
            self.table
                .metadata
                .insert(id.to_string(), json!({ "type": tile.class(), "properties": properties }));
        }
        terrain_sets::add(&mut self.terrains, set, &tiles_of(set), |index| {
            Some(first.saturating_add(index)).filter(|id| self.table.get(*id).is_some())
        })
    }
}

/// A tileset's tile entries. Tiled's exporter for version 1.1 keys them by id, and stores their properties separately.
fn tiles_of(set: &Value) -> Cow<'_, [Value]> {
    let by_id = |key| set[key].as_object().into_iter().flatten().filter(|(_, value)| value.is_object());
    let mut tiles: BTreeMap<&String, Value> = by_id("tiles").map(|(id, tile)| (id, tile.clone())).collect();
    by_id("tileproperties")
        .for_each(|(id, properties)| tiles.entry(id).or_default()["properties"] = properties.clone());
    tiles.iter_mut().for_each(|(id, tile)| tile["id"] = id.as_str().into());
    if tiles.is_empty() { set.list("tiles").into() } else { tiles.into_values().collect() }
}

/// In a tileset with an isometric grid, collision shapes use that grid's axes, at the bottom of each tile.
fn collision_projection(set: &Value, size: DVec2) -> DAffine2 {
    if set["grid"].text("orientation") != "isometric" {
        return DAffine2::IDENTITY;
    }
    let cell = set["grid"].pair("width", "height", 1.0).max(DVec2::ONE);
    let grid = Grid { orientation: Orientation::Isometric, count: IVec2::ONE, cell };
    DAffine2::from_translation(dvec2(0.0, size.y - cell.y)) * grid.projection()
}

fn image_of(reader: &mut Reader, owner: &str, holder: &Value) -> Result<RgbaImage, String> {
    let mut picture = match holder
        .text("image")
        .strip_prefix("data:")
        .and_then(|rest| rest.split_once(";base64,"))
    {
        Some((_, digits)) => cells::from_base64(digits)
            .map_err(|error| error.to_string())
            .and_then(|bytes| decode_rgba(&bytes))
            .map(|picture| if reader.normal_map_suffix.is_some() { flat_normals(&picture) } else { picture })
            .map_err(|problem| format!("in an image that it holds, {problem}"))?,
        None => load_rgba(reader, &resolve_relative(owner, holder.text("image"))?)?,
    };
    color(holder.text("transparentcolor"))
        .inspect(|[red, green, blue, _]| apply_color_key(&mut picture, [*red, *green, *blue]));
    Ok(picture)
}

fn alignment(name: &str) -> Option<DVec2> {
    let fraction = |low: &str, high: &str| {
        if name.contains(low) {
            0.0
        } else if name.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    (!matches!(name, "" | "unspecified")).then(|| dvec2(fraction("left", "right"), fraction("top", "bottom")))
}
