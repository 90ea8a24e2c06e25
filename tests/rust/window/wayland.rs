//! A window under weston, which is itself a window on the test's X server.

use std::process::Command;

use image::RgbImage;

use super::desktop::Desktop;
use super::{ORANGE, PRINT_EVENTS, SKY, SMALL_VIEW, tick_of};
use crate::support::{Game, wait_until};

const WESTON: &str =
    "[shell]\npanel-position=none\nlocking=false\nbackground-color=0xff000000\nstartup-animation=none\n";

/// The left, top, width and height of what has that colour.
fn area_of(screen: &RgbImage, color: [u8; 3]) -> [u32; 4] {
    let places = || screen.enumerate_pixels().filter(|(.., pixel)| pixel.0 == color);
    let [(left, width), (top, height)] = [0, 1].map(|axis| {
        let along = || places().map(|(x, y, _)| [x, y][axis]);
        along().min().zip(along().max()).map_or((0, 0), |(least, most)| (least, most - least + 1))
    });
    [left, top, width, height]
}

#[test]
fn a_window_is_typed_in_minimised_restored_and_given_another_size() {
    let body = format!(
        "{PRINT_EVENTS}
        scene:add(ms.rect {{ x = 100, y = 100, width = 40, height = 40, color = '#ff9933' }})
        scene:on('text_input', function(_, e) print('typed', e.text) end)"
    );
    let game = Game::with_scene(&body).with("runtime.toml", SMALL_VIEW).with(".weston.ini", WESTON);
    let (desktop, socket) = (Desktop::new(), game.path(".wayland"));
    let mut weston = Command::new("weston");
    // Not `--use-pixman`: that renderer crashes when a client grows its shared memory, as winit's title bar does.
    weston.args(["--backend=x11-backend.so", "--width=1024", "--height=768"]);
    weston.arg(format!("--socket={}", socket.display()));
    let _weston = desktop.start(weston.arg(format!("--config={}", game.path(".weston.ini").display())));
    wait_until("weston's socket", || socket.exists());

    let mut process = desktop.start(game.command("").env("WAYLAND_DISPLAY", &socket));
    let shows = |color, size: [u32; 2]| {
        desktop.wait_until(&format!("{color:?} of {size:?}"), |screen| area_of(screen, color)[2..] == size);
    };
    shows(SKY, [400, 300]);
    // weston follows how far the pointer moves, so it takes a corner to make the two agree.
    desktop.xdotool("mousemove 1023 767 sleep 0.1 mousemove 0 0 sleep 0.1");
    let [left, top, ..] = area_of(&desktop.screen(), SKY);
    desktop.xdotool(&format!("mousemove {} {} sleep 0.2 click 1 sleep 0.2 key a", left + 9, top + 9));
    process.expect("typed\ta");

    desktop.xdotool(&format!("mousemove {} {} sleep 0.2 click 1", left + 308, top - 18));
    let paused = process.expect("pause");
    desktop.xdotool("keydown super sleep 0.1 key Tab sleep 0.2 keyup super");
    assert_eq!(tick_of(&process.expect("resume")), tick_of(&paused));

    game.write("runtime.toml", format!("{SMALL_VIEW}window_width = 400\nwindow_height = 150"));
    shows(ORANGE, [20, 20]);
}
