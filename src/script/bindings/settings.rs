//! Reading and changing settings, for `engine_options()` and `ms.window`.

use std::sync::Arc;

use mlua::{IntoLua, LuaSerdeExt, LuaString, Table, Value};

use super::Bindings;
use crate::assets::load_icon;
use crate::files::{SettingValue, Settings};
use crate::script::Shared;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.bind("apply_options", |_, shared, (options, place): (Table, LuaString)| {
        Ok(apply_options(shared, options, &place.to_string_lossy()).err())
    })?;
    bindings.bind("load_window_icon", |_, shared, owner: String| {
        Ok(load_window_icon(shared, &shared.settings.borrow(), &owner).err())
    })?;
    bindings.bind("apply_first_surface", |_, shared, ()| {
        shared.apply_settings_to_world(shared.first_surface.get());
        Ok(())
    })?;
    bindings.bind("set_setting", |_, shared, (name, value): (String, Value)| {
        let mut settings = shared.settings.borrow_mut();
        let before = settings.clone();
        let problem = settings.set_from_script(&name, &setting_value(value)).err();
        shared.window_changed.set(shared.window_changed.get() || *settings != before);
        Ok(problem)
    })?;
    bindings.bind("setting", |lua, shared, name: String| {
        let (settings, surface) = (shared.settings.borrow(), shared.world.borrow().surface());
        match name.as_str() {
            "title" => settings.title.as_str().into_lua(lua),
            "cursor" => settings.cursor.into_lua(lua),
            "pointer_locked" => settings.pointer_locked.into_lua(lua),
            "font" => settings.font.clone().into_lua(lua),
            "font_filter" => settings.font_filter.into_lua(lua),
            "language" => settings.language.as_str().into_lua(lua),
            "hosts" => settings.hosts.clone().into_lua(lua),
            "fullscreen" => settings.fullscreen.into_lua(lua),
            "vsync" => settings.vsync.into_lua(lua),
            "max_fps" => settings.max_fps.into_lua(lua),
            "multisampling" => settings.multisampling.into_lua(lua),
            "dead_zone" => settings.dead_zone.into_lua(lua),
            "bindings" => lua.to_value(&settings.bindings),
            "tick_rate" => settings.tick_rate.into_lua(lua),
            "memory_mb" => settings.limits.memory_mb.into_lua(lua),
            "entities" => settings.limits.entities.into_lua(lua),
            "mod_entities" => settings.limits.mod_entities.into_lua(lua),
            "mods_disabled" => settings.mods_disabled.clone().into_lua(lua),
            "sound" => settings.sound.into_lua(lua),
            "music" => settings.music.into_lua(lua),
            "width" => surface.size.x.into_lua(lua),
            "height" => surface.size.y.into_lua(lua),
            "density" => surface.density.into_lua(lua),
            _ => Ok(Value::Nil),
        }
    })
}

fn setting_value(value: Value) -> SettingValue {
    match value {
        Value::Boolean(flag) => SettingValue::Flag(flag),
        Value::Integer(number) => SettingValue::Number(number as f64),
        Value::Number(number) => SettingValue::Number(number),
        Value::String(text) => SettingValue::Text(text.to_string_lossy()),
        Value::Table(list) if list.raw_len() > 0 => (list.sequence_values().collect::<mlua::Result<_>>())
            .map_or_else(|_| SettingValue::Other("a table".to_owned()), SettingValue::Texts),
        Value::Nil => SettingValue::Other("nil".to_owned()),
        other => SettingValue::Other(format!("a {}", other.type_name())),
    }
}

fn apply_options(shared: &Shared, table: Table, place: &str) -> Result<(), String> {
    let describe = |key: Value| key.to_string().unwrap_or_else(|_| key.type_name().to_owned());
    let mut options: Vec<(String, Value)> =
        table.pairs().flatten().map(|(key, value)| (describe(key), value)).collect();
    options.sort_by(|a, b| a.0.cmp(&b.0));
    let settings = &mut *shared.settings.borrow_mut();
    for (name, value) in options {
        settings
            .set_from_script(&name, &setting_value(value))
            .map_err(|problem| format!("{place}{problem}"))?;
    }
    // runtime.toml was read earlier, for its limits. Apply it again, so that it overrides the script's options.
    settings.apply_source().map_err(|fault| fault.message)?;
    settings.backend = shared.setup.backend.unwrap_or(settings.backend);
    load_window_icon(shared, settings, "game")
}

/// `owner` is "game" or a mod's id.
fn load_window_icon(shared: &Shared, settings: &Settings, owner: &str) -> Result<(), String> {
    let read_icon =
        |name: &String| load_icon(&mut shared.library.borrow().reader(shared), &format!("{owner}:{name}"));
    let icon = settings.icon.as_ref().map(read_icon).transpose();
    shared.icon.set(icon.map_err(|problem| format!("the icon setting: {problem}"))?.map(Arc::new));
    Ok(())
}
