//! The assets that the world knows. Each has a number, and is an image of one or more frames or has other content.

use rustc_hash::FxHashMap as HashMap;
use std::any::Any;
use std::sync::Arc;

use glam::DVec2;

use super::{Field, Kind, Slot, Typesetter, World, flag, traits};

/// A map, a font, a shader or a sound.
pub type Content = Arc<dyn Any + Send + Sync>;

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

/// How an image fills a sprite of another size.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fit {
    #[default]
    Stretch,
    Repeat,
    /// The left, top, right and bottom borders, which keep their size.
    Slices([u16; 4]),
}

#[derive(Clone, Copy, Default)]
pub struct ImageForm {
    pub size: DVec2,
    pub fit: Fit,
    /// How many times all its frames come again at half the size.
    pub halvings: u32,
}

pub(super) const NO_IMAGE: u32 = 0;

#[derive(Clone)]
pub(super) struct Images {
    /// Every image's frames, one image after another.
    pub regions: Vec<Region>,
    pub entries: Vec<Image>,
    contents: HashMap<u32, Content>,
    free: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Image {
    pub first_region: u32,
    pub last_frame: u32,
    region_count: u32,
    pub form: ImageForm,
}

impl Default for Images {
    fn default() -> Self {
        Self {
            regions: Vec::new(),
            entries: vec![Image::default()],
            contents: HashMap::default(),
            free: Vec::new(),
        }
    }
}

impl Images {
    pub fn content(&self, image: u32) -> Option<&Content> {
        self.contents.get(&image)
    }

    /// The index of a frame's region. An animation may be older than a sheet that was saved with fewer frames.
    #[inline]
    pub fn region_of(&self, image: u32, frame: f64) -> u32 {
        let entry = &self.entries[image as usize];
        entry.first_region + (frame as u32).min(entry.last_frame)
    }

    fn fill(&mut self, image: u32, regions: &[Region], form: ImageForm, content: Option<Content>) {
        let (first_region, region_count) = (self.regions.len() as u32, regions.len() as u32);
        let last_frame = region_count / (form.halvings + 1) - 1;
        self.entries[image as usize] = Image { first_region, last_frame, region_count, form };
        self.regions.extend(regions);
        self.contents.remove(&image);
        self.contents.extend(content.map(|content| (image, content)));
    }

    /// Drops the regions that no image has.
    fn compact(&mut self) {
        let old = std::mem::take(&mut self.regions);
        for entry in &mut self.entries {
            let first = std::mem::replace(&mut entry.first_region, self.regions.len() as u32);
            self.regions.extend(&old[first as usize..][..entry.region_count as usize]);
        }
    }
}

impl World {
    /// Registers an asset, with at least one region, and returns its number.
    pub fn add_image(&mut self, regions: &[Region], form: ImageForm, content: Option<Content>) -> u32 {
        let number = self.images.free.pop().unwrap_or_else(|| {
            self.images.entries.push(Image::default());
            self.images.entries.len() as u32 - 1
        });
        self.images.fill(number, regions, form, content);
        number
    }

    /// Forgets those of `images` that no living entity shows, and returns them.
    pub fn remove_unused_images(&mut self, mut images: Vec<u32>) -> Vec<u32> {
        let mut in_use = vec![false; self.images.entries.len()];
        for (look, flags) in self.looks.iter().zip(self.tree.flags()) {
            in_use[look.image as usize] |= flags & flag::ALIVE != 0;
        }
        for (_, extra) in self.extras.iter().filter(|(slot, _)| self.tree.has(**slot, flag::ALIVE)) {
            extra.images().for_each(|image| in_use[image as usize] = true);
        }
        images.retain(|&image| !in_use[image as usize]);
        for image in &images {
            self.end_trails_of(*image);
            self.images.entries[*image as usize] = Image::default();
            self.images.contents.remove(image);
            self.paintings.remove(image);
        }
        self.images.free.extend(&images);
        self.images.compact();
        images
    }

    /// Gives an asset other pixels or content. Sprites of its old size take the new one.
    pub fn replace_image(
        &mut self,
        image: u32,
        (regions, form, content): (&[Region], ImageForm, Option<Content>),
        typesetter: &mut dyn Typesetter,
    ) {
        let old = self.image_size(image);
        self.end_trails_of(image);
        self.images.fill(image, regions, form, content);
        self.images.compact();
        let last_frame = self.images.entries[image as usize].last_frame.into();
        for slot in 1..self.looks.len() as Slot {
            if self.image(slot) == image {
                self.follow_image(slot, old);
                self.numbers.set(slot, Field::Frame, self.numbers.get(slot, Field::Frame).min(last_frame));
                self.lay_out_text(slot, typesetter);
            }
        }
    }

    /// Its place in the atlas is about to be given to another.
    fn end_trails_of(&mut self, image: u32) {
        let Image { first_region, region_count, .. } = self.images.entries[image as usize];
        let regions = &self.images.regions[first_region as usize..][..region_count as usize];
        self.painter.scratch.trails.retain(|_, trail| !trail.shows_any(regions));
    }

    pub(super) fn image_size(&self, image: u32) -> DVec2 {
        self.images.entries[image as usize].form.size
    }

    fn follow_image(&mut self, slot: Slot, old: DVec2) {
        let ImageForm { size, fit, halvings } = self.images.entries[self.image(slot) as usize].form;
        self.set_trait(slot, traits::FITTED, fit != Fit::Stretch || halvings > 0);
        for (axis, field) in [Field::Width, Field::Height].into_iter().enumerate() {
            let is_own =
                self.has_trait(slot, traits::OWN_SIDES[axis]) || self.numbers.get(slot, field) != old[axis];
            if !is_own && self.kind(slot) != Kind::Text {
                self.numbers.set(slot, field, size[axis]);
            }
        }
    }

    /// For a text it is the font, and for a tile map the map.
    pub fn image(&self, slot: Slot) -> u32 {
        self.looks[slot as usize].image
    }

    /// Shows the first frame of `image`. A side that the script has not resized takes the new image's size.
    pub fn set_image(&mut self, slot: Slot, image: u32, typesetter: &mut dyn Typesetter) {
        let old = std::mem::replace(&mut self.looks[slot as usize].image, image);
        if old == image {
            return;
        }
        if old == NO_IMAGE && self.kind(slot) == Kind::Sprite {
            self.tree.set_flag(slot, flag::SNAPPED, true);
        }
        self.follow_image(slot, self.image_size(old));
        self.lay_out_text(slot, typesetter);
        if self.numbers.get(slot, Field::Frame) != 0.0 {
            self.numbers.set(slot, Field::Frame, 0.0);
        }
    }
}
