//! Maps winit's keys and mouse buttons to the names that scripts use.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::script::key_names;

pub fn key_name(code: KeyCode) -> Option<&'static str> {
    // The name is derived from the variant's. These follow the W3C UI Events codes, so they are stable: "KeyA",
    // "ShiftLeft", "Numpad0".
    let mut words: Vec<String> = Vec::new();
    for character in format!("{code:?}").chars() {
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
        [name, side @ ("left" | "right")] => format!("{side}_{name}"),
        _ => words.join("_"),
    };
    key_names().find(|known| *known == name)
}

pub fn button_name(button: MouseButton) -> Option<&'static str> {
    match button {
        MouseButton::Left => Some("left"),
        MouseButton::Right => Some("right"),
        MouseButton::Middle => Some("middle"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::*;

    use super::*;

    #[test]
    fn every_shape_of_name_is_translated() {
        let codes = [
            KeyF,
            Digit7,
            ArrowLeft,
            ControlRight,
            BracketLeft,
            SuperLeft,
            F11,
            Numpad0,
            NumpadAdd,
            PageUp,
            ContextMenu,
            IntlBackslash,
        ];
        let names =
            "f 7 left right_ctrl left_bracket left_super f11 numpad_0 numpad_add page_up menu intl_backslash";
        assert_eq!(codes.map(|code| key_name(code).unwrap_or("?")).join(" "), names);
        assert_eq!(key_name(F13), None);
    }
}
