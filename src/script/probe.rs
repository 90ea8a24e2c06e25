//! What a debugger can ask of the game while that waits for it. The other side is in lua/tools/debugger.lua.

use std::sync::Arc;

use mlua::{Function, Lua, LuaSerdeExt, Table, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::luajit::{self, Stack, Tracing};
use super::plain_data::from_value;
use super::tracing::Chunk;
use super::{Shared, faults};

pub struct Probe<'a> {
    pub(super) lua: &'a Lua,
    pub(super) shared: &'a Shared,
}

/// The way to a value, by the names that `Variable`s have.
#[derive(Clone, Serialize)]
pub struct ValuePath {
    pub root: Root,
    pub names: Vec<String>,
}

/// Frames count from 0, the innermost of the scripts'.
#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Root {
    Locals(usize),
    Upvalues(usize),
    Globals(usize),
    Scenes(()),
    /// The value of the expression that was evaluated with this number.
    Result(usize),
}

#[derive(Deserialize)]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub kind: String,
    pub has_children: bool,
    /// How many of its children are numbered, if that is too many to list at once.
    pub length: Option<usize>,
    /// Lua that gives it, if there is any.
    pub expression: Option<String>,
}

pub struct ScriptFrame {
    pub name: String,
    pub chunk: Arc<Chunk>,
    pub line: u32,
}

/// Something that the user does to the game.
#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Intervention {
    /// Runs an expression or statements, and keeps the value under the number `result`.
    Execute {
        frame: usize,
        text: String,
        result: usize,
    },
    Assign {
        parent: ValuePath,
        name: String,
        text: String,
    },
}

/// A field that can be watched.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub description: String,
    /// The age of an entity, which stays the same in every replay, and the keys that lead from it to the field.
    entity: Option<u32>,
    /// For a field of no entity: the way to its table or its function, as in tools/routes.lua.
    route: Vec<serde_json::Value>,
    id: usize,
    keys: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
pub struct WatchedChange {
    /// Its place in the list of watches.
    pub index: usize,
    pub before: String,
    pub after: String,
    /// The modifiers and animations that were running on its entity.
    pub runs: Vec<String>,
}

type Answer<T> = Result<T, String>;

impl Probe<'_> {
    pub fn set_tracing(&self, tracing: Tracing) {
        // It fails only for lack of memory, which the game is about to report.
        _ = self.shared.hook.set_tracing(self.lua, tracing);
    }

    /// That of the script that caused the event, even if this is called from an error handler's coroutine.
    pub fn stack(&self) -> Stack {
        self.shared.hook.stack(self.lua, self.shared.tracing.failed_thread.borrow().as_ref())
    }

    /// Whether the host is on its way to an earlier tick.
    pub fn is_muted(&self) -> bool {
        self.shared.is_muted.get()
    }

    /// Leaves the running script a moment to end by itself.
    pub fn cut_short(&self) {
        self.shared.guard().cut_short(std::time::Duration::from_secs(1));
    }

    /// Runs `work` with the game's time limit, memory limit and external inputs set aside.
    pub fn hold<T>(&self, work: impl FnOnce() -> T) -> T {
        let (inputs, memory_limit) = (self.shared.external_inputs.take(), self.lua.set_memory_limit(0));
        let result = self.shared.guard().set_aside(|| luajit::outside_hook(self.lua, work));
        _ = memory_limit.and_then(|limit| self.lua.set_memory_limit(limit));
        self.shared.external_inputs.replace(inputs);
        result
    }

    fn ask<T: DeserializeOwned>(&self, name: &str, question: impl Serialize) -> Answer<T> {
        let call = || {
            let options =
                mlua::serde::SerializeOptions::new().serialize_none_to_null(false).set_array_metatable(false);
            let debugger: Table = self.lua.globals().get::<Function>("require")?.call("tools/debugger")?;
            let (answer, problem): (Value, Option<String>) =
                debugger.get::<Function>("ask")?.call((name, self.lua.to_value_with(&question, options)?))?;
            problem.map_or_else(|| from_value(answer).map(Ok), |problem| Ok(Err(problem)))
        };
        call()
            .map_err(|error| faults::message_of(&error).unwrap_or_else(|| "not enough memory".to_owned()))?
    }

    /// For questions that run the user's code. Call it inside `hold`.
    fn ask_in_time<T: DeserializeOwned>(&self, name: &str, question: impl Serialize) -> Answer<T> {
        let limit = self.shared.settings.borrow().limits.script_time;
        match self.shared.guard().run(limit, "an expression", false, || self.ask(name, question)) {
            (_, Some(_)) => Err(format!("it ran for more than {} s, and was stopped", limit.as_secs_f64())),
            (answer, None) => answer,
        }
    }

    /// Like `ask_in_time`, and the game's random numbers are not used up.
    fn look<T: DeserializeOwned>(&self, name: &str, question: impl Serialize) -> Answer<T> {
        let random = self.shared.world.borrow().random.clone();
        let answer = self.ask_in_time(name, question);
        self.shared.world.borrow_mut().random = random;
        answer
    }

    pub fn frames(&self) -> Answer<Vec<ScriptFrame>> {
        let frames: Vec<(String, usize, u32)> = self.ask("frames", ())?;
        let chunks = self.shared.tracing.chunks.borrow();
        let complete = |(name, prototype, line)| {
            Some(ScriptFrame { name, chunk: Arc::clone(chunks.get(&prototype)?), line })
        };
        Ok(frames.into_iter().filter_map(complete).collect())
    }

    /// With `range`, only those of the numbered children, from 0.
    pub fn children(&self, path: &ValuePath, range: Option<(usize, usize)>) -> Answer<Vec<Variable>> {
        self.ask_in_time("children", (path, range))
    }

    /// Evaluates an expression, and keeps its value under the number `result`.
    pub fn evaluate(&self, frame: usize, text: &str, result: usize) -> Answer<Variable> {
        self.look("evaluate", (frame, text, result))
    }

    pub fn holds(&self, condition: &str) -> Answer<bool> {
        self.look("holds", condition)
    }

    /// Replaces each `{expression}` with its value.
    pub fn interpolate(&self, message: &str) -> Answer<String> {
        self.look("interpolate", message)
    }

    pub fn intervene(&self, intervention: &Intervention) -> Answer<Variable> {
        self.ask_in_time("intervene", intervention)
    }

    /// The field `name` of what `parent` leads to. Without `parent`, the name is an expression such as `ball.x`.
    /// No other watch may have the same `id`.
    pub fn find_watch(
        &self,
        id: usize,
        parent: Option<&ValuePath>,
        frame: usize,
        name: &str,
    ) -> Answer<Watch> {
        self.look("find_watch", (id, frame, name, parent))
    }

    /// Begins to watch these fields, and no others, from their present values.
    pub fn set_watches(&self, watches: &[&Watch]) {
        _ = self.ask::<()>("set_watches", watches);
    }

    /// The watched fields that have changed since the last call.
    pub fn take_changes(&self) -> Vec<WatchedChange> {
        self.ask::<Option<_>>("take_changes", ()).ok().flatten().unwrap_or_default()
    }

    /// Notes what is running on the watched entities, as a modifier may end with its last change.
    pub fn note_runs(&self) {
        _ = self.ask::<()>("note_runs", ());
    }

    /// Whether the coroutine of the last stop has ended.
    pub fn has_ended(&self) -> bool {
        self.ask("has_ended", ()).unwrap_or(true)
    }

    /// Whether the game is stopped in a coroutine that has run some line before this one.
    pub fn has_earlier_line(&self) -> bool {
        self.ask("has_earlier_line", ()).unwrap_or(false)
    }

    /// Silences the game, and forgets the values of earlier expressions.
    pub fn begin_stop(&self) {
        _ = self.ask::<()>("begin_stop", ());
    }
}
