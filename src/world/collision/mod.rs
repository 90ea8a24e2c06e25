//! Collision tests that need no physics: hit shapes, and overlaps between groups.

pub mod hit_shape;
pub mod overlap;
pub mod shapes;
