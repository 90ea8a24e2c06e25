//! Draws the sprites that are not just a stretched picture, and meshes.

use glam::{Affine2, Vec2, vec2};

use super::emit::{Emitter, Ink, Material, span, tint};
use crate::world::{Field, Fit, Instance, Region, Slot, Vertex, traits};

impl Emitter<'_> {
    pub(super) fn sprite(&mut self, slot: Slot, ends: [Affine2; 2], ink: Ink, region: u32) {
        let world = self.world;
        let flips =
            Vec2::from([traits::FLIP_X, traits::FLIP_Y].map(|flip| f32::from(world.has_trait(slot, flip))));
        let ends = ends.map(|end| end * span(flips, 1.0 - 2.0 * flips));
        let size = world.pair(slot, Field::Width, Field::Height).as_vec2().abs();
        if world.has_direct_effect(slot) {
            let material = self.material(Some(world.images.regions[region as usize]), world.blend(slot));
            return self.shaded_square(slot, material, ends, size, ink.color);
        }
        let image = world.image(slot);
        let scroll = world
            .extras
            .get(&slot)
            .map(|extra| (extra.scroll / world.image_size(image)).fract_gl().as_vec2());
        self.picture(image, region, ends, [size, scroll.unwrap_or_default()], ink);
    }

    /// Fills a box of `size` as the image asks to.
    pub(super) fn picture(
        &mut self,
        image: u32,
        region: u32,
        ends: [Affine2; 2],
        [size, scroll]: [Vec2; 2],
        ink: Ink,
    ) {
        let entry = self.world.images.entries[image as usize];
        let natural = entry.form.size.as_vec2();
        let shown = if entry.form.fit == Fit::Stretch { natural } else { size };
        let on_screen = vec2(ends[0].matrix2.x_axis.length(), ends[0].matrix2.y_axis.length());
        let level = ((shown / on_screen).max_element().log2().round() as u32).min(entry.form.halvings);
        let region = self.world.images.regions[(region + level * (entry.last_frame + 1)) as usize];
        match entry.form.fit {
            Fit::Stretch => self.push(ends[0].into(), ends[1].into(), ink, Some(region), 0),
            Fit::Repeat => {
                let material = Material { style: Vertex::REPEATS, ..self.material(Some(region), ink.blend) };
                self.square(material, ends, span(scroll, size / natural), ink.color);
            }
            Fit::Slices(borders) => self.slices(region, borders, ends, size, ink),
        }
    }

    /// The corners keep their size for as long as there is room for them.
    fn slices(&mut self, region: Region, borders: [u16; 4], ends: [Affine2; 2], size: Vec2, ink: Ink) {
        let [across, down] = [0, 1].map(|axis| {
            let (first, last) = (borders[axis], borders[axis + 2]);
            let (low, high) = (region.texels[axis], region.texels[axis + 2]);
            let share = |border: u16| f32::from(border) / size[axis].max(f32::from(first + last));
            [(0.0, low), (share(first), low + first), (1.0 - share(last), high - last), (1.0, high)]
        });
        for &[(top, first_row), (bottom, last_row)] in down.array_windows() {
            for &[(left, first_column), (right, last_column)] in across.array_windows() {
                let part = span(vec2(left, top), vec2(right - left, bottom - top));
                let region = Region { texels: [first_column, first_row, last_column, last_row], ..region };
                let texels = vec2((last_column - first_column).into(), (last_row - first_row).into());
                let stretch = (vec2(right - left, bottom - top) * size - texels).abs();
                let style = [0, 1].map(|axis| if stretch[axis] > 0.01 { Instance::INSET[axis] } else { 0 });
                if right > left && bottom > top {
                    self.push(
                        (ends[0] * part).into(),
                        (ends[1] * part).into(),
                        ink,
                        Some(region),
                        style[0] | style[1],
                    );
                }
            }
        }
    }

    pub(super) fn mesh(&mut self, slot: Slot, ends: [Affine2; 2], ink: Ink, region: u32) {
        let (world, image) = (self.world, self.world.image(slot) as usize);
        let repeats = world.images.entries[image].form.fit == Fit::Repeat;
        let material = Material {
            style: if repeats { Vertex::REPEATS } else { 0 },
            ..self.material((image != 0).then(|| world.images.regions[region as usize]), ink.blend)
        };
        let corners = world.extras.get(&slot).into_iter().flat_map(|extra| extra.mesh.iter());
        let place = |point| ends.map(|end| end.transform_point2(point));
        self.triangles(
            material,
            corners.map(|corner| (place(corner.position), corner.uv, tint(corner.color, ink.color))),
        );
    }
}
