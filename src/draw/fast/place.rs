//! Computes the surface quads of `LANES` draw order entries at a time, for both ends, with SIMD.
//!
//! Plain quads are nearly all of a large scene. `Placer::place` classifies the lanes, then runs each stage over all of
//! them: load the parents' states, pack the colours, build the boxes in parent space (`build_boxes`), and transform their
//! axes (`transform_axes`) and origins (`transform_origins`) to the surface. Lanes that are not plain are only flagged, for the caller.
//!
//! It skips what it can: fields that were never written are not read, the previous frame's axes are copied if only
//! positions changed, and materials and parent states are kept between calls while the lanes share one.
//!
//! Positions stay 64-bit until they are on the surface, so distant parts of a large world do not jitter. The rest of
//! the geometry is 32-bit.

use glam::{DAffine2, DVec2, dvec2};

use super::gather::Gather;
use super::previous_frame::TRANSFORM_FIELDS;
use super::quads::{CullRect, Quads, cos_sin, to_byte};
use crate::draw::batcher::fold_additive;
use crate::draw::frame::BatchKey;
use crate::draw::kinds::{DrawMethod, draw_method_of};
use crate::draw::{Instance, Painter};
use crate::world::assets::NO_ASSET;
use crate::world::entity::appearance::Appearance;
use crate::world::entity::transform::compose;
use crate::world::util::lanes::{LANES, Lanes, each, lane_mask, set_lanes};
use crate::world::{Blend, Field, Kind, Slot, World, flag, render_flags};

/// How an entity is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum DrawPath {
    Blank,
    /// As one instance.
    Plain,
    Slow,
}

pub fn draw_path(appearance: Appearance) -> DrawPath {
    match draw_method_of(appearance.kind) {
        DrawMethod::Nothing => DrawPath::Blank,
        DrawMethod::Quad(_) if appearance.kind == Kind::Sprite && appearance.asset == NO_ASSET => {
            DrawPath::Blank
        }
        DrawMethod::Quad(_) if appearance.flags & !render_flags::PLAIN == 0 => DrawPath::Plain,
        DrawMethod::Quad(_) | DrawMethod::Custom(..) => DrawPath::Slow,
    }
}

/// The `ParentState` of each lane's parent, as a structure of arrays.
#[derive(Default)]
#[repr(C, align(64))]
struct ParentLanes {
    /// For both ends.
    transforms: [[Lanes<f64>; 6]; 2],
    axes: [[Lanes; 4]; 2],
    alphas: Lanes,
    snapped: u32,
    /// The parent whose state fills every lane, if there is only one.
    parent: Option<Slot>,
    /// Whether any parent is rotated or skewed, and whether any has different axes at the two ends.
    is_rotated_or_skewed: bool,
    axes_changed: bool,
}

/// Each entity's box in its parent's space, without the translation.
#[derive(Default)]
#[repr(C, align(64))]
struct Boxes {
    axes: [Lanes; 4],
    /// The vector from the anchor to the top left corner: in the parent's space, and (`offset`) on the surface.
    corner: [Lanes; 2],
    offset: [Lanes; 2],
}

pub struct Placer<'a> {
    world: &'a World,
    painter: &'a Painter,
    remap: Option<[DAffine2; 2]>,
    parent_lanes: ParentLanes,
    boxes: Boxes,
    spare: [Lanes<f64>; 2],
    pub quads: Quads,
    pub batch_keys: Lanes<BatchKey>,
    /// The appearance whose texels, style and batch key fill every lane, if there is one.
    pub common_appearance: Option<u64>,
    /// Lane masks: the plain quads that are not hidden or transparent, and the entries that need the slow path.
    pub plain: u32,
    pub slow: u32,
}

impl<'a> Placer<'a> {
    /// `remap` is an extra transform for both ends, applied after the layer's own camera.
    pub fn new(world: &'a World, painter: &'a Painter, remap: Option<[DAffine2; 2]>) -> Self {
        let (parent_lanes, boxes, spare, quads, common_appearance, plain, slow) = Default::default();
        let batch_keys = [BatchKey { blend: Blend::Alpha, page: None }; LANES];
        Self {
            world,
            painter,
            remap,
            parent_lanes,
            boxes,
            spare,
            quads,
            batch_keys,
            common_appearance,
            plain,
            slow,
        }
    }

    /// Fills the lanes from at most `LANES` entries of the draw order.
    #[inline(always)]
    pub fn place(&mut self, entries: &[Slot]) {
        let (world, mut flags, mut parents) = (self.world, [0; LANES], [0; LANES]);
        let gather = Gather::new(world, &self.painter.prev_frame, entries);
        let flags = gather.read(world.tree.flags(), &mut flags);
        let (mut visible, mut snapped) = (u32::MAX, 0);
        let notable = flag::ALIVE | flag::HIDDEN | flag::SNAPPED;
        if flags.iter().fold(0, |odd, flags| odd | (flags ^ flag::ALIVE)) & notable != 0 {
            visible = lane_mask(|i| flags[i] & (flag::ALIVE | flag::HIDDEN) == flag::ALIVE);
            snapped = lane_mask(|i| flags[i] & flag::SNAPPED != 0);
        }
        self.load_materials(&gather, visible);
        self.slow |= gather.markers;
        if self.plain == 0 {
            return;
        }
        self.load_parents(gather.read(world.tree.parents(), &mut parents));
        self.pack_colors(&gather);
        snapped |= self.parent_lanes.snapped;
        if gather.changed & Field::Alpha.bit() != 0 {
            let alphas = gather.values_or_zero(Field::Alpha, true, &mut self.spare[0]);
            snapped |= lane_mask(|i| alphas[i] <= 0.0);
        }
        let is_reshaped = gather.changed & TRANSFORM_FIELDS & !(Field::X.bit() | Field::Y.bit()) != 0;
        for end in 0..2 {
            if end == 0 || is_reshaped {
                self.build_boxes(&gather, end == 1);
            }
            if end == 0 || is_reshaped || self.parent_lanes.axes_changed {
                self.transform_axes(end);
            } else {
                let [now, before] = &mut self.quads.ends;
                (0..4).for_each(|axis| before[axis] = now[axis]);
            }
            self.transform_origins(&gather, end);
        }
        if snapped & self.plain != 0 {
            let [now, before] = &mut self.quads.ends;
            for (now, before) in now.iter().zip(before) {
                *before = each(|i| if snapped & 1 << i != 0 { now[i] } else { before[i] });
            }
        }
    }

    /// Returns the mask of the plain lanes that overlap the cull rect.
    #[inline(always)]
    pub fn shown(&self, cull_rect: CullRect) -> u32 {
        if self.plain == 0 { 0 } else { self.plain & self.quads.visible_lanes(cull_rect) }
    }

    /// Classifies the lanes by draw path, and loads the texels, style and batch key of the plain ones.
    #[inline(always)]
    fn load_materials(&mut self, gather: &Gather, visible: u32) {
        let (world, has_frames, mut appearances) =
            (self.world, gather.used & Field::Frame.bit() != 0, [0; LANES]);
        let appearances = gather.read::<u64>(bytemuck::cast_slice(&world.appearances), &mut appearances);
        let common = self.common_appearance.filter(|_| !has_frames);
        (self.plain, self.slow) = (0, 0);
        if let Some(common) = common {
            self.plain = lane_mask(|i| appearances[i] == common) & visible;
        }
        let (mut left, mut last_plain_lane) = (visible & !self.plain, None);
        while left != 0 {
            let lane = left.trailing_zeros() as usize % LANES;
            let (slot, appearance) = (gather.slots[lane], world.appearances[gather.slots[lane] as usize]);
            match draw_path(appearance) {
                DrawPath::Blank => {}
                DrawPath::Slow => self.slow |= 1 << lane,
                DrawPath::Plain => {
                    let frame = if has_frames { world.columns.get(slot, Field::Frame) } else { 0.0 };
                    self.set_lane_material(lane, appearance, frame);
                    (self.plain, self.common_appearance, last_plain_lane) =
                        (self.plain | 1 << lane, None, Some(lane));
                }
            }
            left &= left - 1;
        }
        if let Some(lane) = last_plain_lane.filter(|_| !has_frames)
            && lane_mask(|i| appearances[i] == appearances[lane]) & self.plain == self.plain
        {
            (self.common_appearance, self.batch_keys) =
                (Some(appearances[lane]), [self.batch_keys[lane]; LANES]);
            self.quads.copy_material(lane);
        }
    }

    #[inline(always)]
    fn set_lane_material(&mut self, lane: usize, appearance: Appearance, frame: f64) {
        let (blend, style) = fold_additive(
            appearance.blend,
            if appearance.kind == Kind::Circle { Instance::ELLIPSE } else { 0 },
        );
        let (images, mut page, mut texels) = (&self.world.assets, None, Instance::WHITE);
        if appearance.kind == Kind::Sprite {
            let region = images.regions[images.region_of(appearance.asset, frame) as usize];
            (page, texels) = (Some(region.page), region.texels);
            for (axis, flip) in [render_flags::FLIP_X, render_flags::FLIP_Y].into_iter().enumerate() {
                if appearance.flags & flip != 0 {
                    texels.swap(axis, axis + 2);
                }
            }
        }
        self.batch_keys[lane] = BatchKey { blend, page };
        self.quads.set_material(lane, texels, style);
    }

    #[inline(always)]
    fn load_parents(&mut self, parents: &Lanes<Slot>) {
        let (parent_lanes, mut left) = (&mut self.parent_lanes, self.plain);
        if let Some(parent) = parent_lanes.parent
            && lane_mask(|i| parents[i] == parent) & left == left
        {
            return;
        }
        (parent_lanes.snapped, parent_lanes.is_rotated_or_skewed, parent_lanes.axes_changed) =
            (0, false, false);
        while left != 0 {
            let parent = parents[left.trailing_zeros() as usize % LANES];
            let (siblings, inherited) =
                (lane_mask(|i| parents[i] == parent), self.painter.parent_state(self.world, parent));
            let [now, before] = inherited.remapped(self.remap);
            let ends = [now.to_cols_array(), before.to_cols_array()];
            let (transforms, values) = (parent_lanes.transforms.as_flattened_mut(), ends.as_flattened());
            // The first parent is broadcast to every lane, which is quicker. Later ones overwrite their own lanes.
            parent_lanes.parent = (left == self.plain).then_some(parent);
            if parent_lanes.parent.is_some() {
                parent_lanes.alphas = [inherited.alpha; LANES];
                transforms.iter_mut().zip(values).for_each(|(lanes, number)| *lanes = [*number; LANES]);
            } else if siblings.count_ones() > 4 {
                parent_lanes.alphas =
                    each(|i| if siblings & 1 << i != 0 { inherited.alpha } else { parent_lanes.alphas[i] });
                for (lanes, &number) in transforms.iter_mut().zip(values) {
                    *lanes = each(|i| if parents[i] == parent { number } else { lanes[i] });
                }
            } else {
                for lane in set_lanes(siblings) {
                    parent_lanes.alphas[lane] = inherited.alpha;
                    transforms.iter_mut().zip(values).for_each(|(lanes, number)| lanes[lane] = *number);
                }
            }
            let own = if parent_lanes.parent.is_some() { u32::MAX } else { siblings };
            parent_lanes.snapped =
                if inherited.snapped { parent_lanes.snapped | own } else { parent_lanes.snapped & !own };
            parent_lanes.is_rotated_or_skewed |= ends.iter().any(|end| end[1] != 0.0 || end[2] != 0.0);
            parent_lanes.axes_changed |= now.matrix2 != before.matrix2;
            left &= !siblings;
        }
        for (axes, transform) in parent_lanes.axes.iter_mut().zip(&parent_lanes.transforms) {
            for (axis, values) in axes.iter_mut().zip(transform) {
                *axis = each(|i| values[i] as f32);
            }
        }
    }

    #[inline(always)]
    fn pack_colors(&mut self, gather: &Gather) {
        let (mut alphas, colors) = (self.parent_lanes.alphas, &mut self.quads.colors);
        if let Some(own) = gather.values(Field::Alpha, false, &mut self.spare[0]) {
            alphas = each(|i| if (own[i] as f32) < 1.0 { own[i] as f32 } else { 1.0 } * alphas[i]);
        }
        *colors = each(|i| to_byte(alphas[i]) << 24 | 0xff_ffff);
        self.plain &= lane_mask(|i| colors[i] >> 24 != 0);
        for (field, shift) in [(Field::Red, 0), (Field::Green, 8), (Field::Blue, 16)] {
            if let Some(channel) = gather.values(field, false, &mut self.spare[0]) {
                *colors = each(|i| colors[i] ^ (255 - to_byte(channel[i] as f32)) << shift);
            }
        }
    }

    #[inline(always)]
    fn build_boxes(&mut self, gather: &Gather, is_previous: bool) {
        let (Boxes { axes: [a, b, c, d], corner: [left, top], .. }, [spare, other]) =
            (&mut self.boxes, &mut self.spare);
        for (side, size, scale) in [(&mut *a, Field::Width, Field::ScaleX), (d, Field::Height, Field::ScaleY)]
        {
            let sizes = gather.values_or_zero(size, is_previous, spare);
            *side = each(|i| sizes[i] as f32);
            if let Some(scales) = gather.values(scale, is_previous, spare) {
                *side = each(|i| side[i] * scales[i] as f32);
            }
        }
        (*b, *c) = ([0.0; LANES], [0.0; LANES]);
        if gather.used & (Field::SkewX.bit() | Field::SkewY.bit()) != 0 {
            let (x, y) = (
                gather.values_or_zero(Field::SkewX, is_previous, spare),
                gather.values_or_zero(Field::SkewY, is_previous, other),
            );
            for i in set_lanes(lane_mask(|i| x[i] != 0.0 || y[i] != 0.0)) {
                let skewed = compose(DVec2::ZERO, 0.0, DVec2::ONE, dvec2(x[i], y[i])).matrix2.as_mat2();
                (b[i], c[i]) = (skewed.x_axis.y * a[i], skewed.y_axis.x * d[i]);
            }
        }
        if let Some(degrees) = gather.values(Field::Rotation, is_previous, spare) {
            let [cos, sin] = cos_sin(degrees);
            for i in 0..LANES {
                (a[i], b[i]) = (a[i] * cos[i] - b[i] * sin[i], a[i] * sin[i] + b[i] * cos[i]);
                (c[i], d[i]) = (c[i] * cos[i] - d[i] * sin[i], c[i] * sin[i] + d[i] * cos[i]);
            }
        }
        (*left, *top) = ([0.5; LANES], [0.5; LANES]);
        for (anchor, field) in [(&mut *left, Field::AnchorX), (top, Field::AnchorY)] {
            if let Some(anchors) = gather.values(field, is_previous, spare) {
                *anchor = each(|i| anchors[i] as f32);
            }
        }
        for i in 0..LANES {
            (left[i], top[i]) = (-(a[i] * left[i] + c[i] * top[i]), -(b[i] * left[i] + d[i] * top[i]));
        }
    }

    /// Transforms the boxes' axes and corner offsets to the surface.
    #[inline(always)]
    fn transform_axes(&mut self, end: usize) {
        let Boxes { axes: [a, b, c, d], corner: [left, top], offset } = &mut self.boxes;
        let (axes, quad) = (&self.parent_lanes.axes[end], &mut self.quads.ends[end]);
        for axis in 0..2 {
            let (across, down) = (&axes[axis], &axes[axis + 2]);
            quad[axis] = each(|i| across[i] * a[i] + down[i] * b[i]);
            quad[axis + 2] = each(|i| across[i] * c[i] + down[i] * d[i]);
            offset[axis] = each(|i| across[i] * left[i] + down[i] * top[i]);
        }
    }

    #[inline(always)]
    fn transform_origins(&mut self, gather: &Gather, end: usize) {
        let ([spare, other], transform) = (&mut self.spare, &self.parent_lanes.transforms[end]);
        let [x, y] = [
            gather.values_or_zero(Field::X, end == 1, spare),
            gather.values_or_zero(Field::Y, end == 1, other),
        ];
        for (axis, (own, crosswise)) in [(x, y), (y, x)].into_iter().enumerate() {
            let (scale, slant, shift) = (&transform[axis * 3], &transform[2 - axis], &transform[axis + 4]);
            let (origin, offset) = (&mut self.quads.ends[end][axis + 4], &self.boxes.offset[axis]);
            if self.parent_lanes.is_rotated_or_skewed {
                *origin =
                    each(|i| (scale[i] * own[i] + slant[i] * crosswise[i] + shift[i]) as f32 + offset[i]);
            } else {
                *origin = each(|i| (scale[i] * own[i] + shift[i]) as f32 + offset[i]);
            }
        }
    }
}
