//! Turns the tree into a draw list, in three passes: the spaces of entities with children, from the top
//! down; every entity's place, in slot order, which reads the number columns straight through; and a
//! gather in drawing order, which culls and batches.

mod compose;
mod emit;
mod figures;
mod glyphs;
mod groups;
mod place;
mod sparks;
mod sprites;
mod tiles;
mod trails;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DAffine2, DVec2, IVec2, UVec2, Vec2, Vec4};

use super::{Content, Field, Fit, Frame, Glyph, NO_SLOT, Page, Region, Slot, World, flag, traits};

/// Every device that can open a window takes a texture of this side.
const LARGEST_CANVAS: f64 = 4096.0;

/// The pictures that painting needs from the atlas.
pub trait Art {
    /// `None` if it is blank.
    fn glyph(&mut self, font: &Content, glyph: Glyph, look: GlyphLook) -> Option<GlyphImage>;

    /// Gives a region other pixels, which have premultiplied alpha.
    fn repaint(&mut self, region: Region, pixels: &[u8], fit: Fit);

    /// Appends the pages that regions refer to by index. No region handed out so far may move before this.
    fn finish(&mut self, pages: &mut Vec<Option<Arc<Page>>>);
}

/// Lengths are in quarters of a pixel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlyphLook {
    pub em: u16,
    /// How far to the right it is drawn.
    pub shift: u8,
    /// If not 0, the glyph is wanted as a silhouette that is this much fatter.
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
    /// For the entities that clip, draw, or are drawn off screen.
    groups: HashMap<Slot, Group>,
    pub trails: HashMap<Slot, trails::Trail>,
    pub has_had_trails: bool,
    pub tick: u64,
    painted_tick: u64,
}

#[derive(Clone, Copy)]
struct Group {
    /// From its own space to what it is drawn on, for this frame and the last.
    ends: [Affine2; 2],
    alpha: f32,
    /// For a canvas: its size in texels, and the way from its own space to those.
    texels: UVec2,
    inner: Affine2,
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
        self.send_paintings(art);
        if frame.batches.is_empty() {
            frame.times = self.times.map(|time| time as f32);
        }
        let mut painter = std::mem::take(&mut self.painter);
        self.compute_spaces(&mut painter);
        self.place_entities(&mut painter);
        self.tree.clear_everywhere(flag::SNAPPED);
        let mut trails = std::mem::take(&mut painter.trails);
        trails.retain(|slot, _| painter.groups.contains_key(slot));
        let emitter = emit::Emitter::new(self, &painter, frame, art, &mut trails);
        compose::Composer { world: self, painter: &painter, emitter }.compose();
        (painter.trails, painter.painted_tick) = (trails, painter.tick);
        painter.last_progress = self.stage.transition.as_ref().map(|transition| transition.progress);
        art.finish(&mut frame.pages);
        self.painter = painter;
    }

    /// A trail is made of every tick's picture, so each must be painted even if it is not shown.
    pub fn must_be_painted(&self) -> bool {
        self.painter.has_had_trails
            && self.painter.painted_tick != self.painter.tick
            && self.extras.values().any(|extra| extra.canvas.trail > 0.0)
    }

    fn compute_spaces(&self, Painter { spaces, cameras, groups, .. }: &mut Painter) {
        let earlier = std::mem::take(groups);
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
            if self.has_trait(slot, traits::ORDERED) {
                groups.insert(slot, self.enter_group(slot, &mut space, earlier.get(&slot)));
            }
            if self.tree.has(slot, flag::CHILDREN_HIDDEN) {
                space.alpha = 0.0;
            }
            space.axes = space.transform.matrix2.as_mat2().to_cols_array().into();
            spaces.push(space);
        }
    }

    /// The children of a canvas are placed on its texels.
    fn enter_group(&self, slot: Slot, space: &mut Space, earlier: Option<&Group>) -> Group {
        let now = space.transform.as_affine2();
        let before = earlier
            .filter(|earlier| !space.snapped && earlier.alpha > 0.0)
            .map_or(now, |earlier| earlier.ends[0]);
        let mut group = Group { ends: [now, before], alpha: space.alpha, texels: UVec2::ZERO, inner: now };
        if self.has_trait(slot, traits::CANVAS) {
            let (corner, size) = self.local_box(slot);
            let of_window =
                || self.layer_of(slot).map_or(1.0, |layer| self.placement(layer).scale.max_element());
            let resolution =
                self.extras.get(&slot).and_then(|extra| extra.canvas.resolution).unwrap_or_else(of_window);
            let texels = (size * resolution).round().clamp(DVec2::ONE, DVec2::splat(LARGEST_CANVAS));
            space.transform = DAffine2::from_scale(texels / size) * DAffine2::from_translation(-corner);
            space.alpha = f32::from(space.alpha > 0.0 && size.min_element() > 0.0);
            (group.texels, group.inner) = (texels.as_uvec2(), space.transform.as_affine2());
            space.snapped |= earlier.is_none_or(|earlier| earlier.inner != group.inner);
        }
        group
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
