//! The `effect` property: a shader through which an entity and its children are drawn.

use rustc_hash::FxHashMap as HashMap;

use crate::world::{Slot, World, render_flags};

#[derive(Clone)]
pub struct Effect {
    /// The id of its asset.
    pub shader: u32,
    pub uniforms: HashMap<String, [f32; 4]>,
    /// The asset id of each of its images that is set.
    pub images: HashMap<String, u32>,
}

impl World {
    pub fn set_effect(&mut self, slot: Slot, effect: Option<Effect>) {
        self.set_render_flag(slot, render_flags::EFFECT, effect.is_some());
        match effect {
            Some(effect) => self.components.effects.insert(slot, effect),
            None => self.components.effects.remove(&slot),
        };
    }
}
