//! The part of the engine that is written in Lua, built into the binary.

use mlua::{Lua, Table};

/// What the names of its chunks start with. Tracebacks leave such frames out.
pub const CHUNK_PREFIX: &str = "moonstage:";

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("lua/", $name, ".lua")))),*] };
}

const MODULES: &[(&str, &str)] = &modules![
    "actions",
    "api",
    "camera",
    "check",
    "classes",
    "controls",
    "digest",
    "director",
    "entity",
    "errors",
    "events",
    "expect",
    "gestures",
    "handle",
    "hooks",
    "images",
    "input",
    "layers",
    "modifiers",
    "modules",
    "opaque",
    "ordered",
    "pads",
    "pointer",
    "preload",
    "properties",
    "route",
    "runs",
    "sandbox",
    "scenes",
    "shapes",
    "sprite",
    "stack",
    "store",
    "test_input",
    "testing",
    "text",
    "transition",
    "update",
    "utf8",
    "window"
];

/// Loads the prelude over the two modules that Rust provides, and returns hooks.lua's table.
pub fn load(lua: &Lua, host: Table, native: Table) -> mlua::Result<Table> {
    let package: Table = lua.globals().get("package")?;
    let loaded: Table = package.get("loaded")?;
    loaded.set("host", host)?;
    loaded.set("native", native)?;

    let find = lua.create_function(|lua, wanted: String| {
        let found = MODULES.iter().find(|(name, _)| *name == wanted);
        found
            .map(|(name, source)| {
                lua.load(*source).set_name(format!("={CHUNK_PREFIX}{name}")).into_function()
            })
            .transpose()
    })?;
    // After LuaJIT's own modules, and in place of the loaders that search the disk.
    let loaders: Table = package.get("loaders")?;
    loaders.set(2, find)?;
    loaders.set(3, mlua::Nil)?;
    lua.globals().get::<mlua::Function>("require")?.call("hooks")
}
