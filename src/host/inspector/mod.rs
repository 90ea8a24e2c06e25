//! The inspector that F12 opens. It runs on the update thread, which owns the game, and draws into the game's frame.

mod canvas;
mod input;
mod panels;

use std::cell::Cell;
use std::time::Instant;

use egui::{Context, FontData, FontDefinitions, FontFamily, RawInput, Rect, pos2};

use crate::draw::Frame;
use crate::engine::Engine;
use crate::script::{InputEvent, InspectorView};
use crate::world::Surface;

/// The inspector's control over the game's clock: pause, single steps and slow motion.
#[derive(Clone, Copy, PartialEq)]
pub struct TimeControl {
    pub is_paused: bool,
    /// Ticks to run while paused.
    pub steps: u32,
    /// Scales the tick rate but not `dt`, so slow motion does not change the simulation.
    pub speed: f64,
}

impl Default for TimeControl {
    fn default() -> Self {
        Self { is_paused: false, steps: 0, speed: 1.0 }
    }
}

pub struct Inspector {
    context: Context,
    input: input::Translator,
    canvas: canvas::Canvas,
    panels: panels::Panels,
    opened: Instant,
    /// Whether input has arrived since the inspector was last drawn.
    needs_repaint: Cell<bool>,
}

impl Inspector {
    pub fn new() -> Self {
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
        Self { context, input, canvas, panels, opened: Instant::now(), needs_repaint: Cell::new(true) }
    }

    /// Passes an event to egui. Returns whether it was consumed, in which case the game must not receive it.
    pub fn handle_input(&mut self, event: &InputEvent, surface: Surface) -> bool {
        self.input.add(event, surface.density as f32);
        self.needs_repaint.set(true);
        match event {
            _ if event.is_release() => false,
            InputEvent::Key { .. } | InputEvent::Text { .. } => self.context.egui_wants_keyboard_input(),
            InputEvent::Pointer { .. } | InputEvent::Wheel { .. } => {
                let is_over = self
                    .context
                    .layer_id_at(self.input.pointer)
                    .is_some_and(|layer| layer.order != egui::Order::Background);
                self.panels.is_picking || is_over || self.context.egui_is_using_pointer()
            }
            _ => false,
        }
    }

    pub fn show_reload_notice(&mut self, lines: &[String]) {
        self.panels.reload_notice = lines.join("\n");
        self.needs_repaint.set(true);
    }

    pub fn wants_a_frame(&self) -> bool {
        self.needs_repaint.get() || self.context.has_requested_repaint()
    }

    /// Runs one egui pass on the queued input, and executes the resulting commands.
    pub fn update(
        &mut self,
        mut engine: Option<&mut Engine>,
        time_control: &mut TimeControl,
        surface: Surface,
    ) {
        let size = (surface.size.as_dvec2() / surface.density).as_vec2();
        let mut input = RawInput {
            screen_rect: Some(Rect::from_two_pos(pos2(0.0, 0.0), pos2(size.x, size.y))),
            max_texture_side: Some(2048),
            time: Some(self.opened.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.input.events),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(surface.density as f32);
        let view = engine.as_ref().map_or(Ok(InspectorView::default()), |engine| engine.inspect());
        let view = view.unwrap_or_else(|fault| InspectorView {
            selected: Some(fault.message),
            ..InspectorView::default()
        });
        let tick = engine.as_ref().map_or(0, |engine| engine.ticks());
        let output =
            self.context.run_pass(input, |context| self.panels.show(context, &view, time_control, tick));
        self.canvas.take(&self.context, output);
        for command in std::mem::take(&mut self.panels.pending_commands) {
            engine.iter_mut().for_each(|engine| self.panels.log(engine.run_inspector_command(&command)));
            self.context.request_repaint();
        }
    }

    pub fn paint(&self, frame: &mut Frame) {
        self.needs_repaint.set(false);
        self.canvas.paint(frame);
    }
}
