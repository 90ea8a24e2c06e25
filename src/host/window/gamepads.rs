//! Gamepads, read through gilrs on a thread of their own.

use std::collections::HashMap;
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread;
use std::time::Duration;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

use crate::report::say;
use crate::script::{InputEvent, PAD_BUTTONS, Rumble};

/// The timeout of one blocking read, which bounds how late a rumble starts.
const WAIT: Duration = Duration::from_millis(10);

/// Reads gamepads until the sender that it returns is dropped.
pub fn start(send: impl Fn(InputEvent) + Send + 'static) -> Sender<Rumble> {
    let (sender, rumbles) = channel::<Rumble>();
    let read = move || {
        // Dead zones are the game's setting, so gilrs's own filters are off.
        let mut gilrs = match GilrsBuilder::new().with_default_filters(false).build() {
            Ok(gilrs) => gilrs,
            Err(error) => return say(format!("note: gamepads cannot be used here: {error}")),
        };
        for (id, pad) in gilrs.gamepads() {
            send(InputEvent::PadConnected { device: id.into(), name: pad.name().to_owned() });
        }
        // By device. An effect stops when it is dropped.
        let mut effects = HashMap::new();
        loop {
            match rumbles.try_recv() {
                Ok(rumble) => _ = effects.insert(rumble.device, play(&mut gilrs, rumble)),
                Err(TryRecvError::Disconnected) => break,
                Err(TryRecvError::Empty) => {
                    if let Some(event) = gilrs.next_event_blocking(Some(WAIT)) {
                        let name = || gilrs.gamepad(event.id).name().to_owned();
                        translate(event.id.into(), event.event, name).into_iter().for_each(&send);
                    }
                }
            }
        }
    };
    thread::Builder::new().name("gamepads".to_owned()).spawn(read).expect("a thread can be started");
    sender
}

/// `None` for a gamepad that has no motors.
fn play(gilrs: &mut Gilrs, Rumble { device, strengths, length }: Rumble) -> Option<Effect> {
    let (id, _) = gilrs
        .gamepads()
        .find(|(id, pad)| usize::from(*id) == device && pad.is_ff_supported() && !length.is_zero())?;
    let [heavy, light] = strengths.map(|strength| (strength * f32::from(u16::MAX)) as u16);
    let (mut builder, play_for) = (EffectBuilder::new(), Ticks::from_ms((length.as_millis() as u32).max(1)));
    for kind in [BaseEffectType::Strong { magnitude: heavy }, BaseEffectType::Weak { magnitude: light }] {
        builder.add_effect(BaseEffect {
            kind,
            scheduling: Replay { play_for, ..Replay::default() },
            ..BaseEffect::default()
        });
    }
    let effect = builder.repeat(Repeat::For(play_for)).gamepads(&[id]).finish(gilrs).ok()?;
    effect.play().ok().map(|()| effect)
}

fn translate(device: usize, event: EventType, name: impl FnOnce() -> String) -> Vec<InputEvent> {
    let changes: Vec<(&str, f32)> = match event {
        EventType::Connected => return vec![InputEvent::PadConnected { device, name: name() }],
        EventType::Disconnected => return vec![InputEvent::PadDisconnected { device }],
        EventType::ButtonPressed(button, _) => Vec::from_iter(button_name(button).map(|name| (name, 1.0))),
        EventType::ButtonReleased(button, _) => Vec::from_iter(button_name(button).map(|name| (name, 0.0))),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => vec![("pad_left_trigger", value)],
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => vec![("pad_right_trigger", value)],
        EventType::AxisChanged(Axis::DPadX, value, _) => hat(["pad_left", "pad_right"], value),
        EventType::AxisChanged(Axis::DPadY, value, _) => hat(["pad_down", "pad_up"], value),
        EventType::AxisChanged(axis, value, _) => Vec::from_iter(stick(axis, value)),
        _ => Vec::new(),
    };
    changes
        .into_iter()
        .map(|(control, value)| InputEvent::PadChanged { device, control: control.to_owned(), value })
        .collect()
}

/// Converts one axis of a D-pad that reports as a hat switch into both of its buttons, with the release first.
fn hat([negative, positive]: [&'static str; 2], value: f32) -> Vec<(&'static str, f32)> {
    match value > 0.5 {
        true => vec![(negative, 0.0), (positive, 1.0)],
        false => vec![(positive, 0.0), (negative, f32::from(value < -0.5))],
    }
}

/// gilrs has y pointing up, and the game has it pointing down.
fn stick(axis: Axis, value: f32) -> Option<(&'static str, f32)> {
    match axis {
        Axis::LeftStickX => Some(("pad_left_x", value)),
        Axis::LeftStickY => Some(("pad_left_y", -value)),
        Axis::RightStickX => Some(("pad_right_x", value)),
        Axis::RightStickY => Some(("pad_right_y", -value)),
        _ => None,
    }
}

fn button_name(button: Button) -> Option<&'static str> {
    use Button::*;
    // In the order of `PAD_BUTTONS`. gilrs calls the shoulder buttons triggers.
    const BUTTONS: [Button; PAD_BUTTONS.len()] = [
        South,
        East,
        West,
        North,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
        LeftTrigger,
        RightTrigger,
        LeftThumb,
        RightThumb,
        Select,
        Start,
        Mode,
    ];
    BUTTONS.iter().position(|known| *known == button).map(|index| PAD_BUTTONS[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_get_the_names_that_scripts_use() {
        let code = Button::South.to_nec().expect("every system has a code for it");
        let changed = |event| {
            let describe = |event| match event {
                InputEvent::PadChanged { device: 3, control, value } => format!("{control} {value}"),
                other => format!("{other:?}"),
            };
            Vec::from_iter(translate(3, event, String::new).into_iter().map(describe)).join(", ")
        };
        assert_eq!(changed(EventType::AxisChanged(Axis::DPadX, -1.0, code)), "pad_right 0, pad_left 1");
        assert_eq!(changed(EventType::AxisChanged(Axis::DPadX, 0.0, code)), "pad_right 0, pad_left 0");
        assert_eq!(changed(EventType::AxisChanged(Axis::DPadY, 1.0, code)), "pad_down 0, pad_up 1");
        assert_eq!(changed(EventType::ButtonPressed(Button::West, code)), "pad_west 1");
        assert_eq!(changed(EventType::ButtonReleased(Button::RightTrigger, code)), "pad_right_shoulder 0");
        assert_eq!(changed(EventType::ButtonPressed(Button::Mode, code)), "pad_home 1");
        assert_eq!(
            changed(EventType::ButtonChanged(Button::LeftTrigger2, 0.25, code)),
            "pad_left_trigger 0.25"
        );
        assert_eq!(changed(EventType::AxisChanged(Axis::LeftStickY, 0.5, code)), "pad_left_y -0.5");
        assert_eq!(changed(EventType::ButtonPressed(Button::LeftTrigger2, code)), "");
    }
}
