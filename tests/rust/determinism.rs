//! A run must not depend on addresses, the time zone, the CPU's features or watching.

use crate::support::{Game, Process, copy_folder, repository};

fn game() -> Game {
    let game = Game::empty();
    copy_folder(&repository().join("tests/determinism"), &game.path("scripts"));
    game
}

fn hash(game: &Game, arguments: &str, environment: &[(&str, &str)]) -> String {
    let mut command = game.command(&format!("--headless --hash {arguments}"));
    Process::start(command.envs(environment.iter().copied())).finish().succeeds()
}

#[test]
fn a_recording_replays_in_another_time_zone_and_on_another_cpu() {
    let game = game();
    let recorded = hash(&game, "--ticks 200 --record a.replay", &[("TZ", "JST-9")]);
    let elsewhere = [("TZ", "EST5"), ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-AVX2")];
    for _ in 0..5 {
        assert_eq!(hash(&game, "--replay a.replay", &elsewhere), recorded);
    }
}

#[test]
fn a_seed_gives_one_hash_whether_or_not_the_game_is_recorded_or_can_be_edited() {
    let game = game();
    let plain = hash(&game, "--ticks 200 --seed 3", &[]);
    assert_eq!(hash(&game, "--ticks 200 --seed 3 --record a.replay", &[]), plain);
    // Any mod makes the engine keep what a reload needs.
    game.write("mods/empty/mod.toml", "id = \"empty\"\nversion = \"1.0.0\"");
    assert_eq!(hash(&game, "--ticks 200 --seed 3", &[]), plain);
}

#[test]
fn a_recording_without_dates_gives_its_other_values_to_those_who_asked_for_them() {
    let game = Game::with_scene(
        "print(os.date('!%Y', 0), os.time { year = 2001, month = 1, day = 1 } > 0, os.time())",
    );
    let printed = game.run("--headless --ticks 1 --record a.replay").succeeds();
    let recording = std::fs::read_to_string(game.path("a.replay")).unwrap();
    let older = Vec::from_iter(recording.lines().filter(|line| !line.contains("\"date\"")));
    assert_eq!(older.len() + 2, recording.lines().count());
    game.write("a.replay", older.join("\n") + "\n");
    assert_eq!(game.run("--headless --replay a.replay").succeeds(), printed);
}
