//! The tiles of a map that is being loaded, with their images.

use glam::UVec2;
use image::RgbaImage;
use serde_json::{Map, Value};

use crate::assets::atlas::BorderedImage;
use crate::assets::images::extrude;
use crate::world::kinds::tilemap::MAX_TILE_ID;
use crate::world::{Fit, Tile};

const MAX_TILES: usize = 1 << 18;
const MAX_BYTES: usize = 1 << 30;

#[derive(Default)]
pub struct TileTable {
    /// By global id.
    pub tiles: Vec<Option<Tile>>,
    pub images: Vec<BorderedImage>,
    /// By global id, for those that have a type or properties.
    pub metadata: Map<String, Value>,
    bytes: usize,
}

impl TileTable {
    pub fn next_id(&self) -> u32 {
        self.tiles.len().max(1) as u32
    }

    pub fn get(&self, id: u32) -> Option<&Tile> {
        self.tiles.get(id as usize)?.as_ref()
    }

    /// Adds the part of a picture that has this corner and size.
    pub fn put(
        &mut self,
        id: u32,
        picture: &RgbaImage,
        [corner, size]: [UVec2; 2],
        model: Tile,
    ) -> Result<(), String> {
        if id > MAX_TILE_ID || self.images.len() >= MAX_TILES || self.bytes > MAX_BYTES {
            return Err(format!(
                "a map may have {MAX_TILES} different tiles, of 1 GB in all, with ids up to {MAX_TILE_ID}"
            ));
        } else if size.min_element() == 0
            || corner.saturating_add(size).cmpgt(picture.dimensions().into()).any()
        {
            return Err(format!("its tile {id} lies outside its image"));
        }
        self.tiles.resize(self.tiles.len().max(id as usize + 1), None);
        self.tiles[id as usize] =
            Some(Tile { picture: self.images.len() as u32, size: size.as_dvec2(), ..model });
        self.bytes += size.element_product() as usize * 4;
        self.images.push(extrude(picture, corner, size, Fit::Stretch));
        Ok(())
    }

    /// Adds a whole picture as an extra tile, and returns its id.
    pub fn append(&mut self, picture: &RgbaImage) -> Result<u32, String> {
        let id = self.next_id();
        self.put(id, picture, [UVec2::ZERO, picture.dimensions().into()], Tile::default()).map(|()| id)
    }
}
