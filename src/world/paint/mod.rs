//! Turns the tree into a draw list, in three passes: the spaces of entities with children, from the top
//! down; every entity's place, in slot order, which reads the number columns straight through; and a
//! gather in drawing order, which culls and batches.

mod compose;
mod emit;
mod place;
mod sparks;
mod tiles;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine2, IVec2, Vec2, Vec4};

use super::{Field, Frame, Glyph, NO_SLOT, Page, Region, Slot, World, flag};

/// The pictures that painting needs from the atlas.
pub trait Art {
    /// A glyph of `pixels` to the em, drawn `quarters` of a pixel to the right; `None` if it is blank.
    fn glyph(&mut self, glyph: Glyph, pixels: f32, quarters: u8) -> Option<GlyphImage>;

    /// Appends the pages that regions refer to by index. No region handed out so far may move before this.
    fn finish(&mut self, pages: &mut Vec<Option<Arc<Page>>>);
}

#[derive(Clone, Copy)]
pub struct GlyphImage {
    pub region: Region,
    /// From the glyph's origin to the region's top left.
    pub offset: IVec2,
}

#[derive(Clone, Default)]
pub(super) struct Painter {
    spaces: Vec<Space>,
    /// By slot, for this frame and the last.
    now: Vec<Placed>,
    before: Vec<Placed>,
    /// By layer: from its own space to the surface, for this frame and the last.
    cameras: HashMap<Slot, [DAffine2; 2]>,
    /// Of the transition, at the last frame.
    pub last_progress: Option<f64>,
}

/// What an entity hands down to its children.
#[derive(Clone, Copy, Default)]
struct Space {
    transform: DAffine2,
    /// The transform's two axes again, ready for vector instructions.
    axes: Vec4,
    /// 0 if they are hidden.
    alpha: f32,
    snapped: bool,
}

#[derive(Clone, Copy, Default)]
struct Placed {
    /// To the surface: from the unit square for boxes, from the top left of the box for text, and from the
    /// entity's own space for outlines.
    axes: Vec4,
    origin: Vec2,
    /// Red in the lowest byte. 0 means that there is nothing to draw.
    color: u32,
    region: u32,
}

impl World {
    /// Appends the scenes to `frame`, over whatever it holds.
    pub fn paint(&mut self, frame: &mut Frame, art: &mut dyn Art) {
        self.refresh_draw_order();
        let mut painter = std::mem::take(&mut self.painter);
        self.compute_spaces(&mut painter);
        self.place_entities(&mut painter);
        self.tree.clear_everywhere(flag::SNAPPED);
        compose::Composer { world: self, painter: &painter, emitter: emit::Emitter::new(self, frame, art) }
            .compose();
        painter.last_progress = self.stage.transition.as_ref().map(|transition| transition.progress);
        art.finish(&mut frame.pages);
        self.painter = painter;
    }

    fn compute_spaces(&self, Painter { spaces, cameras, .. }: &mut Painter) {
        spaces.clear();
        spaces.push(Space::default());
        cameras.retain(|layer, _| self.draws.layers.contains_key(layer));
        for &slot in &self.draws.parents {
            let mut space = if self.kind(slot).is_layer() {
                let (transform, snapped) = (self.layer_transform(slot, true), self.is_layer_snapped(slot));
                let before = cameras.get(&slot).filter(|_| !snapped).map_or(transform, |ends| ends[0]);
                cameras.insert(slot, [transform, before]);
                Space { transform, alpha: self.layer_opacity(slot), snapped, ..Space::default() }
            } else {
                let outer = spaces[self.draws.space_of[slot as usize] as usize];
                Space {
                    transform: outer.transform * self.local_transform(slot),
                    alpha: outer.alpha * self.opacity(slot),
                    snapped: outer.snapped || self.tree.has(slot, flag::SNAPPED),
                    ..outer
                }
            };
            if self.tree.has(slot, flag::CHILDREN_HIDDEN) {
                space.alpha = 0.0;
            }
            space.axes = space.transform.matrix2.as_mat2().to_cols_array().into();
            spaces.push(space);
        }
    }

    /// A jump of the scene's camera also moves the layers that share its movement.
    fn is_layer_snapped(&self, layer: Slot) -> bool {
        let jumped = |layer: Slot| {
            self.tree.has(layer, flag::SNAPPED) || self.tree.has(self.layers[&layer].camera, flag::SNAPPED)
        };
        let scene = self.tree.parent(layer);
        jumped(layer)
            || (scene != NO_SLOT
                && self.layers[&layer].framing.parallax != glam::DVec2::ZERO
                && jumped(scene))
    }

    fn layer_opacity(&self, layer: Slot) -> f32 {
        self.tree.lineage(layer).map(|slot| self.opacity(slot)).product()
    }

    fn opacity(&self, slot: Slot) -> f32 {
        if self.tree.has(slot, flag::HIDDEN) {
            0.0
        } else {
            self.numbers.get(slot, Field::Alpha).clamp(0.0, 1.0) as f32
        }
    }
}
