//! Output, quitting, suggestions and settings.

use std::time::Duration;

use mlua::{IntoLua, LuaSerdeExt, LuaString, Value};

use super::Host;
use crate::files::SettingValue;
use crate::report::{did_you_mean, print_line, say, slip_for};

pub fn install(host: &Host) -> mlua::Result<()> {
    host.bind("print", |_, _, line: LuaString| {
        print_line(&line.as_bytes());
        Ok(())
    })?;
    host.bind("warn", |_, _, message: LuaString| {
        say(format!("warning: {}", message.display()));
        Ok(())
    })?;
    host.bind("quit", |_, shared, code: u8| {
        shared.exit_code.set(Some(code));
        Ok(())
    })?;
    host.bind("did_you_mean", |_, _, (name, known): (LuaString, Vec<LuaString>)| {
        Ok(did_you_mean(&name.to_string_lossy(), known.iter().map(LuaString::to_string_lossy)))
    })?;
    host.bind("slip_for", |_, _, (name, known): (LuaString, Vec<String>)| {
        Ok(slip_for(&name.to_string_lossy(), known))
    })?;
    host.bind("toast", |_, shared, (text, seconds): (LuaString, f64)| {
        shared.toasts.borrow_mut().push((text.to_string_lossy(), Duration::from_secs_f64(seconds)));
        Ok(())
    })?;
    host.bind("set_text_input", |_, shared, area: Option<[f64; 4]>| {
        shared.text_input.set(area);
        shared.window_changed.set(true);
        Ok(())
    })?;
    host.bind("set_setting", |_, shared, (name, value): (String, Value)| {
        let mut settings = shared.settings.borrow_mut();
        let before = settings.clone();
        let problem = settings.set_from_script(&name, &setting_value(value)).err();
        shared.window_changed.set(shared.window_changed.get() || *settings != before);
        Ok(problem)
    })?;
    host.bind("setting", |lua, shared, name: String| {
        let (settings, surface) = (shared.settings.borrow(), shared.world.borrow().surface());
        match name.as_str() {
            "title" => settings.title.as_str().into_lua(lua),
            "cursor" => settings.cursor.into_lua(lua),
            "fullscreen" => settings.fullscreen.into_lua(lua),
            "vsync" => settings.vsync.into_lua(lua),
            "max_fps" => settings.max_fps.into_lua(lua),
            "multisampling" => settings.multisampling.into_lua(lua),
            "dead_zone" => settings.dead_zone.into_lua(lua),
            "bindings" => lua.to_value(&settings.bindings),
            "width" => surface.size.x.into_lua(lua),
            "height" => surface.size.y.into_lua(lua),
            "density" => surface.density.into_lua(lua),
            _ => Ok(Value::Nil),
        }
    })
}

pub fn setting_value(value: Value) -> SettingValue {
    match value {
        Value::Boolean(flag) => SettingValue::Flag(flag),
        Value::Integer(number) => SettingValue::Number(number as f64),
        Value::Number(number) => SettingValue::Number(number),
        Value::String(text) => SettingValue::Text(text.to_string_lossy()),
        Value::Nil => SettingValue::Other("nil".to_owned()),
        other => SettingValue::Other(format!("a {}", other.type_name())),
    }
}
