//! A finished draw list: all that the renderer needs, and nothing of the tree.

mod instances;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2};

pub use instances::{BatchKey, Instances, SEGMENT, Segment};

use crate::world::Blend;

/// One quad or ellipse, as the shader reads it.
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
    /// By axis: it is stretched, and filtering must not reach the texels beside its own.
    pub const INSET: [u32; 2] = [8, 16];
    /// With premultiplied alpha, adding is blending with an alpha of zero, so it needs no batch of its own.
    pub const ADDITIVE: u32 = 4;
    /// Every page has a white block in its corner, so that shapes fit into any batch.
    pub const WHITE: [u16; 4] = [1; 4];
}

/// A corner of a triangle, for all that an instance cannot be. `shaders/triangles.wgsl` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 2],
    pub position_before: [f32; 2],
    /// From 0 to 1 across the picture. For a figure, the way from its centre.
    pub uv: [f32; 2],
    /// The picture's texels. For a figure: half its size, its corners' radius and its line's width.
    pub shape: [f32; 4],
    pub color: u32,
    pub style: u32,
}

impl Vertex {
    pub const REPEATS: u32 = 1;
    /// A rounded box, or with a negative radius an ellipse. With a line of no width it is filled.
    pub const FIGURE: u32 = 2;
    /// A corner of an upright picture.
    pub const UPRIGHT: u32 = 8;
}

/// What both shaders begin with.
pub const COMMON_WGSL: &str = include_str!("shaders/common.wgsl");
/// Needs a function `effect`.
pub const TRIANGLES_WGSL: &str = include_str!("shaders/triangles.wgsl");
/// How many numbers an effect's `Uniforms` may hold.
pub const UNIFORM_NUMBERS: usize = 64;

/// An effect's code, known to be valid.
pub struct Shader {
    /// Unique in the process.
    pub id: u64,
    pub name: String,
    pub wgsl: String,
    /// Each with its place among the numbers.
    pub uniforms: Vec<(String, Range<usize>)>,
    /// How far outside its picture it draws.
    pub margin: f32,
}

/// An effect as some batch has it.
#[derive(Clone)]
pub struct EffectUniforms {
    pub shader: Arc<Shader>,
    pub numbers: [f32; UNIFORM_NUMBERS],
    /// Of the picture, in the entity's units.
    pub size: Vec2,
}

/// A picture that is drawn off screen, before any pass with a lower index and before the surface.
#[derive(Clone, Hash)]
pub struct Pass {
    /// What its top left corner is called by the batches that draw on it.
    pub origin: IVec2,
    pub size: UVec2,
    pub filter: Filter,
    /// As an instance's colour.
    pub clear: u32,
    /// Those of passes inside it are among them.
    pub batches: Range<usize>,
}

impl Pass {
    pub fn texels(&self) -> u64 {
        u64::from(self.size.x) * u64::from(self.size.y)
    }
}

/// What one draw call covers.
#[derive(Clone, Hash)]
pub struct Batch {
    /// Among the frame's vertices if it has triangles, or else among its instances.
    pub range: Range<u32>,
    pub has_triangles: bool,
    /// The pass that it draws on, if not on the surface.
    pub target: Option<u32>,
    /// An index into the frame's shadings.
    pub shading: Option<u32>,
    pub source: Texture,
    pub blend: Blend,
    /// Left, top, right and bottom, in pixels, at this tick and the one before.
    pub clips: [[i32; 4]; 2],
}

/// The texture that a batch reads.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Texture {
    White,
    /// An index into the frame's pages.
    Page(u32),
    Pass(u32),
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

impl Page {
    pub fn new(size: UVec2, filter: Filter, patches: Vec<Patch>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), size, filter, patches }
    }
}

#[derive(Clone)]
pub struct Patch {
    pub serial: u64,
    pub corner: UVec2,
    pub size: UVec2,
    /// RGBA with premultiplied alpha.
    pub pixels: Arc<[u8]>,
}

#[derive(Clone, Default)]
pub struct Frame {
    /// The size of the surface that it was made for.
    pub size: UVec2,
    pub clear: [u8; 3],
    pub instances: Instances,
    pub batches: Vec<Batch>,
    pub vertices: Vec<Vertex>,
    pub passes: Vec<Pass>,
    pub shadings: Vec<EffectUniforms>,
    /// The game's time in seconds, at this tick and the one before.
    pub times: [f32; 2],
    /// A page that has been freed leaves a gap.
    pub pages: Vec<Option<Arc<Page>>>,
    /// Samples a pixel; 0 and 1 mean none.
    pub multisampling: u32,
    pub dithering: bool,
}

impl Frame {
    /// Empties the frame and keeps its memory.
    pub fn reset(&mut self, size: UVec2) {
        (self.size, self.clear) = (size, [0; 3]);
        self.vertices.clear();
        self.passes.clear();
        self.shadings.clear();
        self.instances.clear();
        self.batches.clear();
        self.pages.clear();
    }

    /// Equal for frames that give the same picture at their own tick.
    pub fn picture_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.size, self.clear, &self.batches, &self.passes, self.multisampling, self.dithering)
            .hash(&mut hasher);
        for instance in self.instances.within(0..u32::MAX) {
            hasher.write(bytemuck::bytes_of(&Instance {
                axes_before: [0.0; 4],
                origin_before: [0.0; 2],
                ..*instance
            }));
        }
        for vertex in &self.vertices {
            hasher.write(bytemuck::bytes_of(&Vertex { position_before: [0.0; 2], ..*vertex }));
        }
        for EffectUniforms { shader, numbers, size } in &self.shadings {
            (shader.id, numbers.map(f32::to_bits), [size.x, size.y, self.times[0]].map(f32::to_bits))
                .hash(&mut hasher);
        }
        self.pages
            .iter()
            .flatten()
            .for_each(|page| (page.id, page.patches.last().map(|patch| patch.serial)).hash(&mut hasher));
        hasher.finish()
    }
}
