//! A finished draw list: all that the renderer needs, and nothing of the tree.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use super::Blend;

/// One quad, ellipse or triangle, as the shader reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// With `origin`, takes the unit square to the surface's pixels: the x axis, then the y axis.
    pub axes: [f32; 4],
    /// The same at the tick before. Frames between ticks mix the two.
    pub axes_before: [f32; 4],
    pub origin: [f32; 2],
    pub origin_before: [f32; 2],
    pub texels: [u16; 4],
    /// Red in the lowest byte, and not premultiplied.
    pub color: u32,
    pub style: u32,
}

impl Instance {
    pub const ELLIPSE: u32 = 1;
    /// The half of the square at the origin.
    pub const TRIANGLE: u32 = 2;
    /// With premultiplied alpha, adding is blending with an alpha of zero, so it needs no batch of its own.
    pub const ADDITIVE: u32 = 4;
    /// Every page has a white block in its corner, so that shapes fit into any batch.
    pub const WHITE: [u16; 4] = [1; 4];
}

/// Instances that one draw call covers.
#[derive(Hash)]
pub struct Batch {
    pub instances: Range<u32>,
    pub source: Source,
    pub blend: Blend,
    /// Left, top, right and bottom, in pixels, at this tick and the one before.
    pub clips: [[u32; 4]; 2],
}

/// The texture that a batch reads.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Source {
    White,
    /// An index into the frame's pages.
    Page(u32),
    Inset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Linear,
    Nearest,
}

/// One texture of the atlas, as the list of pictures on it.
///
/// Frames carry their pages rather than changes to them, so a skipped frame loses no upload and a new
/// device can be filled from any frame.
#[derive(Clone)]
pub struct Page {
    /// Unique in the process.
    pub id: u64,
    pub size: UVec2,
    pub filter: Filter,
    /// By rising serial number.
    pub patches: Vec<Patch>,
}

#[derive(Clone)]
pub struct Patch {
    pub serial: u64,
    pub corner: UVec2,
    pub size: UVec2,
    /// RGBA with premultiplied alpha.
    pub pixels: Arc<[u8]>,
}

#[derive(Default)]
pub struct Frame {
    /// The size of the surface that it was made for.
    pub size: UVec2,
    pub clear: [u8; 3],
    pub instances: Vec<Instance>,
    pub batches: Vec<Batch>,
    /// The batches that are drawn first, on black, into the texture that `Source::Inset` means.
    pub inset: Range<usize>,
    /// A page that has been freed leaves a gap.
    pub pages: Vec<Option<Arc<Page>>>,
    /// Samples a pixel; 0 and 1 mean none.
    pub multisampling: u32,
    pub dithering: bool,
}

impl Frame {
    /// Empties the frame and keeps its memory.
    pub fn reset(&mut self, size: UVec2) {
        (self.size, self.clear, self.inset) = (size, [0; 3], 0..0);
        self.instances.clear();
        self.batches.clear();
        self.pages.clear();
    }

    /// Equal for frames that give the same picture at their own tick.
    pub fn still_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.size, self.clear, &self.batches, &self.inset, self.multisampling, self.dithering)
            .hash(&mut hasher);
        for instance in &self.instances {
            hasher.write(bytemuck::bytes_of(&Instance {
                axes_before: [0.0; 4],
                origin_before: [0.0; 2],
                ..*instance
            }));
        }
        self.pages
            .iter()
            .flatten()
            .for_each(|page| (page.id, page.patches.last().map(|patch| patch.serial)).hash(&mut hasher));
        hasher.finish()
    }
}
