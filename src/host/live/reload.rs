//! Hot reload: applies saved files to a running game by merge, restart or replay.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Live;
use crate::engine::{Clock, Configured, Engine, Launch, Recording, WindowConfig};
use crate::files::Settings;
use crate::host::overlay::Notice;
use crate::host::{Reload, signals};
use crate::report::{Fault, say};

const SHORT_NOTICE: Duration = Duration::from_secs(2);
/// For a reload that has notes to read.
const LONG_NOTICE: Duration = Duration::from_secs(8);
const MAX_NOTES_SHOWN: usize = 4;
const MAX_FILES_NAMED: usize = 6;

impl Live {
    pub(super) fn reload(&mut self, mut saved: Vec<String>, restarts: bool) -> Result<(), Fault> {
        if saved.is_empty() && !restarts {
            return Ok(());
        }
        let started = Instant::now();
        let (verb, notes) = match (self.options.reload, &mut self.engine) {
            (Reload::Merge, Some(engine)) if !restarts => match engine.merge(&saved) {
                Ok(notes) => {
                    self.resume()?;
                    ("reloaded", Some(notes))
                }
                Err(fault) => return self.report_failed_reload(fault),
            },
            (Reload::Replay, Some(engine)) if !restarts => {
                let so_far = engine.recording().map(Recording::unchecked);
                ("replayed", self.restart(so_far)?.then(Vec::new))
            }
            _ => ("restarted", self.restart(None)?.then(Vec::new)),
        };
        let Some(notes) = notes else { return Ok(()) };

        saved.extend(restarts.then(|| "F5".to_owned()));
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
        Ok(())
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
        self.pads.values().for_each(|event| engine.queue_input(event.clone()));
        self.engine = Some(engine);
        self.resume()?;
        self.publish(Duration::ZERO);
        Ok(true)
    }

    fn resume(&mut self) -> Result<(), Fault> {
        // The first tick of the new code is due immediately.
        self.clock = self.engine.as_ref().map(|engine| {
            Clock::starting(engine.settings().tick_rate * self.time_control.speed, Instant::now())
        });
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
