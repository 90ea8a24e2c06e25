//! A game that runs in real time. The host calls `Live::step` with the messages received, and then sleeps for up to
//! `Live::time_to_next_step`. Nothing here blocks or owns a thread; `thread.rs` has the loop for desktop platforms.

mod messages;
mod reload;
pub mod thread;
mod ticks;
mod timeline;
mod tools;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

pub use messages::Message;

use super::frame_exchange::{FrameExchange, TimedFrame};
use super::inspector::Inspector;
use super::overlay::{Notice, Overlay};
use super::screen_capture::GifRecorder;
use super::stats::Stats;
use super::time_control::TimeControl;
use super::{Reload, RunOptions, RunOutcome, error_report, preserve_failed_run, print_toasts, signals};
use crate::draw::Frame;
use crate::engine::{Clock, Configured, Engine, HeldInput, Launch, RecordTo, Retention, WindowConfig};
use crate::files::Backend;
use crate::report::{Fault, say};
use crate::script::Rumble;
use crate::world::Surface;

/// The longest wait between two steps, which bounds the delay in noticing a signal.
const MAX_SLEEP: Duration = Duration::from_millis(50);

/// The update thread's interface to the window.
pub struct WindowLink {
    pub frame_exchange: Arc<FrameExchange>,
    /// Opens or reconfigures the window, which replies with `Message::Resized` once it is open.
    pub apply: Box<dyn Fn(WindowConfig) + Send>,
    /// Lets go of a locked pointer for as long as the runtime needs it.
    pub free_pointer: Box<dyn Fn(bool) + Send>,
    pub rumble: Box<dyn Fn(Rumble) + Send>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
    /// Renders a frame to an image file. The window replies with `Message::Announce`.
    pub save_screenshot: Box<dyn Fn(Frame, std::path::PathBuf) + Send>,
}

pub struct Live {
    launch: Launch,
    options: RunOptions,
    screen: Option<WindowLink>,
    surface: Option<Surface>,
    /// `None` until the game has been built successfully once.
    engine: Option<Engine>,
    /// The configured game, held while the window opens so that its first scene is built for the window's real size.
    awaiting_window: Option<Result<Configured, Fault>>,
    /// `None` while the game is stopped by an error.
    clock: Option<Clock>,
    /// The error that the game is stopped by, even while it is rewound.
    stopped_by: Option<Fault>,
    rewinding: timeline::Rewinding,
    overlay: Overlay,
    stats: Option<Stats>,
    inspector: Option<Inspector>,
    saves: reload::Saves,
    /// The lines of the latest one, in full.
    reload_notice: Vec<String>,
    time_control: TimeControl,
    animation: Option<GifRecorder>,
    /// Unhandled messages. They accumulate here while the window opens.
    inbox: Vec<Message>,
    /// What the player is really holding, for a game that is restarted or rewound.
    held: HeldInput,
    is_minimized: bool,
    is_suspended: bool,
    is_pointer_free: bool,
    draw_calls: usize,
    frame: TimedFrame,
    last_published: Instant,
    ticks_run: u64,
    last_screenshot: u32,
    quitting: bool,
}

impl Live {
    /// `launch` must have a read set if the files are watched.
    pub fn new(mut launch: Launch, options: RunOptions, screen: Option<WindowLink>) -> Self {
        launch.is_editable = options.watch && options.reload == Reload::Merge;
        (launch.keeps_locals, launch.has_speaker) = (options.watch, screen.is_some());
        let can_rewind = screen.is_some() && options.has_tools || options.debugger.is_some();
        launch.retention = if can_rewind { Retention::Recent } else { Retention::Nothing };
        let needs_input = screen.is_some() || can_rewind || options.reload == Reload::Replay;
        let memory =
            if options.is_unthrottled(&launch) { RecordTo::MemoryUnchecked } else { RecordTo::Memory };
        launch.record = launch.record.clone().or(needs_input.then_some(memory));
        Self {
            launch,
            options,
            screen,
            surface: None,
            engine: None,
            awaiting_window: None,
            clock: None,
            stopped_by: None,
            rewinding: timeline::Rewinding::default(),
            overlay: Overlay::default(),
            stats: None,
            inspector: None,
            saves: reload::Saves::default(),
            reload_notice: Vec::new(),
            time_control: TimeControl::default(),
            animation: None,
            inbox: Vec::new(),
            held: HeldInput::default(),
            is_minimized: false,
            is_suspended: false,
            is_pointer_free: false,
            draw_calls: 0,
            frame: TimedFrame::default(),
            last_published: Instant::now(),
            ticks_run: 0,
            last_screenshot: 0,
            quitting: false,
        }
    }

    /// Loads the game. Call it once, before the first step.
    pub fn start(&mut self) -> Result<(), Fault> {
        self.restart(None)?;
        if self.awaiting_window.is_none() { self.start_animation() } else { Ok(()) }
    }

    /// Handles `messages`, runs the ticks that are due, and publishes a frame if any ran.
    pub fn step(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), Fault> {
        self.inbox.extend(messages);
        if !self.build_when_window_opens()? || self.is_over() {
            return Ok(());
        }
        self.handle_messages()?;
        self.obey_inspector()?;
        self.advance_journey()?;
        self.run_due_ticks()?;
        self.engine.iter().for_each(Engine::attend_to_debugger);
        self.follow_debugger()?;
        self.end_if_unattended()?;
        let is_audible = self.ticking().is_some();
        self.engine.as_ref().map_or(Ok(()), |engine| engine.sync_sound(is_audible))?;
        self.refresh_overlay();
        self.lend_pointer();
        Ok(())
    }

    /// The error screen and the inspector need a pointer, even if the game has locked it.
    fn lend_pointer(&mut self) {
        let is_needed = self.clock.is_none() || self.inspector.is_some();
        if std::mem::replace(&mut self.is_pointer_free, is_needed) != is_needed {
            self.screen.iter().for_each(|screen| (screen.free_pointer)(is_needed));
        }
    }

    /// When the next tick is due, unless the game stands still.
    pub fn next_tick(&mut self) -> Option<Instant> {
        self.ticking().map(|clock| clock.next_tick())
    }

    /// How long the host may wait for a message before the next step. `None` when the run is over.
    pub fn time_to_next_step(&mut self) -> Option<Duration> {
        let until_tick = self.next_tick().map(|due| due.saturating_duration_since(Instant::now()));
        let is_busy = self.rewinding.is_travelling()
            || self.inspector.as_ref().is_some_and(Inspector::has_requests)
            || until_tick.is_some() && self.options.is_unthrottled(&self.launch);
        (!self.is_over())
            .then(|| if is_busy { Duration::ZERO } else { until_tick.unwrap_or(MAX_SLEEP).min(MAX_SLEEP) })
    }

    /// Shuts the game down. `run_result` is the result of the last step.
    pub fn finish(mut self, run_result: Result<(), Fault>) -> Result<RunOutcome, Fault> {
        let run_result = run_result.and(self.animation.take().map_or(Ok(()), GifRecorder::finish));
        let run_result = run_result.and(self.return_to_present());
        let ended_cleanly = run_result.is_ok() && self.clock.is_some();
        let keeps_recording = self.is_worth_replaying();
        match &mut self.engine {
            Some(engine) if ended_cleanly => RunOutcome::of(engine, &self.options),
            engine => {
                engine
                    .iter_mut()
                    .for_each(|engine| preserve_failed_run(engine, &self.launch, keeps_recording));
                // While watching, the error that stopped the game has already been reported.
                run_result.map(|()| RunOutcome { exit_code: 1, hash: None, frame: None })
            }
        }
    }

    /// Whether the recording of a failed run is kept, and offered.
    fn is_worth_replaying(&self) -> bool {
        // Keeping a replay once more would push older recordings out, perhaps the very one that it plays.
        let is_new = self.launch.replay.is_none()
            && self
                .options
                .debugger
                .as_ref()
                .is_none_or(|debugger| self.screen.is_some() && !debugger.has_changed_game());
        is_new || matches!(self.launch.record, Some(RecordTo::File(_)))
    }

    /// Builds the first scene once the window reports its size or fails to open. Returns false while it is opening.
    fn build_when_window_opens(&mut self) -> Result<bool, Fault> {
        if self.awaiting_window.is_some() {
            self.surface = self.inbox.iter().find_map(|message| match message {
                Message::Resized(surface) => Some(*surface),
                _ => None,
            });
            self.quitting =
                self.surface.is_none() && self.inbox.iter().any(|message| matches!(message, Message::Quit));
        }
        if let Some(configured) = self.awaiting_window.take_if(|_| self.surface.is_some() || self.quitting) {
            self.build(configured, false)?;
            self.start_animation()?;
        }
        Ok(self.awaiting_window.is_none())
    }

    fn start_animation(&mut self) -> Result<(), Fault> {
        let backend = self.engine.as_ref().map_or(Backend::Auto, |engine| engine.settings().backend);
        self.animation =
            self.options.animation.as_ref().map(|path| GifRecorder::start(path, backend)).transpose()?;
        Ok(())
    }

    fn is_over(&self) -> bool {
        let has_reached_end = |engine| self.options.has_reached_end(&self.launch, engine, self.ticks_run);
        if self.is_debugger_travelling() && !self.quitting && !signals::asked_to_quit() {
            return false;
        }
        let reached_end =
            self.clock.is_some() && !self.is_in_past() && self.engine.as_ref().is_some_and(has_reached_end);
        self.quitting
            || reached_end
            || signals::asked_to_quit() && self.awaiting_window.is_none()
            || self.engine.as_ref().is_some_and(|engine| engine.exit_code().is_some())
    }

    /// With no window, an error ends a debugger's run, unless a file was saved while the editor showed it.
    fn end_if_unattended(&mut self) -> Result<(), Fault> {
        if self.options.debugger.is_some() && self.screen.is_none() && self.clock.is_none() {
            self.saves.include(self.engine.as_ref().map(Engine::outdated_files).unwrap_or_default());
            self.reload(false)?;
            self.quitting = self.clock.is_none() && !self.saves.are_waiting();
        }
        Ok(())
    }

    /// The game, unless it is stopped by an error.
    fn running(&mut self) -> Option<&mut Engine> {
        self.engine.as_mut().filter(|_| self.clock.is_some())
    }

    /// Calls `work` on the game outside a tick, and stops the game if it fails. Returns `None` if the game is stopped.
    fn with_game<T>(
        &mut self,
        work: impl FnOnce(&mut Engine) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.running().map(work).transpose().or_else(|fault| self.stop_on(fault).map(|()| None))
    }

    fn update_window(&mut self) {
        match (&mut self.engine, &self.screen) {
            (Some(engine), Some(screen)) => {
                engine.take_window_config().into_iter().for_each(&screen.apply);
                engine.take_rumbles().into_iter().for_each(&screen.rumble);
                for (text, length) in engine.take_toasts() {
                    self.overlay.toast(&text, length, engine.default_font());
                }
            }
            (Some(engine), None) => print_toasts(engine),
            (None, _) => {}
        }
    }

    fn stop_on(&mut self, fault: Fault) -> Result<(), Fault> {
        self.follow_tense()?;
        if self.is_in_past() {
            self.stop_in_past(&fault);
            return Ok(());
        }
        (self.clock, self.stopped_by) = (None, Some(fault.clone()));
        self.engine.as_ref().map_or(Ok(()), |engine| engine.hand_over_saves())?;
        self.show(fault, Notice::Stopped)
    }

    /// Reports an error. While watching, the overlay shows it until the next save. In a packed game, it is shown until
    /// the window is closed. Otherwise it is returned, which ends the run.
    fn show(&mut self, fault: Fault, notice: Notice) -> Result<(), Fault> {
        let is_for_player = self.launch.layout.pack.is_some() && !self.options.watch;
        let notice = if is_for_player {
            Notice::Fatal(error_report::write_report(&self.launch, self.engine.as_ref(), &fault))
        } else {
            notice
        };
        if !self.options.watch && !is_for_player {
            return Err(fault);
        }
        let heading = if fault.locals.is_empty() || is_for_player { "" } else { "\nvariables:" };
        let locals = String::from_iter(
            fault.locals.iter().filter(|_| !is_for_player).map(|line| format!("\n  {line}")),
        );
        say(format!("error: {fault}{heading}{locals}\n{}", notice.advice()));
        self.overlay.show_error(&fault, notice, self.offers_mod_menu(), &self.launch.layout);
        self.publish(Duration::ZERO);
        Ok(())
    }

    fn publish(&mut self, interpolation_time: Duration) {
        self.update_inspector();
        let since_last = std::mem::replace(&mut self.last_published, Instant::now()).elapsed();
        if self.inspector.is_some() && self.ticking().is_none() {
            self.animation.iter_mut().for_each(|animation| animation.advance(since_last.as_secs_f64()));
        }
        let is_gif_frame_due = self.animation.as_ref().is_some_and(GifRecorder::is_due);
        let of_game = || self.engine.as_ref().map(Engine::surface).filter(|_| is_gif_frame_due);
        let Some(surface) = self.surface.or_else(of_game) else { return };
        let frame = &mut self.frame.frame;
        match &self.engine {
            Some(engine) => engine.paint(frame),
            None => frame.reset(surface.size),
        }
        self.draw_calls = frame.batches.len();
        let free = self.inspector.as_ref().map_or(surface, |inspector| inspector.make_room(frame, surface));
        self.overlay.paint(frame, free);
        self.inspector.iter().for_each(|inspector| inspector.paint(frame));
        self.animation.iter_mut().filter(|_| is_gif_frame_due).for_each(|animation| animation.add(frame));
        let Some(screen) = &self.screen else { return };
        screen.frame_exchange.is_stuck.store(false, Ordering::Relaxed);
        (self.frame.published, self.frame.interpolation_time) = (Instant::now(), interpolation_time);
        screen.frame_exchange.publish(&mut self.frame);
        (screen.wake)();
    }
}
