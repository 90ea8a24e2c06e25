//! Saves on a real disk. tests/mods has the API.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use crate::support::{Game, Process, main_with};

const FILE: &str = "s/default.save";
const RUN: &str = "--headless --ticks 1 --save-dir s";
const COUNT: &str = "print(ms.save.get('runs', 0)) ms.save.set('runs', ms.save.get('runs', 0) + 1)";
const READ: &str = "print(select(2, pcall(ms.save.get, 'runs')))";

#[test]
fn a_save_is_in_the_folder_of_the_games_id_even_if_read_before_that_is_given() {
    let options = "local best = require('moonstage').save.get('runs', 0) print('top', best)
        function game.engine_options() return { id = 'ёж' } end return game";
    let game = Game::empty().with("main.lua", main_with(COUNT).replace("return game", options));
    for runs in 0..3 {
        assert_eq!(game.run("--headless --ticks 0").succeeds(), format!("top\t{runs}\n{runs}\n"));
    }
    let text = fs::read_to_string(game.path(".data/moonstage/ёж/saves/default.save")).unwrap();
    assert_eq!(
        text,
        format!(
            "moonstage-save 1\n\"game\" \"runs\" 3\ncrc32 {:08x}\n",
            crc32fast::hash(&text.as_bytes()[..33])
        )
    );
}

#[test]
fn saves_are_written_however_the_run_ends() {
    for ending in
        ["ms.quit(3)", "error 'crash'", "ms.on('quit', function() ms.save.set('runs', 2) end) return"]
    {
        let body = format!(
            "ms.save.set('runs', 1) scene:after(0.05, function() ms.save.set('runs', {}) {ending} end)",
            if ending.contains("ms.on") { 1 } else { 2 }
        );
        let game = Game::with_scene(&body);
        game.run("--headless --ticks 5 --save-dir s");
        game.write("scripts/main.lua", main_with(READ));
        assert_eq!(game.run(RUN).succeeds(), "2\n", "{ending}");
    }
}

#[test]
fn a_save_that_is_cut_or_changed_at_any_byte_gives_the_last_good_copy_and_is_kept() {
    let game = Game::with_scene(COUNT);
    (0..2).for_each(|_| _ = game.run(RUN).succeeds());
    game.write("scripts/main.lua", main_with(READ));
    let whole = fs::read(game.path(FILE)).unwrap();
    for index in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[index] ^= 1 << (index % 8);
        for damaged in [&whole[..index], &flipped] {
            game.write(FILE, damaged);
            let outcome = game.run(RUN);
            outcome.fails(0, &["the last good copy is used"]);
            assert_eq!(outcome.stdout, "1\n");
            assert_eq!(fs::read(game.path("s/default.save.damaged-1")).unwrap(), damaged);
            fs::remove_file(game.path("s/default.save.damaged-1")).unwrap();
        }
    }
    game.write(FILE, format!("\u{feff}{}", String::from_utf8_lossy(&whole).replace('\n', "\r\n")));
    assert_eq!(game.run(RUN).succeeds(), "2\n");
    [FILE, "s/default.save.bak"].into_iter().for_each(|path| game.write(path, "return os.exit()"));
    assert!(game.run(RUN).succeeds().contains("the save is damaged and has no good copy; it is kept as"));
}

#[test]
fn a_save_of_a_newer_format_is_left_alone() {
    let text = "moonstage-save 2\nanything\n";
    let newer = format!("{text}crc32 {:08x}\n", crc32fast::hash(text.as_bytes()));
    let game = Game::with_scene(COUNT).with(FILE, &newer);
    game.run(RUN).fails(1, &["scripts/main.lua:5: cannot read the save", "from a newer release"]);
    assert_eq!(fs::read_to_string(game.path(FILE)).unwrap(), newer);
}

#[test]
fn a_full_disk_is_an_error_that_can_be_caught_and_the_old_save_stays() {
    let game = Game::with_scene(COUNT);
    game.run(RUN).succeeds();
    let old = fs::read(game.path(FILE)).unwrap();
    let fill_disk = || std::os::unix::fs::symlink("/dev/full", game.path("s/default.save.new")).unwrap();

    fill_disk();
    game.write(
        "scripts/main.lua",
        main_with("ms.save.set('runs', 9) print(pcall(ms.save.flush)) error 'stop'"),
    );
    let printed = game.run(RUN).stdout;
    assert!(
        printed.starts_with("false\tscripts/main.lua:5: cannot write the save")
            && printed.contains("No space left"),
        "{printed}"
    );
    assert_eq!(fs::read(game.path(FILE)).unwrap(), old);

    fill_disk();
    let body = "ms.save.set('runs', 9) ms.on('save_error', function(e) print(e.message) ms.quit() end)";
    game.write("scripts/main.lua", main_with(body));
    assert!(game.run("--headless --save-dir s").succeeds().contains("the old one stays"));
    // There was room again by the time that the game quit.
    assert_ne!(fs::read(game.path(FILE)).unwrap(), old);
}

#[test]
fn a_folder_that_cannot_be_written_fails_the_run_at_its_end() {
    let game = Game::with_scene(COUNT).with("s", "a file");
    game.run(RUN).fails(1, &["cannot write the save s/default.save"]);
}

#[test]
fn five_hundred_kills_each_leave_a_whole_save() {
    let body = "local kept = ms.save.get('all', { n = 0, text = ('0'):rep(20000) })
        assert(kept.text == tostring(kept.n % 10):rep(20000) and ms.save.get('n', 0) == kept.n)
        print('has ' .. kept.n)
        scene:on('update', function()
          kept.n = kept.n + 1
          kept.text = tostring(kept.n % 10):rep(20000)
          ms.save.set('all', kept) ms.save.set('n', kept.n) ms.save.flush() print('wrote ' .. kept.n)
        end)";
    let (game, mut random) = (Game::with_scene(body), fastrand::Rng::with_seed(1));
    let last_number = |text: &str| text.split_whitespace().last().unwrap().parse::<u32>().unwrap();
    let (mut written, mut mid_write) = (0, 0);
    for _ in 0..500 {
        let mut process = Process::start(&mut game.command("--headless --save-dir s"));
        let found = last_number(&process.expect("has "));
        assert!(found == written || found == written + 1, "{found} after {written}");
        sleep(Duration::from_micros(random.u64(..6000)));
        process.signal("KILL");
        let outcome = process.finish();
        assert_eq!(outcome.stderr, "");
        written = last_number(&outcome.stdout);
        mid_write += u32::from(game.path("s/default.save.new").exists());
    }
    assert!(mid_write > 0, "no kill came during a write");
}

#[test]
fn a_replay_has_the_saves_of_its_recording_and_writes_none() {
    let game = Game::with_scene(COUNT);
    game.run(RUN).succeeds();
    assert_eq!(game.run(&format!("{RUN} --record r")).succeeds(), "1\n");
    game.run(RUN).succeeds();
    assert_eq!(game.run("--headless --save-dir s --replay r").succeeds(), "1\n");
    assert_eq!(game.run(RUN).succeeds(), "3\n");
}

#[test]
fn a_mods_data_outlasts_runs_without_it_and_the_player_is_warned() {
    let game = Game::with_scene(COUNT).with("mods/m/mod.toml", "id = 'm'\nversion = '1.0.0'");
    game.write("mods/m/scripts/main.lua", format!("local ms = require 'moonstage' {COUNT}"));
    assert_eq!(game.run(RUN).succeeds(), "0\n0\n");
    game.run(&format!("{RUN} --no-mods")).fails(0, &["the save has data of the mod m, which is not on"]);
    assert_eq!(game.run(RUN).succeeds(), "1\n2\n");
}
