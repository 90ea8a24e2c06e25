//! Mods as they are installed: folders, zips and links, the command line and the watcher. tests/mods has the rest.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Game, Process, main_with, png};

const RULES: &str = "return { points = function() return 10 end }";

fn manifest(id: &str, rest: &str) -> String {
    format!("id = '{id}'\nversion = '1.2.0'\napi = 1\n{rest}")
}

fn times(factor: u32) -> String {
    format!(
        "require('moonstage').mod.wrap(require 'game:rules', 'points', function(original) return original() * {factor} end)"
    )
}

/// Prints its points and the width of its picture in every tick.
fn game() -> Game {
    let body = "scene:on('update', function() print(require('rules').points() .. ' points, ' .. res.a.width .. ' wide') end)";
    let main = main_with(body).replace(
        "return game",
        "function game.resources(load) return { a = load.image 'a.png' } end return game",
    );
    let game = Game::empty().with("scripts/main.lua", main).with("scripts/rules.lua", RULES);
    game.with("assets/a.png", png(1, 1, [0; 3]))
        .with("runtime.toml", "[engine]\nid = 'test'\n[limits]\nscript_seconds = 1\nmemory_mb = 64")
}

impl Game {
    fn with_mod(self, id: &str, rest: &str, main: &str) -> Self {
        self.with(&format!("mods/{id}/mod.toml"), manifest(id, rest))
            .with(&format!("mods/{id}/scripts/main.lua"), main)
    }

    #[track_caller]
    fn first_tick(&self, arguments: &str, warnings: &[&str]) -> String {
        let outcome = self.run(&format!("--headless --ticks 1 {arguments}"));
        outcome.fails(0, warnings);
        assert_eq!(outcome.stderr.is_empty(), warnings.is_empty(), "{}", outcome.stderr);
        outcome.stdout.trim().to_owned()
    }
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn zipped_mod(top: &str, factor: u32) -> Vec<u8> {
    let separator = if top.ends_with('\\') { "\\" } else { "/" };
    let [a, b, c] = ["mod.toml", "scripts/main.lua", "assets/a.png"]
        .map(|path| format!("{top}{}", path.replace('/', separator)));
    let (toml, main, picture) = (manifest("m", ""), times(factor), png(factor, 1, [0; 3]));
    zip(&[(&a, toml.as_bytes()), (&b, main.as_bytes()), (&c, &picture), ("__MACOSX/._mod.toml", b"")])
}

#[test]
fn a_mod_works_alike_wherever_and_however_it_is_installed() {
    let player = if cfg!(target_os = "linux") { ".data/moonstage/test/mods" } else { "mods" };
    for (folder, arguments) in [("mods", ""), (player, ""), ("other", "--mods other")] {
        for top in ["", "my mod/", "./", "my mod\\"] {
            let game = game().with(&format!("{folder}/мой мод.ZIP"), zipped_mod(top, 5));
            assert_eq!(game.first_tick(arguments, &[]), "50 points, 5 wide");
        }
        for top in ["", "inner/"] {
            let toml = format!("\u{feff}{}", manifest("m", "").replace('\n', "\r\n"));
            let files = [
                ("mod.toml", toml.into()),
                ("scripts/main.lua", times(5).into()),
                ("assets/a.png", png(5, 1, [0; 3])),
            ];
            let game = files
                .iter()
                .fold(game(), |game, (path, bytes)| game.with(&format!("{folder}/a b/{top}{path}"), bytes));
            assert_eq!(game.first_tick(arguments, &[]), "50 points, 5 wide");
            assert_eq!(game.first_tick("--no-mods", &[]), "10 points, 1 wide");
        }
    }
    assert_eq!(
        game().with("one.zip", zipped_mod("", 3)).first_tick("--mods one.zip", &[]),
        "30 points, 3 wide"
    );
    game().run("--mods nowhere").fails(2, &["nowhere"]);
}

#[test]
fn each_fault_of_a_mod_is_named_and_the_others_load() {
    let mut bomb = zip(&[("mod.toml", manifest("bomb", "").as_bytes())]);
    let directory = bomb.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    let mut liar = bomb.clone();
    liar[directory + 24..][..4].copy_from_slice(&5u32.to_le_bytes());
    let game = game()
        .with_mod("good", "", &times(2))
        .with("mods/bomb.zip", bomb)
        .with("mods/liar.zip", liar)
        .with("mods/cut.zip", &zipped_mod("", 5)[..100])
        .with("mods/escape.zip", zip(&[("mod.toml", manifest("escape", "").as_bytes()), ("../../x", b"")]))
        .with("mods/broken/mod.toml", "id = 'broken'\nversion = 1.0.0")
        .with("mods/empty/readme.txt", "")
        .with("mods/twin/mod.toml", manifest("good", ""))
        .with_mod("slip", "[dependes]\n", "")
        .with_mod("range", "[depends]\ngood = 'newest'", "")
        .with("mods/future/mod.toml", "id = 'future'\nversion = '1'\napi = 2")
        .with_mod("lonely", "[depends]\nabsent = '1'", &times(3))
        .with_mod("picky", "[depends]\ngood = '>=2 <3'", &times(3))
        .with_mod("hen", "[depends]\negg = '*'", &times(3))
        .with_mod("egg", "[depends]\nhen = '*'", &times(3))
        .with_mod("farm", "[depends]\nhen = '*'", &times(3));
    let causes = [
        "mods/bomb.zip is left out: it unpacks past the limit",
        "mods/liar.zip is left out: cannot read mods/liar.zip/mod.toml: it cannot be unpacked",
        "mods/cut.zip is left out: it is not a zip file, or is damaged",
        "its entry \"../../x\" leads outside it",
        "mods/broken/mod.toml:2:",
        "there is no file mods/empty/mod.toml",
        "its id good is a duplicate of that of mods/good/",
        "mods/slip/mod.toml:4: there is no key \"dependes\" (did you mean \"depends\"?)",
        "mods/range/mod.toml:5: \"good\" needs a range",
        "mods/future/mod.toml:3: it needs api 2",
        "lonely is left out: it depends on absent ^1, which is missing; mods were looked for in",
        "picky is left out: it depends on good >=2, <3, and that is 1.2.0",
        "a cycle: hen -> egg -> hen",
        "farm is left out: it depends on hen, which is left out",
    ];
    assert_eq!(game.first_tick("", &causes), "20 points, 1 wide");
}

#[test]
fn five_bad_mods_are_stopped_and_named_and_leave_nothing() {
    let bad = [
        "while true do end",
        "local t = {} while true do t[#t + 1] = {} end",
        "string.find(('a'):rep(60), ('a*'):rep(20) .. 'b')",
        "require('game:rules').points = function() return 0 end error 'sorry'",
        "require 'game:../runtime'",
    ];
    let now_and_later = |main: &str| {
        let later = format!(
            "local ms = require 'moonstage' ms.on('update', function() if ms.time.tick == 2 then {main} end end)"
        );
        [main.to_owned(), later]
    };
    for round in 0..2 {
        let mains = bad
            .iter()
            .filter(|main| round == 0 || !main.contains("sorry"))
            .map(|main| now_and_later(main)[round].clone());
        for main in mains {
            let game = game().with_mod("abs", "", "math.abs = nil").with_mod(
                "bad",
                "",
                &format!("{} {main}", times(7)),
            );
            let game = game.with_mod("good", "", &format!("print(math.abs(-1)) {}", times(2)));
            let outcome = game.run("--headless --ticks 4");
            outcome.fails(0, &[["mod bad is left out: ", "mod bad is switched off: "][round]]);
            assert!(
                outcome.stdout.starts_with("1\n")
                    && outcome.stdout.ends_with(&"20 points, 1 wide\n".repeat(2)),
                "{main}\n{outcome:?}"
            );
            assert_eq!(outcome.stdout.matches("1\n").count(), 1);
        }
    }
}

#[test]
fn a_damaged_override_is_its_mods_fault() {
    let game = game().with_mod("art", "", "").with("mods/art/assets/a.png", "not a picture");
    assert_eq!(game.first_tick("", &["mod art is left out", "mods/art/assets/a.png"]), "10 points, 1 wide");
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_a_mod() {
    use std::os::unix::fs::symlink;
    let game = game().with("secret/a.png", png(9, 1, [0; 3])).with("secret/b.lua", "print 'leaked'");
    let game = game
        .with_mod("file", "", "require 'b'")
        .with_mod("folder", "", "")
        .with("real/mod.toml", manifest("real", ""));
    symlink(game.path("secret/b.lua"), game.path("mods/file/scripts/b.lua")).unwrap();
    symlink(game.path("secret"), game.path("mods/folder/assets")).unwrap();
    game.write("real/scripts/main.lua", times(2));
    symlink(game.path("real"), game.path("mods/linked")).unwrap();
    let causes = [
        "mods/file/scripts/b.lua: it is a link to a place outside",
        "mods/folder/assets/a.png: it is a link",
    ];
    assert_eq!(game.first_tick("", &causes), "20 points, 1 wide");
}

#[test]
fn the_report_has_order_providers_wraps_and_reasons() {
    let game = game()
        .with_mod("a", "[depends]\nb = '1'", &times(2))
        .with_mod("b", "", &times(3))
        .with_mod("c", "", "error 'no \\27[2J good'")
        .with("mods/a/assets/a.png", png(2, 1, [0; 3]))
        .with("mods/b/assets/a.png", png(3, 1, [0; 3]));
    let report = game.run("mods").succeeds();
    for line in [
        "1. b 1.2.0  mods/b",
        "2. a 1.2.0",
        "a.png: game, b, a",
        "game:rules.points: b, a",
        "mods/c/scripts/main.lua:1: no ?[2J good",
    ] {
        assert!(report.contains(line), "no {line:?} in:\n{report}");
    }
}

#[test]
fn mods_are_added_edited_and_removed_under_a_running_game() {
    let game = game().with("other/readme.txt", "");
    let mut process = Process::start(&mut game.command("--headless --watch --mods other"));
    process.expect("10 points, 1 wide");
    let game = game.with_mod("a", "", &times(2));
    process.expect("20 points, 1 wide");
    game.write("mods/a/assets/a.png", png(2, 1, [0; 3]));
    process.expect("20 points, 2 wide");
    game.write("mods/a/scripts/main.lua", "oops(");
    process.expect("error: mods/a/scripts/main.lua:1:");
    process.expect("20 points, 2 wide");
    game.write("mods/a/scripts/main.lua", times(3));
    process.expect("30 points, 2 wide");
    for factor in [5, 7] {
        game.write("other/m.zip", zipped_mod("", factor));
        process.expect(&format!("{} points, {factor} wide", 30 * factor));
    }
    fs::remove_file(game.path("other/m.zip")).unwrap();
    fs::remove_dir_all(game.path("mods")).unwrap();
    process.expect("10 points, 1 wide");
}

#[test]
fn a_choice_is_remembered_and_replayed() {
    let game = game().with_mod("a", "", &times(2)).with_mod("b", "", &times(3));
    game.write(
        "scripts/rules.lua",
        format!(
            "local ms = require 'moonstage' ms.on('late_update', function() ms.mod.disable 'a' end) {RULES}"
        ),
    );
    let run = |arguments: &str| {
        game.run(&format!("--headless --save-dir s {arguments}")).succeeds().replace(" points, 1 wide\n", " ")
    };
    assert!(run("--ticks 2 --record r").starts_with("60 30 "));
    assert!(run("--ticks 2").starts_with("30 30 "));
    assert!(run("--replay r").starts_with("60 30 "));
}

#[test]
fn a_mods_tests_run_with_it_alone_and_its_failure_fails_them() {
    let test =
        "it('doubles', function() expect(require('game:rules').points()).to_be(require 'expected') end)";
    let game = game()
        .with_mod("a", "", &times(2))
        .with_mod("b", "", &times(3))
        .with("mods/a/tests/a_test.lua", test);
    let game = game.with("mods/a/tests/expected.lua", "return 20");
    game.write(
        "tests/a_test.lua",
        "it('has all', function(t) t:step() expect(require('rules').points()).to_be(60) end)",
    );
    game.run("test").fails(0, &["ok    mods/a/tests/a_test.lua", "2 passed"]);
    game.write("mods/b/scripts/main.lua", "require('moonstage').on('update', function() error 'late' end)");
    game.run("test").fails(1, &["mods/b/scripts/main.lua:1: late", "1 passed, 1 failed"]);
    game.run("test mods/a").fails(0, &["1 passed, 0 failed"]);
}

#[test]
fn a_mod_cannot_flood_the_log() {
    let outcome = game()
        .with_mod("loud", "", "for i = 1, 1e3 do print(('x'):rep(1e4)) end")
        .run("--headless --ticks 1");
    outcome.fails(0, &["mods/loud/scripts/main.lua:1: mod loud has printed 200 lines"]);
    assert_eq!(
        outcome.stdout,
        format!("{}10 points, 1 wide\n", format!("{}\n", "x".repeat(4000)).repeat(200))
    );
}
