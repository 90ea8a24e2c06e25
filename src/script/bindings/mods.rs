//! The installed mods.

use mlua::{LuaSerdeExt, LuaString};

use super::Bindings;
use crate::files::Catalogue;
use crate::script::{faults, luajit};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    let without_nulls =
        mlua::serde::SerializeOptions::new().serialize_none_to_null(false).set_array_metatable(false);
    bindings
        .table
        .set("mod_options", bindings.lua.to_value_with(&bindings.shared.setup.mods, without_nulls)?)?;
    bindings.bind("find_mods", move |lua, shared, ()| {
        let setup = &shared.setup;
        let catalogue = match setup.mods.are_ignored || !shared.settings.borrow().mods_enabled {
            true => Catalogue::default(),
            false => {
                let players = (!setup.saves.is_in_memory).then(|| shared.data_folder()).flatten();
                let search_paths: Vec<_> = setup
                    .mods
                    .search_paths
                    .iter()
                    .cloned()
                    .chain(players.map(|own| own.join("mods")))
                    .collect();
                shared.watchdog_pause.during(|| Catalogue::find(&setup.files, &search_paths))
            }
        };
        lua.to_value_with(&catalogue, without_nulls)
    })?;
    bindings.bind("source_of", |_, shared, path: LuaString| {
        Ok(shared.setup.files.source_of(&path.to_string_lossy()))
    })?;
    bindings.bind("set_spare_memory", |lua, shared, bytes: usize| {
        shared.spare_bytes.set(bytes);
        shared.limit_memory(lua)
    })?;
    bindings.bind("retained_bytes", |_, shared, ()| Ok(shared.retained_bytes.get()))?;
    bindings.bind("take_mod_timeout", |_, shared, ()| {
        let limit = shared.settings.borrow().limits.script_time;
        Ok(luajit::take_mod_timeout().map(|stop| faults::timeout("one tick", limit, stop).message))
    })?;
    bindings.bind("force_cursor", |_, shared, is_forced: bool| {
        shared.is_cursor_forced.set(is_forced);
        shared.window_changed.set(true);
        Ok(())
    })?;
    bindings.bind("is_pointer_locked", |_, shared, ()| {
        Ok(shared.settings.borrow().pointer_locked && !shared.is_cursor_forced.get())
    })?;
    bindings.bind("request_merge", |_, shared, ()| {
        shared.mods_changed.set(true);
        Ok(())
    })
}
