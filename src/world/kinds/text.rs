//! Text entities. The world stores their glyphs, and a `TextShaper` lays them out and measures them.

use glam::{DVec2, Vec2};

use unicode_segmentation::UnicodeSegmentation;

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

/// The properties that change how glyphs are drawn without affecting layout.
#[derive(Clone, Default)]
pub struct TextDecoration {
    /// The byte offset at which each span of the string ends, and its colour if it has one.
    pub spans: Vec<(u32, Option<u32>)>,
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
}

pub trait TextShaper {
    /// With a `width`, lines wrap at it and align within it.
    fn typeset(
        &mut self,
        text: &str,
        style: TextStyle,
        font: Option<&Content>,
        width: Option<f32>,
        layout: &mut TextLayout,
    );
}

#[derive(Clone)]
pub struct Text {
    string: String,
    pub style: TextStyle,
    pub decoration: TextDecoration,
    pub layout: TextLayout,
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
    if text.string != string || text.style != style || text.size != size {
        string.clone_into(&mut text.string);
        text.style = style;
        lay_out_text(world, slot, shaper);
    }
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

pub fn measure_text(
    world: &World,
    (string, style, font): (&str, TextStyle, u32),
    width: Option<f32>,
    shaper: &mut dyn TextShaper,
) -> DVec2 {
    let mut layout = TextLayout::default();
    shaper.typeset(string, style, world.assets.content(font), width, &mut layout);
    layout.size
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
    shaper.typeset(&text.string, text.style, world.assets.content(image), wrap, &mut text.layout);
    text.size = DVec2::select(text.is_fixed.into(), given, text.layout.size);
    world.columns.set(slot, Field::Width, text.size.x);
    world.columns.set(slot, Field::Height, text.size.y);
}

impl Text {
    pub fn new(style: TextStyle) -> Self {
        let (string, decoration, layout) = Default::default();
        Self { string, style, decoration, layout, size: DVec2::ZERO, is_fixed: [false; 2] }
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
