//! Bindings for the debugger and for coverage.

use std::rc::Rc;

use mlua::LuaString;

use super::Bindings;
use crate::script::luajit;
use crate::script::tracing::TraceEvent;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    let (lua, shared) = (bindings.lua, Rc::clone(bindings.shared));
    bindings.table.set("keeps_locals", shared.setup.keeps_locals)?;
    bindings.table.set("has_tracer", shared.setup.tracer.is_some())?;
    bindings.table.set("address_of", luajit::prototype_address(lua)?)?;
    if shared.setup.keeps_locals {
        luajit::keep_locals(lua);
    }
    let listener = lua.create_function(move |lua, (prototype, line): (usize, u32)| {
        shared.trace_hook(lua, prototype, line);
        Ok(())
    })?;
    luajit::set_trace_listener(lua, listener)?;
    bindings.bind("is_traced", |_, shared, ()| Ok(shared.hook.tracing() != luajit::Tracing::Off))?;
    bindings.bind(
        "add_chunk",
        |_, shared, (path, text, prototypes): (LuaString, LuaString, Vec<usize>)| {
            let Some(tracer) = &shared.setup.tracer else { return Ok(()) };
            let find_file = |path: &str| shared.setup.files.disk_path(path);
            let chunk =
                tracer.chunks().find_or_add(path.to_string_lossy(), text.to_string_lossy(), find_file);
            shared
                .tracing
                .chunks
                .borrow_mut()
                .extend(prototypes.into_iter().map(|address| (address, chunk.clone())));
            Ok(())
        },
    )?;
    bindings.bind(
        "trace_error",
        |lua, shared, (message, is_timeout, thread): (LuaString, bool, mlua::Thread)| {
            let outer = shared.tracing.failed_thread.replace(Some(thread));
            shared.trace(lua, TraceEvent::Error { message: &message.to_string_lossy(), is_timeout });
            shared.tracing.failed_thread.replace(outer);
            Ok(())
        },
    )?;
    bindings.bind("valid_text", |_, _, text: LuaString| Ok(text.to_string_lossy()))
}
