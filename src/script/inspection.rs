//! The calls that the profiler, `moonstage check` and the inspector make into a game. The other side is in lua/tools.

use mlua::{BString, FromLuaMulti, IntoLua, LuaSerdeExt, Value};
use serde::{Deserialize, Serialize};

use super::Script;
use super::plain_data::from_value;
use crate::report::Fault;

/// An action from the inspector's UI that changes only what it shows. Entities are identified by slot.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InspectorCommand {
    Select(u32),
    /// Selects the entity of this age, once there is one.
    SelectAge(u32),
    /// Expands or collapses an entity's row.
    Fold(u32),
    /// Lists more of an entity's children.
    More(u32),
    /// Selects the entity at a pixel of the surface.
    Pick([f64; 2]),
    /// Begins a new path for the selected entity. The last one stays in view if this is true.
    BeginPath(bool),
    /// Adds the selected entity's position to its path.
    ExtendPath(()),
}

/// An action from the inspector's UI that changes the game, and so is recorded. Entities are identified by age.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InspectorEdit {
    Set { entity: u32, key: String, value: PropertyValue },
    SwitchMod { id: String, is_on: bool },
    Evaluate { text: String, selected: Option<u32> },
}

/// What a player could do with the game as it stands.
#[derive(Default, Deserialize)]
pub struct Controls {
    /// The keys, buttons and sticks that its actions and axes are bound to.
    pub bound: Vec<String>,
    /// The middles of its widgets and of the entities that listen for the pointer, in the surface's pixels.
    pub targets: Vec<[f64; 2]>,
    pub has_widgets: bool,
    pub takes_text: bool,
    /// The events that something listens for.
    pub events: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged)]
pub enum PropertyValue {
    Switch(bool),
    Number(f64),
    Text(String),
}

#[derive(Deserialize)]
pub struct Property {
    pub key: String,
    pub value: PropertyValue,
    pub is_editable: bool,
}

#[derive(Deserialize)]
pub struct Row {
    pub slot: u32,
    pub depth: u32,
    pub label: String,
    /// `None` for an entity without children.
    pub is_open: Option<bool>,
    pub is_selected: bool,
    /// The row stands for the entity's remaining children, which are not listed.
    pub is_rest: bool,
}

/// What the inspector shows.
#[derive(Default, Deserialize)]
pub struct InspectorView {
    pub rows: Vec<Row>,
    pub selected: Option<String>,
    pub selected_age: Option<u32>,
    pub properties: Vec<Property>,
    pub runs: Vec<String>,
    /// The corners of the selected entity's box, in the surface's pixels.
    pub corners: Vec<[f32; 2]>,
    /// Its path in a loop, and that from before the last save.
    pub paths: Vec<Vec<[f32; 2]>>,
    pub assets: Vec<String>,
    /// Each mod's id, its description and whether it is switched on, even if it could not load.
    pub mods: Vec<(String, String, bool)>,
}

impl Script {
    fn tool<R: FromLuaMulti>(&self, module: &str, name: &str, argument: impl IntoLua) -> Result<R, Fault> {
        self.guarded("the console or an edit", || self.call("tool", (module, name, argument)))
    }

    fn texts(&self, module: &str, name: &str, argument: impl IntoLua) -> Result<Vec<String>, Fault> {
        self.tool(module, name, argument)
            .map(|texts: Vec<BString>| texts.iter().map(BString::to_string).collect())
    }

    pub fn start_sampling(&self) -> Result<(), Fault> {
        self.call("tool", ("profiler", "start"))
    }

    pub fn report_samples(&self) -> Result<String, Fault> {
        self.texts("profiler", "report", Value::Nil).map(|lines| lines.join("\n"))
    }

    /// Checks these scripts and the mods' scripts statically. Returns the problems and the names of the scenes found.
    pub fn check_sources(&self, paths: Vec<String>) -> Result<(Vec<String>, Vec<String>), Fault> {
        let problems =
            self.shared.watchdog_pause.during(|| self.texts("check_command", "read_sources", paths))?;
        Ok((problems, self.texts("check_command", "scenes", Value::Nil)?))
    }

    /// Gives the first scene an empty params table that records any read, for `has_missed_params`.
    pub fn watch_params(&self) -> Result<(), Fault> {
        self.tool("check_command", "watch_params", Value::Nil)
    }

    /// Whether the scene tried to read a param that it was not given.
    pub fn has_missed_params(&self) -> Result<bool, Fault> {
        self.tool("check_command", "has_missed_params", Value::Nil)
    }

    /// The problems with mods and with the assets requested so far. Waits for those to load.
    pub fn problems_so_far(&self) -> Result<Vec<String>, Fault> {
        self.shared.watchdog_pause.during(|| self.texts("check_command", "problems_so_far", Value::Nil))
    }

    pub fn inspect(&self) -> Result<InspectorView, Fault> {
        from_value(self.tool("inspector", "look", Value::Nil)?).map_err(|error| self.fault(error))
    }

    pub fn run_inspector_command(&self, command: &InspectorCommand) -> Result<(), Fault> {
        self.tool("inspector", "run_command", self.to_lua(command)?)
    }

    /// Returns lines for the console.
    pub fn apply_inspector_edit(&self, edit: &InspectorEdit) -> Result<Vec<String>, Fault> {
        self.texts("inspector", "apply_edit", self.to_lua(edit)?)
    }

    pub fn controls(&self) -> Result<Controls, Fault> {
        from_value(self.tool("explorer", "controls", Value::Nil)?).map_err(|error| self.fault(error))
    }

    fn to_lua(&self, value: &impl Serialize) -> Result<Value, Fault> {
        let options = mlua::serde::SerializeOptions::new().serialize_none_to_null(false);
        self.lua.to_value_with(value, options).map_err(|error| self.fault(error))
    }
}
