//! Turns the tree into a draw list. First the spaces of entities with children are worked out, from the top down.
//! Then one pass in drawing order places every entity that may be seen, culls it and batches it.

mod compose;
mod emit;
mod entities;
mod figures;
mod glyphs;
mod groups;
pub(super) mod lanes;
mod past;
mod picks;
mod place;
mod sleepers;
mod sparks;
mod sprites;
mod stock;
mod tiles;
mod trails;

use rustc_hash::FxHashMap as HashMap;
use std::sync::Arc;

use glam::{Affine2, DAffine2, DVec2, IVec2, UVec2};

use super::{CHUNK, Content, Field, Fit, Frame, Glyph, NO_SLOT, Page, Region, Slot, World, flag, traits};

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
    /// For each of the drawing order's parents.
    spaces: Vec<Space>,
    past: past::Past,
    sleepers: sleepers::Sleepers,
    /// By layer: from its own space to the surface, for this frame and the last.
    cameras: HashMap<Slot, [DAffine2; 2]>,
    /// Of the transition, at the last frame.
    pub last_progress: Option<f64>,
    /// For the entities that clip, draw, or are drawn off screen.
    groups: HashMap<Slot, Group>,
    earlier_groups: HashMap<Slot, Group>,
    pub scratch: Scratch,
    pub has_had_trails: bool,
    pub tick: u64,
    painted_tick: u64,
}

/// What the emitter writes to, beside the frame.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub trails: HashMap<Slot, trails::Trail>,
    shortlist: sleepers::Shortlist,
    shelves: Vec<stock::Shelf>,
    glyphs: glyphs::RecentGlyphs,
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
    /// To what they are drawn on, for this frame and the last.
    ends: [DAffine2; 2],
    /// 0 if they are hidden.
    alpha: f32,
    snapped: bool,
    /// In its layer, since the last frame.
    has_moved: bool,
    is_on_canvas: bool,
}

impl Space {
    #[inline]
    fn remapped(&self, remap: Option<[DAffine2; 2]>) -> [DAffine2; 2] {
        remap
            .filter(|_| !self.is_on_canvas)
            .map_or(self.ends, |remap| [0, 1].map(|end| remap[end] * self.ends[end]))
    }
}

impl Painter {
    /// For a parent that is not in the drawing order, it is that of any.
    #[inline]
    fn space_of(&self, world: &World, parent: Slot) -> &Space {
        let index = world.draws.parent_index.get(parent as usize);
        index.and_then(|&index| self.spaces.get(index as usize)).unwrap_or(&self.spaces[0])
    }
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
        painter.past.note_changes(&mut self.numbers, &self.tree);
        self.compute_spaces(&mut painter);
        painter.sleepers.follow(self, &painter.past.changed, &painter.spaces);
        let mut scratch = std::mem::take(&mut painter.scratch);
        scratch.trails.retain(|slot, _| painter.groups.contains_key(slot));
        scratch.glyphs.forget();
        let emitter = emit::Emitter::new(self, &painter, frame, art, &mut scratch);
        compose::Composer { world: self, painter: &painter, emitter }.compose();
        (painter.scratch, painter.painted_tick) = (scratch, painter.tick);
        painter.past.catch_up(&self.numbers);
        self.tree.clear_snaps();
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

    fn compute_spaces(&self, Painter { spaces, cameras, groups, earlier_groups, past, .. }: &mut Painter) {
        std::mem::swap(groups, earlier_groups);
        groups.clear();
        spaces.clear();
        cameras.retain(|layer, _| self.draws.layers.contains_key(layer));
        for &slot in &self.draws.parents {
            let before = |field| past.get(&self.numbers, slot, field);
            let mut space = if self.kind(slot).is_layer() {
                let (now, earlier) =
                    (self.layer_transform(slot, true), cameras.get(&slot).map(|ends| ends[0]));
                let snapped = earlier.is_none() || self.is_layer_snapped(slot) || before(Field::Alpha) <= 0.0;
                let ends = [now, earlier.filter(|_| !snapped).unwrap_or(now)];
                cameras.insert(slot, ends);
                // While it was not drawn, nobody followed what moved in it.
                Space {
                    ends,
                    alpha: self.layer_opacity(slot),
                    snapped,
                    has_moved: earlier.is_none(),
                    is_on_canvas: false,
                }
            } else {
                let outer = spaces[self.draws.parent_index[self.tree.parent(slot) as usize] as usize];
                let (now, jumped) = (self.local_transform(slot), self.tree.has(slot, flag::SNAPPED));
                let has_changed = past.changed[slot as usize / CHUNK] & past::SHAPING != 0;
                let earlier = if has_changed { super::space::transform_of(before) } else { now };
                let snapped = outer.snapped || jumped || before(Field::Alpha) <= 0.0;
                let end = outer.ends[0] * now;
                Space {
                    ends: [end, if snapped { end } else { outer.ends[1] * earlier }],
                    alpha: outer.alpha * self.opacity(slot),
                    snapped,
                    has_moved: outer.has_moved || jumped || earlier != now,
                    ..outer
                }
            };
            if self.has_trait(slot, traits::ORDERED) {
                groups.insert(slot, self.enter_group(slot, &mut space, earlier_groups.get(&slot)));
            }
            if self.tree.has(slot, flag::CHILDREN_HIDDEN) {
                space.alpha = 0.0;
            }
            spaces.push(space);
        }
    }

    /// The children of a canvas are placed on its texels.
    fn enter_group(&self, slot: Slot, space: &mut Space, earlier: Option<&Group>) -> Group {
        let [now, before] = space.ends.map(|end| end.as_affine2());
        let mut group = Group { ends: [now, before], alpha: space.alpha, texels: UVec2::ZERO, inner: now };
        if self.has_trait(slot, traits::CANVAS) {
            let (corner, size) = self.local_box(slot);
            let of_window =
                || self.layer_of(slot).map_or(1.0, |layer| self.placement(layer).scale.max_element());
            let resolution =
                self.extras.get(&slot).and_then(|extra| extra.canvas.resolution).unwrap_or_else(of_window);
            let texels = (size * resolution).round().clamp(DVec2::ONE, DVec2::splat(LARGEST_CANVAS));
            space.ends = [DAffine2::from_scale(texels / size) * DAffine2::from_translation(-corner); 2];
            space.is_on_canvas = true;
            space.alpha = f32::from(space.alpha > 0.0 && size.min_element() > 0.0);
            (group.texels, group.inner) = (texels.as_uvec2(), space.ends[0].as_affine2());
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
