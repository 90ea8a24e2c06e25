//! What the player is holding, so that a game which resumes from another moment is left with no key stuck down.

use crate::script::{InputEvent, PointerPhase};

#[derive(Clone, Default)]
pub struct HeldInput {
    /// For each thing that is held, connected or out of focus: the event that ends that.
    endings: Vec<InputEvent>,
    /// The connection of each gamepad.
    pads: Vec<InputEvent>,
}

/// Whether two events are about the same key, button, finger or device.
fn is_same_control(a: &InputEvent, b: &InputEvent) -> bool {
    use InputEvent::{Focus, Key, PadChanged, PadConnected, PadDisconnected, Pointer};
    match (a, b) {
        (Key { key: a, .. }, Key { key: b, .. }) => a == b,
        (Pointer { touch: Some(a), .. }, Pointer { touch: Some(b), .. }) => a == b,
        (Pointer { touch: None, button: a, .. }, Pointer { touch: None, button: b, .. }) => a == b,
        (PadChanged { device: a, control: c, .. }, PadChanged { device: b, control: d, .. }) => {
            (a, c) == (b, d)
        }
        (PadConnected { device: a, .. } | PadDisconnected { device: a }, PadDisconnected { device: b }) => {
            a == b
        }
        (Focus { .. }, Focus { .. }) => true,
        _ => false,
    }
}

impl HeldInput {
    pub fn note(&mut self, event: &InputEvent) {
        let mut ending = event.clone();
        let is_held = match &mut ending {
            InputEvent::Key { down, repeats: false, .. } => std::mem::take(down),
            InputEvent::Pointer { phase: PointerPhase::Move, .. } => return,
            InputEvent::Pointer { phase, .. } => {
                std::mem::replace(phase, PointerPhase::Up) == PointerPhase::Down
            }
            InputEvent::PadChanged { value, .. } => std::mem::take(value) != 0.0,
            InputEvent::Focus { focused } => !std::mem::replace(focused, true),
            InputEvent::PadConnected { device, .. } | InputEvent::PadDisconnected { device } => {
                ending = InputEvent::PadDisconnected { device: *device };
                self.pads.retain(|pad| !is_same_control(pad, &ending));
                self.pads.extend((*event != ending).then(|| event.clone()));
                *event != ending
            }
            _ => return,
        };
        self.endings.retain(|old| !is_same_control(old, &ending));
        self.endings.extend(is_held.then_some(ending));
    }

    /// The events that release what `real` does not hold, and connect its gamepads.
    pub fn events_to_match(&self, real: &Self) -> Vec<InputEvent> {
        let is_over = |ending: &&InputEvent| !real.endings.iter().any(|other| is_same_control(other, ending));
        let new_pads = real.pads.iter().filter(|pad| !self.pads.contains(pad));
        self.endings.iter().filter(is_over).chain(new_pads).cloned().collect()
    }
}
