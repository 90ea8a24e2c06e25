//! The inspector's windows: the entity tree and other lists, the property editor and the console.

use egui::{
    Align2, Color32, Context, DragValue, Grid, Key, LayerId, RichText, ScrollArea, Shape, Slider, Stroke,
    TextEdit, Ui, Window, pos2,
};

use super::TimeControl;
use crate::report::Fault;
use crate::script::{InspectorCommand, InspectorView, Property, PropertyValue};

const WIDTH: f32 = 290.0;
const HIGHLIGHT: Color32 = Color32::from_rgb(255, 216, 102);
const ERROR_COLOR: Color32 = Color32::from_rgb(255, 110, 110);
const LINES_KEPT: usize = 200;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Tree,
    Assets,
    Mods,
    Reload,
}

pub struct Panels {
    pub is_picking: bool,
    /// Commands that the UI has issued and the engine has not yet executed.
    pub pending_commands: Vec<InspectorCommand>,
    pub reload_notice: String,
    tab: Tab,
    /// The key and the unfinished text of the property being edited. The text is applied when the field loses focus.
    draft: Option<(String, String)>,
    /// The number of egui passes for which the tree still scrolls to the selected row, after a pick.
    scroll_passes_left: u8,
    command: String,
    history: Vec<String>,
    /// How many entries back in `history` the current command is, or 0 for a new command.
    recalled: usize,
    console: Vec<RichText>,
}

impl Default for Panels {
    fn default() -> Self {
        let (pending_commands, tab, draft, command, history, console) = Default::default();
        Self {
            is_picking: true,
            pending_commands,
            reload_notice: String::new(),
            tab,
            draft,
            scroll_passes_left: 0,
            command,
            history,
            recalled: 0,
            console,
        }
    }
}

impl Panels {
    pub fn log(&mut self, result: Result<Vec<String>, Fault>) {
        let shortened = |text: &str| RichText::new(text.chars().take(1000).collect::<String>()).monospace();
        match result {
            Ok(lines) => {
                self.console.extend(lines.iter().rev().take(LINES_KEPT).rev().map(|line| shortened(line)))
            }
            Err(fault) => self.console.push(shortened(&fault.message).color(ERROR_COLOR)),
        }
        self.console.drain(..self.console.len().saturating_sub(LINES_KEPT));
    }

    pub fn show(
        &mut self,
        context: &Context,
        view: &InspectorView,
        time_control: &mut TimeControl,
        tick: u64,
    ) {
        let (screen, density) = (context.content_rect(), context.pixels_per_point());
        let list_height = (screen.height() * 0.4).max(60.0);
        Window::new("Inspector").default_pos([8.0, 8.0]).default_width(WIDTH).show(context, |ui| {
            self.controls(ui, time_control, tick);
            ui.separator();
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .max_height(list_height)
                .show(ui, |ui| self.list(ui, view));
        });
        if let Some(name) = &view.selected {
            let window = Window::new(name)
                .id(egui::Id::unique("selected"))
                .pivot(Align2::RIGHT_TOP)
                .default_pos([screen.right() - 8.0, 8.0]);
            window
                .default_size([WIDTH * 0.8, screen.height() * 0.7])
                .vscroll(true)
                .show(context, |ui| self.selected(ui, view));
        }
        let window =
            Window::new("Console").pivot(Align2::LEFT_BOTTOM).default_pos([8.0, screen.bottom() - 8.0]);
        window.default_width(WIDTH * 1.4).show(context, |ui| self.console(ui));

        let corners = view.corners.iter().map(|[x, y]| pos2(x / density, y / density)).collect();
        context
            .layer_painter(LayerId::background())
            .add(Shape::closed_line(corners, Stroke::new(2.0, HIGHLIGHT)));
        let click =
            context.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
        let is_on_game = |position: &egui::Pos2| {
            context.layer_id_at(*position).is_none_or(|layer| layer == LayerId::background())
        };
        if let Some(position) = click.filter(|position| self.is_picking && is_on_game(position)) {
            self.pending_commands
                .push(InspectorCommand::Pick([position.x, position.y].map(|part| f64::from(part * density))));
            (self.tab, self.scroll_passes_left) = (Tab::Tree, 2);
        }
    }

    fn controls(&mut self, ui: &mut Ui, time_control: &mut TimeControl, tick: u64) {
        ui.horizontal(|ui| {
            ui.toggle_value(&mut time_control.is_paused, "Pause");
            if ui.button("Step").clicked() {
                (time_control.is_paused, time_control.steps) = (true, time_control.steps + 1);
            }
            ui.checkbox(&mut self.is_picking, "Click to pick");
            ui.weak(format!("tick {tick}"));
        });
        ui.add(Slider::new(&mut time_control.speed, 0.02..=1.0).logarithmic(true).text("speed"));
        ui.horizontal(|ui| {
            let tabs =
                [(Tab::Tree, "Tree"), (Tab::Assets, "Assets"), (Tab::Mods, "Mods"), (Tab::Reload, "Reload")];
            for (tab, name) in tabs {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, view: &InspectorView) {
        match self.tab {
            Tab::Tree => self.tree(ui, view),
            Tab::Assets if view.assets.is_empty() => _ = ui.weak("No asset is loaded."),
            Tab::Assets => view.assets.iter().for_each(|asset| _ = ui.label(asset)),
            Tab::Reload if self.reload_notice.is_empty() => _ = ui.weak("Nothing has been reloaded."),
            Tab::Reload => _ = ui.label(&self.reload_notice),
            Tab::Mods if view.mods.is_empty() => _ = ui.weak("No mod is installed."),
            Tab::Mods => {
                for (id, description, is_on) in &view.mods {
                    if ui.checkbox(&mut { *is_on }, description).changed() {
                        self.pending_commands.push(InspectorCommand::SwitchMod(id.clone(), !is_on));
                    }
                }
            }
        }
    }

    fn tree(&mut self, ui: &mut Ui, view: &InspectorView) {
        for row in &view.rows {
            ui.horizontal(|ui| {
                ui.add_space(row.depth.min(16) as f32 * 12.0);
                let arrow = row.is_open.map_or(" ", |is_open| if is_open { "▾" } else { "▸" });
                if ui.add(egui::Button::new(RichText::new(arrow).monospace()).frame(false)).clicked() {
                    self.pending_commands.extend(row.is_open.map(|_| InspectorCommand::Fold(row.slot)));
                }
                let label = ui.selectable_label(row.is_selected, &row.label);
                if label.clicked() {
                    self.pending_commands.push(if row.is_rest {
                        InspectorCommand::More(row.slot)
                    } else {
                        InspectorCommand::Select(row.slot)
                    });
                }
                if row.is_selected && self.scroll_passes_left > 0 {
                    label.scroll_to_me(None);
                }
            });
        }
        self.scroll_passes_left = self.scroll_passes_left.saturating_sub(1);
    }

    fn selected(&mut self, ui: &mut Ui, view: &InspectorView) {
        view.runs.iter().for_each(|run| _ = ui.label(RichText::new(run).color(HIGHLIGHT).small()));
        Grid::new("properties").striped(true).num_columns(2).show(ui, |ui| {
            for property in &view.properties {
                ui.label(&property.key);
                let edited = ui.push_id(&property.key, |ui| self.editor(ui, property)).inner;
                self.pending_commands
                    .extend(edited.map(|value| InspectorCommand::Set(property.key.clone(), value)));
                ui.end_row();
            }
        });
    }

    /// Shows the editor for one property. Returns the new value if the user changed it.
    fn editor(
        &mut self,
        ui: &mut Ui,
        Property { key, value, is_editable }: &Property,
    ) -> Option<PropertyValue> {
        if !is_editable {
            ui.disable();
        }
        match value.clone() {
            PropertyValue::Switch(mut is_on) => {
                ui.checkbox(&mut is_on, "").changed().then_some(PropertyValue::Switch(is_on))
            }
            PropertyValue::Number(mut number) => {
                let is_fraction = ["alpha", "red", "green", "blue", "scale", "anchor", "zoom"]
                    .iter()
                    .any(|start| key.starts_with(start));
                let editor =
                    DragValue::new(&mut number).speed(if is_fraction { 0.01 } else { 1.0 }).max_decimals(3);
                ui.add(editor.update_while_editing(false)).changed().then_some(PropertyValue::Number(number))
            }
            PropertyValue::Text(text) if !is_editable => {
                ui.add(egui::Label::new(text).truncate());
                None
            }
            PropertyValue::Text(old) => {
                let mut text =
                    self.draft.take_if(|(of, _)| of == key).map_or(old.clone(), |(_, draft)| draft);
                let field = ui.add(TextEdit::singleline(&mut text).desired_width(110.0));
                if field.has_focus() {
                    self.draft = Some((key.clone(), text.clone()));
                }
                (field.lost_focus() && text != old).then_some(PropertyValue::Text(text))
            }
        }
    }

    fn console(&mut self, ui: &mut Ui) {
        let lines = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).max_height(80.0);
        lines.show(ui, |ui| self.console.iter().for_each(|line| _ = ui.label(line.clone())));
        let editor = TextEdit::singleline(&mut self.command)
            .code_editor()
            .lock_focus(false)
            .desired_width(f32::INFINITY);
        let field = ui.add(editor.hint_text("Lua, with ms, scene and selected"));
        let [enter, up, down] =
            [Key::Enter, Key::ArrowUp, Key::ArrowDown].map(|key| ui.input(|input| input.key_pressed(key)));
        if field.lost_focus() && enter && !self.command.trim().is_empty() {
            let command = std::mem::take(&mut self.command);
            self.console.push(RichText::new(format!("> {command}")).monospace().weak());
            self.pending_commands.push(InspectorCommand::Evaluate(command.clone()));
            self.history.push(command);
            self.recalled = 0;
            field.request_focus();
        } else if field.has_focus() && (up || down) {
            self.recalled =
                self.recalled.saturating_add_signed(if up { 1 } else { -1 }).min(self.history.len());
            self.command = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        }
    }
}
