//! The table of loaded assets, by asset id. An asset is an image of one or more frames, or has other content.

use rustc_hash::FxHashMap as HashMap;
use std::any::Any;
use std::sync::Arc;

use glam::DVec2;

use super::brush::pixels::PaintedImage;
use super::kinds::{text, tilemap};
use super::{Field, Fonts, Kind, Slot, TextShaper, World, flag, render_flags};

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
    /// An empty region, for assets that are never drawn.
    pub const BLANK: Self = Self { page: 0, texels: [0; 4] };
}

/// How an image fills a sprite of another size.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fit {
    #[default]
    Stretch,
    Repeat,
    /// Nine-slice scaling: the left, top, right and bottom borders, which keep their size.
    Slices([u16; 4]),
}

#[derive(Clone, Copy, Default)]
pub struct ImageDesc {
    pub size: DVec2,
    pub fit: Fit,
    /// The number of mip levels after the full size. Each repeats all the frames at half the size of the last.
    pub mip_levels: u32,
    /// Its regions are followed by as many again, which hold their normal maps.
    pub has_normals: bool,
}

pub const NO_ASSET: u32 = 0;

#[derive(Clone)]
pub struct AssetTable {
    /// The atlas regions of every image's frames, one image after another.
    pub regions: Vec<Region>,
    pub entries: Vec<AssetEntry>,
    contents: HashMap<u32, Content>,
    /// The pixels of the images that scripts paint on.
    pub painted: HashMap<u32, PaintedImage>,
    /// The game's default font, or `NO_ASSET`.
    pub default_font: u32,
    free: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct AssetEntry {
    pub first_region: u32,
    pub last_frame: u32,
    region_count: u32,
    pub desc: ImageDesc,
}

impl Default for AssetTable {
    fn default() -> Self {
        Self {
            regions: Vec::new(),
            entries: vec![AssetEntry::default()],
            contents: HashMap::default(),
            painted: HashMap::default(),
            default_font: NO_ASSET,
            free: Vec::new(),
        }
    }
}

impl AssetTable {
    /// Registers an asset, which must have at least one region, and returns its id.
    pub fn add(&mut self, regions: &[Region], desc: ImageDesc, content: Option<Content>) -> u32 {
        let id = self.free.pop().unwrap_or_else(|| {
            self.entries.push(AssetEntry::default());
            self.entries.len() as u32 - 1
        });
        self.fill(id, regions, desc, content);
        id
    }

    pub fn size(&self, asset: u32) -> DVec2 {
        self.entries[asset as usize].desc.size
    }

    pub fn content(&self, asset: u32) -> Option<&Content> {
        self.contents.get(&asset)
    }

    /// What a text in this font is laid out with.
    pub fn fonts(&self, font: u32) -> Fonts<'_> {
        Fonts { own: self.content(font), default: self.content(self.default_font) }
    }

    /// The index of a frame's region. The frame is clamped, as a reloaded sheet may have fewer frames than a
    /// running animation expects.
    #[inline]
    pub fn region_of(&self, asset: u32, frame: f64) -> u32 {
        let entry = &self.entries[asset as usize];
        entry.first_region + (frame as u32).min(entry.last_frame)
    }

    /// Each region that has a normal map, with the region of that.
    pub fn normal_maps(&self) -> impl Iterator<Item = (&Region, &Region)> {
        self.entries.iter().filter(|entry| entry.desc.has_normals).flat_map(|entry| {
            let regions = &self.regions[entry.first_region as usize..][..entry.region_count as usize];
            regions.iter().zip(&regions[regions.len() / 2..])
        })
    }

    fn fill(&mut self, asset: u32, regions: &[Region], desc: ImageDesc, content: Option<Content>) {
        let (first_region, region_count) = (self.regions.len() as u32, regions.len() as u32);
        let last_frame = (region_count >> u32::from(desc.has_normals)) / (desc.mip_levels + 1) - 1;
        self.entries[asset as usize] = AssetEntry { first_region, last_frame, region_count, desc };
        self.regions.extend(regions);
        self.contents.remove(&asset);
        self.contents.extend(content.map(|content| (asset, content)));
    }

    /// Drops the regions that no asset refers to any more.
    fn compact(&mut self) {
        let old = std::mem::take(&mut self.regions);
        for entry in &mut self.entries {
            let first = std::mem::replace(&mut entry.first_region, self.regions.len() as u32);
            self.regions.extend(&old[first as usize..][..entry.region_count as usize]);
        }
    }
}

impl World {
    /// Removes those of `assets` that no living entity uses, and returns them.
    pub fn remove_unused_assets(&mut self, mut assets: Vec<u32>) -> Vec<u32> {
        let mut in_use = vec![false; self.assets.entries.len()];
        for (appearance, flags) in self.appearances.iter().zip(self.tree.flags()) {
            in_use[appearance.asset as usize] |= flags & flag::ALIVE != 0;
        }
        for (slot, asset) in self.components.assets() {
            in_use[asset as usize] |= self.tree.has(slot, flag::ALIVE);
        }
        in_use[self.assets.default_font as usize] = true;
        assets.retain(|&asset| !in_use[asset as usize]);
        for asset in &assets {
            self.assets.entries[*asset as usize] = AssetEntry::default();
            self.assets.contents.remove(asset);
            self.assets.painted.remove(asset);
        }
        self.assets.free.extend(&assets);
        self.assets.compact();
        assets
    }

    /// Replaces an asset's regions and content. Sprites that had its old size take the new one.
    pub fn replace_asset(
        &mut self,
        asset: u32,
        (regions, desc, content): (&[Region], ImageDesc, Option<Content>),
        shaper: &mut dyn TextShaper,
    ) {
        let old = self.assets.size(asset);
        self.assets.fill(asset, regions, desc, content);
        self.assets.compact();
        let last_frame = self.assets.entries[asset as usize].last_frame.into();
        for slot in 1..self.appearances.len() as Slot {
            if self.asset(slot) == asset {
                let old = tilemap::generated_size(self, slot).unwrap_or(old);
                tilemap::follow_asset(self, slot);
                self.follow_natural_size(slot, old);
                self.columns.set(slot, Field::Frame, self.columns.get(slot, Field::Frame).min(last_frame));
                text::lay_out_text(self, slot, shaper);
            }
        }
        text::lay_out_texts(self, (asset != self.assets.default_font).then_some(asset), shaper);
    }

    /// The size that an entity has from its asset, or from the map that a script has made for it.
    pub fn natural_size(&self, slot: Slot) -> DVec2 {
        let generated = (self.kind(slot) == Kind::Tilemap).then(|| tilemap::generated_size(self, slot));
        generated.flatten().unwrap_or(self.assets.size(self.asset(slot)))
    }

    /// Gives the entity its natural size, on each side that still has the `old` one.
    pub fn follow_natural_size(&mut self, slot: Slot, old: DVec2) {
        let ImageDesc { fit, mip_levels, .. } = self.assets.entries[self.asset(slot) as usize].desc;
        let size = self.natural_size(slot);
        self.set_render_flag(slot, render_flags::FITTED, fit != Fit::Stretch || mip_levels > 0);
        for (axis, field) in [Field::Width, Field::Height].into_iter().enumerate() {
            let is_own = self.has_render_flag(slot, render_flags::OWN_SIZE[axis])
                || self.columns.get(slot, field) != old[axis];
            if !is_own && self.kind(slot) != Kind::Text {
                self.columns.set(slot, field, size[axis]);
            }
        }
    }

    /// The index of the region that holds the entity's current frame.
    pub fn frame_region(&self, slot: Slot) -> u32 {
        self.assets.region_of(self.asset(slot), self.columns.get(slot, Field::Frame))
    }

    /// The entity's asset id: its image, a text's font or a tilemap's map.
    pub fn asset(&self, slot: Slot) -> u32 {
        self.appearances[slot as usize].asset
    }

    /// Shows the first frame of `asset`. A side that the script has not resized takes the new image's size.
    pub fn set_asset(&mut self, slot: Slot, asset: u32, shaper: &mut dyn TextShaper) {
        let old_size = self.natural_size(slot);
        let old = std::mem::replace(&mut self.appearances[slot as usize].asset, asset);
        if old == asset {
            return;
        }
        if old == NO_ASSET && self.kind(slot) == Kind::Sprite {
            self.tree.set_flag(slot, flag::SNAPPED, true);
        }
        if self.kind(slot) == Kind::Tilemap {
            tilemap::follow_asset(self, slot);
        }
        self.follow_natural_size(slot, old_size);
        text::lay_out_text(self, slot, shaper);
        if self.columns.get(slot, Field::Frame) != 0.0 {
            self.columns.set(slot, Field::Frame, 0.0);
        }
    }
}
