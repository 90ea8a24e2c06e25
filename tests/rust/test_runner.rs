//! `moonstage test` itself: what it reports, and when it fails.

use crate::support::{Game, Process, main_with, png};

fn with_test(source: &str) -> Game {
    Game::with_scene("scene:add(ms.rect { name = 'box', velocity_x = 60 })").with("tests/a_test.lua", source)
}

#[test]
fn a_failure_shows_file_line_expected_and_got() {
    let outcome = with_test(
        "describe('box', function()
          it('moves', function(t) print('from the test') t:step(2) expect(t.scene:find('box').x).to_be_near(2) end)
          it('starts afresh', function(t)
            expect({ at = { t.scene:find('box').x } }).to_equal({ at = { 5 } })
          end)
        end)",
    )
    .run("test");
    let parts = [
        "FAILED tests/a_test.lua: box starts afresh",
        "tests/a_test.lua:4: to_equal",
        "expected  { at = { 5 } }",
        "got       { at = { 0 } }",
    ];
    outcome.fails(1, &parts);
    outcome.fails(1, &["it.at[1] is 0, not 5", "1 passed, 1 failed"]);
    assert_eq!(outcome.stdout, "from the test\n");
}

#[test]
fn every_matcher_can_pass_and_fail() {
    let cases = [
        ("1", "to_be(1)", "to_be(2)"),
        ("{ 1, a = {} }", "to_equal { 1, a = {} }", "to_equal { 1 }"),
        ("1", "to_be_near(1.05, 0.1)", "to_be_near(1.001)"),
        ("true", "to_be_true()", "to_be_false()"),
        ("false", "to_be_false()", "to_be_nil()"),
        ("nil", "to_be_nil()", "to_be_truthy()"),
        ("0", "to_be_truthy()", "to_be_true()"),
        ("''", "to_be_a 'string'", "to_be_falsy()"),
        ("nil", "to_be_falsy()", "to_be_a 'table'"),
        ("2", "to_be_greater_than(1)", "to_be_greater_than(2)"),
        ("2", "to_be_less_than(3)", "to_be_less_than(2)"),
        ("2", "to_be_at_least(2)", "to_be_at_least(3)"),
        ("2", "to_be_at_most(2)", "to_be_at_most(1)"),
        ("{ 1, 2 }", "to_have_length(2)", "to_have_length(1)"),
        ("'a.c'", "to_contain '.'", "to_contain '..'"),
        ("{ { 1 } }", "to_contain { 1 }", "to_contain(1)"),
        ("'abc'", "to_match '^a.c$'", "to_match '^b'"),
        ("function() error 'boom' end", "to_fail 'boom'", "to_fail 'bang'"),
        ("function() end", "never.to_fail()", "to_fail()"),
    ];
    let mut source = String::new();
    for (value, passes, fails) in cases {
        source +=
            &format!("it('good', function() expect({value}).{passes} expect({value}).never.{fails} end)\n");
        source += &format!(
            "it('bad', function() expect({value}).{fails} end) it('bad', function() expect({value}).never.{passes} end)\n"
        );
    }
    let game = with_test(&source);
    game.run("test --filter good").succeeds();
    game.run("test --filter bad").fails(1, &[&format!("\n0 passed, {} failed", cases.len() * 2)]);
}

#[test]
fn a_check_that_checks_nothing_fails() {
    for (check, message) in [
        ("expect(false)", "a_test.lua:1: expect was given no matcher"),
        ("local _ = expect(false).to_be_true", "a_test.lua:1: expect was given no matcher"),
        ("expect(1).to_eqaul(1)", "did you mean \"to_equal\"?"),
        ("expect(1):to_be(1)", "with a dot"),
        ("expect(0 / 0).never.to_be_near(1)", "not NaN"),
    ] {
        with_test(&format!("it('a', function() {check} end)")).run("test").fails(1, &[message]);
    }
}

#[test]
fn hooks_run_from_the_outside_in_and_after_a_failure_too() {
    let outcome = with_test(
        "before_each(function(t) print('outer', t.scene.alive) end) after_each(function() print 'outer end' end)
        describe('a', function()
          before_each(function() print 'inner' end) after_each(function() print 'inner end' end)
          it('b', function() print 'body' error 'boom' end)
        end)",
    )
    .run("test");
    outcome.fails(1, &["tests/a_test.lua:4: boom"]);
    assert_eq!(outcome.stdout, "outer\ttrue\ninner\nbody\ninner end\nouter end\n");
}

#[test]
fn options_choose_the_scene_its_params_and_the_seed() {
    let game = with_test(
        "it('level', { scene = 'level', params = { sizes = { 3 } } }, function(t) expect(t.scene.x).to_be(3) end)
        for _, seed in ipairs { 5, 5, 6 } do it('seed', { seed = seed }, function() print(math.random(1e9)) end) end",
    )
    .with("scripts/level.lua", "return { scene = function(_, params) return require('moonstage').scene { x = params.sizes[1] } end }");
    let printed = game.run("test").succeeds();
    let numbers: Vec<&str> = printed.lines().collect();
    assert!(numbers[0] == numbers[1] && numbers[0] != numbers[2], "{printed}");
}

#[test]
fn finding_no_test_is_a_failure() {
    Game::with_scene("")
        .with("tests/spec.lua", "it('a', print)")
        .run("test")
        .fails(1, &["no tests", "_test.lua"]);
    with_test("describe('a', function() end)").run("test").fails(1, &["no tests"]);
    with_test("it('a', print)").run("test --filter zebra").fails(1, &["no tests", "zebra"]);
}

#[test]
fn one_broken_test_does_not_stop_the_others() {
    let game = with_test(
        "it('waits for ever', { timeout = 0.2 }, function(t)
          while true do pcall(t.step, t, 1e9) end
        end)
        it('steps for ever', { timeout = 0.2 }, function(t) t:step(1e15) end)
        it('spins', function() while true do end end)
        it('breaks the game', function(t) t.scene:after(0, function(self) self.nope = 1 end) t:step() end)
        it('never gets there', function(t) t:step_until(function() return false end, 10) end)
        it('passes', function(t) expect(t:step_until(function() return t.scene:find('box').x > 2.5 end)).to_be(3) end)",
    )
    .with("tests/b_test.lua", "it('has a syntax error'")
    .with("runtime.toml", "[limits]\nscript_seconds = 0.5");
    let parts = [
        "a_test.lua:4: the test took more than 0.2 s",
        "a_test.lua:5: the test ran for more than 0.5 s",
        "a_test.lua:6: scene has no property \"nope\"",
        "a_test.lua:7: the condition was still not met after 10 ticks",
        "tests/b_test.lua:1: ",
        "1 passed, 6 failed",
    ];
    game.run("test").fails(1, &parts);
}

#[test]
fn a_game_is_tested_with_no_display_or_adapter_and_fails_without_its_image() {
    let main = main_with(
        "local button = scene:add(ms.sprite { name = 'button', image = res.button, x = 100, y = 100 })
        button:add(ms.text { name = 'label', text = 'Start', font = 'mono', font_size = 20 })
        button:on('pointer_down', function() scene.data.clicked = true end)",
    )
    .replace(
        "return game",
        "function game.resources(load) return { button = load.image 'button.png' } end return game",
    );
    let game =
        Game::empty().with("scripts/main.lua", main).with("assets/button.png", png(80, 30, [9; 3])).with(
            "tests/button_test.lua",
            "it('clicks', function(t)
          expect(t.scene:find('button').width).to_be(80)
          -- DejaVu Sans Mono's letters are 1233/2048 of an em wide.
          expect(t.scene:find('label').width).to_be_near(5 * 20 * 1233 / 2048, 0.01)
          t:click(141, 100) t:step() expect(t.scene.data.clicked).to_be_nil()
          t:click(139, 114) t:step() expect(t.scene.data.clicked).to_be_true()
        end)",
        );
    let test = || {
        let mut command = game.command("test");
        Process::start(
            command.env("VK_ICD_FILENAMES", "/none").env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none"),
        )
        .finish()
    };
    test().succeeds();
    std::fs::remove_file(game.path("assets/button.png")).unwrap();
    test().fails(1, &["there is no file assets/button.png"]);
}

#[test]
fn a_test_saves_a_screenshot() {
    let game =
        with_test("it('a', function(t) t.scene.background = '#19a0e0' t:screenshot 'shots/a.png' end)");
    game.run("test").succeeds();
    assert_eq!(image::open(game.path("shots/a.png")).unwrap().into_rgb8()[(799, 599)].0, [0x19, 0xa0, 0xe0]);
}

#[test]
fn shards_share_out_every_test_once_and_output_keeps_its_order() {
    let game = with_test(
        "for i = 1, 11 do it('t' .. i, function(t) print(i) t:step(3000 / i - 3000 / i % 1) print(i) end) end",
    );
    let twice =
        |numbers: &[u32]| numbers.iter().map(|number| format!("{number}\n{number}\n")).collect::<String>();
    assert_eq!(game.run("test --jobs 4").succeeds(), twice(&Vec::from_iter(1..=11)));
    for (shard, expected) in
        [("1/3", &[1, 4, 7, 10][..]), ("2/3", &[2, 5, 8, 11]), ("3/3", &[3, 6, 9]), ("12/12", &[])]
    {
        assert_eq!(game.run(&format!("test --shard {shard}")).succeeds(), twice(expected));
    }
    for shard in ["0/3", "4/3", "1/0", "1", "a/b"] {
        game.run(&format!("test --shard {shard}")).fails(2, &["like 2/4"]);
    }
}

#[test]
fn junit_keeps_names_and_messages_as_text() {
    let game =
        with_test("it('a <b> & \"c\"', function() end) it('d', function() error('</failure>\\0\\n]]>') end)");
    game.run("test --junit out/report.xml").fails(1, &["1 passed, 1 failed"]);
    let xml = std::fs::read_to_string(game.path("out/report.xml")).unwrap();
    for part in [
        "<testsuite name=\"tests/a_test.lua\" tests=\"2\" failures=\"1\"",
        "name=\"a &#60;b&#62; &#38; &#34;c&#34;\"",
        "<failure message=\"tests/a_test.lua:1: &#60;/failure&#62;",
    ] {
        assert!(xml.contains(part), "no {part} in {xml}");
    }
    assert_eq!((xml.matches("</failure>").count(), xml.contains('\0')), (1, false));
}

#[test]
fn snapshots_are_stored_on_request_and_compared_within_a_tolerance() {
    let game = |color: &str| {
        main_with(&format!("scene:add(ms.rect {{ x = 5, y = 5, width = 2, height = 2, color = '{color}' }})"))
    };
    let (game, scene) = (with_test("it('looks', function(t) t:snapshot('menu/first') end)"), game);
    game.write("scripts/main.lua", scene("#808080"));
    game.run("test").fails(
        1,
        &["tests/a_test.lua:1: there is no tests/snapshots/menu/first.png yet", "--update-snapshots"],
    );
    game.run("test --update-snapshots").succeeds();
    game.write("scripts/main.lua", scene("#828080"));
    game.run("test").succeeds();

    game.write("scripts/main.lua", scene("#838080"));
    game.run("test").fails(1, &["4 pixels differ", "by up to 3", "first.diff.png"]);
    let diff = image::open(game.path("tests/snapshots/menu/first.diff.png")).unwrap().into_rgb8();
    assert_eq!([diff[(5, 5)].0, diff[(9, 9)].0], [[255, 0, 255], [0; 3]]);
    game.write("tests/a_test.lua", "it('looks', function(t) t:snapshot('menu/first', { pixels = 4 }) end)");
    game.run("test").succeeds();
    assert!(!game.path("tests/snapshots/menu/first.diff.png").exists());

    game.write("tests/a_test.lua", "it('looks', function(t) t:snapshot('../../out') end)");
    game.run("test --update-snapshots").fails(1, &["inside tests/snapshots"]);
}

#[test]
fn a_watching_runner_runs_again_for_saved_and_new_files() {
    let game = with_test("it('finds', function(t) assert(t.scene:find('box')) end)");
    let mut process = Process::start(&mut game.command("test --watch"));
    process.expect("1 passed, 0 failed");
    game.write("scripts/main.lua", main_with(""));
    process.expect("0 passed, 1 failed");
    game.write("tests/b_test.lua", "it('passes', function() end)");
    process.expect("1 passed, 1 failed");
    process.signal("INT");
    process.finish().fails(1, &[]);
}

#[test]
fn a_helper_may_edit_though_the_test_file_does_not_speak_of_it() {
    let game = with_test(
        "it('a', function(t) print('once') require('help')(t) assert(t.scene:find('new')) end)",
    )
    .with(
        "tests/help.lua",
        "return function(t) t:edit('scripts/main.lua', function(s) return (s:gsub('box', 'new')) end) end",
    );
    assert_eq!(game.run("test").succeeds(), "once\n");
}
