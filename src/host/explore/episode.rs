//! One run of a game from its start, as a list of gestures that can be played again and cut down.

use std::collections::BTreeMap;
use std::time::Instant;

use super::player::{Deed, Gesture, Player};
use crate::engine::{Engine, Launch};
use crate::host::signals;
use crate::report::Fault;

#[derive(Clone)]
pub struct Episode {
    pub seed: u64,
    pub gestures: Vec<Gesture>,
    pub ticks: u64,
}

/// A game after an episode, and the error that ended it.
pub struct Ending {
    pub engine: Engine,
    pub fault: Option<Fault>,
}

fn perform(engine: &mut Engine, deed: &Deed) -> Result<(), Fault> {
    match deed {
        Deed::Input(event) => engine.queue_input(event.clone()),
        Deed::Resize(surface) => engine.resize(*surface)?,
        Deed::Minimize => engine.set_suspended(true).and_then(|()| engine.set_suspended(false))?,
    }
    Ok(())
}

impl Episode {
    /// Plays it in a new game, with more gestures from `player` if there is one. If it ends early, so does its list.
    pub fn play(
        &mut self,
        launch: &Launch,
        mut player: Option<Player>,
        deadline: Instant,
    ) -> Result<Ending, Fault> {
        let mut launch = Launch { seed: self.seed, ..launch.clone() };
        launch.saves.store = Default::default();
        let (mut engine, mut due) = (launch.start_headless()?, BTreeMap::<u64, Vec<Deed>>::new());
        let schedule = |due: &mut BTreeMap<u64, Vec<Deed>>, gesture: &Gesture| {
            gesture.iter().for_each(|(tick, deed)| due.entry(*tick).or_default().push(deed.clone()));
        };
        self.gestures.iter().for_each(|gesture| schedule(&mut due, gesture));
        let (mut tick, mut result) = (0, Ok(()));
        while tick < self.ticks
            && result.is_ok()
            && engine.exit_code().is_none()
            && Instant::now() < deadline
            && !signals::asked_to_quit()
        {
            if let Some(player) = player.as_mut().and_then(|player| player.wants_to_act().then_some(player)) {
                let gesture = player.act(tick, &engine.controls()?, engine.surface());
                self.gestures.extend(gesture.inspect(|gesture| schedule(&mut due, gesture)));
            }
            result = due.remove(&tick).iter().flatten().try_for_each(|deed| perform(&mut engine, deed));
            result = result.and_then(|()| engine.tick(engine.dt()));
            engine.take_toasts();
            tick += 1;
        }
        self.ticks = tick;
        self.gestures.retain(|gesture| gesture[0].0 < tick);
        Ok(Ending { engine, fault: result.err() })
    }

    /// The same, with `length` ticks cut out after the first `start`. What was done in those is done at once.
    fn without_ticks(&self, start: u64, length: u64) -> Self {
        let mut shorter = Self { ticks: self.ticks - length, ..self.clone() };
        for (tick, _) in shorter.gestures.iter_mut().flatten() {
            *tick -= tick.saturating_sub(start).min(length);
        }
        shorter
    }

    /// Delta debugging: drops ever smaller runs of gestures, and then of ticks, for as long as the game `still_fails`.
    /// That may cut the episode short, and returns `None` when time is up.
    pub fn shrink(&mut self, mut still_fails: impl FnMut(&mut Self) -> Option<bool>) -> Option<()> {
        let mut attempt = |best: &mut Self, mut smaller: Self| {
            still_fails(&mut smaller).inspect(|fails| _ = fails.then(|| *best = smaller))
        };
        loop {
            let before = (self.gestures.len(), self.ticks);
            let mut count = self.gestures.len();
            while count > 0 {
                let mut start = 0;
                while start < self.gestures.len() {
                    let mut fewer = self.clone();
                    fewer.gestures.drain(start..(start + count).min(self.gestures.len()));
                    start += if attempt(self, fewer)? { 0 } else { count };
                }
                count = (count / 2).min(self.gestures.len());
            }
            let mut waits = Vec::from_iter(self.gestures.iter().flatten().map(|(tick, _)| *tick).chain([0]));
            waits.sort_unstable_by(|a, b| b.cmp(a));
            waits.dedup();
            let mut end = self.ticks - 1;
            for start in waits {
                let mut length = end.saturating_sub(start);
                while length > 0 {
                    let is_cut =
                        start + length < self.ticks && attempt(self, self.without_ticks(start, length))?;
                    end -= if is_cut { length } else { 0 };
                    length = (length / 2).min(end - start);
                }
                end = end.min(start);
            }
            if before == (self.gestures.len(), self.ticks) {
                return Some(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_keeps_just_the_gestures_and_the_wait_that_matter() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..50 {
            let size = |side| Deed::Resize(crate::world::Surface::new(glam::UVec2::splat(side), 1.0));
            let gestures = Vec::from_iter((0..60).map(|index| vec![(u64::from(index) * 50, size(index))]));
            let (first, second, wait) = (random.u32(..30), random.u32(30..60), random.u64(1..50));
            let mut episode = Episode { seed: 0, gestures, ticks: 3000 };
            episode.shrink(|tried| {
                let is_wanted =
                    |deed: &Deed, side| matches!(deed, Deed::Resize(surface) if surface.size.x == side);
                let time = |side| {
                    tried.gestures.iter().flatten().find(|(_, deed)| is_wanted(deed, side)).map(|it| it.0)
                };
                Some(time(first).zip(time(second)).is_some_and(|(a, b)| a + wait <= b && b < tried.ticks))
            });
            assert_eq!((episode.gestures.len(), episode.ticks), (2, wait + 1));
        }
    }
}
