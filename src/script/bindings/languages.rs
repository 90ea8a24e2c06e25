//! Language tags, and the strings of a language. Those never change once made, so a keyframe need not copy them.

use fluent_bundle::FluentArgs;
use mlua::{BString, IntoLuaMulti, LuaSerdeExt, LuaString, Table, UserDataRef, Value};

use super::Bindings;
use crate::assets::strings::{self, Strings};
use crate::files::canonical_tag;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    // Returns the tag in its usual spelling and whether it is written from right to left, or nil.
    bindings.bind("language_tag", |_, _, tag: LuaString| {
        let tag = canonical_tag(&tag.to_string_lossy());
        Ok((tag.clone(), tag.as_deref().is_some_and(strings::is_rtl)))
    })?;
    bindings.bind("negotiate_languages", |_, _, (wanted, available): (Vec<String>, Vec<String>)| {
        Ok(strings::negotiate(&wanted, &available))
    })?;
    // Returns the tags with spaces between, the player's favourite first.
    bindings.bind("system_languages", |_, shared, is_recorded: bool| {
        Ok(shared.external_text("languages", is_recorded, || match &shared.setup.host.language {
            Some(tag) => tag.clone(),
            None if shared.setup.saves.is_in_memory => String::new(),
            None => Vec::from_iter(sys_locale::get_locales().filter_map(|tag| canonical_tag(&tag))).join(" "),
        }))
    })?;
    // Returns the strings; or nil, the index of a file, a line and a message.
    bindings.bind("parse_strings", |lua, _, (tag, files): (String, Vec<BString>)| {
        let mut strings = Strings::new(&tag);
        for (index, file) in files.iter().enumerate() {
            if let Err((line, problem)) = strings.add_file(file) {
                return (mlua::Nil, index + 1, line, problem).into_lua_multi(lua);
            }
        }
        lua.create_any_userdata(strings)?.into_lua_multi(lua)
    })?;
    // Returns the text, or nil if there is no such message; and what is wrong in it.
    bindings.bind(
        "format_message",
        |_, _, (strings, id, values): (UserDataRef<Strings>, LuaString, Table)| {
            let mut arguments = FluentArgs::new();
            for pair in values.pairs::<String, Value>() {
                match pair? {
                    (name, Value::String(text)) => arguments.set(name, text.to_string_lossy()),
                    (name, Value::Integer(number)) => arguments.set(name, number),
                    (name, number) => arguments.set(name, number.as_f64()),
                }
            }
            Ok(strings
                .format(&id.to_string_lossy(), &arguments)
                .map_or((None, None), |(text, problem)| (Some(text), problem)))
        },
    )?;
    bindings
        .bind("outline_strings", |lua, _, file: LuaString| lua.to_value(&strings::outline(&file.as_bytes())))
}
