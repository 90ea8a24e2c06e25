//! Parses and validates a mod's manifest, mod.toml.

use std::collections::BTreeMap;

use semver::{Version, VersionReq};
use serde::Deserialize;
use toml::Spanned;

use super::setting::Setting;
use crate::files::settings::API;
use crate::files::{SettingValue, Settings, decode_text, with_line_feeds};
use crate::report::{did_you_mean, lookalike_note};

const MAX_BYTES: usize = 64 << 10;
const KEYS: [&str; 15] = [
    "id",
    "version",
    "api",
    "name",
    "description",
    "author",
    "authors",
    "license",
    "homepage",
    "depends",
    "optional",
    "conflicts",
    "settings",
    "window",
    "network",
];

pub type Ranges = BTreeMap<String, VersionReq>;

pub struct Manifest {
    pub id: String,
    pub version: Version,
    pub name: Option<String>,
    pub description: Option<String>,
    pub depends: Ranges,
    pub optional: Ranges,
    pub conflicts: Ranges,
    /// In the order in which they are written.
    pub settings: Vec<Setting>,
    /// Overrides the game's `[window]`.
    pub window: BTreeMap<String, toml::Value>,
    /// The hosts that it asks the player for.
    pub hosts: Vec<String>,
}

/// The manifest as deserialised, before validation.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RawManifest {
    id: Option<Spanned<String>>,
    version: Option<Spanned<String>>,
    api: Option<Spanned<i64>>,
    name: Option<String>,
    description: Option<String>,
    depends: BTreeMap<String, Spanned<String>>,
    optional: BTreeMap<String, Spanned<String>>,
    conflicts: BTreeMap<String, Spanned<String>>,
    settings: Section,
    window: Section,
    network: Section,
}

/// A byte offset in the manifest, and a message.
type Problem = (usize, String);

impl Manifest {
    /// Returns the manifest and any warnings, or an error. Each message starts with a line number.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Vec<String>), String> {
        if bytes.len() > MAX_BYTES {
            return Err(format!("1: a manifest may have {} KB at most", MAX_BYTES >> 10));
        }
        let text = with_line_feeds(&decode_text(bytes).map_err(|not_text| not_text.to_string())?);
        let placed = |(offset, problem): Problem| {
            format!("{}: {problem}", 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count())
        };
        let explain = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
            let line: String = text[start..].lines().next().unwrap_or_default().chars().take(100).collect();
            placed((
                offset,
                format!(
                    "{}, in `{}`{}",
                    error.message().replace("expected i64", "expected a number"),
                    line.trim(),
                    lookalike_note(&line)
                ),
            ))
        };
        let keys: BTreeMap<Spanned<String>, toml::Value> = toml::from_str(&text).map_err(explain)?;
        // An unknown key is only a warning, since a later release may define it.
        let unknown = keys.keys().filter(|key| !KEYS.contains(&key.get_ref().as_str()));
        let describe = |key: &Spanned<String>| {
            (
                key.span().start,
                format!("there is no key {:?}{}", key.get_ref(), did_you_mean(key.get_ref(), KEYS)),
            )
        };
        let mut warnings = unknown.map(describe).collect();
        let manifest = Self::check(toml::from_str(&text).map_err(explain)?, &mut warnings).map_err(placed)?;
        Ok((manifest, warnings.into_iter().map(placed).collect()))
    }

    fn check(written: RawManifest, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        let id = written.id.ok_or((0, "it needs an id, as in id = \"my_mod\"".to_owned()))?;
        let is_allowed = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '-';
        if !(1..=64).contains(&id.get_ref().len())
            || !id.get_ref().chars().all(is_allowed)
            || id.get_ref() == "game"
        {
            let rule = "id must be 1 to 64 letters, digits, _ and -, and not \"game\"";
            return Err((id.span().start, format!("{rule}, not {:?}", id.get_ref())));
        }
        let version =
            written.version.ok_or((0, "it needs a version, as in version = \"1.0.0\"".to_owned()))?;
        let padded = ["", ".0", ".0.0"]
            .iter()
            .find_map(|zeros| Version::parse(&format!("{}{zeros}", version.get_ref())).ok());
        let refusal =
            || (version.span().start, format!("version must be like \"1.2.0\", not {:?}", version.get_ref()));
        if let Some(api) = written.api.filter(|api| !(1..=API.into()).contains(api.get_ref())) {
            return Err((
                api.span().start,
                format!("it needs api {}, and this release has api {API}", api.get_ref()),
            ));
        }
        Ok(Self {
            id: id.into_inner(),
            version: padded.ok_or_else(refusal)?,
            name: written.name,
            description: written.description,
            depends: ranges(written.depends)?,
            optional: ranges(written.optional)?,
            conflicts: ranges(written.conflicts)?,
            settings: settings(written.settings, warnings)?,
            window: window(written.window, warnings),
            hosts: hosts(written.network, warnings),
        })
    }
}

type Section = BTreeMap<Spanned<String>, toml::Value>;

fn settings(written: Section, warnings: &mut Vec<Problem>) -> Result<Vec<Setting>, Problem> {
    let mut written = Vec::from_iter(written);
    written.sort_by_key(|(key, _)| key.span().start);
    let parse = |(key, value): (Spanned<String>, _)| {
        let placed = |problem| (key.span().start, format!("the setting {:?} {problem}", key.get_ref()));
        Setting::parse(key.get_ref(), value, |warning| warnings.push(placed(warning))).map_err(placed)
    };
    written.into_iter().map(parse).collect()
}

/// The settings that can be applied. Each of the others gives a warning.
fn window(written: Section, warnings: &mut Vec<Problem>) -> BTreeMap<String, toml::Value> {
    let is_valid = |(key, value): &(Spanned<String>, toml::Value)| {
        let checked = match key.get_ref().as_str() {
            "backend" => Err("a mod cannot choose the backend; a player can, with --backend".to_owned()),
            name => Settings::default().set_from_file("window", name, &setting_value(value)),
        };
        checked.map_err(|problem| warnings.push((key.span().start, problem))).is_ok()
    };
    written.into_iter().filter(is_valid).map(|(key, value)| (key.into_inner(), value)).collect()
}

fn hosts(written: Section, warnings: &mut Vec<Problem>) -> Vec<String> {
    let mut settings = Settings::default();
    for (key, value) in written {
        let checked = settings.set_from_file("network", key.get_ref(), &setting_value(&value));
        warnings.extend(checked.err().map(|problem| (key.span().start, problem)));
    }
    settings.hosts
}

fn setting_value(value: &toml::Value) -> SettingValue {
    value.clone().try_into().unwrap_or_else(|_| SettingValue::Other(value.to_string()))
}

fn ranges(written: BTreeMap<String, Spanned<String>>) -> Result<Ranges, Problem> {
    let parse = |(id, range): (String, Spanned<String>)| {
        // Also accept npm's syntax, which has no comma between two bounds.
        let with_commas = || VersionReq::parse(&range.get_ref().replace(" <", ", <").replace(" >", ", >"));
        let problem =
            format!("{id:?} needs a range like \"1.2\", \">=1, <3\" or \"*\", not {:?}", range.get_ref());
        Ok((
            id,
            VersionReq::parse(range.get_ref())
                .or_else(|_| with_commas())
                .or(Err((range.span().start, problem)))?,
        ))
    };
    written.into_iter().map(parse).collect()
}
