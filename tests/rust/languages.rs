//! What `check` says of languages, and which one a game starts in. tests/languages has the rest.

use crate::support::{Game, Process};

fn game_with(body: &str, german: &str) -> Game {
    Game::with_scene(body)
        .with("assets/languages/en.ftl", "play = Play\nhello = Hello, { $name }\n")
        .with("assets/languages/de.ftl", german)
}

const GERMAN: &str = "play = Spielen\nhello = Hallo, { $name }\n";

fn problems(game: &Game) -> Vec<String> {
    let outcome = game.run("check");
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    let all = outcome.stdout + &outcome.stderr;
    all.lines().filter(|line| line.contains(": ")).map(str::to_owned).collect()
}

#[test]
fn check_accepts_a_whole_translation() {
    game_with("scene:add(ms.text { text = ms.tr 'play' })", GERMAN).run("check").succeeds();
}

#[test]
fn check_lists_missing_strings_mistyped_values_and_letters_that_no_font_has() {
    assert_eq!(
        problems(&game_with("", "\nhello = Hallo 界, { $vorname }\n")),
        [
            "assets/languages/de.ftl:1: de lacks the message play, of assets/languages/en.ftl:1",
            "assets/languages/de.ftl:2: hello uses $vorname, and the original $name",
            "assets/languages/de.ftl:2: no font has 界; put a TTF or OTF that does in the language's folder",
        ]
    );
}

#[test]
fn check_finds_what_would_go_wrong_in_showing_a_message() {
    for (message, problem) in [
        ("{ DATETIME($name) }", "Unknown function"),
        ("{ hello }", "Cyclical"),
        ("{ name }", "did you mean $name?"),
        ("{ $name ->\n [One] a\n *[other] b\n}", "did you mean [one]?"),
    ] {
        let found = problems(&game_with("", &format!("play = Spielen\nhello = {message}\n")));
        assert!(found.concat().contains(problem), "{found:?}");
    }
}

#[test]
fn check_copes_with_ten_thousand_messages() {
    let english = String::from_iter((0..10_000).map(|number| format!("line-{number} = Line\n")));
    let game = game_with("scene:add(ms.text { text = ms.tr 'lien-7' })", "")
        .with("assets/languages/en.ftl", english);
    let found = problems(&game);
    assert_eq!(found.len(), 10_001);
    assert!(found[10_000].contains("did you mean \"line-7\""), "{}", found[10_000]);
}

#[test]
fn a_translation_that_is_not_finished_can_be_packed() {
    let game = game_with("", "play = Spielen\n").with_id();
    assert!(game.run("pack --output out/game.moonstage").succeeds().contains("lacks the message hello"));
}

#[test]
fn check_reports_an_unknown_message_once() {
    let found = problems(&game_with("scene:add(ms.text { text = ms.tr 'paly' })", GERMAN));
    assert!(
        matches!(&found[..], [only] if only.starts_with("scripts/main.lua:5") && only.contains("\"play\"")),
        "{found:?}"
    );
}

#[test]
fn a_broken_translation_mod_is_left_out_and_reported() {
    let game = game_with("print(ms.tr 'play', #ms.language.available)", GERMAN)
        .with("mods/french/mod.toml", "id = 'french'\nversion = '1.0.0'\napi = 1")
        .with("mods/french/assets/languages/fr.ftl", "play = Jouer\nhello = { $name\n");
    let outcome = game.run("--headless --ticks 1 --language fr");
    outcome.fails(0, &["mods/french/assets/languages/fr.ftl:2"]);
    assert_eq!(outcome.stdout, "Play\t2\n");
    assert!(problems(&game).concat().contains("mods/french/assets/languages/fr.ftl:2"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_starts_in_the_systems_language_and_a_replay_in_that_of_its_recording() {
    let game = game_with("print(ms.tr 'play')", GERMAN);
    let first_line = |locale: &str, arguments: &str| {
        let mut command = game.command(&format!("--headless --ticks 1 {arguments}"));
        command.env("LANG", locale).env_remove("LANGUAGE").env_remove("LC_ALL").env_remove("LC_MESSAGES");
        Process::start(&mut command).finish().succeeds().lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line("de_AT.UTF-8", "--record run.replay"), "Spielen");
    assert_eq!(first_line("C", "--replay run.replay"), "Spielen");
    assert_eq!(["C", "pt_BR", ""].map(|locale| first_line(locale, "")), ["Play"; 3]);
    assert_eq!(first_line("C", "--language de"), "Spielen");
}
