//! How each kind of entity is drawn.

pub mod canvas;
mod mesh;
mod particles;
mod shape;
mod sprite;
pub mod text;
mod text_motion;
pub mod tilemap;

use glam::Affine2;

use super::batcher::{Batcher, Tint};
use crate::world::{Kind, Slot};

/// Takes the entity, its transforms to the surface for both ends, and its colour and blend mode.
type Draw<'a> = fn(&mut Batcher<'a>, Slot, [Affine2; 2], Tint);

pub enum DrawMethod<'a> {
    /// The entity draws nothing itself, though its children may.
    Nothing,
    /// One quad, which `fast` draws unless the entity has unusual render flags. Then the function gets `UnitSquare`.
    Quad(Draw<'a>),
    Custom(Coordinates, Draw<'a>),
}

/// The coordinates that a kind's transforms start from.
#[derive(Clone, Copy)]
pub enum Coordinates {
    /// From 0 to 1 across the entity's box.
    UnitSquare,
    /// The entity's units, from the top left of its box.
    BoxCorner,
    /// The entity's local space, with the anchor at the origin.
    Local,
}

#[inline(always)]
pub fn draw_method_of<'a>(kind: Kind) -> DrawMethod<'a> {
    match kind {
        // A canvas is drawn around its children, at the markers that `groups.rs` handles.
        Kind::Group | Kind::Scene | Kind::Layer | Kind::Camera | Kind::Canvas | Kind::Joint => {
            DrawMethod::Nothing
        }
        Kind::Sprite => DrawMethod::Quad(Batcher::sprite),
        Kind::Rect | Kind::Circle => DrawMethod::Quad(Batcher::rect_or_ellipse),
        Kind::Line | Kind::Polygon => DrawMethod::Custom(Coordinates::Local, Batcher::line_or_polygon),
        Kind::Light => DrawMethod::Custom(Coordinates::Local, Batcher::light),
        Kind::Mesh => DrawMethod::Custom(Coordinates::Local, Batcher::mesh),
        Kind::Particles => DrawMethod::Custom(Coordinates::Local, Batcher::particles),
        Kind::Text => DrawMethod::Custom(Coordinates::BoxCorner, Batcher::text_entity),
        Kind::Tilemap => DrawMethod::Custom(Coordinates::UnitSquare, Batcher::tilemap),
    }
}
