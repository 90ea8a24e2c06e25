//! Canvases: entities whose children are drawn to a render target.

use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize)]
pub struct CanvasStyle {
    pub background: u32,
    /// Texels per unit. By default it matches the window's pixels.
    pub resolution: Option<f64>,
    pub is_nearest: bool,
    /// For how many seconds earlier frames stay visible as they fade.
    pub trail: f64,
}
