//! Output, quitting, suggestions, and who hears input.

use glam::dvec2;
use mlua::LuaString;

use super::Host;
use crate::report::{did_you_mean, print_line, say, slip_for};
use crate::world::Slot;

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("print", |_, _, line: LuaString| {
        print_line(&line.as_bytes());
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
    host.bind("pick", |_, shared, (listeners, x, y): (Vec<Slot>, f64, f64)| {
        Ok(shared.world.borrow_mut().pick(&listeners, dvec2(x, y)))
    })?;
    host.bind("in_tree_order", |_, shared, listeners: Vec<Slot>| {
        Ok(shared.world.borrow().in_tree_order(listeners))
    })
}
