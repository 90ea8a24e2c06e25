//! Where the next few entities of the drawing order are on the surface, and were at the last frame.
//!
//! Plain boxes, which are nearly all of a large scene, are placed side by side in lanes. Positions stay 64-bit until
//! they are on the surface, so far corners of a large world do not jitter; all else is 32-bit.

use glam::{DAffine2, DVec2, dvec2};

use super::Painter;
use super::emit::fold_adding;
use super::lanes::{LANES, Lanes, Quads, Sight, directions, each, lanes_of, to_byte, which};
use super::past::SHAPING;
use super::picks::Picks;
use crate::world::content::Look;
use crate::world::images::NO_IMAGE;
use crate::world::instances::Sort;
use crate::world::space::compose;
use crate::world::{Blend, Field, Instance, Kind, Slot, World, flag, traits};

/// How an entity is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Blank,
    /// As one instance.
    Plain,
    Other,
}

impl Look {
    pub(super) fn manner(self) -> Manner {
        match self.kind {
            Kind::Sprite if self.image == NO_IMAGE => Manner::Blank,
            Kind::Sprite | Kind::Rect | Kind::Circle if self.traits & !traits::PLAIN == 0 => Manner::Plain,
            Kind::Group | Kind::Scene | Kind::Layer | Kind::Camera | Kind::Canvas | Kind::Joint => {
                Manner::Blank
            }
            _ => Manner::Other,
        }
    }
}

/// What the entities' parents hand down.
#[derive(Default)]
#[repr(C, align(64))]
struct Spaces {
    /// For this tick and the one before.
    transforms: [[Lanes<f64>; 6]; 2],
    axes: [[Lanes; 4]; 2],
    alphas: Lanes,
    snapped: u32,
    /// Whose they all are, if they are one parent's.
    parent: Option<Slot>,
    /// Whether any is turned or skewed, and whether any has other axes than at the tick before.
    is_slanted: bool,
    is_turning: bool,
}

/// An entity's box in its parent's space, but for the position.
#[derive(Default)]
#[repr(C, align(64))]
struct Boxes {
    axes: [Lanes; 4],
    /// From the anchor to the top left corner, and the same on the surface.
    corner: [Lanes; 2],
    offset: [Lanes; 2],
}

pub(super) struct Placer<'a> {
    world: &'a World,
    painter: &'a Painter,
    remap: Option<[DAffine2; 2]>,
    spaces: Spaces,
    boxes: Boxes,
    spare: [Lanes<f64>; 2],
    pub quads: Quads,
    pub sorts: Lanes<Sort>,
    /// The look that all lanes have been given the texels, style and sort of, if there is one.
    pub common_look: Option<u64>,
    /// The lanes with a box that can be seen, and those that need more than a box.
    pub plain: u32,
    pub others: u32,
}

impl<'a> Placer<'a> {
    /// `remap` moves all from where its layer's camera has it.
    pub fn new(world: &'a World, painter: &'a Painter, remap: Option<[DAffine2; 2]>) -> Self {
        let (spaces, boxes, spare, quads, common_look, plain, others) = Default::default();
        let sorts = [Sort { blend: Blend::Alpha, page: None }; LANES];
        Self { world, painter, remap, spaces, boxes, spare, quads, sorts, common_look, plain, others }
    }

    /// Takes as many entries of the order as there are lanes, or fewer.
    #[inline(always)]
    pub fn place(&mut self, entries: &[Slot]) {
        let (world, mut flags, mut parents) = (self.world, [0; LANES], [0; LANES]);
        let picks = Picks::new(world, &self.painter.past, entries);
        let flags = picks.read(world.tree.flags(), &mut flags);
        let (mut visible, mut snapped) = (u32::MAX, 0);
        let notable = flag::ALIVE | flag::HIDDEN | flag::SNAPPED;
        if flags.iter().fold(0, |odd, flags| odd | (flags ^ flag::ALIVE)) & notable != 0 {
            visible = which(|i| flags[i] & (flag::ALIVE | flag::HIDDEN) == flag::ALIVE);
            snapped = which(|i| flags[i] & flag::SNAPPED != 0);
        }
        self.dress(&picks, visible);
        self.others |= picks.markers;
        if self.plain == 0 {
            return;
        }
        self.take_spaces(picks.read(world.tree.parents(), &mut parents));
        self.color(&picks);
        snapped |= self.spaces.snapped;
        if picks.changed & Field::Alpha.bit() != 0 {
            let alphas = picks.amounts(Field::Alpha, true, &mut self.spare[0]);
            snapped |= which(|i| alphas[i] <= 0.0);
        }
        let is_reshaped = picks.changed & SHAPING & !(Field::X.bit() | Field::Y.bit()) != 0;
        for end in 0..2 {
            if end == 0 || is_reshaped {
                self.shape(&picks, end == 1);
            }
            if end == 0 || is_reshaped || self.spaces.is_turning {
                self.orient(end);
            } else {
                let [now, before] = &mut self.quads.ends;
                (0..4).for_each(|axis| before[axis] = now[axis]);
            }
            self.locate(&picks, end);
        }
        if snapped & self.plain != 0 {
            let [now, before] = &mut self.quads.ends;
            for (now, before) in now.iter().zip(before) {
                *before = each(|i| if snapped & 1 << i != 0 { now[i] } else { before[i] });
            }
        }
    }

    /// The lanes with a box that is within sight.
    #[inline(always)]
    pub fn shown(&self, sight: Sight) -> u32 {
        if self.plain == 0 { 0 } else { self.plain & self.quads.in_sight(sight) }
    }

    /// Finds how each is drawn, and with what picture.
    #[inline(always)]
    fn dress(&mut self, picks: &Picks, visible: u32) {
        let (world, has_frames, mut looks) = (self.world, picks.used & Field::Frame.bit() != 0, [0; LANES]);
        let looks = picks.read::<u64>(bytemuck::cast_slice(&world.looks), &mut looks);
        let common = self.common_look.filter(|_| !has_frames);
        (self.plain, self.others) = (0, 0);
        if let Some(common) = common {
            self.plain = which(|i| looks[i] == common) & visible;
        }
        let (mut left, mut dressed) = (visible & !self.plain, None);
        while left != 0 {
            let lane = left.trailing_zeros() as usize % LANES;
            let (slot, look) = (picks.slots[lane], world.looks[picks.slots[lane] as usize]);
            match look.manner() {
                Manner::Blank => {}
                Manner::Other => self.others |= 1 << lane,
                Manner::Plain => {
                    let frame = if has_frames { world.numbers.get(slot, Field::Frame) } else { 0.0 };
                    self.dress_lane(lane, look, frame);
                    (self.plain, self.common_look, dressed) = (self.plain | 1 << lane, None, Some(lane));
                }
            }
            left &= left - 1;
        }
        if let Some(lane) = dressed.filter(|_| !has_frames)
            && which(|i| looks[i] == looks[lane]) & self.plain == self.plain
        {
            (self.common_look, self.sorts) = (Some(looks[lane]), [self.sorts[lane]; LANES]);
            self.quads.dress_all_like(lane);
        }
    }

    #[inline(always)]
    fn dress_lane(&mut self, lane: usize, look: Look, frame: f64) {
        let (blend, style) =
            fold_adding(look.blend, if look.kind == Kind::Circle { Instance::ELLIPSE } else { 0 });
        let (images, mut page, mut texels) = (&self.world.images, None, Instance::WHITE);
        if look.kind == Kind::Sprite {
            let region = images.regions[images.region_of(look.image, frame) as usize];
            (page, texels) = (Some(region.page), region.texels);
            for (axis, flip) in [traits::FLIP_X, traits::FLIP_Y].into_iter().enumerate() {
                if look.traits & flip != 0 {
                    texels.swap(axis, axis + 2);
                }
            }
        }
        self.sorts[lane] = Sort { blend, page };
        self.quads.dress(lane, texels, style);
    }

    #[inline(always)]
    fn take_spaces(&mut self, parents: &Lanes<Slot>) {
        let (spaces, mut left) = (&mut self.spaces, self.plain);
        if let Some(parent) = spaces.parent
            && which(|i| parents[i] == parent) & left == left
        {
            return;
        }
        (spaces.snapped, spaces.is_slanted, spaces.is_turning) = (0, false, false);
        while left != 0 {
            let parent = parents[left.trailing_zeros() as usize % LANES];
            let (family, space) =
                (which(|i| parents[i] == parent), self.painter.space_of(self.world, parent));
            let [now, before] = space.remapped(self.remap);
            let ends = [now.to_cols_array(), before.to_cols_array()];
            let (transforms, numbers) = (spaces.transforms.as_flattened_mut(), ends.as_flattened());
            // The first family takes every lane, which is quicker, and the others take theirs back.
            spaces.parent = (left == self.plain).then_some(parent);
            if spaces.parent.is_some() {
                spaces.alphas = [space.alpha; LANES];
                transforms.iter_mut().zip(numbers).for_each(|(lanes, number)| *lanes = [*number; LANES]);
            } else if family.count_ones() > 4 {
                spaces.alphas = each(|i| if family & 1 << i != 0 { space.alpha } else { spaces.alphas[i] });
                for (lanes, &number) in transforms.iter_mut().zip(numbers) {
                    *lanes = each(|i| if parents[i] == parent { number } else { lanes[i] });
                }
            } else {
                for lane in lanes_of(family) {
                    spaces.alphas[lane] = space.alpha;
                    transforms.iter_mut().zip(numbers).for_each(|(lanes, number)| lanes[lane] = *number);
                }
            }
            let own = if spaces.parent.is_some() { u32::MAX } else { family };
            spaces.snapped = if space.snapped { spaces.snapped | own } else { spaces.snapped & !own };
            spaces.is_slanted |= ends.iter().any(|end| end[1] != 0.0 || end[2] != 0.0);
            spaces.is_turning |= now.matrix2 != before.matrix2;
            left &= !family;
        }
        for (axes, transform) in spaces.axes.iter_mut().zip(&spaces.transforms) {
            for (axis, numbers) in axes.iter_mut().zip(transform) {
                *axis = each(|i| numbers[i] as f32);
            }
        }
    }

    #[inline(always)]
    fn color(&mut self, picks: &Picks) {
        let (mut alphas, colors) = (self.spaces.alphas, &mut self.quads.colors);
        if let Some(own) = picks.numbers(Field::Alpha, false, &mut self.spare[0]) {
            alphas = each(|i| if (own[i] as f32) < 1.0 { own[i] as f32 } else { 1.0 } * alphas[i]);
        }
        *colors = each(|i| to_byte(alphas[i]) << 24 | 0xff_ffff);
        self.plain &= which(|i| colors[i] >> 24 != 0);
        for (field, shift) in [(Field::Red, 0), (Field::Green, 8), (Field::Blue, 16)] {
            if let Some(channel) = picks.numbers(field, false, &mut self.spare[0]) {
                *colors = each(|i| colors[i] ^ (255 - to_byte(channel[i] as f32)) << shift);
            }
        }
    }

    #[inline(always)]
    fn shape(&mut self, picks: &Picks, is_past: bool) {
        let (Boxes { axes: [a, b, c, d], corner: [left, top], .. }, [spare, other]) =
            (&mut self.boxes, &mut self.spare);
        for (side, size, scale) in [(&mut *a, Field::Width, Field::ScaleX), (d, Field::Height, Field::ScaleY)]
        {
            let sizes = picks.amounts(size, is_past, spare);
            *side = each(|i| sizes[i] as f32);
            if let Some(scales) = picks.numbers(scale, is_past, spare) {
                *side = each(|i| side[i] * scales[i] as f32);
            }
        }
        (*b, *c) = ([0.0; LANES], [0.0; LANES]);
        if picks.used & (Field::SkewX.bit() | Field::SkewY.bit()) != 0 {
            let (x, y) =
                (picks.amounts(Field::SkewX, is_past, spare), picks.amounts(Field::SkewY, is_past, other));
            for i in lanes_of(which(|i| x[i] != 0.0 || y[i] != 0.0)) {
                let skewed = compose(DVec2::ZERO, 0.0, DVec2::ONE, dvec2(x[i], y[i])).matrix2.as_mat2();
                (b[i], c[i]) = (skewed.x_axis.y * a[i], skewed.y_axis.x * d[i]);
            }
        }
        if let Some(degrees) = picks.numbers(Field::Rotation, is_past, spare) {
            let [cos, sin] = directions(degrees);
            for i in 0..LANES {
                (a[i], b[i]) = (a[i] * cos[i] - b[i] * sin[i], a[i] * sin[i] + b[i] * cos[i]);
                (c[i], d[i]) = (c[i] * cos[i] - d[i] * sin[i], c[i] * sin[i] + d[i] * cos[i]);
            }
        }
        (*left, *top) = ([0.5; LANES], [0.5; LANES]);
        for (share, field) in [(&mut *left, Field::AnchorX), (top, Field::AnchorY)] {
            if let Some(anchors) = picks.numbers(field, is_past, spare) {
                *share = each(|i| anchors[i] as f32);
            }
        }
        for i in 0..LANES {
            (left[i], top[i]) = (-(a[i] * left[i] + c[i] * top[i]), -(b[i] * left[i] + d[i] * top[i]));
        }
    }

    /// Takes the boxes' axes and corners to the surface.
    #[inline(always)]
    fn orient(&mut self, end: usize) {
        let Boxes { axes: [a, b, c, d], corner: [left, top], offset } = &mut self.boxes;
        let (axes, quad) = (&self.spaces.axes[end], &mut self.quads.ends[end]);
        for axis in 0..2 {
            let (across, down) = (&axes[axis], &axes[axis + 2]);
            quad[axis] = each(|i| across[i] * a[i] + down[i] * b[i]);
            quad[axis + 2] = each(|i| across[i] * c[i] + down[i] * d[i]);
            offset[axis] = each(|i| across[i] * left[i] + down[i] * top[i]);
        }
    }

    #[inline(always)]
    fn locate(&mut self, picks: &Picks, end: usize) {
        let ([spare, other], transform) = (&mut self.spare, &self.spaces.transforms[end]);
        let [x, y] = [picks.amounts(Field::X, end == 1, spare), picks.amounts(Field::Y, end == 1, other)];
        for (axis, (own, crosswise)) in [(x, y), (y, x)].into_iter().enumerate() {
            let (scale, slant, shift) = (&transform[axis * 3], &transform[2 - axis], &transform[axis + 4]);
            let (origin, offset) = (&mut self.quads.ends[end][axis + 4], &self.boxes.offset[axis]);
            if self.spaces.is_slanted {
                *origin =
                    each(|i| (scale[i] * own[i] + slant[i] * crosswise[i] + shift[i]) as f32 + offset[i]);
            } else {
                *origin = each(|i| (scale[i] * own[i] + shift[i]) as f32 + offset[i]);
            }
        }
    }
}
