//! The main thread of a windowed game: it handles system events and renders. It never waits for a script.

mod gamepads;
mod input;
mod keys;
mod open;
mod pacing;
mod pointer;

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use open::OpenWindow;
use pacing::Pacing;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use super::frame_exchange::{FrameExchange, TimedFrame};
use super::live::{self, Message, WindowLink};
use super::{Debugger, RunOptions, RunOutcome, error_report, update_thread};
use crate::draw::Frame;
use crate::engine::{Launch, WindowConfig};
use crate::files::lock;
use crate::render::Picture;
use crate::render::target::load_software_driver;
use crate::report::{Fault, say};
use crate::script::{InputEvent, Monitor};

/// X11 and Wayland send no event on minimising, so an unfocused window polls its state at this interval.
const MINIMIZED_POLL: Duration = Duration::from_millis(200);

/// How long a script waits for a thumbnail from a window that does not answer.
const PHOTOGRAPH_WAIT: Duration = Duration::from_secs(2);

/// Events that the update thread sends to the window thread.
enum WindowCommand {
    Apply(Box<WindowConfig>),
    FrameReady,
    SaveScreenshot(Box<Frame>, PathBuf),
    Photograph(Box<Frame>, Sender<Picture>),
    FreePointer(bool),
    Ended,
}

/// A drop guard that ends the event loop when the update thread exits, even by a panic.
struct ExitGuard(EventLoopProxy<WindowCommand>);

impl Drop for ExitGuard {
    fn drop(&mut self) {
        let _ = self.0.send_event(WindowCommand::Ended);
    }
}

fn open_event_loop() -> Result<EventLoop<WindowCommand>, Fault> {
    EventLoop::with_user_event().build().map_err(|error| {
        let names_no_display = cfg!(all(unix, not(target_os = "macos")))
            && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
                .iter()
                .all(|name| std::env::var_os(name).is_none_or(|value| value.is_empty()));
        let reason = if names_no_display {
            "neither DISPLAY nor WAYLAND_DISPLAY is set".to_owned()
        } else {
            error.to_string()
        };
        Fault::new(format!("cannot open a window: {reason}\nWithout a display, run with --headless."))
    })
}

pub fn run(mut launch: Launch, options: RunOptions) -> Result<(RunOutcome, Option<Picture>), Fault> {
    let (event_loop, _libraries) = std::thread::scope(|scope| {
        scope.spawn(crate::script::precompile_prelude);
        let loading = scope.spawn(|| load_software_driver(None));
        (open_event_loop(), loading.join())
    });
    let event_loop = event_loop?;
    let (frame_exchange, (messages, inbox)) = (Arc::<FrameExchange>::default(), channel());
    let [apply, free, wake, save, photograph, ended] = [(); 6].map(|()| event_loop.create_proxy());
    let pad_messages = messages.clone();
    let rumbles = gamepads::start(move |event| _ = pad_messages.send(Message::Input(event)));
    launch.host.photographer = Some(Arc::new(move |frame, _| {
        let (sender, picture) = channel();
        photograph.send_event(WindowCommand::Photograph(Box::new(frame), sender)).ok()?;
        picture.recv_timeout(PHOTOGRAPH_WAIT).ok()?.into_image()
    }));
    let screen = WindowLink {
        frame_exchange: Arc::clone(&frame_exchange),
        apply: Box::new(move |config| _ = apply.send_event(WindowCommand::Apply(Box::new(config)))),
        free_pointer: Box::new(move |is_free| _ = free.send_event(WindowCommand::FreePointer(is_free))),
        rumble: Box::new(move |rumble| _ = rumbles.send(rumble)),
        wake: Arc::new(move || _ = wake.send_event(WindowCommand::FrameReady)),
        save_screenshot: Box::new(move |frame, path| {
            _ = save.send_event(WindowCommand::SaveScreenshot(Box::new(frame), path))
        }),
    };
    let mut app = App {
        messages: messages.clone(),
        frame_exchange,
        restarts_on_f5: options.watch,
        has_tools: options.has_tools,
        debugger: options.debugger.clone(),
        monitors: Arc::clone(&launch.host.monitors),
        open: None,
        frame: TimedFrame::default(),
        needs_redraw: false,
        needs_upload: false,
        pacing: Pacing::new(Instant::now()),
        input: input::Translator::default(),
        has_surface: true,
        is_minimized: false,
        next_poll: Instant::now(),
        fault: None,
    };
    let packed = launch.layout.pack.as_ref().map(|_| launch.clone());
    let updating = update_thread().spawn(move || {
        let _ended = ExitGuard(ended);
        live::thread::run(launch, options, (messages, inbox), Some(screen))
    });
    let updating = updating.expect("a thread can be started");

    let _driver = load_software_driver(Some(event_loop.owned_display_handle()));
    let looped = event_loop.run_app(&mut app);
    app.send(Message::Quit);
    let outcome = updating.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    looped.map_err(|error| Fault::new(format!("the window was lost: {error}")))?;
    packed
        .iter()
        .zip(&app.fault)
        .for_each(|(launch, fault)| say(error_report::write_report(launch, None, fault)));
    let outcome = app.fault.map_or(outcome, Err)?;
    let last_frame = app.open.as_mut().zip(outcome.frame.as_ref());
    let picture = last_frame.map(|(open, (frame, _))| open.renderer()?.0.capture(frame)).transpose()?;
    Ok((outcome, picture))
}

struct App {
    messages: Sender<Message>,
    frame_exchange: Arc<FrameExchange>,
    restarts_on_f5: bool,
    has_tools: bool,
    debugger: Option<Arc<Debugger>>,
    monitors: Arc<Mutex<Vec<Monitor>>>,
    open: Option<OpenWindow>,
    frame: TimedFrame,
    /// A redraw is needed: the newest frame has not been shown, or its interpolation has not finished.
    needs_redraw: bool,
    /// The GPU's buffers hold a frame other than `frame`, as they do after a screenshot.
    needs_upload: bool,
    pacing: Pacing,
    input: input::Translator,
    /// False between the system's `suspended` and `resumed`.
    has_surface: bool,
    is_minimized: bool,
    next_poll: Instant,
    fault: Option<Fault>,
}

impl App {
    fn send(&self, message: Message) {
        if matches!(message, Message::CloseRequested | Message::Quit) {
            if self.frame_exchange.is_stuck.load(Ordering::Relaxed) {
                std::process::exit(1);
            }
            // A game that waits for its debugger reads no messages.
            self.debugger.iter().for_each(|debugger| debugger.release());
        }
        // The update thread may have ended already.
        let _ = self.messages.send(message);
    }

    fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
        self.open = None;
        self.send(Message::Quit);
    }

    fn report_state(&mut self) {
        let Some(open) = &self.open else { return };
        *lock(&self.monitors) = open.monitors();
        let is_unseen = open.window.is_minimized().is_none()
            && !open.window.has_focus()
            && self.pacing.is_starved(Instant::now());
        let (surface, is_minimized) = (open.surface(), open.is_minimized() || is_unseen);
        surface.inspect(|surface| self.send(Message::Resized(*surface)));
        if std::mem::replace(&mut self.is_minimized, is_minimized) != is_minimized {
            self.send(Message::Minimized(is_minimized));
        }
    }

    fn is_pointer_locked(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.pointer.is_locked())
    }

    fn draw(&mut self) -> Result<(), Fault> {
        let Some(open) = self.open.as_mut().filter(|_| self.has_surface) else { return Ok(()) };
        let is_new = self.frame_exchange.take(&mut self.frame) | std::mem::take(&mut self.needs_upload);
        let now = Instant::now();
        let progress = self.frame.progress(now);
        let shown = open.draw(&self.frame.frame, is_new, progress)?;
        self.frame_exchange.frame_times().add(now.elapsed());
        self.needs_redraw = !shown || progress < 1.0;
        self.pacing.record_draw(now, open.frame_interval(shown));
        Ok(())
    }

    /// Returns the time at which to call again, if a redraw is wanted and is not yet due.
    fn ask_for_redraw(&mut self) -> Option<Instant> {
        let open =
            self.open.as_ref().filter(|_| self.needs_redraw && self.has_surface && !self.is_minimized)?;
        let is_due = self.pacing.try_request(Instant::now());
        is_due.then(|| open.window.request_redraw());
        (!is_due).then_some(self.pacing.next_draw)
    }

    /// The message for a key that the runtime reserves. The game does not receive such a key.
    fn shortcut(&self, event: &KeyEvent) -> Option<Message> {
        match event.physical_key {
            PhysicalKey::Code(KeyCode::F3) if self.has_tools => Some(Message::ToggleStats),
            PhysicalKey::Code(KeyCode::F9) if self.has_tools => Some(Message::TakeScreenshot),
            PhysicalKey::Code(KeyCode::F12) if self.has_tools => Some(Message::ToggleInspector),
            PhysicalKey::Code(KeyCode::F5) if self.restarts_on_f5 => Some(Message::Restart),
            _ => None,
        }
    }
}

impl ApplicationHandler<WindowCommand> for App {
    // The window is created later, once the game's settings are known.
    fn resumed(&mut self, _: &ActiveEventLoop) {
        if !std::mem::replace(&mut self.has_surface, true) {
            self.needs_redraw = true;
            self.send(Message::Suspended(false));
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.has_surface = false;
        self.open.iter_mut().for_each(OpenWindow::drop_renderer);
        self.send(Message::Suspended(true));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: WindowCommand) {
        match (signal, &mut self.open) {
            (WindowCommand::Apply(config), Some(open)) => {
                open.apply(event_loop, *config);
                // Wayland applies a new size immediately, and sends no resize event.
                self.report_state();
            }
            (WindowCommand::Apply(_), None) if self.fault.is_some() => {}
            (WindowCommand::Apply(config), None) => match OpenWindow::new(event_loop, *config) {
                Ok(open) => {
                    self.open = Some(open);
                    self.report_state();
                }
                Err(fault) => self.fail(fault),
            },
            (WindowCommand::FrameReady, _) => {
                self.needs_redraw = true;
                // While the title bar is held, Windows still delivers this event but never calls `about_to_wait`.
                self.ask_for_redraw();
            }
            (WindowCommand::SaveScreenshot(frame, path), open) => {
                let saved =
                    open.iter_mut().try_for_each(|open| open.renderer()?.0.capture(&frame)?.save(&path));
                self.send(Message::Announce(
                    saved.map_or_else(|fault| fault.message, |()| format!("saved {}", path.display())),
                ));
                self.needs_upload = true;
            }
            (WindowCommand::Photograph(frame, reply), open) => {
                open.as_mut().and_then(|open| reply.send(open.renderer().ok()?.0.capture(&frame).ok()?).ok());
                self.needs_upload = true;
            }
            (WindowCommand::FreePointer(is_free), open) => {
                open.iter_mut().for_each(|open| open.pointer.set_lent(&open.window, is_free))
            }
            (WindowCommand::Ended, _) => event_loop.exit(),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match &event {
            WindowEvent::RedrawRequested => self.draw().unwrap_or_else(|fault| self.fail(fault)),
            WindowEvent::CloseRequested => self.send(Message::CloseRequested),
            WindowEvent::Destroyed => self.send(Message::Quit),
            WindowEvent::Resized(_)
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Occluded(_)
            | WindowEvent::Moved(_) => self.report_state(),
            WindowEvent::Focused(has_focus) => {
                self.open.iter_mut().for_each(|open| open.pointer.set_focused(&open.window, *has_focus));
                self.report_state();
            }
            WindowEvent::CursorMoved { .. } if self.is_pointer_locked() => return,
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                if let Some(message) = self.shortcut(event) {
                    (event.state.is_pressed() && !event.repeat && !is_synthetic).then(|| self.send(message));
                    return;
                }
            }
            _ => {}
        }
        self.input.translate(event, |event| _ = self.messages.send(Message::Input(event)));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (dx, dy) }, true) = (event, self.is_pointer_locked()) {
            self.send(Message::Input(InputEvent::Motion { dx, dy }));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        let polls = self.open.as_ref().is_some_and(|open| self.is_minimized || !open.window.has_focus());
        if polls && self.next_poll <= now {
            self.next_poll = now + MINIMIZED_POLL;
            self.report_state();
        }
        let wake = self.ask_for_redraw().into_iter().chain(polls.then_some(self.next_poll)).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
