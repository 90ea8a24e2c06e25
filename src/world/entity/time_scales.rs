//! The time scale that each entity has from itself and its ancestors. It is fixed when a tick begins.

use super::columns::CHUNK;
use super::tree::Change;
use crate::world::{Kind, Slot, World, flag};

const MAX_TIME_SCALE: f64 = 100.0;

#[derive(Clone, Default)]
pub struct TimeScales {
    /// By slot. It is empty while no entity has a time scale.
    inherited: Vec<f64>,
    /// The tree's version when it was built, or `None` if a scale has changed since.
    built_for: Option<u64>,
    highest: f64,
}

impl TimeScales {
    #[inline]
    pub fn of(&self, slot: Slot) -> f64 {
        self.inherited.get(slot as usize).copied().unwrap_or(1.0)
    }

    /// At least 1.
    pub fn highest(&self) -> f64 {
        self.highest.max(1.0)
    }

    /// Covers every entity that takes part in this tick, unless it is empty. It stays in place until the next tick.
    pub fn by_slot(&self) -> &[f64] {
        &self.inherited
    }

    /// Converts seconds on one entity's clock to those on another's.
    pub fn convert(&self, seconds: f64, from: Slot, to: Slot) -> f64 {
        match (self.of(from), self.of(to)) {
            (from, to) if from == to => seconds,
            (0.0, _) => 0.0,
            (from, to) => seconds / from * to,
        }
    }
}

impl World {
    pub fn set_time_scale(&mut self, slot: Slot, scale: f64) {
        let own = &mut self.components.time_scales;
        let old = if scale == 1.0 { own.remove(&slot) } else { own.insert(slot, scale) };
        self.time_scales.built_for.take_if(|_| old.unwrap_or(1.0) != scale);
    }

    pub(crate) fn latch_time_scales(&mut self) {
        let (own, tree) = (&self.components.time_scales, &self.tree);
        if own.is_empty() && self.time_scales.inherited.is_empty()
            || self.time_scales.built_for == Some(tree.version())
        {
            return;
        }
        let mut inherited = vec![1.0; if own.is_empty() { 0 } else { tree.slots().next_multiple_of(CHUNK) }];
        let is_outermost = |root: &&Slot| {
            tree.has(**root, flag::ALIVE)
                && !tree.self_and_ancestors(**root).skip(1).any(|above| own.contains_key(&above))
        };
        for slot in own.keys().filter(is_outermost).flat_map(|&root| tree.subtree(root)) {
            let is_hud = self.kind(slot) == Kind::Layer && tree.has(slot, flag::STAGED);
            let outer = if is_hud { 1.0 } else { inherited[tree.parent(slot) as usize] };
            inherited[slot as usize] =
                own.get(&slot).map_or(outer, |scale| (outer * scale).min(MAX_TIME_SCALE));
        }
        let highest = inherited.iter().copied().fold(1.0, f64::max);
        let old = std::mem::replace(
            &mut self.time_scales,
            TimeScales { inherited, built_for: Some(tree.version()), highest },
        );
        for slot in 1..self.tree.slots() as Slot {
            if old.of(slot) != self.time_scales.of(slot) && self.tree.has(slot, flag::ALIVE) {
                self.tree.log(slot, Change::Own);
            }
        }
    }
}
