//! Output, quitting and suggestions.

use std::time::Duration;

use mlua::LuaString;

use super::Host;
use crate::report::{did_you_mean, say, slip_for};

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("print", |_, shared, line: LuaString| {
        (shared.setup.output)(&line.as_bytes());
        Ok(())
    })?;
    host.bind("warn", |_, _, message: LuaString| {
        say(format!("warning: {}", message.display()));
        Ok(())
    })?;
    host.bind("quit", |_, shared, code: u8| {
        shared.exit_code.set(Some(code));
        Ok(())
    })?;
    host.bind("did_you_mean", |_, _, (name, known): (LuaString, Vec<LuaString>)| {
        Ok(did_you_mean(&name.to_string_lossy(), known.iter().map(LuaString::to_string_lossy)))
    })?;
    host.bind("slip_for", |_, _, (name, known): (LuaString, Vec<String>)| {
        Ok(slip_for(&name.to_string_lossy(), known))
    })?;
    host.bind("toast", |_, shared, (text, seconds): (LuaString, f64)| {
        shared.toasts.borrow_mut().push((text.to_string_lossy(), Duration::from_secs_f64(seconds)));
        Ok(())
    })?;
    host.bind("set_text_input", |_, shared, area: Option<[f64; 4]>| {
        shared.text_input.set(area);
        shared.window_changed.set(true);
        Ok(())
    })
}
