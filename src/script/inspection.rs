//! The calls that the profiler, `moonstage check` and the inspector make into a game. The other side is in lua/tools.

use mlua::{FromLuaMulti, IntoLua, LuaSerdeExt, LuaString, Value};
use serde::{Deserialize, Serialize};

use super::Script;
use crate::report::Fault;

/// An action from the inspector's UI. Entities are identified by slot.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum InspectorCommand {
    Select(u32),
    /// Expands or collapses an entity's row.
    Fold(u32),
    /// Lists more of an entity's children.
    More(u32),
    /// Selects the entity at a pixel of the surface.
    Pick([f64; 2]),
    Set(String, PropertyValue),
    SwitchMod(String, bool),
    Evaluate(String),
}

impl InspectorCommand {
    pub fn changes_the_game(&self) -> bool {
        matches!(self, Self::Set(..) | Self::SwitchMod(..) | Self::Evaluate(_))
    }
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
    pub properties: Vec<Property>,
    pub runs: Vec<String>,
    /// The corners of the selected entity's box, in the surface's pixels.
    pub corners: Vec<[f32; 2]>,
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
            .map(|texts: Vec<LuaString>| texts.iter().map(LuaString::to_string_lossy).collect())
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
        self.lua.from_value(self.tool("inspector", "look", Value::Nil)?).map_err(|error| self.fault(error))
    }

    /// Returns lines for the console.
    pub fn run_inspector_command(&self, command: &InspectorCommand) -> Result<Vec<String>, Fault> {
        self.texts("inspector", "probe", self.lua.to_value(command).map_err(|error| self.fault(error))?)
    }
}
