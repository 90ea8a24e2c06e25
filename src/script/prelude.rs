//! The part of the engine that is written in Lua, built into the binary.

use std::sync::OnceLock;

use mlua::{Function, Lua, Table};

/// What the names of its chunks start with. Tracebacks leave such frames out.
pub const CHUNK_PREFIX: &str = "moonstage:";

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("lua/", $name, ".lua")))),*] };
}

const MODULES: &[(&str, &str)] = &modules![
    "actions",
    "api",
    "assets",
    "audio",
    "boot",
    "brush",
    "camera",
    "canvas",
    "check",
    "checker",
    "classes",
    "collector",
    "controls",
    "copy",
    "digest",
    "director",
    "effects",
    "embedded",
    "entity",
    "errors",
    "events",
    "expect",
    "fonts",
    "gestures",
    "grouping",
    "handle",
    "hooks",
    "images",
    "input",
    "inspector",
    "journal",
    "layers",
    "mesh",
    "modifiers",
    "mods/globals",
    "mods/loader",
    "mods/report",
    "mods/roster",
    "mods/switches",
    "mods/wrap",
    "modules",
    "opaque",
    "ordered",
    "ownership",
    "pads",
    "particles",
    "patterns",
    "physics/body",
    "physics/forms",
    "physics/joint",
    "physics/overlaps",
    "physics/space",
    "plain",
    "pointer",
    "preload",
    "profiler",
    "properties",
    "reload/activities",
    "reload/code",
    "reload/entities",
    "reload/history",
    "reload/lists",
    "reload/match",
    "reload/match_entities",
    "reload/matcher",
    "reload/merge",
    "reload/moment",
    "reload/objects",
    "reload/patch",
    "reload/sequence",
    "reload/survey",
    "reload/swaps",
    "reload/twins",
    "reload/upgrade",
    "reload/view",
    "route",
    "runs",
    "sandbox",
    "save",
    "scenes",
    "shapes",
    "sprite",
    "stack",
    "store",
    "test_input",
    "testing",
    "text",
    "tilemap",
    "transition",
    "ui/containers",
    "ui/controls",
    "ui/focus",
    "ui/layout",
    "ui/pin",
    "ui/text_field",
    "ui/theme",
    "ui/touch",
    "ui/widget",
    "update",
    "utf8",
    "voices",
    "window"
];

/// Loads the prelude over the two modules that Rust provides, and returns hooks.lua's table.
pub fn load(lua: &Lua, bindings: Table, native: Table) -> mlua::Result<Table> {
    let package: Table = lua.globals().get("package")?;
    let loaded: Table = package.get("loaded")?;
    loaded.set("host", bindings)?;
    loaded.set("native", native)?;

    let find = lua.create_function(|lua, wanted: String| {
        MODULES.iter().position(|(name, _)| *name == wanted).map(|index| compile(lua, index)).transpose()
    })?;
    // After LuaJIT's own modules, and in place of the loaders that search the disk.
    let loaders: Table = package.get("loaders")?;
    loaders.set(2, find)?;
    loaders.set(3, mlua::Nil)?;
    // hooks.lua starts the collector again, at its own pace.
    lua.gc_stop();
    lua.globals().get::<Function>("require")?.call("hooks")
}

/// Parses the whole prelude, so that a game that starts soon need not.
pub fn parse_ahead() {
    let lua = Lua::new();
    lua.gc_stop();
    // An error comes again when the module is loaded.
    (0..MODULES.len()).for_each(|index| _ = compile(&lua, index));
}

/// Every test has a VM of its own, and parsing would be half of what a small one costs.
fn compile(lua: &Lua, index: usize) -> mlua::Result<Function> {
    static BYTECODE: [OnceLock<Vec<u8>>; MODULES.len()] = [const { OnceLock::new() }; MODULES.len()];
    let (name, source) = &MODULES[index];
    let name_in_lua = format!("={CHUNK_PREFIX}{name}");
    if let Some(bytecode) = BYTECODE[index].get() {
        return lua.load(bytecode).set_name(name_in_lua).into_function();
    }
    let function = lua.load(*source).set_name(name_in_lua).into_function()?;
    BYTECODE[index].get_or_init(|| function.dump(false));
    Ok(function)
}
