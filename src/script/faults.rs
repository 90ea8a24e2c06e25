//! Turns Lua's errors into faults that speak only of the game's own files.

use std::time::Duration;

use super::prelude::CHUNK_PREFIX;
use crate::report::{Fault, lookalike_note};

const TRACEBACK: &str = "stack traceback:";
const MAX_MESSAGE_CHARS: usize = 10_000;

pub fn from_lua(error: &mlua::Error, memory_mb: u32) -> Fault {
    let out_of_memory = || {
        format!(
            "not enough memory: scripts may use {memory_mb} MB. Look for a table or string that grows without \
             end, or raise memory_mb under [limits] in runtime.toml"
        )
    };
    match error {
        mlua::Error::MemoryError(_) => Fault::new(out_of_memory()),
        mlua::Error::CallbackError { cause, traceback } => {
            with_frames(&from_lua(cause, memory_mb).message, traceback)
        }
        // What is left when there is no memory even for a traceback.
        mlua::Error::RuntimeError(text) if text.starts_with("error in error handling") => {
            Fault::new(out_of_memory())
        }
        mlua::Error::RuntimeError(text) => match text.split_once(TRACEBACK).unwrap_or((text, "")) {
            ("not enough memory\n" | "not enough memory", frames) => with_frames(&out_of_memory(), frames),
            (message, frames) => with_frames(message.trim_end(), frames),
        },
        other => Fault::new(other.to_string()),
    }
}

pub fn timeout(activity: &str, limit: Duration, traceback: &str) -> Fault {
    let in_script = with_frames(&overrun(activity, limit, "here. Is this an endless loop?"), traceback);
    match in_script.traceback.is_empty() {
        true => Fault::new(overrun(
            activity,
            limit,
            "in the engine's own work. Look for very many entities, or for modifiers and timers that are very short.",
        )),
        false => in_script,
    }
}

pub fn overrun(activity: &str, limit: Duration, place_and_advice: &str) -> String {
    format!(
        "{activity} ran for more than {} s and was stopped {place_and_advice} If it needs that long, raise \
         script_seconds under [limits] in runtime.toml",
        limit.as_secs_f64()
    )
}

/// The frames as they would follow a message in Lua, so that a fault can be raised again inside a test.
pub fn traceback_text(fault: &Fault) -> String {
    fault.traceback.iter().fold(format!("\n{TRACEBACK}"), |text, frame| text + "\n\t" + frame)
}

fn with_frames(message: &str, traceback: &str) -> Fault {
    let is_script =
        |frame: &&str| Fault::new(*frame).location().is_some() && !frame.starts_with(CHUNK_PREFIX);
    // A function that the engine called is known only by the name of the engine's variable.
    let tidy = |frame: &str| match frame.strip_suffix("'callee'").and_then(|frame| frame.rsplit_once(" in "))
    {
        Some((place, _)) => format!("{place} in a callback"),
        None => frame.to_owned(),
    };
    // LuaJIT forgets the line of the frame that ended a coroutine, but the message has it.
    let traceback = match Fault::new(message).location() {
        Some((file, line)) => {
            traceback.replacen(&format!("\t{file}: in "), &format!("\t{file}:{line}: in "), 1)
        }
        None => traceback.to_owned(),
    };
    let mut frames: Vec<String> = traceback.lines().map(str::trim).filter(is_script).map(tidy).collect();
    frames.dedup();

    let mut message: String = message.chars().take(MAX_MESSAGE_CHARS).collect();
    if let Some(inside_prelude) = message.strip_prefix(CHUNK_PREFIX) {
        message = inside_prelude.split_once(": ").map_or(inside_prelude, |(_, problem)| problem).to_owned();
    }
    if message.ends_with("stack overflow") {
        message += " (does a function call itself without end?)";
    }
    // Lua quotes a token or a name last, in single quotes.
    message += message.split_once('\'').map_or("", |(_, quoted)| lookalike_note(quoted));
    let mut fault = Fault::new(message);
    if let (None, Some(innermost)) = (fault.location(), frames.first()) {
        fault.message = format!("{}: {}", innermost.split(": ").next().unwrap_or(innermost), fault.message);
    }
    Fault { traceback: frames, ..fault }
}
