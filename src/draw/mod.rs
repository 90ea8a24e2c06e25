//! Turns the world into a `Frame`: a draw list of plain data, which `render` puts on the GPU.
//!
//! A frame is made in two passes. The first walks down the tree and computes the transform and opacity that each
//! parent's children inherit (`parents.rs`). The second follows the draw order, and *places* each entity (computes its
//! transform to the surface), culls it and batches it (`entities.rs`). Most entities are plain quads, which take the
//! paths in `fast`; `kinds` draws the others one by one.
//!
//! Every position is computed for two *ends*, this tick (index 0) and the previous frame (index 1), and the vertex
//! shader interpolates between them. Drawing never changes the game.

mod batcher;
mod brush;
mod compose;
mod entities;
mod fast;
mod frame;
mod groups;
mod kinds;
mod lighting;
mod parents;

use std::sync::Arc;

use glam::{DAffine2, IVec2};
use rustc_hash::FxHashMap as HashMap;

pub use crate::world::Blend;
pub use frame::{
    Batch, COMMON_WGSL, EFFECT_IMAGES, EffectUniforms, Filter, Frame, IMAGES_WGSL, Instance, Instances, Page,
    Pass, Patch, Shader, TRIANGLES_WGSL, Texture, UNIFORM_FLOATS, Vertex,
};

use crate::world::{Content, Fit, Glyph, Region, Slot, World};
use batcher::Batcher;
use compose::Composer;
use fast::previous_frame::PreviousFrame;
use fast::slot_order::SegmentLabels;
use fast::static_index::{CulledOrder, StaticIndex};
use parents::{Group, ParentState};

/// What drawing needs from the texture atlas.
pub trait AtlasAccess {
    /// Returns the glyph's atlas image, rasterising it if necessary, or `None` if the glyph is blank.
    fn glyph(&mut self, font: &Content, glyph: Glyph, glyph_style: GlyphStyle) -> Option<GlyphImage>;

    /// Replaces a region's pixels. They have premultiplied alpha.
    fn repaint(&mut self, region: Region, pixels: &[u8], fit: Fit);

    /// Appends the pages that regions refer to by index. No region handed out so far may move before this.
    fn finish(&mut self, pages: &mut Vec<Option<Arc<Page>>>);
}

/// How a glyph is rasterised. Lengths are in quarters of a pixel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlyphStyle {
    pub em: u16,
    /// The horizontal subpixel offset.
    pub shift: u8,
    /// If not 0, the glyph is rasterised as a silhouette, dilated by this much.
    pub outline: u16,
    pub is_pixelated: bool,
}

#[derive(Clone, Copy)]
pub struct GlyphImage {
    /// It has colours of its own, as an emoji does.
    pub is_colored: bool,
    pub region: Region,
    /// From the glyph's origin to the region's top left.
    pub offset: IVec2,
}

/// What drawing keeps from one frame to the next. It belongs to one world.
#[derive(Clone, Default)]
pub struct Painter {
    /// Parallel to the draw order's `parents`.
    parent_states: Vec<ParentState>,
    prev_frame: PreviousFrame,
    static_index: StaticIndex,
    /// By layer: from its local space to the surface, for both ends.
    cameras: HashMap<Slot, [DAffine2; 2]>,
    /// The world's transition count at the previous frame, and the progress of the transition that was running.
    last_transition: Option<(u64, f64)>,
    /// For the entities that clip, have a draw handler, or are drawn to a render target.
    groups: HashMap<Slot, Group>,
    earlier_groups: HashMap<Slot, Group>,
    scratch: Scratch,
    painted_tick: u64,
}

/// The part of the painter that the batcher mutates. It is moved out while the batcher borrows the rest.
#[derive(Clone, Default)]
struct Scratch {
    trails: HashMap<Slot, kinds::canvas::Trail>,
    culled_order: CulledOrder,
    label_segments: Vec<SegmentLabels>,
    glyphs: kinds::text::GlyphCache,
    casters: lighting::CasterCache,
    shadow_edges: Vec<[glam::Vec2; 2]>,
}

impl Painter {
    /// Appends the world's scenes to `frame`, over whatever it holds. Of the world, only caches and dirty bits change.
    pub fn paint(&mut self, world: &mut World, frame: &mut Frame, atlas: &mut dyn AtlasAccess) {
        world.refresh_draw_order();
        world.assets.upload_dirty(|region, pixels, fit| atlas.repaint(region, pixels, fit));
        if frame.batches.is_empty() {
            frame.times = world.times.map(|time| time as f32);
        }
        self.prev_frame.collect_changes(&mut world.columns, &world.tree);
        self.compute_parent_states(world);
        self.static_index.update(world, &self.prev_frame.changed, &self.parent_states);

        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.trails.retain(|slot, _| self.groups.contains_key(slot));
        scratch.glyphs.invalidate();
        let batcher = Batcher::new(world, self, frame, atlas, &mut scratch);
        Composer { world, painter: self, batcher }.compose();
        (self.scratch, self.painted_tick) = (scratch, world.tick);

        self.prev_frame.store(&world.columns);
        world.tree.clear_snaps();
        let scenes = &world.scenes;
        self.last_transition =
            scenes.transition.as_ref().map(|transition| (scenes.transition_count, transition.progress));
        atlas.finish(&mut frame.pages);
    }

    /// A canvas's trail is made of every tick's frame, so each must be painted even if it is not shown.
    pub fn must_paint(&self, world: &World) -> bool {
        self.painted_tick != world.tick && world.components.canvases.values().any(|canvas| canvas.trail > 0.0)
    }

    /// Drops the trails that use atlas regions which are about to be reused.
    pub fn forget_regions(&mut self, regions: &[Region]) {
        self.scratch.trails.retain(|_, trail| !trail.shows_any(regions));
    }
}
