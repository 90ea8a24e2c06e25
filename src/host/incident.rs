//! What a packed game leaves behind after an error, for the player to send to its author.

use std::fs;
use std::path::PathBuf;

use crate::engine::{Engine, Launch};
use crate::files::{GameFiles, Settings, user_folder};
use crate::report::Fault;

const LOG: &str = "last-error.log";
const RECORDING: &str = "last-error.replay";

/// Writes a log and the recording over the last ones, and says where they are.
pub fn keep(launch: &Launch, engine: Option<&Engine>, fault: &Fault) -> String {
    let settings = || Settings::read(&GameFiles::new(launch.layout.clone(), None)).ok()?.id;
    let id = engine
        .map(|engine| engine.script.shared.game_id())
        .or_else(settings)
        .unwrap_or_else(|| launch.layout.name());
    let folder: PathBuf =
        launch.saves.folder.clone().or_else(|| user_folder(&id)).unwrap_or_else(std::env::temp_dir);
    let (version, system, tick) =
        (env!("CARGO_PKG_VERSION"), std::env::consts::OS, engine.map_or(0, Engine::ticks));
    let mods = engine.and_then(|engine| engine.script.report_mods().ok()).unwrap_or_default();
    let log = format!("{id}, Moonstage {version} on {system}, tick {tick}\n\nerror: {fault}\n\n{mods}\n");
    let recording = engine.and_then(Engine::recording_text);
    let written =
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(LOG), log)).and_then(|()| {
            _ = fs::remove_file(folder.join(RECORDING));
            recording.as_ref().map_or(Ok(()), |text| fs::write(folder.join(RECORDING), text))
        });
    let files = if recording.is_some() { format!("{LOG} and {RECORDING}") } else { LOG.to_owned() };
    match written {
        Ok(()) => {
            format!("The game cannot go on. Its author can tell why from {files} in {}", folder.display())
        }
        Err(error) => {
            format!("The game cannot go on, and no log can be kept in {}: {error}", folder.display())
        }
    }
}
