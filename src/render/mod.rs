//! Draws frames with wgpu, in a window or off screen, within OpenGL's limits.
//!
//! Colours are blended as plain 8-bit sRGB values, as browsers and Tiled do, so `#19a0e0` reads back exactly.

mod buffers;
mod gpu;
mod intermediate;
mod offscreen;
mod pipelines;
mod quads;
mod renderer;
mod software;
#[cfg_attr(browser, path = "target_browser.rs")]
pub mod target;
mod textures;
mod uniforms;
mod window;

pub use offscreen::{Offscreen, Picture};
pub use window::WindowRenderer;
