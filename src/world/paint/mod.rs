//! Turns the tree into a draw list, in three passes: the spaces of entities with children, from the top
//! down; every entity's place, in slot order, which reads the number columns straight through; and a
//! gather in drawing order, which culls and batches.

mod emit;
mod place;

use std::sync::Arc;

use glam::{DAffine2, IVec2, Vec2, Vec4};

use super::{Field, Frame, Glyph, NO_SLOT, Page, Region, Slot, World, flag};

/// The pictures that painting needs from the atlas.
pub trait Art {
    /// A glyph of `pixels` to the em, drawn `quarters` of a pixel to the right; `None` if it is blank.
    fn glyph(&mut self, glyph: Glyph, pixels: f32, quarters: u8) -> Option<GlyphImage>;

    /// Appends the pages that regions refer to by index. No region handed out so far may move before this.
    fn finish(&mut self, pages: &mut Vec<Arc<Page>>);
}

#[derive(Clone, Copy)]
pub struct GlyphImage {
    pub region: Region,
    /// From the glyph's origin to the region's top left.
    pub offset: IVec2,
}

#[derive(Default)]
pub(super) struct Painter {
    spaces: Vec<Space>,
    /// By slot, for this frame and the last.
    now: Vec<Placed>,
    before: Vec<Placed>,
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
    /// Appends the playing scene to `frame`, over whatever it holds.
    pub fn paint(&mut self, frame: &mut Frame, art: &mut dyn Art) {
        self.refresh_draw_order();
        let mut painter = std::mem::take(&mut self.painter);
        self.compute_spaces(&mut painter.spaces);
        self.place_entities(&mut painter);
        self.tree.clear_everywhere(flag::SNAPPED);
        emit::Emitter::new(self, frame, art).scene(&painter);
        art.finish(&mut frame.pages);
        self.painter = painter;
    }

    fn compute_spaces(&self, spaces: &mut Vec<Space>) {
        spaces.clear();
        spaces.push(Space::default());
        for &slot in &self.draws.parents {
            let mut space = if self.kind(slot).is_layer() {
                let scene = self.tree.parent(slot);
                Space {
                    transform: self.layer_transform(slot),
                    alpha: if scene == NO_SLOT { 1.0 } else { self.opacity(scene) },
                    snapped: self.tree.has(self.layers[&slot].camera, flag::SNAPPED),
                    ..Space::default()
                }
            } else {
                let outer = spaces[self.draws.space_of[slot as usize] as usize];
                Space { transform: outer.transform * self.local_transform(slot), ..outer }
            };
            space.alpha *= if self.tree.has(slot, flag::CHILDREN_HIDDEN) { 0.0 } else { self.opacity(slot) };
            space.snapped |= self.tree.has(slot, flag::SNAPPED);
            space.axes = space.transform.matrix2.as_mat2().to_cols_array().into();
            spaces.push(space);
        }
    }

    fn opacity(&self, slot: Slot) -> f32 {
        if self.tree.has(slot, flag::HIDDEN) {
            0.0
        } else {
            self.numbers.get(slot, Field::Alpha).clamp(0.0, 1.0) as f32
        }
    }
}
