//! What a settings screen and a text field ask of the system.

use std::os::unix::fs::PermissionsExt;

use super::SKY;
use super::desktop::Desktop;
use crate::support::{Game, Process, png, wait_until};

/// `body` runs on Space, and Escape quits.
fn game_with(setup: &str, body: &str) -> Game {
    Game::with_scene(&format!(
        "scene.background = '#19a0e0' {setup}
         scene:on('key_down', function(_, e)
           if e.key == 'escape' then ms.quit() elseif e.key == 'space' then {body} end
         end)"
    ))
}

fn play(desktop: &Desktop, game: &Game, arguments: &str) -> Process {
    let (process, _) = desktop.play(game, arguments);
    desktop.wait_for_pixel(2, 2, SKY);
    process
}

#[test]
fn a_field_pastes_from_another_program_and_a_recording_holds_only_that() {
    let desktop = Desktop::new();
    let other = game_with(
        "local texts = { 'pasted 界', 'private' }",
        "ms.clipboard.set(table.remove(texts, 1)) print 'set'",
    );
    let (mut copier, copier_window) = desktop.play(&other, "");
    let mut copy_next = || {
        desktop.xdotool(&format!("windowfocus --sync {copier_window} key space"));
        copier.expect("set");
    };
    desktop.wait_for_pixel(2, 2, SKY);
    copy_next();
    let field = "print 'ready'
        scene.hud:add(ms.text_field { focused = true, on_change = function(_, text) print('has ' .. text) end })";
    let game = game_with(field, "");
    let (mut process, window) = desktop.play(&game, "--record run.replay");
    process.expect("ready");
    desktop.xdotool("key ctrl+v");
    process.expect("has pasted 界");
    copy_next();
    desktop.xdotool(&format!("windowfocus --sync {window} key x"));
    process.expect("has pasted 界x");
    desktop.xdotool("key Escape Escape");
    process.finish().succeeds();
    let recording = std::fs::read_to_string(game.path("run.replay")).unwrap();
    assert!(recording.contains("pasted 界") && !recording.contains("private"));
    assert!(game.run("--headless --replay run.replay").succeeds().contains("has pasted 界x"));
}

#[test]
fn the_window_takes_a_size_and_knows_its_monitor() {
    let setup =
        "scene:on('resize', function() print('size ' .. ms.window.width .. 'x' .. ms.window.height) end)";
    let body =
        "print('monitor ' .. ms.window.monitors[1].width) ms.window.monitor = 7 ms.window:resize(400, 300)";
    let (game, desktop) = (game_with(setup, body), Desktop::new());
    let mut process = play(&desktop, &game, "");
    desktop.xdotool("key space");
    process.expect("monitor 1024");
    process.expect("size 400x300");
    desktop
        .wait_until("a smaller window", |screen| screen[(399, 299)].0 == SKY && screen[(400, 300)].0 != SKY);
}

#[test]
fn a_locked_pointer_reports_motion_and_stays_in_the_window() {
    let setup = "local total = 0
        ms.window.cursor = { image = ms.load.image 'red.png', x = 2, y = 2, scale = 2 }
        scene:on('pointer_motion', function(_, e) total = total + e.dx print('moved ' .. total) end)";
    let game = game_with(setup, "ms.window.pointer_locked = true scene.background = '#000000'")
        .with("assets/red.png", png(4, 4, [255, 0, 0]))
        .with("runtime.toml", "[window]\nwidth = 400\nheight = 300");
    let desktop = Desktop::new();
    let mut process = play(&desktop, &game, "");
    desktop.xdotool("mousemove 100 100 key space");
    desktop.wait_for_pixel(2, 2, [0; 3]);
    desktop.xdotool("mousemove_relative 500 0 mousemove_relative 500 0");
    process.expect("moved 1000");
    let x = desktop.xdotool("getmouselocation --shell").lines().next().unwrap()[2..].parse::<u32>().unwrap();
    assert!(x < 400, "the pointer is at {x}");
    desktop.xdotool("key Escape");
    assert_eq!(process.finish().stderr.find("cursor"), None);
}

#[test]
fn a_link_opens_in_the_browser_but_not_in_a_replay() {
    let game = game_with("", "ms.open_link 'https://example.invalid/a b?c=$d&e'")
        .with("browser", "#!/bin/sh\necho \"$1\" >> opened\n");
    std::fs::set_permissions(game.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let desktop = Desktop::new();
    let (process, _) = desktop.play_with(game.command("--record run.replay").env("BROWSER", "./browser"));
    desktop.wait_for_pixel(2, 2, SKY);
    desktop.xdotool("key space");
    let opened = || std::fs::read_to_string(game.path("opened")).unwrap_or_default();
    wait_until("a link", || opened().ends_with('\n'));
    desktop.xdotool("key Escape");
    process.finish().succeeds();
    let mut replay = game.command("--replay run.replay --ticks 100000 --headless");
    Process::start(replay.env("BROWSER", "./browser")).finish().succeeds();
    assert_eq!(opened(), "https://example.invalid/a%20b?c=$d&e\n");
}

#[test]
fn a_thumbnail_shows_the_game_as_it_was() {
    let body = "local picture = ms.save.thumbnail(80)
        scene.background = '#000000'
        scene.hud:add(ms.sprite { image = ms.load.thumbnail(picture), pin = 'top_left' })";
    let (game, desktop) = (game_with("", body), Desktop::new());
    let _process = play(&desktop, &game, "");
    desktop.xdotool("key space");
    desktop.wait_until("a thumbnail", |screen| {
        screen[(40, 20)].0.iter().zip(SKY).all(|(got, wanted)| got.abs_diff(wanted) < 4)
            && screen[(90, 20)].0 == [0; 3]
    });
}
