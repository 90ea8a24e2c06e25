//! What a brush leaves: the shapes, images and text of a draw handler, or of a painted image.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::outline::{ShapeStyle, Triangles};
use super::text::Text;
use super::{Slot, TextStyle, Typesetter, World};

/// A rounded box, or an ellipse.
#[derive(Clone, Copy)]
pub struct Figure {
    pub centre: Vec2,
    pub half: Vec2,
    /// Of its corners; negative for an ellipse.
    pub radius: f32,
    /// Of the line along its edge. With none it is filled.
    pub line: f32,
}

#[derive(Clone)]
pub struct Mark {
    pub(super) subject: Subject,
    pub(super) color: u32,
}

#[derive(Clone)]
pub(super) enum Subject {
    Figure(Figure),
    Path(Arc<Triangles>),
    /// With the transform from the unit square.
    Picture {
        image: u32,
        frame: u32,
        place: Affine2,
    },
    /// With its font's number, and its top left corner.
    Text(Arc<Text>, u32, Vec2),
}

impl Mark {
    pub fn figure(figure: Figure, color: u32) -> Self {
        Self { subject: Subject::Figure(figure), color }
    }

    pub fn path(points: &[Vec2], style: &ShapeStyle, color: u32) -> Result<Self, String> {
        let triangles =
            if style.filled { Triangles::fill(points, style) } else { Triangles::stroke(points, style) };
        Ok(Self { subject: Subject::Path(Arc::new(triangles?)), color })
    }

    pub fn picture(image: u32, frame: u32, place: Affine2, color: u32) -> Self {
        Self { subject: Subject::Picture { image, frame, place }, color }
    }

    pub(super) fn image(&self) -> u32 {
        match self.subject {
            Subject::Picture { image, .. } | Subject::Text(_, image, _) => image,
            _ => 0,
        }
    }
}

impl World {
    pub fn draw(&mut self, slot: Slot, mark: Mark) {
        self.extra(slot).drawing.push(mark);
    }

    pub fn text_mark(
        &self,
        (string, style, font): (&str, TextStyle, u32),
        corner: Vec2,
        color: u32,
        typesetter: &mut dyn Typesetter,
    ) -> Mark {
        let mut text = Text::new(style);
        typesetter.typeset(string, style, self.images.content(font), None, &mut text.layout);
        Mark { subject: Subject::Text(Arc::new(text), font, corner), color }
    }
}
