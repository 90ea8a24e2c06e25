//! Automatic tiling: picks each cell's tile so that it joins its neighbours.
//!
//! Nothing is stored but tiles. A cell's terrain is read back from its tile, so painting works as well on a loaded map.
//!
//! - In a *blob* or *edge* terrain, a cell has one terrain, and its tile follows from which of its eight neighbours have
//!   the same. That mask has a bit for each, clockwise from north.
//! - In a *corner* set, terrains belong to the corners. Painting a cell sets its four, which its neighbours share.
//!
//! Where a set has no tile that fits, the one with the fewest wrong sides is used.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap as HashMap;

use super::cells::CellArea;
use super::tile::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_ID};

/// What a script can paint, besides a tile: `TERRAIN` plus a terrain's index, `ERASE` or `KEEP`.
pub const TERRAIN: u32 = 1 << 27;
pub const ERASE: u32 = TERRAIN + NO_TERRAIN as u32;
pub const KEEP: u32 = ERASE + 1;

const NO_TERRAIN: u16 = u16::MAX;
const EDGES: u8 = 0b0101_0101;
const NEIGHBOURS: [IVec2; 8] = [
    ivec2(0, -1),
    ivec2(1, -1),
    ivec2(1, 0),
    ivec2(1, 1),
    ivec2(0, 1),
    ivec2(-1, 1),
    ivec2(-1, 0),
    ivec2(-1, -1),
];
/// In the order of a Wang id's corners.
const CORNERS: [IVec2; 4] = [ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(0, 0)];

#[derive(Clone, Copy, PartialEq)]
pub enum SetKind {
    Corner,
    Edge,
    Blob,
}

/// A tile of a terrain set, perhaps flipped.
#[derive(Clone, Copy)]
pub struct WangTile {
    pub cell: u32,
    /// The colour of each edge and corner, clockwise from the top. They count from 1, and 0 is none.
    pub colors: [u8; 8],
    /// How often it is picked among those that fit equally well.
    pub weight: f64,
}

impl WangTile {
    /// The same tile with these of Tiled's flips, of which the diagonal one comes first.
    pub fn flipped(mut self, flips: u32) -> Self {
        for (flip, axis) in [(FLIP_DIAGONAL, 6), (FLIP_X, 8), (FLIP_Y, 4)] {
            if flips & flip != 0 {
                self.colors = std::array::from_fn(|side| self.colors[(8 + axis - side) % 8]);
            }
        }
        Self { cell: self.cell | flips, ..self }
    }

    fn mask(&self, color: u8) -> u8 {
        (0..8).map(|side| u8::from(self.colors[side] == color) << side).sum()
    }

    fn corners(&self) -> [u8; 4] {
        [1, 3, 5, 7].map(|side| self.colors[side])
    }
}

#[derive(Clone)]
enum Terrain {
    /// The tiles for each mask. With `runs_off_map`, what lies beyond the map's edge counts as a neighbour.
    Joined {
        by_mask: Vec<Vec<WangTile>>,
        runs_off_map: bool,
    },
    Corner {
        set: usize,
        color: u8,
    },
}

#[derive(Clone, Default)]
struct CornerSet {
    tiles: Vec<WangTile>,
    by_corners: HashMap<[u8; 4], Vec<WangTile>>,
    corners_of: HashMap<u32, [u8; 4]>,
}

#[derive(Clone, Default)]
pub struct Terrains {
    pub names: Vec<String>,
    terrains: Vec<Terrain>,
    corner_sets: Vec<CornerSet>,
    /// By tile id: the terrain that it mostly shows.
    of_tiles: Vec<u16>,
}

/// Drops each corner that lacks one of the edges beside it. 47 masks remain.
pub fn blob_mask(mask: u8) -> u8 {
    mask & (EDGES | mask.rotate_left(1) & mask.rotate_right(1))
}

fn best_fits<'a>(
    tiles: impl Iterator<Item = &'a WangTile> + Clone,
    faults: impl Fn(&WangTile) -> u32,
) -> Vec<WangTile> {
    let fewest = tiles.clone().map(&faults).min();
    tiles.filter(|tile| Some(faults(tile)) == fewest).copied().collect()
}

/// Keeps the present tile if it fits. Otherwise the choice depends only on the place, so it is the same in every run.
fn pick(choices: &[WangTile], present: u32, place: IVec2) -> u32 {
    match choices {
        [] => present,
        [only] => only.cell,
        _ if choices.iter().any(|tile| tile.cell == present) => present,
        _ => {
            let seed = (place.x as u32 as u64) << 32 | place.y as u32 as u64;
            let mut left = fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)).f64()
                * choices.iter().map(|tile| tile.weight).sum::<f64>();
            let is_picked = |tile: &&WangTile| {
                left -= tile.weight;
                left < 0.0
            };
            choices.iter().find(is_picked).unwrap_or(&choices[0]).cell
        }
    }
}

impl Terrains {
    pub fn is_empty(&self) -> bool {
        self.terrains.is_empty()
    }

    /// The index of the terrain that a cell's tile mostly shows.
    #[inline]
    pub fn of(&self, cell: u32) -> Option<usize> {
        self.of_tiles
            .get((cell & TILE_ID) as usize)
            .filter(|index| **index != NO_TERRAIN)
            .map(|index| usize::from(*index))
    }

    /// The same, for a terrain whose tiles follow from their neighbours.
    pub fn joined(&self, cell: u32) -> Option<usize> {
        self.of(cell).filter(|index| matches!(self.terrains[*index], Terrain::Joined { .. }))
    }

    /// A tile that is in several sets belongs to the first.
    fn claim(&mut self, cell: u32, terrain: usize) {
        let id = (cell & TILE_ID) as usize;
        self.of_tiles.resize(self.of_tiles.len().max(id + 1), NO_TERRAIN);
        self.of_tiles[id] = self.of_tiles[id].min(terrain as u16);
    }

    /// Adds a terrain whose tiles are given by their masks, as on a 47-tile sheet.
    pub fn add_masked(&mut self, name: String, tiles: &[(u32, u8)]) {
        let wang = |&(cell, mask): &(u32, u8)| WangTile {
            cell,
            colors: std::array::from_fn(|side| mask >> side & 1),
            weight: 1.0,
        };
        let has_corners = tiles.iter().any(|(_, mask)| mask & !EDGES != 0);
        self.add_joined(&Vec::from_iter(tiles.iter().map(wang)), 1, has_corners);
        self.names.push(name);
    }

    fn add_joined(&mut self, tiles: &[WangTile], color: u8, has_corners: bool) {
        tiles.iter().for_each(|tile| self.claim(tile.cell, self.terrains.len()));
        let fits = |mask: u8| {
            let wanted = if has_corners { blob_mask(mask) } else { mask & EDGES };
            // A wrong edge shows more than all the corners.
            best_fits(tiles.iter(), |tile| {
                let wrong = tile.mask(color) ^ wanted;
                (wrong & EDGES).count_ones() * 5 + wrong.count_ones()
            })
        };
        self.terrains
            .push(Terrain::Joined { by_mask: (0..=255).map(fits).collect(), runs_off_map: has_corners });
    }

    /// Adds one of Tiled's terrain sets, with a name for each colour.
    pub fn add_set(&mut self, kind: SetKind, names: Vec<String>, tiles: Vec<WangTile>) {
        let colors = 1..=names.len() as u8;
        let most_shown = |tile: &WangTile, ground: u8| {
            let shown = colors.clone().filter(|color| tile.mask(*color) != 0);
            // A tie goes to the earlier colour, so that the cells around a painted one stay what they were.
            shown.rev().max_by_key(|color| (*color != ground, tile.mask(*color).count_ones()))
        };
        if kind == SetKind::Corner {
            let (first, mut set) = (self.terrains.len(), CornerSet::default());
            for tile in &tiles {
                most_shown(tile, 0).inspect(|color| self.claim(tile.cell, first + usize::from(color - 1)));
                set.by_corners.entry(tile.corners()).or_default().push(*tile);
                set.corners_of.insert(tile.cell, tile.corners());
            }
            self.terrains.extend(colors.map(|color| Terrain::Corner { set: self.corner_sets.len(), color }));
            self.corner_sets.push(CornerSet { tiles, ..set });
        } else {
            // Of several colours, one is the ground that the others lie on. It has the fewest shapes of its own.
            let shapes = |color: &u8| {
                tiles
                    .iter()
                    .map(|tile| tile.mask(*color))
                    .filter(|mask| *mask != 0 && blob_mask(*mask) == *mask)
                    .count()
            };
            let ground = colors.clone().min_by_key(shapes).filter(|_| names.len() > 1).unwrap_or(0);
            for color in colors.clone() {
                let own = tiles.iter().filter(|tile| most_shown(tile, ground) == Some(color));
                self.add_joined(&Vec::from_iter(own.copied()), color, kind == SetKind::Blob);
            }
        }
        self.names.extend(names);
    }

    /// Paints `cells`, which cover `window`. `paint` has a value for each, and is `KEEP` within two cells of the edge.
    pub fn paint(&self, window: CellArea, cells: &mut [u32], paint: &[u32], map: CellArea) {
        let mut corner_sets = Vec::new();
        let mut terrains = vec![NO_TERRAIN; cells.len()];
        for ((cell, terrain), &paint) in cells.iter_mut().zip(&mut terrains).zip(paint) {
            *cell = match paint {
                ERASE => 0,
                TERRAIN..=KEEP => *cell,
                tile => tile,
            };
            *terrain = if (TERRAIN..ERASE).contains(&paint) {
                paint as u16
            } else {
                self.of(*cell).map_or(NO_TERRAIN, |index| index as u16)
            };
            match self.terrains.get(usize::from(*terrain)) {
                Some(Terrain::Corner { set, .. }) if !corner_sets.contains(set) => corner_sets.push(*set),
                _ => {}
            }
        }
        let steps = NEIGHBOURS.map(|step| (step.y * window.size.x + step.x) as isize);
        let (beside, interior) =
            (|index: usize, side: usize| index.wrapping_add_signed(steps[side]), map.grown(-1));
        for place in window.grown(-1).places() {
            let index = window.index_of(place);
            let Some(Terrain::Joined { by_mask, runs_off_map }) =
                self.terrains.get(usize::from(terrains[index]))
            else {
                continue;
            };
            let is_touched = match paint[index] {
                KEEP => (0..8).any(|side| paint[beside(index, side)] != KEEP),
                own => (TERRAIN..ERASE).contains(&own),
            };
            if is_touched {
                let mut mask = (0..8)
                    .map(|side| usize::from(terrains[beside(index, side)] == terrains[index]) << side)
                    .sum::<usize>();
                if *runs_off_map && map.contains(place) && !interior.contains(place) {
                    mask |= (0..8)
                        .map(|side| usize::from(!map.contains(place + NEIGHBOURS[side])) << side)
                        .sum::<usize>();
                }
                cells[index] = pick(&by_mask[mask], cells[index], place);
            }
        }
        corner_sets.into_iter().for_each(|set| self.paint_corners(set, window, cells, paint));
    }

    fn paint_corners(&self, set_index: usize, window: CellArea, cells: &mut [u32], paint: &[u32]) {
        let color_of = |paint: u32| match self.terrains.get(paint.wrapping_sub(TERRAIN) as usize) {
            Some(Terrain::Corner { set, color }) if *set == set_index => Some(*color),
            _ => (paint == ERASE).then_some(0),
        };
        // By the cell whose top left it is. Where two colours are painted at once, the later in the set wins.
        let mut painted = vec![None; cells.len()];
        for place in window.grown(-2).places() {
            if let color @ Some(_) = color_of(paint[window.index_of(place)]) {
                for corner in CORNERS.map(|corner| window.index_of(place + corner)) {
                    painted[corner] = color.max(painted[corner]);
                }
            }
        }
        let set = &self.corner_sets[set_index];
        for place in window.grown(-1).places() {
            let (index, changed) =
                (window.index_of(place), CORNERS.map(|corner| painted[window.index_of(place + corner)]));
            let (is_painted, old) = (color_of(paint[index]).is_some(), set.corners_of.get(&cells[index]));
            if changed == [None; 4]
                || !is_painted && (paint[index] != KEEP || old.is_none() && cells[index] != 0)
            {
                continue;
            }
            let wanted: [u8; 4] =
                std::array::from_fn(|at| changed[at].or(old.map(|old| old[at])).unwrap_or(0));
            cells[index] = match set.by_corners.get(&wanted) {
                _ if wanted == [0; 4] => 0,
                Some(fitting) => pick(fitting, cells[index], place),
                None if cells[index] == 0 && !is_painted => 0,
                None => {
                    let faults = |tile: &WangTile| {
                        (0..4)
                            .map(|at| {
                                u32::from(tile.corners()[at] != wanted[at])
                                    * (1 + u32::from(changed[at].is_some()))
                            })
                            .sum()
                    };
                    pick(&best_fits(set.tiles.iter(), faults), cells[index], place)
                }
            };
        }
    }
}
