//! Files that are saved under a running process.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use crate::support::{Game, Process, main_with, png};

/// Says which version was built, and then keeps saying which is running.
const BODY: &str = "local version = require 'version'
    print('built ' .. tostring(version))
    scene:every(0.05, function() print('running ' .. tostring(version)) end)";

fn watch(game: &Game) -> Process {
    Process::start(&mut game.command("--headless --watch"))
}

/// A restart prints what the build prints, which a merge does not.
fn watch_restarting(game: &Game) -> Process {
    Process::start(&mut game.command("--headless --watch --reload restart"))
}

fn pause() {
    sleep(Duration::from_millis(400));
}

#[test]
fn every_way_of_saving_applies_and_no_half_of_one_does() {
    let ways: [fn(&Path, &str); 5] = [
        |file, text| File::options().write(true).open(file).unwrap().write_all(text.as_bytes()).unwrap(),
        |file, text| {
            fs::write(file.with_extension("tmp"), text).unwrap();
            fs::rename(file.with_extension("tmp"), file).unwrap();
        },
        |file, text| {
            fs::remove_file(file).unwrap();
            pause();
            fs::write(file, text).unwrap();
        },
        |file, text| {
            let mut truncated = File::create(file).unwrap();
            pause();
            truncated.write_all(text.as_bytes()).unwrap();
        },
        |file, text| {
            let mut half_written = File::create(file).unwrap();
            half_written.write_all(&text.as_bytes()[..9]).unwrap();
            pause();
            half_written.write_all(&text.as_bytes()[9..]).unwrap();
        },
    ];
    let game = Game::with_scene(BODY).with("scripts/version.lua", "return 'v10'");
    let (mut process, mut merging) = (watch_restarting(&game), watch(&game));
    process.expect("running v10");
    merging.expect("running v10");
    for (version, save) in (11..).zip(ways.iter().flat_map(|way| [way, way])) {
        save(&game.path("scripts/version.lua"), &format!("return 'v{version}'"));
        process.expect(&format!("running v{version}"));
        merging.expect(&format!("running v{version}"));
    }
    assert_eq!(merging.so_far.stdout.matches("built").count(), 1);
    assert!(!merging.so_far.stdout.contains("running true"), "an emptied file was merged");
    let built: Vec<&str> =
        process.so_far.stdout.lines().filter_map(|line| line.strip_prefix("built v")).collect();
    assert_eq!(built, (10..=20).map(|version| version.to_string()).collect::<Vec<_>>());
    assert!(!process.so_far.stdout.contains("built true"), "an emptied file was applied");
}

#[test]
fn saves_of_one_length_and_one_time_all_apply() {
    let game = Game::with_scene(BODY).with("scripts/version.lua", "return 'a'");
    let (file, mut process) = (game.path("scripts/version.lua"), watch(&game));
    let time = file.metadata().unwrap().modified().unwrap();
    process.expect("running a");
    for versions in ["b", "cd", "efg", "a"] {
        for version in versions.chars() {
            fs::write(&file, format!("return '{version}'")).unwrap();
            File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
        }
        process.expect(&format!("running {}", &versions[versions.len() - 1..]));
    }
}

#[test]
fn a_broken_save_leaves_the_old_game_running() {
    let game = Game::with_scene(BODY).with("scripts/version.lua", "return 'old'");
    let mut process = watch(&game);
    process.expect("running old");
    for (path, broken, message) in [
        ("scripts/version.lua", "\nreturn = 1", "error: scripts/version.lua:2:"),
        ("scripts/version.lua", "error 'no good'", "error: scripts/version.lua:1: no good"),
        ("scripts/version.lua", "return require 'later'", "no module \"later\""),
        ("runtime.toml", "[window", "error: runtime.toml:1:"),
    ] {
        game.write(path, broken);
        process.expect(message);
        process.expect("running old");
    }
    game.write("runtime.toml", "[window]");
    game.write("scripts/later.lua", "return 'new'");
    process.expect("running new");
}

#[test]
fn a_run_time_error_waits_for_the_next_save() {
    let game = Game::with_scene(
        "scene:on('update', function() print('tick ' .. ms.time.tick) assert(ms.time.tick < 3, 'too late') end)",
    );
    let mut process = watch(&game);
    process.expect("error: scripts/main.lua:5: too late");
    pause();
    game.write(
        "scripts/main.lua",
        main_with("scene:on('update', function() print('mended ' .. ms.time.tick) ms.quit() end)"),
    );
    assert_eq!(process.finish().succeeds(), "tick 1\ntick 2\ntick 3\nmended 4\n");
}

#[test]
fn a_game_that_is_broken_from_the_start_waits_too() {
    let game = Game::with_scene("while true do end").with("runtime.toml", "[limits]\nscript_seconds = 0.2");
    let mut process = watch(&game);
    process.expect("endless loop");
    game.write("scripts/main.lua", main_with("ms.quit(0)"));
    process.finish().succeeds();
}

#[test]
fn images_settings_and_replaced_folders_apply() {
    let resources = "function game.resources(load) return { a = load.image 'art/a.png' } end return game";
    let main = main_with("scene:every(0.05, function() print('sizes', res.a.width, scene.width) end)")
        .replace("return game", resources);
    let game = Game::empty().with("scripts/main.lua", main).with("assets/art/a.png", png(1, 1, [0; 3]));
    let mut process = watch(&game);
    process.expect("sizes\t1\t800");
    game.write("assets/art/a.png", png(2, 1, [0; 3]));
    process.expect("sizes\t2\t800");
    game.write("runtime.toml", "[window]\nwidth = 300");
    process.expect("sizes\t2\t300");
    fs::rename(game.path("assets"), game.path("old assets")).unwrap();
    for width in [3, 4] {
        game.write("assets/art/a.png", png(width, 1, [0; 3]));
        process.expect(&format!("sizes\t{width}\t300"));
    }
    fs::remove_file(game.path("runtime.toml")).unwrap();
    process.expect("sizes\t4\t800");
}

#[test]
fn other_files_and_unchanged_saves_restart_nothing() {
    let game = Game::with_scene(BODY).with("scripts/version.lua", "return 1");
    let mut process = watch_restarting(&game);
    process.expect("running 1");
    game.write("scripts/version.lua", "return 1");
    game.write("scripts/.version.lua.swp", "swap");
    game.write("notes.txt", "notes");
    pause();
    game.write("scripts/version.lua", "return 2");
    process.expect("running 2");
    assert_eq!(process.so_far.stdout.matches("built").count(), 2);
}

#[test]
fn the_notice_names_the_files_the_time_and_old_code() {
    let body = "scene:task(function()\n while true do print 'old' ms.wait(0.05) end\n end)";
    let game = Game::with_scene(body);
    let mut process = watch(&game);
    process.expect("old");
    game.write("scripts/main.lua", main_with(&body.replace("old", "new")));
    assert!(process.expect("reloaded in ").ends_with(" ms: scripts/main.lua"));
    process.expect("scripts/main.lua:5: a task waits inside this function (at line 6");
}

#[test]
fn a_data_file_applies_even_if_the_game_reads_it_in_every_tick_and_so_does_a_new_one() {
    let body = "local tuning, names = ms.load.json 'tuning.json', ms.load.list 'levels'
        scene:on('update', function() ms.load.json 'tuning.json' end)
        scene:every(0.05, function() print('speed ' .. tuning.speed .. ', levels ' .. #names) end)";
    let game = Game::with_scene(body).with("assets/tuning.json", r#"{ "speed": 1 }"#);
    let mut process = watch(&game);
    process.expect("speed 1, levels 0");
    game.write("assets/tuning.json", r#"{ "speed": 2 }"#);
    process.expect("speed 2, levels 0");
    game.write("assets/levels/a.json", "{}");
    process.expect("speed 2, levels 1");
    game.write("assets/levels/b.json", "{}");
    process.expect("speed 2, levels 2");
}
