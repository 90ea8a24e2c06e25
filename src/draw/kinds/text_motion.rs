//! The wave and the shake of a text's spans.

use std::f64::consts::TAU;

use glam::{Vec2, vec2};
use unicode_script::{Script, UnicodeScript};

use crate::world::kinds::text::Text;

const WAVES_PER_SECOND: f64 = 1.2;
/// In multiples of the font's size.
const WAVELENGTH: f32 = 5.0;
const SHAKES_PER_SECOND: f64 = 24.0;
const MAX_WORD_LENGTH: usize = 32;

fn is_cursive(letter: char) -> bool {
    matches!(letter.script(), Script::Arabic | Script::Syriac | Script::Nko | Script::Inherited)
        || letter == '\u{640}'
}

/// How far a glyph is from its place, at each of `times`. It is given by its byte offset, its x and its size.
pub fn displacement(text: &Text, (start, x, size): (u32, f32, f32), times: [f64; 2]) -> [Vec2; 2] {
    let Some((span, (before, rest))) = text.span_at(start).zip(text.string.split_at_checked(start as usize))
    else {
        return [Vec2::ZERO; 2];
    };
    // Letters that are joined move as one word, or the joins would tear.
    let (unit, phase) = if rest.starts_with(is_cursive) {
        let word =
            before.char_indices().rev().take(MAX_WORD_LENGTH).take_while(|(_, letter)| is_cursive(*letter));
        let first = word.last().map_or(before.len(), |(offset, _)| offset);
        (first, first as f64 / 32.0)
    } else {
        (before.len(), (x / size / WAVELENGTH).into())
    };
    times.map(|time| {
        let mut random = fastrand::Rng::with_seed(((time * SHAKES_PER_SECOND) as u64) << 20 ^ unit as u64);
        let shake = vec2(random.f32(), random.f32()) * 2.0 - 1.0;
        let wave = libm::sin((time * WAVES_PER_SECOND - phase) * TAU) as f32;
        (shake * span.shake + Vec2::Y * wave * span.wave) * size
    })
}
