//! What a brush produces: draw commands for an entity, or pixels in an image.

pub mod commands;
pub mod pixels;
