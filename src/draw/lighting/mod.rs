//! Lights a layer, once its entities have been drawn.
//!
//! The ambient colour and the lights are summed in a pass, the *light map*, which then multiplies the picture. It holds
//! half of the sum and multiplies twice over, so that a light can be brighter than white. Its alpha is a mask: a light's
//! shadows add up there, and drawing the light uses the mask and clears it.
//!
//! If the layer shows images that have normal maps, the lights read those from a second pass (`normals.rs`).

mod casters;
mod normals;
mod shadows;

pub use casters::CasterCache;
use glam::{Affine2, DAffine2, Vec2};

use super::Texture;
use super::batcher::{Batcher, Material, Tint, box_transform, cover, pack};
use crate::world::kinds::light::Light;
use crate::world::{Blend, Slot};
use casters::Casters;

/// Further lights in a layer's view are not drawn.
const MAX_LIGHTS: usize = 4096;
/// A flag of vertices, which is `MS_HAS_NORMALS` in lighting.wgsl: their texture holds normals.
const HAS_NORMALS: u32 = 16;

pub struct PlacedLight {
    slot: Slot,
    light: Light,
    /// From its *unit space*, in which its radius is 1, to the surface.
    ends: [Affine2; 2],
    color: u32,
}

/// Whether an edge's bounds come within `reach` of the light, in its unit space.
#[inline]
fn may_be_within([from, to]: [Vec2; 2], reach: f32) -> bool {
    Vec2::ZERO.max(from.min(to)).min(from.max(to)).length_squared() < reach * reach
}

fn around_unit_circle(extent: f32) -> Affine2 {
    box_transform(Vec2::splat(-extent), Vec2::splat(2.0 * extent))
}

impl Batcher<'_> {
    /// Notes a light for `light_up`.
    pub fn light(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let Some(&light) = self.world.components.lights.get(&slot).filter(|_| self.canvas_depth == 0) else {
            return;
        };
        let [now, before] = ends.map(|end| end * Affine2::from_scale(Vec2::splat(light.radius)));
        // Interpolating across a flip or a sharp turn would collapse it midway.
        let is_steady = now.x_axis.dot(before.x_axis) > 0.0 && now.y_axis.dot(before.y_axis) > 0.0;
        let ends = [now, if is_steady { before } else { now }];
        let shows = now.matrix2.determinant().is_normal() && light.intensity > 0.0 && light.cone > 0.0;
        if shows
            && self.lights.len() < MAX_LIGHTS
            && self.either_end_in_view(ends.map(|end| end * around_unit_circle(1.0)))
        {
            self.lights.push(PlacedLight { slot, light, ends, color: tint.color });
        }
    }

    /// Multiplies the clip rect by the light map. The layer's entities are the batches from `first_batch` on, and
    /// `cameras` lead from its local space to the surface.
    pub fn light_up(&mut self, first_batch: usize, ambient: Option<[f32; 3]>, cameras: [DAffine2; 2]) {
        let lights = std::mem::take(&mut self.lights);
        let [red, green, blue] = ambient.unwrap_or([1.0; 3]);
        if lights.is_empty() && [red, green, blue] == [1.0; 3] {
            return;
        }
        self.close_batch();
        let (entities, whole) =
            (first_batch..self.frame.batches.len(), cover(self.clip_areas[0].around(self.clip_areas[1])));
        if lights.is_empty() {
            return self.push(
                whole,
                whole,
                Tint { color: pack([red, green, blue, 1.0]), blend: Blend::Multiply },
                None,
                0,
            );
        }
        self.begin_pass(0);
        let normals = self.normal_pass(entities);
        self.push(
            whole,
            whole,
            Tint { color: pack([red / 2.0, green / 2.0, blue / 2.0, 1.0]), blend: Blend::Add },
            None,
            0,
        );

        let mut casters =
            lights.iter().any(|placed| placed.light.shadows).then(|| Casters::of(self.world, &lights));
        // Shadows move with the walls between ticks, and not with their light.
        let rewind = (cameras[1] * cameras[0].inverse()).as_affine2();
        for placed in &lights {
            let still = [placed.ends[0], rewind * placed.ends[0]];
            let has_shadows = casters
                .as_mut()
                .is_some_and(|casters| placed.light.shadows && self.shadows(placed, still, casters));
            // It must cover all its shadows at any instant, or they would stay in the mask.
            let drift = (placed.ends[1].inverse() * still[1]).translation.length();
            let extent = if placed.ends[1].matrix2 == still[1].matrix2 { 1.02 + drift } else { 1.5 + drift };
            let area = around_unit_circle(if has_shadows && extent.is_finite() { extent } else { 1.0 });
            let Light { radius, intensity, falloff, cone, elevation, .. } = placed.light;
            let material = Material {
                source: normals.map(Texture::Pass),
                shape: [cone.to_radians() / 2.0, falloff, elevation / radius, intensity / 2.0],
                style: if normals.is_some() { HAS_NORMALS } else { 0 },
                blend: Blend::Light,
                custom_effect: None,
            };
            let corner = |unit| {
                (
                    placed.ends.map(|end| (end * area).transform_point2(unit)),
                    area.transform_point2(unit),
                    placed.color,
                )
            };
            self.triangles(material, super::batcher::SQUARE.into_iter().map(corner));
        }
        if let Some(index) = self.close_group() {
            let (material, place) = self.pass_material(index, Blend::MultiplyTwice);
            self.square(material, [place; 2], Affine2::IDENTITY, u32::MAX);
        }
    }
}
