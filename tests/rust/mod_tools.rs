//! What the command does for a game with mods: starting despite them, warnings, the menu's flag and `mods --api`.

use crate::support::Game;

const MAIN: &str = "local ms, rules = require 'moonstage', require 'rules'
    SCORE = 0
    local game = {}
    function game.scene()
      local scene = ms.scene {}
      print(rules.levels[ms.save.get('level', 1)] .. ' with ' .. rules.lives)
      ms.save.set('starts', ms.save.get('starts', 0) + 1)
      ms.save.flush()
      scene:add(ms.rect { name = 'hero' }):on('update', function(self)
        print('tick', ms.save.get('starts'))
        self:emit('stepped')
      end)
      return scene
    end
    return game";
const RULES: &str = "local ms, SPEED, LIVES = require 'moonstage', 110, 3
    local function double(n) return n * 2 end
    return { lives = LIVES, levels = { 'one' }, speed = function(boost) return double(SPEED) end }";
const RUN: &str = "--headless --ticks 1 --save-dir s";

fn game() -> Game {
    Game::empty().with_id().with("scripts/main.lua", MAIN).with("scripts/rules.lua", RULES)
}

fn with_mod(game: Game, id: &str, main: &str) -> Game {
    let main = format!("local ms, rules = require 'moonstage', require 'game:rules' {main}");
    game.with(&format!("mods/{id}/mod.toml"), format!("id = '{id}'\nversion = '1'\n"))
        .with(&format!("mods/{id}/scripts/main.lua"), main)
}

#[test]
fn a_game_starts_without_the_mods_that_it_cannot_start_with() {
    let mods = [
        ("a", "rules.lives = 4"),
        ("b", "rules.levels = nil"),
        ("c", ""),
        ("d", "rules.lives = {}"),
        ("e", ""),
    ];
    let game = mods.into_iter().fold(game(), |game, (id, main)| with_mod(game, id, main));
    let outcome = game.run(RUN);
    outcome.fails(
        0,
        &[
            "mod b is left out: the game cannot start with it: scripts/main.lua:6:",
            "the mod b wrote to rules.levels",
            "mod d is left out: the game cannot start with it",
        ],
    );
    assert_eq!((&*outcome.stdout, outcome.stderr.matches("left out").count()), ("one with 4\ntick\t1\n", 2));

    game.write("scripts/rules.lua", "return {}");
    let outcome = game.run(RUN);
    outcome.fails(1, &["error: scripts/main.lua:6:"]);
    assert!(!outcome.stderr.contains("left out"), "{}", outcome.stderr);
}

#[test]
fn a_game_whose_save_needs_a_mod_gets_it_back_or_names_it() {
    let main = "rules.levels[2] = 'two' ms.on('update', function() ms.mod.disable 'a' end)";
    let game = with_mod(game(), "a", main);
    game.write("scripts/rules.lua", format!("require('moonstage').on('quit', function() require('moonstage').save.set('level', 2) end) {RULES}"));
    game.run(RUN).succeeds();
    let outcome = game.run(RUN);
    outcome.fails(0, &["so these are on again: a"]);
    assert!(outcome.stdout.starts_with("two with 3"), "{}", outcome.stdout);

    game.write("mods/a/scripts/main.lua", "error 'oops'");
    game.write("scripts/rules.lua", RULES);
    game.run(RUN).fails(1, &["may still need the mod a"]);
}

#[test]
fn check_and_mods_name_each_file_that_would_be_ignored() {
    let main = "require 'used' dofile 'tools/run.lua' function SCORED() end function cheat() end";
    let game = with_mod(game().with("assets/star.txt", ""), "a", main);
    game.write("scripts/rules.lua", format!("function cheat() end {RULES}"));
    let ignored = [
        ("a/runtime.toml", "a mod's runtime.toml is not read"),
        ("a/scripts/rules.lua", "it is never run, and does not replace the game's script"),
        ("a/extra.lua", "it is never run; a mod starts at scripts/main.lua"),
        ("a/star.txt", "it overrides nothing; move it to assets/star.txt"),
        ("a/assets/star.txt.txt", "it overrides nothing; move it to assets/star.txt"),
        ("a/assets/absent.patch.json", "it patches nothing"),
        ("a/asset/moon.txt", "it is not used; rename asset to assets"),
        ("b/scripts/Main.lua", "it is never run; rename it to main.lua"),
        ("c.rar", "it is not loaded: only a zip is read"),
    ];
    for path in ignored.map(|(path, _)| path).into_iter().chain([
        "a/scripts/used.lua",
        "a/tools/run.lua",
        "a/README.md",
    ]) {
        game.write(&format!("mods/{path}"), if path.ends_with(".json") { "{}" } else { "" });
    }
    game.write(
        "mods/b/mod.toml",
        "id = 'b'\nversion = '1'\nsettings.n = { default = 1, mni = 0 }\nwindow.widht = 1",
    );
    let mut expected = Vec::from(ignored.map(|(path, problem)| format!("{path}:1: {problem}")));
    expected.push("a/scripts/main.lua:1: cheat is a global of this mod alone".to_owned());
    expected.push("b/mod.toml:3: the setting \"n\" has no key \"mni\"".to_owned());
    expected.push("b/mod.toml:4: [window] has no key \"widht\" (did you mean \"width\"?)".to_owned());
    let (check, mods) = (game.run("check"), game.run("mods").succeeds());
    for problem in &expected {
        assert!(check.stdout.contains(problem), "no {problem:?} in:\n{}", check.stdout);
        assert!(mods.contains(problem), "no {problem:?} in:\n{mods}");
    }
    check.fails(1, &["12 problems"]);
}

#[test]
fn setting_a_local_that_no_function_uses_gives_a_warning() {
    let game = with_mod(game(), "a", "local own = ms.mod.locals 'game:rules' own.LIVES, own.SPEED = 5, 1");
    let outcome = game.run(RUN);
    outcome.fails(0, &["mods/a/scripts/main.lua:1: scripts/rules.lua uses LIVES only while it loads"]);
    assert!(!outcome.stderr.contains("SPEED"), "{}", outcome.stderr);
}

#[test]
fn the_api_of_a_folder_and_of_its_pack_is_listed() {
    let game = with_mod(game().with("assets/star.txt", ""), "a", "rules.added = 1");
    game.write("scripts/shop.lua", "return { scene = function(_, params) return params.stock[1] end }");
    game.write("scripts/stuck.lua", "error 'no'");
    game.run("pack --no-check --output game.moonstage").succeeds();
    let report = game.run("mods --api --save-dir s").succeeds();
    for line in [
        "  require(\"game:main\"): a scene\n",
        "    levels = a list of 1\n      [1] = \"one\"\n    lives = 3\n    speed(boost)\n",
        "  ms.mod.locals(\"game:rules\")\n    LIVES = 3  (used only while the file loads)\n    SPEED = 110\n    double(n)\n",
        "ms.mod.globals(\"game\"):\n  SCORE = 0\n",
        "  main\n    rect \"hero\"\n",
        "(cannot be built without params: scripts/shop.lua:1:",
        "(cannot be loaded by itself: scripts/stuck.lua:1: no)",
        "\"stepped\" on an entity, from game:main",
        "Assets:\n  star.txt",
    ] {
        assert!(report.contains(line), "no {line:?} in:\n{report}");
    }
    assert!(!report.contains("added") && !game.path("s").exists(), "{report}");
    assert_eq!(game.run("mods --api game.moonstage").succeeds(), report);
}

#[test]
fn the_menu_opens_at_launch_and_is_replayed() {
    let game = with_mod(game(), "a", "");
    let run = |arguments: &str| game.run(&format!("--headless --hash --save-dir s {arguments}")).succeeds();
    let with_menu = run("--mod-menu --ticks 3 --record r");
    assert!(!with_menu.contains("tick"), "{with_menu}");
    assert_eq!(run("--replay r"), with_menu);
}
