//! Tile maps. A loaded map is immutable and shared. Each entity that shows it keeps scripts' changes in an overlay.

mod grid;
mod tile;

use std::collections::{HashMap, HashSet};

use glam::{DAffine2, DVec2, IVec2, Vec4};
pub use grid::{Grid, Orientation};
pub use tile::{FLIP_X, FLIP_Y, Solid, TILE_ID, Tile};

use crate::world::{Blend, Slot, World};

const CHUNK_BITS: i32 = 5;
pub const CHUNK_SIDE: i32 = 1 << CHUNK_BITS;
const CHUNK_CELLS: usize = 1 << (2 * CHUNK_BITS);

pub struct TileMap {
    pub grid: Grid,
    /// By global id.
    pub tiles: Vec<Option<Tile>>,
    /// Flattened, with each group before the layers in it.
    pub layers: Vec<MapLayer>,
    pub parallax_origin: DVec2,
    /// The furthest that any tile extends beyond its cell.
    pub overhang: f64,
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

/// A sparse grid of cells, in square chunks that are allocated only where a cell is set.
#[derive(Clone, Default)]
pub struct Cells {
    chunks: HashMap<IVec2, Box<[u32; CHUNK_CELLS]>>,
    /// The minimum and maximum coordinates of all cells that have been set.
    pub bounds: Option<[IVec2; 2]>,
}

impl Cells {
    fn locate(place: IVec2) -> (IVec2, usize) {
        let inside = place & ((1 << CHUNK_BITS) - 1);
        (place >> CHUNK_BITS, (inside.y << CHUNK_BITS | inside.x) as usize)
    }

    pub fn set(&mut self, place: IVec2, cell: u32) {
        if cell != 0 {
            let (chunk, index) = Self::locate(place);
            self.chunks.entry(chunk).or_insert_with(|| Box::new([0; CHUNK_CELLS]))[index] = cell;
            self.bounds =
                Some(self.bounds.map_or([place; 2], |[first, last]| [first.min(place), last.max(place)]));
        }
    }

    /// The first cell of each allocated chunk. A chunk is `CHUNK_SIDE` cells square.
    pub fn chunk_corners(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().map(|chunk| chunk * CHUNK_SIDE)
    }

    /// Returns a cell reader that caches the last chunk, so that neighbouring reads skip the hash lookup.
    pub fn cursor(&self) -> impl FnMut(IVec2) -> u32 {
        let mut last = (IVec2::MAX, None);
        move |place| {
            let (chunk, index) = Self::locate(place);
            if chunk != last.0 {
                last = (chunk, self.chunks.get(&chunk));
            }
            last.1.map_or(0, |cells| cells[index])
        }
    }
}

impl TileMap {
    pub fn new(grid: Grid, tiles: Vec<Option<Tile>>, layers: Vec<MapLayer>, parallax_origin: DVec2) -> Self {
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
        Self { grid, tiles, layers, parallax_origin, overhang }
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

/// One entity's state on top of its shared map.
#[derive(Clone, Default)]
pub struct MapView {
    /// The one layer or group that it shows, if not all.
    pub layer: Option<String>,
    /// The objects that have become entities, which the map therefore does not draw.
    pub hidden_objects: HashSet<u32>,
    /// The changed cells, by layer key. A cleared cell is `EMPTIED`, since 0 means unchanged.
    pub changes: HashMap<String, Cells>,
    pub age: f64,
    /// Incremented by every change.
    pub revision: u64,
}

pub const EMPTIED: u32 = !TILE_ID;

impl MapView {
    pub fn change(&mut self, layer: &str, place: IVec2, cell: u32) {
        self.revision += 1;
        self.changes
            .entry(layer.to_owned())
            .or_default()
            .set(place, if cell & TILE_ID == 0 { EMPTIED } else { cell });
    }

    pub fn forget_changes(&mut self) {
        self.revision += 1;
        self.changes.clear();
    }
}

pub fn map_of(world: &World, slot: Slot) -> Option<&TileMap> {
    world.assets.content(world.asset(slot))?.downcast_ref()
}

pub fn map_view(world: &mut World, slot: Slot) -> &mut MapView {
    world.components.map_views.entry(slot).or_default()
}

/// A cell's tile id and flip bits, with the entity's changes applied. `layer` is an index.
pub fn cell(world: &World, slot: Slot, layer: usize, place: IVec2) -> u32 {
    let Some(MapLayer { key, content: LayerContent::Cells(cells), .. }) =
        map_of(world, slot).and_then(|map| map.layers.get(layer))
    else {
        return 0;
    };
    let changes = world.components.map_views.get(&slot).and_then(|view| view.changes.get(key));
    match changes.map_or(0, |changes| changes.cursor()(place)) {
        0 => cells.cursor()(place),
        EMPTIED => 0,
        changed => changed,
    }
}
