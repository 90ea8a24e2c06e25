//! The second pass of painting: every entity's transform and colour, in slot order.
//!
//! It works on blocks of slots, one quantity at a time and without branches, so that the compiler can use
//! vector instructions. Positions stay 64-bit until they are on the surface, so far corners of a large world
//! do not jitter; all else is 32-bit.

use glam::{DVec2, Vec2, Vec4Swizzles, dvec2, vec2, vec4};

use super::{Painter, Placed, Space};
use crate::world::images::NO_IMAGE;
use crate::world::numbers::{BLOCK, Numbers};
use crate::world::space::compose;
use crate::world::{Field, Kind, World, flag};

type Lanes<T = f32> = [T; BLOCK];

impl World {
    pub(super) fn place_entities(&self, painter: &mut Painter) {
        let count = self.draws.space_of.len();
        std::mem::swap(&mut painter.now, &mut painter.before);
        painter.now.resize(count, Placed::default());
        painter.before.resize(count, Placed::default());
        let blocks = painter.now.chunks_mut(BLOCK).zip(painter.before.chunks_mut(BLOCK));
        for (index, (now, before)) in blocks.enumerate() {
            self.place_block(index * BLOCK, &painter.spaces, now, before);
        }
    }

    fn place_block(&self, start: usize, spaces: &[Space], now: &mut [Placed], before: &mut [Placed]) {
        let numbers = &self.numbers;
        let (x, y) = (numbers.block(Field::X, start), numbers.block(Field::Y, start));
        let [a, b, c, d] = local_axes(numbers, start);
        let (width, height) = (narrow(numbers, Field::Width, start), narrow(numbers, Field::Height, start));
        let (anchor_x, anchor_y) =
            (narrow(numbers, Field::AnchorX, start), narrow(numbers, Field::AnchorY, start));
        let alpha = narrow(numbers, Field::Alpha, start);
        let mut tint: Lanes<u32> = [0xff_ffff; BLOCK];
        for (field, shift) in [(Field::Red, 0), (Field::Green, 8), (Field::Blue, 16)] {
            if numbers.was_written(field) {
                for (tint, channel) in tint.iter_mut().zip(numbers.block(field, start)) {
                    *tint ^= (255 - to_byte(*channel as f32)) << shift;
                }
            }
        }
        let frame = numbers.was_written(Field::Frame).then(|| numbers.block(Field::Frame, start));

        let count = now.len().min(BLOCK);
        let (before, space_of) = (&mut before[..count], &self.draws.space_of[start..][..count]);
        let (flags, looks) = (&self.tree.flags()[start..][..count], &self.looks[start..][..count]);
        for i in 0..count {
            let (space, look) = (&spaces[space_of[i] as usize], looks[i]);
            let opacity = to_byte(if alpha[i] < 1.0 { alpha[i] * space.alpha } else { space.alpha });
            let is_picture = look.image != NO_IMAGE;
            let is_blank = !is_picture && matches!(look.kind, Kind::Group | Kind::Sprite);
            if opacity == 0 || is_blank || flags[i] & flag::HIDDEN != 0 {
                now[i].color = 0;
                continue;
            }
            let own = space.axes.xyxy() * vec4(a[i], a[i], c[i], c[i])
                + space.axes.zwzw() * vec4(b[i], b[i], d[i], d[i]);
            let sized = own * vec4(width[i], width[i], height[i], height[i]);
            let to_anchor = sized * vec4(anchor_x[i], anchor_x[i], anchor_y[i], anchor_y[i]);
            let anchor: Vec2 = space.transform.transform_point2(dvec2(x[i], y[i])).as_vec2();
            let corner = anchor - vec2(to_anchor.x + to_anchor.z, to_anchor.y + to_anchor.w);
            let (axes, origin) = match look.kind {
                Kind::Sprite => (sized, corner),
                Kind::Line | Kind::Polygon | Kind::Particles | Kind::Mesh => (own, anchor),
                Kind::Text => (own, corner),
                _ => (sized, corner),
            };
            let image = &self.images.entries[look.image as usize];
            let region =
                image.first_region + frame.map_or(0, |frame| (frame[i] as u32).min(image.last_frame));
            let placed = Placed { axes, origin, color: tint[i] | opacity << 24, region };
            now[i] = placed;
            if space.snapped || flags[i] & flag::SNAPPED != 0 || before[i].color == 0 {
                before[i] = placed;
            }
        }
    }
}

#[inline(always)]
fn narrow(numbers: &Numbers, field: Field, start: usize) -> Lanes {
    let mut lanes = [Field::ALL[field as usize].2 as f32; BLOCK];
    if numbers.was_written(field) {
        for (lane, number) in lanes.iter_mut().zip(numbers.block(field, start)) {
            *lane = *number as f32;
        }
    }
    lanes
}

#[inline(always)]
fn any_nonzero(numbers: &Numbers, field: Field, start: usize) -> bool {
    numbers.was_written(field)
        && numbers.block(field, start).iter().fold(0, |bits, number| bits | number.to_bits()) != 0
}

/// The x axis and the y axis of each entity's own space, in its parent's.
#[inline(always)]
fn local_axes(numbers: &Numbers, start: usize) -> [Lanes; 4] {
    let block = |field| numbers.block(field, start);
    let (scale_x, scale_y, rotation) = (block(Field::ScaleX), block(Field::ScaleY), block(Field::Rotation));
    let mut axes = [
        narrow(numbers, Field::ScaleX, start),
        [0.0; BLOCK],
        [0.0; BLOCK],
        narrow(numbers, Field::ScaleY, start),
    ];
    let [a, b, c, d] = &mut axes;
    if any_nonzero(numbers, Field::SkewX, start) || any_nonzero(numbers, Field::SkewY, start) {
        for i in 0..BLOCK {
            let skew = dvec2(block(Field::SkewX)[i], block(Field::SkewY)[i]);
            let matrix = compose(DVec2::ZERO, rotation[i], dvec2(scale_x[i], scale_y[i]), skew).matrix2;
            [a[i], b[i], c[i], d[i]] = matrix.as_mat2().to_cols_array();
        }
    } else if any_nonzero(numbers, Field::Rotation, start) {
        for i in 0..BLOCK {
            let (cos, sin) = direction(rotation[i]);
            (a[i], b[i], c[i], d[i]) = (a[i] * cos, a[i] * sin, -d[i] * sin, d[i] * cos);
        }
    }
    axes
}

/// `space::direction` in 32 bits and with no lookup, which would keep a loop from being vectorised.
#[inline(always)]
fn direction(degrees: f64) -> (f32, f32) {
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let quarter = rounded.to_bits() as u32;
    let x = ((degrees - (rounded - ROUNDER) * 90.0) as f32).to_radians();
    let x2 = x * x;
    let cos = 1.0 + x2 * (-0.5 + x2 * (1.0 / 24.0 + x2 * (-1.0 / 720.0 + x2 * (1.0 / 40_320.0))));
    let sin = x * (1.0 + x2 * (-1.0 / 6.0 + x2 * (1.0 / 120.0 + x2 * (-1.0 / 5040.0))));
    let (cos, sin) = if quarter & 1 == 0 { (cos, sin) } else { (-sin, cos) };
    let half_turn = (quarter & 2) << 30;
    (f32::from_bits(cos.to_bits() ^ half_turn), f32::from_bits(sin.to_bits() ^ half_turn))
}

/// A channel from 0 to 1 as one from 0 to 255.
#[inline(always)]
pub(super) fn to_byte(channel: f32) -> u32 {
    /// Adding this rounds to a whole number and leaves it in the lowest bits.
    const ROUNDER: f32 = (1u32 << 23) as f32;
    // Written as comparisons, these are one instruction each.
    let channel = if channel > 0.0 { channel } else { 0.0 };
    let channel = if channel < 1.0 { channel } else { 1.0 };
    (channel * 255.0 + ROUNDER).to_bits() & 0xff
}

#[cfg(test)]
mod tests {
    #[test]
    fn drawing_turns_as_collisions_do() {
        let mut random = fastrand::Rng::with_seed(2);
        for degrees in (0..10_000).map(|_| (random.f64() - 0.5) * 1e6) {
            let error = glam::Vec2::from(super::direction(degrees)).as_dvec2()
                - crate::world::space::direction(degrees);
            assert!(error.length() < 1e-6, "{degrees} is off by {error}");
        }
        assert_eq!(super::direction(270.0), (0.0, -1.0));
    }
}
