//! Text entities. The world keeps their glyphs, and is told where those go and how big the text is.

use glam::{DVec2, Vec2};

use super::numbers::Numbers;
use super::{Field, Slot, World};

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
}

impl Align {
    pub const NAMED: [(&str, Self); 3] =
        [("left", Self::Left), ("center", Self::Center), ("right", Self::Right)];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    pub font: Font,
    pub size: f32,
    pub align: Align,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub font: Font,
    pub id: u16,
    /// On the baseline, from the top left of the text's box.
    pub position: Vec2,
}

#[derive(Clone, Default)]
pub struct TextLayout {
    pub glyphs: Vec<Glyph>,
    pub size: DVec2,
}

pub trait Typesetter {
    /// With a `width`, lines wrap at it and align within it.
    fn typeset(&mut self, text: &str, style: TextStyle, width: Option<f32>, layout: &mut TextLayout);
}

#[derive(Clone)]
pub(super) struct Text {
    pub string: String,
    pub style: TextStyle,
    pub layout: TextLayout,
    /// The entity's size after the last layout. A side that differs has been set by the script.
    size: DVec2,
    is_fixed: [bool; 2],
}

impl World {
    pub fn set_text(&mut self, slot: Slot, string: &str, style: TextStyle, typesetter: &mut dyn Typesetter) {
        let size = self.pair(slot, Field::Width, Field::Height);
        let text = match self.texts.get_mut(&slot) {
            Some(text) if text.string == string && text.style == style && text.size == size => return,
            Some(text) => text,
            None => self.texts.entry(slot).or_insert(Text {
                string: String::new(),
                style,
                layout: TextLayout::default(),
                size: DVec2::ZERO,
                is_fixed: [false; 2],
            }),
        };
        string.clone_into(&mut text.string);
        text.style = style;
        text.lay_out(slot, &mut self.numbers, typesetter);
    }

    /// Modifiers change a width without telling anyone.
    pub(super) fn rewrap_resized_texts(&mut self, typesetter: &mut dyn Typesetter) {
        if self.numbers.take_written(Field::Width) {
            for (&slot, text) in &mut self.texts {
                if text.size.x != self.numbers.get(slot, Field::Width) {
                    text.lay_out(slot, &mut self.numbers, typesetter);
                }
            }
        }
    }
}

impl Text {
    pub fn has_own_size(&self, axis: usize, side: f64) -> bool {
        self.is_fixed[axis] || side != self.size[axis]
    }

    pub fn drop_own_size(
        &mut self,
        slot: Slot,
        axis: usize,
        numbers: &mut Numbers,
        typesetter: &mut dyn Typesetter,
    ) {
        self.is_fixed[axis] = false;
        numbers.set(slot, [Field::Width, Field::Height][axis], self.size[axis]);
        self.lay_out(slot, numbers, typesetter);
    }

    fn lay_out(&mut self, slot: Slot, numbers: &mut Numbers, typesetter: &mut dyn Typesetter) {
        let (width, height) = (numbers.get(slot, Field::Width), numbers.get(slot, Field::Height));
        self.is_fixed = [self.has_own_size(0, width), self.has_own_size(1, height)];
        let wrap = self.is_fixed[0].then_some(width.clamp(0.0, 1e6) as f32);
        typesetter.typeset(&self.string, self.style, wrap, &mut self.layout);
        self.size.x = if self.is_fixed[0] { width } else { self.layout.size.x };
        self.size.y = if self.is_fixed[1] { height } else { self.layout.size.y };
        numbers.set(slot, Field::Width, self.size.x);
        numbers.set(slot, Field::Height, self.size.y);
    }
}
