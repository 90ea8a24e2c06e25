//! Finds and mounts the installed mods, and works out their load order and which of them cannot load.

mod manifest;
mod order;
mod setting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use manifest::Manifest;
use serde::Serialize;
use setting::Setting;

use super::mount::Mount;
use super::{GameFiles, lock};

const MANIFEST: &str = "mod.toml";
const MAX_MODS: usize = 2000;

#[derive(Default, Serialize)]
pub struct Catalogue {
    /// In load order, followed by those that cannot load.
    pub mods: Vec<ModInfo>,
    warnings: Vec<String>,
    searched: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct ModInfo {
    /// The manifest's id, or the mod's path if it is unreadable or a duplicate.
    pub id: String,
    version: String,
    name: Option<String>,
    description: Option<String>,
    /// Its mount point in the game's files: `mods/NAME/`.
    pub prefix: String,
    /// Its path on disk, if it is outside the game's own mods folder.
    place: Option<String>,
    problem: Option<String>,
    /// A mod that it depends on is not installed.
    lacks_dependency: bool,
    depends: Vec<String>,
    optional: Vec<String>,
    conflicts: Vec<String>,
    assets: Vec<String>,
    has_main: bool,
    settings: Vec<Setting>,
    window: BTreeMap<String, toml::Value>,
    hosts: Vec<String>,
}

impl Catalogue {
    /// Each of `others` is a mod or a folder of mods. They are searched in order, then the game's own folder, and the
    /// first mod with a given id wins.
    pub fn find(files: &GameFiles, others: &[PathBuf]) -> Self {
        let (mut catalogue, own) = (Self::default(), files.layout.root.join("mods"));
        let (mut manifests, mut usable, mut rejected) =
            (BTreeMap::new(), BTreeMap::<String, ModInfo>::new(), Vec::new());
        let own_names = files.list_folder(&own);
        lock(&files.mounts).clear();
        let mut places: Vec<&PathBuf> = others.iter().filter(|place| **place != own).collect();
        places.push(&own);
        catalogue.searched = places.iter().map(|place| place.display().to_string()).collect();

        let found = places.into_iter().flat_map(|place| entries(files, place, &mut catalogue.warnings));
        for disk in Vec::from_iter(found) {
            if usable.len() + rejected.len() == MAX_MODS {
                catalogue
                    .warnings
                    .push(format!("there are more than {MAX_MODS} mods; the rest are left out"));
                break;
            }
            let (is_own, mut name) = (
                disk.parent() == Some(&own),
                disk.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            );
            while !is_own && (own_names.contains(&name) || lock(&files.mounts).contains_key(&name)) {
                name.push('+');
            }
            let place = (!is_own).then(|| disk.display().to_string());
            let mut found = ModInfo {
                id: format!("mods/{name}"),
                prefix: format!("mods/{name}/"),
                place,
                ..ModInfo::default()
            };
            match found.read(files, name, disk, &mut catalogue.warnings) {
                Ok(manifest) if !usable.contains_key(&manifest.id) => {
                    found.id.clone_from(&manifest.id);
                    usable.insert(manifest.id.clone(), found);
                    manifests.insert(manifest.id.clone(), manifest);
                }
                Ok(Manifest { id, .. }) => {
                    let first = usable[&id].place.clone().unwrap_or(usable[&id].prefix.clone());
                    rejected.push(ModInfo {
                        problem: Some(format!(
                            "its id {id} is a duplicate of that of {first}, which is used"
                        )),
                        ..found
                    });
                }
                Err(problem) => rejected.push(ModInfo { problem: Some(problem), ..found }),
            }
        }

        let order = order::order(&manifests);
        for (id, found) in &mut usable {
            let applies = |(other, range): &(&String, &semver::VersionReq)| {
                *other != id && manifests.get(*other).is_some_and(|it| order::version_matches(range, it))
            };
            found.conflicts =
                manifests[id].conflicts.iter().filter(applies).map(|(other, _)| other.clone()).collect();
            found.problem = order.problems.get(id).cloned();
            found.lacks_dependency = order.missing_dependency.contains(id);
        }
        catalogue.mods = order.ids.iter().filter_map(|id| usable.remove(id)).collect();
        catalogue.mods.extend(usable.into_values().chain(rejected));
        catalogue.warnings.extend(order.warnings);
        catalogue
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) && !path.is_dir()
}

fn entries(files: &GameFiles, place: &Path, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    if is_zip(place) || (place.join(MANIFEST).exists() && place.parent() != Some(&files.layout.root)) {
        return vec![place.to_owned()];
    }
    let inside = files.list_folder(place).into_iter().map(|name| place.join(name));
    let (mods, others): (Vec<_>, Vec<_>) = inside.partition(|path| is_zip(path) || !path.is_file());
    for file in others {
        let advice = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("rar" | "7z" | "tar" | "gz" | "xz") => "only a zip is read, so unpack it",
            Some("lua" | "toml") => "a mod is a folder of its own, with a mod.toml and a scripts/main.lua",
            _ => continue,
        };
        let shown = file.strip_prefix(&files.layout.root).unwrap_or(&file).display();
        warnings.push(format!("{shown}:1: it is not loaded: {advice}"));
    }
    mods
}

/// Mounts a folder or a zip. The mod may be nested in one extra folder, as zipping and unzipping often leave it.
fn mount(files: &GameFiles, disk: PathBuf) -> Result<Mount, String> {
    let archive = if is_zip(&disk) { Some(files.open_archive(&disk)?) } else { files.packed_folder(&disk) };
    if let Some(mut archive) = archive {
        let manifests = archive.paths().filter_map(|path| path.strip_suffix(MANIFEST));
        let tops: Vec<String> =
            manifests.filter(|top| top.matches('/').count() <= 1).map(str::to_owned).collect();
        if let Some(top) = tops.first().filter(|_| tops.len() == 1).and_then(|top| top.strip_suffix('/')) {
            archive.enter(top);
        }
        return Ok(Mount { disk, archive: Some(archive) });
    }
    let names = files.list_folder(&disk);
    let only =
        names.first().map(|name| disk.join(name)).filter(|inner| names.len() == 1 && !inner.is_symlink());
    Ok(Mount { disk: only.filter(|inner| inner.join(MANIFEST).exists()).unwrap_or(disk), archive: None })
}

impl ModInfo {
    /// Where the manifest has gone, if it is misnamed or too deep.
    fn manifest_hint(&self, files: &GameFiles) -> String {
        let mut paths = files.files_under(&self.prefix).unwrap_or_default();
        paths.sort();
        let is_astray = |path: &&String| *path != MANIFEST && path.contains(MANIFEST);
        paths.iter().find(is_astray).map_or_else(String::new, |path| match path.rsplit_once('/') {
            Some((folder, _)) => format!("; move {folder} out of it, to be a mod by itself"),
            None => format!("; rename {path} to {MANIFEST}"),
        })
    }

    fn read(
        &mut self,
        files: &GameFiles,
        name: String,
        disk: PathBuf,
        warnings: &mut Vec<String>,
    ) -> Result<Manifest, String> {
        let mount = mount(files, disk)?;
        lock(&files.mounts).insert(name, mount);
        let path = format!("{}{MANIFEST}", self.prefix);
        let bytes = files.read(&path).map_err(|error| error.explain(&path) + &self.manifest_hint(files))?;
        let (manifest, manifest_warnings) =
            Manifest::parse(&bytes).map_err(|problem| format!("{path}:{problem}"))?;
        warnings.extend(manifest_warnings.into_iter().map(|slip| format!("{path}:{slip}")));
        (self.version, self.name, self.description) =
            (manifest.version.to_string(), manifest.name.clone(), manifest.description.clone());
        (self.depends, self.settings) =
            (manifest.depends.keys().cloned().collect(), manifest.settings.clone());
        (self.optional, self.window) = (manifest.optional.keys().cloned().collect(), manifest.window.clone());
        self.hosts.clone_from(&manifest.hosts);
        self.assets = files.files_under(&format!("{}assets", self.prefix))?;
        self.has_main =
            files.files_under(&format!("{}scripts", self.prefix))?.iter().any(|path| path == "main.lua");
        Ok(manifest)
    }
}
