//! The settings that `engine_options()` and runtime.toml share, under the same names.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::{GameFiles, ReadError, SettingValue, decode_text, with_line_feeds};
use crate::report::{Fault, did_you_mean, lookalike_note};
use crate::system::TIME_ALLOWANCE;

pub const SETTINGS_FILE: &str = "runtime.toml";

/// The newest version of the Lua API.
pub(super) const API: u32 = 1;
const SIDE: RangeInclusive<u32> = 1..=8192;
const SECTIONS: [&str; 8] = ["window", "engine", "text", "network", "limits", "mods", "actions", "axes"];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub title: String,
    pub width: u32,
    pub height: u32,
    window_width: Option<u32>,
    window_height: Option<u32>,
    /// Counted from 1.
    pub monitor: Option<u32>,
    /// How often scripts have asked for a size, and for a monitor. The player may have changed either in between, so
    /// the same wish counts again.
    pub placement_requests: [u32; 2],
    pub scaling: Scaling,
    pub fullscreen: bool,
    pub resizable: bool,
    pub vsync: bool,
    pub backend: Backend,
    pub orientation: Orientation,
    /// A path under assets/.
    pub icon: Option<String>,
    pub cursor: &'static str,
    pub pointer_locked: bool,
    /// 0 for no cap.
    pub max_fps: u32,
    pub multisampling: u32,
    pub dithering: bool,
    pub pause_when_minimized: bool,
    pub dead_zone: f64,
    pub sound: bool,
    pub music: bool,
    /// The input bindings from [actions] and [axes]. The prelude validates the control names in them.
    pub bindings: Vec<Binding>,
    /// The default font and its fallbacks, as paths under assets/.
    pub font: Vec<String>,
    pub font_filter: &'static str,
    /// The language that the game is written in, which the others fall back on.
    pub language: String,
    pub hosts: Vec<String>,
    pub tick_rate: f64,
    pub id: Option<String>,
    pub api: u32,
    pub limits: Limits,
    pub mods_enabled: bool,
    /// The mods that are off until the player switches them on.
    pub mods_disabled: Vec<String>,
    /// The text of runtime.toml.
    pub source: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The time limit for scripts in one tick, or in one step of the lifecycle.
    pub script_time: Duration,
    pub memory_mb: u32,
    pub entities: u32,
    pub mod_entities: u32,
}

/// How the view is scaled to a window of another size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    Fit,
    Fill,
    Stretch,
    Expand,
    Integer,
    None,
}

impl Scaling {
    pub const NAMED: [(&str, Self); 6] = [
        ("fit", Self::Fit),
        ("fill", Self::Fill),
        ("stretch", Self::Stretch),
        ("expand", Self::Expand),
        ("integer", Self::Integer),
        ("none", Self::None),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backend {
    Auto,
    Gl,
    Vulkan,
    Metal,
    Dx12,
}

impl Backend {
    pub const NAMED: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("gl", Self::Gl),
        ("vulkan", Self::Vulkan),
        ("metal", Self::Metal),
        ("dx12", Self::Dx12),
    ];
}

/// Which side of the window is the longer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    Any,
    Landscape,
    Portrait,
}

impl Orientation {
    pub const NAMED: [(&str, Self); 3] =
        [("any", Self::Any), ("landscape", Self::Landscape), ("portrait", Self::Portrait)];
}

/// Except for "hidden", these are the CSS cursor names, with "_" in place of "-".
pub const CURSORS: [&str; 10] =
    ["default", "hidden", "pointer", "text", "crosshair", "move", "grab", "grabbing", "wait", "not_allowed"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Binding {
    is_axis: bool,
    name: String,
    sources: toml::Value,
    /// Its file and line, formatted as the prefix of an error message.
    place: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "Moonstage".to_owned(),
            width: 800,
            height: 600,
            window_width: None,
            window_height: None,
            monitor: None,
            placement_requests: [0; 2],
            scaling: Scaling::Fit,
            fullscreen: false,
            resizable: true,
            vsync: true,
            backend: Backend::Auto,
            orientation: Orientation::Any,
            icon: None,
            cursor: CURSORS[0],
            pointer_locked: false,
            max_fps: 0,
            multisampling: 1,
            dithering: false,
            pause_when_minimized: true,
            dead_zone: 0.2,
            sound: true,
            music: true,
            bindings: Vec::new(),
            font: Vec::new(),
            font_filter: "linear",
            language: "en".to_owned(),
            hosts: Vec::new(),
            tick_rate: 60.0,
            id: None,
            api: 1,
            limits: Limits {
                script_time: Duration::from_secs(5) * TIME_ALLOWANCE,
                memory_mb: 1024,
                entities: 2_000_000,
                mod_entities: 100_000,
            },
            mods_enabled: true,
            mods_disabled: Vec::new(),
            source: Arc::default(),
        }
    }
}

struct Key {
    section: &'static str,
    name: &'static str,
    /// Stores the value, or returns a description of what was expected.
    set: fn(&mut Settings, &SettingValue) -> Result<(), String>,
}

const fn key(
    section: &'static str,
    name: &'static str,
    set: fn(&mut Settings, &SettingValue) -> Result<(), String>,
) -> Key {
    Key { section, name, set }
}

const KEYS: &[Key] = &[
    key("window", "title", |s, v| v.text().map(|v| s.title = v)),
    key("window", "width", |s, v| v.whole(SIDE).map(|v| s.width = v)),
    key("window", "height", |s, v| v.whole(SIDE).map(|v| s.height = v)),
    key("window", "window_width", |s, v| v.whole(SIDE).map(|v| s.window_width = Some(v))),
    key("window", "window_height", |s, v| v.whole(SIDE).map(|v| s.window_height = Some(v))),
    key("window", "monitor", |s, v| v.whole(1..=64).map(|v| s.monitor = Some(v))),
    key("window", "scaling", |s, v| v.choice(&Scaling::NAMED).map(|v| s.scaling = v)),
    key("window", "fullscreen", |s, v| v.flag().map(|v| s.fullscreen = v)),
    key("window", "resizable", |s, v| v.flag().map(|v| s.resizable = v)),
    key("window", "vsync", |s, v| v.flag().map(|v| s.vsync = v)),
    key("window", "backend", |s, v| v.choice(&Backend::NAMED).map(|v| s.backend = v)),
    key("window", "orientation", |s, v| v.choice(&Orientation::NAMED).map(|v| s.orientation = v)),
    key("window", "icon", |s, v| v.text().map(|v| s.icon = Some(v))),
    key("window", "cursor", |s, v| v.choice(&CURSORS.map(|name| (name, name))).map(|v| s.cursor = v)),
    key("window", "pointer_locked", |s, v| v.flag().map(|v| s.pointer_locked = v)),
    key("window", "max_fps", |s, v| v.whole(0..=1000).map(|v| s.max_fps = v)),
    key("window", "multisampling", |s, v| v.whole(0..=16).map(|v| s.multisampling = v)),
    key("window", "dithering", |s, v| v.flag().map(|v| s.dithering = v)),
    key("engine", "pause_when_minimized", |s, v| v.flag().map(|v| s.pause_when_minimized = v)),
    key("engine", "dead_zone", |s, v| v.number(0.0..=0.9).map(|v| s.dead_zone = v)),
    key("engine", "sound", |s, v| v.flag().map(|v| s.sound = v)),
    key("engine", "music", |s, v| v.flag().map(|v| s.music = v)),
    key("engine", "tick_rate", |s, v| v.number(1.0..=1000.0).map(|v| s.tick_rate = v)),
    key("engine", "id", |s, v| v.folder_name().map(|v| s.id = Some(v))),
    key("engine", "api", |s, v| {
        let newest = |_| format!("{API}, the newest API that this release has");
        v.whole(1..=API).map(|v| s.api = v).map_err(newest)
    }),
    key("text", "font", |s, v| v.paths(9).map(|v| s.font = v)),
    key("text", "font_filter", |s, v| {
        v.choice(&["linear", "nearest"].map(|name| (name, name))).map(|v| s.font_filter = v)
    }),
    key("text", "language", |s, v| v.language().map(|v| s.language = v)),
    key("network", "hosts", |s, v| v.hosts().map(|v| s.hosts = v)),
    key("limits", "script_seconds", |s, v| {
        v.number(0.05..=86_400.0).map(|v| s.limits.script_time = Duration::from_secs_f64(v) * TIME_ALLOWANCE)
    }),
    key("limits", "memory_mb", |s, v| v.whole(16..=65_536).map(|v| s.limits.memory_mb = v)),
    key("limits", "entities", |s, v| v.whole(16..=16_000_000).map(|v| s.limits.entities = v)),
    key("limits", "mod_entities", |s, v| v.whole(1..=16_000_000).map(|v| s.limits.mod_entities = v)),
    key("mods", "enabled", |s, v| v.flag().map(|v| s.mods_enabled = v)),
    key("mods", "disabled", |s, v| v.texts().map(|v| s.mods_disabled = v)),
];

impl Key {
    fn is_for_scripts(&self) -> bool {
        matches!(self.section, "window" | "engine" | "text")
    }

    fn named(name: &str) -> Option<&'static Key> {
        KEYS.iter().find(|key| key.name == name)
    }

    fn apply(&self, settings: &mut Settings, value: &SettingValue) -> Result<(), String> {
        (self.set)(settings, value).map_err(|wanted| format!("{} must be {wanted}, not {value}", self.name))
    }
}

impl Settings {
    /// The defaults, for a window that has only an error to show.
    pub fn with_backend(backend: Option<Backend>) -> Self {
        Self { backend: backend.unwrap_or(Backend::Auto), ..Self::default() }
    }

    /// A three-way merge: copies from `new` each field that differs from `old`, and keeps the rest.
    pub fn merge(&mut self, old: &Self, new: &Self) {
        macro_rules! merge {
            ($($field:ident),*) => {
                // The destructuring is exhaustive, so a field that is missing from the list fails to compile.
                let Self { $($field),* } = new.clone();
                $(if $field != old.$field { self.$field = $field })*
            };
        }
        merge!(
            title,
            width,
            height,
            window_width,
            window_height,
            monitor,
            placement_requests,
            pointer_locked,
            font,
            font_filter,
            language,
            hosts,
            scaling,
            fullscreen,
            resizable,
            vsync,
            backend,
            orientation,
            icon,
            cursor,
            max_fps,
            multisampling,
            dithering,
            pause_when_minimized,
            dead_zone,
            sound,
            music,
            bindings,
            tick_rate,
            id,
            api,
            limits,
            mods_enabled,
            mods_disabled,
            source
        );
    }

    pub fn window_size(&self) -> (u32, u32) {
        let (width, height) =
            (self.window_width.unwrap_or(self.width), self.window_height.unwrap_or(self.height));
        match self.orientation {
            Orientation::Any => (width, height),
            Orientation::Landscape => (width.max(height), width.min(height)),
            Orientation::Portrait => (width.min(height), width.max(height)),
        }
    }

    /// The names that `engine_options()` may use.
    pub fn script_keys() -> impl Iterator<Item = &'static str> {
        KEYS.iter().filter(|key| key.is_for_scripts()).map(|key| key.name)
    }

    /// Applies one key from `engine_options()`.
    pub fn set_from_script(&mut self, name: &str, value: &SettingValue) -> Result<(), String> {
        match Key::named(name) {
            Some(key) if key.is_for_scripts() => key.apply(self, value),
            None if !SECTIONS.contains(&name) => {
                Err(format!("there is no option \"{name}\"{}", did_you_mean(name, Self::script_keys())))
            }
            None if matches!(name, "window" | "engine" | "text") => {
                Err(format!("options are not grouped here; move the keys of \"{name}\" up one level"))
            }
            None if matches!(name, "actions" | "axes") => {
                Err(format!("scripts set {name} with ms.input.bind and bind_axis"))
            }
            _ => Err(format!("scripts cannot set \"{name}\"; it belongs in {SETTINGS_FILE}")),
        }
    }

    /// The defaults, overridden by runtime.toml if the game has one.
    pub fn read(files: &GameFiles) -> Result<Self, Fault> {
        Self::from_source(match files.read(SETTINGS_FILE) {
            Ok(bytes) => decode_text(&bytes)
                .map_err(|not_text| Fault::new(format!("{SETTINGS_FILE}:{not_text}")))?
                .into(),
            Err(ReadError::Missing { near: Some(near) }) if near.eq_ignore_ascii_case(SETTINGS_FILE) => {
                return Err(Fault::new(format!("rename {near} to {SETTINGS_FILE}: letter case matters")));
            }
            Err(ReadError::Missing { .. }) => Arc::default(),
            Err(error) => return Err(Fault::new(error.explain(SETTINGS_FILE))),
        })
    }

    pub fn from_source(source: Arc<str>) -> Result<Self, Fault> {
        let mut settings = Self { source, ..Self::default() };
        settings.apply_source().map(|()| settings)
    }

    /// Applies runtime.toml over whatever has been set.
    pub fn apply_source(&mut self) -> Result<(), Fault> {
        let text = with_line_feeds(&self.source);
        self.apply_toml(&text).map_err(|(offset, problem)| {
            let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
            Fault::new(format!("{SETTINGS_FILE}:{line}: {problem}"))
        })
    }

    /// An error holds the byte offset of the problem, and its description.
    fn apply_toml(&mut self, text: &str) -> Result<(), (usize, String)> {
        let document = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
            let line: String = text[start..].lines().next().unwrap_or_default().chars().take(100).collect();
            (offset, format!("{}, in `{}`{}", error.message(), line.trim(), lookalike_note(&line)))
        })?;
        self.bindings.clear();
        let line_starts: Vec<usize> =
            std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        for (section, table) in document.get_ref() {
            let (offset, section) = (section.span().start, section.get_ref().as_ref());
            let table = match (table.get_ref(), Key::named(section)) {
                (DeValue::Table(table), _) if SECTIONS.contains(&section) => table,
                (_, Some(key)) => return Err((offset, format!("{section} belongs under [{}]", key.section))),
                _ => {
                    let sections = "the sections are [window], [engine], [text], [network], [actions], [axes], [limits] and [mods]";
                    let hint = did_you_mean(section, SECTIONS);
                    return Err((offset, format!("\"{section}\" is not a section{hint}; {sections}")));
                }
            };
            for (name, value) in table {
                if matches!(section, "actions" | "axes") {
                    let start = name.span().start;
                    let sources = toml::Value::deserialize(ValueDeserializer::from(value.clone()))
                        .map_err(|error| (start, error.to_string()))?;
                    let place =
                        format!("{SETTINGS_FILE}:{}: ", line_starts.partition_point(|&line| line <= start));
                    self.bindings.push(Binding {
                        is_axis: section == "axes",
                        name: name.get_ref().to_string(),
                        sources,
                        place,
                    });
                    continue;
                }
                let value = SettingValue::deserialize(ValueDeserializer::from(value.clone()))
                    .unwrap_or_else(|_| SettingValue::Other(text[value.span()].to_owned()));
                self.set_from_file(section, name.get_ref(), &value)
                    .map_err(|problem| (name.span().start, problem))?;
            }
        }
        Ok(())
    }

    pub(super) fn set_from_file(
        &mut self,
        section: &str,
        name: &str,
        value: &SettingValue,
    ) -> Result<(), String> {
        match Key::named(name) {
            Some(key) if key.section == section => key.apply(self, value),
            Some(key) => Err(format!("{name} belongs under [{}], not [{section}]", key.section)),
            None => {
                let hint = did_you_mean(name, KEYS.iter().map(|key| key.name));
                Err(format!("[{section}] has no key \"{name}\"{hint}"))
            }
        }
    }
}
