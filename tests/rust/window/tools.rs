//! The inspector and screenshots, and what a packed game keeps from its players.

use super::desktop::Desktop;
use super::{ALARM, ORANGE, SKY};
use crate::support::Game;

pub const HIGHLIGHT: [u8; 3] = [255, 216, 102];
const PANEL: [u8; 3] = [27, 27, 27];
pub const PAUSE: &str = "mousemove 35 538 click 1";
pub const CONSOLE: &str = "mousemove 600 588 click 1";
const SCENE: &str = "scene.background = '#19a0e0'
    scene:add(ms.rect { name = 'box', x = 480, y = 300, width = 40, height = 40, color = '#ff9933' })
    scene:on('key_down', function(_, e) print('heard', e.key) assert(e.key ~= 'x', 'no x') end)
    scene:on('pointer_down', function() print('clicked') end)";

pub fn open_inspector(desktop: &Desktop) {
    desktop.xdotool("key F12");
    desktop.wait_until("the panels", |screen| screen[(790, 500)].0 == PANEL && screen[(790, 538)].0 == PANEL);
}

#[test]
fn the_docked_inspector_shows_all_of_the_game_and_passes_clicks_on() {
    let body = "scene.background = '#19a0e0'
        scene:add(ms.rect { x = 780, y = 580, width = 40, height = 40, color = '#ff9933' }):on('pointer_down', function() print('hit') end)";
    let (game, desktop) = (Game::with_scene(body), Desktop::new());
    let (mut process, _) = desktop.play(&game, "");
    desktop.wait_for_pixel(780, 580, ORANGE);
    open_inspector(&desktop);
    desktop.wait_until("both corners", |screen| screen[(2, 58)].0 == SKY && screen[(546, 464)].0 == ORANGE);
    desktop.xdotool("mousemove 90 588 click 1 sleep 0.3 mousemove 536 454 click 1");
    process.expect("hit");
}

#[test]
fn the_inspector_picks_pauses_steps_and_runs_lua() {
    let (game, desktop) = (Game::with_scene(SCENE), Desktop::new());
    let (mut process, _) = desktop.play(&game, "");
    desktop.wait_for_pixel(480, 300, ORANGE);
    open_inspector(&desktop);
    desktop.xdotool("mousemove 330 261 click 1");
    desktop.wait_for_pixel(316, 261, HIGHLIGHT);

    let (pause, step, console) = (PAUSE, "mousemove 117 538 click 1", CONSOLE);
    let mut evaluate = |button: &str, lua: &str| {
        desktop.xdotool(&format!("{button} sleep 0.3 {console} sleep 0.3 type --delay 5 {lua}"));
        desktop.xdotool("key Return");
        process.expect("says ").split(' ').next_back().unwrap().parse::<f64>().unwrap()
    };
    let tick = "_G.print('says\\32'..ms.time.tick)";
    let paused_at = evaluate(pause, tick);
    assert_eq!(evaluate(step, tick), paused_at + 1.0);
    assert_eq!(evaluate(console, "selected.y=450;_G.print('says\\32'..selected.x)"), 480.0);
    desktop.wait_until("the box, lower down", |screen| (335..365).any(|y| screen[(330, y)].0 == ORANGE));

    desktop.xdotool("key F9");
    process.expect("saved ");
    let picture = image::open(game.path("screenshots/001.png")).unwrap().into_rgb8();
    assert_eq!([(200, 20), (480, 450)].map(|place| picture[place].0), [SKY, ORANGE]);
    desktop.xdotool("key F12 q");
    process.expect("heard\tq");
    assert_eq!(process.so_far.stdout.lines().filter(|line| !line.starts_with("says")).count(), 1);
}

#[test]
fn a_packed_game_has_no_tools_and_shows_its_error() {
    let (game, desktop) = (Game::with_scene(SCENE).with_id(), Desktop::new());
    game.run("pack --output dist/game.moonstage").succeeds();
    let (mut process, _) = desktop.play(&game, "dist/game.moonstage --save-dir kept");
    desktop.wait_for_pixel(480, 300, ORANGE);
    for key in ["F3", "F5", "F9", "F12"] {
        desktop.xdotool(&format!("key {key}"));
        process.expect(&format!("heard\t{}", key.to_lowercase()));
    }
    desktop.xdotool("key x");
    desktop.wait_until("the error", |screen| screen.pixels().any(|pixel| pixel.0 == ALARM));
    process.signal("TERM");
    process.finish().fails(1, &["no x", "last-error.log"]);
    game.run("--headless --replay kept/last-error.replay").fails(1, &["no x"]);

    let (_process, _) = desktop.play(&game, "dist/game.moonstage --dev-tools");
    desktop.wait_for_pixel(200, 20, SKY);
    desktop.xdotool("key F12");
    desktop.wait_until("the inspector", |screen| screen[(200, 20)].0 != SKY);
}

#[test]
fn a_player_switches_a_mod_off_from_the_error_screen_and_plays_on() {
    let body = "scene.background = '#19a0e0'
        local presses = 0
        scene:on('key_down', function() presses = presses + 1 end)
        scene:task(function() ms.wait(function() return presses > 0 end) print('lives', require('rules').lives + presses) end)";
    let game = Game::with_scene(body).with_id().with("scripts/rules.lua", "return { lives = 3 }");
    game.write("mods/a/mod.toml", "id = 'a'\nversion = '1'");
    game.write("mods/a/scripts/main.lua", "require('game:rules').lives = {}");
    game.run("pack --no-check --output game.moonstage").succeeds();
    let desktop = Desktop::new();
    let (mut process, _) = desktop.play(&game, "game.moonstage --save-dir kept");
    desktop.wait_for_pixel(2, 2, SKY);
    desktop.xdotool("key a");
    process.expect("the mod a wrote to rules.lives");
    desktop.wait_until("the error", |screen| screen.pixels().any(|pixel| pixel.0 == ALARM));
    desktop.xdotool("key F10");
    desktop.wait_until("the menu", |screen| screen.pixels().any(|pixel| pixel.0 == HIGHLIGHT));
    desktop.xdotool("key Return sleep 0.3 key Escape");
    process.expect("lives\t4");
}
