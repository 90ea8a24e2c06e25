//! Hot reload: applies saved files to a running game by merge, restart or replay.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::Live;
use crate::engine::{Clock, Configured, Engine, Launch, Recording, WindowConfig};
use crate::files::Settings;
use crate::host::overlay::Notice;
use crate::host::watcher::{DEBOUNCE, MAX_DEBOUNCE};
use crate::host::{Reload, signals};
use crate::report::{Fault, say};

const SHORT_NOTICE: Duration = Duration::from_secs(2);
/// For a reload that has notes to read.
const LONG_NOTICE: Duration = Duration::from_secs(8);
const MAX_NOTES_SHOWN: usize = 4;
const MAX_FILES_NAMED: usize = 6;

/// A merge begins this soon after a save. Its dry runs fill the rest of `DEBOUNCE`, and are thrown away if more follows.
const MERGE_DEBOUNCE: Duration = Duration::from_millis(1);

/// The files that have been saved since the last reload.
#[derive(Default)]
pub(super) struct Saves {
    /// How many of the watcher's reports are on their way here.
    pub(super) unread: Arc<AtomicUsize>,
    paths: BTreeSet<String>,
    /// When the first report came, and the last.
    times: Option<(Instant, Instant)>,
    /// Some were found before the watcher reported them, which it may still do.
    is_ahead: bool,
}

impl Saves {
    pub(super) fn add(&mut self, mut paths: Vec<String>, engine: Option<&Engine>) {
        self.unread.fetch_sub(1, Ordering::Relaxed);
        if let Some(outdated) =
            engine.filter(|_| std::mem::take(&mut self.is_ahead)).map(Engine::outdated_files)
        {
            paths.retain(|path| outdated.contains(path));
        }
        if !paths.is_empty() {
            self.paths.extend(paths);
            self.times = Some((self.times.map_or_else(Instant::now, |(first, _)| first), Instant::now()));
        }
    }

    pub(super) fn include(&mut self, paths: Vec<String>) {
        paths.into_iter().for_each(|path| self.is_ahead |= self.paths.insert(path));
    }

    pub(super) fn are_waiting(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Waits for the rest of a save, and returns whether there is none.
    fn are_complete(&self) -> bool {
        self.times.is_none_or(|(first, last)| {
            std::thread::sleep(DEBOUNCE.saturating_sub(last.elapsed()));
            self.unread.load(Ordering::Relaxed) == 0 || first.elapsed() > MAX_DEBOUNCE
        })
    }
}

impl Live {
    pub(super) fn debounce(&self) -> Duration {
        if self.options.reload == Reload::Merge { MERGE_DEBOUNCE } else { DEBOUNCE }
    }

    pub(super) fn reload(&mut self, restarts: bool) -> Result<(), Fault> {
        if self.saves.paths.is_empty() && !restarts {
            return Ok(());
        }
        let (started, mut saved) = (Instant::now(), Vec::from_iter(self.saves.paths.iter().cloned()));
        if self.is_in_past() && !restarts {
            return self.reload_in_past(started, saved);
        }
        let merged = match (self.options.reload, &mut self.engine) {
            (Reload::Merge, Some(engine)) if !restarts => {
                Some(engine.merge(&saved, || self.saves.are_complete()))
            }
            _ => None,
        };
        let is_incomplete = match merged {
            Some(Ok(ref notes)) => notes.is_none(),
            _ => self.options.reload == Reload::Merge && !restarts && !self.saves.are_complete(),
        };
        if is_incomplete {
            return Ok(());
        }
        (self.saves.times, self.saves.paths) = Default::default();
        let (verb, notes) = match (merged, self.options.reload, &mut self.engine) {
            (Some(Ok(notes)), ..) => {
                self.resume()?;
                ("reloaded", notes)
            }
            (Some(Err(fault)), ..) => return self.report_failed_reload(fault),
            (None, Reload::Replay, Some(engine)) if !restarts => {
                let so_far = engine.recording().map(Recording::input_only);
                ("replayed", self.restart(so_far)?.then(Vec::new))
            }
            _ => ("restarted", self.restart(None)?.then(Vec::new)),
        };
        let Some(notes) = notes else { return Ok(()) };

        saved.extend(restarts.then(|| "F5".to_owned()));
        self.announce_reload(verb, started, saved, notes);
        Ok(())
    }

    /// A game that the timeline has taken back waits for the user to play on.
    fn reload_in_past(&mut self, started: Instant, saved: Vec<String>) -> Result<(), Fault> {
        if self.engine.as_ref().is_some_and(Engine::is_rehearsing) {
            if self.saves.times.is_some() && self.saves.are_complete() {
                // The paths stay, as the present has yet to get them.
                self.saves.times = None;
                self.revise_loop(true)
                    .into_iter()
                    .for_each(|notes| self.announce_reload("looped", started, saved.clone(), notes));
            }
        } else if self.options.debugger.is_some() && self.inspector.is_none() {
            return self.play_on(true);
        } else if self.saves.times.take().is_some() {
            self.overlay.show_reload_notice(
                &format!("saved {}\nPlay on to use it from this tick", saved.join(", ")),
                LONG_NOTICE,
            );
            self.publish(Duration::ZERO);
        }
        Ok(())
    }

    fn announce_reload(&mut self, verb: &str, started: Instant, mut saved: Vec<String>, notes: Vec<String>) {
        let unnamed = saved.len().saturating_sub(MAX_FILES_NAMED);
        saved.truncate(MAX_FILES_NAMED);
        saved.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
        let headline = format!("{verb} in {} ms: {}", started.elapsed().as_millis(), saved.join(", "));
        let length = if notes.is_empty() { SHORT_NOTICE } else { LONG_NOTICE };
        self.reload_notice = Vec::from_iter([headline].into_iter().chain(notes));
        let (shown, rest) = self.reload_notice.split_at(self.reload_notice.len().min(1 + MAX_NOTES_SHOWN));
        let more =
            if rest.is_empty() { String::new() } else { format!("\nand {} more (F12, Reload)", rest.len()) };
        self.overlay.show_reload_notice(&(shown.join("\n") + &more), length);
        self.inspector.iter_mut().for_each(|inspector| inspector.show_reload_notice(&self.reload_notice));
        self.publish(Duration::ZERO);
        say(self.reload_notice.join("\n"));
    }

    /// Builds a new engine and replays `input` on it. It replaces the old engine only if both succeed. Returns whether
    /// it did; if the window has yet to open, the build is deferred and the result is false.
    pub(super) fn restart(&mut self, input: Option<Recording>) -> Result<bool, Fault> {
        let catches_up = input.is_some();
        self.engine.as_ref().map_or(Ok(()), |engine| engine.hand_over_saves())?;
        let replay = input.map(Arc::new).or(self.launch.replay.clone());
        let configured = Launch { replay, ..self.launch.clone() }.configure();
        let wants_window = configured.is_ok() || self.options.watch || self.launch.layout.pack.is_some();
        if let Some(screen) = self.screen.as_ref().filter(|_| self.surface.is_none() && wants_window) {
            let fallback =
                WindowConfig { settings: Settings::with_backend(self.launch.backend), ..Default::default() };
            (screen.apply)(configured.as_ref().map_or(fallback, |game| game.window.clone()));
            self.awaiting_window = Some(configured);
            return Ok(false);
        }
        self.build(configured, catches_up)
    }

    pub(super) fn build(
        &mut self,
        configured: Result<Configured, Fault>,
        catches_up: bool,
    ) -> Result<bool, Fault> {
        let started = configured.and_then(|game| game.start(self.surface));
        let mut engine =
            match started.and_then(|engine| if catches_up { catch_up(engine) } else { Ok(engine) }) {
                Ok(engine) => engine,
                Err(fault) => return self.report_failed_reload(fault).map(|()| false),
            };
        engine.match_input(&self.held);
        engine.set_eager_history(self.wants_eager_history());
        self.time_control.is_paused &= !self.is_in_past();
        (self.engine, self.rewinding) = (Some(engine), Default::default());
        self.resume()?;
        self.publish(Duration::ZERO);
        Ok(true)
    }

    fn resume(&mut self) -> Result<(), Fault> {
        // The first tick of the new code is due immediately.
        self.clock = self.engine.as_ref().map(|engine| {
            Clock::starting(engine.settings().tick_rate * self.time_control.speed, Instant::now())
        });
        self.stopped_by = None;
        self.overlay.clear_error();
        self.update_window();
        self.sync_surface()
    }

    fn report_failed_reload(&mut self, fault: Fault) -> Result<(), Fault> {
        self.show(fault, if self.clock.is_some() { Notice::OldGameRuns } else { Notice::Stopped })
    }
}

fn catch_up(mut engine: Engine) -> Result<Engine, Fault> {
    while engine.is_replaying() && engine.exit_code().is_none() && !signals::asked_to_quit() {
        engine.tick(engine.dt())?;
    }
    engine.take_toasts();
    engine.enable_disk_saves();
    Ok(engine)
}
