//! The fast paths for plain quads: sprites, rects and circles with no style or effect.
//!
//! `place` computes 32 of them at a time with SIMD: `gather` loads their columns, `previous_frame` supplies the values
//! to interpolate from, and `quads` culls the results and writes them as instances. `static_index` skips still ones
//! that are far from the view, and `slot_order` keeps memory reads sequential when the draw order is not.

mod gather;
pub mod place;
pub mod previous_frame;
pub mod quads;
pub mod slot_order;
pub mod static_index;
