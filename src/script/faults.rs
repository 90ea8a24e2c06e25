//! Turns the prelude's failures (core/failure.lua) and timeouts into faults.

use std::time::Duration;

use mlua::{BString, LuaString, Table};

use crate::report::{Fault, StackFrame, lookalike_note};

const MAX_MESSAGE_CHARS: usize = 10_000;

/// A `StackFrame` of core/call_stack.lua. Its line may be unknown.
struct LuaFrame {
    file: String,
    line: Option<usize>,
    what: String,
}

/// What a failure says besides its message.
#[derive(Default)]
pub struct Circumstances {
    frames: Vec<LuaFrame>,
    pub owner: Option<String>,
    /// Lines that name the mods which may have had a part in it.
    notes: String,
    locals: Vec<String>,
}

impl Circumstances {
    pub fn of(failure: &Table) -> mlua::Result<Self> {
        Ok(Self {
            frames: read_frames(&failure.raw_get("frames")?)?,
            owner: failure.raw_get("owner")?,
            notes: failure
                .raw_get::<Option<LuaString>>("notes")?
                .map(|it| it.to_string_lossy())
                .unwrap_or_default(),
            locals: failure
                .raw_get::<Option<Vec<BString>>>("locals")?
                .iter()
                .flatten()
                .map(BString::to_string)
                .collect(),
        })
    }

    fn explain(self, message: String) -> Fault {
        let fault = with_frames(message, self.frames);
        Fault { message: fault.message + &self.notes, owner: self.owner, locals: self.locals, ..fault }
    }
}

fn read_frames(frames: &Table) -> mlua::Result<Vec<LuaFrame>> {
    let read = |frame: Table| {
        let text = |key| frame.raw_get::<LuaString>(key).map(|text| text.to_string_lossy());
        let line = usize::try_from(frame.raw_get::<i64>("line")?).ok();
        Ok(LuaFrame { file: text("file")?, line, what: text("what")? })
    };
    frames.sequence_values().map(|frame| read(frame?)).collect()
}

pub fn from_failure(failure: &Table, memory_mb: u32) -> mlua::Result<Fault> {
    let is_out_of_memory = failure.raw_get("is_out_of_memory")?;
    let message = match is_out_of_memory {
        true => out_of_memory(memory_mb).message,
        false => with_advice(&failure.raw_get::<LuaString>("message")?.to_string_lossy()),
    };
    Ok(Fault { is_out_of_memory, ..Circumstances::of(failure)?.explain(message) })
}

/// Converts an error that the prelude had no chance to report.
pub fn from_mlua(error: &mlua::Error, memory_mb: u32) -> Fault {
    message_of(error).map_or_else(|| out_of_memory(memory_mb), Fault::new)
}

/// The error's message, without the traceback that mlua adds to a binding's error. `None` if memory ran out.
pub fn message_of(error: &mlua::Error) -> Option<String> {
    match error {
        mlua::Error::MemoryError(_) => None,
        mlua::Error::CallbackError { cause, .. } => message_of(cause),
        mlua::Error::RuntimeError(message) => Some(message.clone()),
        other => Some(other.to_string()),
    }
}

fn out_of_memory(memory_mb: u32) -> Fault {
    let message = format!(
        "not enough memory: scripts may use {memory_mb} MB. Look for a table or string that grows without end, or \
         raise memory_mb under [limits] in runtime.toml"
    );
    Fault { is_out_of_memory: true, ..Fault::new(message) }
}

pub fn timeout(activity: &str, limit: Duration, stop: Circumstances) -> Fault {
    let place_and_advice = match stop.frames.iter().any(|frame| frame.line.is_some()) {
        true => "here. Is this an endless loop?",
        false => {
            "in the engine's own work. Look for very many entities, or for modifiers and timers that are very short."
        }
    };
    stop.explain(overrun(activity, limit, place_and_advice))
}

pub fn overrun(activity: &str, limit: Duration, place_and_advice: &str) -> String {
    format!(
        "{activity} ran for more than {} s and was stopped {place_and_advice} If it needs that long, raise \
         script_seconds under [limits] in runtime.toml",
        limit.as_secs_f64()
    )
}

/// Truncates the message, and appends a hint for mistakes that Lua describes poorly.
fn with_advice(message: &str) -> String {
    let message: String = message.trim_end().chars().take(MAX_MESSAGE_CHARS).collect();
    let advice = match message.ends_with("stack overflow") {
        true => " (does a function call itself without end?)",
        // Lua's message quotes the offending token or name.
        false => message.find('\'').map_or("", |quote| lookalike_note(&message[quote..])),
    };
    message + advice
}

/// Attaches the traceback. A message without a `file:line:` prefix gets that of the innermost frame.
fn with_frames(message: String, frames: Vec<LuaFrame>) -> Fault {
    let mut fault = Fault::new(message);
    let complete = |LuaFrame { file, line, what }| Some(StackFrame { line: line?, file, what });
    let mut traceback: Vec<StackFrame> = frames.into_iter().filter_map(complete).collect();
    traceback.dedup();
    if let (None, Some(StackFrame { file, line, .. })) = (fault.location(), traceback.first()) {
        fault.message = format!("{file}:{line}: {}", fault.message);
    }
    Fault { traceback, ..fault }
}
