//! The settings that `engine_options()` and runtime.toml share, under the same names.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Deserialize;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::{GameFiles, ReadError};
use crate::report::{Fault, did_you_mean, lookalike_note, one_of};

const SETTINGS_FILE: &str = "runtime.toml";

/// The newest version of the Lua API.
const API: u32 = 1;
const SIDE: RangeInclusive<u32> = 1..=8192;
const SECTIONS: [&str; 4] = ["window", "engine", "limits", "mods"];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub title: String,
    pub width: u32,
    pub height: u32,
    window_width: Option<u32>,
    window_height: Option<u32>,
    pub scaling: Scaling,
    pub fullscreen: bool,
    pub resizable: bool,
    pub vsync: bool,
    pub backend: Backend,
    pub tick_rate: f64,
    pub id: Option<String>,
    pub api: u32,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// How long one tick, or one step of the lifecycle, may keep a script running.
    pub script_time: Duration,
    pub memory_mb: u32,
    pub entities: u32,
}

/// How the view is placed in a window of another size.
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

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "Moonstage".to_owned(),
            width: 800,
            height: 600,
            window_width: None,
            window_height: None,
            scaling: Scaling::Fit,
            fullscreen: false,
            resizable: true,
            vsync: true,
            backend: Backend::Auto,
            tick_rate: 60.0,
            id: None,
            api: 1,
            limits: Limits { script_time: Duration::from_secs(5), memory_mb: 1024, entities: 2_000_000 },
        }
    }
}

struct Key {
    section: &'static str,
    name: &'static str,
    /// Stores the value, or says what it must be.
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
    key("window", "scaling", |s, v| v.choice(&Scaling::NAMED).map(|v| s.scaling = v)),
    key("window", "fullscreen", |s, v| v.flag().map(|v| s.fullscreen = v)),
    key("window", "resizable", |s, v| v.flag().map(|v| s.resizable = v)),
    key("window", "vsync", |s, v| v.flag().map(|v| s.vsync = v)),
    key("window", "backend", |s, v| v.choice(&Backend::NAMED).map(|v| s.backend = v)),
    key("engine", "tick_rate", |s, v| v.number(1.0..=1000.0).map(|v| s.tick_rate = v)),
    key("engine", "id", |s, v| v.folder_name().map(|v| s.id = Some(v))),
    key("engine", "api", |s, v| {
        let newest = |_| format!("{API}, the newest API that this release has");
        v.whole(1..=API).map(|v| s.api = v).map_err(newest)
    }),
    key("limits", "script_seconds", |s, v| {
        v.number(0.05..=86_400.0).map(|v| s.limits.script_time = Duration::from_secs_f64(v))
    }),
    key("limits", "memory_mb", |s, v| v.whole(16..=65_536).map(|v| s.limits.memory_mb = v)),
    key("limits", "entities", |s, v| v.whole(16..=16_000_000).map(|v| s.limits.entities = v)),
];

impl Key {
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

    pub fn window_size(&self) -> (u32, u32) {
        (self.window_width.unwrap_or(self.width), self.window_height.unwrap_or(self.height))
    }

    /// The names that `engine_options()` may use.
    pub fn script_keys() -> impl Iterator<Item = &'static str> {
        KEYS.iter().filter(|key| key.section != "limits").map(|key| key.name)
    }

    /// Applies one key from `engine_options()`.
    pub fn set_from_script(&mut self, name: &str, value: &SettingValue) -> Result<(), String> {
        match Key::named(name) {
            Some(key) if key.section != "limits" => key.apply(self, value),
            None if !SECTIONS.contains(&name) => {
                Err(format!("there is no option \"{name}\"{}", did_you_mean(name, Self::script_keys())))
            }
            None if matches!(name, "window" | "engine") => {
                Err(format!("options are not grouped here; move the keys of \"{name}\" up one level"))
            }
            _ => Err(format!("scripts cannot set \"{name}\"; it belongs in {SETTINGS_FILE}")),
        }
    }

    /// Applies runtime.toml, if the game has one.
    pub fn apply_file(&mut self, files: &GameFiles) -> Result<(), Fault> {
        let bytes = match files.read_text(SETTINGS_FILE) {
            Ok(bytes) => bytes,
            Err(ReadError::Missing { near: Some(near) }) if near.eq_ignore_ascii_case(SETTINGS_FILE) => {
                return Err(Fault::new(format!("rename {near} to {SETTINGS_FILE}: letter case matters")));
            }
            Err(ReadError::Missing { .. }) => return Ok(()),
            Err(error) => return Err(Fault::new(error.explain(SETTINGS_FILE))),
        };
        let applied = match str::from_utf8(&bytes) {
            // TOML knows no line that ends in a lone CR.
            Ok(text) if !text.contains('\n') => self.apply_toml(&text.replace('\r', "\n")),
            Ok(text) => self.apply_toml(text),
            Err(error) => Err((error.valid_up_to(), "this is not UTF-8; save the file as UTF-8".to_owned())),
        };
        applied.map_err(|(offset, problem)| {
            let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
            let line = 1 + bytes.iter().take(offset).filter(|byte| **byte == line_end).count();
            Fault::new(format!("{SETTINGS_FILE}:{line}: {problem}"))
        })
    }

    /// An error is the byte where the problem lies, and its description.
    fn apply_toml(&mut self, text: &str) -> Result<(), (usize, String)> {
        let document = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
            let line: String = text[start..].lines().next().unwrap_or_default().chars().take(100).collect();
            (offset, format!("{}, in `{}`{}", error.message(), line.trim(), lookalike_note(&line)))
        })?;
        for (section, table) in document.get_ref() {
            let (offset, section) = (section.span().start, section.get_ref().as_ref());
            let table = match (table.get_ref(), Key::named(section)) {
                (DeValue::Table(table), _) if SECTIONS.contains(&section) => table,
                (_, Some(key)) => return Err((offset, format!("{section} belongs under [{}]", key.section))),
                _ => {
                    let sections = "the sections are [window], [engine], [limits] and [mods]";
                    let hint = did_you_mean(section, SECTIONS);
                    return Err((offset, format!("\"{section}\" is not a section{hint}; {sections}")));
                }
            };
            for (name, value) in table {
                let value = SettingValue::deserialize(ValueDeserializer::from(value.clone()))
                    .unwrap_or_else(|_| SettingValue::Other(text[value.span()].to_owned()));
                self.set_from_file(section, name.get_ref(), &value)
                    .map_err(|problem| (name.span().start, problem))?;
            }
        }
        Ok(())
    }

    fn set_from_file(&mut self, section: &str, name: &str, value: &SettingValue) -> Result<(), String> {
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

/// A value as Lua or TOML gave it.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum SettingValue {
    Flag(bool),
    Number(f64),
    Text(String),
    /// The description of something that no setting takes.
    #[serde(skip)]
    Other(String),
}

impl SettingValue {
    fn flag(&self) -> Result<bool, String> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            _ => Err("true or false".to_owned()),
        }
    }

    fn number(&self, range: RangeInclusive<f64>) -> Result<f64, String> {
        match self {
            Self::Number(number) if range.contains(number) => Ok(*number),
            _ => Err(format!("a number from {} to {}", range.start(), range.end())),
        }
    }

    fn whole(&self, range: RangeInclusive<u32>) -> Result<u32, String> {
        match *self {
            Self::Number(n) if f64::from(n as u32) == n && range.contains(&(n as u32)) => Ok(n as u32),
            _ => Err(format!("a whole number from {} to {}", range.start(), range.end())),
        }
    }

    fn text(&self) -> Result<String, String> {
        match self {
            Self::Text(text) if !text.contains('\0') && text.len() <= 1000 => Ok(text.clone()),
            Self::Text(_) => Err("text of at most 1000 bytes, none of them zero".to_owned()),
            _ => Err("text in quotes".to_owned()),
        }
    }

    fn folder_name(&self) -> Result<String, String> {
        let allowed = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.' | ' ');
        let fits = |name: &String| name.starts_with(char::is_alphanumeric) && name.chars().all(allowed);
        self.text().ok().filter(fits).ok_or_else(|| {
            "a folder name: a letter or digit, then letters, digits, spaces, \"_\", \"-\" and \".\""
                .to_owned()
        })
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, String> {
        let chosen = choices.iter().find(|(name, _)| matches!(self, Self::Text(text) if text == name));
        chosen.map(|(_, choice)| *choice).ok_or_else(|| one_of(choices.iter().map(|(name, _)| name)))
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{:?}", text.chars().take(60).collect::<String>()),
            Self::Other(description) => write!(f, "{description:.60}"),
        }
    }
}
