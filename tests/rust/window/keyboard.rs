//! Real keys under several layouts. They are pressed by X's key codes, which name places.

use std::process::Command;

use super::SKY;
use super::desktop::Desktop;
use crate::support::Game;

const CTRL: u8 = 37;
const ALT: u8 = 64;
const ALT_GR: u8 = 108;
const SUPER: u8 = 133;
const ESCAPE: u8 = 9;
const ONE: u8 = 10;
const Q: u8 = 24;
const Z: u8 = 52;
const X: u8 = 53;
const V: u8 = 55;
const BESIDE_SHIFT: u8 = 94;

/// What the game heard of each chord.
fn heard(layout: &str, chords: &[&[u8]]) -> Vec<String> {
    let body = "scene.background = '#19a0e0'
        scene:on('text_input', function(_, e) print('typed ' .. e.text) end)
        scene:on('key_down', function(_, e)
          if e.key == 'escape' then return ms.quit() end
          if #e.key == 1 or e.key:find 'intl' then
            print(e.key .. ' ' .. e.label .. (ms.input.down 'label:z' and ' undo' or ''))
          end
        end)";
    let (game, desktop) = (Game::with_scene(body), Desktop::new());
    // The first key makes the keyboard that xdotool uses.
    desktop.xdotool("key shift");
    desktop.start(Command::new("setxkbmap").arg(layout)).finish().succeeds();
    let (process, _) = desktop.play(&game, "");
    desktop.wait_for_pixel(2, 2, SKY);
    for chord in chords.iter().chain(&[&[ESCAPE][..]]) {
        // With a leading zero, even one digit is a code.
        let keys = Vec::from_iter(chord.iter().map(|code| format!("0{code}")));
        desktop.xdotool(&format!("key {}", keys.join("+")));
    }
    process.finish().succeeds().lines().map(str::to_owned).collect()
}

#[test]
fn shortcuts_type_nothing() {
    assert_eq!(
        heard("us", &[&[ALT, X], &[CTRL, ONE], &[SUPER, X], &[X]]),
        ["x x", "1 1", "x x", "x x", "typed x"]
    );
}

#[test]
fn alt_gr_types_and_the_key_beside_shift_is_heard() {
    assert_eq!(
        heard("de", &[&[ALT_GR, Q], &[BESIDE_SHIFT], &[Z]]),
        ["q q", "typed @", "intl_backslash <", "typed <", "z y", "typed y"]
    );
}

#[test]
fn a_cyrillic_layout_has_latin_shortcuts() {
    assert_eq!(heard("ru", &[&[CTRL, V], &[CTRL, Z], &[V]]), ["v м", "z я undo", "v м", "typed м"]);
}
