//! Each way to go wrong gives its message and its exit code.

use crate::support::{Game, Process, STUCK, main_with, png};

fn loading(call: &str) -> Game {
    let resources =
        format!("function game.resources(load)\n  return {{ a = load.{call} }}\nend\nreturn game");
    Game::empty().with("scripts/main.lua", main_with("").replace("return game", &resources))
}

fn limited(body: &str, limits: &str) -> Game {
    Game::with_scene(body).with("runtime.toml", format!("[limits]\n{limits}"))
}

#[test]
fn wrong_usage() {
    let game = Game::empty().with("pong/Main.lua", "").with("notes.txt", "");
    game.run("pnog").fails(2, &["there is no folder pnog (did you mean \"pong\"?)"]);
    game.run("test pong").fails(2, &["pong is not a game", "scripts/main.lua", "rename Main.lua"]);
    game.run("notes.txt").fails(2, &["notes.txt is a file"]);
    game.run("--backend directx").fails(2, &["directx", "gl, vulkan"]);
    game.run("--ticks -1").fails(2, &["-1"]);
    game.run("bench --ticks 0").fails(2, &["--ticks"]);
}

#[test]
fn a_handler_that_the_engine_would_never_call() {
    for (call, message) in [
        ("scene:on('updat', print)", "sends no event \"updat\" (did you mean \"update\"?)"),
        ("ms.on('resize', print)", "sends \"resize\" only to scenes; use scene:on"),
    ] {
        let outcome = Game::with_scene(&format!("{call} {call}")).run_headless();
        outcome.fails(0, &["main.lua:", message]);
        assert_eq!(outcome.stderr.matches("warning:").count(), 1, "{}", outcome.stderr);
    }
    assert_eq!(Game::with_scene("scene:on('resize', print)").run_headless().stderr, "");
}

#[test]
fn a_main_that_is_no_game() {
    for (source, message) in [
        ("", "main.lua:1: this file must return a table with a scene function, but it returns nothing"),
        ("return {}", "must have a function as scene, not nil"),
        ("return { secne = print }", "must have a function as scene"),
        ("return {\n scene = function() end }", "main.lua:2: scene must return the scene"),
        ("local a = 1\nlocal b = = 2", "main.lua:2: unexpected symbol"),
        ("\x1bLJ\x02", "this is compiled Lua"),
        ("error { code = 1 }", "main.lua:1: a table with code = 1"),
        ("local a =\u{a0}math.pi", "no-break"),
        ("print(“a b”)", "curly quote"),
        ("require '../x'", "cannot require \"../x\": a name starts in the game's folder"),
        ("require 'main'", "require each other: main.lua -> main.lua"),
    ] {
        Game::empty().with("main.lua", source).run_headless().fails(1, &[message]);
    }
}

#[test]
fn a_missing_module() {
    let game = Game::with_scene("require 'enemy'").with("scripts/Enemy.lua", "");
    game.run_headless()
        .fails(1, &["scripts/main.lua:5: no module \"enemy\"", "did you mean scripts/Enemy.lua?"]);
}

#[test]
fn a_bad_image() {
    let good = png(30, 8, [0; 3]);
    let cases: [(&str, &[u8], &str); 9] = [
        ("image 'helo.png'", &good, "there is no file assets/helo.png (did you mean assets/hero.png?)"),
        ("image 'Hero.png'", &good, "letter case must match exactly"),
        ("image '../scripts/main.lua'", &good, "must stay inside the game's folder"),
        ("image 'a\\\\hero.png'", &good, "paths use /"),
        ("image 'hero.png'", b"", "the file is empty"),
        ("image 'hero.png'", b"not a picture", "not a PNG, JPEG"),
        ("image 'hero.png'", &good[..good.len() / 2], "damaged or cut short"),
        ("image 'hero.png'", &png(9000, 1, [0; 3]), "9000x1, and each side must be from 1 to 8192"),
        ("sheet('hero.png', { columns = 4 })", &good, "30 pixels wide, which does not divide into 4"),
    ];
    for (call, bytes, message) in cases {
        loading(call)
            .with("assets/hero.png", bytes)
            .run_headless()
            .fails(1, &["scripts/main.lua:9: ", message, "resources()"]);
    }
}

#[test]
fn bad_settings() {
    for (toml, message) in [
        ("[window]\n\ntitle = hello", "runtime.toml:3: "),
        ("[window]\ntitle =\u{a0}'a'", "no-break"),
        ("[window\n", "runtime.toml:1: "),
        ("[window]\nwidht = 3", "runtime.toml:2: [window] has no key \"widht\" (did you mean \"width\"?)"),
        (
            "[window]\nwidth = '800'",
            "runtime.toml:2: width must be a whole number from 1 to 8192, not \"800\"",
        ),
        ("[window]\nwidth = [1]", "not [1]"),
        ("[window]\nscaling = 'zoom'", "scaling must be \"fit\", \"fill\""),
        ("[window]\ntick_rate = 30", "tick_rate belongs under [engine]"),
        ("title = 'a'", "runtime.toml:1: title belongs under [window]"),
        (
            "[actions]\n\njump = ['spcae']",
            "runtime.toml:3: there is no key or button named \"spcae\" (did you mean \"space\"?)",
        ),
        ("[axes]\nmove = { negitive = 'a' }", "runtime.toml:2: an axis has no option \"negitive\""),
        ("[window]\nicon = 'gone.png'", "the icon setting: there is no file assets/gone.png"),
        ("[engine]\nsound = 1", "runtime.toml:2: sound must be true or false, not 1"),
        ("[windows]", "did you mean \"window\"?"),
        ("[engine]\ntick_rate = nan", "tick_rate must be a number from 1 to 1000, not NaN"),
        ("[engine]\napi = 2", "the newest API that this release has, not 2"),
        ("[engine]\nid = '../up'", "id must be a folder name"),
        (&format!("a = {}", "[".repeat(100_000)), "runtime.toml:1: "),
    ] {
        Game::with_scene("").with("runtime.toml", toml).run_headless().fails(1, &[message]);
    }
    for (options, message) in [
        ("titel = 'a'", "main.lua:8: there is no option \"titel\" (did you mean \"title\"?)"),
        ("width = 0.5", "width must be a whole number"),
        ("memory_mb = 9999", "scripts cannot set \"memory_mb\""),
        ("mods = {}", "scripts cannot set \"mods\""),
    ] {
        let main = main_with("").replace(
            "return game",
            &format!("function game.engine_options() return {{ {options} }} end return game"),
        );
        Game::empty().with("main.lua", main).run_headless().fails(1, &[message, "engine_options()"]);
    }
}

#[test]
fn no_adapter_matters_only_for_pixels() {
    let game = Game::with_scene("scene:add(ms.text { text = 'a' })");
    let run = |arguments| {
        let mut command = game.command(arguments);
        command
            .env("VK_ICD_FILENAMES", "/none")
            .env("VK_DRIVER_FILES", "/none")
            .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none");
        Process::start(&mut command).finish()
    };
    run("--headless --ticks 1").succeeds();
    run("--headless --ticks 1 --screenshot a.png").fails(1, &["no graphics adapter", "mesa-vulkan-drivers"]);
    run("bench --draw --backend vulkan").fails(1, &["no graphics adapter for backend \"vulkan\""]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_display() {
    Game::with_scene("").run("").fails(1, &["cannot open a window", "--headless"]);
}

#[test]
fn a_screenshot_that_cannot_be_saved() {
    Game::with_scene("")
        .run("--headless --ticks 0 --screenshot scripts/main.lua/a.png")
        .fails(1, &["cannot save scripts/main.lua/a.png"]);
}

#[test]
fn a_mistyped_key_and_a_parent_cycle() {
    Game::with_scene("ms.rect { colour = 'red' }")
        .run_headless()
        .fails(1, &["scripts/main.lua:5: rect has no property \"colour\" (did you mean \"color\"?)"]);
    let cycle = "local a = ms.entity { name = 'a' }\na:add(ms.entity { name = 'b' }):add(a)";
    Game::with_scene(cycle)
        .run_headless()
        .fails(1, &["scripts/main.lua:6: cannot add entity \"a\" to entity \"b\"", "cycle"]);
}

#[test]
fn a_run_time_error_has_a_traceback() {
    let body =
        "local function hit(target) target.hp = 0 end\nscene:task(function() ms.wait(0.02)\nhit(nil) end)";
    Game::with_scene(body)
        .run_headless()
        .fails(1, &["scripts/main.lua:5: attempt to index", "in function 'hit'", "scripts/main.lua:7:"]);
}

#[test]
fn endless_loops() {
    for body in [
        "while true do end",
        "scene:on('update', function(self) while true do self.x = self.x + 1 end end)",
        "scene:task(function() while true do pcall(function() while true do end end) end end)",
        "scene:after(0, function() xpcall(function() while true do end end, function() while true do end end) end)",
        "local function again() return again() end again()",
        "table.sort({ 1, 2 }, function() repeat until false end)",
        "coroutine.wrap(function() while true do end end)()",
    ] {
        limited(body, "script_seconds = 0.2")
            .run_headless()
            .fails(1, &["scripts/main.lua:5: ", "more than 0.2 s", "endless loop"]);
    }
}

#[test]
fn a_runaway_pattern() {
    let body = "string.find(string.rep('a', 60), string.rep('a*', 20) .. 'b')";
    limited(body, "script_seconds = 0.1")
        .run_headless()
        .fails(1, &["scripts/main.lua:5:", "ran for more than 0.1 s"]);
}

#[test]
fn a_library_call_that_cannot_be_stopped() {
    limited(STUCK, "script_seconds = 0.1")
        .run_headless()
        .fails(1, &["scene() is stuck inside one library call"]);
}

#[test]
fn runaway_recursion() {
    for body in [
        "local function f() return 1 + f() end f()",
        "local function f() return (string.gsub('a', '.', f)) end f()",
        "local function f() return 1 + coroutine.wrap(f)() end f()",
        "local t = setmetatable({}, { __tostring = function(self) return (string.format('%s', self)) end }) print(t)",
        "local function f() table.sort({ 1, 2 }, f) end f()",
        "local function f() load(f) end f()",
        "local function f() os.time(setmetatable({}, { __index = f })) end f()",
        "scene:on('ping', function(self) self:emit('ping') end) scene:emit('ping')",
        "local Cell = ms.entity:extend {} function Cell:init() self:add(Cell {}) end Cell {}",
    ] {
        Game::with_scene(body).run_headless().fails(1, &["scripts/main.lua:5: ", "stack overflow"]);
    }
}

#[test]
fn limits_on_memory_entities_and_steps() {
    limited("local all = {} for i = 1, 1e9 do all[i] = { i } end", "memory_mb = 32")
        .run_headless()
        .fails(1, &["not enough memory", "32 MB", "memory_mb"]);
    limited("for i = 1, 1e9 do ms.entity {} end", "entities = 1000")
        .run_headless()
        .fails(1, &["scripts/main.lua:5: the limit of 1000 entities"]);
    Game::with_scene("scene:run(ms.loop { ms.delay(0), count = 1e15 })")
        .run_headless()
        .fails(1, &["more than 1000000 steps in one tick"]);
}

#[test]
fn garbage_of_many_ticks_does_not_count_against_the_memory_limit() {
    let body = "local kept, made = {}, 0
        scene:on('update', function()
          for _ = 1, #kept < 400000 and 1500 or 0 do kept[#kept + 1] = {} end
          for _ = 1, 3000 do made = made + 1 kept[made % #kept + 1] = { made } end
          if ms.time.tick == 1000 then print(#kept >= 400000) end
        end)";
    let game = limited(body, "memory_mb = 64");
    assert_eq!(game.run("--headless --ticks 1001").succeeds(), "true\n");
}

#[test]
fn garbage_does_not_count_against_the_memory_limit() {
    let body = "local kept = {} for i = 1, 400000 do kept[i] = { i } end
        for i = 1, 4000000 do kept[i % 400000 + 1] = { i } end print(collectgarbage('count') > 32 * 1024)";
    assert_eq!(limited(body, "memory_mb = 64\nscript_seconds = 60").run_headless().succeeds(), "true\n");
}

#[test]
fn thousands_of_bodies_on_one_point() {
    Game::with_scene("for _ = 1, 3000 do scene:add(ms.circle { x = 40, y = 30, radius = 8, body = {} }) end")
        .run_headless()
        .fails(1, &["scripts/main.lua:5: ", "40, 30"]);
}

#[test]
fn work_that_a_script_leaves_to_the_engine_has_limits() {
    let crowd =
        |body: &str| format!("for _ = 1, 20000 do scene:add(ms.circle {{ radius = 4, body = {body} }}) end");
    let ball = "scene:add(ms.circle { radius = 4, body = {} })";
    let cases = [
        (crowd("'fixed'"), "even of those that ignore each other"),
        (crowd("{ mask = 'walls' }"), "even of those that ignore each other"),
        (
            format!("local a = {ball} for _ = 1, 1001 do scene:add(ms.joint {{ a = a }}) end"),
            "may have 1000 joints",
        ),
        (
            "local p = {} for i = 1, 9999 do p[i] = { i % 2 * 300, i / 100 } end \
             for _ = 1, 4 do scene:add(ms.line { points = p, body = {} }) end"
                .to_owned(),
            "lie on one another",
        ),
        (
            "local p = {} for i = 1, 9999 do p[i] = { math.random(900), math.random(900) } end \
             ms.load.blank('a', { width = 900, height = 900 }):brush():line(p)"
                .to_owned(),
            "paint it in parts",
        ),
    ];
    for (body, message) in cases {
        Game::with_scene(&body).run_headless().fails(1, &["scripts/main.lua:5: ", message]);
    }
}

#[test]
fn the_engines_own_loops_stop_when_the_time_is_up() {
    let near_misses = "local all = scene:add(ms.entity {}) all:on_overlap(all, function() end)
        scene:after(0, function() for i = 1, 60000 do all:add(ms.rect { width = 1e6, height = 0.1, rotation = 45, x = i }) end end)";
    limited(near_misses, "script_seconds = 1")
        .run_headless()
        .fails(1, &["main.lua:5: ", "this handler's overlaps"]);
    let tiny_loops = "for _ = 1, 50000 do scene:run(ms.loop { ms.by { x = 1, duration = 1e-6 } }) end";
    limited(tiny_loops, "script_seconds = 1").run_headless().fails(1, &["in the engine's own work"]);
}
