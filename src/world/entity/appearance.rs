//! How an entity is drawn: its kind, blend mode, render flags and asset.

use bytemuck::NoUninit;

use super::tree::Change;
use crate::world::assets::NO_ASSET;
use crate::world::{Kind, Slot, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit)]
#[repr(u8)]
pub enum Blend {
    Alpha,
    Add,
    Multiply,
    Screen,
    Replace,
    Erase,
    // These four are the steps of lighting, which draw/lighting explains. The first three have shaders of their own.
    Normals,
    Shadow,
    Light,
    MultiplyTwice,
    // The rest are only for tilemap layers. They read the backdrop, which costs a copy of it.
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
    /// The modes that an entity can have, in the order of the variants.
    pub const NAMED: [(&str, Self); 6] = [
        ("alpha", Self::Alpha),
        ("add", Self::Add),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
        ("replace", Self::Replace),
        ("erase", Self::Erase),
    ];

    /// Its index among the modes that read the backdrop.
    pub fn backdrop_index(self) -> Option<u8> {
        (self as u8).checked_sub(Self::Overlay as u8)
    }
}

/// Flags for uncommon features. Those outside `PLAIN` take an entity off the fast drawing path.
pub mod render_flags {
    pub const FLIP_X: u16 = 1;
    pub const FLIP_Y: u16 = 1 << 1;
    /// It and its children are clipped to its box.
    pub const CLIP: u16 = 1 << 2;
    /// Its children of equal `z` are sorted by `y`.
    pub const SORT_Y: u16 = 1 << 3;
    pub const EFFECT: u16 = 1 << 4;
    /// Has a draw handler.
    pub const DRAWS: u16 = 1 << 5;
    /// Its image repeats, is nine-sliced or has mip levels.
    pub const FITTED: u16 = 1 << 6;
    pub const CANVAS: u16 = 1 << 7;
    /// It has, or has had, a body, a joint or a physics space.
    pub const PHYSICS: u16 = 1 << 8;
    /// A rect or a circle with a stroke or round corners.
    pub const STYLED: u16 = 1 << 9;
    /// By axis: a script has set the sprite's width or height explicitly.
    pub const OWN_SIZE: [u16; 2] = [1 << 10, 1 << 11];
    pub const HIT_BOX: u16 = 1 << 12;

    pub const FLIPS: u16 = FLIP_X | FLIP_Y;
    /// The flags with which an entity can still be drawn as one quad instance.
    pub const PLAIN: u16 = FLIPS | CLIP | SORT_Y | DRAWS | PHYSICS | HIT_BOX | OWN_SIZE[0] | OWN_SIZE[1];
    /// The flags that affect the draw order.
    pub const ORDERED: u16 = CLIP | SORT_Y | EFFECT | DRAWS | CANVAS;
}

/// Packed into 8 bytes, so that drawing can compare two as single words.
#[derive(Clone, Copy, NoUninit)]
#[repr(C, align(8))]
pub struct Appearance {
    pub kind: Kind,
    pub blend: Blend,
    pub flags: u16,
    /// The asset id of its image, a text's font or a tilemap's map.
    pub asset: u32,
}

impl Appearance {
    pub fn new(kind: Kind) -> Self {
        let flags = if kind == Kind::Canvas { render_flags::CANVAS } else { 0 };
        Self { kind, blend: Blend::Alpha, flags, asset: NO_ASSET }
    }
}

impl World {
    #[inline]
    pub fn kind(&self, slot: Slot) -> Kind {
        self.appearances[slot as usize].kind
    }

    pub fn blend(&self, slot: Slot) -> Blend {
        self.appearances[slot as usize].blend
    }

    pub fn set_blend(&mut self, slot: Slot, blend: Blend) {
        self.appearances[slot as usize].blend = blend;
    }

    #[inline]
    pub fn has_render_flag(&self, slot: Slot, any_of: u16) -> bool {
        self.appearances[slot as usize].flags & any_of != 0
    }

    pub fn set_render_flag(&mut self, slot: Slot, bits: u16, on: bool) {
        let own = &mut self.appearances[slot as usize].flags;
        let old = std::mem::replace(own, if on { *own | bits } else { *own & !bits });
        if old != *own && bits & !render_flags::FLIPS != 0 {
            self.columns.mark_moved(slot);
            self.tree.log(slot, Change::Own);
        }
        if *own & render_flags::ORDERED != 0 {
            self.tree.make_branch(slot);
        }
        if (old ^ *own) & render_flags::ORDERED != 0
            || (old ^ *own) & render_flags::FITTED != 0 && old & render_flags::EFFECT != 0
        {
            self.draw_order.invalidate();
        }
    }
}
