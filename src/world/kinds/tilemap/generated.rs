//! Maps that a script makes from a sheet or a tileset. They are empty: their cells are all the entity's changes.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use serde::Deserialize;

use super::{Cells, Grid, LayerContent, LayerRole, MapLayer, Orientation, Tile, TileMap};
use crate::world::assets::{AssetTable, NO_ASSET};

#[derive(Clone, Deserialize, PartialEq)]
pub struct MapSpec {
    columns: i32,
    rows: i32,
    /// The size of a cell. It defaults to that of a tile.
    tile_width: Option<f64>,
    tile_height: Option<f64>,
    layers: Vec<String>,
    terrains: Vec<MaskedTerrain>,
    /// It is an `ms.grid`.
    holds_costs: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
struct MaskedTerrain {
    name: String,
    /// Each tile's id and mask.
    tiles: Vec<(u32, u8)>,
}

impl MapSpec {
    pub(super) fn build(&self, assets: &AssetTable, asset: u32) -> TileMap {
        let tileset = assets.content(asset).and_then(|content| content.downcast_ref::<TileMap>());
        let size = if asset == NO_ASSET { DVec2::ONE } else { assets.size(asset) };
        let frames = || {
            let frames = (0..=assets.entries[asset as usize].last_frame).filter(|_| asset != NO_ASSET);
            [None]
                .into_iter()
                .chain(frames.map(|picture| Some(Tile { picture, size, ..Tile::default() })))
                .collect()
        };
        let mut terrains = tileset.map(|tileset| Arc::clone(&tileset.terrains)).unwrap_or_default();
        for MaskedTerrain { name, tiles } in &self.terrains {
            Arc::make_mut(&mut terrains).add_masked(name.clone(), tiles);
        }
        let layer = |name: &String| MapLayer {
            role: match asset {
                _ if self.holds_costs => LayerRole::Costs,
                NO_ASSET => LayerRole::Values,
                _ => LayerRole::Tiles,
            },
            content: LayerContent::Cells(Cells::default()),
            ..MapLayer::named(name)
        };
        let grid = Grid {
            orientation: tileset.map_or(Orientation::ORTHOGONAL, |tileset| tileset.grid.orientation),
            count: IVec2::new(self.columns, self.rows),
            cell: DVec2::new(self.tile_width.unwrap_or(size.x), self.tile_height.unwrap_or(size.y)),
        };
        let tiles = tileset.map_or_else(frames, |tileset| Arc::clone(&tileset.tiles));
        TileMap { terrains, ..TileMap::new(grid, tiles, self.layers.iter().map(layer).collect()) }
    }
}
