//! Draws particles.

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::emit::{Emitter, Ink, pack, unpack};
use crate::world::particles::along;
use crate::world::{Field, Instance, Slot};

/// Of a particle with no image.
const DOT: Vec2 = Vec2::splat(8.0);

impl Emitter<'_> {
    /// `ends` take the emitter's own space to the surface.
    pub(super) fn particles(&mut self, slot: Slot, ends: [Affine2; 2], ink: Ink) {
        let world = self.world;
        let Some((source, spaces)) =
            world.sources.get(&slot).and_then(|source| Some((source, source.spaces?)))
        else {
            return;
        };
        let (recipe, image) = (&source.recipe, &world.images.entries[world.image(slot) as usize]);
        let is_dot = world.image(slot) == 0;
        let given = world.pair(slot, Field::Width, Field::Height).as_vec2();
        let size = if is_dot && given == Vec2::ZERO { DOT } else { given };
        let spaces = if ends[0] == ends[1] { [spaces[0]; 2] } else { spaces };
        let views = [0, 1].map(|end| match recipe.attached {
            true => ends[end].as_daffine2(),
            false => ends[end].as_daffine2() * spaces[end].inverse(),
        });
        if !views.iter().all(|view| view.is_finite()) {
            return;
        }
        let (tint, sizes) =
            (Vec4::from(unpack(ink.color)), Vec::from_iter(recipe.sizes.iter().copied().map(Vec4::splat)));
        for particle in &source.particles {
            let scale = size * particle.size * along(&sizes, particle.life).x;
            let own = Mat2::from_scale_angle(scale, particle.rotation.to_radians());
            let [now, before] = [0, 1].map(|end| {
                let axes = views[end].matrix2.as_mat2() * own;
                let centre =
                    views[end].transform_point2(particle.home + particle.offsets[end].as_dvec2()).as_vec2();
                Affine2::from_mat2_translation(axes, centre - axes * Vec2::splat(0.5)).into()
            });
            let color = pack((tint * along(&recipe.colors, particle.life)).into());
            // A sheet plays once over a life.
            let frame = ((particle.life * (image.last_frame + 1) as f32) as u32).min(image.last_frame);
            let region = (!is_dot).then(|| world.images.regions[(image.first_region + frame) as usize]);
            self.push(now, before, Ink { color, ..ink }, region, if is_dot { Instance::ELLIPSE } else { 0 });
        }
    }
}
