//! Which game has which saves, and who may read them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Game, main_with};

/// One that counts its runs, in `folder`. It has little in common with one of another title.
fn add_game(place: &Game, folder: &str, title: &str) {
    let own_lines: String = (0..20).map(|line| format!("-- {title} {line}\n")).collect();
    let count = "print(ms.save.get('runs', 0)) ms.save.set('runs', ms.save.get('runs', 0) + 1)";
    place.write(&format!("{folder}/main.lua"), own_lines + &main_with(count));
}

fn runs(place: &Game, game: &str) -> u32 {
    place.run(&format!("{game} --headless --ticks 1")).succeeds().trim().parse().unwrap()
}

/// Two games in folders named "game", which have run twice and once.
fn namesakes() -> Game {
    let place = Game::empty();
    add_game(&place, "a/game", "chess");
    add_game(&place, "b/game", "pong");
    assert_eq!(["a/game", "a/game", "b/game"].map(|game| runs(&place, game)), [0, 1, 0]);
    place
}

#[test]
fn games_in_folders_of_one_name_keep_their_own_saves_when_they_move() {
    let place = namesakes();
    assert_eq!(["b/game", "a/game"].map(|game| runs(&place, game)), [1, 2]);
    fs::rename(place.path("a"), place.path("c")).unwrap();
    fs::rename(place.path("b"), place.path("d")).unwrap();
    add_game(&place, "e/game", "golf");
    assert_eq!(["e/game", "d/game", "c/game"].map(|game| runs(&place, game)), [0, 2, 3]);
}

#[test]
fn pack_insists_on_an_id_and_gives_the_line_that_keeps_the_saves() {
    let place = namesakes();
    for (game, so_far) in [("a/game", 2), ("b/game", 1)] {
        let pack = format!("pack {game} --output {game}.moonstage");
        let refusal = place.run(&pack);
        refusal.fails(1, &["the game has no id"]);
        assert!(!place.path(&format!("{game}.moonstage")).exists());
        let line = refusal.stderr.lines().find(|line| line.contains("id = ")).unwrap();
        place.write(&format!("{game}/runtime.toml"), format!("[engine]\n{line}"));
        place.run(&pack).succeeds();
        assert_eq!([runs(&place, &format!("{game}.moonstage")), runs(&place, game)], [so_far, so_far + 1]);
    }
}

#[test]
fn a_game_whose_id_is_the_name_of_anothers_folder_takes_none_of_its_saves() {
    let place = namesakes();
    add_game(&place, "golf", "golf");
    place.write("golf/runtime.toml", "[engine]\nid = 'game'");
    assert_eq!(["golf", "a/game", "b/game", "golf"].map(|game| runs(&place, game)), [0, 2, 1, 1]);
}

#[test]
fn new_games_of_one_name_get_different_ids() {
    let place = Game::empty();
    let [first, second] = ["a/pong", "b/pong"].map(|folder| {
        place.run(&format!("new {folder}")).succeeds();
        let settings: toml::Table =
            fs::read_to_string(place.path(&format!("{folder}/runtime.toml"))).unwrap().parse().unwrap();
        settings["engine"]["id"].as_str().unwrap().to_owned()
    });
    assert!(first.starts_with("pong-") && first != second, "{first} and {second}");
}

#[test]
fn only_their_owner_may_read_saves_and_recordings() {
    let game =
        Game::with_scene("ms.save.set('secret', 1) scene:after(0.1, function() error 'stop' end)").with_id();
    game.run("pack --output game.moonstage").succeeds();
    game.run("game.moonstage --headless").fails(1, &["stop"]);
    game.run("--headless --record run").fails(1, &["stop"]);
    for path in [".data/moonstage/game", ".data/moonstage/game/last-error.replay", "run"] {
        assert_eq!(game.path(path).metadata().unwrap().permissions().mode() & 0o077, 0, "{path}");
    }
}
