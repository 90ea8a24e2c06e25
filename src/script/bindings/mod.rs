//! The prelude's `host` module: the calls that take or give more than numbers, and the engine's names.
//!
//! A binding reports bad input as a result, not as an error, so that the prelude can add the script's line.

mod assets;
mod audio;
mod brush;
mod content;
mod files;
mod inspection;
mod mods;
mod modules;
mod names;
mod physics;
mod reload;
mod runtime;
mod saves;
mod settings;
mod stage;
mod text;

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

pub use assets::Library;

use super::Shared;
use super::raw::script_line;
use crate::report::catch_engine_bug;

pub fn host_module(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<Table> {
    let host = Host { lua, shared, table: lua.create_table()? };
    names::install(&host)?;
    runtime::install(&host)?;
    settings::install(&host)?;
    reload::install(&host)?;
    mods::install(&host)?;
    modules::install(&host)?;
    inspection::install(&host)?;
    saves::install(&host)?;
    files::install(&host)?;
    assets::install(&host)?;
    audio::install(&host)?;
    content::install(&host)?;
    text::install(&host)?;
    brush::install(&host)?;
    physics::install(&host)?;
    stage::install(&host)?;
    Ok(host.table)
}

struct Host<'a> {
    lua: &'a Lua,
    shared: &'a Rc<Shared>,
    table: Table,
}

impl Host<'_> {
    fn bind<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, &Shared, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let shared = Rc::clone(self.shared);
        let guarded = move |lua: &Lua, arguments| {
            catch_engine_bug(|| function(lua, &shared, arguments))
                .unwrap_or_else(|problem| Err(mlua::Error::runtime(script_line(lua) + &problem)))
        };
        self.table.set(name, self.lua.create_function(guarded)?)
    }
}
