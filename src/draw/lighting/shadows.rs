//! Shadows. Each edge that faces away from a light gets a quad that covers its umbra and penumbra, in which the shader
//! works out how much of the light's disc the edge hides. The shares of neighbouring edges add up exactly.
//!
//! Edges that face the light cast nothing, so a wall is lit and what lies behind it is not.

use glam::{Affine2, Vec2, vec2};

use super::casters::Casters;
use super::{PlacedLight, may_be_within};
use crate::draw::Vertex;
use crate::draw::batcher::{Batcher, MAX_VERTICES};
use crate::world::Blend;

/// The part of an edge that is inside the unit circle, as its two ends, and a quad around its shadow. `None` if
/// it faces the light, which is at the origin and has the radius `source`. The solid is on the edge's right.
#[inline(always)]
fn shadow_of([from, to]: [Vec2; 2], source: f32) -> Option<([Vec2; 2], [Vec2; 4])> {
    let along = (to - from) * (to - from).length_recip();
    let (outwards, distance) = (-along.perp(), from.dot(-along.perp()));
    let half_chord = (1.0 - distance * distance).sqrt();
    let (own_first, own_last) = (from.dot(along), to.dot(along));
    let (first, last) = (own_first.max(-half_chord), own_last.min(half_chord));
    // How far along the edge's line each side of the shadow is, at the edge and at the rim of the light.
    let near = vec2(-first, last);
    let reach = near + source;
    let widest = Vec2::splat((distance - source).max(1e-6));
    let far = near
        + reach / Vec2::select(reach.cmpgt(Vec2::ZERO), widest, Vec2::splat(distance + source))
            * (1.0 - distance);
    let is_whole_rim = far.cmpgt(Vec2::splat(2.0));
    let near = Vec2::select(is_whole_rim, Vec2::ONE, near);
    let far = Vec2::select(is_whole_rim, Vec2::ONE, far.max(Vec2::splat(-2.0)));
    let point = |at: f32, out: f32| along * at + outwards * out;
    let corners = [point(-near.x, distance), point(near.y, distance), point(far.y, 1.0), point(-far.x, 1.0)];
    let ends = [
        if own_first == first { from } else { point(first, distance) },
        if own_last == last { to } else { point(last, distance) },
    ];
    (distance > 0.0 && distance < 1.0 && first < last).then_some((ends, corners))
}

impl Batcher<'_> {
    /// Adds a light's shadows to the mask, and returns whether it has any. `ends` lead from its unit space.
    pub(super) fn shadows(
        &mut self,
        placed: &PlacedLight,
        ends: [Affine2; 2],
        casters: &mut Casters,
    ) -> bool {
        let count = self.frame.vertices.len();
        casters.edges_near(placed, &mut self.scratch.casters, &mut self.scratch.shadow_edges);
        if count + self.scratch.shadow_edges.len() * 6 >= MAX_VERTICES {
            return false;
        }
        // A source that reached through a wall would shine on the other side.
        let wanted = (placed.light.softness / placed.light.radius).min(0.5);
        let is_near = |edge: &&[Vec2; 2]| may_be_within(**edge, wanted);
        let distance = |[from, to]: &[Vec2; 2]| {
            from.lerp(*to, (from.dot(from - to) / from.distance_squared(*to)).clamp(0.0, 1.0)).length()
        };
        let source =
            self.scratch.shadow_edges.iter().filter(is_near).map(distance).fold(wanted, f32::min).max(1e-4);
        self.switch_batch(Blend::Shadow, None, true, None);
        // The shader has no other place for the source's radius. The lowest bits are flags.
        let style = source.to_bits() & !0xff;
        for &edge in &self.scratch.shadow_edges {
            let Some(([from, to], [a, b, c, d])) = shadow_of(edge, source) else { continue };
            let points = [a, b, c, a, c, d];
            // An iterator over a range is written in place, where an array would be copied.
            self.frame.vertices.extend((0..6).map(|index| Vertex {
                position: ends[0].transform_point2(points[index]).into(),
                position_before: ends[1].transform_point2(points[index]).into(),
                uv: points[index].into(),
                shape: [from.x, from.y, to.x, to.y],
                color: u32::MAX,
                style,
            }));
        }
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
                let (_, [a, b, c, d]) = shadow_of([from, to], source.length()).unwrap();
                let depth = |[a, b, c]: [Vec2; 3]| {
                    let sides = glam::vec3(side(a, b, pixel), side(b, c, pixel), side(c, a, pixel));
                    sides.min_element().max(-sides.max_element())
                };
                // Shadows add up, so it must be in one triangle and not in both.
                let depths = vec2(depth([a, b, c]), depth([a, c, d]));
                assert!(
                    depths.max_element() > -1e-4 && depths.min_element() < 1e-4,
                    "{from} {to} {pixel} {source}"
                );
                hidden += 1;
            }
        }
        assert!(hidden > 1000);
    }
}
