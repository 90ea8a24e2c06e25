//! The part of the engine that is written in Lua, built into the binary.

use std::sync::OnceLock;

use mlua::{Function, Lua, Table};

/// Each module's name and source. build.rs lists the folder.
pub const MODULES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/prelude_modules.rs"));

/// Loads the prelude over the two modules that Rust provides, and returns the table of main/entry.lua.
pub fn load(lua: &Lua, bindings: Table, native: Table) -> mlua::Result<Table> {
    bindings.set("prelude_modules", Vec::from_iter(MODULES.iter().map(|(name, _)| *name)))?;
    let package: Table = lua.globals().get("package")?;
    let loaded: Table = package.get("loaded")?;
    loaded.set("bindings", bindings)?;
    loaded.set("native", native)?;

    let find = lua.create_function(|lua, wanted: String| {
        MODULES.iter().position(|(name, _)| *name == wanted).map(|index| compile(lua, index)).transpose()
    })?;
    // After LuaJIT's own modules, and in place of the loaders that search the disk.
    let loaders: Table = package.get("loaders")?;
    loaders.set(2, find)?;
    loaders.set(3, mlua::Nil)?;
    // main/entry.lua starts the collector again, at its own pace.
    lua.gc_stop();
    lua.globals().get::<Function>("require")?.call("main/entry")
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
    let name_in_lua = format!("=moonstage:{name}");
    if let Some(bytecode) = BYTECODE[index].get() {
        return lua.load(bytecode).set_name(name_in_lua).into_function();
    }
    let function = lua.load(*source).set_name(name_in_lua).into_function()?;
    BYTECODE[index].get_or_init(|| function.dump(false));
    Ok(function)
}
