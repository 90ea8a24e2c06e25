//! Data files under `check`, `pack` and the watcher. tests/engine has their formats.

use crate::support::{Game, Process, moonstage};

const LISTS: &str = "for _, name in ipairs(ms.load.list 'levels') do print(name, ms.load.json('levels/' .. name).size) end
    print(ms.load.csv('items.csv')[1].price, io.open('assets/items.csv'):read(), ms.load.list('', { folders = true })[1])";

fn game() -> Game {
    Game::with_scene(LISTS)
        .with("runtime.toml", "[engine]\nid = 'lists'")
        .with("assets/a_folder/.gitkeep", "")
        .with("assets/levels/b.json", r#"{ "size": 2 }"#)
        .with("assets/levels/a.json", r#"{ "size": 1 }"#)
        .with("assets/items.csv", "name;price\naxe;1,5\n")
        .with("mods/big/mod.toml", "id = \"big\"\nversion = \"1.0.0\"")
        .with("mods/big/assets/levels/b.patch.json", r#"{ "size": 20 }"#)
        .with("mods/big/assets/levels/c.json", r#"{ "size": 3 }"#)
}

#[test]
fn a_pack_reads_and_lists_what_its_folder_does() {
    let (game, wanted) = (game(), "a.json\t1\nb.json\t20\nc.json\t3\n1.5\tname;price\tlevels\n");
    assert_eq!(game.run_headless().succeeds(), wanted);
    let (elsewhere, mut pack) = (Game::empty(), moonstage());
    let packed = elsewhere.path("game.moonstage");
    Process::start(pack.arg("pack").arg(game.path("")).arg("--output").arg(&packed)).finish().succeeds();
    let played = Process::start(moonstage().arg(&packed).args(["--headless", "--ticks", "1"])).finish();
    assert_eq!(played.succeeds(), wanted);
}

#[test]
fn check_reports_mistakes_in_data_that_is_never_loaded() {
    let unused = "local load = require('moonstage').load
        return function() return load.toml 'tuning.toml', load.list 'waves', load.text 'absent.txt' end";
    let game = game()
        .with("scripts/unused.lua", unused)
        .with("assets/tuning.toml", "a = 1\nb = ")
        .with("assets/waves/1.json", "{\n\n1 }")
        .with("mods/big/assets/levels/d.patch.json", "{}")
        .with("mods/big/assets/tuning.patch.toml", "a = 2");
    let outcome = Process::start(moonstage().arg("check").arg(game.path(""))).finish();
    let report = format!("{}{}", outcome.stdout, outcome.stderr);
    for problem in [
        "assets/tuning.toml:2:",
        "assets/waves/1.json:3:",
        "d.patch.json:1: it patches nothing",
        "tuning.patch.toml:1: a patch is",
        "unused.lua:2:",
    ] {
        assert!(report.contains(problem), "{problem} is not in:\n{report}");
    }
}

#[test]
fn a_game_starts_without_a_mod_whose_data_is_broken() {
    let outcome = game().with("mods/big/assets/levels/b.patch.json", "{\n,").run_headless();
    assert!(outcome.stderr.contains("mods/big/assets/levels/b.patch.json:2:"), "{}", outcome.stderr);
    assert!(outcome.succeeds().ends_with("a.json\t1\nb.json\t2\n1.5\tname;price\tlevels\n"));
}

#[test]
fn the_top_of_main_gets_the_files_of_mods() {
    let main = "local ms = require 'moonstage'
        local waiting, measured = ms.load.image 'a.svg', ms.load.image 'b.svg'
        print(READ, measured.width)
        return { scene = function() print(waiting.width) return ms.scene {} end }";
    let svg = |width| format!("<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='1'/>");
    let with_main = |read| {
        let game = game().with("scripts/main.lua", main.replace("READ", read));
        let images = [("assets/a", 1), ("assets/b", 1), ("mods/big/assets/a", 2), ("mods/big/assets/b", 3)];
        images.into_iter().fold(game, |game, (name, width)| game.with(&format!("{name}.svg"), svg(width)))
    };
    let patched = "ms.load.json('levels/b.json').size";
    for (read, wanted) in [
        ("0", "0"),
        (patched, "20"),
        ("#ms.load.list 'levels'", "3"),
        ("io.open('assets/levels/c.json'):read(3)", "{ \""),
    ] {
        assert_eq!(with_main(read).run_headless().succeeds(), format!("{wanted}\t3\n2\n"));
    }
    let broken = with_main(patched).with("mods/big/assets/levels/b.patch.json", "{\n,");
    assert_eq!(broken.run_headless().succeeds(), "2\t1\n1\n");
}

#[test]
fn a_replay_warns_of_a_folder_that_has_gained_a_file() {
    let game = game();
    game.run("--headless --ticks 2 --record a.replay").succeeds();
    assert_eq!(game.run("--headless --replay a.replay").stderr, "");
    game.write("assets/levels/z.json", "{}");
    game.run("--headless --replay a.replay").fails(0, &["made with other files", "assets/levels/."]);
}
