//! What an entity shows, and the images that sprites show.

use glam::DVec2;

use super::{Field, Slot, World, flag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

impl Kind {
    /// In the order of the variants.
    pub const NAMED: [(&str, Self); 12] = [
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
    ];

    pub(super) fn is_layer(self) -> bool {
        matches!(self, Self::Scene | Self::Layer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Alpha,
    Add,
    Multiply,
    Screen,
    Replace,
}

impl Blend {
    /// In the order of the variants.
    pub const NAMED: [(&str, Self); 5] = [
        ("alpha", Self::Alpha),
        ("add", Self::Add),
        ("multiply", Self::Multiply),
        ("screen", Self::Screen),
        ("replace", Self::Replace),
    ];
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub kind: Kind,
    pub blend: Blend,
    pub image: u32,
}

impl Look {
    pub fn new(kind: Kind) -> Self {
        Self { kind, blend: Blend::Alpha, image: NO_IMAGE }
    }
}

/// A rectangle on a page of the atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub page: u32,
    /// Left, top, right and bottom.
    pub texels: [u16; 4],
}

impl Region {
    /// For what is never drawn.
    pub const BLANK: Self = Self { page: 0, texels: [0; 4] };
}

pub(super) const NO_IMAGE: u32 = 0;

#[derive(Clone)]
pub(super) struct Images {
    /// Every image's frames, one image after another.
    pub regions: Vec<Region>,
    pub entries: Vec<Image>,
    free: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Image {
    pub first_region: u32,
    pub last_frame: u32,
    frame_size: DVec2,
}

impl Default for Images {
    fn default() -> Self {
        Self { regions: Vec::new(), entries: vec![Image::default()], free: Vec::new() }
    }
}

impl Images {
    /// Drops the regions that no image has.
    fn compact(&mut self) {
        let old = std::mem::take(&mut self.regions);
        for entry in self.entries.iter_mut().filter(|entry| entry.frame_size != DVec2::ZERO) {
            let first = std::mem::replace(&mut entry.first_region, self.regions.len() as u32);
            self.regions.extend(&old[first as usize..][..=entry.last_frame as usize]);
        }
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

    /// Registers an image of one or more frames, all of one size, and returns its number.
    pub fn add_image(&mut self, frames: &[Region], frame_size: DVec2) -> u32 {
        let first_region = self.images.regions.len() as u32;
        self.images.regions.extend(frames);
        let image = Image { first_region, last_frame: frames.len() as u32 - 1, frame_size };
        let number = self.images.free.pop().unwrap_or_else(|| {
            self.images.entries.push(image);
            self.images.entries.len() as u32 - 1
        });
        self.images.entries[number as usize] = image;
        number
    }

    /// Forgets those of `images` that no living sprite shows, and returns them.
    pub fn remove_unused_images(&mut self, mut images: Vec<u32>) -> Vec<u32> {
        let mut in_use = vec![false; self.images.entries.len()];
        for (look, flags) in self.looks.iter().zip(self.tree.flags()) {
            in_use[look.image as usize] |= flags & flag::ALIVE != 0;
        }
        images.retain(|&image| !in_use[image as usize]);
        let Images { entries, free, .. } = &mut self.images;
        images.iter().for_each(|&image| entries[image as usize] = Image::default());
        free.extend(&images);
        images.iter().for_each(|image| drop(self.maps.remove(image)));
        self.images.compact();
        images
    }

    /// Gives an image other pixels. Sprites of its old size take the new one.
    pub fn replace_image(&mut self, image: u32, frames: &[Region], frame_size: DVec2) {
        let (old, last_frame) = (self.image_size(image), frames.len() as u32 - 1);
        let first_region = self.images.regions.len() as u32;
        self.images.regions.extend(frames);
        self.images.entries[image as usize] = Image { first_region, last_frame, frame_size };
        self.images.compact();
        for slot in 1..self.looks.len() as Slot {
            if self.image(slot) == image {
                self.follow_size(slot, old, frame_size);
                self.numbers.set(
                    slot,
                    Field::Frame,
                    self.numbers.get(slot, Field::Frame).min(last_frame.into()),
                );
            }
        }
    }

    pub(super) fn image_size(&self, image: u32) -> DVec2 {
        self.images.entries[image as usize].frame_size
    }

    fn follow_size(&mut self, slot: Slot, old: DVec2, new: DVec2) {
        for (field, old, new) in [(Field::Width, old.x, new.x), (Field::Height, old.y, new.y)] {
            if self.numbers.get(slot, field) == old {
                self.numbers.set(slot, field, new);
            }
        }
    }

    pub fn image(&self, slot: Slot) -> u32 {
        self.looks[slot as usize].image
    }

    /// Shows the first frame of `image`. A side that the script has not resized takes the new image's size.
    pub fn set_image(&mut self, slot: Slot, image: u32) {
        let old = std::mem::replace(&mut self.looks[slot as usize].image, image);
        if old == image {
            return;
        }
        self.follow_size(slot, self.image_size(old), self.image_size(image));
        if self.numbers.get(slot, Field::Frame) != 0.0 {
            self.numbers.set(slot, Field::Frame, 0.0);
        }
    }
}
