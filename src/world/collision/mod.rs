//! Collision tests that need no physics: hit shapes, and overlaps between groups.

mod find;
mod grid;
pub(super) mod hit_shape;
pub(super) mod index;
mod members;
pub(super) mod overlap;
pub mod shapes;

pub use find::{Found, members_along, members_in, members_near};
pub use hit_shape::{collides, contains, hit_box, set_hit_box};
pub use overlap::overlaps;
pub use shapes::local_shape;
