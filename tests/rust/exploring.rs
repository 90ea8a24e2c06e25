//! `moonstage explore` and `moonstage test --coverage`.

use std::fs;
use std::process::Command;

use crate::support::{Game, Process, files_in, main_with};

const TRAPS: &str = "ms.input.bind('fire', 'pad_west')
    local shots = 0
    scene:on('action_down', function() shots = shots + 1 assert(shots < 3, 'out of shot ' .. ms.time.tick) end)
    local drawer = scene:add(ms.button { text = 'Open', x = 700, y = 40 })
    drawer:on('click', function() scene.data.is_open = true end)
    scene:on('key_down', function(_, event) if event.key == 'q' and scene.data.is_open then print(scene.data.key.name) end end)";

#[test]
fn each_error_becomes_a_short_test_that_passes_once_it_is_mended() {
    let game = Game::with_scene(TRAPS);
    // A slow machine gets more time.
    let outcome = [2, 10, 40].into_iter().map(|seconds| game.run(&format!("explore --seconds {seconds}")));
    let outcome = outcome.into_iter().find(|outcome| outcome.stderr.contains("found 2 errors")).unwrap();
    outcome
        .fails(1, &["scripts/main.lua:7: out of shot", "scripts/main.lua:10: attempt to index field 'key'"]);
    let recordings = files_in(&game.path("tests/explored"), "replay");
    assert_eq!((recordings.len(), files_in(&game.path("tests"), "lua").len()), (2, 2));
    for recording in recordings {
        let text = fs::read_to_string(recording).unwrap();
        assert!(text.matches("\nt\n").count() <= 4 && text.matches("\ni ").count() <= 8, "{text}");
    }
    game.run("test").fails(1, &["out of shot", "field 'key'", "0 passed, 2 failed"]);

    game.write("scripts/main.lua", main_with(&TRAPS.replace("shots < 3", "true").replace("key.name", "key")));
    game.run("test").succeeds();
    game.run("explore --seconds 1").fails(0, &["found no error"]);
}

#[test]
fn a_game_that_does_not_start_is_reported_and_gets_no_test() {
    let game = Game::with_scene("error('no start')");
    game.run("explore --seconds 1").fails(1, &["scripts/main.lua:5: no start"]);
    assert!(!game.path("tests").exists());
}

#[test]
fn a_table_that_is_raised_is_one_error() {
    let game = Game::with_scene("scene:after(0.1, function() error { code = 1 } end)");
    game.run("explore --seconds 1").fails(1, &["found 1 error", "a table with code = 1", "Its test is"]);
}

#[test]
fn an_error_of_any_text_gives_a_test_that_compiles() {
    let game = Game::with_scene(r#"scene:after(0.1, function() error("]] a\n\"b\"\r--[[ \\") end)"#);
    game.run("explore --seconds 1").fails(1, &["found 1 error"]);
    game.write("scripts/main.lua", main_with(""));
    game.run("test").fails(0, &["1 passed"]);
}

const RULES: &str = "local rules = {}
-- A comment.
function rules.sum(count)
  local total = 0
  for index = 1, count do
    total = total + math.abs(index) + math.abs(0)
  end
  if count < 0 then
    return 'never'
  end
  return total
end
return rules";

#[test]
fn coverage_counts_each_line_of_each_script_and_genhtml_reads_it() {
    let game = Game::with_scene("").with("scripts/rules.lua", RULES).with("scripts/unused.lua", "\nreturn 1");
    game.write("mods/a/mod.toml", "id = 'a'\nversion = '1'");
    game.write(
        "mods/a/scripts/main.lua",
        "local ms = require 'moonstage'\nms.on('update', function()\n  local _ = 1\nend)",
    );
    let test = "it('sums', function(t) expect(require('rules').sum(1000)).to_be(500500) t:step(3) end)
        it('is run twice, and counted once', function(t) t:step(4) t:rewind(2) end)
        it('sums after an edit', function(t)
          t:edit('scripts/rules.lua', '\\n\\n' .. t:read('scripts/rules.lua')) require('rules').sum(1) end)";
    game.write("tests/a_test.lua", test);
    game.run("test --coverage out/lcov.info")
        .fails(0, &["0/1  scripts/unused.lua", "9/10  scripts/rules.lua", "  all\n"]);

    let lcov = fs::read_to_string(game.path("out/lcov.info")).unwrap();
    let record = |name: &str| {
        lcov.split("end_of_record").find(|record| record.replace('\\', "/").contains(name)).unwrap()
    };
    for line in ["DA:4,2\n", "DA:6,1001\n", "DA:9,0\n", "DA:11,2\n"] {
        assert!(record("scripts/rules.lua").contains(line), "{line}{lcov}");
    }
    assert!(record("mods/a/scripts/main.lua").contains("DA:3,7\n") && !lcov.contains("a_test"), "{lcov}");
    if cfg!(target_os = "linux") {
        let mut genhtml = Command::new("genhtml");
        let outcome =
            Process::start(genhtml.arg(game.path("out/lcov.info")).arg("-o").arg(game.path("html"))).finish();
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
    }
}
