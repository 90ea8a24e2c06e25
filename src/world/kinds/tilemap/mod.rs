//! Tile maps. A loaded map is immutable and shared. Each entity that shows it keeps scripts' changes in an overlay.

pub mod autotile;
mod cells;
mod changes;
mod generated;
mod grid;
pub mod merging;
mod tile;
mod view;

use std::sync::Arc;

pub use cells::{CHUNK_SIDE, CellArea, Cells};
pub use changes::Changes;
use glam::{DAffine2, DVec2, IVec2, Vec4};
pub use grid::{Grid, Orientation};
use rustc_hash::FxHashMap as HashMap;
use serde::Deserialize;
pub use tile::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, Solid, TILE_ID, Tile};
pub use view::{
    LayerCells, MapView, cell, edit_changes, follow_asset, generated_size, map_and_view, map_of, paint,
    pixels_to_local, set_settings, sorts_tiles,
};

use crate::world::Blend;
use autotile::Terrains;

/// The limit on all of a map's layers together, and again on what scripts change of them.
pub const MAX_CELLS: usize = 1 << 26;
/// The limit on what is handled as one array: a layer of a map from code, a fill, or the area of a search.
pub const MAX_LAYER_CELLS: usize = 1 << 24;
pub const MAX_TILE_ID: u32 = 1 << 20;

pub struct TileMap {
    pub grid: Grid,
    /// By global id.
    pub tiles: Arc<[Option<Tile>]>,
    pub terrains: Arc<Terrains>,
    /// Flattened, with each group before the layers in it.
    pub layers: Vec<MapLayer>,
    pub parallax_origin: DVec2,
    /// The furthest that any tile extends beyond its cell.
    pub overhang: f64,
    /// Whether it has tile objects, or tiles that stand up from their cells.
    pub has_standing_tiles: bool,
}

/// How a script names some of a layer's cells.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(untagged)]
pub enum Selector {
    Id(u32),
    /// A terrain, a tile's class, or the name of an IntGrid value.
    Name(String),
}

/// What a layer's cells stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum LayerRole {
    Tiles,
    /// Numbers that are not drawn, as on LDtk's IntGrid layers.
    Values,
    /// The tiles that LDtk's rules made from a layer of values. They are never solid, since the values are.
    TilesOfValues,
    /// The costs of an `ms.grid`.
    Costs,
}

/// One of LDtk's tiles, which may share its cell with others, lie off the grid and be translucent.
#[derive(Clone, Copy)]
pub struct StackedTile {
    /// Its place in the layer's draw order.
    pub order: u32,
    pub cell: u32,
    /// Its top left, in the layer's pixels.
    pub corner: DVec2,
    pub opacity: f32,
}

/// A layer, with the properties that it inherits from its groups already applied.
#[derive(Clone)]
pub struct MapLayer {
    pub name: String,
    /// Its groups' names and its own, each after a slash. It is unique within the map.
    pub path: String,
    /// Its key in `MapView::changes`: its name, unless an earlier layer has that name.
    pub key: String,
    /// The names and paths of its groups, and its own.
    pub names: Vec<String>,
    /// `None` uses the entity's blend mode.
    pub blend: Option<Blend>,
    pub is_visible: bool,
    pub tint: Vec4,
    pub offset: DVec2,
    pub parallax: DVec2,
    pub content: LayerContent,
    pub role: LayerRole,
    /// `None` uses the map's.
    pub grid: Option<Grid>,
    /// For a layer of values: the names that some of them have.
    pub value_names: Vec<(String, u32)>,
    /// If any, these are drawn in place of the loaded cells, which then hold only the top tile of each stack.
    pub stacks: HashMap<IVec2, Vec<StackedTile>>,
}

impl MapLayer {
    /// A layer that is in no group.
    pub fn named(name: &str) -> Self {
        let (name, path) = (name.to_owned(), format!("/{name}"));
        Self { key: name.clone(), names: vec![name.clone(), path.clone()], name, path, ..Self::default() }
    }

    /// Whether it, or a group that it is in, has one of these names or paths.
    pub fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.names.contains(name))
    }

    /// Whether naming these layers makes it solid.
    pub fn is_solid_among(&self, names: &[String]) -> bool {
        self.role != LayerRole::TilesOfValues && self.is_among(names)
    }
}

impl Default for MapLayer {
    fn default() -> Self {
        let (tint, offset, parallax) = (Vec4::ONE, DVec2::ZERO, DVec2::ONE);
        let (name, path, key, names, blend) = Default::default();
        Self {
            name,
            path,
            key,
            names,
            blend,
            is_visible: true,
            tint,
            offset,
            parallax,
            content: LayerContent::Group,
            role: LayerRole::Tiles,
            grid: None,
            value_names: Vec::new(),
            stacks: HashMap::default(),
        }
    }
}

#[derive(Clone)]
pub enum LayerContent {
    Cells(Cells),
    /// The visible tile objects, and the collision outlines of all objects, each with its object's index.
    Objects(Vec<TileObject>, Vec<(u32, Solid)>),
    Image {
        tile: u32,
        repeats: [bool; 2],
    },
    Group,
}

#[derive(Clone)]
pub struct TileObject {
    /// Its index among all the map's objects, from 1.
    pub index: u32,
    pub cell: u32,
    /// From its tile's pixels to the layer's.
    pub place: DAffine2,
    /// Its sort key for drawing.
    pub depth: f64,
    pub opacity: f32,
}

impl TileMap {
    pub fn new(grid: Grid, tiles: Arc<[Option<Tile>]>, layers: Vec<MapLayer>) -> Self {
        let reach = |tile: &Tile| {
            let size = if tile.fills_cell { grid.cell } else { tile.size };
            size.max_element() - grid.cell.min_element()
                + (tile.offset * size / tile.size).abs().max_element()
        };
        let in_cells = |id: &usize| {
            !layers.iter().any(
                |layer| matches!(layer.content, LayerContent::Image { tile, .. } if tile as usize == *id),
            )
        };
        let overhang = (0..tiles.len())
            .filter(in_cells)
            .filter_map(|id| tiles[id].as_ref())
            .map(reach)
            .fold(0.0, f64::max)
            + if let Orientation::Oblique { skew, .. } = grid.orientation {
                skew.abs().max_element()
            } else {
                0.0
            };
        let has_standing_tiles = layers
            .iter()
            .any(|layer| matches!(&layer.content, LayerContent::Objects(shown, _) if !shown.is_empty()))
            || tiles.iter().flatten().any(|tile| tile.stands_up(&grid));
        Self {
            grid,
            tiles,
            terrains: Arc::default(),
            layers,
            parallax_origin: DVec2::ZERO,
            overhang,
            has_standing_tiles,
        }
    }

    pub fn grid_of<'a>(&'a self, layer: &'a MapLayer) -> &'a Grid {
        layer.grid.as_ref().unwrap_or(&self.grid)
    }

    /// The tile ids or values that a selector stands for on a layer.
    pub fn select(&self, layer: &MapLayer, selector: &Selector) -> Vec<u32> {
        match selector {
            Selector::Id(id) => vec![*id],
            Selector::Name(name) if layer.role == LayerRole::Values => {
                layer.value_names.iter().filter(|(own, _)| own == name).map(|(_, value)| *value).collect()
            }
            Selector::Name(name) => {
                let is_named = |id: &u32| {
                    self.terrains.of(*id).is_some_and(|index| self.terrains.names[index] == *name)
                        || self.tile(*id).is_some_and(|tile| tile.classes.contains(name))
                };
                (0..self.tiles.len() as u32).filter(is_named).collect()
            }
        }
    }

    /// Returns a test of whether a cell of a solid layer is solid. With no selectors, all but the empty cell are.
    pub fn solidity(&self, layer: &MapLayer, solid: Option<&[Selector]>) -> impl Fn(u32) -> bool + use<> {
        let (mut by_id, others) = (vec![false], solid.is_none());
        for id in solid.into_iter().flatten().flat_map(|selector| self.select(layer, selector)) {
            by_id.resize(by_id.len().max(id as usize + 1), false);
            by_id[id as usize] = true;
        }
        move |cell| by_id.get((cell & TILE_ID) as usize).copied().unwrap_or(others)
    }

    #[inline]
    pub fn tile(&self, cell: u32) -> Option<&Tile> {
        self.tiles.get((cell & TILE_ID) as usize)?.as_ref()
    }

    /// The image index that a tile shows after `age` seconds. Every animation frame is drawn at the tile's own
    /// size.
    #[inline]
    pub fn picture(&self, tile: &Tile, age: f64) -> Option<u32> {
        if tile.animation.is_empty() {
            return Some(tile.picture);
        }
        let mut left = (age + 1e-6) % tile.animation.iter().map(|(_, seconds)| seconds).sum::<f64>();
        let is_now = |(_, seconds): &&(u32, f64)| {
            left -= seconds;
            left < 0.0
        };
        tile.animation
            .iter()
            .find(is_now)
            .map_or(Some(tile), |(id, _)| self.tile(*id))
            .map(|frame| frame.picture)
    }
}
