//! What the system does to a window, under a real window manager.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use super::desktop::Desktop;
use super::{ORANGE, PRINT_EVENTS, SKY, SMALL_VIEW, tick_of};
use crate::support::{Game, Process, main_with, png};

#[test]
fn a_window_is_resized_minimised_restored_clicked_and_closed() {
    let body = format!(
        "{PRINT_EVENTS}
        local box = scene:add(ms.rect {{ x = 100, y = 100, width = 20, height = 20, color = '#ff9933' }})
        box:on('tap', function(_, e) print('tap', e.x, e.y) end)
        local asked = 0
        ms.on('quit', function(e) asked = asked + 1 print('quit', e.reason, asked) return asked == 1 end)"
    );
    let game = Game::with_scene(&body).with("runtime.toml", SMALL_VIEW);
    let desktop = Desktop::new();
    let _manager = desktop.manage();
    let (mut process, window) = desktop.play(&game, "");
    desktop.wait_for_pixel(100, 100, ORANGE);

    desktop.xdotool(&format!("windowsize {window} 800 600"));
    desktop.wait_for_pixel(200, 200, ORANGE);

    desktop.xdotool(&format!("windowminimize {window}"));
    let paused = process.expect("pause");
    desktop.wait_for_pixel(200, 200, [0; 3]);
    sleep(Duration::from_millis(300));
    desktop.xdotool(&format!("windowactivate --sync {window}"));
    assert_eq!(tick_of(&process.expect("resume")), tick_of(&paused), "a suspended game does not tick");
    desktop.wait_for_pixel(200, 200, ORANGE);

    desktop.xdotool("mousemove 210 190 click 1");
    process.expect("tap\t105\t95");
    desktop.xdotool("key F12");
    process.expect("quit\tclose\t1");
    desktop.xdotool("key F12");
    let printed = process.finish().succeeds();
    let last: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.split('\t').next())
        .filter(|event| !matches!(*event, "blur" | "focus"))
        .collect();
    assert!(last.ends_with(&["quit", "quit", "hide", "dispose"]), "{printed}");
}

#[test]
fn a_window_wider_than_the_largest_texture_plays_on() {
    for backend in ["gl", "vulkan"] {
        let body = format!("{PRINT_EVENTS} scene:on('key_down', function() ms.quit() end)");
        let game = Game::with_scene(&body).with("runtime.toml", format!("{SMALL_VIEW}scaling = 'none'"));
        let desktop = Desktop::new();
        let (mut process, window) = desktop.play(&game, &format!("--backend {backend}"));
        desktop.wait_for_pixel(2, 2, SKY);
        desktop.xdotool(&format!("windowsize {window} 20000 320"));
        process.expect("\t320");
        desktop.wait_for_pixel(1000, 310, SKY);
        desktop.xdotool(&format!("windowsize {window} 500 400"));
        desktop.wait_for_pixel(499, 399, SKY);
        desktop.xdotool("key q");
        process.finish().succeeds();
    }
}

#[test]
fn options_and_scripts_shape_the_window() {
    let body = format!(
        "{PRINT_EVENTS}
        scene:on('key_down', function()
          ms.window.title, ms.window.fullscreen, ms.window.cursor = 'Wide', not ms.window.fullscreen, 'hidden'
        end)"
    );
    let settings = format!(
        "{SMALL_VIEW}scaling = 'none'\norientation = 'portrait'\nicon = 'icon.png'\nmultisampling = 4\nvsync = false\nmax_fps = 30"
    );
    let game =
        Game::with_scene(&body).with("runtime.toml", settings).with("assets/icon.png", png(3, 2, ORANGE));
    let desktop = Desktop::new();
    let _manager = desktop.manage();
    let (mut process, window) = desktop.play(&game, "");
    assert!(process.expect("resize").ends_with("\t300\t400"));
    let icon = desktop
        .start(Command::new("xprop").args(["-id", &window, "-notype", "32x", "_NET_WM_ICON"]))
        .finish()
        .succeeds();
    assert!(icon.contains("0x3, 0x2, 0xffff9933"), "{icon}");

    desktop.xdotool("key f");
    process.expect("\t1024\t768");
    desktop.wait_for_pixel(1023, 767, SKY);
    assert_eq!(desktop.xdotool(&format!("getwindowname {window}")), "Wide\n");
    desktop.xdotool("key f");
    process.expect("\t300\t400");
}

#[test]
fn real_keys_text_and_the_wheel_arrive_and_losing_focus_releases_them() {
    let body = format!(
        "{PRINT_EVENTS}
        for _, event in ipairs {{ 'key_down', 'key_up' }} do scene:on(event, function(_, e) print(event, e.key, e.label) end) end
        scene:on('text_input', function(_, e) print('text', e.text) end)
        scene:on('wheel', function(_, e) print('wheel', e.dx, e.dy > 0) end)"
    );
    let game = Game::with_scene(&body).with("runtime.toml", SMALL_VIEW);
    let desktop = Desktop::new();
    let _manager = desktop.manage();
    let (mut process, _) = desktop.play(&game, "");
    desktop.wait_for_pixel(2, 2, SKY);
    desktop.xdotool("key shift+slash mousemove 50 50 click 5 keydown w");
    for line in ["key_down\tslash\t/", "text\t?", "wheel\t0\ttrue", "key_down\tw\tw"] {
        process.expect(line);
    }
    let _other_window = desktop.play(&Game::with_scene(""), "--no-watch");
    process.expect("key_up\tw");
    process.expect("blur");
}

#[test]
fn a_fractional_desktop_scale_enlarges_the_window_and_its_clicks() {
    let body = "scene:add(ms.rect { x = 100, y = 100, width = 20, height = 20, color = '#ff9933' })
        scene:on('pointer_down', function(_, e) print('at', e.x, e.y, ms.window.density, ms.window.width) end)";
    let (game, desktop) = (Game::with_scene(body).with("runtime.toml", SMALL_VIEW), Desktop::new());
    let mut process = desktop.start(game.command("").env("WINIT_X11_SCALE_FACTOR", "1.5"));
    desktop.wait_for_pixel(164, 164, ORANGE);
    desktop.xdotool("mousemove 150 300 click 1");
    process.expect("at\t100\t200\t1.5\t600");
}

#[test]
fn a_new_device_and_surface_bring_the_picture_back() {
    let resources = "function game.resources(load) return { a = load.image 'a.png' } end return game";
    let main =
        main_with("scene:add(ms.sprite { image = res.a, x = 50, y = 50 })").replace("return game", resources);
    let game = Game::empty()
        .with("main.lua", main)
        .with("a.png", png(20, 20, ORANGE))
        .with("runtime.toml", "[window]\nbackend = 'gl'");
    let desktop = Desktop::new();
    let _playing = desktop.play(&game, "");
    desktop.wait_for_pixel(50, 50, ORANGE);
    // Another backend takes the same road as a lost device: the renderer is dropped and opened again.
    for (backend, color) in [("vulkan", SKY), ("gl", ORANGE)] {
        game.write("runtime.toml", format!("[window]\nbackend = '{backend}'"));
        game.write("a.png", png(20, 20, color));
        desktop.wait_for_pixel(50, 50, color);
    }
}

#[test]
fn toasts_come_and_go_and_f3_shows_statistics() {
    let body = "scene.background = '#19a0e0' scene:on('key_down', function() ms.toast('Hello', 1.5) end)";
    let (game, desktop) = (Game::with_scene(body).with("runtime.toml", SMALL_VIEW), Desktop::new());
    let _playing = desktop.play(&game, "");
    desktop.wait_for_pixel(2, 2, SKY);
    for (key, x, y) in [("t", 200, 260), ("F3", 12, 12)] {
        desktop.xdotool(&format!("key {key}"));
        desktop.wait_until("a panel", |screen| screen[(x, y)].0 != SKY);
        if key == "F3" {
            desktop.xdotool("key F3");
        }
        desktop.wait_for_pixel(x, y, SKY);
    }
}

#[test]
fn a_preload_spans_ticks_in_a_window() {
    let body = "local seen = 0
        ms.director.preload(function(load) for i = 1, 12 do load.image(i .. '.png') end end, {
          on_progress = function(progress) assert(progress > seen) seen = progress end,
          on_finish = function() print(seen, ms.time.tick > 1) ms.quit() end,
        })";
    let (game, large) = (Game::with_scene(body), png(2000, 2000, ORANGE));
    (1..=12).for_each(|index| game.write(&format!("assets/{index}.png"), &large));
    game.write("runtime.toml", "[engine]\ntick_rate = 1000");
    assert_eq!(Desktop::new().start(&mut game.command("--no-watch")).finish().succeeds(), "1\ttrue\n");
    assert_eq!(Process::start(&mut game.command("--headless")).finish().succeeds(), "1\tfalse\n");
}

#[test]
fn a_call_that_cannot_be_stopped_is_shown_in_a_window_that_still_closes() {
    let body = format!("scene:on('key_down', function() {} end)", crate::support::STUCK);
    let game = Game::with_scene(&body).with("runtime.toml", "[limits]\nscript_seconds = 0.2");
    let desktop = Desktop::new();
    let _manager = desktop.manage();
    let (process, _) = desktop.play(&game, "");
    desktop.xdotool("key a");
    desktop.wait_until("the message", |screen| screen.pixels().any(|pixel| pixel.0 == super::ALARM));
    desktop.xdotool("key F12");
    process.finish().fails(1, &["one tick is stuck inside one library call"]);
}
