//! A tile's definition, and the transforms that place its image and collision outlines in a cell or an object.

use glam::{DAffine2, DMat2, DVec2, Vec2Swizzles, dvec2};

use super::{Grid, Orientation};
use crate::world::entity::transform::compose;

/// The mask of a cell's tile id. The other bits say how the tile is flipped and rotated.
pub const TILE_ID: u32 = 0x0fff_ffff;
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
/// On a hexagonal map, this means a rotation of 60 degrees instead.
pub const FLIP_DIAGONAL: u32 = 1 << 29;
const ROTATE_120: u32 = 1 << 28;

#[derive(Clone, Default)]
pub struct Tile {
    /// Its index among the map's images.
    pub picture: u32,
    pub size: DVec2,
    pub offset: DVec2,
    /// Its anchor when it is used as an object.
    pub alignment: Option<DVec2>,
    /// In a cell, it is drawn at the cell's size instead of its own.
    pub fills_cell: bool,
    /// It keeps its aspect ratio when drawn at another size.
    pub keeps_aspect_ratio: bool,
    /// The frames: a tile id and a duration in seconds.
    pub animation: Vec<(u32, f64)>,
    /// The outlines from Tiled's collision editor, relative to the tile's top left. With none, the whole tile is solid.
    pub solids: Vec<Solid>,
    pub is_one_way: bool,
    /// Its class in Tiled, or its enum tags in LDtk.
    pub classes: Vec<String>,
    /// How far below its cell it sorts with entities. A tile that has this always sorts.
    pub sort_offset: Option<f64>,
}

/// A collision outline.
#[derive(Clone)]
pub struct Solid {
    pub points: Vec<DVec2>,
    /// A polygon if true, and otherwise a polyline.
    pub is_closed: bool,
    pub is_one_way: bool,
}

impl Solid {
    pub fn rectangle(size: DVec2, is_one_way: bool) -> Self {
        let points = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size).into();
        Self { points, is_closed: true, is_one_way }
    }

    pub fn transformed(mut self, transform: DAffine2) -> Self {
        self.points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        self
    }
}

impl Tile {
    /// Whether it sorts with entities by default: it rises above its cell, or its author has said so.
    pub fn stands_up(&self, grid: &Grid) -> bool {
        self.sort_offset.is_some() || !self.fills_cell && self.size.y - self.offset.y > grid.cell.y
    }

    /// Whether it collides as exactly its cell.
    pub fn is_solid_square(&self, grid: &Grid) -> bool {
        let fits = self.size == grid.cell || self.fills_cell && !self.keeps_aspect_ratio;
        fits && self.solids.is_empty() && !self.is_one_way && self.offset == DVec2::ZERO
    }

    /// From the tile's pixels to a box, flipped as the bits of `cell` say.
    #[inline]
    pub fn in_box(&self, cell: u32, corner: DVec2, size: DVec2) -> DAffine2 {
        let middle = corner + size / 2.0;
        match cell & FLIP_DIAGONAL {
            0 => self.centred_transform(cell, middle, size, None),
            // A diagonal flip swaps the width and the height, and keeps the bottom left corner in place.
            _ => self.centred_transform(cell, middle + (size.y - size.x) / 2.0 * dvec2(1.0, 1.0), size, None),
        }
    }

    /// From the tile's pixels to the layer's. It is anchored at the bottom left of the cell whose top left is
    /// `corner`.
    #[inline]
    pub fn in_cell(&self, cell: u32, grid: &Grid, corner: DVec2) -> DAffine2 {
        let size = if self.fills_cell { grid.cell } else { self.size };
        let middle = |lying: DVec2| corner + dvec2(lying.x / 2.0, grid.cell.y - lying.y / 2.0);
        match grid.orientation {
            Orientation::Staggered { side, .. } if side > 0.0 => {
                let degrees = 60.0
                    * f64::from(u8::from(cell & FLIP_DIAGONAL != 0) + 2 * u8::from(cell & ROTATE_120 != 0));
                let turn = compose(DVec2::ZERO, degrees, DVec2::ONE, DVec2::ZERO).matrix2;
                self.centred_transform(cell & !FLIP_DIAGONAL, middle(size), size, Some(turn))
            }
            _ => self.centred_transform(
                cell,
                middle(if cell & FLIP_DIAGONAL == 0 { size } else { size.yx() }),
                size,
                None,
            ),
        }
    }

    #[inline]
    fn centred_transform(&self, cell: u32, middle: DVec2, size: DVec2, turn: Option<DMat2>) -> DAffine2 {
        let scale = if size == self.size { DVec2::ONE } else { size / self.size };
        let scale = if self.keeps_aspect_ratio { DVec2::splat(scale.min_element()) } else { scale };
        let mirror =
            dvec2(if cell & FLIP_X == 0 { 1.0 } else { -1.0 }, if cell & FLIP_Y == 0 { 1.0 } else { -1.0 });
        let (across, down) =
            if cell & FLIP_DIAGONAL == 0 { (DVec2::X, DVec2::Y) } else { (DVec2::Y, DVec2::X) };
        let axes = DMat2::from_cols(across * scale.x * mirror, down * scale.y * mirror);
        let axes = turn.map_or(axes, |turn| turn * axes);
        DAffine2::from_mat2_translation(axes, middle + self.offset * scale - axes * self.size / 2.0)
    }

    pub fn transformed_solids(&self, place: DAffine2, is_one_way: bool) -> Vec<Solid> {
        let whole = self.solids.is_empty().then(|| Solid::rectangle(self.size, self.is_one_way));
        let solids = self.solids.iter().cloned().chain(whole);
        solids
            .map(|solid| Solid { is_one_way: solid.is_one_way || is_one_way, ..solid }.transformed(place))
            .collect()
    }
}
