//! examples/embedding.rs, which `cargo test` builds.

use std::path::Path;
use std::process::Command;

use crate::support::{Game, Outcome, Process};

fn run(game: &Game, arguments: &str) -> Outcome {
    let program = Path::new(env!("CARGO_BIN_EXE_moonstage")).with_file_name("examples").join("embedding");
    let mut command = Command::new(program);
    command.current_dir(game.path("")).env("XDG_DATA_HOME", game.path(".data"));
    Process::start(command.args(arguments.split(' '))).finish()
}

#[test]
fn a_module_is_called_from_a_folder_a_recording_and_a_pack() {
    const PRINTED: &str = "true\tfalse\tfirst_coin\n";
    let body =
        "local a = require 'achievements' print(a.unlock('first_coin'), a.unlock('first_coin'), a.list()[1])";
    let game = Game::with_scene(body).with_id();
    assert_eq!(run(&game, "--headless --ticks 1 --record r").succeeds(), PRINTED);
    run(&game, "pack --output dist/game").succeeds();
    let mut packed = Command::new(game.path("dist/game"));
    packed.args(["--headless", "--ticks", "1"]).env("XDG_DATA_HOME", game.path(".data"));
    assert_eq!(Process::start(&mut packed).finish().succeeds(), PRINTED);

    game.write("r", std::fs::read_to_string(game.path("r")).unwrap().replace("first_coin", "from_the_file"));
    assert!(run(&game, "--headless --replay r").succeeds().ends_with("from_the_file\n"));
}

#[test]
fn a_reload_does_not_call_it_again() {
    let game = Game::with_scene("scene.data.count = #require('achievements').list()").with(
        "tests/a_test.lua",
        "it('stays', function(t) require('achievements').unlock('high_score') local hash = t:hash()
           t:edit('scripts/main.lua', t:read('scripts/main.lua') .. '-- more') expect(t:hash()).to_be(hash) end)",
    );
    run(&game, "test").succeeds();
}

#[test]
fn mistakes_are_errors_at_the_scripts_line() {
    let mistakes = [
        ("'nothing'", "there is no achievement \"nothing\""),
        ("3", "wrong arguments"),
        ("", "wrong arguments"),
        ("print", "takes only"),
        ("(function() local t = {} t[1] = t return t end)()", "takes only"),
        ("(function() local t = {} for _ = 1, 1e6 do t = { t } end return t end)()", "takes only"),
    ];
    for (arguments, message) in mistakes {
        let game = Game::with_scene(&format!("require('achievements').unlock({arguments})"));
        run(&game, "--headless --ticks 1").fails(1, &["scripts/main.lua:5: achievements.unlock", message]);
    }
}
