//! Keyframes, on games that were not written with them in mind. tests/rewind has the particular cases.

use std::fs;

use crate::support::{Game, Process, copy_folder, moonstage, repository};

#[test]
fn rewind_suite_passes() {
    let mut command = moonstage();
    Process::start(command.arg("test").arg(repository().join("tests/rewind"))).finish().succeeds();
}

#[test]
fn every_example_goes_the_same_way_after_a_rewind() {
    let test = fs::read(repository().join("tests/rewind/any_game_test.lua")).unwrap();
    let examples = repository().join("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders = Vec::from_iter(examples.filter(|path| path.is_dir()));
    assert!(folders.len() > 1);
    for folder in folders {
        let place = Game::empty();
        copy_folder(&folder, &place.path("game"));
        place.write("game/tests/any_game_test.lua", &test);
        let outcome = place.run("test game --filter any_game_test");
        assert_eq!(outcome.code, Some(0), "{}:\n{}", folder.display(), outcome.stderr);
    }
}

#[test]
fn a_helper_can_rewind_for_a_test_that_never_names_it() {
    let game = Game::with_scene("scene:add(ms.rect { name = 'box', velocity_x = 60 })");
    game.write("tests/helper.lua", "return function(t) t:rewind(20) end");
    let test = "it('rewinds', function(t) print('once') t:step(30) require('helper')(t) expect(t.scene:find('box').x).to_be_near(10) end)";
    assert_eq!(game.with("tests/a_test.lua", test).run("test").succeeds(), "once\n");
}

#[test]
fn the_history_of_a_long_run_stays_small() {
    let game = Game::with_scene(
        "scene:on('update', function(self) self.data.junk = { ('x'):rep(2000) .. os.clock() } end)",
    );
    let figures = |ticks: u32| -> serde_json::Value {
        serde_json::from_str(&game.run(&format!("bench --rewind --ticks {ticks}")).succeeds()).unwrap()
    };
    assert!(figures(30_000)["history_mb"].as_u64().unwrap() < 64);
}
