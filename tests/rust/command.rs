//! Finding a game, its settings and lifecycle, and what the flags give.

use crate::support::{Game, Process, main_with, png};

const PRINT_SIZE: &str = "print(scene.width, scene.height, 1 / ms.time.dt)";

#[test]
fn lifecycle_runs_in_order() {
    let game = Game::empty().with("assets/a.png", png(6, 4, [0; 3])).with(
        "scripts/main.lua",
        "local ms = require 'moonstage'
        return {
          created = function() print('created', ms.time.tick) end,
          populate = function(scene, res) print('populate', scene.name, res.a.frames) end,
          scene = function(res)
            print('scene', res.a.width)
            local scene = ms.scene { name = 'first' }
            for _, event in ipairs { 'show', 'resize', 'update', 'hide', 'dispose' } do
              scene:on(event, function() print(event, ms.time.tick) end)
            end
            return scene
          end,
          resources = function(load) print('resources') return { a = load.sheet('a.png', { columns = 2 }) } end,
          engine_options = function() print('options') return {} end,
        }",
    );
    let expected =
        "options|resources|scene 3|populate first 2|created 0|show 0|resize 0|update 1|hide 1|dispose 1|";
    assert_eq!(game.run("--headless --ticks 1").succeeds().replace('\n', "|").replace('\t', " "), expected);
}

#[test]
fn a_game_is_found_by_its_folder_its_scripts_or_its_main() {
    let game = Game::with_scene("print(require 'a.b', require 'c')")
        .with("scripts/a/b.lua", "return 'b'")
        .with("scripts/c/init.lua", "return 'c'");
    for path in ["", "run", "run .", "scripts", "run scripts/", "scripts/main.lua"] {
        assert_eq!(game.run(&format!("{path} --headless --ticks 0")).succeeds(), "b\tc\n");
    }
}

#[test]
fn a_lone_folder_serves_both_require_and_load() {
    let main = main_with("print(require 'näme', res.a.height)").replace(
        "return game",
        "function game.resources(load) return { a = load.image('мой файл.png') } end return game",
    );
    let game = Game::empty()
        .with("main.lua", main)
        .with("näme.lua", "return 7")
        .with("мой файл.png", png(2, 5, [0; 3]));
    assert_eq!(game.run_headless().succeeds(), "7\t5\n");
}

#[test]
fn the_file_wins_over_the_script_and_the_script_over_the_defaults() {
    let options = "function game.engine_options() return { width = 100, tick_rate = 20 } end return game";
    let game = Game::empty().with("main.lua", main_with(PRINT_SIZE).replace("return game", options));
    assert_eq!(game.run_headless().succeeds(), "100\t600\t20\n");
    game.write(
        "runtime.toml",
        "[window]\nwidth = 320\nbackend = 'metal'\n[engine]\napi = 1\nid = 'my-game'\n[mods]\n",
    );
    assert_eq!(
        game.run("--headless --ticks 0 --backend gl --screenshot out/a.png").succeeds(),
        "320\t600\t20\n"
    );
    assert_eq!(image::image_dimensions(game.path("out/a.png")).unwrap(), (320, 600));
}

#[test]
fn files_are_read_as_editors_save_them() {
    let utf16 =
        |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form; 5] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        &|text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    for form in forms {
        let game = Game::empty()
            .with("main.lua", form(&main_with("print('é', scene.width)\nscene.x = nil")))
            .with("runtime.toml", form("# ü\n[window]\nwidth = 320\n"));
        let outcome = game.run_headless();
        outcome.fails(1, &["main.lua:6: x must be a number"]);
        assert_eq!(outcome.stdout, "é\t320\n");
    }
}

#[test]
fn text_in_another_encoding_is_named_with_its_line() {
    let game = Game::with_scene("").with("scripts/menu.lua", b"\nreturn 'caf\xe9'");
    assert!(game.run("check").stdout.starts_with("scripts/menu.lua:2: this is not UTF-8"));
    let game = Game::with_scene("").with("runtime.toml", b"[window]\ntitle = 'caf\xe9'");
    game.run_headless().fails(1, &["runtime.toml:2: this is not UTF-8"]);
    let game = Game::with_scene("").with("mods/m/mod.toml", b"id = 'm'\nversion = '1.0.0'\nname = 'caf\xe9'");
    assert!(game.run("check").stdout.starts_with("mods/m/mod.toml:3: this is not UTF-8"));
    for (call, name) in
        [("tilemap", "a.tmx"), ("tilemap", "a.tmj"), ("sheet", "a.atlas"), ("sheet", "a.json")]
    {
        let game = Game::with_scene(&format!("print(ms.load.{call}('{name}').width)"));
        game.with(&format!("assets/{name}"), b"\ncaf\xe9")
            .run_headless()
            .fails(1, &[name, "line 2", "not UTF-8"]);
    }
}

#[test]
fn quit_ends_the_run_after_its_tick_with_its_code() {
    let outcome = Game::with_scene(
        "scene:after(0.05, function() ms.quit(7) end) scene:on('update', function() print(ms.time.tick) end)",
    )
    .run("--headless");
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (Some(7), "1\n2\n3\n", ""));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_cleanly() {
    let game = Game::with_scene(
        "scene:after(0, function() print 'running' end) scene:on('dispose', function() print 'disposed' end)
        ms.on('quit', function(e) print(e.reason) return true end)",
    );
    for (signal, arguments) in [("INT", "--headless"), ("TERM", "--headless --watch")] {
        let mut process = Process::start(&mut game.command(arguments));
        process.expect("running");
        process.signal(signal);
        assert_eq!(process.finish().succeeds(), "running\nsignal\ndisposed\n");
    }
}

#[test]
fn the_hash_follows_the_state_and_not_the_drawing() {
    let body = "local Box = ms.rect:extend { hp = 1, tag = 'a' }
        local box = scene:add(Box { x = math.random(500), hp = 2, data = { list = { 1, 2 } } })
        scene:add(ms.text { text = 'one' })
        box:run(ms.to { y = 100, duration = 1 })
        box:after(5, print)";
    let hash = |body: &str, flags: &str| {
        Game::with_scene(body).run(&format!("--headless --ticks 9 --hash {flags}")).succeeds()
    };
    let original = hash(body, "");
    assert_eq!(original.trim().len(), 16);
    assert_eq!(hash(body, "--seed 0 --screenshot a.png"), original);
    assert_eq!(hash(&format!("-- a comment\n{body} local _ = scene.data"), ""), original);
    assert_ne!(hash(body, "--seed 1"), original);
    for (old, new) in [
        ("hp = 2", "hp = 3"),
        ("hp = 2", "hp = 2, tag = 'b'"),
        ("1, 2", "1, 3"),
        ("'one'", "'eno'"),
        ("after(5", "after(6"),
    ] {
        assert_ne!(hash(&body.replace(old, new), ""), original, "{new}");
    }
}

#[test]
fn bench_counts_entities_and_draw_calls() {
    let bench = |body: &str| {
        let line = Game::with_scene(body).run("bench --ticks 2 --draw").succeeds();
        let figures: serde_json::Value = serde_json::from_str(&line).unwrap();
        assert!(figures["median_ms"].as_f64().unwrap() <= figures["p99_ms"].as_f64().unwrap());
        (figures["entities"].as_u64().unwrap() - 4, figures["draw_calls"].as_u64().unwrap())
    };
    let mixed = "for i = 1, 50 do
        scene:add(ms.rect { width = 9, height = 9 }) scene:add(ms.text { text = i })
        scene:add(ms.circle { radius = 9, blend = 'add' })
    end";
    assert_eq!(bench(mixed), (150, 1));
    assert_eq!(bench("for i = 1, 50 do scene:add(ms.line { points = { { 0, 0 }, { i, 9 } } }) end"), (50, 1));
    let between = |x| {
        format!(
            "for _, blend in ipairs {{ 'alpha', 'multiply', 'alpha' }} do scene:add(ms.rect {{ width = 9, height = 9, blend = blend, x = blend == 'alpha' and 0 or {x} }}) end"
        )
    };
    assert_eq!(bench(&between(0)), (3, 3));
    assert_eq!(bench(&between(-50)), (3, 1), "what is off screen is culled");
}

#[test]
fn the_file_binds_actions_over_those_of_the_script() {
    let main =
        main_with("print(unpack(ms.input.bindings 'jump')) print(ms.input.bindings('move').analog[1])");
    let game = Game::empty().with("main.lua", main.replace("return game", "ms.input.bind('jump', 'x') return game")).with(
        "runtime.toml",
        "[actions]\njump = ['space', 'pad_south']\n[axes]\nmove = { negative = 'a', analog = 'pad_left_x' }\n\
         [engine]\nsound = false\nmusic = false",
    );
    assert_eq!(game.run_headless().succeeds(), "space\tpad_south\npad_left_x\n");
}

#[test]
fn a_toast_with_no_window_goes_to_stderr() {
    let outcome = Game::with_scene("ms.toast 'Saved'").run_headless();
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("", "toast: Saved\n"));
}

#[test]
fn dithering_mixes_the_two_nearest_shades_and_keeps_exact_ones() {
    // Half of 3 is between two steps of 255.
    let body = "scene:add(ms.rect { x = 2, y = 2, width = 4, height = 4, color = '#030303', alpha = 0.5 })
        scene:add(ms.rect { x = 6, y = 2, width = 4, height = 4, color = '#191919' })";
    let shades = |dithering: bool| {
        let game = Game::with_scene(body).with("runtime.toml", format!("[window]\ndithering = {dithering}"));
        game.run("--headless --ticks 0 --screenshot a.png").succeeds();
        let picture = image::open(game.path("a.png")).unwrap().into_rgb8();
        let shades: std::collections::BTreeSet<u8> =
            (0..32).map(|index| picture[(index % 8, index / 8)][0]).collect();
        Vec::from_iter(shades)
    };
    assert_eq!((shades(false), shades(true)), (vec![2, 0x19], vec![1, 2, 0x19]));
}

#[test]
fn profile_names_phases_functions_mods_and_what_is_not_compiled() {
    // A trace cannot hold 300 results.
    let slow =
        "scene:on('update', function()\nfor _ = 1, 2e4 do local t = { ('x'):rep(300):byte(1, 300) } end end)";
    let game = Game::with_scene(slow).with("mods/hog/mod.toml", "id = 'hog'\nversion = '1.0.0'").with(
        "mods/hog/scripts/main.lua",
        "require('moonstage').on('update', function() local n = 0 for i = 1, 3e5 do n = n + math.sin(i) end end)",
    );
    let [plain, profiled] =
        ["", "--profile"].map(|flag| game.run(&format!("--headless --ticks 40 --hash {flag}")));
    for line in [
        "update handlers",
        "scripts/main.lua:5 ",
        "mods/hog/scripts/main.lua:1 ",
        "  hog ",
        "scripts/main.lua:6 ",
    ] {
        assert!(profiled.stderr.contains(line), "no {line:?} in:\n{}", profiled.stderr);
    }
    assert_eq!(plain.succeeds(), profiled.succeeds());
}
