//! Validates a setting's value. Each check returns the typed value, or a description of what was expected.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::hosts::Hosts;
use crate::report::one_of;

/// A value as Lua or TOML gave it.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum SettingValue {
    Flag(bool),
    Number(f64),
    Text(String),
    Texts(Vec<String>),
    /// A value of a type that no setting accepts, described for the error message.
    #[serde(skip)]
    Other(String),
}

impl SettingValue {
    pub(super) fn texts(&self) -> Result<Vec<String>, String> {
        match self {
            Self::Texts(texts) => Ok(texts.clone()),
            _ => Err("a list of strings".to_owned()),
        }
    }

    /// One string, or a list of them.
    pub(super) fn paths(&self, most: usize) -> Result<Vec<String>, String> {
        let paths = self.text().map(|path| vec![path]).or_else(|_| self.texts()).ok();
        paths.filter(|paths| paths.len() <= most).ok_or_else(|| format!("a path, or a list of up to {most}"))
    }

    pub(super) fn hosts(&self) -> Result<Vec<String>, String> {
        self.texts().and_then(|entries| Hosts::parse(&entries).map(|_| entries))
    }

    pub(super) fn language(&self) -> Result<String, String> {
        let tag = self.text().ok().and_then(|tag| canonical_tag(&tag));
        tag.ok_or_else(|| "a language tag, such as \"en\" or \"pt-BR\"".to_owned())
    }

    pub(super) fn flag(&self) -> Result<bool, String> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            _ => Err("true or false".to_owned()),
        }
    }

    pub(super) fn number(&self, range: RangeInclusive<f64>) -> Result<f64, String> {
        match self {
            Self::Number(number) if range.contains(number) => Ok(*number),
            _ => Err(format!("a number from {} to {}", range.start(), range.end())),
        }
    }

    pub(super) fn whole(&self, range: RangeInclusive<u32>) -> Result<u32, String> {
        match *self {
            Self::Number(n) if f64::from(n as u32) == n && range.contains(&(n as u32)) => Ok(n as u32),
            _ => Err(format!("a whole number from {} to {}", range.start(), range.end())),
        }
    }

    pub(super) fn text(&self) -> Result<String, String> {
        match self {
            Self::Text(text) if !text.contains('\0') && text.len() <= 1000 => Ok(text.clone()),
            Self::Text(_) => Err("text of at most 1000 bytes, none of them zero".to_owned()),
            _ => Err("text in quotes".to_owned()),
        }
    }

    pub(super) fn folder_name(&self) -> Result<String, String> {
        self.text().ok().filter(|name| is_folder_name(name)).ok_or_else(|| {
            "a folder name, with no dot or space at its start and none of / \\ : * ? \" < > |".to_owned()
        })
    }

    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, String> {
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
            Self::Texts(texts) => write!(f, "{texts:?}"),
            Self::Other(description) => write!(f, "{description:.60}"),
        }
    }
}

/// A language tag in its usual spelling, such as "pt-BR" for "pt_br".
pub fn canonical_tag(tag: &str) -> Option<String> {
    let parsed: unic_langid::LanguageIdentifier = tag.parse().ok()?;
    (parsed.language.as_str().len() <= 3 && !parsed.language.is_empty()).then(|| parsed.to_string())
}

pub fn is_folder_name(name: &str) -> bool {
    let is_refused = |character: char| character.is_control() || "/\\:*?\"<>|".contains(character);
    name.starts_with(|first| !matches!(first, '.' | ' ')) && !name.contains(is_refused)
}
