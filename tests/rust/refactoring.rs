//! Generated edits, saved in mid-play into games of several styles. The generator and the oracle are in
//! tests/refactoring.
//!
//! A refactoring must leave what the player sees unchanged for the next 120 ticks. Any other edit may change
//! play state only where the notice says so. `REFACTORINGS` sets the number of trials.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::{Game, copy_folder, files_in, repository};

/// Seeds take these in turn. tests/refactoring/plan.lua knows how many there are.
const GAMES: [&str; 6] = [
    "examples/breakout",
    "examples/platformer",
    "examples/shooter",
    "tests/refactoring/games/globals",
    "tests/refactoring/games/class_library",
    "tests/refactoring/games/closures",
];
const VERDICTS: [&str; 3] = ["held", "failed", "discarded"];
const TRIALS_IN_A_BATCH: usize = 25;

/// Returns what the trials print.
fn run_batch(folder: &str, name: &str, seeds: &[usize]) -> String {
    let (source, game) = (repository().join(folder), Game::empty());
    for part in ["scripts", "assets", "runtime.toml"] {
        if source.join(part).exists() {
            copy_folder(&source.join(part), &game.path(part));
        }
    }
    let scripts = source.join("scripts");
    copy_folder(&repository().join("tests/refactoring"), &game.path("tests"));
    copy_folder(&scripts, &game.path("tests/original"));
    game.write("tests/api.txt", fs::read(repository().join("docs/api/moonstage.lua")).unwrap());

    let mut paths = String::new();
    for path in files_in(&scripts, "lua") {
        let relative = path.strip_prefix(&scripts).unwrap().to_string_lossy().replace('\\', "/");
        paths += &format!("'{relative}',");
    }
    let seeds: Vec<String> = seeds.iter().map(|seed| seed.to_string()).collect();
    let batch =
        format!("return {{ game = '{name}', paths = {{ {paths} }}, seeds = {{ {} }} }}", seeds.join(","));
    game.write("tests/batch.lua", batch);

    let run_pass = |pass: &str, main: &str| {
        game.write("scripts/main.lua", fs::read(game.path(main)).unwrap());
        game.write("tests/pass_test.lua", format!("require '{pass}'"));
        game.run("test")
    };
    // A fresh start that fails only discards its trial.
    game.write("tests/fresh.txt", run_pass("fresh", "tests/fresh_main.lua").stdout);
    run_pass("trials", "tests/original/main.lua").succeeds()
}

#[test]
fn edits_in_mid_play_keep_the_state_of_play() {
    let count: usize = std::env::var("REFACTORINGS").map_or(150, |count| count.parse().unwrap());
    let mut tally: BTreeMap<(&str, String), [usize; 3]> = BTreeMap::new();
    let mut unapplied: BTreeSet<String> = BTreeSet::new();
    let mut failures: Vec<String> = Vec::new();
    for (index, folder) in GAMES.into_iter().enumerate() {
        let name = folder.rsplit('/').next().unwrap();
        let seeds: Vec<usize> = (index..count).step_by(GAMES.len()).collect();
        for batch in seeds.chunks(TRIALS_IN_A_BATCH) {
            for line in run_batch(folder, name, batch).lines() {
                let parts: Vec<&str> = line.split('\t').collect();
                if let ["kind", kind] = parts[..] {
                    unapplied.insert(kind.to_owned());
                } else if let ["trial", verdict, kind, seed, text] = parts[..] {
                    let column = VERDICTS.iter().position(|known| *known == verdict).unwrap();
                    tally.entry((name, kind.to_owned())).or_default()[column] += 1;
                    if verdict == "failed" {
                        failures.push(format!("{name}, seed {seed}, {kind}: {text}"));
                    }
                }
            }
        }
    }

    for ((name, kind), [held, failed, discarded]) in &tally {
        println!("{name:14} {kind:19} {held:4} held {failed:4} failed {discarded:4} discarded");
        if held + failed > 0 {
            unapplied.remove(kind);
        }
    }
    assert!(failures.is_empty(), "{} of {count} trials failed:\n{}", failures.len(), failures.join("\n"));
    assert_eq!(tally.values().flatten().sum::<usize>(), count, "some trials gave no verdict");
    assert!(unapplied.is_empty(), "these kinds of edit were never applied: {unapplied:?}");
}
