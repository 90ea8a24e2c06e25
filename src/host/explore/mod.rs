//! `moonstage explore`: plays a game with made-up input, and turns each error that it finds into a test.

mod episode;
mod player;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use episode::Episode;
use player::Player;

use super::{in_parallel, signals};
use crate::engine::{Launch, RecordTo};
use crate::files::{GameFiles, digest_of, lock, write_output};
use crate::report::{Fault, say};

const FOLDER: &str = "tests/explored";
/// Episodes take turns at these lengths. Short ones try many beginnings, and long ones get deep into a game.
const LENGTHS: [u64; 6] = [300, 1200, 3600, 600, 2400, 18_000];
/// All the shrinking may take as long as the search, or this long.
const MIN_SHRINKING_TIME: Duration = Duration::from_secs(20);
const MAX_WORD_BYTES: usize = 24;
const FOREVER: Duration = Duration::from_secs(86_400);

pub struct ExploreOptions {
    pub seconds: u64,
    pub jobs: usize,
}

/// An error, and the shortest episode that is known to end in it.
struct Finding {
    fault: Fault,
    /// `None` if the game does not even start with `seed`.
    episode: Option<Episode>,
    seed: u64,
    times: usize,
}

/// Errors are the same if they are raised at the same line, and differ only in numbers and quoted text.
fn identity_of(fault: &Fault) -> String {
    let first_line = fault.message.lines().next().unwrap_or_default();
    let (place, rest) = fault.location().map_or((String::new(), first_line), |(file, line)| {
        (
            format!("{file}:{line}"),
            if fault.message.contains(" ran for more than ") { "" } else { first_line },
        )
    });
    place
        + &String::from_iter(
            rest.split('"').step_by(2).flat_map(str::chars).filter(char::is_ascii_alphabetic),
        )
}

/// The words that stand in quotes in the game's scripts, sorted.
fn quoted_words(launch: &Launch) -> Arc<[String]> {
    let (files, mut words) = (GameFiles::new(launch.layout.clone(), None), BTreeSet::new());
    let is_script = |path: &String| path.ends_with(".lua") && !path.split('/').any(|part| part == "tests");
    let is_word = |text: &&str| {
        (1..=MAX_WORD_BYTES).contains(&text.len()) && text.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    for path in launch.layout.all_files().unwrap_or_default().into_iter().filter(is_script) {
        let text = String::from_utf8_lossy(&files.read_text(&path).unwrap_or_default()).into_owned();
        words.extend(
            text.split(['"', '\''])
                .map(|text| text.trim_start_matches("label:"))
                .filter(is_word)
                .map(str::to_owned),
        );
    }
    words.into_iter().collect()
}

/// Returns whether the game got through without an error.
pub fn explore(mut launch: Launch, options: &ExploreOptions) -> Result<bool, Fault> {
    signals::listen();
    // As in the tests that this writes.
    (launch.saves.is_in_memory, launch.keeps_locals, launch.output) = (true, true, Arc::new(|_: &[u8]| {}));
    (launch.mods.is_strict, launch.mods.is_quiet) = (true, true);
    let first = launch.clone();
    super::on_update_thread(move || first.start_headless().map(drop))?;

    let findings = search(&launch, options);
    let rounds = findings.len().div_ceil(options.jobs).max(1) as u32;
    let time = Duration::from_secs(options.seconds).max(MIN_SHRINKING_TIME) / rounds;
    let mut written = Ok(());
    let write = |index: usize| write_test(&launch, &findings[index], Instant::now() + time);
    in_parallel(findings.len(), options.jobs, write, |report| match report {
        Ok(report) => say(report),
        Err(fault) => written = Err(fault),
    });
    written.map(|()| findings.is_empty())
}

fn search(launch: &Launch, options: &ExploreOptions) -> Vec<Finding> {
    let (deadline, words) = (Instant::now() + Duration::from_secs(options.seconds), quoted_words(launch));
    let (findings, episodes, ticks) =
        (Mutex::new(BTreeMap::<String, Finding>::new()), AtomicU64::new(0), AtomicU64::new(0));
    let play = |_| {
        while Instant::now() < deadline && !signals::asked_to_quit() {
            let number = episodes.fetch_add(1, Ordering::Relaxed);
            let seed = launch.seed.wrapping_add(number) % (1 << 53);
            let mut episode =
                Episode { seed, gestures: Vec::new(), ticks: LENGTHS[number as usize % LENGTHS.len()] };
            let ending = episode
                .play(launch, Some(Player::new(seed, Arc::clone(&words))), deadline)
                .map(|ending| ending.fault);
            ticks.fetch_add(if ending.is_ok() { episode.ticks } else { 0 }, Ordering::Relaxed);
            let (fault, episode) =
                ending.map_or_else(|fault| (Some(fault), None), |fault| (fault, Some(episode)));
            if let Some(fault) = fault {
                let (mut findings, identity) = (lock(&findings), identity_of(&fault));
                let (earlier, found) =
                    (findings.remove(&identity), Finding { fault, episode, seed, times: 1 });
                let times = 1 + earlier.as_ref().map_or(0, |earlier| earlier.times);
                let shortest = earlier
                    .into_iter()
                    .chain([found])
                    .min_by_key(|it| it.episode.as_ref().map(|it| it.ticks));
                findings.extend(shortest.map(|shortest| (identity, Finding { times, ..shortest })));
            }
        }
    };
    in_parallel(options.jobs, options.jobs, play, drop);
    let findings = Vec::from_iter(findings.into_inner().expect("no panic while locked").into_values());
    let errors = match findings.len() {
        0 => "no error".to_owned(),
        1 => "1 error".to_owned(),
        count => format!("{count} errors"),
    };
    say(format!(
        "Played {} ticks in {} runs, and found {errors}.",
        ticks.into_inner(),
        episodes.into_inner()
    ));
    findings
}

/// Shrinks a finding, and writes its recording and its test. Returns what to report.
fn write_test(launch: &Launch, finding: &Finding, deadline: Instant) -> Result<String, Fault> {
    let (identity, mut fault) = (identity_of(&finding.fault), finding.fault.clone());
    let place = fault
        .location()
        .map_or("error".to_owned(), |(file, line)| format!("{}_{line}", crate::files::stem(file)));
    let place =
        place.trim_start_matches("scripts/").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let name = format!("{place}_{:04x}", digest_of(identity.as_bytes()) as u16);
    let (mut body, mut size) = ("  t:step()".to_owned(), "It fails as the game starts".to_owned());
    if let Some(mut episode) = finding.episode.clone() {
        let is_same =
            |fault: &Option<Fault>| fault.as_ref().is_some_and(|fault| identity_of(fault) == identity);
        episode.shrink(|tried| {
            let fails = tried.play(launch, None, deadline).is_ok_and(|ending| is_same(&ending.fault));
            (fails || Instant::now() < deadline && !signals::asked_to_quit()).then_some(fails)
        });
        let recorded = Launch { record: Some(RecordTo::Memory), ..launch.clone() };
        let ending = episode.play(&recorded, None, Instant::now() + FOREVER)?;
        if !is_same(&ending.fault) {
            return Ok(format!(
                "\nerror: {fault}\nIt did not happen again with the same input, so it has no test. Does it depend on the time?"
            ));
        }
        fault = ending.fault.unwrap_or(fault);
        write_file(launch, &format!("{name}.replay"), &ending.engine.recording_text().unwrap_or_default())?;
        body = format!("  t:replay(\"explored/{name}.replay\", {{ check = false }})");
        size = format!("Ticks: {}, inputs: {}", episode.ticks, episode.gestures.len());
    }
    let message = fault.message.replace('\r', "\n").replace('\n', "\n--   ");
    let test = format!(
        "-- `moonstage explore` found this error:\n--   {message}\nit(\"gets past {place}\", {{ seed = {} }}, function(t)\n{body}\nend)\n",
        finding.seed
    );
    write_file(launch, &format!("{name}_test.lua"), &test)?;
    Ok(format!(
        "\nerror: {fault}\n{size}, runs that found it: {}. Its test is {FOLDER}/{name}_test.lua",
        finding.times
    ))
}

/// A test of the same name is for the same error, and the user may have added to it.
fn write_file(launch: &Launch, name: &str, text: &str) -> Result<(), Fault> {
    let path = launch.layout.root.join(FOLDER).join(name);
    if name.ends_with(".lua") && path.exists() { Ok(()) } else { write_output(&path, text) }
}
