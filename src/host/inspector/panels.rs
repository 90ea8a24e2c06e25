//! The inspector's panels: the entity tree and other lists, the property editor and the console.

use egui::{
    Color32, DragValue, Grid, Key, Panel, Pos2, Rect, RichText, ScrollArea, Sense, Shape, Stroke, TextEdit,
    Ui, Vec2,
};

use super::timeline::TimelinePanel;
use super::{TimeControl, TimelineView};
use crate::report::Fault;
use crate::script::{InspectorCommand, InspectorEdit, InspectorView, Property, PropertyValue};

const WIDTH: f32 = 250.0;
const CONSOLE_HEIGHT: f32 = 70.0;
pub const HIGHLIGHT: Color32 = Color32::from_rgb(255, 216, 102);
const FORMER_PATH_COLOR: Color32 = Color32::from_rgb(235, 235, 245);
const PATH_OUTLINE_COLOR: Color32 = Color32::from_black_alpha(140);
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
    pub edits: Vec<InspectorEdit>,
    pub timeline: TimelinePanel,
    pub reload_notice: String,
    /// The part of the window that the panels leave for the game, in points, and the game's own size in pixels.
    pub free: Rect,
    pub game_size: Vec2,
    is_sidebar_open: bool,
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
        let (pending_commands, edits, timeline, tab, draft, command, history, console) = Default::default();
        Self {
            is_picking: true,
            pending_commands,
            edits,
            timeline,
            reload_notice: String::new(),
            free: Rect::ZERO,
            game_size: Vec2::splat(1.0),
            is_sidebar_open: true,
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

    /// Where the game's picture is, in points.
    pub fn picture(&self) -> Rect {
        let scale = (self.free.size() / self.game_size).min_elem().max(1e-3);
        Rect::from_center_size(self.free.center(), self.game_size * scale)
    }

    /// The game's pixel at a point of the window.
    pub fn to_game(&self, point: Pos2) -> [f64; 2] {
        let pixel = (point - self.picture().min) / self.picture().size() * self.game_size;
        [pixel.x, pixel.y].map(|part| f64::from(part).round())
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        view: &InspectorView,
        timeline: &TimelineView,
        time_control: &mut TimeControl,
    ) {
        let screen = ui.max_rect().size();
        Panel::bottom("timeline").resizable(false).show(ui, |ui| {
            ui.add_space(2.0);
            self.timeline.show(ui, timeline, time_control);
            ui.horizontal(|ui| {
                ui.toggle_value(&mut self.is_sidebar_open, "Sidebar");
                ui.checkbox(&mut self.is_picking, "Click to pick");
                self.console(ui, view);
            });
        });
        if !self.console.is_empty() {
            Panel::bottom("console")
                .min_size(CONSOLE_HEIGHT.min(screen.y / 6.0))
                .default_size(0.0)
                .resizable(true)
                .show(ui, |ui| {
                    let lines = ScrollArea::vertical()
                        .auto_shrink(false)
                        .min_scrolled_height(0.0)
                        .stick_to_bottom(true);
                    lines.show(ui, |ui| self.console.iter().for_each(|line| _ = ui.label(line.clone())));
                });
        }
        if self.is_sidebar_open {
            let sidebar = Panel::right("sidebar")
                .default_size(WIDTH)
                .size_range((WIDTH * 0.6).min(screen.x / 2.0)..=screen.x / 2.0);
            sidebar.show(ui, |ui| self.sidebar(ui, view));
        }
        self.free = ui.available_rect_before_wrap();
        if !timeline.shows_error {
            self.over_game(ui, view, timeline.stretch.is_some());
        }
    }

    fn sidebar(&mut self, ui: &mut Ui, view: &InspectorView) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let tabs =
                [(Tab::Tree, "Tree"), (Tab::Assets, "Assets"), (Tab::Mods, "Mods"), (Tab::Reload, "Reload")];
            for (tab, name) in tabs {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        let height = ui.available_height() * if view.selected.is_some() { 0.4 } else { 1.0 };
        let area = |name| ScrollArea::new([name != "text", true]).id_salt(name).auto_shrink(false);
        area(if self.tab == Tab::Tree { "tree" } else { "text" })
            .max_height(height)
            .show(ui, |ui| self.list(ui, view));
        if let Some(name) = &view.selected {
            ui.separator();
            ui.add(egui::Label::new(RichText::new(name).strong()).truncate());
            area("selected").show(ui, |ui| self.selected(ui, view));
        }
    }

    /// Draws the selected entity's box and paths, and picks another at a click.
    fn over_game(&mut self, ui: &mut Ui, view: &InspectorView, shows_paths: bool) {
        let (picture, painter) = (self.picture(), ui.painter_at(self.picture()));
        let to_window = |points: &[[f32; 2]]| {
            Vec::from_iter(
                points.iter().map(|point| picture.min + Vec2::from(*point) / self.game_size * picture.size()),
            )
        };
        for (path, color) in
            view.paths.iter().zip([HIGHLIGHT, FORMER_PATH_COLOR]).rev().filter(|_| shows_paths)
        {
            for (radius, color) in [(3.2, PATH_OUTLINE_COLOR), (2.2, color)] {
                painter.extend(
                    to_window(path).into_iter().map(|point| Shape::circle_filled(point, radius, color)),
                );
            }
        }
        painter.add(Shape::closed_line(to_window(&view.corners), Stroke::new(2.0, HIGHLIGHT)));
        let response = self.is_picking.then(|| ui.allocate_rect(picture, Sense::CLICK));
        if let Some(position) =
            response.filter(egui::Response::clicked).and_then(|it| it.interact_pointer_pos())
        {
            self.pending_commands.push(InspectorCommand::Pick(self.to_game(position)));
            (self.tab, self.scroll_passes_left) = (Tab::Tree, 2);
        }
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
                        self.edits.push(InspectorEdit::SwitchMod { id: id.clone(), is_on: !is_on });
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
                let set = |(entity, value)| InspectorEdit::Set { entity, key: property.key.clone(), value };
                self.edits.extend(view.selected_age.zip(edited).map(set));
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

    fn console(&mut self, ui: &mut Ui, view: &InspectorView) {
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
            self.edits.push(InspectorEdit::Evaluate { text: command.clone(), selected: view.selected_age });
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
