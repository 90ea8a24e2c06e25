//! What scripts do to the world outside the game, and what the host offers them of it.
//!
//! Scripts never act at once. The prelude queues each deed, and the engine takes the queue after a step. It carries the
//! deeds out only if the step is happening for the first time, so a replay, a rewind and a dry run do nothing.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use image::RgbaImage;
use mlua::{BString, FromLua, Lua, Table, Value};
use serde::Serialize;

use super::Script;
use crate::draw::Frame;
use crate::files::Backend;
use crate::files::hosts::Hosts;
use crate::platform::network::{Command, Request};
use crate::report::Fault;

/// Renders a frame at once. `None` if that is not possible.
pub type Photographer = Arc<dyn Fn(Frame, Backend) -> Option<RgbaImage> + Send + Sync>;

#[derive(Clone, Default)]
pub struct HostOptions {
    /// Stands in for the system's language.
    pub language: Option<String>,
    pub is_online: bool,
    /// Without one, the clipboard is the game's own, and links are not opened.
    pub has_window: bool,
    /// The window keeps it up to date.
    pub monitors: Arc<Mutex<Vec<Monitor>>>,
    pub photographer: Option<Photographer>,
}

#[derive(Clone, Serialize)]
pub struct Monitor {
    pub name: String,
    /// In logical pixels.
    pub width: u32,
    pub height: u32,
    pub density: f64,
    pub has_window: bool,
}

#[derive(PartialEq)]
pub struct CursorImage {
    pub picture: RgbaImage,
    /// The pixel that points.
    pub tip: [u16; 2],
}

#[derive(Clone, Copy)]
pub struct Rumble {
    pub device: usize,
    /// The strengths of the heavy motor and the light one, from 0 to 1.
    pub strengths: [f32; 2],
    pub length: Duration,
}

pub enum Deed {
    Network(u32, Command),
    Copy(String),
    OpenLink(String),
    Rumble(Rumble),
    Vibrate(Duration),
}

fn read_request(deed: &Table) -> mlua::Result<Request> {
    Ok(Request {
        method: deed.raw_get("method")?,
        url: deed.raw_get::<String>("url")?.parse().map_err(mlua::Error::runtime)?,
        headers: deed.raw_get::<BTreeMap<_, _>>("headers")?.into_iter().collect(),
        body: deed.raw_get::<BString>("body")?.into(),
        timeout: Duration::from_secs_f64(deed.raw_get("timeout")?),
        max_size: deed.raw_get("max_size")?,
        hosts: Hosts::parse(&deed.raw_get::<Vec<String>>("hosts")?).map_err(mlua::Error::runtime)?,
    })
}

/// core/outside.lua has the fields of each.
impl FromLua for Deed {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let deed = Table::from_lua(value, lua)?;
        let text = || deed.raw_get::<BString>("text");
        let command = match deed.raw_get::<String>("kind")?.as_str() {
            "copy" => return Ok(Self::Copy(text()?.to_string())),
            "link" => return Ok(Self::OpenLink(text()?.to_string())),
            "vibrate" => return Ok(Self::Vibrate(Duration::from_secs_f64(deed.raw_get("seconds")?))),
            "rumble" => {
                let (device, strengths) =
                    (deed.raw_get("device")?, [deed.raw_get("heavy")?, deed.raw_get("light")?]);
                let length = Duration::from_secs_f64(deed.raw_get("seconds")?);
                return Ok(Self::Rumble(Rumble { device, strengths, length }));
            }
            "open" => Command::Open(Box::new(read_request(&deed)?)),
            "send" => Command::Send { data: text()?.into(), is_binary: deed.raw_get("is_binary")? },
            "close" => Command::Close { code: deed.raw_get("code")?, reason: text()?.to_string() },
            _ => Command::Cancel,
        };
        Ok(Self::Network(deed.raw_get("id")?, command))
    }
}

impl Script {
    pub fn host(&self) -> &HostOptions {
        &self.shared.setup.host
    }

    /// What scripts have asked for since the last call. Nothing, unless it `is_live`.
    pub fn take_deeds(&self, is_live: bool) -> Result<Vec<Deed>, Fault> {
        self.call::<Option<_>>("take_deeds", is_live).map(Option::unwrap_or_default)
    }

    /// The ids of the requests and sockets that scripts are waiting on, each with whether its time-out has passed in
    /// ticks.
    pub fn open_connections(&self) -> Result<BTreeMap<u32, bool>, Fault> {
        self.call::<Option<_>>("open_connections", ()).map(Option::unwrap_or_default)
    }

    pub fn cursor_image(&self) -> Option<Arc<CursorImage>> {
        self.shared.cursor_image.borrow().clone()
    }
}
