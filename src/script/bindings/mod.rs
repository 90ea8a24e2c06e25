//! The prelude's `bindings` module: the engine's constants, and the calls that go through mlua because they take or
//! return more than numbers. The others are in luajit/native.rs.
//!
//! A binding returns a message for bad input instead of raising it, so that the prelude can add the script's line.

mod assets;
mod audio;
mod brush;
mod canvas;
mod data;
mod decoders;
mod effect;
mod files;
mod inspection;
mod json;
mod languages;
mod light;
mod mesh;
mod mods;
mod modules;
mod names;
mod network;
mod particles;
mod paths;
mod physics;
mod reload;
mod runs;
mod runtime;
mod saves;
mod scene;
mod settings;
mod shape;
mod source;
mod text;
mod tilemap;
mod tracing;
mod window;

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

pub use assets::{AssetLibrary, LibraryCopy};

use super::Shared;
use super::luajit::create_binding;
use crate::report::catch_engine_bug;

pub fn bindings_module(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<Table> {
    let bindings = Bindings { lua, shared, table: lua.create_table()? };
    let installers = [
        assets::install,
        audio::install,
        brush::install,
        canvas::install,
        data::install,
        effect::install,
        files::install,
        inspection::install,
        json::install,
        languages::install,
        light::install,
        mesh::install,
        mods::install,
        modules::install,
        names::install,
        network::install,
        particles::install,
        paths::install,
        physics::install,
        reload::install,
        runs::install,
        runtime::install,
        saves::install,
        scene::install,
        settings::install,
        shape::install,
        source::install,
        text::install,
        tilemap::install,
        tracing::install,
        window::install,
    ];
    installers.into_iter().try_for_each(|install| install(&bindings))?;
    Ok(bindings.table)
}

struct Bindings<'a> {
    lua: &'a Lua,
    shared: &'a Rc<Shared>,
    table: Table,
}

impl Bindings<'_> {
    fn bind<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, &Shared, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let shared = Rc::clone(self.shared);
        let guarded = move |lua: &Lua, arguments| {
            catch_engine_bug(|| function(lua, &shared, arguments))
                .unwrap_or_else(|problem| Err(mlua::Error::runtime(problem)))
        };
        self.table.set(name, create_binding(self.lua, guarded)?)
    }
}
