//! What few entities have, kept beside the columns: an effect, a hit box, a drawing, a mesh, a canvas's settings.

use rustc_hash::FxHashMap as HashMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use serde::Deserialize;

use super::{Form, Mark, Slot, World, traits};

#[derive(Clone, Default)]
pub struct Extra {
    /// Of a repeating image.
    pub scroll: DVec2,
    /// The shader's number among the images, and its uniforms.
    pub effect: (u32, HashMap<String, [f32; 4]>),
    pub canvas: CanvasStyle,
    pub drawing: Vec<Mark>,
    pub hit_box: Option<Form>,
    /// Three for each triangle.
    pub mesh: Arc<[MeshCorner]>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct CanvasStyle {
    pub background: u32,
    /// Texels to a unit; without it, as many as the window has pixels.
    pub resolution: Option<f64>,
    pub is_nearest: bool,
    /// For how many seconds what was drawn lingers.
    pub trail: f64,
}

#[derive(Clone, Copy)]
pub struct MeshCorner {
    pub position: Vec2,
    pub uv: Vec2,
    pub color: u32,
}

impl Extra {
    pub(super) fn images(&self) -> impl Iterator<Item = u32> {
        self.drawing.iter().map(Mark::image).chain([self.effect.0])
    }
}

impl World {
    pub fn extra(&mut self, slot: Slot) -> &mut Extra {
        self.set_trait(slot, traits::EXTRA, true);
        self.extras.entry(slot).or_default()
    }

    pub fn set_canvas(&mut self, slot: Slot, style: CanvasStyle) {
        self.extra(slot).canvas = style;
        self.painter.has_had_trails |= style.trail > 0.0;
    }

    pub fn clear_drawing(&mut self, slot: Slot) {
        self.extras.entry(slot).and_modify(|extra| extra.drawing.clear());
    }
}
