//! Real windows, with real keys and clicks.

mod application;
mod debugger;
mod desktop;
mod keyboard;
mod settings;
mod sound;
mod timeline;
mod tools;
mod wayland;

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use desktop::Desktop;

use crate::support::{Game, Process, files_in, main_with, png};

const SKY: [u8; 3] = [0x19, 0xa0, 0xe0];
const ORANGE: [u8; 3] = [255, 153, 51];
const ALARM: [u8; 3] = [255, 92, 92];
const PRINT_EVENTS: &str = "scene.background = '#19a0e0'
    for event in string.gmatch('resize pause resume focus blur hide dispose', '%a+') do
      scene:on(event, function(_, ...) print(event, ms.time.tick, ...) end)
    end";
const SMALL_VIEW: &str = "[window]\nwidth = 400\nheight = 300\n";

fn tick_of(line: &str) -> &str {
    line.split('\t').nth(1).unwrap()
}

fn plays_with_keys_and_clicks(backend: &str) {
    let body = "scene.background = '#19a0e0'
        local box = scene:add(ms.sprite { image = res.box, x = 50, y = 50 })
        scene:on('key_down', function(_, e) if e.key == 'right' then box.x = 150 elseif e.key == 'escape' then ms.quit() end end)
        box:on('pointer_down', function(_, e) print('clicked', e.x, e.y, e.button) end)";
    let resources = "function game.resources(load) return { box = load.image 'box.png' } end return game";
    let game = Game::empty()
        .with("main.lua", main_with(body).replace("return game", resources))
        .with("box.png", png(20, 20, ORANGE))
        .with(
            "runtime.toml",
            format!("{SMALL_VIEW}window_width = 1000\nwindow_height = 600\ntitle = 'Ящик'"),
        );
    let desktop = Desktop::new();
    let (mut process, window) = desktop.play(&game, &format!("--backend {backend} --screenshot last.png"));
    assert_eq!(desktop.xdotool(&format!("getwindowname {window}")), "Ящик\n");

    // The view is doubled, between bars of 100.
    desktop.wait_for_pixel(200, 100, ORANGE);
    desktop.xdotool("key Right");
    desktop.wait_until("the box at rest", |screen| {
        screen[(419, 119)].0 == ORANGE && screen[(379, 100)].0 == SKY
    });
    let screen = desktop.screen();
    assert_eq!([99, 100, 200, 899, 900].map(|x| screen[(x, 100)].0), [[0; 3], SKY, SKY, SKY, [0; 3]]);

    desktop.xdotool("mousemove 410 90 click 3");
    process.expect("clicked\t155\t45\tright");
    desktop.xdotool("key Escape");
    process.finish().succeeds();
    let picture = image::open(game.path("last.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(400, 100)].0), ((1000, 600), ORANGE));
}

#[test]
fn plays_on_opengl() {
    plays_with_keys_and_clicks("gl");
}

#[test]
fn plays_on_vulkan() {
    plays_with_keys_and_clicks("vulkan");
}

#[test]
fn errors_are_drawn_over_the_game_until_they_are_mended() {
    let body = "scene.background = '#19a0e0'
        scene:on('key_down', function(_, e) scene.background = e.key == 'a' and '#ff9933' or nil end)";
    let game = Game::with_scene(body).with("runtime.toml", SMALL_VIEW);
    let desktop = Desktop::new();
    let has_overlay = |screen: &image::RgbImage| screen.pixels().any(|pixel| pixel.0 == ALARM);
    let (mut process, _) = desktop.play(&game, "");
    desktop.wait_for_pixel(2, 2, SKY);

    game.write("scripts/main.lua", main_with("oops("));
    desktop.wait_until("the error", has_overlay);
    desktop.xdotool("key a");
    desktop.wait_for_pixel(2, 298, ORANGE);
    game.write("scripts/main.lua", main_with(body));
    // The background that play set stays.
    desktop.wait_for_pixel(2, 2, ORANGE);

    desktop.xdotool("key b");
    process.expect("scripts/main.lua:6: background must be");
    desktop.wait_until("the error", has_overlay);
    desktop.xdotool("key F5");
    desktop.wait_for_pixel(2, 2, SKY);
}

#[test]
fn frames_between_ticks_are_interpolated_except_across_a_snap() {
    // At one tick a second, each box is only ever at 50 or 350 on a tick.
    let body = "local boxes = {}
        for i = 1, 2 do boxes[i] = scene:add(ms.rect { x = 50, y = 100 * i, width = 4, height = 4, color = '#ff9933' }) end
        scene:on('update', function() boxes[1].x, boxes[2].x = 400 - boxes[1].x, 400 - boxes[2].x boxes[2]:snap() end)";
    let game = Game::with_scene(body).with("runtime.toml", format!("{SMALL_VIEW}[engine]\ntick_rate = 1"));
    let desktop = Desktop::new();
    let _playing = desktop.play(&game, "");
    let seen = std::cell::RefCell::new([BTreeSet::new(), BTreeSet::new()]);
    desktop.wait_until("a box in ten places", |screen| {
        let mut seen = seen.borrow_mut();
        for (places, y) in seen.iter_mut().zip([100, 200]) {
            places.extend((0..400).find(|&x| screen[(x, y)].0 == ORANGE));
        }
        seen[0].len() >= 10 && seen[1].len() >= 2
    });
    assert_eq!(seen.borrow()[1], BTreeSet::from([48, 348]));
}

#[test]
fn without_watching_an_error_ends_the_run_and_the_newest_recordings_are_kept_in_private() {
    let body = "scene:on('key_down', function() error('boom ' .. ms.time.tick .. ' ' .. math.random()) end)";
    let (game, folder) = (Game::with_scene(body).with_id(), ".data/moonstage/game/failed-runs");
    for name in ["1", "2", "3", "4", "10", "mine"] {
        game.write(&format!("{folder}/{name}.replay"), "");
    }
    let desktop = Desktop::new();
    let (process, _) = desktop.play(&game, "--no-watch");
    desktop.xdotool("key a");
    let outcome = process.finish();
    outcome.fails(1, &["scripts/main.lua:5: boom"]);
    let path = outcome.stderr.split_once("--replay ").unwrap().1.lines().next().unwrap();
    let path = Path::new(path.trim_matches(['"', '\'']));
    let error = outcome.stderr.lines().find(|line| line.contains("boom")).unwrap();
    Process::start(game.command("--headless --replay").arg(path)).finish().fails(1, &[error]);

    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let kept = ["10", "2", "3", "4", "mine"].map(|name| game.path(&format!("{folder}/{name}.replay")));
    assert_eq!(
        BTreeSet::from_iter(files_in(&game.path(folder), "replay")),
        BTreeSet::from_iter(kept.into_iter().chain([path.to_owned()]))
    );
}

#[test]
fn a_played_window_replays_headless_to_the_same_hash_20_times_out_of_20() {
    let body = "scene.background = '#19a0e0'
        local box = scene:add(ms.rect { width = 99, height = 99, data = { heard = 0 } })
        local job = ms.director.preload(function(load) return load.image 'big.png' end)
        for _, name in ipairs { 'pointer_move', 'pointer_down', 'key_down', 'key_up', 'wheel', 'drag', 'resize' } do
          scene:on(name, function(_, e)
            box.data.heard, box.y = box.data.heard + ms.time.tick * math.random(), type(e) == 'table' and e.x or os.clock()
          end)
        end
        box:on('update', function() box.velocity_x, box.rotation = ms.input.down 'd' and 99 or 0, box.rotation + job.progress end)
        scene:on('key_up', function(_, e) if e.key == 'q' then ms.quit() end end)";
    let game = Game::with_scene(body)
        .with("runtime.toml", format!("{SMALL_VIEW}scaling = 'expand'"))
        .with("assets/big.png", png(1024, 1024, ORANGE));
    let (desktop, mut hashes) = (Desktop::new(), BTreeSet::new());
    for round in 0..20 {
        let (process, window) = desktop.play(&game, "--record run --hash");
        desktop.wait_for_pixel(399, 299, SKY);
        desktop.xdotool(&format!(
            "keydown d mousemove {round} 77 mousedown 1 sleep 0.05 mousemove 203 {round} windowsize {window} 517 333 \
             sleep 0.05 mouseup 1 click 4 keyup d key q"
        ));
        let hash = process.finish().succeeds();
        let replay = game.run("--headless --replay run --hash");
        assert_eq!((replay.stderr.as_str(), &replay.stdout), ("", &hash));
        hashes.insert(hash);
    }
    assert_eq!(hashes.len(), 20);
}

#[test]
fn a_window_with_no_adapter_says_so() {
    let game = Game::with_scene("");
    Desktop::new()
        .start(&mut game.command("--backend metal"))
        .finish()
        .fails(1, &["no graphics adapter for backend \"metal\""]);
}
