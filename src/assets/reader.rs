//! Reads an asset and the files that it refers to, each from the last mod that has it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::files::{EncodingError, GameFiles, decode_text};

/// Maps asset names to file paths, taking the mods' overrides into account.
#[derive(Default)]
pub struct Overrides {
    /// Asset name to the path of the mod's file that provides it.
    pub files: HashMap<String, String>,
    /// Mod id, or "game", to the path prefix of its own assets.
    pub folders: HashMap<String, String>,
}

impl Overrides {
    pub fn path_of(&self, name: &str) -> String {
        let folder = |owner: &str| self.folders.get(owner).map(String::as_str);
        let qualified =
            || name.split_once(':').and_then(|(owner, rest)| Some(format!("{}{rest}", folder(owner)?)));
        let of_game = || format!("{}{name}", folder("game").unwrap_or_default());
        self.files.get(name).cloned().or_else(qualified).unwrap_or_else(of_game)
    }
}

pub struct Reader {
    files: Arc<GameFiles>,
    overrides: Arc<Overrides>,
    /// The asset name and file path of everything read so far, so that a change to any of them reloads the asset.
    pub sources: Vec<(String, String)>,
    /// While set, an image that a map refers to is replaced by its normal map, whose name has this added.
    pub(super) normal_map_suffix: Option<String>,
}

impl Reader {
    pub fn new(files: Arc<GameFiles>, overrides: Arc<Overrides>) -> Self {
        Self { files, overrides, sources: Vec::new(), normal_map_suffix: None }
    }

    pub fn path_of(&self, name: &str) -> String {
        self.overrides.path_of(name)
    }

    /// Whether a file exists. Adding it later reloads the asset.
    pub fn has(&mut self, name: &str) -> bool {
        self.load(name, |_, _| Ok(())).is_ok()
    }

    /// The names of the files in the same folder as `name`.
    pub fn files_beside(&self, name: &str) -> Result<Vec<String>, String> {
        let path = self.path_of(name);
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let entries = self.files.entries(folder).map_err(|error| error.explain(folder))?;
        Ok(entries.into_iter().filter(|(_, is_folder)| !is_folder).map(|(file, _)| file).collect())
    }

    /// Reads a file and decodes it with `make`. An error is prefixed with the file's path.
    pub fn load<T>(
        &mut self,
        name: &str,
        make: impl FnOnce(&mut Self, &[u8]) -> Result<T, String>,
    ) -> Result<T, String> {
        let path = self.path_of(name);
        self.sources.push((name.to_owned(), path.clone()));
        let bytes = self.files.read(&path).map_err(|error| error.explain(&path))?;
        make(self, &bytes).map_err(|problem| format!("cannot load {path}: {problem}"))
    }
}

/// Resolves a path relative to the asset `name` into an asset name. Rejects paths that leave the assets folder.
pub fn resolve_relative(name: &str, relative: &str) -> Result<String, String> {
    let (owner, name) = name.split_at(name.find(':').map_or(0, |colon| colon + 1));
    let outside = || {
        format!("it refers to {relative:?}, which is outside the assets; move that file in, and save again")
    };
    let mut parts: Vec<&str> = name.split('/').collect();
    parts.pop();
    for (index, part) in relative.split(['/', '\\']).enumerate() {
        match part {
            ".." => _ = parts.pop().ok_or_else(outside)?,
            _ if part.contains(':') || (part.is_empty() && index == 0) => return Err(outside()),
            "" | "." => {}
            _ => parts.push(part),
        }
    }
    Ok(format!("{owner}{}", parts.join("/")))
}

pub fn text_of(bytes: &[u8]) -> Result<String, String> {
    decode_text(bytes)
        .map_err(|EncodingError { line, .. }| format!("at line {line}, {}", EncodingError::PROBLEM))
}

/// Replaces invalid bytes instead of failing. For formats whose non-ASCII text never reaches a script or a player.
pub fn lossy_text_of(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_else(|failure| failure.lossy)
}

pub fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, String> {
    check_nesting(text)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| format!("it is damaged or cut short ({error})"))
}

/// Rejects deeply nested XML before it can overflow the stack of a recursive parser.
pub fn check_nesting(xml: &str) -> Result<(), String> {
    const DEEPEST: usize = 100;
    let mut depth = 0usize;
    for tag in xml.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        let is_empty = tag
            .split_once('>')
            .is_some_and(|(inside, _)| inside.ends_with('/') && inside.matches('"').count() % 2 == 0);
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
        if depth > DEEPEST {
            return Err(format!("its elements are nested more than {DEEPEST} deep"));
        }
    }
    Ok(())
}
