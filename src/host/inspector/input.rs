//! Translates the game's input events into egui's.

use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2,
};

use crate::script::{InputEvent, PointerPhase};

#[derive(Default)]
pub struct Translator {
    pub events: Vec<Event>,
    pub pointer: Pos2,
    modifiers: Modifiers,
}

impl Translator {
    pub fn add(&mut self, event: &InputEvent, density: f32) {
        let modifiers = self.modifiers;
        match event {
            InputEvent::Key { key, label, down, repeats } => self.key(key, label, *down, *repeats),
            InputEvent::Text { text } => self.events.push(Event::Text(text.clone())),
            InputEvent::Pointer { phase: PointerPhase::Gone, .. } => self.events.push(Event::PointerGone),
            InputEvent::Pointer { phase, x, y, button, .. } => {
                self.pointer = pos2(*x as f32 / density, *y as f32 / density);
                self.events.push(Event::PointerMoved(self.pointer));
                if !matches!(phase, PointerPhase::Move)
                    && button.as_deref().is_none_or(|button| button == "left")
                {
                    let pressed = matches!(phase, PointerPhase::Down);
                    self.events.push(Event::PointerButton {
                        pos: self.pointer,
                        button: PointerButton::Primary,
                        pressed,
                        modifiers,
                    });
                }
            }
            InputEvent::Wheel { dx, dy } => self.events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Line,
                delta: -vec2(*dx as f32, *dy as f32),
                phase: TouchPhase::Move,
                source: MouseWheelSource::Wheel,
                modifiers,
            }),
            InputEvent::Focus { .. } => {
                self.modifiers = Modifiers::NONE;
                self.events.push(Event::ModifiersChanged(self.modifiers));
            }
            _ => {}
        }
    }

    fn key(&mut self, key: &str, label: &str, pressed: bool, repeat: bool) {
        let Modifiers { shift, ctrl, command, .. } = &mut self.modifiers;
        match key {
            "left_shift" | "right_shift" => *shift = pressed,
            "left_ctrl" | "right_ctrl" => (*ctrl, *command) = (pressed, pressed),
            _ => {
                let name = label.trim_start_matches("numpad_");
                let named = Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name));
                let modifiers = self.modifiers;
                return self.events.extend(named.map(|key| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat,
                    modifiers,
                }));
            }
        }
        self.events.push(Event::ModifiersChanged(self.modifiers));
    }
}
