//! The installed mods.

use mlua::{LuaSerdeExt, LuaString};

use super::Host;
use crate::files::Catalogue;
use crate::script::{faults, raw};

pub fn install(host: &Host) -> mlua::Result<()> {
    let without_nulls =
        mlua::serde::SerializeOptions::new().serialize_none_to_null(false).set_array_metatable(false);
    host.table.set("mod_options", host.lua.to_value_with(&host.shared.setup.mods, without_nulls)?)?;
    host.bind("find_mods", move |lua, shared, ()| {
        let setup = &shared.setup;
        let catalogue = match setup.mods.are_ignored || !shared.settings.borrow().mods_enabled {
            true => Catalogue::default(),
            false => {
                let players = (!setup.saves.is_in_memory).then(|| shared.data_folder()).flatten();
                let places: Vec<_> =
                    setup.mods.places.iter().cloned().chain(players.map(|own| own.join("mods"))).collect();
                shared.excuse.during(|| Catalogue::find(&setup.files, &places))
            }
        };
        lua.to_value_with(&catalogue, without_nulls)
    })?;
    host.bind("source_of", |_, shared, path: LuaString| {
        Ok(shared.setup.files.source_of(&path.to_string_lossy()))
    })?;
    host.bind("lift_memory_limit", |lua, _, ()| lua.set_memory_limit(0).map(drop))?;
    host.bind("take_pardon", |_, shared, ()| {
        let limit = shared.settings.borrow().limits.script_time;
        Ok(raw::take_pardon().map(|traceback| faults::timeout("one tick", limit, &traceback).to_string()))
    })?;
    host.bind("ask_for_merge", |_, shared, ()| {
        shared.mods_changed.set(true);
        Ok(())
    })
}
