//! Where the next few entities of the drawing order are on the surface, and were at the last frame.
//!
//! Plain boxes, which are nearly all of a large scene, are placed side by side in lanes. Positions stay 64-bit until
//! they are on the surface, so far corners of a large world do not jitter; all else is 32-bit.

use glam::{DAffine2, DVec2, dvec2};

use super::Painter;
use super::emit::fold_adding;
use super::lanes::{LANES, Lanes, Quads, directions, each, to_byte, which};
use super::past::{SHAPING, restore};
use crate::world::content::Look;
use crate::world::images::NO_IMAGE;
use crate::world::instances::Sort;
use crate::world::numbers::CHUNK;
use crate::world::space::compose;
use crate::world::{Blend, Field, Instance, Kind, NO_SLOT, Slot, World, flag, traits};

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

/// The slots in the lanes.
struct Picks {
    /// With `NO_SLOT` for markers, and after the end.
    slots: Lanes<Slot>,
    /// Then a column is read straight through.
    are_consecutive: bool,
    used: u32,
    changed: u32,
}

impl Picks {
    #[inline(always)]
    fn read<T: Copy + Default>(&self, column: &[T]) -> Lanes<T> {
        match column[self.slots[0] as usize..].first_chunk() {
            Some(lanes) if self.are_consecutive => *lanes,
            _ => each(|i| column[self.slots[i] as usize]),
        }
    }
}

/// What the entities' parents hand down.
#[derive(Default)]
#[repr(align(64))]
struct Spaces {
    /// For this tick and the one before.
    transforms: [[Lanes<f64>; 6]; 2],
    axes: [[Lanes; 4]; 2],
    alphas: Lanes,
    snapped: u32,
    /// Whose they all are, if they are one parent's.
    parent: Option<Slot>,
}

/// An entity's box in its parent's space, but for the position.
#[derive(Default)]
#[repr(align(64))]
struct Boxes {
    axes: [Lanes; 4],
    /// From the anchor to the top left corner.
    corner: [Lanes; 2],
}

pub(super) struct Placer<'a> {
    world: &'a World,
    painter: &'a Painter,
    remap: Option<[DAffine2; 2]>,
    spaces: Spaces,
    boxes: Boxes,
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
        let (spaces, boxes, quads) = Default::default();
        let sorts = [Sort { blend: Blend::Alpha, page: None }; LANES];
        Self { world, painter, remap, spaces, boxes, quads, sorts, common_look: None, plain: 0, others: 0 }
    }

    /// Takes as many entries of the order as there are lanes, or fewer.
    #[inline(always)]
    pub fn place(&mut self, entries: &[Slot]) {
        let (world, past) = (self.world, &self.painter.past);
        let entries = entries
            .first_chunk()
            .copied()
            .unwrap_or_else(|| each(|i| entries.get(i).copied().unwrap_or(NO_SLOT)));
        let end = world.looks.len() as Slot;
        let slots = each(|i| if entries[i] < end { entries[i] } else { NO_SLOT });
        let are_consecutive = which(|i| slots[i] == slots[0] + i as Slot) == u32::MAX;
        let mut picks = Picks { slots, are_consecutive, used: 0, changed: 0 };
        let ends = [slots[0], slots[LANES - 1]];
        for &slot in if are_consecutive { &ends[..] } else { &slots[..] } {
            picks.used |= past.used[slot as usize / CHUNK];
            picks.changed |= past.changed[slot as usize / CHUNK];
        }

        let flags = picks.read(world.tree.flags());
        self.dress(&picks);
        self.plain &= which(|i| flags[i] & flag::HIDDEN == 0);
        self.others |= which(|i| entries[i] >= end);
        if self.plain == 0 {
            return;
        }
        self.take_spaces(&picks.read(world.tree.parents()));
        self.color(&picks);
        let mut snapped = self.spaces.snapped | which(|i| flags[i] & flag::SNAPPED != 0);
        if picks.changed & Field::Alpha.bit() != 0 {
            let alphas = self.numbers(&picks, Field::Alpha, true);
            snapped |= which(|i| alphas[i] <= 0.0);
        }
        for end in 0..2 {
            if end == 0 || picks.changed & SHAPING & !(Field::X.bit() | Field::Y.bit()) != 0 {
                self.shape(&picks, end == 1);
            }
            self.project(&picks, end);
        }
        if snapped & self.plain != 0 {
            let [now, before] = &mut self.quads.ends;
            for (now, before) in now.iter().zip(before) {
                *before = each(|i| if snapped >> i & 1 != 0 { now[i] } else { before[i] });
            }
        }
    }

    #[inline(always)]
    fn numbers(&self, picks: &Picks, field: Field, is_past: bool) -> Lanes<f64> {
        if is_past && picks.changed & field.bit() != 0 {
            let cells = picks.read(self.painter.past.column(field));
            each(|i| restore(cells[i], field))
        } else if picks.used & field.bit() != 0 {
            picks.read(self.world.numbers.column(field))
        } else {
            [field.first_value(); LANES]
        }
    }

    #[inline(always)]
    fn narrow(&self, picks: &Picks, field: Field, is_past: bool) -> Lanes {
        if picks.used & field.bit() == 0 {
            return [field.first_value() as f32; LANES];
        }
        let numbers = self.numbers(picks, field, is_past);
        each(|i| numbers[i] as f32)
    }

    /// Finds how each is drawn, and with what picture.
    #[inline(always)]
    fn dress(&mut self, picks: &Picks) {
        let (world, has_frames) = (self.world, picks.used & Field::Frame.bit() != 0);
        let looks = match world.looks[picks.slots[0] as usize..].first_chunk::<LANES>() {
            Some(looks) if picks.are_consecutive => each(|i| looks[i].bits()),
            _ => each(|i| world.looks[picks.slots[i] as usize].bits()),
        };
        let are_alike =
            !has_frames && looks.iter().fold(0, |differences, look| differences | (look ^ looks[0])) == 0;
        if are_alike && self.common_look == Some(looks[0]) {
            (self.plain, self.others) = (u32::MAX, 0);
            return;
        }
        (self.plain, self.others) = (0, 0);
        for (lane, &slot) in picks.slots.iter().enumerate() {
            let look = world.looks[slot as usize];
            match look.manner() {
                Manner::Blank => continue,
                Manner::Other => self.others |= 1 << lane,
                Manner::Plain => self.plain |= 1 << lane,
            }
            let (blend, style) =
                fold_adding(look.blend, if look.kind == Kind::Circle { Instance::ELLIPSE } else { 0 });
            let (mut page, mut texels) = (None, Instance::WHITE);
            if look.kind == Kind::Sprite {
                let frame = if has_frames { world.numbers.get(slot, Field::Frame) } else { 0.0 };
                let region = world.images.regions[world.images.region_of(look.image, frame) as usize];
                (page, texels) = (Some(region.page), region.texels);
                for (axis, flip) in [traits::FLIP_X, traits::FLIP_Y].into_iter().enumerate() {
                    if look.traits & flip != 0 {
                        texels.swap(axis, axis + 2);
                    }
                }
            }
            (self.sorts[lane], self.quads.texels[lane], self.quads.styles[lane]) =
                (Sort { blend, page }, texels, style);
        }
        self.common_look = (are_alike && self.plain == u32::MAX).then_some(looks[0]);
    }

    #[inline(always)]
    fn take_spaces(&mut self, parents: &Lanes<Slot>) {
        let (spaces, mut left) = (&mut self.spaces, self.plain);
        if spaces.parent.is_some_and(|parent| which(|i| parents[i] == parent) & left == left) {
            return;
        }
        (spaces.parent, spaces.snapped) = (None, 0);
        while left != 0 {
            let lane = left.trailing_zeros() as usize % LANES;
            let family = which(|i| parents[i] == parents[lane]);
            let space = self.painter.space_of(self.world, parents[lane]);
            let ends = space.remapped(self.remap).map(|end| end.to_cols_array());
            // The first family takes every lane, which is quicker, and the others take theirs back.
            let is_first = left == self.plain;
            if is_first {
                (spaces.parent, spaces.alphas) = (Some(parents[lane]), [space.alpha; LANES]);
                for (lanes, number) in
                    spaces.transforms.as_flattened_mut().iter_mut().zip(ends.as_flattened())
                {
                    *lanes = [*number; LANES];
                }
            }
            let mut members = if is_first { 0 } else { family };
            while members != 0 {
                let lane = members.trailing_zeros() as usize % LANES;
                (spaces.parent, spaces.alphas[lane], members) = (None, space.alpha, members & (members - 1));
                for (lanes, number) in
                    spaces.transforms.as_flattened_mut().iter_mut().zip(ends.as_flattened())
                {
                    lanes[lane] = *number;
                }
            }
            let own = if is_first { u32::MAX } else { family };
            spaces.snapped = if space.snapped { spaces.snapped | own } else { spaces.snapped & !own };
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
        let (alphas, inherited) = (self.narrow(picks, Field::Alpha, false), &self.spaces.alphas);
        let mut colors =
            each(|i| to_byte(if alphas[i] < 1.0 { alphas[i] } else { 1.0 } * inherited[i]) << 24 | 0xff_ffff);
        self.plain &= which(|i| colors[i] >> 24 != 0);
        for (field, shift) in [(Field::Red, 0), (Field::Green, 8), (Field::Blue, 16)] {
            if picks.used & field.bit() != 0 {
                let channel = self.narrow(picks, field, false);
                colors = each(|i| colors[i] ^ (255 - to_byte(channel[i])) << shift);
            }
        }
        self.quads.colors = colors;
    }

    #[inline(always)]
    fn shape(&mut self, picks: &Picks, is_past: bool) {
        let (width, height) =
            (self.narrow(picks, Field::Width, is_past), self.narrow(picks, Field::Height, is_past));
        let (scale_x, scale_y) =
            (self.narrow(picks, Field::ScaleX, is_past), self.narrow(picks, Field::ScaleY, is_past));
        let (width, height) = (each(|i| width[i] * scale_x[i]), each(|i| height[i] * scale_y[i]));
        let mut axes = [width, [0.0; LANES], [0.0; LANES], height];
        if picks.used & (Field::SkewX.bit() | Field::SkewY.bit()) != 0 {
            let (skew_x, skew_y) =
                (self.numbers(picks, Field::SkewX, is_past), self.numbers(picks, Field::SkewY, is_past));
            for i in (0..LANES).filter(|&i| skew_x[i] != 0.0 || skew_y[i] != 0.0) {
                let skewed =
                    compose(DVec2::ZERO, 0.0, DVec2::ONE, dvec2(skew_x[i], skew_y[i])).matrix2.as_mat2();
                (axes[1][i], axes[2][i]) = (skewed.x_axis.y * width[i], skewed.y_axis.x * height[i]);
            }
        }
        if picks.used & Field::Rotation.bit() != 0 {
            let [cos, sin] = directions(&self.numbers(picks, Field::Rotation, is_past));
            let [a, b, c, d] = &axes;
            axes = [
                each(|i| a[i] * cos[i] - b[i] * sin[i]),
                each(|i| a[i] * sin[i] + b[i] * cos[i]),
                each(|i| c[i] * cos[i] - d[i] * sin[i]),
                each(|i| c[i] * sin[i] + d[i] * cos[i]),
            ];
        }
        let (anchor_x, anchor_y) =
            (self.narrow(picks, Field::AnchorX, is_past), self.narrow(picks, Field::AnchorY, is_past));
        for axis in 0..2 {
            self.boxes.corner[axis] =
                each(|i| -(axes[axis][i] * anchor_x[i] + axes[axis + 2][i] * anchor_y[i]));
        }
        self.boxes.axes = axes;
    }

    #[inline(always)]
    fn project(&mut self, picks: &Picks, end: usize) {
        let (x, y) = (self.numbers(picks, Field::X, end == 1), self.numbers(picks, Field::Y, end == 1));
        let Boxes { axes: [a, b, c, d], corner: [left, top] } = &self.boxes;
        let (transform, axes, quad) =
            (&self.spaces.transforms[end], &self.spaces.axes[end], &mut self.quads.ends[end]);
        for axis in 0..2 {
            let (across, down) = (&axes[axis], &axes[axis + 2]);
            let anchor = each(|i| {
                (transform[axis][i] * x[i] + transform[axis + 2][i] * y[i] + transform[axis + 4][i]) as f32
            });
            quad[axis] = each(|i| across[i] * a[i] + down[i] * b[i]);
            quad[axis + 2] = each(|i| across[i] * c[i] + down[i] * d[i]);
            quad[axis + 4] = each(|i| anchor[i] + (across[i] * left[i] + down[i] * top[i]));
        }
    }
}
