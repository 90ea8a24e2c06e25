//! A recording of a sitting, with its reloads, errors and mods, replays whatever the files hold by then.

use std::fs;

use crate::support::{Game, Process, png};

const BODY: &str = "local box = scene:add(ms.sprite { image = ms.load.image('box.png'), data = { sum = 0 } })
    scene:every(0.05, function() box.data.sum = box.data.sum + require('rules').gain() * box.width + math.random()
      print('gain ' .. require('rules').gain() .. ' width ' .. box.width) end)";

fn rules(gain: &str) -> String {
    format!("return {{ gain = function() local bonus = 'none' return {gain} end }}")
}

fn game() -> Game {
    Game::with_scene(BODY).with("scripts/rules.lua", rules("1")).with("assets/box.png", png(2, 2, [0; 3]))
}

fn sit(game: &Game) -> Process {
    let mut process = Process::start(&mut game.command("--headless --watch --hash --record sitting"));
    process.expect("gain 1 ");
    process
}

/// Ends the sitting, and returns what it printed, which ends in its hash.
fn end(process: Process) -> String {
    process.signal("TERM");
    process.finish().succeeds()
}

#[test]
fn edits_of_every_kind_are_replayed() {
    let game = game();
    let mut process = sit(&game);
    let mut save = |path: &str, contents: &[u8], awaited: &str| {
        game.write(path, contents);
        process.expect(awaited);
    };
    save("scripts/rules.lua", rules("2").as_bytes(), "gain 2 ");
    save("assets/box.png", &png(5, 5, [9; 3]), "width 5");
    save("scripts/rules.lua", b"return {", "last good version");
    save("scripts/rules.lua", rules("require('extra')").as_bytes(), "The game is stopped");
    save("scripts/extra.lua", b"return 3", "gain 3 ");
    game.write("mods/more/scripts/main.lua", "require('game:rules').gain = function() return 4 end");
    save("mods/more/mod.toml", b"id = 'more'\nversion = '1'", "gain 4 ");
    fs::remove_dir_all(game.path("mods")).unwrap();
    process.expect("gain 3 ");
    let printed = end(process);

    for round in 0..2 {
        let outcome = game.run("--headless --replay sitting --hash");
        outcome.fails(0, &["note: as in the recording", "extra"]);
        assert!(!outcome.stderr.contains("play differently"), "{}", outcome.stderr);
        assert_eq!(outcome.stdout, printed, "round {round}");
        game.write("scripts/rules.lua", rules("99"));
        _ = ["assets/box.png", "scripts/extra.lua"].map(|path| fs::remove_file(game.path(path)).ok());
    }
    game.run("--headless --replay sitting --record again").succeeds();
    assert_eq!(game.run("--headless --replay again --hash").succeeds(), printed);
}

#[test]
fn a_sitting_that_ends_in_an_error_ends_there_again_and_its_input_tests_the_fix() {
    let game = game();
    let mut process = sit(&game);
    game.write("scripts/rules.lua", rules("bonus + 1"));
    process.expect("bonus = \"none\"");
    process.signal("TERM");
    process.finish().fails(1, &["see it again with --replay"]);

    game.write("scripts/rules.lua", rules("7"));
    game.run("--headless --replay sitting").fails(1, &["scripts/rules.lua:1: attempt to perform arithmetic"]);
    game.write("tests/a_test.lua", "it('is mended', function(t) t:replay('sitting', { check = false }) end)");
    assert!(game.run("test").succeeds().lines().all(|line| line.starts_with("gain 7 ")));
}

#[test]
fn a_file_that_a_reload_is_the_first_to_read_is_carried() {
    let game = game();
    let mut process = sit(&game);
    game.write("scripts/fresh.lua", "return 5");
    game.write("scripts/rules.lua", format!("local fresh = require 'fresh' {}", rules("fresh")));
    process.expect("gain 5 ");
    let printed = end(process);
    fs::remove_file(game.path("scripts/fresh.lua")).unwrap();
    assert_eq!(game.run("--headless --replay sitting --hash").succeeds(), printed);
}

#[test]
fn a_caught_error_has_the_same_text_in_every_kind_of_run() {
    let body = "local function make() return ms.rect { widht = 1 } end
        scene.data.said = { select(2, pcall(function() make() end)), select(2, pcall(coroutine.wrap(make))) }";
    let game = Game::with_scene(body)
        .with("tests/a_test.lua", "it('is alike', function(t) t:step() print(t:hash()) end)");
    let plain = game.run("--headless --ticks 1 --hash").succeeds();
    assert_eq!(
        [game.run("--headless --ticks 1 --hash --watch").succeeds(), game.run("test").succeeds()],
        [plain.clone(), plain]
    );
}

#[test]
fn a_hot_loop_that_fails_shows_locals_that_it_no_longer_uses() {
    let body = "scene:on('update', function() for index = 1, 1000 do local label = 'item ' .. index
        local weight = index < 900 and #label or nil
        ms.time.scale = weight / weight end end)";
    let game = Game::with_scene(body);
    Process::start(&mut game.command("--headless --watch")).expect("label = \"item 900\"");
}

#[test]
fn a_recording_cannot_read_outside_the_game() {
    let game =
        Game::with_scene("print(ms.mod.list()[1] and not ms.mod.list()[1].problem and 'found' or 'none')")
            .with("mods/.keep", "");
    game.write("elsewhere/mod.toml", "id = 'elsewhere'\nversion = '1'");
    game.run("--headless --ticks 1 --record plain").succeeds();
    let text = fs::read_to_string(game.path("plain")).unwrap();
    game.write("forged", text.replacen("\nstart\n", "\nstart\nwas [\"mods/.\",\"../elsewhere\"]\n", 1));
    assert_eq!(game.run("--headless --replay forged").stdout, "none\n");
}
