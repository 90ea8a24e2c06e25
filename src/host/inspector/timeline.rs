//! The inspector's timeline: a bar to drag through the run, and the controls of time.

use egui::{Button, Color32, Rect, Sense, Slider, Stroke, Ui, pos2, vec2};

use super::panels::HIGHLIGHT;
use super::{TimeControl, TimeRequest, TimelineView};
use crate::engine::RECENT_SECONDS;

const BAR_HEIGHT: f32 = 18.0;
const PAST_COLOR: Color32 = Color32::from_rgb(70, 110, 170);
const LOOP_COLOR: Color32 = Color32::from_rgb(96, 180, 120);

#[derive(Default)]
pub struct TimelinePanel {
    pub requests: Vec<TimeRequest>,
    shows_whole_run: bool,
    /// Where a loop will begin, until its end has been marked.
    mark: Option<u64>,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, view: &TimelineView, control: &mut TimeControl) {
        ui.horizontal_wrapped(|ui| self.buttons(ui, view, control));
        self.bar(ui, view);
    }

    fn buttons(&mut self, ui: &mut Ui, view: &TimelineView, control: &mut TimeControl) {
        control.is_paused ^= ui.add(Button::new("Pause").selected(control.is_paused)).clicked();
        let mut offer = |ui: &mut Ui, text: &str, is_enabled: bool, request: TimeRequest| {
            let is_clicked = ui.add_enabled(is_enabled, Button::new(text)).clicked();
            self.requests.extend(is_clicked.then_some(request));
            is_clicked
        };
        offer(ui, "◀", view.tick > 0, TimeRequest::Seek(view.tick.saturating_sub(1)));
        control.is_paused |= offer(ui, "▶", true, TimeRequest::Step);
        if offer(ui, "Play on", view.is_in_past, TimeRequest::PlayOn) {
            self.mark = None;
        }
        match (view.stretch, self.mark) {
            (Some((first, _)), _) => _ = offer(ui, "End loop", true, TimeRequest::Seek(first)),
            (None, Some(mark)) if mark != view.tick => {
                let request = TimeRequest::Loop(mark.min(view.tick), mark.max(view.tick));
                self.mark = self.mark.filter(|_| !offer(ui, "Loop to here", true, request));
            }
            (None, mark) if ui.add(Button::new("Mark loop").selected(mark.is_some())).clicked() => {
                (self.mark, control.is_paused) = (mark.xor(Some(view.tick)), true);
            }
            _ => {}
        }
        ui.checkbox(&mut self.shows_whole_run, "Whole run");
        ui.spacing_mut().slider_width = 50.0;
        ui.add(Slider::new(&mut control.speed, 0.02..=1.0).logarithmic(true).show_value(false).text("speed"));
        match view.last_tick.saturating_sub(view.tick) {
            _ if view.progress.is_some() => ui.label(format!("replaying to tick {}", view.tick)),
            0 => ui.weak(format!("tick {}", view.tick)),
            ticks => ui.label(format!("tick {}, {:.2} s ago", view.tick, ticks as f64 / view.tick_rate)),
        };
    }

    fn bar(&mut self, ui: &mut Ui, view: &TimelineView) {
        let (bar, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::click_and_drag());
        let recent = view.last_tick.saturating_sub((RECENT_SECONDS * view.tick_rate) as u64);
        self.shows_whole_run |= view.tick < recent;
        let first = if self.shows_whole_run { 0 } else { recent };
        let span = (view.last_tick - first).max(1) as f32;
        let x_of = |tick: u64| bar.left() + bar.width() * (tick.saturating_sub(first) as f32 / span).min(1.0);
        let fill = |from: f32, to: f32, color: Color32| {
            ui.painter().rect_filled(Rect::from_x_y_ranges(from..=to, bar.shrink(4.0).y_range()), 2.0, color);
        };
        fill(bar.left(), bar.right(), ui.visuals().extreme_bg_color);
        fill(bar.left(), x_of(view.tick), PAST_COLOR);
        if let Some((from, to)) =
            view.stretch.or(self.mark.map(|mark| (mark.min(view.tick), mark.max(view.tick))))
        {
            fill(x_of(from) - 1.0, x_of(to) + 1.0, LOOP_COLOR);
        }
        view.progress.inspect(|progress| {
            fill(bar.left(), bar.left() + progress * (x_of(view.tick) - bar.left()), HIGHLIGHT)
        });
        let x = x_of(view.tick);
        ui.painter().line_segment([pos2(x, bar.top()), pos2(x, bar.bottom())], Stroke::new(3.0, HIGHLIGHT));

        let tick_at =
            |x: f32| first + (((x - bar.left()) / bar.width()).clamp(0.0, 1.0) * span).round() as u64;
        let has_moved =
            ui.input(|input| input.pointer.any_pressed() || input.pointer.delta() != egui::Vec2::ZERO);
        let wanted = response.interact_pointer_pos().filter(|_| has_moved).map(|place| tick_at(place.x));
        self.requests.extend(wanted.filter(|tick| *tick != view.tick).map(TimeRequest::Seek));
    }
}
