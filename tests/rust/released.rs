//! What each release stored, in tests/released, still does what it did.

use std::fs;
use std::path::PathBuf;

use crate::support::{Game, copy_folder, repository};

const NOT_COMPARED: &str = "checksums were not compared";

fn released() -> PathBuf {
    repository().join("tests/released/0.1.0")
}

/// A copy, since runs write saves.
fn place() -> Game {
    let place = Game::empty();
    ["drops", "lantern", "stored"]
        .into_iter()
        .for_each(|name| copy_folder(&released().join(name), &place.path(name)));
    place
}

#[test]
fn a_recording_plays_its_input() {
    let outcome = place().run("lantern --headless --replay stored/play.replay");
    outcome.fails(0, &[NOT_COMPARED]);
    assert!(!outcome.stderr.contains("other files"), "{}", outcome.stderr);
    assert!(outcome.stdout.ends_with("back with\tdone\nend\t3\t244\t540\t1\n"), "{}", outcome.stdout);
}

#[test]
fn a_recording_is_still_a_test() {
    place().run("test drops").fails(0, &[NOT_COMPARED, "1 passed"]);
}

#[test]
fn a_recording_gets_new_checksums_by_being_recorded_again() {
    let place = place();
    let printed = place.run("lantern --headless --replay stored/play.replay --record new.replay").succeeds();
    let outcome = place.run("lantern --headless --replay new.replay");
    assert_eq!((outcome.stderr.as_str(), &outcome.stdout), ("", &printed));
}

#[test]
fn a_pack_plays_with_its_saves_and_its_mod() {
    let place = place();
    let run = || {
        let arguments = "--headless --ticks 120 --mods stored/double.zip --save-dir stored/saves";
        place.run(&format!("stored/lantern.moonstage {arguments}")).succeeds()
    };
    assert_eq!(run(), "save\t1\tZoë\tlamp\ttrue\t3\nend\t0\t125\t540\t2\n");
    assert!(run().starts_with("save\t2\tZoë"));
}

#[cfg(target_os = "linux")]
#[test]
fn saves_are_found_where_the_release_left_them() {
    for settings in ["[engine]\nid = 'lantern'", ""] {
        let place = place().with("lantern/runtime.toml", settings);
        fs::create_dir_all(place.path(".data/moonstage/lantern")).unwrap();
        copy_folder(&released().join("stored/saves"), &place.path(".data/moonstage/lantern/saves"));
        assert!(place.run("lantern --headless --ticks 1").succeeds().starts_with("save\t1\tZoë"));
    }
}
