//! A fast path for labels that change every tick, such as scores, times and names.
//!
//! In most fonts, the advance of a plain ASCII character depends only on the next one (pair kerning). So each pair is
//! shaped once and cached, and a line is laid out by summing advances, in a fiftieth of the time that shaping takes.
//! Anything else, such as a ligature, wrapping or justification, is left to the full shaper.

use glam::{dvec2, vec2};
use swash::{FontRef, tag_from_bytes};

use crate::world::{Align, Glyph, TextLayout, TextStyle};

/// The font size at which pairs are shaped. It is a power of two, so dividing by it is exact.
pub const PROBE_SIZE: f32 = 64.0;
const FIRST: u8 = b' ';
const COUNT: usize = 95;

/// The metrics of one shaped pair, in multiples of the font size.
#[derive(Clone, Copy)]
struct Pair {
    ids: [u16; 2],
    /// From the first glyph to the second, and from the second to the end.
    advances: [f32; 2],
    /// Relative to the line's vertical centre.
    baseline: f32,
}

/// Indexed by the two characters. `None` is not shaped yet; `Some(None)` needs the full shaper, as a ligature does.
pub struct PairCache(Vec<Option<Option<Pair>>>);

impl PairCache {
    /// Returns `None` for a font with contextual features, whose shaping may depend on more than a pair.
    pub fn of(font: FontRef) -> Option<Self> {
        let contextual = [b"calt", b"clig", b"rclt"].map(tag_from_bytes);
        let is_plain = font.table(tag_from_bytes(b"morx")).is_none()
            && !font.features().any(|feature| contextual.contains(&feature.tag()));
        is_plain.then(|| Self(Vec::new()))
    }

    /// Lays out one line, or returns `false` if it needs the full shaper. `probe` shapes a string with a font size and
    /// a line height of `PROBE_SIZE`.
    pub fn lay_out_line(
        &mut self,
        (text, style, width): (&str, TextStyle, Option<f32>),
        layout: &mut TextLayout,
        mut probe: impl FnMut(&str) -> TextLayout,
    ) -> bool {
        let is_plain = |letter: u8| letter.is_ascii_alphanumeric() || b" .,:;+-%!?$#()/".contains(&letter);
        if text.len() < 2
            || !text.bytes().all(is_plain)
            || text.ends_with(' ')
            || style.align == Align::Justify
        {
            return false;
        }
        self.0.resize(COUNT * COUNT, None);
        let (mut x, middle) = (0.0, layout.size.y as f32 / 2.0);
        for (start, &[first, second]) in text.as_bytes().array_windows().enumerate() {
            let known = &mut self.0[usize::from(first - FIRST) * COUNT + usize::from(second - FIRST)];
            let Some(pair) = *known.get_or_insert_with(|| Pair::read(&probe(&text[start..start + 2]))) else {
                layout.glyphs.clear();
                return false;
            };
            for index in 0..if start + 2 == text.len() { 2 } else { 1 } {
                let position = vec2(x, middle + pair.baseline * style.size);
                layout.glyphs.push(Glyph {
                    face: 0,
                    id: pair.ids[index],
                    start: (start + index) as u32,
                    position,
                });
                x += pair.advances[index] * style.size + style.letter_spacing;
            }
        }
        if style.letter_spacing < 0.0 || width.is_some_and(|width| x + 0.01 > width) {
            layout.glyphs.clear();
            return false;
        }
        let indent = width.map_or(0.0, |width| (width - x) * style.align.fraction(false));
        layout.glyphs.iter_mut().for_each(|glyph| glyph.position.x += indent);
        layout.size = dvec2(x.into(), layout.size.y);
        true
    }
}

impl Pair {
    fn read(layout: &TextLayout) -> Option<Self> {
        let [first, second] = layout.glyphs[..] else { return None };
        let is_plain = (first.face, second.face, second.start) == (0, 0, 1)
            && first.position.x == 0.0
            && first.position.y == second.position.y;
        is_plain.then(|| Self {
            ids: [first.id, second.id],
            advances: [second.position.x, layout.size.x as f32 - second.position.x].map(|x| x / PROBE_SIZE),
            baseline: first.position.y / PROBE_SIZE - 0.5,
        })
    }
}
