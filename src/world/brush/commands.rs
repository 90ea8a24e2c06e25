//! Draw commands: the shapes, images and text that a brush records for a draw handler or a painted image.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::world::kinds::shape::{ShapeStyle, Triangles};
use crate::world::kinds::text::Text;
use crate::world::{Slot, World};

/// A rounded box, or an ellipse.
#[derive(Clone, Copy)]
pub struct Primitive {
    pub centre: Vec2,
    pub half: Vec2,
    /// The corner radius; negative for an ellipse.
    pub radius: f32,
    /// The stroke's width; 0 for a filled shape.
    pub line: f32,
}

#[derive(Clone)]
pub struct DrawCommand {
    pub kind: DrawKind,
    pub color: u32,
}

#[derive(Clone)]
pub enum DrawKind {
    Primitive(Primitive),
    Path(Arc<Triangles>),
    /// `place` transforms the unit square to the image's quad.
    Image {
        image: u32,
        frame: u32,
        place: Affine2,
        /// Enlarges the borders of a nine-slice, and the tiles of a repeating image.
        scale: f32,
    },
    /// The text, its font's asset id, and its top left corner.
    Text(Arc<Text>, u32, Vec2),
}

impl DrawCommand {
    pub fn primitive(primitive: Primitive, color: u32) -> Self {
        Self { kind: DrawKind::Primitive(primitive), color }
    }

    pub fn path(points: &[Vec2], style: &ShapeStyle, color: u32) -> Result<Self, String> {
        let triangles =
            if style.filled { Triangles::fill(points, style) } else { Triangles::stroke(points, style) };
        Ok(Self { kind: DrawKind::Path(Arc::new(triangles?)), color })
    }

    pub fn image(image: u32, frame: u32, place: Affine2, scale: f32, color: u32) -> Self {
        Self { kind: DrawKind::Image { image, frame, place, scale }, color }
    }

    pub fn text(text: Text, font: u32, corner: Vec2, color: u32) -> Self {
        Self { kind: DrawKind::Text(Arc::new(text), font, corner), color }
    }

    pub fn assets(&self) -> impl Iterator<Item = u32> {
        let (own, text) = match &self.kind {
            DrawKind::Image { image, .. } => (Some(*image), None),
            DrawKind::Text(text, font, _) => (Some(*font), Some(text)),
            _ => (None, None),
        };
        own.into_iter().chain(text.into_iter().flat_map(|text| text.span_assets()))
    }
}

pub fn push(world: &mut World, slot: Slot, command: DrawCommand) {
    world.components.drawings.entry(slot).or_default().push(command);
}

pub fn clear_drawing(world: &mut World, slot: Slot) {
    world.components.drawings.entry(slot).and_modify(Vec::clear);
}
