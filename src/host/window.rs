//! The main thread of a game in a window: it hears the system and draws. It never waits for a script.

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Fullscreen, Window, WindowId};

use super::handover::{Handover, TimedFrame};
use super::keys::{button_name, key_name};
use super::live::{Live, Message, Screen};
use super::{Ending, RunOptions, join, spawn_update_thread};
use crate::engine::Launch;
use crate::files::Settings;
use crate::render::{Picture, WindowRenderer};
use crate::report::{Fault, say};
use crate::script::InputEvent;
use crate::world::Surface;

/// What the update thread tells this one.
enum Signal {
    Apply(Settings),
    FrameReady,
    Ended,
}

/// Ends the event loop however the update thread ends, by a panic too.
struct EndSignal(EventLoopProxy<Signal>);

impl Drop for EndSignal {
    fn drop(&mut self) {
        let _ = self.0.send_event(Signal::Ended);
    }
}

pub fn run(launch: Launch, options: RunOptions) -> Result<(Ending, Option<Picture>), Fault> {
    let event_loop = EventLoop::with_user_event().build().map_err(|error| {
        // The start of the text is a place in winit's source.
        let error = error.to_string();
        let reason = error
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(&*error, |(_, reason)| reason);
        Fault::new(format!("cannot open a window: {reason}\nWithout a display, run with --headless."))
    })?;
    let (handover, (messages, inbox)) = (Arc::<Handover>::default(), channel());
    let [apply, wake, ended] = [(); 3].map(|()| event_loop.create_proxy());
    let screen = Screen {
        handover: Arc::clone(&handover),
        apply: Box::new(move |settings| _ = apply.send_event(Signal::Apply(settings))),
        wake: Box::new(move || _ = wake.send_event(Signal::FrameReady)),
    };
    let mut app = App {
        messages: messages.clone(),
        handover,
        restarts_on_f5: options.watch,
        open: None,
        frame: TimedFrame::default(),
        is_stale: false,
        next_draw: Instant::now(),
        pointer: DVec2::ZERO,
        fault: None,
    };
    let update_thread = spawn_update_thread(move || {
        let _ended = EndSignal(ended);
        Live::run(launch, options, (messages, inbox), Some(screen))
    });

    let looped = event_loop.run_app(&mut app);
    app.send(Message::Quit);
    let ending = join(update_thread);
    looped.map_err(|error| Fault::new(format!("the window was lost: {error}")))?;
    let ending = app.fault.map_or(ending, Err)?;
    let last_frame = app.open.as_mut().zip(ending.frame.as_ref());
    let picture = last_frame.map(|(open, (frame, _))| open.renderer.capture(frame)).transpose()?;
    Ok((ending, picture))
}

struct App {
    messages: Sender<Message>,
    handover: Arc<Handover>,
    restarts_on_f5: bool,
    open: Option<OpenWindow>,
    frame: TimedFrame,
    /// The window does not yet show the newest frame at its own tick. Otherwise there is nothing to draw.
    is_stale: bool,
    next_draw: Instant,
    pointer: DVec2,
    fault: Option<Fault>,
}

struct OpenWindow {
    renderer: WindowRenderer,
    window: Arc<Window>,
    settings: Settings,
    /// Under vsync, the least time between frames.
    pace: Duration,
}

impl App {
    fn send(&self, message: Message) {
        // The update thread may have ended already.
        let _ = self.messages.send(message);
    }

    fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
        self.open = None;
        self.send(Message::Quit);
    }

    fn report_size(&self) {
        let Some(OpenWindow { window, .. }) = &self.open else { return };
        let size = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        // A minimised window has no size on some systems.
        if size.min_element() > 0 {
            self.send(Message::Resized(Surface { size, density: window.scale_factor() }));
        }
    }

    fn draw(&mut self) -> Result<(), Fault> {
        let Some(open) = &mut self.open else { return Ok(()) };
        if self.handover.take(&mut self.frame) {
            open.renderer.upload(&self.frame.frame)?;
        }
        let now = Instant::now();
        let progress = self.frame.progress(now);
        let shown = open.renderer.present(&self.frame.frame, progress, open.settings.vsync)?;
        self.is_stale = !shown || progress < 1.0;
        self.next_draw = if open.settings.vsync || !shown { now + open.pace } else { now };
        Ok(())
    }

    fn key(&self, event: &KeyEvent) {
        let (PhysicalKey::Code(code), false) = (event.physical_key, event.repeat) else { return };
        let down = event.state.is_pressed();
        if code == KeyCode::F5 && self.restarts_on_f5 {
            down.then(|| self.send(Message::Restart));
        } else if let Some(name) = key_name(code) {
            self.send(Message::Input(InputEvent::Key { name, down }));
        }
    }
}

impl ApplicationHandler<Signal> for App {
    // The window is made when the game's settings are known.
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match (signal, &mut self.open) {
            (Signal::Apply(settings), Some(open)) => open.apply(settings),
            (Signal::Apply(_), None) if self.fault.is_some() => {}
            (Signal::Apply(settings), None) => match OpenWindow::new(event_loop, settings) {
                Ok(open) => {
                    self.open = Some(open);
                    self.report_size();
                }
                Err(fault) => self.fail(fault),
            },
            (Signal::FrameReady, _) => self.is_stale = true,
            (Signal::Ended, _) => event_loop.exit(),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.draw().unwrap_or_else(|fault| self.fail(fault)),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.send(Message::Quit),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.report_size(),
            WindowEvent::Focused(false) => self.send(Message::Input(InputEvent::ReleaseAll)),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = DVec2::new(position.x, position.y);
                self.send(Message::Input(InputEvent::PointerMove { position: self.pointer }));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                if let Some(button) = button_name(button) {
                    let (position, down) = (self.pointer, state.is_pressed());
                    self.send(Message::Input(InputEvent::PointerButton { position, button, down }));
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.set_control_flow(ControlFlow::Wait);
        match &self.open {
            Some(open) if self.is_stale && self.next_draw <= Instant::now() => open.window.request_redraw(),
            Some(_) if self.is_stale => event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_draw)),
            _ => {}
        }
    }
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, settings: Settings) -> Result<Self, Fault> {
        let attributes = Window::default_attributes()
            .with_title(&settings.title)
            .with_inner_size(LogicalSize::<u32>::from(settings.window_size()))
            .with_resizable(settings.resizable)
            .with_fullscreen(fullscreen(&settings));
        let window = event_loop
            .create_window(attributes)
            .map_err(|error| Fault::new(format!("cannot open a window: {error}")))?;
        let window = Arc::new(window);
        let renderer =
            WindowRenderer::open(Arc::clone(&window), event_loop.owned_display_handle(), settings.backend)?;
        // Some drivers ignore vsync, so frames are also paced, a little faster than the quickest monitor.
        let millihertz =
            window.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz()).max();
        let pace = Duration::from_secs(900) / millihertz.unwrap_or(0).max(60_000);
        Ok(Self { renderer, window, settings, pace })
    }

    /// Changes only what the game's settings have changed, so that the player's own resizing stays.
    fn apply(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        let (window, new) = (&self.window, &self.settings);
        window.set_title(&new.title);
        window.set_resizable(new.resizable);
        if new.fullscreen != old.fullscreen {
            window.set_fullscreen(fullscreen(new));
        }
        if new.window_size() != old.window_size() {
            let _ = window.request_inner_size(LogicalSize::<u32>::from(new.window_size()));
        }
        if new.backend != old.backend {
            say("note: the new backend is used from the next start");
        }
    }
}

fn fullscreen(settings: &Settings) -> Option<Fullscreen> {
    settings.fullscreen.then_some(Fullscreen::Borderless(None))
}
