//! Which scenes are updated and drawn, and the transition between two pictures of them.

use glam::DVec2;
use smallvec::SmallVec;

use crate::world::{NO_SLOT, Slot, World, flag};

#[derive(Clone, Default)]
pub struct SceneStack {
    /// From the bottom up, as are all these lists.
    pub updated: Vec<Slot>,
    pub shown: Vec<Slot>,
    pub transition: Option<Transition>,
    /// Rises with each one, so that a frame is not interpolated from one transition to the next.
    pub transition_count: u64,
}

/// While there is one, it is drawn in place of the shown scenes.
#[derive(Clone)]
pub struct Transition {
    pub from: Vec<Slot>,
    pub to: Vec<Slot>,
    pub effect: TransitionKind,
    /// Eased, so it may pass 0 and 1.
    pub progress: f64,
}

#[derive(Clone, Copy)]
pub enum TransitionKind {
    /// Out to this colour, then in from it.
    Fade([f32; 3]),
    CrossFade,
    /// The way that both pictures move, as a unit vector.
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
            self.tree.set_flag(scene, flag::PLAYING, updated.contains(&scene));
        }
        updated.iter().for_each(|&scene| self.tree.set_flag(scene, flag::PLAYING, true));
        (self.scenes.updated, self.scenes.shown) = (updated, shown);
        self.tree.touch();
    }

    pub fn set_transition(&mut self, transition: Option<Transition>) {
        self.scenes.transition = transition;
        self.scenes.transition_count += 1;
        self.tree.touch();
    }

    pub fn set_transition_progress(&mut self, progress: f64) {
        self.scenes.transition.iter_mut().for_each(|transition| transition.progress = progress);
    }

    /// The scene that takes input.
    pub fn top_scene(&self) -> Slot {
        self.scenes.shown.last().copied().unwrap_or(NO_SLOT)
    }
}
