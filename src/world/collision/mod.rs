//! Collision tests that need no physics: hit shapes, and overlaps between groups.

pub(super) mod hit_shape;
pub(super) mod overlap;
pub(super) mod shapes;

pub use hit_shape::{collides, contains, hit_box, set_hit_box};
pub use overlap::{members_along, members_in, overlaps};
pub use shapes::local_shape;
