//! Input as the game hears it.

use glam::DVec2;

/// Keys are named by where they are on a US keyboard, so that WASD is a cluster on every layout.
const KEYS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 \
    left right up down space enter escape tab backspace delete insert home end page_up page_down \
    left_shift right_shift left_ctrl right_ctrl left_alt right_alt left_super right_super \
    caps_lock num_lock scroll_lock print_screen pause menu \
    minus equal left_bracket right_bracket backslash semicolon quote backquote comma period slash \
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 \
    numpad_0 numpad_1 numpad_2 numpad_3 numpad_4 numpad_5 numpad_6 numpad_7 numpad_8 numpad_9 \
    numpad_add numpad_subtract numpad_multiply numpad_divide numpad_decimal numpad_enter";

pub const BUTTONS: [&str; 3] = ["left", "right", "middle"];

pub fn key_names() -> impl Iterator<Item = &'static str> {
    KEYS.split_ascii_whitespace()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputEvent {
    Key {
        name: &'static str,
        down: bool,
    },
    /// `position` is in the surface's pixels.
    PointerMove {
        position: DVec2,
    },
    PointerButton {
        position: DVec2,
        button: &'static str,
        down: bool,
    },
    /// Focus has gone, so nothing will be heard of what is held.
    ReleaseAll,
}
