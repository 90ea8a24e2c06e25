//! Text entities. The world stores their glyphs, and a `TextShaper` lays them out and measures them.

mod cells;
mod rich;

pub use cells::{Cell, Geometry, Row};
use glam::{DVec2, Vec2};
pub use rich::{InlineImage, RichLayout, SpanStyle};
use unicode_segmentation::UnicodeSegmentation;

use crate::world::assets::AssetTable;
use crate::world::entity::columns::DirtyConsumer;
use crate::world::{Content, Field, Kind, Slot, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Sans,
    Bold,
    Mono,
}

impl Font {
    pub const NAMED: [(&str, Self); 3] = [("sans", Self::Sans), ("bold", Self::Bold), ("mono", Self::Mono)];
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Align {
    Left,
    Center,
    Right,
    Justify,
    /// Left, or right for a right-to-left paragraph.
    Start,
}

impl Align {
    pub const NAMED: [(&str, Self); 5] = [
        ("left", Self::Left),
        ("center", Self::Center),
        ("right", Self::Right),
        ("justify", Self::Justify),
        ("start", Self::Start),
    ];

    /// The fraction of a line's spare width that goes to its left.
    pub fn fraction(self, is_rtl: bool) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
            Self::Start | Self::Justify => f32::from(is_rtl),
        }
    }
}

/// Pads a wrap width against rounding. `f32` sums depend on their order, and a text must fit in its own measured width.
pub fn with_slack(width: f32) -> f32 {
    width * (1.0 + 1e-5) + 1e-3
}

/// The properties that affect layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The built-in font, used unless the entity has a font asset.
    pub font: Font,
    pub size: f32,
    pub align: Align,
    /// In multiples of `size`. `None` uses the font's own line height.
    pub line_height: Option<f32>,
    pub letter_spacing: f32,
}

impl TextStyle {
    pub fn plain(font: Font, size: f32) -> Self {
        Self { font, size, align: Align::Left, line_height: None, letter_spacing: 0.0 }
    }
}

/// A stretch of a text's string, and how it differs from the rest.
#[derive(Clone, PartialEq)]
pub struct Span {
    /// A byte offset. It starts where the last one ends.
    pub end: u32,
    pub style: SpanStyle,
    pub color: Option<u32>,
    /// How far its glyphs move, in multiples of their size.
    pub wave: f32,
    pub shake: f32,
}

/// The properties that change how glyphs are drawn without affecting layout.
#[derive(Clone, Default)]
pub struct TextDecoration {
    /// A width and a colour.
    pub outline: (f32, u32),
    pub shadow: (Vec2, u32),
    /// How many graphemes are visible. `None` shows them all.
    pub reveal: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    /// The index of its face among the font and its fallbacks.
    pub face: u8,
    pub id: u16,
    /// The byte offset of its cluster in the string.
    pub start: u32,
    /// From the top left of the text's box to the baseline, or in a bitmap font to the glyph's top left.
    pub position: Vec2,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum GlyphMode {
    /// Rasterised again for each size on the screen.
    #[default]
    Smooth,
    /// Rasterised at the text's nominal size, and magnified.
    Pixelated,
    /// The glyphs are the frames of the font's image, at this scale.
    Bitmap(f32),
}

#[derive(Clone, Default)]
pub struct TextLayout {
    pub glyphs: Vec<Glyph>,
    pub size: DVec2,
    pub glyph_mode: GlyphMode,
    /// What `AtlasAccess` needs to draw the glyphs.
    pub font: Option<Content>,
    /// Filled in only if it is there beforehand.
    pub geometry: Option<Box<Geometry>>,
}

#[derive(Clone, Copy, Default)]
pub struct Fonts<'a> {
    /// Without one, the style's built-in font is used.
    pub own: Option<&'a Content>,
    /// The game's default font. It stands for `Font::Sans`, and is the last fallback of the others.
    pub default: Option<&'a Content>,
}

pub trait TextShaper {
    /// With a `width`, lines wrap at it and align within it.
    fn typeset(
        &mut self,
        text: &str,
        style: TextStyle,
        fonts: Fonts,
        width: Option<f32>,
        layout: &mut TextLayout,
    );
}

#[derive(Clone)]
pub struct Text {
    pub string: String,
    pub spans: Vec<Span>,
    pub style: TextStyle,
    pub decoration: TextDecoration,
    pub layout: TextLayout,
    /// If a span has its own font, size or image, the glyphs are here, and `layout` has only the size.
    pub rich: Option<Box<RichLayout>>,
    /// The entity's size after the last layout. A side that differs has been set by the script.
    size: DVec2,
    is_fixed: [bool; 2],
}

pub fn text_mut(world: &mut World, slot: Slot) -> &mut Text {
    world.components.texts.entry(slot).or_insert_with(|| Text::new(TextStyle::plain(Font::Sans, 0.0)))
}

pub fn set_text(world: &mut World, slot: Slot, string: &str, style: TextStyle, shaper: &mut dyn TextShaper) {
    let size = world.pair(slot, Field::Width, Field::Height);
    let text = text_mut(world, slot);
    if text.string != string || text.style != style || text.size != size || !text.spans.is_empty() {
        text.spans.clear();
        string.clone_into(&mut text.string);
        text.style = style;
        lay_out_text(world, slot, shaper);
    }
}

/// Like `set_text`, with spans that cover the string.
pub fn set_spans(
    world: &mut World,
    slot: Slot,
    (string, spans, style): (String, Vec<Span>, TextStyle),
    shaper: &mut dyn TextShaper,
) {
    let text = text_mut(world, slot);
    (text.string, text.spans, text.style) = (string, spans, style);
    lay_out_text(world, slot, shaper);
}

/// Changes the string and keeps the style. Returns false, and does nothing, if no style has been set.
pub fn set_string(world: &mut World, slot: Slot, string: &str, shaper: &mut dyn TextShaper) -> bool {
    let style = world.components.texts.get(&slot).map(|text| text.style).filter(|style| style.size > 0.0);
    style.map(|style| set_text(world, slot, string, style, shaper)).is_some()
}

pub fn set_text_decoration(world: &mut World, slot: Slot, decoration: TextDecoration) {
    text_mut(world, slot).decoration = decoration;
}

/// The length in grapheme clusters.
pub fn text_length(world: &World, slot: Slot) -> usize {
    world.components.texts.get(&slot).map_or(0, |text| text.string.graphemes(true).count())
}

/// Lays out again the texts that have `font` in a span or, with no `font`, all of them.
pub fn lay_out_texts(world: &mut World, font: Option<u32>, shaper: &mut dyn TextShaper) {
    let uses_it = |text: &Text| font.is_none_or(|font| text.span_assets().any(|asset| asset == font));
    let slots = Vec::from_iter(
        world.components.texts.iter().filter(|(_, text)| uses_it(text)).map(|(slot, _)| *slot),
    );
    slots.into_iter().for_each(|slot| lay_out_text(world, slot, shaper));
}

/// Lays out again the texts whose width has changed, since modifiers write it straight to the column.
pub fn rewrap_resized_texts(world: &mut World, shaper: &mut dyn TextShaper) {
    if world.columns.take_dirty(Field::Width, DirtyConsumer::Text) {
        let is_resized =
            |(slot, text): &(&Slot, &Text)| text.size.x != world.columns.get(**slot, Field::Width);
        let resized: Vec<Slot> =
            world.components.texts.iter().filter(is_resized).map(|(slot, _)| *slot).collect();
        resized.into_iter().for_each(|slot| lay_out_text(world, slot, shaper));
    }
}

/// Does nothing for another kind of entity.
pub fn lay_out_text(world: &mut World, slot: Slot, shaper: &mut dyn TextShaper) {
    let is_text = world.kind(slot) == Kind::Text;
    let (given, image) = (world.pair(slot, Field::Width, Field::Height), world.asset(slot));
    let Some(text) = is_text.then(|| world.components.texts.get_mut(&slot)).flatten() else { return };
    text.is_fixed = [0, 1].map(|axis| text.has_own_size(axis, given[axis]));
    let wrap = text.is_fixed[0].then_some(given.x.clamp(0.0, 1e6) as f32);
    text.typeset(&world.assets, image, wrap, shaper);
    text.size = DVec2::select(text.is_fixed.into(), given, text.layout.size);
    world.columns.set(slot, Field::Width, text.size.x);
    world.columns.set(slot, Field::Height, text.size.y);
}

impl Text {
    pub fn new(style: TextStyle) -> Self {
        let (string, spans, decoration, layout) = Default::default();
        Self { string, spans, style, decoration, layout, rich: None, size: DVec2::ZERO, is_fixed: [false; 2] }
    }

    /// `font` is an asset id. With a `width`, lines wrap at it.
    pub fn typeset(
        &mut self,
        assets: &AssetTable,
        font: u32,
        width: Option<f32>,
        shaper: &mut dyn TextShaper,
    ) {
        self.rich = None;
        if self.spans.iter().all(|span| span.style == SpanStyle::default()) {
            return shaper.typeset(&self.string, self.style, assets.fonts(font), width, &mut self.layout);
        }
        let rich = RichLayout::new(self, assets, font, width, shaper);
        self.layout = TextLayout { size: rich.size, ..TextLayout::default() };
        self.rich = Some(Box::new(rich));
    }

    pub fn span_at(&self, offset: u32) -> Option<&Span> {
        self.spans.get(self.spans.partition_point(|span| span.end <= offset))
    }

    /// The fonts and images of its spans.
    pub fn span_assets(&self) -> impl Iterator<Item = u32> {
        self.spans.iter().flat_map(|span| {
            let SpanStyle { font, image, .. } = span.style;
            font.map(|(_, asset)| asset).into_iter().chain(image.map(|image| image.asset))
        })
    }

    pub fn has_own_size(&self, axis: usize, side: f64) -> bool {
        self.is_fixed[axis] || side != self.size[axis]
    }

    pub fn keep_side(&mut self, axis: usize) {
        self.is_fixed[axis] = true;
    }

    /// Makes the size on this axis follow the text again. The caller must write the returned value to the column.
    pub fn release_side(&mut self, axis: usize) -> f64 {
        self.is_fixed[axis] = false;
        self.size[axis]
    }

    /// The byte offset of the first grapheme that is not revealed, or `u32::MAX` if all are.
    pub fn hidden_from(&self) -> u32 {
        let first_hidden =
            self.decoration.reveal.and_then(|count| self.string.grapheme_indices(true).nth(count));
        first_hidden.map_or(u32::MAX, |(start, _)| start as u32)
    }
}
