//! Lays out text whose spans have their own fonts, sizes or images.
//!
//! The string is cut into *runs*, each with one style and one direction, and each run is shaped as a single line. Its
//! graphemes become *atoms*, which are broken into lines, put in visual order, and take their glyphs along. So any mix
//! of scalable and bitmap fonts works.

use std::ops::Range;

use glam::{DVec2, Vec2, dvec2, vec2};
use unicode_bidi::{BidiInfo, Direction, Level, get_base_direction};
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::{Align, Font, Text, TextLayout, TextShaper, TextStyle};
use crate::world::assets::AssetTable;

const SOFT_HYPHEN: char = '\u{ad}';
/// How far above the baseline an image's middle is, in multiples of the font's size. It is that of a capital letter.
const IMAGE_RISE: f32 = 0.36;

/// What a span changes in the layout.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SpanStyle {
    /// A built-in font, and the asset id of a loaded one that replaces it.
    pub font: Option<(Font, u32)>,
    pub size: Option<f32>,
    pub image: Option<InlineImage>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct InlineImage {
    pub asset: u32,
    pub frame: u32,
    pub size: Vec2,
}

#[derive(Clone)]
pub struct Run {
    pub layout: TextLayout,
    pub size: f32,
    /// The font's asset id.
    pub font: u32,
}

#[derive(Clone, Default)]
pub struct RichLayout {
    pub runs: Vec<Run>,
    /// Each with its byte offset and its top left corner.
    pub images: Vec<(InlineImage, u32, Vec2)>,
    pub size: DVec2,
}

/// One grapheme or image.
struct Atom {
    start: usize,
    letter: char,
    width: f32,
    /// How far it reaches above and below the baseline.
    extent: Vec2,
    level: Level,
    /// Its left edge on the baseline, in its run and then in the text.
    from: Vec2,
    to: Vec2,
    style: SpanStyle,
}

struct Typesetter<'a> {
    text: &'a Text,
    assets: &'a AssetTable,
    font: u32,
    shaper: &'a mut dyn TextShaper,
}

impl Typesetter<'_> {
    /// Shapes some of the string, which begins at `start`, as one line.
    fn shape(&mut self, string: &str, start: usize, own: SpanStyle, level: Level) -> (Run, Vec<Atom>) {
        let (font, asset) = own.font.unwrap_or((self.text.style.font, self.font));
        let style = TextStyle {
            font,
            size: own.size.unwrap_or(self.text.style.size),
            align: Align::Left,
            ..self.text.style
        };
        // The mark gives its direction to a run that has only punctuation.
        let mark = (level.is_rtl() && get_base_direction(string) != Direction::Rtl).then_some('\u{200f}');
        // No character may end the line here. These replacements are as long, and as blank.
        let blank = |letter: char| match letter {
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{1c}'..='\u{1e}' => ' ',
            '\u{85}' => '\u{a0}',
            '\u{2028}' | '\u{2029}' => '\u{200b}',
            other => other,
        };
        let line = String::from_iter(string.chars().map(blank).chain(mark));
        let mut layout = TextLayout { geometry: Some(Box::default()), ..TextLayout::default() };
        self.shaper.typeset(&line, style, self.assets.fonts(asset), None, &mut layout);

        let mut geometry = layout.geometry.take().unwrap_or_default();
        let baseline = geometry.rows.first().map_or(0.0, |row| row.baseline);
        layout.glyphs.retain(|glyph| (glyph.start as usize) < string.len());
        layout.glyphs.iter_mut().for_each(|glyph| glyph.start += start as u32);
        // With some fonts, the shaper makes the mark a part of the last cluster.
        geometry.clusters.retain(|cluster| cluster.bytes.start < string.len());
        let atoms = geometry.cells(&line[..string.len()]).into_iter().map(|cell| Atom {
            start: cell.bytes.start + start,
            letter: string[cell.bytes.start..].chars().next().unwrap_or_default(),
            width: cell.across.end - cell.across.start,
            extent: vec2(baseline, layout.size.y as f32 - baseline),
            level,
            from: vec2(cell.across.start, baseline),
            to: Vec2::ZERO,
            style: own,
        });
        let atoms = atoms.collect();
        (Run { layout, size: style.size, font: asset }, atoms)
    }

    fn shape_all(&mut self, levels: &[Level]) -> (Vec<Run>, Vec<Atom>) {
        let (text, mut runs, mut atoms, mut start) = (self.text, Vec::new(), Vec::new(), 0);
        for alike in text.spans.chunk_by(|a, b| a.style == b.style && a.style.image.is_none()) {
            let (style, end) = (alike[0].style, alike[alike.len() - 1].end as usize);
            for same in levels[start..end].chunk_by(|a, b| a == b) {
                let (string, level) = (&text.string[start..start + same.len()], same[0]);
                if let Some(image) = style.image {
                    let rise = style.size.unwrap_or(text.style.size) * IMAGE_RISE;
                    let (extent, [from, to]) = (vec2(rise, -rise) + image.size.y / 2.0, [Vec2::ZERO; 2]);
                    let width = image.size.x + text.style.letter_spacing;
                    atoms.push(Atom { start, letter: '\u{fffc}', width, extent, level, from, to, style });
                } else {
                    let (run, more) = self.shape(string, start, style, level);
                    runs.push(run);
                    atoms.extend(more);
                }
                start += same.len();
            }
        }
        (runs, atoms)
    }

    /// The hyphen that shows if a line is wrapped after this atom.
    fn hyphen_after(&mut self, atom: &Atom) -> Option<(Run, Atom)> {
        let (run, mut atoms) =
            (atom.letter == SOFT_HYPHEN).then(|| self.shape("-", atom.start, atom.style, atom.level))?;
        Some((run, atoms.pop()?))
    }

    /// Returns each line's atoms, and whether it was wrapped for lack of room. A word wider than a line is broken anywhere.
    fn break_lines(&mut self, atoms: &[Atom], room: f32) -> Vec<(Range<usize>, bool)> {
        let string = &self.text.string;
        let mut breaks = linebreaks(string).peekable();
        let (mut lines, mut first, mut last_break, mut used) = (Vec::new(), 0, 0, 0.0);
        for (index, atom) in atoms.iter().enumerate() {
            match breaks.next_if(|(at, _)| *at <= atom.start) {
                Some((_, BreakOpportunity::Mandatory)) => {
                    lines.push((std::mem::replace(&mut first, index)..index, false));
                    used = 0.0;
                }
                Some(_) if index > 0 => {
                    let hyphen = room.is_finite().then(|| self.hyphen_after(&atoms[index - 1])).flatten();
                    if hyphen.is_none_or(|(_, hyphen)| used + hyphen.width <= room) {
                        last_break = index;
                    }
                }
                _ => {}
            }
            while !atom.letter.is_whitespace() && index > first && used + atom.width > room {
                let end = if last_break > first { last_break } else { index };
                lines.push((std::mem::replace(&mut first, end)..end, true));
                used = width_of(&atoms[first..index]);
            }
            used += atom.width;
        }
        lines.push((first..atoms.len(), false));
        lines.extend(string.ends_with('\n').then_some((atoms.len()..atoms.len(), false)));
        lines
    }
}

fn width_of(atoms: &[Atom]) -> f32 {
    atoms.iter().map(|atom| atom.width).sum()
}

struct Line {
    /// Without the spaces at its end.
    atoms: Range<usize>,
    width: f32,
    is_wrapped: bool,
    hyphen: Option<(Run, Atom)>,
}

impl RichLayout {
    pub fn new(
        text: &Text,
        assets: &AssetTable,
        font: u32,
        width: Option<f32>,
        shaper: &mut dyn TextShaper,
    ) -> Self {
        let (mut typesetter, bidi) =
            (Typesetter { text, assets, font, shaper }, BidiInfo::new(&text.string, None));
        let (runs, mut atoms) = typesetter.shape_all(&bidi.levels);
        let least_extent =
            typesetter.shape(" ", 0, SpanStyle::default(), Level::ltr()).1.pop().map(|it| it.extent);
        let broken = typesetter.break_lines(&atoms, width.map_or(f32::INFINITY, super::with_slack));
        let lines = Vec::from_iter(broken.into_iter().map(|(range, is_wrapped)| {
            let ends_line =
                |atom: &Atom| atom.letter.is_whitespace() && range.end < atoms.len() || atom.letter == '\n';
            let end =
                range.end - atoms[range.clone()].iter().rev().take_while(|atom| ends_line(atom)).count();
            let hyphen = is_wrapped.then(|| typesetter.hyphen_after(&atoms[range.end - 1])).flatten();
            let width =
                width_of(&atoms[range.start..end]) + hyphen.as_ref().map_or(0.0, |(_, atom)| atom.width);
            Line { atoms: range.start..end, width, is_wrapped, hyphen }
        }));

        let (mut rich, mut hyphens, mut top) = (Self { runs, ..Self::default() }, Vec::new(), 0.0);
        let widest = lines.iter().map(|line| line.width).fold(0.0, f32::max);
        for mut line in lines {
            let atoms = &mut atoms[line.atoms.clone()];
            let extent =
                atoms.iter().map(|atom| atom.extent).fold(least_extent.unwrap_or_default(), Vec2::max);
            let start = atoms.first().map_or(0, |atom| atom.start);
            let paragraph = bidi.paragraphs.partition_point(|paragraph| paragraph.range.end <= start);
            let is_rtl = bidi.paragraphs.get(paragraph).is_some_and(|paragraph| paragraph.level.is_rtl());
            let spare = width.unwrap_or(widest) - line.width;
            let spaces = atoms.iter().filter(|atom| atom.letter == ' ').count();
            let is_justified = text.style.align == Align::Justify && line.is_wrapped && spaces > 0;
            let mut pen = vec2(
                if is_justified { 0.0 } else { spare * text.style.align.fraction(is_rtl) },
                top + extent.x,
            );
            let mut in_line =
                Vec::from_iter(atoms.iter_mut().chain(line.hyphen.as_mut().map(|(_, atom)| atom)));
            for index in BidiInfo::reorder_visual(&Vec::from_iter(in_line.iter().map(|atom| atom.level))) {
                let atom = &mut in_line[index];
                atom.to = pen;
                pen.x +=
                    atom.width + if is_justified && atom.letter == ' ' { spare / spaces as f32 } else { 0.0 };
            }
            hyphens.extend(line.hyphen.map(|(mut run, atom)| {
                run.follow(&[atom]);
                run
            }));
            top += extent.element_sum();
        }
        rich.runs.iter_mut().for_each(|run| run.follow(&atoms));
        rich.runs.extend(hyphens);
        let place =
            |atom: &Atom| Some((atom.style.image?, atom.start as u32, atom.to - Vec2::Y * atom.extent.x));
        rich.images = atoms.iter().filter_map(place).collect();
        rich.size = dvec2(widest.into(), top.into());
        rich
    }
}

impl Run {
    /// Moves each glyph as its atom has moved.
    fn follow(&mut self, atoms: &[Atom]) {
        let is_crisp = self.layout.glyph_mode != super::GlyphMode::Smooth;
        for glyph in &mut self.layout.glyphs {
            let index = atoms.partition_point(|atom| atom.start <= glyph.start as usize).saturating_sub(1);
            let moved = atoms.get(index).map_or(Vec2::ZERO, |atom| atom.to - atom.from);
            glyph.position += if is_crisp { moved.round() } else { moved };
        }
    }
}
