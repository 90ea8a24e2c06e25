//! The command-line front ends of `moonstage check` and `moonstage pack`.

use std::path::{Path, PathBuf};

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};

use super::CommandError;
use super::site::{Runtime, Site};
use crate::engine::{Findings, Launch};
use crate::files::{ARCHIVE_EXTENSION, Layout, Packer, data_folder, is_folder_name};
use crate::host;
use crate::report::{Fault, print_line, say};

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints the problems found, and returns true if there are none.
pub fn check(launch: Launch, is_for_browser: bool) -> Result<bool, Fault> {
    report_findings(launch, is_for_browser).map(|findings| findings.lines().len() == 0)
}

fn report_findings(launch: Launch, is_for_browser: bool) -> Result<Findings, Fault> {
    let findings = host::check(launch, is_for_browser)?;
    findings.lines().for_each(|line| print_line(line.as_bytes()));
    for (scene, problem) in &findings.skipped {
        say(format!("note: {scene} was not built, as it seems to need params ({problem})"));
    }
    let problems = findings.lines().len();
    say(format!(
        "{} in {} and {}",
        counted(problems, "problem"),
        counted(findings.scripts, "script"),
        counted(findings.scenes.len(), "scene")
    ));
    Ok(findings)
}

pub fn pack(
    launch: Launch,
    output: &Path,
    runtime: Option<PathBuf>,
    no_check: bool,
) -> Result<(), CommandError> {
    let is_archive = output.extension().is_some_and(|extension| extension == ARCHIVE_EXTENSION);
    let runtime = match (is_archive, runtime) {
        (true, Some(_)) => {
            return Err(CommandError::Usage(format!(
                "a .{ARCHIVE_EXTENSION} archive has no runtime; name the output as a program"
            )));
        }
        (false, None) => Some(
            std::env::current_exe()
                .map_err(|error| Fault::new(format!("cannot find this program's file: {error}")))?,
        ),
        (_, runtime) => runtime,
    };
    let packer = approve(&launch, no_check, false)?;
    with_progress(&packer, |progress| packer.write(output, runtime.as_deref(), progress))?;
    report_packed(&packer, output, output.metadata().map_or(0, |file| file.len()));
    Ok(())
}

pub fn pack_site(
    launch: Launch,
    output: &Path,
    runtime: Option<PathBuf>,
    no_check: bool,
) -> Result<(), CommandError> {
    let runtime = Runtime::find(runtime)?;
    Site::check_output(output)?;
    let packer = approve(&launch, no_check, true)?;
    let pack = with_progress(&packer, |progress| packer.archive(progress))?;
    let site = Site::new(&runtime, &host::window_config(launch.clone())?, &launch.layout, pack, None);
    site.write(output)?;
    report_packed(&packer, output, site.bytes());
    Ok(())
}

fn approve(launch: &Launch, no_check: bool, is_for_browser: bool) -> Result<Packer<'_>, Fault> {
    if !no_check && !report_findings(launch.clone(), is_for_browser)?.is_fit_to_pack() {
        return Err(Fault::new("nothing was packed. Mend those problems, or add --no-check"));
    }
    if host::game_id(launch.clone())?.is_none() {
        return Err(Fault::new(ask_for_id(&launch.layout)));
    }
    Packer::new(&launch.layout).map_err(Fault::new)
}

fn with_progress<T>(
    packer: &Packer,
    work: impl FnOnce(&dyn Fn(u64)) -> Result<T, String>,
) -> Result<T, Fault> {
    let style = ProgressStyle::with_template("packing {wide_bar} {bytes}/{total_bytes}")
        .expect("the template is valid");
    let bar = ProgressBar::new(packer.bytes).with_style(style);
    let result = work(&|bytes| bar.inc(bytes));
    bar.finish_and_clear();
    result.map_err(Fault::new)
}

fn report_packed(packer: &Packer, output: &Path, bytes: u64) {
    let files = counted(packer.paths.len(), "file");
    say(format!("packed {files} into {} ({})", output.display(), DecimalBytes(bytes)));
}

fn ask_for_id(layout: &Layout) -> String {
    let folder = data_folder::find(layout, None).unwrap_or_else(|| layout.name().into());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let (id, step) = match is_folder_name(&name) {
        true => (name.into_owned(), String::new()),
        false => {
            let id = name.replace(|character: char| !character.is_alphanumeric(), "_");
            (id, format!(", once {} is renamed to match", folder.display()))
        }
    };
    format!(
        "nothing was packed, as the game has no id, which keeps its saves apart from those of a player's other games.\n\
         Add one under [engine] in runtime.toml. This line keeps the saves that it has now{step}:\n\n  id = \"{id}\"\n\n\
         If nobody has saves to keep, choose an id that no other game would have."
    )
}
