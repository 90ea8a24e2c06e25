//! `--record`, `--replay` and `t:replay`.

use std::fs;

use crate::support::{Game, Process, main_with, moonstage, repository};

/// Its state depends on the seed and on the time of day.
const BODY: &str = "local box = scene:add(ms.rect { name = 'box', data = { born = os.time(), day = os.date() } })
    scene:on('update', function() box.x, box.y = math.random(1000), os.clock() if ms.time.tick >= 30 then box.z = 1 end end)";

fn recorded() -> (Game, String) {
    let game = Game::with_scene(BODY);
    let hash = game.run("--headless --ticks 60 --seed 7 --hash --record runs/a.replay").succeeds();
    (game, hash)
}

#[test]
fn a_replay_has_the_seed_the_length_and_the_clock_of_its_recording() {
    let (game, hash) = recorded();
    let outcome = game.run("--headless --replay runs/a.replay --hash");
    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.succeeds(), hash);
    assert_ne!(game.run("--headless --ticks 60 --seed 7 --hash").succeeds(), hash);
    assert_ne!(game.run("--headless --replay runs/a.replay --ticks 61 --hash").succeeds(), hash);
}

#[test]
fn other_files_are_named_first_and_then_the_tick_that_differs() {
    let (game, _) = recorded();
    game.write("scripts/main.lua", main_with(&BODY.replace("box.z = 1", "box.z = 2")));
    let outcome = game.run("--headless --replay runs/a.replay");
    outcome.fails(1, &["first differs from the recording at tick 30"]);
    assert!(
        outcome
            .stderr
            .lines()
            .next()
            .unwrap()
            .contains("other files, so it may play differently: scripts/main.lua")
    );
}

#[test]
fn another_release_is_named_and_a_newer_format_refused() {
    let (game, _) = recorded();
    let text = fs::read_to_string(game.path("runs/a.replay")).unwrap();
    game.write(
        "old.replay",
        format!("\u{feff}{}", text.replacen(env!("CARGO_PKG_VERSION"), "0.0.1", 1).replace('\n', "\r\n")),
    );
    game.run("--headless --replay old.replay").fails(0, &["warning: the recording is from Moonstage 0.0.1"]);
    game.write("new.replay", text.replacen("recording 2", "recording 3", 1));
    game.run("--headless --replay new.replay").fails(1, &["format 3", "use a newer one"]);
    game.write("bad.replay", text.replacen("\nt\n", "\ni {\"kind\":\"key\"}\n", 1));
    game.run("--headless --replay bad.replay").fails(1, &["bad.replay: line", "is damaged"]);
    game.run("--headless --replay scripts/main.lua").fails(1, &["it is not a recording"]);
    game.run("--headless --replay runs").fails(1, &["ordinary file"]);
}

#[test]
fn checksums_of_another_version_are_not_compared() {
    let (game, _) = recorded();
    let text = fs::read_to_string(game.path("runs/a.replay")).unwrap();
    game.write("later.replay", text.replacen("\"checksums\":2", "\"checksums\":3", 1));
    game.write("scripts/main.lua", main_with(&BODY.replace("box.z = 1", "print 'late' box.z = 2")));
    let outcome = game.run("--headless --replay later.replay");
    outcome.fails(0, &["checksums were not compared", "version 3"]);
    assert_eq!((outcome.stderr.lines().count(), outcome.stdout.lines().count()), (1, 31));
}

/// If this fails, the state is hashed in another way. Raise `CHECKSUM_VERSION`, and record lap.replay again.
#[test]
fn a_recording_with_this_version_of_checksums_matches_them() {
    let game = repository().join("examples/replay");
    let mut command = moonstage();
    command.arg(&game).args(["--headless", "--replay"]).arg(game.join("tests/lap.replay"));
    let outcome = Process::start(&mut command).finish();
    assert!(
        !outcome.stderr.contains("not compared") && !outcome.stderr.contains("other files"),
        "{outcome:?}"
    );
    outcome.succeeds();
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_as_far_as_it_goes() {
    let game = Game::with_scene("scene:on('update', function() print(ms.time.tick) end)");
    game.run("--headless --ticks 5 --record whole").succeeds();
    let whole = fs::read_to_string(game.path("whole")).unwrap();
    for length in (0..whole.len()).step_by(3) {
        game.write("cut", &whole[..length]);
        let (outcome, ticks) =
            (game.run("--headless --replay cut"), whole[..length].matches("\nt\n").count());
        match whole[..length].contains("start\n") {
            true => outcome.fails(0, &[&format!("truncated; playing the {ticks} ticks")]),
            false => outcome.fails(1, &["cut short before its start"]),
        }
        assert_eq!(outcome.stdout.lines().count(), ticks);
    }
}

#[test]
fn a_recording_survives_the_death_of_its_process() {
    let game = Game::with_scene("scene:on('update', function() print('tick ' .. ms.time.tick) end)");
    let mut process = Process::start(&mut game.command("--headless --watch --record run"));
    process.expect("tick 20");
    process.signal("KILL");
    let printed = process.finish().stdout;
    assert!(game.run("--headless --replay run").succeeds().starts_with(&printed));
}

#[test]
fn a_recording_is_a_test_until_the_game_changes() {
    let (game, hash) = recorded();
    let test = format!(
        "it('replays', function(t) print('once') t:replay('runs/a.replay') expect(t:hash()).to_be('{}') end)
        it('plays the input alone', function(t) t:replay('runs/a.replay', {{ check = false }}) expect(t.scene:find('box').z).never.to_be(0) end)",
        hash.trim()
    );
    game.write("tests/a_test.lua", test);
    assert_eq!(game.run("test").succeeds(), "once\n");
    game.write("scripts/main.lua", main_with(&BODY.replace("box.z = 1", "box.z = 2")));
    game.run("test").fails(1, &["tests/a_test.lua:1:", "other files", "at tick 30", "1 passed, 1 failed"]);
}

#[test]
fn drawing_never_changes_the_game() {
    let body = "scene.camera:shake(9, 2) scene:add(ms.text { text = 'a' }):on('update', function(e) e.x = math.random(99) end)";
    let test = "for draws = 0, 3 do it('draws', function(t)
        for _ = 1, 10 do t:step() for _ = 1, draws do t:stats() end end
        print(t:hash()) end) end";
    let game = Game::with_scene(body).with("tests/a_test.lua", test);
    assert_eq!(game.run("test").succeeds(), game.run("--headless --ticks 10 --hash").succeeds().repeat(4));
}

#[test]
fn reloading_by_replay_plays_the_ticks_so_far_on_the_new_files() {
    let body = "local sum = 0 scene:on('update', function() sum = sum + 1 print('mean ' .. sum / ms.time.tick, ms.time.tick) end)";
    let game = Game::with_scene(body);
    let mut process = Process::start(&mut game.command("--headless --watch --reload replay"));
    process.expect("mean 1\t20");
    game.write("scripts/main.lua", main_with(&body.replace("sum + 1", "sum + 2")));
    process.expect("replayed in");
    process.signal("TERM");
    let printed = process.finish().succeeds();
    assert!(printed.matches("mean 2\t").count() >= printed.matches("mean 1\t").count());
}
