//! Maps winit's keys and mouse buttons to the names that scripts use.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::script::key_of_code;

pub fn key_name(code: KeyCode) -> Option<&'static str> {
    // The variants are named after the W3C's codes.
    key_of_code(&format!("{code:?}"))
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
