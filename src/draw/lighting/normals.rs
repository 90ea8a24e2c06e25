//! The pass of normals that lights read. It is made from the batches that a layer has already drawn, with each image
//! swapped for its normal map, so no kind of entity has to know of it. An image that has none covers it as a flat shape.

use std::ops::Range;

use glam::{Affine2, IVec2, Vec2};
use rustc_hash::FxHashMap as HashMap;

use super::HAS_NORMALS;
use crate::draw::batcher::{Batcher, Material, SQUARE};
use crate::draw::{Batch, Instance, Texture, Vertex};
use crate::world::Blend;
use crate::world::scene::viewport::Area;

const FLAT: u32 = u32::from_le_bytes([128, 128, 255, 255]);

/// By an image's texture and texels: the texture of its normal map, and the shift from the image's texels to that.
type NormalMaps = HashMap<(Texture, [u16; 4]), (Option<Texture>, Vec2)>;

/// The material that draws the normals for these texels, which may be flipped.
fn material_for(maps: &NormalMaps, source: Texture, shape: [f32; 4], style: u32) -> Material {
    let [left, top, right, bottom] = shape;
    let key = [left.min(right), top.min(bottom), left.max(right), top.max(bottom)].map(|side| side as u16);
    let flat = Material { source: Some(source), shape, style, blend: Blend::Normals, custom_effect: None };
    maps.get(&(source, key)).map_or(flat, |&(source, shift)| Material {
        source,
        shape: [left + shift.x, top + shift.y, right + shift.x, bottom + shift.y],
        style: style | HAS_NORMALS,
        ..flat
    })
}

impl Batcher<'_> {
    /// Returns the new pass, or `None` if no image has a normal map.
    pub(super) fn normal_pass(&mut self, batches: Range<usize>) -> Option<u32> {
        let maps: NormalMaps =
            HashMap::from_iter(self.world.assets.normal_maps().filter_map(|(image, normals)| {
                let [own, other] = [image, normals].map(|region| self.material(Some(*region), Blend::Alpha));
                let shift = Vec2::from_slice(&other.shape) - Vec2::from_slice(&own.shape);
                Some(((own.source?, image.texels), (other.source, shift)))
            }));
        if maps.is_empty() {
            return None;
        }
        let on_canvas = Vec::from_iter(
            self.canvas_passes
                .iter()
                .filter_map(|&index| Some(self.frame.passes.get(index as usize)?.batches.clone())),
        );
        let clips = self.clip_areas;
        self.begin_pass(FLAT);
        for index in batches.filter(|index| !on_canvas.iter().any(|range| range.contains(index))) {
            let batch = self.frame.batches[index].clone();
            if batch.blend == Blend::Alpha && !matches!(batch.source, Texture::Pass(_)) {
                self.set_clip([0, 1].map(|end| {
                    let [low, high] = [0, 2].map(|at| IVec2::from_slice(&batch.clips[end][at..]).as_dvec2());
                    Area { low, high }.within(clips[end])
                }));
                self.normals_of(&batch, &maps);
            }
        }
        self.close_group()
    }

    fn normals_of(&mut self, batch: &Batch, maps: &NormalMaps) {
        if batch.has_triangles {
            for first in batch.range.clone().step_by(3) {
                let corners = [0, 1, 2].map(|at| self.frame.vertices[(first + at) as usize]);
                if corners[0].style & (Vertex::PRIMITIVE | Instance::ADDITIVE) == 0 {
                    let corner = |own: Vertex| {
                        (
                            [own.position.into(), own.position_before.into()],
                            own.uv.into(),
                            own.color | 0xff_ffff,
                        )
                    };
                    self.triangles(
                        material_for(maps, batch.source, corners[0].shape, corners[0].style),
                        corners.into_iter().map(corner),
                    );
                }
            }
            return;
        }
        let solid = self
            .frame
            .instances
            .within(batch.range.clone())
            .filter(|own| own.style & (Instance::ELLIPSE | Instance::ADDITIVE) == 0);
        for own in Vec::from_iter(solid.copied()) {
            let ends = [(own.axes, own.origin), (own.axes_before, own.origin_before)]
                .map(|([a, b, c, d], [x, y])| Affine2::from_cols_array(&[a, b, c, d, x, y]));
            // As in instances.wgsl, a flip is not interpolated.
            let is_steady =
                ends[0].x_axis.dot(ends[1].x_axis) >= 0.0 && ends[0].y_axis.dot(ends[1].y_axis) >= 0.0;
            let is_upright =
                own.axes[1] == 0.0 && own.axes[2] == 0.0 || own.axes[0] == 0.0 && own.axes[3] == 0.0;
            let material = material_for(
                maps,
                batch.source,
                own.texels.map(f32::from),
                if is_upright { Vertex::AXIS_ALIGNED } else { 0 },
            );
            let corner = |unit| {
                (
                    [0, usize::from(is_steady)].map(|end| ends[end].transform_point2(unit)),
                    unit,
                    own.color | 0xff_ffff,
                )
            };
            self.triangles(material, SQUARE.into_iter().map(corner));
        }
    }
}
