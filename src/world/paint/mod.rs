//! Turns the tree into a draw list, in three passes: the spaces of entities with children, from the top
//! down; every entity's place, in slot order, which reads the number columns straight through; and a
//! gather in drawing order, which culls and batches.

mod emit;

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, IVec2, dvec2};

use super::content::NO_IMAGE;
use super::space::compose;
use super::{Field, Frame, Glyph, Kind, NO_SLOT, Page, Region, Slot, World, flag};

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
    /// 0 if they are hidden.
    alpha: f64,
    snapped: bool,
}

#[derive(Clone, Copy, Default)]
struct Placed {
    /// To the surface: from the unit square for boxes, from the top left of the box for text, and from the
    /// entity's own space for outlines.
    transform: [f32; 6],
    /// An alpha of 0 means that there is nothing to draw.
    color: [u8; 4],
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
                }
            } else {
                let outer = spaces[self.draws.space_of[slot as usize] as usize];
                Space { transform: outer.transform * self.local_transform(slot), ..outer }
            };
            space.alpha *= if self.tree.has(slot, flag::CHILDREN_HIDDEN) { 0.0 } else { self.opacity(slot) };
            space.snapped |= self.tree.has(slot, flag::SNAPPED);
            spaces.push(space);
        }
    }

    fn opacity(&self, slot: Slot) -> f64 {
        if self.tree.has(slot, flag::HIDDEN) {
            0.0
        } else {
            self.numbers.get(slot, Field::Alpha).clamp(0.0, 1.0)
        }
    }

    fn place_entities(&self, painter: &mut Painter) {
        let count = self.draws.space_of.len();
        std::mem::swap(&mut painter.now, &mut painter.before);
        painter.now.resize(count, Placed::default());
        painter.before.resize(count, Placed::default());

        // Slices of one known length let the compiler drop the bounds checks in the loop.
        let (now, before) = (&mut painter.now[..count], &mut painter.before[..count]);
        let (flags, looks) = (&self.tree.flags()[..count], &self.looks[..count]);
        let column = |field| self.numbers.column(field, count);
        let (x, y, rotation) = (column(Field::X), column(Field::Y), column(Field::Rotation));
        let (scale_x, scale_y) = (column(Field::ScaleX), column(Field::ScaleY));
        let (skew_x, skew_y) = (column(Field::SkewX), column(Field::SkewY));
        let (anchor_x, anchor_y) = (column(Field::AnchorX), column(Field::AnchorY));
        let (width, height, frame) = (column(Field::Width), column(Field::Height), column(Field::Frame));
        let (red, green, blue) = (column(Field::Red), column(Field::Green), column(Field::Blue));
        let alpha = column(Field::Alpha);

        for (i, &space) in self.draws.space_of.iter().enumerate() {
            let (space, look) = (&painter.spaces[space as usize], looks[i]);
            let blank = look.kind == Kind::Group || (look.kind == Kind::Sprite && look.image == NO_IMAGE);
            if blank || space.alpha == 0.0 || flags[i] & flag::HIDDEN != 0 {
                now[i].color[3] = 0;
                continue;
            }
            let (scale, skew) = (dvec2(scale_x[i], scale_y[i]), dvec2(skew_x[i], skew_y[i]));
            let mut transform = space.transform * compose(dvec2(x[i], y[i]), rotation[i], scale, skew);
            if !matches!(look.kind, Kind::Line | Kind::Polygon) {
                let size = dvec2(width[i], height[i]);
                transform.translation -= transform.matrix2 * (size * dvec2(anchor_x[i], anchor_y[i]));
                if look.kind != Kind::Text {
                    transform.matrix2 = stretch(transform.matrix2, size);
                }
            }
            let image = &self.images.entries[look.image as usize];
            now[i] = Placed {
                transform: transform.to_cols_array().map(|number| number as f32),
                color: to_bytes([red[i], green[i], blue[i], alpha[i].min(1.0) * space.alpha]),
                region: image.first_region + (frame[i] as u32).min(image.last_frame),
            };
            if space.snapped || flags[i] & flag::SNAPPED != 0 || before[i].color[3] == 0 {
                before[i] = now[i];
            }
        }
    }
}

#[inline]
fn stretch(matrix: DMat2, size: DVec2) -> DMat2 {
    DMat2::from_cols(matrix.x_axis * size.x, matrix.y_axis * size.y)
}

#[inline]
fn to_bytes(color: [f64; 4]) -> [u8; 4] {
    /// Adding this rounds to a whole number and leaves it in the lowest bits, four channels at a time.
    const ROUNDER: f32 = (1u32 << 23) as f32;
    let channels = glam::Vec4::from(color.map(|channel| channel as f32));
    let rounded = channels.clamp(glam::Vec4::ZERO, glam::Vec4::ONE) * 255.0 + ROUNDER;
    rounded.to_array().map(|channel| channel.to_bits() as u8)
}
