//! Shadows. Each edge that faces away from a light gets a quad that covers its umbra and penumbra, in which the shader
//! works out how much of the light's disc the edge hides. The shares of neighbouring edges add up exactly.
//!
//! Edges that face the light cast nothing, so a wall is lit and what lies behind it is not.

use glam::{Affine2, Vec2, vec2};

use super::PlacedLight;
use super::casters::Casters;
use crate::draw::batcher::{Batcher, Material};
use crate::world::Blend;

/// The part of an edge that is inside the unit circle, as its two ends, and a convex quad around its shadow. `None` if
/// it faces the light, which is at the origin and has the radius `source`. The solid is on the edge's right.
fn shadow_of([from, to]: [Vec2; 2], source: f32) -> Option<([Vec2; 2], [Vec2; 4])> {
    let along = (to - from).try_normalize()?;
    let (outwards, distance) = (-along.perp(), from.dot(-along.perp()));
    if distance <= 0.0 || distance >= 1.0 {
        return None;
    }
    let half_chord = (1.0 - distance * distance).sqrt();
    let (first, last) = (from.dot(along).max(-half_chord), to.dot(along).min(half_chord));
    // How far along the edge's line a side of the shadow is, at the edge and at the rim of the light.
    let side = |at: f32, sign: f32| {
        let reach = at * sign + source;
        let spread = reach / if reach > 0.0 { (distance - source).max(1e-6) } else { distance + source };
        let far = at * sign + spread * (1.0 - distance);
        (if far > 2.0 { Vec2::ONE } else { vec2(at * sign, far.max(-2.0)) }) * sign
    };
    let (left, right) = (side(first, -1.0), side(last, 1.0));
    let point = |at: f32, out: f32| along * at + outwards * out;
    let corners =
        [point(left.x, distance), point(right.x, distance), point(right.y, 1.0), point(left.y, 1.0)];
    let ends = [(from, first), (to, last)]
        .map(|(end, at)| if end.dot(along) == at { end } else { point(at, distance) });
    (first < last).then_some((ends, corners))
}

impl Batcher<'_> {
    /// Adds a light's shadows to the mask, and returns whether it has any. `ends` lead from its unit space.
    pub(super) fn shadows(
        &mut self,
        placed: &PlacedLight,
        ends: [Affine2; 2],
        casters: &mut Casters,
    ) -> bool {
        let (source, count) =
            ((placed.light.softness / placed.light.radius).clamp(1e-4, 0.5), self.frame.vertices.len());
        let mut cache = std::mem::take(&mut self.scratch.casters);
        casters.edges_near(placed, &mut cache, |edge| {
            if let Some(([from, to], [a, b, c, d])) = shadow_of(edge, source) {
                // The shader has no other place for the source's radius. The lowest bits are flags.
                let (shape, style) = ([from.x, from.y, to.x, to.y], source.to_bits() & !0xff);
                let material =
                    Material { source: None, shape, style, blend: Blend::Shadow, custom_effect: None };
                let [a, b, c, d] =
                    [a, b, c, d].map(|point| (ends.map(|end| end.transform_point2(point)), point, u32::MAX));
                self.triangles(material, [a, b, c, a, c, d].into_iter());
            }
        });
        self.scratch.casters = cache;
        self.frame.vertices.len() > count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quad_covers_every_point_from_which_the_edge_hides_some_of_the_light() {
        let (mut random, mut hidden) = (fastrand::Rng::with_seed(9), 0);
        let mut point = |reach: f32| (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * reach;
        for _ in 0..50_000 {
            let ([from, to], pixel, source) = ([point(1.2), point(1.2)], point(0.7), point(0.1));
            let side = |a: Vec2, b: Vec2, of: Vec2| (b - a).perp_dot(of - a);
            let is_behind = side(from, to, Vec2::ZERO) > 1e-3
                && side(from, to, source) > 0.0
                && side(from, to, pixel) < -1e-3;
            if is_behind && side(source, pixel, from) * side(source, pixel, to) < -1e-4 {
                let (_, corners) = shadow_of([from, to], source.length()).unwrap();
                assert!((0..4).all(|at| side(corners[at], corners[(at + 1) % 4], pixel) <= 1e-4));
                hidden += 1;
            }
        }
        assert!(hidden > 1000);
    }
}
