//! Draws the sprites that the fast path cannot: repeating, nine-slice, mipmapped, or with an effect.

use glam::{Affine2, Vec2, vec2};

use crate::draw::batcher::{Batcher, Material, Tint, box_transform};
use crate::draw::groups::has_direct_effect;
use crate::draw::{Instance, Vertex};
use crate::world::{Field, Fit, Region, Slot, render_flags};

impl Batcher<'_> {
    pub fn sprite(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let (world, region) = (self.world, self.world.frame_region(slot));
        let flips = Vec2::from(
            [render_flags::FLIP_X, render_flags::FLIP_Y]
                .map(|flip| f32::from(world.has_render_flag(slot, flip))),
        );
        let ends = ends.map(|end| end * box_transform(flips, 1.0 - 2.0 * flips));
        let size = world.pair(slot, Field::Width, Field::Height).as_vec2().abs();
        if has_direct_effect(world, slot) {
            let material = self.material(Some(world.assets.regions[region as usize]), world.blend(slot));
            return self.square_with_effect(slot, material, ends, size, tint.color);
        }
        let image = world.asset(slot);
        let scroll = world
            .components
            .scrolls
            .get(&slot)
            .map(|scroll| (scroll / world.assets.size(image)).fract_gl().as_vec2());
        self.draw_image(image, region, ends, [size, scroll.unwrap_or_default()], tint);
    }

    /// Fills a box of `size` according to the image's `Fit`, using the mip level nearest to its size on screen.
    pub fn draw_image(
        &mut self,
        image: u32,
        region: u32,
        ends: [Affine2; 2],
        [size, scroll]: [Vec2; 2],
        tint: Tint,
    ) {
        let entry = self.world.assets.entries[image as usize];
        let natural = entry.desc.size.as_vec2();
        let shown = if entry.desc.fit == Fit::Stretch { natural } else { size };
        let on_screen = vec2(ends[0].matrix2.x_axis.length(), ends[0].matrix2.y_axis.length());
        let level =
            (libm::log2f((shown / on_screen).max_element()).round() as u32).min(entry.desc.mip_levels);
        let region = self.world.assets.regions[(region + level * (entry.last_frame + 1)) as usize];
        match entry.desc.fit {
            Fit::Stretch => self.push(ends[0].into(), ends[1].into(), tint, Some(region), 0),
            Fit::Repeat => {
                let material = Material { style: Vertex::REPEATS, ..self.material(Some(region), tint.blend) };
                self.square(material, ends, box_transform(scroll, size / natural), tint.color);
            }
            Fit::Slices(borders) => self.nine_slice(region, borders, ends, size, tint),
        }
    }

    /// Draws a nine-slice image. The borders keep their size, and shrink only if the box is too small for them.
    fn nine_slice(&mut self, region: Region, borders: [u16; 4], ends: [Affine2; 2], size: Vec2, tint: Tint) {
        let [across, down] = [0, 1].map(|axis| {
            let (first, last) = (borders[axis], borders[axis + 2]);
            let (low, high) = (region.texels[axis], region.texels[axis + 2]);
            let fraction = |border: u16| f32::from(border) / size[axis].max(f32::from(first + last));
            [(0.0, low), (fraction(first), low + first), (1.0 - fraction(last), high - last), (1.0, high)]
        });
        for &[(top, first_row), (bottom, last_row)] in down.array_windows() {
            for &[(left, first_column), (right, last_column)] in across.array_windows() {
                let part = box_transform(vec2(left, top), vec2(right - left, bottom - top));
                let region = Region { texels: [first_column, first_row, last_column, last_row], ..region };
                let texels = vec2((last_column - first_column).into(), (last_row - first_row).into());
                let stretch = (vec2(right - left, bottom - top) * size - texels).abs();
                let style = [0, 1].map(|axis| if stretch[axis] > 0.01 { Instance::INSET[axis] } else { 0 });
                if right > left && bottom > top {
                    self.push(
                        (ends[0] * part).into(),
                        (ends[1] * part).into(),
                        tint,
                        Some(region),
                        style[0] | style[1],
                    );
                }
            }
        }
    }
}
