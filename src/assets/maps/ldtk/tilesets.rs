//! A project's tilesets, each of which is read only if the level uses it.
//!
//! Every tileset has its range of ids whether it is read or not, so a tile has the same id in every level.

use std::collections::{HashMap, HashSet};

use glam::{UVec2, uvec2};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use super::definition;
use crate::assets::images::load_rgba;
use crate::assets::maps::document::Members;
use crate::assets::maps::tiles::TileTable;
use crate::assets::reader::{Reader, resolve_relative};
use crate::world::Tile;
use crate::world::kinds::tilemap::MAX_TILE_ID;

pub struct Tilesets<'a> {
    project: &'a Value,
    name: &'a str,
    pub table: TileTable,
    /// Of the tiles that layers use.
    pub largest_side: f64,
    /// By uid.
    pictures: HashMap<String, RgbaImage>,
    cut_up: HashSet<String>,
    /// The pictures that were added for entities and fields, by what they show.
    extras: HashMap<String, u32>,
}

/// Where a tileset's tiles are in its image.
pub struct Layout {
    first_id: u32,
    count: UVec2,
    pub side: u32,
    padding: u32,
    spacing: u32,
}

impl Layout {
    fn of(project: &Value, set: &Value) -> Self {
        let whole = |set: &Value, key: &str| set.number(key, 0.0).clamp(0.0, 65_535.0) as u32;
        let count_of = |set: &Value| {
            let pitch = (whole(set, "tileGridSize") + whole(set, "spacing")).max(1);
            uvec2(whole(set, "pxWid"), whole(set, "pxHei"))
                .map(|side| side.saturating_sub(2 * whole(set, "padding")).div_ceil(pitch))
        };
        let earlier = project["defs"].list("tilesets").iter().take_while(|other| other["uid"] != set["uid"]);
        let first_id = earlier.fold(1u32, |id, other| id.saturating_add(count_of(other).element_product()));
        Self {
            first_id,
            count: count_of(set),
            side: whole(set, "tileGridSize").max(1),
            padding: whole(set, "padding"),
            spacing: whole(set, "spacing"),
        }
    }

    /// The id of the tile whose top left is at this pixel.
    pub fn id_at(&self, corner: UVec2) -> Option<u32> {
        let place = corner.saturating_sub(UVec2::splat(self.padding)) / (self.side + self.spacing);
        place.cmplt(self.count).all().then(|| self.first_id.saturating_add(place.y * self.count.x + place.x))
    }
}

impl<'a> Tilesets<'a> {
    pub fn of(project: &'a Value, name: &'a str) -> Self {
        let mut table = TileTable::default();
        table.tiles.resize(Layout::of(project, &Value::Null).first_id.min(MAX_TILE_ID + 1) as usize, None);
        Self {
            project,
            name,
            table,
            largest_side: 0.0,
            pictures: HashMap::new(),
            cut_up: HashSet::new(),
            extras: HashMap::new(),
        }
    }

    /// Returns false for a tileset that has no file, such as the editor's own icons.
    fn read(&mut self, reader: &mut Reader, uid: &Value) -> Result<bool, String> {
        let path = definition(self.project, "tilesets", uid)["relPath"].as_str();
        if let Some(path) = path.filter(|_| !self.pictures.contains_key(&uid.to_string())) {
            self.pictures.insert(uid.to_string(), load_rgba(reader, &resolve_relative(self.name, path)?)?);
        }
        Ok(path.is_some())
    }

    /// Adds every tile of a layer's tileset. Returns `None` if it has no file.
    pub fn add(&mut self, reader: &mut Reader, uid: &Value) -> Result<Option<Layout>, String> {
        if !self.read(reader, uid)? {
            return Ok(None);
        }
        let set = definition(self.project, "tilesets", uid);
        let (layout, picture) = (Layout::of(self.project, set), &self.pictures[&uid.to_string()]);
        if self.cut_up.insert(uid.to_string()) {
            self.largest_side = self.largest_side.max(layout.side.into());
            if layout.side > 4000 {
                return Err("a tileset's grid size may be 4000 at most".to_owned());
            }
            for index in 0..layout.count.element_product() {
                let corner = uvec2(index % layout.count.x, index / layout.count.x)
                    * (layout.side + layout.spacing)
                    + layout.padding;
                if corner.cmplt(picture.dimensions().into()).all() {
                    // The last column and row may be cut short by the image's edge.
                    let mut tile = RgbaImage::new(layout.side, layout.side);
                    imageops::replace(
                        &mut tile,
                        &*imageops::crop_imm(picture, corner.x, corner.y, layout.side, layout.side),
                        0,
                        0,
                    );
                    let whole = [UVec2::ZERO, UVec2::splat(layout.side)];
                    self.table.put(layout.first_id.saturating_add(index), &tile, whole, Tile::default())?;
                }
            }
            self.describe(set, layout.first_id);
        }
        Ok(Some(layout))
    }

    /// A tile's type is its first enum tag. Its properties are its tags, and its custom data as `data`.
    fn describe(&mut self, set: &Value, first_id: u32) {
        let tags = set.list("enumTags").iter().flat_map(|tag| {
            tag.list("tileIds").iter().map(move |index| (index, tag.text("enumValueId"), None))
        });
        let notes = set.list("customData").iter().map(|note| (&note["tileId"], "data", Some(&note["data"])));
        for (index, key, note) in tags.chain(notes) {
            let id = first_id.saturating_add(index.as_u64().unwrap_or(0) as u32);
            if let Some(Some(tile)) = self.table.tiles.get_mut(id as usize) {
                tile.classes.extend(note.is_none().then(|| key.to_owned()));
                let class = tile.classes.first().cloned().unwrap_or_default();
                let metadata = self
                    .table
                    .metadata
                    .entry(id.to_string())
                    .or_insert(json!({ "type": class, "properties": {} }));
                metadata["properties"][key] = note.cloned().unwrap_or(true.into());
            }
        }
    }

    /// Adds a rectangle of a tileset as a tile, after `reshape`, which `key` must describe. `None` if there is no file.
    pub fn add_rectangle(
        &mut self,
        reader: &mut Reader,
        rectangle: &Value,
        key: &str,
        reshape: impl FnOnce(RgbaImage) -> RgbaImage,
    ) -> Result<Option<u32>, String> {
        let (uid, key) = (&rectangle["tilesetUid"], format!("{rectangle} {key}"));
        if !self.extras.contains_key(&key) && self.read(reader, uid)? {
            let [corner, size] = [("x", "y"), ("w", "h")].map(|(x, y)| rectangle.pair(x, y, 0.0).as_uvec2());
            let part =
                imageops::crop_imm(&self.pictures[&uid.to_string()], corner.x, corner.y, size.x, size.y)
                    .to_image();
            if !part.is_empty() {
                self.extras.insert(key.clone(), self.table.append(&reshape(part))?);
            }
        }
        Ok(self.extras.get(&key).copied())
    }
}
