//! Draws a mesh.

use glam::Affine2;

use crate::draw::Vertex;
use crate::draw::batcher::{Batcher, Material, Tint, multiply_colors};
use crate::world::kinds::mesh;
use crate::world::{Fit, Slot};

impl Batcher<'_> {
    pub fn mesh(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let region = self.world.frame_region(slot);
        let (world, image) = (self.world, self.world.asset(slot) as usize);
        let repeats = world.assets.entries[image].desc.fit == Fit::Repeat;
        let material = Material {
            style: if repeats { Vertex::REPEATS } else { 0 },
            ..self.material((image != 0).then(|| world.assets.regions[region as usize]), tint.blend)
        };
        let corners = mesh::mesh(world, slot).iter();
        let place = |point| ends.map(|end| end.transform_point2(point));
        self.triangles(
            material,
            corners
                .map(|corner| (place(corner.position), corner.uv, multiply_colors(corner.color, tint.color))),
        );
    }
}
