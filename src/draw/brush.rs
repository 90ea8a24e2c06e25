//! Draws what belongs to no kind: the commands that draw handlers recorded, and the debug lines of physics.

use glam::{Affine2, DAffine2, Vec2, vec2};

use super::batcher::{Batcher, Tint, multiply_alpha, pack};
use super::groups::inner_blend;
use crate::world::brush::commands::DrawKind;
use crate::world::{Blend, Slot, physics};

impl Batcher<'_> {
    /// Lines one pixel wide, around a scene's bodies and hit boxes.
    pub fn physics_debug_lines(&mut self, scene: Slot, cameras: [DAffine2; 2]) {
        physics::trace_shapes(self.world, scene, |ends, color| {
            let [now, before] = cameras.map(|camera| {
                let [a, b] = ends.map(|end| camera.transform_point2(end).as_vec2());
                let across = (b - a).normalize_or_zero().perp();
                Affine2::from_cols(b - a, across, a - across / 2.0).into()
            });
            self.push(now, before, Tint { color, blend: Blend::Alpha }, None, 0);
        });
    }

    /// Replays the draw commands that the entity's draw handler recorded.
    pub fn draw_commands(&mut self, slot: Slot, ends: [Affine2; 2], opacity: f32) {
        let world = self.world;
        for command in world.components.drawings.get(&slot).into_iter().flatten() {
            let tint = Tint {
                color: multiply_alpha(command.color, pack([opacity; 4])),
                blend: inner_blend(world, slot),
            };
            match &command.kind {
                DrawKind::Primitive(primitive) => self.primitive(*primitive, ends, tint),
                DrawKind::Path(triangles) => self.path(triangles, ends, tint),
                DrawKind::Image { image, frame, place, scale } => {
                    let entry = world.assets.entries[*image as usize];
                    let size = vec2(place.matrix2.x_axis.length(), place.matrix2.y_axis.length()) / *scale;
                    let region = entry.first_region + entry.last_frame.min(*frame);
                    self.draw_image(*image, region, ends.map(|end| end * *place), [size, Vec2::ZERO], tint);
                }
                DrawKind::Text(text, font, corner) => {
                    self.text(text, *font, ends.map(|end| end * Affine2::from_translation(*corner)), tint);
                }
            }
        }
    }
}
