//! Where a map's cells are, in each of Tiled's orientations.

use glam::{DAffine2, DMat2, DVec2, IVec2, Vec2Swizzles, dvec2, ivec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Orientation {
    /// `backwards` reverses the draw order along each axis.
    Orthogonal {
        backwards: [bool; 2],
    },
    /// Each row is `skew.x` to the right of the last, and each column `skew.y` lower.
    Oblique {
        backwards: [bool; 2],
        skew: DVec2,
    },
    Isometric,
    /// Hexagons, or diamonds if `side` is 0. The rows or columns whose index on `axis` has this `parity` are
    /// shifted by half a cell.
    Staggered {
        axis: usize,
        parity: i32,
        side: f64,
    },
}

impl Orientation {
    pub const ORTHOGONAL: Self = Self::Orthogonal { backwards: [false; 2] };
}

#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub orientation: Orientation,
    pub count: IVec2,
    /// The size of a cell's bounding box.
    pub cell: DVec2,
}

impl Grid {
    /// The distance from one cell to the next along each axis.
    fn pitch(&self) -> DVec2 {
        let Orientation::Staggered { axis, side, .. } = self.orientation else { return self.cell };
        // Tiled rounds these cells to even sizes.
        let mut pitch = ((self.cell / 2.0).floor() * 2.0).max(DVec2::splat(2.0));
        pitch[axis] = (((self.cell[axis] - side) / 2.0).trunc() + side).max(1.0);
        pitch
    }

    pub fn size(&self) -> DVec2 {
        let (count, pitch) = (self.count.as_dvec2(), self.pitch());
        match self.orientation {
            Orientation::Orthogonal { .. } => count * self.cell,
            Orientation::Oblique { skew, .. } => count * self.cell + skew.abs() * count.yx(),
            Orientation::Isometric => count.element_sum() * self.cell / 2.0,
            Orientation::Staggered { axis, side, .. } => {
                let mut size = count * pitch;
                size[axis] += (pitch[axis] - side).max(0.0);
                size[1 - axis] += if count[axis] > 1.0 { pitch[1 - axis] / 2.0 } else { 0.0 };
                size
            }
        }
    }

    /// The top left of a cell's bounding box.
    #[inline]
    pub fn corner(&self, place: IVec2) -> DVec2 {
        let at = place.as_dvec2();
        match self.orientation {
            Orientation::Orthogonal { .. } => at * self.cell,
            // A tile is anchored at the bottom left corner of its cell.
            Orientation::Oblique { .. } => {
                self.projection().transform_point2((at + DVec2::Y) * self.cell) - self.cell * DVec2::Y
            }
            Orientation::Isometric => {
                dvec2(at.x - at.y + f64::from(self.count.y - 1), at.x + at.y) * self.cell / 2.0
            }
            Orientation::Staggered { axis, parity, .. } => {
                let mut shift = DVec2::ZERO;
                shift[1 - axis] = if place[axis] & 1 == parity { 0.5 } else { 0.0 };
                (at + shift) * self.pitch()
            }
        }
    }

    pub fn centre(&self, place: IVec2) -> DVec2 {
        match self.orientation {
            Orientation::Oblique { .. } => {
                self.projection().transform_point2((place.as_dvec2() + 0.5) * self.cell)
            }
            _ => self.corner(place) + self.cell / 2.0,
        }
    }

    /// The `y` at which a tile that stands in a cell meets the ground.
    pub fn foot(&self, place: IVec2) -> f64 {
        match self.orientation {
            Orientation::Orthogonal { .. } => self.corner(place).y + self.cell.y,
            _ => self.centre(place).y,
        }
    }

    /// The coordinates of the cell that contains a point.
    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        let rough = |point: DVec2| point.floor().clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).as_ivec2();
        match self.orientation {
            Orientation::Orthogonal { .. } => rough(point / self.cell),
            Orientation::Oblique { .. } => {
                rough(self.projection().inverse().transform_point2(point) / self.cell)
            }
            Orientation::Isometric => {
                let steps = point / self.cell - dvec2(f64::from(self.count.y) / 2.0, 0.0);
                rough(dvec2(steps.y + steps.x, steps.y - steps.x))
            }
            Orientation::Staggered { side, .. } => {
                let distance = |place: &IVec2| match side == 0.0 {
                    true => ((self.centre(*place) - point) / self.cell).abs().element_sum(),
                    false => self.centre(*place).distance(point),
                };
                let near = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                    .map(|back| rough(point / self.pitch()) - back);
                near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
            }
        }
    }

    /// From object positions in a Tiled file to the map's pixels. In an isometric map, those positions are along
    /// the grid's axes, with a cell's height as the length of one cell.
    pub fn projection(&self) -> DAffine2 {
        let (count, cell) = (self.count.as_dvec2(), self.cell);
        match self.orientation {
            Orientation::Isometric => {
                let across = cell / cell.y / 2.0;
                DAffine2::from_cols(across, across * dvec2(-1.0, 1.0), dvec2(count.y * cell.x / 2.0, 0.0))
            }
            Orientation::Oblique { skew, .. } => {
                let shear = DMat2::from_cols(dvec2(1.0, skew.y / cell.x), dvec2(skew.x / cell.y, 1.0));
                DAffine2::from_mat2_translation(shear, (-skew * count.yx()).max(DVec2::ZERO))
            }
            _ => DAffine2::IDENTITY,
        }
    }

    /// Visits the cells from `first` to `last`, back to front, until `visit` returns false.
    pub fn walk(&self, first: IVec2, last: IVec2, mut visit: impl FnMut(IVec2) -> bool) {
        let (columns, mut rows) = (first.x..=last.x, first.y..=last.y);
        match self.orientation {
            Orientation::Orthogonal { backwards } | Orientation::Oblique { backwards, .. } => {
                let turn =
                    |axis: usize, at: i32| if backwards[axis] { first[axis] + last[axis] - at } else { at };
                rows.all(|y| columns.clone().all(|x| visit(ivec2(turn(0, x), turn(1, y)))))
            }
            Orientation::Isometric => (first.element_sum()..=last.element_sum()).all(|sum| {
                (first.x.max(sum - last.y)..=last.x.min(sum - first.y)).all(|x| visit(ivec2(x, sum - x)))
            }),
            Orientation::Staggered { axis: 0, parity, .. } => rows.all(|y| {
                [1 - parity, parity]
                    .iter()
                    .all(|own| columns.clone().filter(|x| x & 1 == *own).all(|x| visit(ivec2(x, y))))
            }),
            Orientation::Staggered { .. } => rows.all(|y| columns.clone().all(|x| visit(ivec2(x, y)))),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_holds_what_is_near_its_centre() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let staggered = Orientation::Staggered {
                axis: random.usize(..2),
                parity: random.i32(0..2),
                side: random.choice([0.0, 8.0]).unwrap(),
            };
            let orientation = random
                .choice([
                    Orientation::Orthogonal { backwards: [false; 2] },
                    Orientation::Isometric,
                    Orientation::Oblique { backwards: [false; 2], skew: dvec2(-8.0, 4.0) },
                    staggered,
                ])
                .unwrap();
            let grid = Grid {
                orientation,
                count: ivec2(9, random.i32(1..9)),
                cell: dvec2(32.0, random.choice([16.0, 32.0]).unwrap()),
            };
            let place = ivec2(random.i32(-50..50), random.i32(-50..50));
            assert_eq!(
                grid.cell_at(grid.centre(place) + (dvec2(random.f64(), random.f64()) - 0.5) * 6.0),
                place
            );
        }
    }
}
