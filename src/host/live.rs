//! The update thread of a game that runs in real time, and starts afresh when its files are saved.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::handover::{Handover, TimedFrame};
use super::overlay::{Notice, Overlay};
use super::watcher::Watcher;
use super::{Ending, RunOptions, signals};
use crate::engine::{Clock, Engine, Launch};
use crate::files::{Ledger, Settings};
use crate::report::{Fault, say};
use crate::script::InputEvent;
use crate::world::Surface;

/// The longest that the thread sleeps, and so the longest before it notices a signal.
const IDLE: Duration = Duration::from_millis(50);
/// A game that cannot keep up still shows a frame, and hears input, this often.
const LONGEST_BURST: Duration = Duration::from_millis(50);

/// What the update thread is told, in order.
pub enum Message {
    Input(InputEvent),
    Resized(Surface),
    FilesChanged(Vec<String>),
    Restart,
    Quit,
}

/// The window, as the update thread sees it.
pub struct Screen {
    pub handover: Arc<Handover>,
    /// Opens the window or changes it. It answers with `Message::Resized` once it is open.
    pub apply: Box<dyn Fn(Settings) + Send>,
    pub wake: Box<dyn Fn() + Send>,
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
    /// The error that is on show.
    trouble: Option<Overlay>,
    /// Files that were saved while the window was opening.
    missed_changes: Vec<String>,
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
            trouble: None,
            missed_changes: Vec::new(),
            frame: TimedFrame::default(),
            ticks_run: 0,
            quitting: false,
        };
        live.restart()?;
        while !live.is_over() {
            live.read_messages()?;
            live.run_due_ticks()?;
        }
        match live.engine.filter(|_| live.clock.is_some()) {
            Some(mut engine) => Ending::of(&mut engine, &live.options),
            // The error that stopped it has been reported already.
            None => Ok(Ending { exit_code: 1, hash: None, frame: None }),
        }
    }

    fn is_over(&self) -> bool {
        let played_out =
            self.clock.is_some() && self.options.ticks.is_some_and(|ticks| self.ticks_run >= ticks);
        self.quitting
            || played_out
            || signals::asked_to_quit()
            || self.engine.as_ref().is_some_and(|engine| engine.exit_code().is_some())
    }

    /// Sleeps until a message comes or a tick is due, and then takes all that have come.
    fn read_messages(&mut self) -> Result<(), Fault> {
        let until_tick =
            self.clock.as_ref().map(|clock| clock.next_tick().saturating_duration_since(Instant::now()));
        let first = self.messages.recv_timeout(until_tick.unwrap_or(IDLE).min(IDLE)).ok();
        let (mut changed, mut restart, mut resized) = (std::mem::take(&mut self.missed_changes), false, None);
        for message in first.into_iter().chain(self.messages.try_iter()) {
            match (message, self.engine.as_mut().filter(|_| self.clock.is_some())) {
                (Message::Input(event), Some(engine)) => engine.queue_input(event),
                (Message::Input(_), None) => {}
                (Message::Resized(surface), _) => resized = Some(surface),
                (Message::FilesChanged(paths), _) => changed.extend(paths),
                (Message::Restart, _) => restart = true,
                (Message::Quit, _) => self.quitting = true,
            }
        }
        if let Some(surface) = resized.filter(|surface| Some(*surface) != self.surface) {
            self.resize(surface)?;
        }
        let started = Instant::now();
        if (restart || !changed.is_empty()) && self.restart()? {
            let cause = if changed.is_empty() { "F5".to_owned() } else { changed.join(", ") };
            say(format!("restarted in {} ms: {cause}", started.elapsed().as_millis()));
        }
        Ok(())
    }

    fn run_due_ticks(&mut self) -> Result<(), Fault> {
        let started = Instant::now();
        let due = self.clock.as_mut().map_or(0, |clock| clock.take_due(started));
        let mut game_time = 0.0;
        for _ in 0..due {
            let has_had_enough = self.is_over() || (game_time > 0.0 && started.elapsed() > LONGEST_BURST);
            let Some(engine) = self.engine.as_mut().filter(|_| !has_had_enough) else { break };
            self.ticks_run += 1;
            game_time += engine.dt();
            if let Err(fault) = engine.tick(engine.dt()) {
                return self.stop_on(fault);
            }
        }
        if game_time > 0.0 {
            self.publish(Duration::from_secs_f64(game_time));
        }
        Ok(())
    }

    /// Builds the game on the side, and takes it only if all of that goes well.
    fn restart(&mut self) -> Result<bool, Fault> {
        let configured = self.launch.configure();
        if self.surface.is_none() && (configured.is_ok() || self.options.watch) {
            let fallback = || Settings::with_backend(self.launch.backend);
            self.open_window(configured.as_ref().map_or_else(|_| fallback(), |game| game.settings.clone()));
        }
        let engine = match configured.and_then(|game| game.start(self.surface)) {
            Ok(engine) => engine,
            Err(fault) => {
                let notice = if self.clock.is_some() { Notice::OldGameRuns } else { Notice::Stopped };
                return self.show(fault, notice).map(|()| false);
            }
        };
        if let Some(screen) = &self.screen {
            (screen.apply)(engine.settings.clone());
        }
        self.clock = Some(Clock::new(engine.settings.tick_rate, Instant::now()));
        (self.engine, self.trouble) = (Some(engine), None);
        self.publish(Duration::ZERO);
        Ok(true)
    }

    /// The one time that this thread waits for the other: the scene is built for the window's real size.
    fn open_window(&mut self, settings: Settings) {
        let Some(screen) = &self.screen else { return };
        (screen.apply)(settings);
        while self.surface.is_none() && !self.quitting {
            match self.messages.recv() {
                Ok(Message::Resized(surface)) => self.surface = Some(surface),
                Ok(Message::Quit) | Err(_) => self.quitting = true,
                Ok(Message::FilesChanged(paths)) => self.missed_changes.extend(paths),
                Ok(_) => {}
            }
        }
    }

    fn resize(&mut self, surface: Surface) -> Result<(), Fault> {
        self.surface = Some(surface);
        if let Some(engine) = &mut self.engine {
            engine.set_surface(surface);
            if let Some(Err(fault)) = self.clock.as_ref().map(|_| engine.announce_resize()) {
                return self.stop_on(fault);
            }
        }
        self.publish(Duration::ZERO);
        Ok(())
    }

    fn stop_on(&mut self, fault: Fault) -> Result<(), Fault> {
        self.clock = None;
        self.show(fault, Notice::Stopped)
    }

    /// While watching, an error is shown and waits for the next save. Otherwise it ends the run.
    fn show(&mut self, fault: Fault, notice: Notice) -> Result<(), Fault> {
        if !self.options.watch {
            return Err(fault);
        }
        say(format!("error: {fault}\n{}", notice.advice()));
        self.trouble = Some(Overlay::new(&fault, notice, &self.launch.layout));
        self.publish(Duration::ZERO);
        Ok(())
    }

    fn publish(&mut self, span: Duration) {
        let (Some(screen), Some(surface)) = (&self.screen, self.surface) else { return };
        let frame = &mut self.frame.frame;
        match &self.engine {
            Some(engine) => engine.paint(frame),
            None => frame.reset(surface.size),
        }
        if let Some(overlay) = &mut self.trouble {
            overlay.paint(frame, surface);
        }
        (self.frame.published, self.frame.span) = (Instant::now(), span);
        screen.handover.publish(&mut self.frame);
        (screen.wake)();
    }
}
