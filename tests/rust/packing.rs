//! `moonstage pack`, and what it makes.

use std::fs;
use std::process::Command;

use crate::support::{Game, Outcome, Process, copy_folder, moonstage, repository};

const PLAY: &str = "--headless --ticks 300 --hash";

/// Runs the executable `dist/game`, from elsewhere.
fn play_packed(place: &Game, arguments: &str) -> Outcome {
    let mut command = Command::new(place.path("dist/game"));
    Process::start(
        command.args(arguments.split(' ')).env("XDG_DATA_HOME", place.path(".data")).env_remove("DISPLAY"),
    )
    .finish()
}

/// Through another program, as a file that this one has open for writing cannot be run.
fn overwrite(place: &Game, path: &str, bytes: &[u8]) {
    place.write("draft", bytes);
    assert!(
        Command::new("install").args([place.path("draft"), place.path(path)]).status().unwrap().success()
    );
}

#[test]
fn the_three_games_packed_play_as_their_folders_did() {
    for name in ["breakout", "platformer", "shooter"] {
        let place = Game::empty();
        copy_folder(&repository().join("examples").join(name), &place.path(name));
        let hash = place.run(&format!("{name} {PLAY}")).succeeds();
        let has_mod = |report: String| report.contains("1. nautilus");
        for output in ["dist/game", "dist/game.moonstage"] {
            place.run(&format!("pack {name} --output {output}")).succeeds();
        }
        fs::remove_dir_all(place.path(name)).unwrap();
        assert_eq!(play_packed(&place, PLAY).succeeds(), hash, "{name}");
        assert_eq!(place.run(&format!("dist/game.moonstage {PLAY}")).succeeds(), hash, "{name}");
        assert_eq!(has_mod(place.run("mods dist/game.moonstage").succeeds()), name == "shooter");
    }
}

#[test]
fn a_pack_is_reproducible_and_has_only_the_game() {
    let packed = || {
        let game = Game::empty();
        for path in [
            ".env",
            "tests/a_test.lua",
            "assets/.DS_Store",
            "assets/a.txt",
            "notes.txt",
            "mods/m/tests/a_test.lua",
        ] {
            game.write(&format!("g/{path}"), "");
        }
        game.write("g/runtime.toml", "[engine]\nid = 'g'");
        game.write("g/LICENSE", "Yours to keep");
        game.write("g/mods/m/mod.toml", "id = 'm'\nversion = '1.0.0'");
        game.write("g/scripts/main.lua", crate::support::main_with(""));
        game.run("pack g --output g.moonstage").succeeds();
        let notices = game.run("g.moonstage --licenses").succeeds();
        assert!(
            ["Yours to keep", "Mike Pall", "Bitstream", "Mozilla Public"]
                .iter()
                .all(|part| notices.contains(part))
        );
        fs::read(game.path("g.moonstage")).unwrap()
    };
    let bytes = packed();
    assert!(bytes == packed());
    let zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let names = Vec::from_iter(zip.file_names().map(|name| name.unwrap().into_owned()));
    assert_eq!(
        names,
        [
            ".name",
            ".notices.txt",
            "LICENSE",
            "assets/a.txt",
            "mods/m/mod.toml",
            "runtime.toml",
            "scripts/main.lua"
        ]
    );
}

#[test]
fn mods_beside_a_pack_load_with_those_inside_it() {
    let game = Game::with_scene("").with_id();
    for (folder, id) in [
        ("mods/inner", "inner"),
        ("mods/both", "both"),
        ("dist/mods/outer", "outer"),
        ("dist/mods/both", "both"),
    ] {
        game.write(&format!("{folder}/mod.toml"), format!("id = '{id}'\nversion = '1.0.0'"));
        game.write(&format!("{folder}/scripts/main.lua"), format!("print('{folder}')"));
    }
    game.run("pack --output dist/game").succeeds();
    assert_eq!(
        play_packed(&game, "--headless --ticks 1").succeeds(),
        "dist/mods/both\nmods/inner\ndist/mods/outer\n"
    );
}

#[test]
fn a_mod_beside_a_pack_can_be_tested_and_recorded() {
    let game = Game::with_scene("").with_id();
    game.run("pack --output dist/game.moonstage").succeeds();
    game.run("new --mod dist/mods/side").succeeds();
    assert!(game.run("test dist/mods/side").stderr.contains("1 passed, 0 failed"));
    game.run("dist/game.moonstage --headless --ticks 3 --record r").succeeds();
    assert_eq!(game.run("dist/game.moonstage --headless --replay r").stderr, "");
    game.run("new --mod stray").succeeds();
    game.run("test stray").fails(2, &["is a mod"]);
}

#[test]
fn a_pack_plays_with_a_signature_after_it() {
    let game = Game::with_scene("print 'played'").with_id();
    game.run("pack --output dist/plain").succeeds();
    let mut random = fastrand::Rng::with_seed(1);
    for length in [1, 7, 9000, 300_000] {
        let mut bytes = fs::read(game.path("dist/plain")).unwrap();
        bytes.extend(std::iter::repeat_with(|| random.u8(..)).take(length));
        overwrite(&game, "dist/game", &bytes);
        assert_eq!(play_packed(&game, "--headless --ticks 1").succeeds(), "played\n");
    }
}

#[test]
fn a_damaged_pack_says_so() {
    let game = Game::with_scene("").with_id();
    for output in ["dist/game", "dist/game.moonstage"] {
        game.run(&format!("pack --output {output}")).succeeds();
        let whole = fs::read(game.path(output)).unwrap();
        let flipped = |back: usize| {
            let mut bytes = whole.clone();
            bytes[whole.len() - back] ^= 0x40;
            bytes
        };
        let cut = |back: usize| whole[..whole.len() - back].to_vec();
        for bytes in [1, 18, 22, 25, 32, 40, 2000].map(flipped).into_iter().chain([1, 32, 5000].map(cut)) {
            overwrite(&game, output, &bytes);
            let outcome = if output == "dist/game" {
                play_packed(&game, PLAY)
            } else {
                game.run(&format!("{output} {PLAY}"))
            };
            outcome.fails(1, &["is damaged"]);
        }
    }
}

#[test]
fn a_packed_game_that_fails_keeps_a_log_and_a_recording_that_fails_alike() {
    let game = Game::with_scene("scene:after(math.random(), function() error('at ' .. ms.time.tick) end)");
    game.write("runtime.toml", "[engine]\nid = 'frail'");
    game.run("pack --output dist/game").succeeds();
    play_packed(&game, "--headless --seed 7")
        .fails(1, &["scripts/main.lua:5: at ", "last-error.log and last-error.replay"]);
    let log = fs::read_to_string(game.path(".data/moonstage/frail/last-error.log")).unwrap();
    let error = log.lines().find(|line| line.starts_with("error: ")).unwrap();
    game.run("--headless --replay .data/moonstage/frail/last-error.replay").fails(1, &[error]);
}

#[test]
fn packing_refuses_what_would_do_harm() {
    let game = Game::with_scene("").with_id().with("thesis.txt", "mine");
    game.run("pack --output thesis.txt").fails(1, &["is no pack"]);
    assert_eq!(fs::read_to_string(game.path("thesis.txt")).unwrap(), "mine");
    game.run("pack --output a --runtime thesis.txt").fails(1, &["not a Moonstage runtime"]);
    game.run("pack --output a.exe").fails(1, &["--runtime moonstage.exe"]);
    game.write("scripts/bad.lua", "local");
    game.run("pack --output a").fails(1, &["--no-check"]);
    assert!(!game.path("a").exists());

    game.run("pack --output a --no-check").succeeds();
    game.run("pack --output b --no-check --runtime a").succeeds();
    assert!(fs::read(game.path("a")).unwrap() == fs::read(game.path("b")).unwrap());
    game.run("check a").fails(2, &["needs the game's folder"]);
}

#[test]
fn the_notices_name_every_package() {
    let notices = Process::start(moonstage().arg("--licenses")).finish().succeeds();
    let lock: toml::Table = fs::read_to_string(repository().join("Cargo.lock")).unwrap().parse().unwrap();
    for package in
        lock["package"].as_array().unwrap().iter().filter(|package| package.get("source").is_some())
    {
        let line =
            format!("\n{} {}: ", package["name"].as_str().unwrap(), package["version"].as_str().unwrap());
        assert!(notices.contains(&line), "{line} is missing; run `make notices`");
    }
}
