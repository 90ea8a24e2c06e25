//! The inspector that F12 opens. It runs on the update thread, which owns the game, and draws into the game's frame.
//! It docks at the right and the bottom, and the game's picture shrinks into the rest.

mod canvas;
mod input;
mod panels;
mod timeline;

use std::cell::Cell;
use std::time::Instant;

use egui::{Context, FontData, FontDefinitions, FontFamily, RawInput, Rect, pos2};
use glam::Vec2;

use super::time_control::{TimeControl, TimeRequest, TimelineView};
use crate::draw::Frame;
use crate::engine::Engine;
use crate::report::Fault;
use crate::script::{InputEvent, InspectorEdit, InspectorView};
use crate::world::Surface;

/// In a window that is narrower than this, the inspector is drawn smaller, down to `MIN_ZOOM`.
const FULL_SIZE_WIDTH: f64 = 760.0;
const MIN_ZOOM: f64 = 0.65;
const BACKGROUND: [u8; 3] = [12, 12, 16];

/// Pixels per point.
fn scale_for(surface: Surface) -> f32 {
    let width = f64::from(surface.size.x) / surface.density;
    (surface.density * (width / FULL_SIZE_WIDTH).clamp(MIN_ZOOM, 1.0)) as f32
}

pub struct Inspector {
    /// That of the selected entity, by which it is found in another engine.
    pub selected_age: Option<u32>,
    context: Context,
    input: input::Translator,
    canvas: canvas::Canvas,
    panels: panels::Panels,
    opened: Instant,
    /// Whether input has arrived since the inspector was last drawn.
    needs_repaint: Cell<bool>,
}

impl Inspector {
    pub fn open() -> Option<Self> {
        let (context, mut fonts) = (Context::default(), FontDefinitions::empty());
        let faces = [
            (FontFamily::Proportional, dejavu::sans::regular()),
            (FontFamily::Monospace, dejavu::sans_mono::regular()),
        ];
        for (family, bytes) in faces {
            fonts.font_data.insert(family.to_string(), FontData::from_static(bytes).into());
            fonts.families.insert(family.clone(), vec![family.to_string()]);
        }
        context.set_fonts(fonts);
        context.set_theme(egui::Theme::Dark);
        // Animations are off because, while the game is paused, frames are produced only on input.
        context.all_styles_mut(|style| {
            (style.animation_time, style.scroll_animation) = (0.0, egui::style::ScrollAnimation::none())
        });
        let (input, canvas, panels) = Default::default();
        Some(Self {
            selected_age: None,
            context,
            input,
            canvas,
            panels,
            opened: Instant::now(),
            needs_repaint: Cell::new(true),
        })
    }

    /// Passes an event to egui. Unless that consumes it, returns it as the game is to get it.
    pub fn handle_input(&mut self, event: &InputEvent, surface: Surface) -> Option<InputEvent> {
        self.input.add(event, scale_for(surface));
        self.needs_repaint.set(true);
        let is_consumed = match event {
            _ if event.is_release() => false,
            InputEvent::Key { .. } | InputEvent::Text { .. } => self.context.egui_wants_keyboard_input(),
            InputEvent::Pointer { .. } | InputEvent::Wheel { .. } => {
                let is_over_game = self.panels.free.contains(self.input.pointer);
                self.panels.is_picking || !is_over_game || self.context.egui_is_using_pointer()
            }
            _ => false,
        };
        let mut passed = event.clone();
        if let InputEvent::Pointer { x, y, .. } = &mut passed {
            [*x, *y] = self.panels.to_game(self.input.pointer);
        }
        (!is_consumed).then_some(passed)
    }

    pub fn has_requests(&self) -> bool {
        !self.panels.edits.is_empty() || !self.panels.timeline.requests.is_empty()
    }

    pub fn take_requests(&mut self) -> (Vec<InspectorEdit>, Vec<TimeRequest>) {
        self.needs_repaint.set(self.needs_repaint.get() || self.has_requests());
        (std::mem::take(&mut self.panels.edits), std::mem::take(&mut self.panels.timeline.requests))
    }

    /// Adds to the console.
    pub fn log(&mut self, lines: Result<Vec<String>, Fault>) {
        self.panels.log(lines);
        self.context.request_repaint();
    }

    pub fn show_reload_notice(&mut self, lines: &[String]) {
        self.panels.reload_notice = lines.join("\n");
        self.needs_repaint.set(true);
    }

    pub fn wants_a_frame(&self) -> bool {
        self.needs_repaint.get() || self.context.has_requested_repaint()
    }

    /// Runs one egui pass on the queued input.
    pub fn update(
        &mut self,
        engine: Option<&Engine>,
        timeline: &TimelineView,
        time_control: &mut TimeControl,
        surface: Surface,
    ) {
        let size = surface.size.as_vec2() / scale_for(surface);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_two_pos(pos2(0.0, 0.0), pos2(size.x, size.y))),
            max_texture_side: Some(2048),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.input.events),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(scale_for(surface));
        let view = engine.map_or(Ok(InspectorView::default()), Engine::inspect);
        let view = view.unwrap_or_else(|fault| InspectorView {
            selected: Some(fault.message),
            ..InspectorView::default()
        });
        self.selected_age = view.selected_age.or(self.selected_age);
        self.panels.game_size = engine.map_or(surface, Engine::surface).size.as_vec2().to_array().into();
        let output = self.context.run_ui(input, |ui| self.panels.show(ui, &view, timeline, time_control));
        self.canvas.take(&self.context, output);
        for command in std::mem::take(&mut self.panels.pending_commands) {
            self.selected_age = None;
            if let Some(Err(fault)) = engine.map(|engine| engine.run_inspector_command(&command)) {
                self.log(Err(fault));
            }
            self.context.request_repaint();
        }
    }

    /// Shrinks the game's picture. Returns the part of the surface that the panels leave free, at its top left.
    pub fn make_room(&self, frame: &mut Frame, surface: Surface) -> Surface {
        let (picture, scale) = (self.panels.picture(), scale_for(surface));
        let [low, high, free] = [picture.min, picture.max, self.panels.free.max]
            .map(|it| (Vec2::new(it.x, it.y) * scale).round());
        frame.shrink_into([low, high], surface.size, BACKGROUND);
        Surface::new(free.max(Vec2::ONE).as_uvec2(), scale.into())
    }

    pub fn paint(&self, frame: &mut Frame) {
        self.needs_repaint.set(false);
        self.canvas.paint(frame);
    }
}
