//! Translates winit's window events into the game's input events.

use glam::DVec2;
use winit::event::{Ime, KeyEvent, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::keys::{button_name, key_name};
use crate::script::{InputEvent, PointerPhase};

/// The touchpad scroll distance that counts as one notch of a mouse wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub struct Translator {
    /// The last cursor position, because winit's button events carry none.
    mouse: DVec2,
    modifiers: ModifiersState,
}

impl Translator {
    pub fn translate(&mut self, event: WindowEvent, mut send: impl FnMut(InputEvent)) {
        if let WindowEvent::CursorMoved { position, .. } = event {
            self.mouse = DVec2::new(position.x, position.y);
        }
        let mouse = |phase, button: Option<&str>| InputEvent::Pointer {
            touch: None,
            phase,
            x: self.mouse.x,
            y: self.mouse.y,
            button: button.map(str::to_owned),
        };
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                key(&event, self.modifiers, send)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Commit(text)) => send(InputEvent::Text { text }),
            WindowEvent::Ime(Ime::Preedit(text, _)) => send(InputEvent::Composition { text }),
            WindowEvent::Focused(focused) => send(InputEvent::Focus { focused }),
            WindowEvent::CursorMoved { .. } => send(mouse(PointerPhase::Move, None)),
            WindowEvent::CursorLeft { .. } => send(mouse(PointerPhase::Gone, None)),
            WindowEvent::MouseInput { state, button, .. } if button_name(button).is_some() => {
                send(mouse(
                    if state.is_pressed() { PointerPhase::Down } else { PointerPhase::Up },
                    button_name(button),
                ));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                // winit reports the direction in which the content moves, which is the opposite of the game's.
                let notches = match delta {
                    MouseScrollDelta::LineDelta(x, y) => DVec2::new(x.into(), y.into()),
                    MouseScrollDelta::PixelDelta(pixels) => DVec2::new(pixels.x, pixels.y) / PIXELS_PER_NOTCH,
                };
                send(InputEvent::Wheel { dx: 0.0 - notches.x, dy: 0.0 - notches.y });
            }
            WindowEvent::Touch(touch) => {
                let phase = match touch.phase {
                    TouchPhase::Started => PointerPhase::Down,
                    TouchPhase::Moved => PointerPhase::Move,
                    TouchPhase::Ended => PointerPhase::Up,
                    TouchPhase::Cancelled => PointerPhase::Gone,
                };
                send(InputEvent::Pointer {
                    touch: Some(touch.id as u32),
                    phase,
                    x: touch.location.x,
                    y: touch.location.y,
                    button: None,
                });
            }
            _ => {}
        }
    }
}

fn key(event: &KeyEvent, modifiers: ModifiersState, mut send: impl FnMut(InputEvent)) {
    let down = event.state.is_pressed();
    if let PhysicalKey::Code(code) = event.physical_key
        && let Some(key) = key_name(code)
    {
        let label = match event.key_without_modifiers() {
            Key::Character(printed) if !printed.trim().is_empty() => printed.to_lowercase(),
            _ => key.to_owned(),
        };
        send(InputEvent::Key { key: key.to_owned(), label, down, repeats: event.repeat });
    }
    let typed = event
        .text_with_all_modifiers()
        .filter(|text| down && is_typed_text(text, modifiers, std::env::consts::OS));
    typed.inspect(|text| send(InputEvent::Text { text: (*text).to_owned() }));
}

/// Whether a key event's text is typed text rather than part of a shortcut. AltGr does not count as a modifier.
fn is_typed_text(text: &str, modifiers: ModifiersState, system: &str) -> bool {
    let is_shortcut = match (modifiers.control_key(), modifiers.alt_key()) {
        _ if modifiers.super_key() => true,
        // On macOS, Option types alternative characters. On Windows, Ctrl+Alt is equivalent to AltGr.
        (false, true) => system != "macos",
        (true, true) => system != "windows",
        (has_ctrl, false) => has_ctrl,
    };
    // macOS reports the arrow and function keys as private-use characters.
    !is_shortcut
        && !text.contains(|character: char| {
            character.is_control() || ('\u{f700}'..'\u{f8ff}').contains(&character)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_and_function_keys_type_nothing() {
        let [none, shift, ctrl, alt, command] = [
            ModifiersState::empty(),
            ModifiersState::SHIFT,
            ModifiersState::CONTROL,
            ModifiersState::ALT,
            ModifiersState::SUPER,
        ];
        let on = |text, modifiers| {
            Vec::from_iter(
                ["linux", "windows", "macos"]
                    .into_iter()
                    .filter(|system| is_typed_text(text, modifiers, system)),
            )
        };
        assert_eq!([on("@", none).len(), on("Я", shift).len()], [3, 3]);
        assert_eq!([on("å", alt), on("€", ctrl | alt)], [["macos"], ["windows"]]);
        for (text, modifiers) in [("1", ctrl), ("м", ctrl), ("v", command), ("\u{f700}", none), ("\r", none)]
        {
            assert!(on(text, modifiers).is_empty(), "{text:?}");
        }
    }
}
