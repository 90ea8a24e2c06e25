//! The part of the engine that is written in Lua, built into the binary.

use std::sync::OnceLock;

use mlua::{Function, Lua, Table};

/// Each module's name and source. build.rs lists the folder.
pub static MODULES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/prelude_modules.rs"));

/// Registers the two modules that Rust provides, loads the prelude, and returns the table of main/entry.lua.
pub fn load(lua: &Lua, bindings: Table, native: Table) -> mlua::Result<Table> {
    bindings.set("prelude_modules", Vec::from_iter(MODULES.iter().map(|(name, _)| *name)))?;
    let package: Table = lua.globals().get("package")?;
    let loaded: Table = package.get("loaded")?;
    loaded.set("bindings", bindings)?;
    loaded.set("native", native)?;

    let find = lua.create_function(|lua, wanted: String| {
        MODULES.iter().position(|(name, _)| *name == wanted).map(|index| compile(lua, index)).transpose()
    })?;
    // Keep the first loader, which finds LuaJIT's built-in modules, and replace those that search the disk.
    let loaders: Table = package.get("loaders")?;
    loaders.set(2, find)?;
    loaders.set(3, mlua::Nil)?;
    // main/entry.lua restarts the collector, with its own pacing.
    lua.gc_stop();
    lua.globals().get::<Function>("require")?.call("main/entry")
}

/// Fills the bytecode cache, so that parsing the prelude can overlap with opening the window.
pub fn precompile_prelude() {
    let lua = Lua::new();
    lua.gc_stop();
    // Errors are ignored here, since loading the module raises them again.
    (0..MODULES.len()).for_each(|index| _ = compile(&lua, index));
}

/// Caches the bytecode for the whole process: every test has its own VM, and parsing would be half of a small test's
/// cost.
fn compile(lua: &Lua, index: usize) -> mlua::Result<Function> {
    static BYTECODE: [OnceLock<Vec<u8>>; MODULES.len()] = [const { OnceLock::new() }; MODULES.len()];
    let (name, source) = &MODULES[index];
    let name_in_lua = format!("=moonstage:{name}");
    if let Some(bytecode) = BYTECODE[index].get() {
        return lua.load(bytecode).set_name(name_in_lua).into_function();
    }
    let function = lua.load(*source).set_name(name_in_lua).into_function()?;
    BYTECODE[index].get_or_init(|| function.dump(false));
    Ok(function)
}
