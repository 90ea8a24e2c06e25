//! Where a game keeps its scripts, assets and tests.

use std::path::{Path, PathBuf};

use super::mount::MAX_DEPTH;
use super::pack::Pack;
use super::{is_junk_file, list};
use crate::report::did_you_mean;

const SCREENSHOTS: &str = "screenshots";
/// Bounds the search for tests, which also stops it at a symlink cycle.
const MAX_TEST_DEPTH: usize = 8;

#[derive(Clone)]
pub struct Layout {
    /// For a packed game, the folder that its file is in.
    pub root: PathBuf,
    pub pack: Option<Pack>,
    /// The flat layout: main.lua is in the root, where both `require` and `load` look.
    flat: bool,
}

impl Layout {
    /// Finds the game that `path` means: its folder, its scripts/, its main.lua or its pack.
    pub fn find(path: &Path) -> Result<Self, String> {
        let shown = path.display();
        let Ok(found) = path.canonicalize() else {
            let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let hint = did_you_mean(&name, list(parent.unwrap_or(Path::new("."))));
            return Err(format!("there is no folder {shown}{hint}"));
        };
        if Pack::is_at(&found) {
            return Ok(Self::of_pack(&found));
        }
        let folder = match found.parent() {
            _ if found.is_dir() => &found,
            Some(parent) if found.ends_with("main.lua") => parent,
            _ => return Err(format!("{shown} is a file; give the game's folder, its main.lua or its pack")),
        };
        let root = match folder.parent() {
            Some(parent) if folder.ends_with("scripts") && has_main(folder) => parent,
            _ => folder,
        };
        if root.join("mod.toml").exists() {
            return Err(format!(
                "{shown} is a mod. Put it in a game's mods folder, or name the game and add --mods {shown}"
            ));
        }
        Self::at(root).ok_or_else(|| {
            let scripts = list(&root.join("scripts")).into_iter().chain(list(root));
            let hint = scripts
                .into_iter()
                .find(|name| name.to_lowercase().starts_with("main.lua"))
                .map_or_else(String::new, |name| format!(" (rename {name} to main.lua?)"));
            format!("{shown} is not a game: it has neither scripts/main.lua nor main.lua{hint}")
        })
    }

    /// The game whose mods/ contains the mod at `path`, and the path prefix of that mod's files.
    pub fn containing_mod(path: &Path) -> Option<(Self, String)> {
        let folder = std::path::absolute(path).ok().filter(|folder| folder.join("mod.toml").exists())?;
        let folder = folder
            .parent()?
            .canonicalize()
            .ok()
            .zip(folder.file_name())
            .map_or(folder.canonicalize().ok()?, |(up, name)| up.join(name));
        let game = folder.parent().filter(|mods| mods.ends_with("mods"))?.parent()?;
        let packed = || list(game).into_iter().map(|name| game.join(name)).find(|path| Pack::is_at(path));
        let layout = Self::at(game).or_else(|| packed().map(|path| Self::of_pack(&path)))?;
        Some((layout, format!("mods/{}/", folder.file_name()?.to_str()?)))
    }

    fn at(root: &Path) -> Option<Self> {
        let flat = !has_main(&root.join("scripts"));
        (!flat || has_main(root)).then(|| Self { root: root.to_owned(), pack: None, flat })
    }

    /// The game that is packed into this program, if one is.
    pub fn embedded_in_executable() -> Option<Self> {
        Pack::embedding_executable().map(|path| Self::of_pack(&path))
    }

    fn of_pack(path: &Path) -> Self {
        let pack = Pack::open(path);
        let flat = !pack.paths().any(|path| path == "scripts/main.lua");
        Self { root: path.parent().unwrap_or(path).to_owned(), pack: Some(pack), flat }
    }

    /// The name of the game's folder, or of the folder that a pack was made from.
    pub fn name(&self) -> String {
        let of_folder = || self.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.pack.as_ref().map_or_else(of_folder, |pack| pack.name.clone())
    }

    pub fn has_mods_folder(&self) -> bool {
        self.root.join("mods").exists()
            || self.pack.iter().flat_map(Pack::paths).any(|path| path.starts_with("mods/"))
    }

    /// Whether a file or folder of this name in the root is a part of the game.
    pub(super) fn has_top_entry(&self, name: &str) -> bool {
        match self.flat {
            true => !is_junk_file(name) && name != SCREENSHOTS,
            false => ["runtime.toml", "scripts", "assets", "mods", "tests"].contains(&name),
        }
    }

    /// The sorted paths of all files of an unpacked game, including its tests.
    pub fn all_files(&self) -> Result<Vec<String>, String> {
        let belongs = |name: &String| self.has_top_entry(name);
        let (mut files, mut pending) =
            (Vec::new(), Vec::from_iter(list(&self.root).into_iter().filter(belongs)));
        while let Some(path) = pending.pop() {
            let on_disk = self.root.join(&path);
            if !on_disk.is_dir() {
                files.push(path);
            } else if path.matches('/').count() >= MAX_DEPTH {
                return Err(format!(
                    "{path} is more than {MAX_DEPTH} folders deep; does a link lead back to its own folder?"
                ));
            } else if !path.starts_with("tests/") || Self::at(&on_disk).is_none() {
                pending.extend(
                    list(&on_disk)
                        .iter()
                        .filter(|name| !is_junk_file(name))
                        .map(|name| format!("{path}/{name}")),
                );
            }
        }
        files.sort();
        Ok(files)
    }

    pub fn screenshots(&self) -> PathBuf {
        self.root.join(SCREENSHOTS)
    }

    /// The prefix that turns a script's name into its path.
    pub fn scripts_prefix(&self) -> &'static str {
        if self.flat { "" } else { "scripts/" }
    }

    /// The prefix that turns an asset's name into its path.
    pub fn assets_prefix(&self) -> &'static str {
        if self.flat { "" } else { "assets/" }
    }

    /// Every `*_test.lua` under tests/, sorted. Subfolders that are games themselves are skipped.
    pub fn test_files(&self) -> Vec<String> {
        let mut found = Vec::new();
        if self.pack.is_none() {
            self.collect_tests("tests", MAX_TEST_DEPTH, &mut found);
        }
        found
    }

    fn collect_tests(&self, folder: &str, depth_left: usize, found: &mut Vec<String>) {
        for name in list(&self.root.join(folder)).into_iter().filter(|name| !name.starts_with('.')) {
            let path = format!("{folder}/{name}");
            let on_disk = self.root.join(&path);
            if name.ends_with("_test.lua") {
                found.push(path);
            } else if depth_left > 0 && on_disk.is_dir() && Self::at(&on_disk).is_none() {
                self.collect_tests(&path, depth_left - 1, found);
            }
        }
    }
}

fn has_main(folder: &Path) -> bool {
    list(folder).contains("main.lua")
}
