//! Turns winit's input into the game's.

use glam::DVec2;
use winit::event::{Ime, KeyEvent, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{Key, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::keys::{button_name, key_name};
use crate::script::{InputEvent, PointerPhase};

/// What a touchpad must scroll to count as one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub struct Translator {
    /// winit gives no place with a click.
    mouse: DVec2,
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
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => key(&event, send),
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
                // winit gives the way that the content moves.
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

fn key(event: &KeyEvent, mut send: impl FnMut(InputEvent)) {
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
    // With Ctrl held this is a control character, so shortcuts type nothing.
    let typed = event.text_with_all_modifiers().filter(|text| down && !text.contains(char::is_control));
    typed.inspect(|text| send(InputEvent::Text { text: (*text).to_owned() }));
}
