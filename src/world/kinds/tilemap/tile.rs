//! One kind of tile, and where its picture and its outlines go in a cell or an object.

use glam::{DAffine2, DMat2, DVec2, Vec2Swizzles, dvec2};

use super::{Grid, Orientation};
use crate::world::entity::transform::compose;

/// A cell's other bits say how its tile is flipped and turned.
pub const TILE_ID: u32 = 0x0fff_ffff;
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
/// On a hexagonal map, a turn of 60 degrees.
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;

#[derive(Clone, Default)]
pub struct Tile {
    /// Among the map's pictures.
    pub picture: u32,
    pub size: DVec2,
    pub offset: DVec2,
    /// As an object: where its place is on it.
    pub alignment: Option<DVec2>,
    /// In a cell, it has the cell's size and not its own.
    pub fills_cell: bool,
    /// At another size than its own, it is not stretched.
    pub keeps_proportions: bool,
    /// Tiles' ids, with seconds.
    pub animation: Vec<(u32, f64)>,
    /// From Tiled's collision editor, and from its top left. Without any, all of it is solid.
    pub solids: Vec<Solid>,
    pub is_one_way: bool,
}

/// What a body collides with.
#[derive(Clone)]
pub struct Solid {
    pub points: Vec<DVec2>,
    /// Or else it is a line.
    pub is_closed: bool,
    pub is_one_way: bool,
}

impl Solid {
    pub fn rectangle(size: DVec2, is_one_way: bool) -> Self {
        let points = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size).into();
        Self { points, is_closed: true, is_one_way }
    }

    pub fn under(mut self, transform: DAffine2) -> Self {
        self.points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        self
    }
}

impl Tile {
    /// From its own pixels to a box, flipped as `cell` says.
    #[inline]
    pub fn in_box(&self, cell: u32, corner: DVec2, size: DVec2) -> DAffine2 {
        let middle = corner + size / 2.0;
        match cell & FLIP_DIAGONAL {
            0 => self.about(cell, middle, size, None),
            // It keeps its bottom left corner.
            _ => self.about(cell, middle + (size.y - size.x) / 2.0 * dvec2(1.0, 1.0), size, None),
        }
    }

    /// From its own pixels to the layer's. It stands on the bottom left of the cell whose top left is `corner`.
    #[inline]
    pub fn in_cell(&self, cell: u32, grid: &Grid, corner: DVec2) -> DAffine2 {
        let size = if self.fills_cell { grid.cell } else { self.size };
        let middle = |lying: DVec2| corner + dvec2(lying.x / 2.0, grid.cell.y - lying.y / 2.0);
        match grid.orientation {
            Orientation::Staggered { side, .. } if side > 0.0 => {
                let degrees = 60.0
                    * f64::from(u8::from(cell & FLIP_DIAGONAL != 0) + 2 * u8::from(cell & TURN_120 != 0));
                let turn = compose(DVec2::ZERO, degrees, DVec2::ONE, DVec2::ZERO).matrix2;
                self.about(cell & !FLIP_DIAGONAL, middle(size), size, Some(turn))
            }
            _ => {
                self.about(cell, middle(if cell & FLIP_DIAGONAL == 0 { size } else { size.yx() }), size, None)
            }
        }
    }

    #[inline]
    fn about(&self, cell: u32, middle: DVec2, size: DVec2, turn: Option<DMat2>) -> DAffine2 {
        let scale = if size == self.size { DVec2::ONE } else { size / self.size };
        let scale = if self.keeps_proportions { DVec2::splat(scale.min_element()) } else { scale };
        let mirror =
            dvec2(if cell & FLIP_X == 0 { 1.0 } else { -1.0 }, if cell & FLIP_Y == 0 { 1.0 } else { -1.0 });
        let (across, down) =
            if cell & FLIP_DIAGONAL == 0 { (DVec2::X, DVec2::Y) } else { (DVec2::Y, DVec2::X) };
        let axes = DMat2::from_cols(across * scale.x * mirror, down * scale.y * mirror);
        let axes = turn.map_or(axes, |turn| turn * axes);
        DAffine2::from_mat2_translation(axes, middle + self.offset * scale - axes * self.size / 2.0)
    }

    pub fn solids_under(&self, place: DAffine2, is_one_way: bool) -> Vec<Solid> {
        let whole = self.solids.is_empty().then(|| Solid::rectangle(self.size, self.is_one_way));
        let solids = self.solids.iter().cloned().chain(whole);
        solids
            .map(|solid| Solid { is_one_way: solid.is_one_way || is_one_way, ..solid }.under(place))
            .collect()
    }
}
