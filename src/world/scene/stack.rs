//! Which scenes are updated and drawn, and the transition in progress between two sets of them.

use glam::DVec2;
use smallvec::SmallVec;

use crate::world::{NO_SLOT, Slot, World, flag};

#[derive(Clone, Default)]
pub struct SceneStack {
    /// Bottom first, like every list of scenes here.
    pub updated: Vec<Slot>,
    pub shown: Vec<Slot>,
    pub transition: Option<Transition>,
    /// Incremented whenever `transition` is set, so that a frame is not interpolated between two transitions.
    pub transition_count: u64,
}

/// While a transition is in progress, it is drawn instead of the shown scenes.
#[derive(Clone)]
pub struct Transition {
    pub from: Vec<Slot>,
    pub to: Vec<Slot>,
    pub effect: TransitionKind,
    /// Eased, so it may overshoot 0 and 1.
    pub progress: f64,
}

#[derive(Clone, Copy)]
pub enum TransitionKind {
    /// Fades out to this colour, then in from it.
    Fade([f32; 3]),
    CrossFade,
    /// The direction in which the old and the new scenes move, as a unit vector.
    Slide(DVec2),
}

impl SceneStack {
    /// Every scene that may be drawn, once each.
    pub fn drawn(&self) -> impl Iterator<Item = Slot> {
        let (from, to) =
            self.transition.as_ref().map_or((&[][..], &[][..]), |change| (&change.from, &change.to));
        let mut scenes: SmallVec<[Slot; 8]> = from.iter().chain(to).chain(&self.shown).copied().collect();
        scenes.sort_unstable();
        scenes.dedup();
        scenes.into_iter()
    }
}

impl World {
    pub fn set_scene_stack(&mut self, updated: Vec<Slot>, shown: Vec<Slot>) {
        for scene in std::mem::take(&mut self.scenes.updated) {
            self.tree.set_flag(scene, flag::SCENE_UPDATED, updated.contains(&scene));
        }
        updated.iter().for_each(|&scene| self.tree.set_flag(scene, flag::SCENE_UPDATED, true));
        (self.scenes.updated, self.scenes.shown) = (updated, shown);
        self.tree.invalidate_orders();
    }

    pub fn set_transition(&mut self, transition: Option<Transition>) {
        self.scenes.transition = transition;
        self.scenes.transition_count += 1;
        self.tree.invalidate_orders();
    }

    pub fn set_transition_progress(&mut self, progress: f64) {
        self.scenes.transition.iter_mut().for_each(|transition| transition.progress = progress);
    }

    /// The scene that receives input.
    pub fn top_scene(&self) -> Slot {
        self.scenes.shown.last().copied().unwrap_or(NO_SLOT)
    }
}
