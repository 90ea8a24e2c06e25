//! Fills a frame with instances and triangles, culling them and splitting them into batches. It never reorders them.

use glam::{Affine2, DVec2, Vec2, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::fast::quads::{CullRect, to_byte};
use super::frame::BatchKey;
use super::groups::SavedTarget;
use super::kinds::tilemap::StandingTile;
use super::lighting::PlacedLight;
use super::{AtlasAccess, Batch, Frame, Instance, Painter, Scratch, Texture, Vertex};
use crate::world::scene::viewport::Area;
use crate::world::{Blend, Region, Slot, World};

/// Once a frame has this many, repeating content starts no further copy, so that it cannot exhaust memory.
pub(super) const MAX_INSTANCES: usize = 2_000_000;
/// Past this many, no more triangles are drawn.
pub const MAX_VERTICES: usize = 4_000_000;

pub(super) struct Batcher<'a> {
    pub world: &'a World,
    pub painter: &'a Painter,
    pub frame: &'a mut Frame,
    pub atlas: &'a mut dyn AtlasAccess,
    pub scratch: &'a mut Scratch,
    /// Where this world's pages start among the frame's.
    first_page: u32,
    /// The current clip rect, for both ends.
    pub clip_areas: [Area; 2],
    pub cull_rect: CullRect,
    /// The batch that is being filled.
    pub open_batch: Batch,
    /// A stack of the state to restore when each open clip or pass ends.
    pub saved: Vec<SavedTarget>,
    pub canvas_depth: u32,
    /// The total size of the frame's passes so far.
    pub texels: u64,
    /// By tilemap: its tiles that have yet to be drawn among its children.
    pub standing: FxHashMap<Slot, Vec<StandingTile>>,
    /// The lights of the layer that is being drawn.
    pub lights: Vec<PlacedLight>,
    /// The passes that have coordinates of their own.
    pub canvas_passes: Vec<u32>,
}

/// The corners of a square, as two triangles.
pub(super) const SQUARE: [Vec2; 6] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::X, Vec2::ONE, Vec2::Y];

/// The state that all triangles of one `triangles` call share.
#[derive(Clone, Copy)]
pub(super) struct Material {
    /// `None` for solid colour, which can be drawn from any page.
    pub source: Option<Texture>,
    pub shape: [f32; 4],
    pub style: u32,
    pub blend: Blend,
    pub custom_effect: Option<u32>,
}

/// The x and y axes, and the origin.
#[derive(Clone, Copy)]
pub(super) struct Quad(Vec4, Vec2);

impl From<Affine2> for Quad {
    fn from(transform: Affine2) -> Self {
        Self(transform.matrix2.to_cols_array().into(), transform.translation)
    }
}

impl From<Quad> for Affine2 {
    fn from(Quad(axes, origin): Quad) -> Self {
        Self::from_cols(axes.xy(), axes.zw(), origin)
    }
}

/// Packs red, green, blue and alpha into the format of `Instance::color`.
pub(super) fn pack(color: [f32; 4]) -> u32 {
    u32::from_le_bytes(color.map(|channel| to_byte(channel) as u8))
}

pub(super) fn unpack(color: u32) -> [f32; 4] {
    color.to_le_bytes().map(|byte| f32::from(byte) / 255.0)
}

#[derive(Clone, Copy)]
pub(super) struct Tint {
    pub color: u32,
    pub blend: Blend,
}

impl<'a> Batcher<'a> {
    pub fn new(
        world: &'a World,
        painter: &'a Painter,
        frame: &'a mut Frame,
        atlas: &'a mut dyn AtlasAccess,
        scratch: &'a mut Scratch,
    ) -> Self {
        let start = frame.instances.count() as u32;
        Self {
            first_page: frame.pages.len() as u32,
            open_batch: Batch {
                range: start..start,
                has_triangles: false,
                target: None,
                custom_effect: None,
                source: Texture::White,
                blend: Blend::Alpha,
                clips: [[0; 4]; 2],
            },
            clip_areas: [Area::of(frame.size); 2],
            cull_rect: CullRect::default(),
            saved: Vec::new(),
            canvas_depth: 0,
            texels: 0,
            standing: FxHashMap::default(),
            lights: Vec::new(),
            canvas_passes: Vec::new(),
            world,
            painter,
            frame,
            atlas,
            scratch,
        }
    }

    /// Returns the cull rect's centre and half extent.
    pub fn cull_bounds(&self) -> (DVec2, DVec2) {
        (self.cull_rect.centre.as_dvec2(), self.cull_rect.half_extent.as_dvec2())
    }

    pub fn instance_count(&self) -> usize {
        self.frame.instances.count() + self.frame.vertices.len()
    }

    /// Clips what follows to an area, given for both ends. The cull rect becomes the bounds of the two.
    pub fn set_clip(&mut self, clips: [Area; 2]) {
        self.clip_areas = clips;
        let sides = clips.map(|Area { low, high }| {
            bytemuck::cast([to_pixels(low).to_array(), to_pixels(high).to_array()])
        });
        if sides != self.open_batch.clips {
            self.close_batch();
            self.open_batch.clips = sides;
        }
        let both = clips[0].around(clips[1]);
        self.cull_rect.centre = ((both.low + both.high) / 2.0).as_vec2();
        // One pixel of margin, for the anti-aliased edge of a circle.
        self.cull_rect.half_extent = (both.size() / 2.0).as_vec2() + 1.0;
        if both.size().min_element() <= 0.0 {
            self.cull_rect.half_extent = Vec2::NEG_INFINITY;
        }
    }

    /// Fills an area. An opaque fill of the whole surface, with nothing beneath it, becomes the clear colour.
    pub fn fill(&mut self, areas: [Area; 2], color: u32) {
        let [red, green, blue, alpha] = color.to_le_bytes();
        let is_first = self.instance_count() == 0 && self.saved.is_empty();
        if alpha == 255 && is_first && areas == [Area::of(self.frame.size); 2] {
            self.frame.clear = [red, green, blue];
        } else if alpha > 0 {
            self.set_clip(areas);
            let quad = cover(areas[0].around(areas[1]));
            self.push(quad, quad, Tint { color, blend: Blend::Alpha }, None, 0);
        }
    }

    #[inline(always)]
    pub fn open_batch_for(&mut self, BatchKey { blend, page }: BatchKey) {
        let source = page.map(|page| Texture::Page(self.first_page + page));
        let is_open =
            blend == self.open_batch.blend && source.is_none_or(|source| source == self.open_batch.source);
        if !is_open || self.open_batch.has_triangles {
            self.switch_batch(blend, source, false, None);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, now: Quad, before: Quad, tint: Tint, region: Option<Region>, shape: u32) {
        if !self.in_view(now) && !self.in_view(before) {
            return;
        }
        let (blend, style) = fold_additive(tint.blend, shape);
        self.open_batch_for(BatchKey { blend, page: region.map(|region| region.page) });
        self.append(now, before, tint.color, region.map_or(Instance::WHITE, |region| region.texels), style);
    }

    /// Returns the material for an atlas region, or for solid colour if there is none.
    pub fn material(&self, region: Option<Region>, blend: Blend) -> Material {
        let source = region.map(|region| Texture::Page(self.first_page + region.page));
        // The white block is two texels wide.
        let shape = region.map_or([0, 0, 2, 2], |region| region.texels).map(f32::from);
        Material { source, shape, style: 0, blend, custom_effect: None }
    }

    /// Each vertex is given as its position for both ends, its `uv` and its colour.
    pub fn triangles(&mut self, material: Material, corners: impl Iterator<Item = ([Vec2; 2], Vec2, u32)>) {
        let (blend, style) = fold_additive(material.blend, material.style);
        if self.frame.vertices.len() < MAX_VERTICES {
            self.switch_batch(blend, material.source, true, material.custom_effect);
            self.frame.vertices.extend(corners.map(|([now, before], uv, color)| Vertex {
                position: now.into(),
                position_before: before.into(),
                uv: uv.into(),
                shape: material.shape,
                color,
                style,
            }));
        }
    }

    /// Draws the unit square as two triangles. `ends` map it to the surface, and `uv` to texture coordinates.
    pub fn square(&mut self, material: Material, ends: [Affine2; 2], uv: Affine2, color: u32) {
        if self.either_end_in_view(ends) {
            let corner =
                |unit| (ends.map(|end| end.transform_point2(unit)), uv.transform_point2(unit), color);
            let is_axis_aligned = |end: &Affine2| end.matrix2.x_axis.y == 0.0 && end.matrix2.y_axis.x == 0.0;
            let is_aligned_image = material.source.is_some() && ends.iter().all(is_axis_aligned);
            let material = Material {
                style: material.style | if is_aligned_image { Vertex::AXIS_ALIGNED } else { 0 },
                ..material
            };
            self.triangles(material, SQUARE.into_iter().map(corner));
        }
    }

    pub fn either_end_in_view(&self, ends: [Affine2; 2]) -> bool {
        ends.into_iter().any(|end| self.in_view(end.into()))
    }

    #[inline(always)]
    fn append(&mut self, now: Quad, before: Quad, color: u32, texels: [u16; 4], style: u32) {
        let (axes, axes_before, origin, origin_before) =
            (now.0.into(), before.0.into(), now.1.into(), before.1.into());
        self.frame.instances.loose.push(Instance {
            axes,
            axes_before,
            origin,
            origin_before,
            texels,
            color,
            style,
        });
    }

    /// Gives the open batch this state, first closing it if what it holds is incompatible.
    #[cold]
    pub fn switch_batch(
        &mut self,
        blend: Blend,
        source: Option<Texture>,
        has_triangles: bool,
        custom_effect: Option<u32>,
    ) {
        // Solid colour can use the open batch's texture, unless that is a render target, which has no white block.
        let any_page = if matches!(self.open_batch.source, Texture::Pass(_)) {
            Texture::White
        } else {
            self.open_batch.source
        };
        let source = source.unwrap_or(any_page);
        // A batch that holds only solid colour can still adopt any page.
        let takes_source = source == self.open_batch.source
            || (self.open_batch.source == Texture::White && matches!(source, Texture::Page(_)));
        if !takes_source
            || (blend, has_triangles, custom_effect)
                != (self.open_batch.blend, self.open_batch.has_triangles, self.open_batch.custom_effect)
        {
            self.close_batch();
            self.open_batch.has_triangles = has_triangles;
            self.open_batch.range = self.end()..self.end();
        }
        (self.open_batch.blend, self.open_batch.source, self.open_batch.custom_effect) =
            (blend, source, custom_effect);
    }

    fn end(&self) -> u32 {
        (if self.open_batch.has_triangles { self.frame.vertices.len() } else { self.frame.instances.count() })
            as u32
    }

    pub fn close_batch(&mut self) {
        let end = self.end();
        let range = std::mem::replace(&mut self.open_batch.range, end..end).start..end;
        self.frame.batches.extend((!range.is_empty()).then_some(Batch { range, ..self.open_batch }));
    }

    #[inline(always)]
    fn in_view(&self, Quad(axes, origin): Quad) -> bool {
        let from_centre = origin - self.cull_rect.centre;
        if from_centre.x.abs() <= self.cull_rect.half_extent.x
            && from_centre.y.abs() <= self.cull_rect.half_extent.y
        {
            return true;
        }
        let (half, half_extent) = (axes * 0.5, axes.abs() * 0.5);
        ((from_centre + half.xy() + half.zw()).abs() - half_extent.xy() - half_extent.zw())
            .cmple(self.cull_rect.half_extent)
            .all()
    }
}

#[inline(always)]
pub(super) fn fold_additive(blend: Blend, style: u32) -> (Blend, u32) {
    match blend {
        Blend::Add => (Blend::Alpha, style | Instance::ADDITIVE),
        blend => (blend, style),
    }
}

/// Multiplies two colours.
pub(super) fn multiply_colors(a: u32, b: u32) -> u32 {
    pack((Vec4::from(unpack(a)) * Vec4::from(unpack(b))).into())
}

/// Returns `color` with its alpha multiplied by that of `other`.
pub(super) fn multiply_alpha(color: u32, other: u32) -> u32 {
    multiply_colors(color, other | 0xff_ffff)
}

/// The transform from the unit square to a box.
pub(super) fn box_transform(corner: Vec2, size: Vec2) -> Affine2 {
    Affine2::from_cols(Vec2::X * size.x, Vec2::Y * size.y, corner)
}

pub(super) fn cover(area: Area) -> Quad {
    let size = area.size().as_vec2();
    Quad(Vec4::new(size.x, 0.0, 0.0, size.y), area.low.as_vec2())
}

/// Rounds to whole pixels as the shader's `ms_snap` does, so that a clip edge on a half pixel agrees with an image's.
pub(super) fn to_pixels(corner: DVec2) -> glam::IVec2 {
    (corner + 31.0 / 64.0).floor().as_ivec2()
}
