//! Input events as the game receives them, and the names of keys and buttons.

use serde::{Deserialize, Serialize};

use crate::platform::network::NetworkEvent;

/// Keys are named by their physical position on a US keyboard, so WASD is the same cluster on every layout.
const KEYS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 \
    left right up down space enter escape tab backspace delete insert home end page_up page_down \
    left_shift right_shift left_ctrl right_ctrl left_alt right_alt left_super right_super \
    caps_lock num_lock scroll_lock print_screen pause menu \
    minus equal left_bracket right_bracket backslash semicolon quote backquote comma period slash \
    intl_backslash intl_ro intl_yen \
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 \
    numpad_0 numpad_1 numpad_2 numpad_3 numpad_4 numpad_5 numpad_6 numpad_7 numpad_8 numpad_9 \
    numpad_add numpad_subtract numpad_multiply numpad_divide numpad_decimal numpad_enter numpad_equal numpad_comma";

pub const BUTTONS: [&str; 3] = ["left", "right", "middle"];

/// Named by position, so "pad_south" is A on one make of gamepad and the cross on another.
pub const PAD_BUTTONS: [&str; 15] = [
    "pad_south",
    "pad_east",
    "pad_west",
    "pad_north",
    "pad_up",
    "pad_down",
    "pad_left",
    "pad_right",
    "pad_left_shoulder",
    "pad_right_shoulder",
    "pad_left_stick",
    "pad_right_stick",
    "pad_select",
    "pad_start",
    "pad_home",
];
pub const PAD_AXES: [&str; 6] =
    ["pad_left_x", "pad_left_y", "pad_right_x", "pad_right_y", "pad_left_trigger", "pad_right_trigger"];

pub fn key_names() -> impl Iterator<Item = &'static str> {
    KEYS.split_ascii_whitespace()
}

/// The name of the key that has one of the W3C's UI Events codes, such as "KeyA", "ShiftLeft" or "Numpad0".
pub fn key_of_code(code: &str) -> Option<&'static str> {
    let mut words: Vec<String> = Vec::new();
    for character in code.chars() {
        match words.last_mut() {
            Some(word)
                if character.is_ascii_lowercase()
                    || (character.is_ascii_digit() && word.starts_with('f')) =>
            {
                word.push(character)
            }
            _ => words.push(character.to_ascii_lowercase().to_string()),
        }
    }
    let name = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["key" | "digit" | "arrow" | "context", name] => name.to_owned(),
        ["control", side] => format!("{side}_ctrl"),
        ["meta", side] => format!("{side}_super"),
        [name, side @ ("left" | "right")] => format!("{side}_{name}"),
        _ => words.join("_"),
    };
    key_names().find(|known| *known == name)
}

/// Lua receives each as a table with a `kind` field. Positions are in the surface's pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum InputEvent {
    /// `label` is what is printed on the key.
    Key {
        key: String,
        label: String,
        down: bool,
        repeats: bool,
    },
    Text {
        text: String,
    },
    /// An input method's pre-edit text, which it has not yet committed.
    Composition {
        text: String,
    },
    /// `touch` is the system's id for a finger, or `None` for the mouse.
    Pointer {
        touch: Option<u32>,
        phase: PointerPhase,
        x: f64,
        y: f64,
        button: Option<String>,
    },
    /// The mouse has moved while the pointer is locked. It is in the mouse's own counts.
    Motion {
        dx: f64,
        dy: f64,
    },
    /// In notches, with y down.
    Wheel {
        dx: f64,
        dy: f64,
    },
    PadConnected {
        device: usize,
        name: String,
    },
    PadDisconnected {
        device: usize,
    },
    /// A button is 0 or 1, and a stick's y points down.
    PadChanged {
        device: usize,
        control: String,
        value: f32,
    },
    /// The direction of gravity, with x to the right on the screen, y down it and z into it.
    Tilt {
        x: f64,
        y: f64,
        z: f64,
    },
    /// The player has entered or left full screen by the browser's own means.
    Fullscreen {
        is_on: bool,
    },
    Focus {
        focused: bool,
    },
    /// A save could not be written.
    SaveError {
        message: String,
    },
    /// The player has asked for the mod menu outside the game: with a flag, or on the error screen.
    ModMenu,
    /// `id` names a request or a socket.
    Network {
        id: u32,
        event: NetworkEvent,
    },
}

impl InputEvent {
    /// Whether the event may end a held input, or changes state that the game must not miss. These are delivered even
    /// when the game is stopped or the inspector has the input.
    pub fn is_release(&self) -> bool {
        match self {
            Self::Key { down, .. } => !down,
            Self::Pointer { phase, .. } => matches!(phase, PointerPhase::Up | PointerPhase::Gone),
            Self::PadChanged { value, .. } => value.abs() < 0.2,
            Self::PadConnected { .. }
            | Self::PadDisconnected { .. }
            | Self::Tilt { .. }
            | Self::Fullscreen { .. }
            | Self::Focus { .. }
            | Self::SaveError { .. }
            | Self::Network { .. } => true,
            Self::Motion { .. }
            | Self::Text { .. }
            | Self::Composition { .. }
            | Self::Wheel { .. }
            | Self::ModMenu => false,
        }
    }

    /// Whether a real device could have produced it. Events from a recording are untrusted.
    pub fn is_valid(&self) -> bool {
        match self {
            Self::Key { key, .. } => key_names().any(|name| name == key),
            Self::Pointer { button, .. } => button.as_deref().is_none_or(|button| BUTTONS.contains(&button)),
            Self::PadChanged { control, value, .. } => {
                PAD_BUTTONS.iter().chain(&PAD_AXES).any(|name| name == control) && value.abs() <= 1.0
            }
            Self::Tilt { x, y, z } => [x, y, z].iter().all(|part| part.abs() <= 1.0),
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PointerPhase {
    Down,
    Move,
    Up,
    /// The system cancelled the touch, or the mouse left the window.
    Gone,
}
