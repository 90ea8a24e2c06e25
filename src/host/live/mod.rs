//! The update thread of a game that runs in real time.

mod reload;
mod tools;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::handover::{Handover, TimedFrame};
use super::inspector::{Inspector, Pace};
use super::overlay::{Notice, Overlay};
use super::pictures::Animation;
use super::stats::Stats;
use super::watcher::Watcher;
use super::{Ending, Reload, RunOptions, incident, keep_evidence, say_toasts, signals};
use crate::engine::{Clock, Engine, Launch, RecordTo, WindowWishes};
use crate::files::{Backend, Layout, Ledger};
use crate::report::{Fault, say};
use crate::script::InputEvent;
use crate::world::{Frame, Surface};

/// The longest that the thread sleeps, and so the longest before it notices a signal.
const IDLE: Duration = Duration::from_millis(50);
/// A game that cannot keep up still shows a frame, and hears input, this often.
const LONGEST_BURST: Duration = Duration::from_millis(50);

/// What the update thread is told, in order.
pub enum Message {
    Input(InputEvent),
    Resized(Surface),
    Minimized(bool),
    /// The system has taken the surface away, or given it back.
    Suspended(bool),
    FilesChanged(Vec<String>),
    Restart,
    ToggleStats,
    ToggleInspector,
    TakeScreenshot,
    Announce(String),
    CloseRequested,
    /// The window has gone.
    Quit,
}

/// The window, as the update thread sees it.
pub struct Screen {
    pub handover: Arc<Handover>,
    /// Opens the window or changes it. It answers with `Message::Resized` once it is open.
    pub apply: Box<dyn Fn(WindowWishes) + Send>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
    /// It answers with `Message::Announce`.
    pub save_picture: Box<dyn Fn(Frame, std::path::PathBuf) + Send>,
}

pub struct Live {
    launch: Launch,
    options: RunOptions,
    messages: Receiver<Message>,
    screen: Option<Screen>,
    surface: Option<Surface>,
    /// Missing only while no version of the files has ever built.
    engine: Option<Engine>,
    /// Missing while the game is stopped by an error.
    clock: Option<Clock>,
    overlay: Overlay,
    stats: Option<Stats>,
    inspector: Option<Inspector>,
    pace: Pace,
    animation: Option<Animation>,
    /// What came while the window was opening.
    postponed: Vec<Message>,
    /// The events that tell a new game which pads there are.
    pads: BTreeMap<usize, InputEvent>,
    is_minimized: bool,
    is_suspended: bool,
    draw_calls: usize,
    frame: TimedFrame,
    ticks_run: u64,
    quitting: bool,
}

impl Live {
    pub fn run(
        mut launch: Launch,
        options: RunOptions,
        (sender, messages): (Sender<Message>, Receiver<Message>),
        screen: Option<Screen>,
    ) -> Result<Ending, Fault> {
        launch.ledger = options.watch.then(Arc::<Ledger>::default);
        launch.is_editable = options.watch && options.reload == Reload::Merge;
        launch.has_speaker = screen.is_some();
        let needs_input = screen.is_some() || options.reload == Reload::Replay;
        launch.record = launch.record.or(needs_input.then_some(RecordTo::Memory));
        if let Some(screen) = &screen {
            let (handover, wake, layout) =
                (Arc::clone(&screen.handover), Arc::clone(&screen.wake), launch.layout.clone());
            launch.last_resort = Arc::new(move |message| {
                show_stuck(&Fault::new(message), &handover, &layout);
                wake();
            });
        }
        let report = move |paths| _ = sender.send(Message::FilesChanged(paths));
        let _watcher =
            launch.ledger.clone().map(|ledger| Watcher::start(launch.layout.root.clone(), ledger, report));
        let mut live = Self {
            launch,
            options,
            messages,
            screen,
            surface: None,
            engine: None,
            clock: None,
            overlay: Overlay::default(),
            stats: None,
            inspector: None,
            pace: Pace::default(),
            animation: None,
            postponed: Vec::new(),
            pads: BTreeMap::new(),
            is_minimized: false,
            is_suspended: false,
            draw_calls: 0,
            frame: TimedFrame::default(),
            ticks_run: 0,
            quitting: false,
        };
        let played = live.play();
        let played = played.and(live.animation.take().map_or(Ok(()), Animation::finish));
        let is_whole = played.is_ok() && live.clock.is_some();
        match &mut live.engine {
            Some(engine) if is_whole => Ending::of(engine, &live.options),
            engine => {
                engine.iter_mut().for_each(|engine| keep_evidence(engine, &live.launch));
                // While watching, the error that stopped it has been reported already.
                played.map(|()| Ending { exit_code: 1, hash: None, frame: None })
            }
        }
    }

    fn play(&mut self) -> Result<(), Fault> {
        self.restart(None)?;
        let backend = self.engine.as_ref().map_or(Backend::Auto, |engine| engine.settings().backend);
        self.animation =
            self.options.animation.as_ref().map(|path| Animation::start(path, backend)).transpose()?;
        while !self.is_over() {
            self.read_messages()?;
            self.run_due_ticks()?;
            let is_audible = self.ticking().is_some();
            self.engine.as_ref().map_or(Ok(()), |engine| engine.script.sync_sound(is_audible))?;
            self.refresh_overlay();
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        let is_played_out = |engine| self.options.is_played_out(&self.launch, engine, self.ticks_run);
        let played_out = self.clock.is_some() && self.engine.as_ref().is_some_and(is_played_out);
        self.quitting
            || played_out
            || signals::asked_to_quit()
            || self.engine.as_ref().is_some_and(|engine| engine.exit_code().is_some())
    }

    /// The game, unless it is stopped by an error.
    fn running(&mut self) -> Option<&mut Engine> {
        self.engine.as_mut().filter(|_| self.clock.is_some())
    }

    /// The clock, unless there are to be no ticks.
    fn ticking(&mut self) -> Option<&mut Clock> {
        let is_awake = self.engine.as_ref().is_some_and(|engine| !engine.is_suspended());
        self.clock.as_mut().filter(|_| is_awake && !self.pace.is_paused)
    }

    /// Lets a running game do something outside a tick.
    fn with_game<T>(
        &mut self,
        work: impl FnOnce(&mut Engine) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.running().map(work).transpose().or_else(|fault| self.stop_on(fault).map(|()| None))
    }

    /// Sleeps until a message comes or a tick is due, and then takes all that have come.
    fn read_messages(&mut self) -> Result<(), Fault> {
        let until_tick =
            self.ticking().map(|clock| clock.next_tick().saturating_duration_since(Instant::now()));
        let mut messages = std::mem::take(&mut self.postponed);
        messages.extend(self.messages.recv_timeout(until_tick.unwrap_or(IDLE).min(IDLE)));
        messages.extend(self.messages.try_iter());

        let (mut saved, mut restarts, mut resized) = (Vec::new(), false, None);
        for message in messages {
            match message {
                Message::Input(event) => self.queue_input(event),
                Message::Resized(surface) => resized = Some(surface),
                Message::Minimized(is_minimized) => self.is_minimized = is_minimized,
                Message::Suspended(is_suspended) => self.is_suspended = is_suspended,
                Message::FilesChanged(paths) => saved.extend(paths),
                Message::Restart => restarts = true,
                Message::ToggleStats => self.toggle_stats(),
                Message::ToggleInspector => self.toggle_inspector(),
                Message::TakeScreenshot => self.take_screenshot(),
                Message::Announce(text) => self.announce(&text),
                Message::CloseRequested | Message::Quit if self.quitting => {}
                Message::CloseRequested | Message::Quit => {
                    let agrees = self.with_game(Engine::ask_to_close)?;
                    self.quitting = agrees != Some(false) || matches!(message, Message::Quit);
                }
            }
        }
        if let Some(surface) = resized.filter(|surface| Some(*surface) != self.surface) {
            self.surface = Some(surface);
            self.follow_surface()?;
            self.publish(Duration::ZERO);
        }
        self.reload(saved, restarts)?;
        self.follow_suspension()
    }

    fn follow_surface(&mut self) -> Result<(), Fault> {
        let differs =
            |surface: &Surface| self.engine.as_ref().is_some_and(|engine| engine.surface() != *surface);
        let Some(surface) = self.surface.filter(differs) else { return Ok(()) };
        self.with_game(|engine| engine.resize(surface)).map(drop)
    }

    fn queue_input(&mut self, event: InputEvent) {
        match event {
            InputEvent::PadConnected { device, .. } => _ = self.pads.insert(device, event.clone()),
            InputEvent::PadDisconnected { device } => _ = self.pads.remove(&device),
            _ => {}
        }
        if self.offer_to_inspector(&event) {
            return;
        }
        // A game that is stopped will go on, and must then know what was let go of meanwhile.
        let is_heard = self.clock.is_some() || event.is_release();
        self.engine.iter_mut().filter(|_| is_heard).for_each(|engine| engine.queue_input(event.clone()));
    }

    fn follow_suspension(&mut self) -> Result<(), Fault> {
        let (is_minimized, is_suspended) = (self.is_minimized, self.is_suspended);
        let Some(engine) = self.running() else { return Ok(()) };
        let wanted = is_suspended || (is_minimized && engine.settings().pause_when_minimized);
        if wanted != engine.is_suspended() && !engine.is_replaying() {
            self.reset_clock();
            self.with_game(|engine| engine.set_suspended(wanted))?;
        }
        Ok(())
    }

    /// Time that has gone by is not made up.
    fn reset_clock(&mut self) {
        self.clock = self
            .engine
            .as_ref()
            .map(|engine| Clock::new(engine.settings().tick_rate * self.pace.speed, Instant::now()));
    }

    fn run_due_ticks(&mut self) -> Result<(), Fault> {
        let started = Instant::now();
        let steps = if self.clock.is_some() { std::mem::take(&mut self.pace.steps) } else { 0 };
        let due = self.ticking().map_or(steps, |clock| clock.take_due(started));
        let mut game_time = 0.0;
        for _ in 0..due {
            let has_had_enough = self.is_over() || (game_time > 0.0 && started.elapsed() > LONGEST_BURST);
            let Some(engine) = self.engine.as_mut().filter(|_| !has_had_enough) else { break };
            self.ticks_run += 1;
            game_time += engine.dt();
            let tick_started = Instant::now();
            if let Err(fault) = engine.tick(engine.dt()) {
                return self.stop_on(fault);
            }
            self.stats.iter_mut().for_each(|stats| stats.ticks.add(tick_started.elapsed()));
            // The clock waits while a scene loads.
            if engine.script.shared.scene_changed.take() {
                self.reset_clock();
                break;
            }
        }
        self.pass_on_wishes();
        if game_time > 0.0 && !self.is_minimized {
            self.animation.iter_mut().for_each(|animation| animation.advance(game_time / self.pace.speed));
            self.publish(Duration::from_secs_f64(game_time / self.pace.speed));
        }
        Ok(())
    }

    fn pass_on_wishes(&mut self) {
        match (&self.engine, &self.screen) {
            (Some(engine), Some(screen)) => {
                let shared = &engine.script.shared;
                shared.window_changed.take().then(|| (screen.apply)(engine.window_wishes()));
                shared.toasts.take().into_iter().for_each(|(text, length)| self.overlay.toast(&text, length));
            }
            (Some(engine), None) => say_toasts(engine),
            (None, _) => {}
        }
    }

    /// The one time that this thread waits for the other: the scene is built for the window's real size.
    fn open_window(&mut self, wishes: WindowWishes) {
        let Some(screen) = &self.screen else { return };
        (screen.apply)(wishes);
        while self.surface.is_none() && !self.quitting {
            match self.messages.recv() {
                Ok(Message::Resized(surface)) => self.surface = Some(surface),
                Ok(Message::Quit) | Err(_) => self.quitting = true,
                Ok(message) => self.postponed.push(message),
            }
        }
    }

    fn stop_on(&mut self, fault: Fault) -> Result<(), Fault> {
        self.clock = None;
        self.engine.as_ref().map_or(Ok(()), |engine| engine.script.hand_over_saves())?;
        self.show(fault, Notice::Stopped)
    }

    /// While watching, an error is shown and waits for the next save. A player is shown it until the window is closed.
    /// Otherwise it ends the run.
    fn show(&mut self, fault: Fault, notice: Notice) -> Result<(), Fault> {
        let is_for_player = self.launch.layout.pack.is_some() && !self.options.watch;
        let notice = if is_for_player {
            Notice::Over(incident::keep(&self.launch, self.engine.as_ref(), &fault))
        } else {
            notice
        };
        if !self.options.watch && !is_for_player {
            return Err(fault);
        }
        say(format!("error: {fault}\n{}", notice.advice()));
        self.overlay.show_error(&fault, notice, &self.launch.layout);
        self.publish(Duration::ZERO);
        Ok(())
    }

    fn publish(&mut self, span: Duration) {
        self.update_inspector();
        let is_filmed = self.animation.as_ref().is_some_and(Animation::is_due);
        let of_game = || self.engine.as_ref().map(Engine::surface).filter(|_| is_filmed);
        let Some(surface) = self.surface.or_else(of_game) else { return };
        let frame = &mut self.frame.frame;
        match &self.engine {
            Some(engine) => engine.paint(frame),
            None => frame.reset(surface.size),
        }
        self.draw_calls = frame.batches.len();
        self.overlay.paint(frame, surface);
        self.inspector.iter().for_each(|inspector| inspector.paint(frame));
        self.animation.iter_mut().filter(|_| is_filmed).for_each(|animation| animation.add(frame));
        let Some(screen) = &self.screen else { return };
        screen.handover.is_stuck.store(false, Ordering::Relaxed);
        (self.frame.published, self.frame.span) = (Instant::now(), span);
        screen.handover.publish(&mut self.frame);
        (screen.wake)();
    }
}

/// For the watchdog's thread, when the update thread cannot be got back.
fn show_stuck(fault: &Fault, handover: &Handover, layout: &Layout) {
    say(format!("error: {fault}"));
    let (mut overlay, mut frame) = (Overlay::default(), TimedFrame::default());
    let surface = Surface { size: glam::uvec2(800, 600), density: 1.0 };
    frame.frame.reset(surface.size);
    overlay.show_error(fault, Notice::Stuck, layout);
    overlay.paint(&mut frame.frame, surface);
    handover.publish(&mut frame);
    handover.is_stuck.store(true, Ordering::Relaxed);
}
