//! The texture atlas: packs images onto a few large pages, so that a scene takes few draw calls.
//!
//! Space is allocated by shelf packing (etagere), on the first page that has room and the same filter. A very large
//! image gets a page of its own. Every page has a white block in its top left corner, so untextured shapes can join any
//! batch.
//!
//! A page is a list of patches in order of serial number, which lets the renderer upload only the new ones. Pages are
//! shared with frames in flight, and are copied on write.

use std::sync::Arc;

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use image::{Rgba, RgbaImage};

use crate::draw::{Filter, Page, Patch};
use crate::world::Region;

/// A small game fits on a small page, which is quicker to set up. 2048 is what every device can do.
const FIRST_PAGE_SIDE: u32 = 1024;
const PAGE_SIDE: u32 = 2048;
/// The side of the block that `Instance::WHITE` points into.
const WHITE_SIDE: u32 = 2;

#[derive(Clone, Default)]
pub struct Atlas {
    /// Regions refer to their page by index, so a freed page leaves a gap, which the next new page fills.
    page_slots: Vec<Option<(AtlasAllocator, Arc<Page>)>>,
    last_serial: u64,
}

/// Premultiplied RGBA with a one-pixel border, so that bilinear filtering does not bleed in from a neighbour.
#[derive(Clone)]
pub struct BorderedImage {
    /// Includes the border.
    pub size: UVec2,
    pub pixels: Arc<[u8]>,
}

#[derive(Clone, Copy)]
pub struct AtlasEntry {
    /// Excludes the border.
    pub region: Region,
    /// `None` for an image that has a page of its own.
    allocation: Option<AllocId>,
}

/// The top left corner of the patch that holds `region`, border included.
fn corner_of(region: Region) -> [u32; 2] {
    [region.texels[0], region.texels[1]].map(|side| u32::from(side) - 1)
}

impl Atlas {
    pub fn pages(&self) -> impl Iterator<Item = Option<&Arc<Page>>> {
        self.page_slots.iter().map(|sheet| sheet.as_ref().map(|(_, page)| page))
    }

    /// Becomes what it was when `earlier` was cloned. The renderer only ever adds patches to a page, so one that has
    /// changed since comes back as a new page.
    pub fn restore(&mut self, earlier: &Self) {
        let later = std::mem::replace(&mut self.page_slots, earlier.page_slots.clone());
        for (_, page) in self.page_slots.iter_mut().flatten() {
            let has_same_patches = |other: &Page| {
                other.patches.iter().map(|it| it.serial).eq(page.patches.iter().map(|it| it.serial))
            };
            let same = later.iter().flatten().map(|(_, other)| other).find(|other| has_same_patches(other));
            *page = same
                .cloned()
                .unwrap_or_else(|| Arc::new(Page::new(page.size, page.filter, page.patches.clone())));
        }
    }

    pub fn texels(&self) -> u64 {
        self.pages().flatten().map(|page| u64::from(page.size.element_product())).sum()
    }

    pub fn insert(&mut self, picture: BorderedImage, filter: Filter) -> AtlasEntry {
        let (index, corner, allocation) = self.allocate_rect(picture.size, filter);
        self.last_serial += 1;
        let patch = Patch { serial: self.last_serial, corner, size: picture.size, pixels: picture.pixels };
        let (low, high) = (corner + 1, corner + patch.size - 1);
        let (_, page) = self.page_slots[index].as_mut().expect("room was found on it");
        Arc::make_mut(page).patches.push(patch);
        let region =
            Region { page: index as u32, texels: [low.x, low.y, high.x, high.y].map(|side| side as u16) };
        AtlasEntry { region, allocation }
    }

    /// A region's pixels, with straight alpha.
    pub fn picture_of(&self, region: Region) -> Option<RgbaImage> {
        let (_, page) = self.page_slots.get(region.page as usize)?.as_ref()?;
        let patch = page.patches.iter().find(|patch| patch.corner == corner_of(region).into())?;
        Some(RgbaImage::from_fn(patch.size.x - 2, patch.size.y - 2, |x, y| {
            let pixel @ [.., alpha] =
                patch.pixels.as_chunks::<4>().0[((y + 1) * patch.size.x + x + 1) as usize];
            let [red, green, blue, _] =
                pixel.map(|it| (u32::from(it) * 255).checked_div(alpha.into()).unwrap_or(0) as u8);
            Rgba([red, green, blue, alpha])
        }))
    }

    /// Replaces a region's pixels. The new image must have the same size as the old one.
    pub fn repaint(&mut self, region: Region, BorderedImage { size, pixels }: BorderedImage) {
        let (_, page) =
            self.page_slots[region.page as usize].as_mut().expect("a page stays while it has a spot");
        let (patches, corner) = (&mut Arc::make_mut(page).patches, corner_of(region).into());
        self.last_serial += 1;
        patches.retain(|patch| patch.corner != corner);
        patches.push(Patch { serial: self.last_serial, corner, size, pixels });
    }

    pub fn remove(&mut self, mut atlas_entries: Vec<AtlasEntry>) {
        atlas_entries.sort_unstable_by_key(|spot| (spot.region.page, corner_of(spot.region)));
        for atlas_entries in atlas_entries.chunk_by(|a, b| a.region.page == b.region.page) {
            let sheet = &mut self.page_slots[atlas_entries[0].region.page as usize];
            let (allocator, page) = sheet.as_mut().expect("a page stays while it has a spot");
            atlas_entries.iter().filter_map(|spot| spot.allocation).for_each(|id| allocator.deallocate(id));
            let stays = |patch: &Patch| {
                atlas_entries
                    .binary_search_by_key(&patch.corner.into(), |spot| corner_of(spot.region))
                    .is_err()
            };
            Arc::make_mut(page).patches.retain(stays);
            // Free the page if only the white block is left.
            sheet.take_if(|(_, page)| page.patches.len() == 1);
        }
    }

    fn allocate_rect(&mut self, size: UVec2, filter: Filter) -> (usize, UVec2, Option<AllocId>) {
        if size.max_element() > PAGE_SIDE * 3 / 4 && size.min_element() > 64
            || size.max_element() > PAGE_SIDE - 64
        {
            // A large image gets a page of its own, and sits below the white block.
            let corner = UVec2::new(0, WHITE_SIDE);
            return (self.add_page(size + corner, UVec2::splat(WHITE_SIDE), filter), corner, None);
        }
        let allocate = |page_slots: &mut [Option<(AtlasAllocator, Arc<Page>)>], index: usize| {
            let (allocator, _) = page_slots[index].as_mut().filter(|(_, page)| page.filter == filter)?;
            let found = allocator.allocate(size2(size.x as i32, size.y as i32))?;
            Some((index, UVec2::from(found.rectangle.min.to_u32().to_array()), Some(found.id)))
        };
        (0..self.page_slots.len()).find_map(|index| allocate(&mut self.page_slots, index)).unwrap_or_else(
            || {
                let is_first = self.pages().flatten().all(|page| page.filter != filter);
                let small = is_first && size.max_element() <= FIRST_PAGE_SIDE / 2;
                let side = UVec2::splat(if small { FIRST_PAGE_SIDE } else { PAGE_SIDE });
                let index = self.add_page(side, side, filter);
                allocate(&mut self.page_slots, index).expect("it fits on an empty page")
            },
        )
    }

    /// Returns the new page's index. The allocator manages only the top left area of size `shared`.
    fn add_page(&mut self, size: UVec2, shared: UVec2, filter: Filter) -> usize {
        let mut allocator = AtlasAllocator::new(size2(shared.x as i32, shared.y as i32));
        // The first allocation is always in the corner.
        allocator.allocate(size2(WHITE_SIDE as i32, WHITE_SIDE as i32));
        let pixels = Arc::from([255; (WHITE_SIDE * WHITE_SIDE * 4) as usize]);
        let white = Patch { serial: 0, corner: UVec2::ZERO, size: UVec2::splat(WHITE_SIDE), pixels };
        let index = self.page_slots.iter().position(Option::is_none).unwrap_or(self.page_slots.len());
        self.page_slots.resize_with(self.page_slots.len().max(index + 1), || None);
        self.page_slots[index] = Some((allocator, Arc::new(Page::new(size, filter, vec![white]))));
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_stay_on_their_page_and_never_overlap() {
        let mut random = fastrand::Rng::with_seed(7);
        let (mut atlas, mut atlas_entries) = (Atlas::default(), Vec::new());
        for round in 0..600 {
            let mut side = || if random.u32(..12) == 0 { random.u32(1400..2200) } else { random.u32(3..200) };
            let picture = BorderedImage { size: UVec2::new(side(), side()), pixels: Arc::from([]) };
            atlas_entries
                .push(atlas.insert(picture, if round % 5 == 0 { Filter::Nearest } else { Filter::Linear }));
            if round % 100 == 99 {
                random.shuffle(&mut atlas_entries);
                atlas.remove(atlas_entries.split_off(atlas_entries.len() / 2));
            }
        }
        let mut patches = 0;
        for page in atlas.pages().flatten() {
            for (index, a) in page.patches.iter().enumerate() {
                assert!((a.corner + a.size).cmple(page.size).all());
                for b in &page.patches[..index] {
                    assert!(
                        a.corner.cmpge(b.corner + b.size).any() || b.corner.cmpge(a.corner + a.size).any()
                    );
                }
            }
            patches += page.patches.len() - 1;
        }
        assert_eq!(patches, atlas_entries.len());
    }
}
