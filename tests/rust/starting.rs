//! `moonstage new`, `moonstage check`, and the command's own help.

use std::fs;

use crate::support::{Game, Process, main_with, moonstage, png, repository};

#[test]
fn a_new_game_and_a_new_mod_pass_their_checks_and_tests() {
    for name in ["plain", "Mon \"jeu\" игра", "game", "nul"] {
        let place = Game::empty();
        let run = |arguments: &str, path: &str| {
            Process::start(place.command(arguments).arg(path)).finish().succeeds()
        };
        run("new", name);
        run("new --mod", &format!("{name}/mods/{name}"));
        assert_eq!(run("check", name), "");
        let report = Process::start(place.command("test").arg(name)).finish().stderr;
        assert!(report.contains("3 passed, 0 failed"), "{report}");
        assert!(place.path(name).join(".moonstage/moonstage.lua").is_file());
        for folder in [name, &format!("{name}/mods/{name}")] {
            let launch = fs::read_to_string(place.path(folder).join(".vscode/launch.json")).unwrap();
            assert!(launch.contains(r#""type": "moonstage""#), "{launch}");
        }
    }
}

#[test]
fn new_overwrites_nothing() {
    let game = Game::empty().with("scripts/rules.lua", "mine").with(".gitignore", "mine");
    game.run("new .").fails(1, &["scripts/rules.lua already", "nothing was written"]);
    assert!(!game.path("runtime.toml").exists());
    fs::remove_file(game.path("scripts/rules.lua")).unwrap();
    game.run("new .").succeeds();
    assert_eq!(fs::read_to_string(game.path(".gitignore")).unwrap(), "mine");
}

#[test]
fn check_reports_all_problems_at_once() {
    let main = "ms.load.image('broken.png')\nms.load.image('Hero.png')\nlocal function never() ms.load.sound 'gone.wav' end\n\
                scene:on('key_down', function() ms.director.push('levle') end)";
    let game = Game::with_scene(main)
        .with("assets/hero.png", png(1, 1, [0; 3]))
        .with("assets/broken.png", "no picture")
        .with("runtime.toml", "[window]\nwidht = 3\nheight = 'tall'\n[limit]\nentities = 99\n")
        .with("scripts/level.lua", main_with("scene:add(ms.rect { widht = 3 })"))
        .with("scripts/unused.lua", "\nlocal = 1")
        .with("tests/a_test.lua", "it(")
        .with("mods/a/mod.toml", "id = 'a'\nversion = 'one'")
        .with("mods/b/mod.toml", "id = 'b'\nversion = '1.0.0'")
        .with("mods/b/scripts/main.lua", "\n\nerror('no good')");
    let outcome = game.run("check");
    let expected = [
        ("mods/a/mod.toml:2: ", "version"),
        ("mods/b/scripts/main.lua:3: ", "no good"),
        ("runtime.toml:2: ", "width"),
        ("runtime.toml:3: ", "tall"),
        ("runtime.toml:4: ", "limits"),
        ("scripts/level.lua:5: ", "width"),
        ("scripts/main.lua:5: ", "broken.png"),
        ("scripts/main.lua:6: ", "letter case"),
        ("scripts/main.lua:7: ", "gone.wav"),
        ("scripts/main.lua:8: ", "level.lua"),
        ("scripts/unused.lua:2: ", "expected"),
        ("tests/a_test.lua:1: ", "<eof>"),
    ];
    assert_eq!(outcome.stdout.lines().count(), expected.len(), "{}", outcome.stdout);
    for (line, (place, word)) in outcome.stdout.lines().zip(expected) {
        assert!(line.starts_with(place) && line.contains(word), "{line}");
    }
    outcome.fails(1, &["12 problems"]);
}

#[test]
fn check_passes_over_a_scene_that_needs_params() {
    let ending = main_with("scene.name = params.winner:upper()").replace("(res)", "(res, params)");
    let outcome = Game::with_scene("").with("scripts/ending.lua", ending).run("check");
    assert!(outcome.stderr.contains("ending was not built"), "{}", outcome.stderr);
    outcome.succeeds();
}

#[test]
fn check_sees_past_params_and_past_mods() {
    let pause = main_with("scene:add(ms.text { text = params.message, fontsize = 4 })")
        .replace("(res)", "(res, params)");
    let game = Game::with_scene("ms.load.image('a.png')")
        .with("scripts/pause.lua", pause)
        .with("assets/a.png", "junk")
        .with("assets/b.png", "")
        .with("mods/m/mod.toml", "id = 'm'\nversion = '1.0.0'")
        .with("mods/m/assets/a.png", png(1, 1, [0; 3]))
        .with("mods/m/assets/B.png", "");
    let problems = game.run("check").stdout;
    for part in ["fontsize", "cannot load assets/a.png", "mods/m/assets/B.png:1: it overrides nothing"] {
        assert!(problems.contains(part), "no {part:?} in:\n{problems}");
    }
}

#[test]
fn the_showcase_and_the_three_games_have_no_problem() {
    for game in [".", "examples/breakout", "examples/platformer", "examples/shooter"] {
        Process::start(moonstage().arg("check").arg(repository().join(game))).finish().succeeds();
    }
}

#[test]
fn help_has_examples_and_no_colour_when_asked() {
    let help = |variables: &[&str]| {
        let mut command = moonstage();
        command.arg("--help").env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        Process::start(&mut command).finish().succeeds()
    };
    assert!(help(&["CLICOLOR_FORCE"]).contains('\x1b'));
    let plain = help(&["CLICOLOR_FORCE", "NO_COLOR"]);
    assert!(!plain.contains('\x1b') && plain.contains("moonstage new my_game"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Game::empty().run(&format!("completions {shell}")).succeeds().contains("update-snapshots"));
    }
}

#[test]
fn a_run_is_saved_as_an_animation_that_keeps_its_time() {
    use image::AnimationDecoder;
    let game = Game::with_scene("scene:after(0.5, function() scene.background = '#ff0000' end)");
    game.write("runtime.toml", "[window]\nwidth = 40\nheight = 30");
    game.run("--headless --ticks 60 --animation out/run.gif").succeeds();
    let file = std::io::Cursor::new(fs::read(game.path("out/run.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(
        frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis()).sum::<u128>(),
        1000
    );
    assert_eq!([0, 9, 10, 19].map(|index| frames[index].buffer()[(20, 15)].0[0]), [0, 0, 255, 255]);
}
