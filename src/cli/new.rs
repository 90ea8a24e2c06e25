//! `moonstage new`: creates a game or a mod from the embedded templates.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::files::Layout;
use crate::report::{Fault, say, shell_word};

macro_rules! templates {
    ($($path:literal from $template:literal),* $(,)?) => { [$(($path, include_str!(concat!("../../", $template)))),*] };
}

const GAME: [(&str, &str); 5] = templates![
    "runtime.toml" from "templates/game/runtime.toml",
    "scripts/main.lua" from "templates/game/scripts/main.lua",
    "scripts/rules.lua" from "templates/game/scripts/rules.lua",
    "assets/coin.svg" from "templates/game/assets/coin.svg",
    "tests/game_test.lua" from "templates/game/tests/game_test.lua",
];
const MOD: [(&str, &str); 3] = templates![
    "mod.toml" from "templates/mod/mod.toml",
    "scripts/main.lua" from "templates/mod/scripts/main.lua",
    "tests/mod_test.lua" from "templates/mod/tests/mod_test.lua",
];
/// Editor and git configuration. Any of these that already exist, as in a fresh clone, are left unchanged.
const TOOLING: [(&str, &str); 4] = templates![
    ".gitignore" from "templates/gitignore",
    ".luarc.json" from "templates/luarc.json",
    ".vscode/extensions.json" from "templates/extensions.json",
    ".moonstage/moonstage.lua" from "docs/api/moonstage.lua",
];
const GAME_TOOLING: [(&str, &str); 1] = templates![".vscode/launch.json" from "templates/launch.json"];
const MOD_TOOLING: [(&str, &str); 1] = templates![".vscode/launch.json" from "templates/mod_launch.json"];

pub fn create(folder: &Path, is_mod: bool) -> Result<(), Fault> {
    let (shown, files) = (folder.display(), if is_mod { &MOD[..] } else { &GAME[..] });
    let is_taken = |path: &str| folder.join(path).symlink_metadata().is_ok();
    if let Some(taken) = files.iter().map(|(path, _)| *path).chain(["main.lua"]).find(|path| is_taken(path)) {
        return Err(Fault::new(format!(
            "{shown} has a {taken} already, so nothing was written; choose another folder"
        )));
    }
    let whole = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    let whole = whole.map_err(|error| Fault::new(format!("cannot make the folder {shown}: {error}")))?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let title = toml::Value::from(&*name).to_string();
    // A game's id names its save folder on every player's machine, so a random suffix keeps it unique.
    let id =
        if is_mod { id_for(&name) } else { format!("{}-{:012x}", id_for(&name), fastrand::u64(..1 << 48)) };
    let tooling = TOOLING.iter().chain(if is_mod { &MOD_TOOLING } else { &GAME_TOOLING });
    for (path, template) in files.iter().chain(tooling.filter(|(path, _)| !is_taken(path))) {
        let text = match path.ends_with(".toml") {
            true => template.replace("\"ID\"", &format!("\"{id}\"")).replace("\"TITLE\"", &title),
            false => (*template).to_owned(),
        };
        let file = folder.join(path);
        let written =
            fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| File::create_new(&file));
        let written = written.and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(|error| Fault::new(format!("cannot write {}: {error}", file.display())))?;
    }

    let quoted = shell_word(folder);
    say(match is_mod && Layout::containing_mod(folder).is_none() {
        true => format!(
            "Made the mod {shown}. Move it into a game's mods folder, or try it with:\n  moonstage GAME --mods {quoted}"
        ),
        false => format!(
            "Made {shown}. Play it, and edit its scripts/main.lua as it runs:\n  moonstage {quoted}\n  moonstage test {quoted}"
        ),
    });
    Ok(())
}

/// Derives an id that is valid for a mod, and as a folder name on every system (so not a Windows device name).
fn id_for(name: &str) -> String {
    let mut id =
        name.to_lowercase().replace(|character: char| !character.is_alphanumeric() && character != '-', "_");
    id.truncate(id.floor_char_boundary(56));
    let is_device = |start: &&str| id.strip_prefix(start).is_some_and(|rest| rest.len() <= 1);
    let is_reserved =
        id == "game" || id.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].iter().any(is_device);
    if is_reserved { format!("my_{id}") } else { id }
}
