//! Transforms: an entity is scaled, then skewed, then rotated about its anchor, then moved.

use glam::{DAffine2, DMat2, DVec2, dvec2};

use crate::world::kinds::mesh;
use crate::world::kinds::shape::bounds;
use crate::world::{Field, Geometry, Slot, World};

impl World {
    #[inline]
    pub fn pair(&self, slot: Slot, x: Field, y: Field) -> DVec2 {
        dvec2(self.columns.get(slot, x), self.columns.get(slot, y))
    }

    /// From the entity's local space to its parent's.
    #[inline]
    pub fn local_transform(&self, slot: Slot) -> DAffine2 {
        transform_of(|field| self.columns.get(slot, field))
    }

    /// From the entity's local space to that of its scene or layer.
    pub fn scene_transform(&self, slot: Slot) -> DAffine2 {
        let below_layer = self.tree.self_and_ancestors(slot).take_while(|&slot| !self.kind(slot).is_layer());
        below_layer
            .map(|slot| self.local_transform(slot))
            .reduce(|inner, outer| outer * inner)
            .unwrap_or_default()
    }

    /// The top left corner and the size of the entity's box, in local space.
    #[inline]
    pub fn local_box(&self, slot: Slot) -> (DVec2, DVec2) {
        let size = self.pair(slot, Field::Width, Field::Height);
        (-size * self.pair(slot, Field::AnchorX, Field::AnchorY), size)
    }

    /// Like `local_box`, but for a line, a polygon or a mesh it is the bounding box of the points.
    pub fn local_bounds(&self, slot: Slot) -> (DVec2, DVec2) {
        let (low, high) = match self.kind(slot).spec().geometry {
            Geometry::Box | Geometry::Ellipse => return self.local_box(slot),
            Geometry::Polyline | Geometry::Polygon => {
                bounds(self.components.shapes.get(&slot).map_or(&[], |shape| &shape.points))
            }
            Geometry::Mesh => bounds(&Vec::from_iter(
                mesh::mesh(self, slot).iter().map(|vertex| vertex.position.as_dvec2()),
            )),
        };
        if low.x <= high.x { (low, high - low) } else { Default::default() }
    }

    pub fn to_scene(&self, slot: Slot, point: DVec2) -> DVec2 {
        self.scene_transform(slot).transform_point2(point)
    }

    pub fn to_local(&self, slot: Slot, point: DVec2) -> DVec2 {
        inverse_transform_point(&self.scene_transform(slot), point)
    }
}

/// The local transform of an entity whose fields are read through `number`.
#[inline]
pub fn transform_of(number: impl Fn(Field) -> f64) -> DAffine2 {
    let pair = |x, y| dvec2(number(x), number(y));
    compose(
        pair(Field::X, Field::Y),
        number(Field::Rotation),
        pair(Field::ScaleX, Field::ScaleY),
        pair(Field::SkewX, Field::SkewY),
    )
}

#[inline]
pub fn compose(position: DVec2, rotation: f64, scale: DVec2, skew: DVec2) -> DAffine2 {
    let mut matrix = DMat2::from_diagonal(scale);
    if skew != DVec2::ZERO {
        matrix.y_axis.x = -scale.y * libm::tan(skew.x.to_radians());
        matrix.x_axis.y = -scale.x * libm::tan(skew.y.to_radians());
    }
    if rotation != 0.0 {
        let turn = direction(rotation);
        matrix = DMat2::from_cols(turn.rotate(matrix.x_axis), turn.rotate(matrix.y_axis));
    }
    DAffine2::from_mat2_translation(matrix, position)
}

/// Applies the inverse of `transform` to `point`. If a zero scale has made it singular, this uses the
/// pseudo-inverse: the least-squares answer, with 0 along the collapsed axis.
pub fn inverse_transform_point(transform: &DAffine2, point: DVec2) -> DVec2 {
    let (matrix, offset) = (transform.matrix2, point - transform.translation);
    let magnitude = matrix.x_axis.length_squared() + matrix.y_axis.length_squared();
    if matrix.determinant().abs() > magnitude * 1e-14 {
        matrix.inverse() * offset
    } else if magnitude > 0.0 {
        matrix.transpose() * offset / magnitude
    } else {
        DVec2::ZERO
    }
}

/// The cosine and sine of an angle in degrees. It is exact at quarter turns, the same on every platform,
/// and a fraction of the cost of the system's functions.
#[inline]
pub fn direction(degrees: f64) -> DVec2 {
    /// Adding this rounds to a whole number and leaves it in the lowest bits.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    let degrees = if degrees.abs() < 1e12 { degrees } else { degrees % 360.0 };
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let x = (degrees - (rounded - ROUNDER) * 90.0).to_radians();

    // The Taylor series of cos(x) and sin(x) / x together, by Horner's rule. Within 45 degrees the error is 4e-13.
    const TERMS: [DVec2; 7] = [
        dvec2(1.0 / 479_001_600.0, 1.0 / 6_227_020_800.0),
        dvec2(-1.0 / 3_628_800.0, -1.0 / 39_916_800.0),
        dvec2(1.0 / 40_320.0, 1.0 / 362_880.0),
        dvec2(-1.0 / 720.0, -1.0 / 5040.0),
        dvec2(1.0 / 24.0, 1.0 / 120.0),
        dvec2(-1.0 / 2.0, -1.0 / 6.0),
        DVec2::ONE,
    ];
    let series = TERMS[1..].iter().fold(TERMS[0], |sum, term| sum * (x * x) + *term);
    const QUARTERS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    QUARTERS[(rounded.to_bits() & 3) as usize].rotate(dvec2(series.x, series.y * x))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn direction_agrees_with_the_system_and_is_exact_at_quarter_turns() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let degrees = (random.f64() - 0.5) * 4000.0;
            let error = direction(degrees) - DVec2::from_angle(degrees.to_radians());
            assert!(error.length() < 1e-12, "{degrees} is off by {error}");
        }
        assert_eq!(direction(-90.0), DVec2::NEG_Y);
        assert_eq!(direction(540.0), DVec2::NEG_X);
        assert_eq!(direction(360.0 * (1u64 << 60) as f64), DVec2::X);
    }
}
