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
    /// The x axis, then the y axis. With `origin`, they map the unit square to the surface's pixels.
    pub axes: [f32; 4],
    /// The axes at the previous frame. The vertex shader interpolates between the two.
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
    /// By axis: inset the texel rect, so that filtering a stretched part does not bleed in the neighbouring texels.
    pub const INSET: [u32; 2] = [8, 16];
    /// With premultiplied alpha, additive blending is alpha blending with zero alpha, so it needs no separate batch.
    pub const ADDITIVE: u32 = 4;
    /// Every page has a white block in its corner, so that shapes fit into any batch.
    pub const WHITE: [u16; 4] = [1; 4];
}

/// A triangle vertex, for whatever an instance cannot represent. `shaders/triangles.wgsl` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 2],
    pub position_before: [f32; 2],
    /// From 0 to 1 across the image. For a primitive, the offset from its centre.
    pub uv: [f32; 2],
    /// The image's texel rect. For a primitive: its half width and height, corner radius and stroke width.
    pub shape: [f32; 4],
    pub color: u32,
    pub style: u32,
}

impl Vertex {
    pub const REPEATS: u32 = 1;
    /// A primitive: a rounded box, or an ellipse if the radius is negative. It is filled if the stroke width is 0.
    pub const PRIMITIVE: u32 = 2;
    /// The vertex belongs to an axis-aligned image, so it may be snapped to a pixel.
    pub const AXIS_ALIGNED: u32 = 8;
}

/// The source that the instance shader and the triangle shader share.
pub const COMMON_WGSL: &str = include_str!("shaders/common.wgsl");
/// The triangle shader. It must be joined to source that defines a function `effect`.
pub const TRIANGLES_WGSL: &str = include_str!("shaders/triangles.wgsl");
/// The source that lets an effect read further images.
pub const IMAGES_WGSL: &str = include_str!("shaders/images.wgsl");
pub const EFFECT_IMAGES: usize = 4;
/// How many floats an effect's `Uniforms` may hold.
pub const UNIFORM_FLOATS: usize = 64;

/// An effect's code, known to be valid.
pub struct Shader {
    /// Unique in the process.
    pub id: u64,
    pub name: String,
    pub wgsl: String,
    /// Each uniform's name, and its range in `EffectUniforms::numbers`.
    pub uniforms: Vec<(String, Range<usize>)>,
    /// Each image's name, and where it starts there.
    pub images: Vec<(String, usize)>,
    /// How far the effect draws outside its source image, in the entity's units.
    pub margin: f32,
}

/// An effect's shader, with the uniform values for one batch.
#[derive(Clone)]
pub struct EffectUniforms {
    pub shader: Arc<Shader>,
    pub numbers: [f32; UNIFORM_FLOATS],
    /// The size of the source image, in the entity's units.
    pub size: Vec2,
    /// The texture that holds each of the shader's images.
    pub images: [Texture; EFFECT_IMAGES],
}

/// An off-screen render target. It is rendered before any pass with a lower index, and before the surface.
#[derive(Clone, Hash)]
pub struct Pass {
    /// The position of its top left corner, in the coordinates of the batches that draw on it.
    pub origin: IVec2,
    pub size: UVec2,
    pub filter: Filter,
    /// The clear colour, packed like `Instance::color`.
    pub clear: u32,
    /// Its range of the frame's batches, which includes those of nested passes.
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
    /// A range of the frame's vertices if `has_triangles`, or else of its instances.
    pub range: Range<u32>,
    pub has_triangles: bool,
    /// The pass that it draws on, if not on the surface.
    pub target: Option<u32>,
    /// An index into the frame's `effect_uniforms`, if it is drawn with an effect.
    pub custom_effect: Option<u32>,
    pub source: Texture,
    pub blend: Blend,
    /// The scissor rect for both ends: left, top, right and bottom, in pixels.
    pub clips: [[i32; 4]; 2],
}

/// The texture that a batch reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

/// One texture of the atlas, as the list of patches to upload to it.
///
/// Frames carry their pages rather than changes to them, so a skipped frame loses no upload and a new device can be
/// filled from any frame.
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
    pub effect_uniforms: Vec<EffectUniforms>,
    /// The game's time in seconds, at this tick and the one before.
    pub times: [f32; 2],
    /// A page that has been freed leaves a gap.
    pub pages: Vec<Option<Arc<Page>>>,
    /// MSAA samples per pixel. Both 0 and 1 turn it off.
    pub multisampling: u32,
    pub dithering: bool,
}

impl Frame {
    /// Empties the frame and keeps its memory.
    pub fn reset(&mut self, size: UVec2) {
        (self.size, self.clear) = (size, [0; 3]);
        self.vertices.clear();
        self.passes.clear();
        self.effect_uniforms.clear();
        self.instances.clear();
        self.batches.clear();
        self.pages.clear();
    }

    /// Scales all that has been drawn into a rectangle of a surface of `size`, which is `background` elsewhere.
    pub fn shrink_into(&mut self, [low, high]: [Vec2; 2], size: UVec2, background: [u8; 3]) {
        for batch in &mut self.batches {
            batch.target = Some(batch.target.map_or(0, |pass| pass + 1));
            if let Texture::Pass(pass) = &mut batch.source {
                *pass += 1;
            }
        }
        let [red, green, blue] = std::mem::replace(&mut self.clear, background);
        let (clear, batches) = (u32::from_le_bytes([red, green, blue, 255]), 0..self.batches.len());
        self.passes
            .insert(0, Pass { origin: IVec2::ZERO, size: self.size, filter: Filter::Linear, clear, batches });
        let (start, shape) = (self.vertices.len() as u32, [0.0, 0.0, self.size.x as f32, self.size.y as f32]);
        self.vertices.extend([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::Y, Vec2::X, Vec2::ONE].map(|uv| {
            let position = (low + uv * (high - low)).into();
            Vertex { position, position_before: position, uv: uv.into(), shape, color: u32::MAX, style: 0 }
        }));
        self.batches.push(Batch {
            range: start..start + 6,
            has_triangles: true,
            target: None,
            custom_effect: None,
            source: Texture::Pass(0),
            blend: Blend::Alpha,
            clips: [[0, 0, size.x as i32, size.y as i32]; 2],
        });
        self.size = size;
    }

    /// A hash that is equal for frames that render the same image at their own tick, ignoring interpolation.
    pub fn image_hash(&self) -> u64 {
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
        for EffectUniforms { shader, numbers, size, images } in &self.effect_uniforms {
            (shader.id, images, numbers.map(f32::to_bits), [size.x, size.y, self.times[0]].map(f32::to_bits))
                .hash(&mut hasher);
        }
        self.pages
            .iter()
            .flatten()
            .for_each(|page| (page.id, page.patches.last().map(|patch| patch.serial)).hash(&mut hasher));
        hasher.finish()
    }
}
