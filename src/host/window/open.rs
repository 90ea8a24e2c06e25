//! The open window, its renderer and its frame rate limit.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::{ActiveEventLoop, OwnedDisplayHandle};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Icon, Window};

use super::pointer::Pointer;
use crate::draw::Frame;
use crate::engine::WindowConfig;
use crate::render::WindowRenderer;
use crate::render::target::Target;
use crate::report::Fault;
use crate::script::Monitor;
use crate::world::Surface;

pub struct OpenWindow {
    /// `None` while the system has taken the surface away, and after the device was lost.
    renderer: Option<WindowRenderer>,
    pub window: Arc<Window>,
    pub pointer: Pointer,
    display: OwnedDisplayHandle,
    config: WindowConfig,
    owes_size: bool,
    /// The refresh period of the fastest monitor, taken to be at least 60 Hz.
    refresh_period: Duration,
    /// The largest surface that the device can render to.
    largest_size: UVec2,
}

impl OpenWindow {
    pub fn new(event_loop: &ActiveEventLoop, config: WindowConfig) -> Result<Self, Fault> {
        let monitor = chosen_monitor(&config, event_loop.available_monitors());
        let mut attributes = Window::default_attributes()
            .with_title(&config.settings.title)
            .with_inner_size(LogicalSize::<u32>::from(config.settings.window_size()))
            .with_resizable(config.settings.resizable)
            .with_fullscreen(fullscreen(&config, monitor.clone()));
        attributes.position =
            monitor.map(|monitor| centred_on(&monitor, config.settings.window_size().into()).into());
        let window = event_loop
            .create_window(attributes)
            .map_err(|error| Fault::new(format!("cannot open a window: {error}")))?;
        let millihertz =
            window.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz()).max();
        let mut open = Self {
            renderer: None,
            owes_size: false,
            largest_size: UVec2::MAX,
            window: Arc::new(window),
            pointer: Pointer::default(),
            display: event_loop.owned_display_handle(),
            refresh_period: Duration::from_secs(1000) / millihertz.unwrap_or(0).max(60_000),
            config: WindowConfig { icon: None, text_input: None, ..config.clone() },
        };
        open.apply(event_loop, config);
        open.renderer()?;
        Ok(open)
    }

    /// Applies the size and mode only where they differ from the last config, so that the player's resizing is kept.
    pub fn apply(&mut self, event_loop: &ActiveEventLoop, config: WindowConfig) {
        let old = std::mem::replace(&mut self.config, config);
        let (window, new) = (&self.window, &self.config);
        window.set_title(&new.settings.title);
        self.pointer.apply(event_loop, window, new);
        if new.settings.resizable != old.settings.resizable {
            window.set_resizable(new.settings.resizable);
        }
        let [is_resized, is_moved] = [0, 1]
            .map(|which| new.settings.placement_requests[which] != old.settings.placement_requests[which]);
        let monitor = chosen_monitor(new, window.available_monitors())
            .filter(|_| is_moved || new.settings.monitor != old.settings.monitor);
        if new.settings.fullscreen != old.settings.fullscreen || new.settings.fullscreen && monitor.is_some()
        {
            window.set_fullscreen(fullscreen(new, monitor.clone()));
        }
        let mut size = window.inner_size().to_logical(window.scale_factor());
        // A size that was chosen in full screen applies on leaving it.
        self.owes_size |= is_resized || new.settings.window_size() != old.settings.window_size();
        if !new.settings.fullscreen && std::mem::take(&mut self.owes_size) {
            size = new.settings.window_size().into();
            window.set_maximized(false);
            let _ = window.request_inner_size(size);
        }
        if let Some(monitor) = monitor.filter(|_| !new.settings.fullscreen) {
            window.set_outer_position(centred_on(&monitor, size));
        }
        if new.icon != old.icon {
            window.set_window_icon(
                new.icon
                    .as_ref()
                    .and_then(|icon| Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()),
            );
        }
        // No key events arrive while the IME is composing, so it is enabled only during text input.
        if new.text_input != old.text_input {
            window.set_ime_allowed(new.text_input.is_some());
            if let Some([x, y, width, height]) = new.text_input {
                window.set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(width, height));
            }
        }
        if new.settings.backend != old.settings.backend {
            self.drop_renderer();
        }
    }

    /// `None` while the window's size is zero, as it is when minimised on some systems.
    pub fn surface(&self) -> Option<Surface> {
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size())).min(self.largest_size);
        (size.min_element() > 0).then(|| Surface::new(size, self.window.scale_factor()))
    }

    pub fn monitors(&self) -> Vec<Monitor> {
        let current = self.window.current_monitor();
        let describe = |monitor: MonitorHandle| {
            let (LogicalSize { width, height }, density) =
                (monitor.size().to_logical(monitor.scale_factor()), monitor.scale_factor());
            let name = monitor.name().unwrap_or_default();
            Monitor { name, width, height, density, has_window: current.as_ref() == Some(&monitor) }
        };
        self.window.available_monitors().map(describe).collect()
    }

    pub fn is_minimized(&self) -> bool {
        self.window.is_minimized() == Some(true) || self.surface().is_none()
    }

    pub fn drop_renderer(&mut self) {
        self.renderer = None;
    }

    /// Returns the renderer, and whether it is new. One is created if the last was dropped or lost its device.
    pub fn renderer(&mut self) -> Result<(&mut WindowRenderer, bool), Fault> {
        // The old surface must be dropped before a new one is created for the same window.
        let kept = self.renderer.take().filter(|renderer| !renderer.is_lost());
        let is_new = kept.is_none();
        let target = Target { window: Arc::clone(&self.window), display: self.display.clone() };
        let renderer =
            kept.map_or_else(|| WindowRenderer::open(&target, self.config.settings.backend), Ok)?;
        if is_new {
            self.largest_size = renderer.largest_size();
        }
        Ok((self.renderer.insert(renderer), is_new))
    }

    /// Returns false if the frame could not be presented, and the caller should try again.
    pub fn draw(&mut self, frame: &Frame, is_new_frame: bool, progress: f32) -> Result<bool, Fault> {
        let vsync = self.config.settings.vsync;
        let (renderer, is_new_renderer) = self.renderer()?;
        let uploaded = if is_new_frame || is_new_renderer { renderer.upload(frame) } else { Ok(()) };
        match uploaded.and_then(|()| renderer.present(frame, progress, vsync)) {
            Err(_) if renderer.is_lost() => Ok(false),
            shown => shown,
        }
    }

    /// The minimum time between frames. Some drivers ignore vsync, so it is also enforced here, at 90% of the period.
    pub fn frame_interval(&self, was_shown: bool) -> Duration {
        let settings = &self.config.settings;
        let cap = Duration::from_secs(1).checked_div(settings.max_fps).unwrap_or_default();
        if settings.vsync || !was_shown { cap.max(self.refresh_period.mul_f32(0.9)) } else { cap }
    }
}

fn fullscreen(config: &WindowConfig, monitor: Option<MonitorHandle>) -> Option<Fullscreen> {
    config.settings.fullscreen.then_some(Fullscreen::Borderless(monitor))
}

/// `None` if the game names none, or one that has been unplugged.
fn chosen_monitor(
    config: &WindowConfig,
    mut all: impl Iterator<Item = MonitorHandle>,
) -> Option<MonitorHandle> {
    all.nth(config.settings.monitor? as usize - 1)
}

fn centred_on(monitor: &MonitorHandle, size: LogicalSize<u32>) -> PhysicalPosition<i32> {
    let (corner, room, size) =
        (monitor.position(), monitor.size(), size.to_physical::<u32>(monitor.scale_factor()));
    let [x, y] = [(room.width, size.width), (room.height, size.height)]
        .map(|(room, side)| room.saturating_sub(side) as i32 / 2);
    PhysicalPosition::new(corner.x + x, corner.y + y)
}
