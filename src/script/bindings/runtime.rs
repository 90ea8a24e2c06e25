//! Output, errors, quitting and suggestions.

use std::time::Duration;

use mlua::{BString, LuaSerdeExt, LuaString, Table};

use super::Bindings;
use crate::report::{did_you_mean, say, typo_of};
use crate::script::pattern::{Search, dry_run};
use crate::script::{ModFailure, faults};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("print", |_, shared, line: LuaString| {
        shared.print(&line.as_bytes());
        Ok(())
    })?;
    bindings.bind("warn", |_, shared, message: LuaString| {
        (!shared.is_muted.get()).then(|| say(format!("warning: {}", message.display())));
        Ok(())
    })?;
    // Whether a dry run of the search finishes within the time limit.
    bindings.bind(
        "pattern_finishes_in_time",
        |_, shared, (text, pattern, start, search): (LuaString, LuaString, usize, usize)| {
            let (search, is_overdue) =
                ([Search::First, Search::All, Search::Plain][search], || shared.watchdog_pause.is_overdue());
            Ok(dry_run(&text.as_bytes(), &pattern.as_bytes(), start, search, &is_overdue).is_some())
        },
    )?;
    bindings.bind("report_failure", |lua, shared, failure: Table| {
        // Even reading it takes a little memory, which may be just what has run out.
        let limit = lua.set_memory_limit(0)?;
        shared.failure.set(faults::from_failure(&failure, shared.settings.borrow().limits.memory_mb).ok());
        lua.set_memory_limit(limit).map(drop)
    })?;
    // Formats a failure as it would be shown if it had ended the run.
    bindings.bind("describe_failure", |lua, shared, failure: Table| {
        let fault = faults::from_failure(&failure, shared.settings.borrow().limits.memory_mb)?;
        lua.to_value(&ModFailure::from(&fault))
    })?;
    // The message of an error that a binding has raised, or nil if it ran out of memory.
    bindings.bind("describe_error", |_, _, error: mlua::Error| Ok(faults::message_of(&error)))?;
    bindings.bind("external_date", |_, shared, real: String| {
        Ok(shared.external_inputs.borrow_mut().date(real))
    })?;
    bindings.bind("quit", |_, shared, code: u8| {
        shared.exit_code.set(Some(code));
        Ok(())
    })?;
    bindings.bind("did_you_mean", |_, _, (name, known): (LuaString, Vec<BString>)| {
        Ok(did_you_mean(&name.to_string_lossy(), known.iter().map(BString::to_string)))
    })?;
    bindings.bind("likely_typo_of", |_, _, (name, known): (LuaString, Vec<String>)| {
        Ok(typo_of(&name.to_string_lossy(), known))
    })?;
    bindings.bind("toast", |_, shared, (text, seconds): (LuaString, f64)| {
        shared.toasts.borrow_mut().push((text.to_string_lossy(), Duration::from_secs_f64(seconds)));
        Ok(())
    })?;
    // A toast for a warning that is on stderr already. Headless runs print toasts there, so they skip it, except under
    // test.
    bindings.bind("toast_warning", |_, shared, text: LuaString| {
        if shared.first_surface.get().is_some() || shared.setup.saves.is_in_memory {
            shared.toasts.borrow_mut().push((text.to_string_lossy(), Duration::from_secs(8)));
        }
        Ok(())
    })?;
    bindings.bind("set_text_input", |_, shared, area: Option<[f64; 4]>| {
        shared.text_input.set(area);
        shared.window_changed.set(true);
        Ok(())
    })
}
