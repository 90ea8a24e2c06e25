//! Addresses and payloads for the prelude's network layer. Nothing here sends anything: see script/outside.rs.

use mlua::{BString, IntoLuaMulti, LuaSerdeExt, LuaString, Value};
use url::{Url, form_urlencoded};

use super::Bindings;
use crate::files::hosts::Hosts;
use crate::platform::network::Payload;
use crate::script::plain_data::from_value;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    // Returns the address in its usual spelling, its scheme, and the entry among the hosts that allows it; or nil and a
    // message.
    bindings.bind("parse_url", |lua, _, text: LuaString| match Url::parse(&text.to_string_lossy()) {
        Err(error) => (mlua::Nil, error.to_string()).into_lua_multi(lua),
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            (mlua::Nil, "it has a user's name or a password; send those in a header").into_lua_multi(lua)
        }
        Ok(url) => (url.as_str(), url.scheme(), Hosts::entry_for(&url)).into_lua_multi(lua),
    })?;
    bindings.bind("allows_url", |_, _, (hosts, url): (Vec<String>, String)| {
        Ok(Hosts::parse(&hosts)
            .ok()
            .zip(Url::parse(&url).ok())
            .is_some_and(|(hosts, url)| hosts.allows(&url)))
    })?;
    bindings.bind("percent_encode", |_, _, text: BString| {
        Ok(String::from_iter(form_urlencoded::byte_serialize(&text)))
    })?;
    bindings
        .bind("decode_form", |lua, _, text: BString| lua.create_table_from(form_urlencoded::parse(&text)))?;
    bindings.bind("payload_of", |lua, _, bytes: BString| lua.to_value(&Payload::from(Vec::from(bytes))))?;
    bindings.bind("bytes_of_payload", |lua, _, payload: Value| {
        lua.create_string(from_value::<Payload>(payload)?.into_bytes())
    })
}
