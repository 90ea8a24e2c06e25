//! Runs the Lua tests of every game in the repository.

use std::path::Path;
use std::process::Command;

use crate::support::{Process, moonstage, repository};

fn passes(game: &Path, arguments: &[&str]) {
    passes_with(moonstage(), game, arguments);
}

fn passes_with(mut command: Command, game: &Path, arguments: &[&str]) {
    let outcome = Process::start(command.arg("test").arg(game).args(arguments)).finish();
    assert!(!outcome.stderr.contains("warning:"), "{}:\n{}", game.display(), outcome.stderr);
    outcome.succeeds();
}

#[test]
fn engine_suite_passes_on_opengl() {
    passes(&repository().join("tests/engine"), &["--backend", "gl"]);
}

#[test]
fn pixel_tests_pass_on_vulkan() {
    passes(&repository().join("tests/engine"), &["--backend", "vulkan", "--filter", "pixels_test"]);
}

#[test]
fn pixel_tests_pass_on_the_paths_of_a_real_gpu() {
    for suite in ["tests/engine", "tests/graphics", "tests/physics", "tests/ui", "tests/worlds"] {
        for backend in ["gl", "vulkan"] {
            let mut command = moonstage();
            command.env("MOONSTAGE_AS_GPU", "1");
            passes_with(
                command,
                &repository().join(suite),
                &["--backend", backend, "--filter", "pixels_test"],
            );
        }
    }
}

#[test]
fn reload_suite_passes() {
    passes(&repository().join("tests/reload"), &[]);
}

#[test]
fn graphics_suite_passes() {
    passes(&repository().join("tests/graphics"), &["--backend", "gl"]);
    passes(&repository().join("tests/graphics"), &["--backend", "vulkan", "--filter", "pixels_test"]);
}

#[test]
fn worlds_suite_passes() {
    passes(&repository().join("tests/worlds"), &["--backend", "gl"]);
    passes(&repository().join("tests/worlds"), &["--backend", "vulkan", "--filter", "pixels_test"]);
}

#[test]
fn audio_suite_passes() {
    passes(&repository().join("tests/audio"), &[]);
}

#[test]
fn physics_suite_passes() {
    passes(&repository().join("tests/physics"), &[]);
}

#[test]
fn ui_suite_passes() {
    passes(&repository().join("tests/ui"), &[]);
}

#[test]
fn languages_suite_passes() {
    passes(&repository().join("tests/languages"), &[]);
}

#[test]
fn online_suite_passes() {
    passes(&repository().join("tests/online"), &[]);
}

#[test]
fn mods_suite_passes() {
    Process::start(moonstage().arg("test").arg(repository().join("tests/mods"))).finish().succeeds();
}

#[test]
fn showcase_passes() {
    passes(repository(), &[]);
}

#[test]
fn every_example_passes_and_is_listed() {
    let examples = repository().join("examples");
    let index = std::fs::read_to_string(examples.join("README.md")).unwrap();
    let folders =
        examples.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut count = 0;
    for folder in folders {
        assert!(
            index.contains(&format!("[{}]", folder.file_name().unwrap().display())),
            "{} is not listed",
            folder.display()
        );
        passes(&folder, &[]);
        count += 1;
    }
    assert!(count > 1);
}

#[test]
fn every_workload_runs_and_draws_in_one_call() {
    let sprites =
        "script data modifiers churn scatter drift sorted world mixed closures methods pairs fields text";
    let others = [("tree", 2020), ("particles", 1)];
    for (workload, entities) in sprites.split(' ').map(|name| (name, 2000)).chain(others) {
        let mut command = Command::new(repository().join("benches/run"));
        command.args([env!("CARGO_BIN_EXE_moonstage"), workload, "2000", "--ticks", "1"]);
        let figures: serde_json::Value =
            serde_json::from_str(&Process::start(&mut command).finish().succeeds()).unwrap();
        // A scene is four entities: itself, its hud, and their cameras.
        assert_eq!((&figures["entities"], &figures["draw_calls"]), (&(entities + 4).into(), &1.into()));
    }
}
