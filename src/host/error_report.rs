//! The error report that a packed game writes, for the player to send to its author.

use std::fs;
use std::io::Write;

use crate::engine::{Engine, Launch};
use crate::files::{GameFiles, Settings, data_folder, private};
use crate::report::Fault;
use crate::system::offer_files;

const LOG: &str = "last-error.log";
const RECORDING: &str = "last-error.replay";

/// Writes the log and the recording, replacing any earlier ones. Returns a message for the player with their location.
pub fn write_report(launch: &Launch, engine: Option<&Engine>, fault: &Fault) -> String {
    let settings = || Settings::read(&GameFiles::new(launch.layout.clone(), None)).ok()?.id;
    let id = engine.map_or_else(settings, |engine| engine.game_id());
    let Some(folder) =
        launch.saves.folder.clone().or_else(|| data_folder::find(&launch.layout, id.as_deref()))
    else {
        return "The game cannot go on, and no log can be kept, as this system has no home folder".to_owned();
    };
    let id = id.unwrap_or_else(|| launch.layout.name());
    let (version, system, tick) =
        (env!("CARGO_PKG_VERSION"), std::env::consts::OS, engine.map_or(0, Engine::ticks));
    let mods = engine.and_then(|engine| engine.report_mods().ok()).unwrap_or_default();
    let log = format!("{id}, Moonstage {version} on {system}, tick {tick}\n\nerror: {fault}\n\n{mods}\n");
    let recording = engine.and_then(Engine::recording_text);
    let replace = |name: &str, text: Option<&String>| {
        _ = fs::remove_file(folder.join(name));
        text.map_or(Ok(()), |text| private::create_file(&folder.join(name))?.write_all(text.as_bytes()))
    };
    let written = private::create_folder(&folder)
        .and_then(|()| replace(LOG, Some(&log)))
        .and_then(|()| replace(RECORDING, recording.as_ref()));
    let files = &[LOG, RECORDING][..1 + usize::from(recording.is_some())];
    match written {
        Ok(()) => {
            let (names, place) = (files.join(" and "), offer_files(&folder, files));
            format!("The game cannot go on. Its author can tell why from {names}{place}")
        }
        Err(error) => {
            format!("The game cannot go on, and no log can be kept in {}: {error}", folder.display())
        }
    }
}
