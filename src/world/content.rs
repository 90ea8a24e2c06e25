//! What an entity shows.

use bytemuck::NoUninit;

use super::images::NO_IMAGE;
use super::{Slot, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit)]
#[repr(u8)]
pub enum Kind {
    Group,
    Sprite,
    Rect,
    Circle,
    Line,
    Polygon,
    Text,
    /// Also the scene's first layer, so that what `scene:add` takes has the scene as its parent.
    Scene,
    Layer,
    Camera,
    Tilemap,
    Particles,
    Mesh,
    Canvas,
    Joint,
}

impl Kind {
    /// In the order of the variants.
    pub const NAMED: [(&str, Self); 15] = [
        ("entity", Self::Group),
        ("sprite", Self::Sprite),
        ("rect", Self::Rect),
        ("circle", Self::Circle),
        ("line", Self::Line),
        ("polygon", Self::Polygon),
        ("text", Self::Text),
        ("scene", Self::Scene),
        ("layer", Self::Layer),
        ("camera", Self::Camera),
        ("tilemap", Self::Tilemap),
        ("particles", Self::Particles),
        ("mesh", Self::Mesh),
        ("canvas", Self::Canvas),
        ("joint", Self::Joint),
    ];

    pub(super) fn is_layer(self) -> bool {
        matches!(self, Self::Scene | Self::Layer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit)]
#[repr(u8)]
pub enum Blend {
    Alpha,
    Add,
    Multiply,
    Screen,
    Replace,
    Erase,
    // The rest are only for a map's layers. They read what is underneath, which costs a copy of it.
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
}

impl Blend {
    /// Those that an entity can have, in the order of the variants.
    pub const NAMED: [(&str, Self); 6] = [
        ("alpha", Self::Alpha),
        ("add", Self::Add),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
        ("replace", Self::Replace),
        ("erase", Self::Erase),
    ];

    /// Its place among those that read what is underneath.
    pub fn backdrop_index(self) -> Option<u8> {
        (self as u8).checked_sub(Self::Overlay as u8)
    }
}

/// What few entities have, and takes them off the quickest way of drawing.
pub mod traits {
    pub const FLIP_X: u16 = 1;
    pub const FLIP_Y: u16 = 1 << 1;
    /// Nothing of it or its children shows outside its box.
    pub const CLIP: u16 = 1 << 2;
    /// Its children of equal `z` draw by their `y`.
    pub const SORT_Y: u16 = 1 << 3;
    pub const EFFECT: u16 = 1 << 4;
    /// Has a draw handler.
    pub const DRAWS: u16 = 1 << 5;
    /// Its image repeats, is cut in nine or has mipmaps.
    pub const FITTED: u16 = 1 << 6;
    pub const CANVAS: u16 = 1 << 7;
    /// Has an entry among the world's extras.
    pub const EXTRA: u16 = 1 << 8;
    /// A rect or a circle with a stroke or round corners.
    pub const STYLED: u16 = 1 << 9;
    /// By axis: a script has given the sprite that side.
    pub const OWN_SIDES: [u16; 2] = [1 << 10, 1 << 11];

    pub const FLIPS: u16 = FLIP_X | FLIP_Y;
    /// Those with which a box is still one instance.
    pub const PLAIN: u16 = FLIPS | CLIP | SORT_Y | DRAWS | EXTRA | OWN_SIDES[0] | OWN_SIDES[1];
    /// Those that the order of drawing has to know of.
    pub const ORDERED: u16 = CLIP | SORT_Y | EFFECT | DRAWS | CANVAS;
}

/// Painting compares these as whole words.
#[derive(Clone, Copy, NoUninit)]
#[repr(C, align(8))]
pub(super) struct Look {
    pub kind: Kind,
    pub blend: Blend,
    pub traits: u16,
    pub image: u32,
}

impl Look {
    pub fn new(kind: Kind) -> Self {
        let traits = if kind == Kind::Canvas { traits::CANVAS } else { 0 };
        Self { kind, blend: Blend::Alpha, traits, image: NO_IMAGE }
    }
}

impl World {
    #[inline]
    pub fn kind(&self, slot: Slot) -> Kind {
        self.looks[slot as usize].kind
    }

    pub fn blend(&self, slot: Slot) -> Blend {
        self.looks[slot as usize].blend
    }

    pub fn set_blend(&mut self, slot: Slot, blend: Blend) {
        self.looks[slot as usize].blend = blend;
    }

    #[inline]
    pub fn has_trait(&self, slot: Slot, any_of: u16) -> bool {
        self.looks[slot as usize].traits & any_of != 0
    }

    pub fn set_trait(&mut self, slot: Slot, bits: u16, on: bool) {
        let own = &mut self.looks[slot as usize].traits;
        let old = std::mem::replace(own, if on { *own | bits } else { *own & !bits });
        if old != *own && bits & !traits::FLIPS != 0 {
            self.numbers.stir(slot);
        }
        if *own & traits::ORDERED != 0 {
            self.tree.make_branch(slot);
        }
        if (old ^ *own) & traits::ORDERED != 0
            || (old ^ *own) & traits::FITTED != 0 && old & traits::EFFECT != 0
        {
            self.draws.invalidate();
        }
    }
}
