//! How scenes reach the window: the scene stack, layers and cameras, viewports, and hit testing of the pointer.

pub mod hit_test;
pub mod layers;
pub mod stack;
pub mod viewport;
