//! Chooses a game's data folder, which holds its saves and the player's mods.
//!
//! The `id` setting names the folder. A game with no id falls back on the name of its own folder, which other games may
//! share. So the first game to use a data folder writes a claim file there, and any other gets a folder whose name ends
//! in a hash of that game's path.
//!
//! A claim holds the game's path and a bottom-k sketch (MinHash) of its scripts: the 64 lowest hashes of their lines.
//! If the claimed path no longer exists and at least three quarters of the sketch matches, the game is taken to have
//! been moved, and keeps its data folder. A pack with an identical sketch shares the folder of its source.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{GameFiles, Layout, digest_of, list, private};
use crate::report::say;

const CLAIM_FILE: &str = "owner.json";
const SAMPLED_LINES: usize = 64;

#[derive(Serialize, Deserialize, PartialEq)]
struct Claim {
    /// The path of the game's folder or pack.
    place: String,
    has_id: bool,
    /// The lowest hashes of its scripts' lines, which identify the game after a move and some edits.
    lines: BTreeSet<u32>,
}

impl Claim {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(CLAIM_FILE)).ok()?).ok()
    }

    fn has_scripts_like(&self, lines: &BTreeSet<u32>) -> bool {
        self.lines.intersection(lines).count() * 4 >= self.lines.len().max(lines.len()) * 3
    }

    fn is_abandoned(&self) -> bool {
        !Path::new(&self.place).exists()
    }
}

fn sample_lines(layout: &Layout) -> BTreeSet<u32> {
    let paths = match &layout.pack {
        Some(pack) => pack.paths().map(str::to_owned).collect(),
        None => layout.all_files().unwrap_or_default(),
    };
    let is_script =
        |path: &&String| path.ends_with(".lua") && !path.starts_with("tests/") && !path.starts_with("mods/");
    let (files, mut digests) = (GameFiles::new(layout.clone(), None), BTreeSet::new());
    for script in paths.iter().filter(is_script).filter_map(|path| files.read(path).ok()) {
        digests.extend(script.split(|byte| *byte == b'\n').map(|line| digest_of(line.trim_ascii()) as u32));
    }
    digests.into_iter().take(SAMPLED_LINES).collect()
}

fn game_path(layout: &Layout) -> String {
    layout.pack.as_ref().map_or(&layout.root, |pack| &pack.file).to_string_lossy().into_owned()
}

/// The data folder's name for a game whose own name is claimed by another.
fn distinct_name(name: &str, place: &str) -> String {
    format!("{name}-{:08x}", digest_of(place.as_bytes()) as u32)
}

/// Finds the data folder without writing anything. Returns `None` on a system with no home folder.
pub fn find(layout: &Layout, id: Option<&str>) -> Option<PathBuf> {
    let all = directories::BaseDirs::new()?.data_dir().join("moonstage");
    if let Some(id) = id {
        return Some(all.join(id));
    }
    let (name, place, lines) = (layout.name(), game_path(layout), LazyCell::new(|| sample_lines(layout)));
    let namesakes =
        list(&all).into_iter().filter(|other| other.rsplit_once('-').is_some_and(|(start, _)| start == name));
    let claims: Vec<(String, Claim)> = std::iter::once(name.clone())
        .chain(namesakes)
        .filter_map(|folder| Claim::read(&all.join(&folder)).map(|claim| (folder, claim)))
        .collect();
    // A pack is a copy of its game, so it can match a claim whose path still exists, but only exactly.
    let has_moved = |claim: &Claim| match layout.pack.is_some() && !claim.is_abandoned() {
        true => claim.lines == *lines,
        false => claim.is_abandoned() && claim.has_scripts_like(&lines),
    };
    let own = claims.iter().find(|(_, claim)| claim.place == place);
    Some(all.join(match own.or_else(|| claims.iter().find(|(_, claim)| has_moved(claim))) {
        Some((folder, _)) => folder.clone(),
        None if claims.iter().any(|(folder, _)| *folder == name) => distinct_name(&name, &place),
        None => name,
    }))
}

/// Like `find`, but also claims the folder. Write errors are ignored here, since saving will report them.
pub fn claim(layout: &Layout, id: Option<&str>) -> Option<PathBuf> {
    let first = find(layout, id)?;
    if id.is_some() && Claim::read(&first).is_some_and(|claim| claim.has_id) {
        return Some(first);
    }
    // Lock against another game that is starting. Errors are ignored, as some file systems have no locks.
    let all = first.parent()?;
    let lock_file = private::create_folder(all).and_then(|()| File::create(all.join(".lock")));
    _ = lock_file.as_ref().map(File::lock);

    let folder = find(layout, id)?;
    let own = Claim { place: game_path(layout), has_id: id.is_some(), lines: sample_lines(layout) };
    match (Claim::read(&folder), id) {
        (Some(old), None) if old == own || (layout.pack.is_some() && !old.is_abandoned()) => {
            return Some(folder);
        }
        // An id takes priority over a folder name. Move the other game's data to the name that `find` will give it.
        (Some(old), Some(id))
            if old.place != own.place && !old.is_abandoned() && !old.has_scripts_like(&own.lines) =>
        {
            _ = fs::rename(&folder, all.join(distinct_name(id, &old.place)));
        }
        (None, None) if !folder.ends_with(layout.name()) => {
            let other = Claim::read(&all.join(layout.name())).map(|claim| claim.place).unwrap_or_default();
            say(format!(
                "note: the saves named {:?} are those of {other}, so this game's are in {}. If it is the same \
                 game, give both one id under [engine] in runtime.toml",
                layout.name(),
                folder.display()
            ));
        }
        _ => {}
    }
    let temp_path = folder.join(CLAIM_FILE).with_added_extension("new");
    _ = private::create_folder(&folder)
        .and_then(|()| fs::write(&temp_path, serde_json::to_vec(&own)?))
        .and_then(|()| fs::rename(&temp_path, folder.join(CLAIM_FILE)));
    Some(folder)
}
