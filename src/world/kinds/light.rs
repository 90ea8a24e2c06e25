//! A light's settings. Its colour is the entity's.

use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
pub struct Light {
    pub radius: f32,
    pub intensity: f32,
    /// The exponent of its fading towards the radius.
    pub falloff: f32,
    /// In degrees, around its x axis.
    pub cone: f32,
    /// How far above the picture it is, for normal maps.
    pub elevation: f32,
    pub shadows: bool,
    /// The radius of its source, which blurs shadows.
    pub softness: f32,
}
