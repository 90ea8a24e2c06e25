//! Makes up input for a game, from the controls that it has at the moment.
//!
//! Each player has habits of its own, and leaves some kinds of input out altogether. That finds more than players who do
//! a little of everything: one that never presses Escape gets to the second level.

use std::sync::Arc;

use fastrand::Rng;

use crate::script::{Controls, InputEvent, PAD_AXES, PAD_BUTTONS, PointerPhase, key_names};
use crate::world::Surface;

const MENU_KEYS: [&str; 8] = ["up", "down", "left", "right", "enter", "space", "tab", "escape"];
const EDITING_KEYS: [&str; 5] = ["backspace", "delete", "home", "end", "enter"];
const TEXTS: [&str; 9] = ["a", "Z", "7", " ", "-1.5", "%", "é", "名前", "\"\\"];
const SIZES: [[u32; 2]; 4] = [[1920, 1080], [360, 780], [320, 200], [1024, 1024]];

/// Something that is done before a tick.
#[derive(Clone)]
pub enum Deed {
    Input(InputEvent),
    Resize(Surface),
    /// The window is minimised and restored.
    Minimize,
}

/// Deeds that belong together, such as a press and its release, each with the number of ticks before it.
pub type Gesture = Vec<(u64, Deed)>;

#[derive(Clone, Copy)]
enum Habit {
    Control,
    Click,
    ClickAnywhere,
    Drag,
    Type,
    Wheel,
    System,
}

pub struct Player {
    random: Rng,
    /// A habit is listed as many times as its weight.
    habits: Vec<Habit>,
    /// The chance of a gesture in each tick.
    haste: f64,
    longest_hold: u64,
    /// Decides which controls it never uses.
    taste: u64,
    /// The words that stand in quotes in the game's scripts, and those of them that name a key or a button.
    words: Arc<[String]>,
    named: Vec<String>,
    has_pad: bool,
    /// The controls that are held, each with the tick of its release.
    held: Vec<(String, u64)>,
}

impl Player {
    pub fn new(seed: u64, words: Arc<[String]>) -> Self {
        use Habit::{Click, ClickAnywhere, Control, Drag, System, Type, Wheel};
        let mut random = Rng::with_seed(seed);
        let known = key_names().chain(PAD_BUTTONS).chain(PAD_AXES).chain([
            "mouse_left",
            "mouse_right",
            "mouse_middle",
        ]);
        let named = known
            .filter(|name| words.binary_search_by(|word| word.as_str().cmp(name)).is_ok())
            .map(Into::into)
            .collect();
        let weights =
            [(Control, 12), (Click, 6), (ClickAnywhere, 2), (Drag, 3), (Type, 3), (Wheel, 1), (System, 1)];
        let chosen = weights
            .into_iter()
            .filter(|(habit, _)| random.f64() < if matches!(habit, Control | Click) { 0.85 } else { 0.4 });
        let habits = chosen.flat_map(|(habit, weight)| std::iter::repeat_n(habit, weight)).collect();
        let (haste, longest_hold) =
            ([0.03, 0.1, 0.25, 0.6][random.usize(..4)], [4, 30, 120, 600][random.usize(..4)]);
        Self {
            taste: random.u64(..),
            random,
            habits,
            haste,
            longest_hold,
            words,
            named,
            has_pad: false,
            held: Vec::new(),
        }
    }

    pub fn wants_to_act(&mut self) -> bool {
        self.random.f64() < self.haste
    }

    pub fn act(&mut self, tick: u64, controls: &Controls, surface: Surface) -> Option<Gesture> {
        let listens = |event: &str| controls.events.iter().any(|it| it == event);
        let anywhere = surface.size.to_array().map(|side| (self.random.f64() * f64::from(side)).floor());
        let target = self
            .random
            .choice(&controls.targets)
            .copied()
            .filter(|it| it.iter().all(|part| part.is_finite()));
        let target = target.map_or(anywhere, |it| it.map(f64::round));
        let input = |event| vec![(tick, Deed::Input(event))];
        match self.random.choice(&self.habits)? {
            Habit::Control => self.choose_control(controls).and_then(|name| self.press(tick, &name, target)),
            Habit::Click => self.point(tick, "left", &[target]),
            Habit::ClickAnywhere => self
                .random
                .choice(["left", "left", "right"])
                .and_then(|button| self.point(tick, button, &[anywhere])),
            Habit::Drag => self.point(
                tick,
                "left",
                &[target, [0, 1].map(|axis| target[axis].midpoint(anywhere[axis])), anywhere],
            ),
            Habit::Type if controls.takes_text || listens("text_input") => match self.random.bool() {
                true => {
                    let quoted = self.random.choice(self.words.iter()).filter(|_| self.random.bool());
                    let text = quoted.map_or(self.random.choice(TEXTS)?, String::as_str).to_owned();
                    Some(input(InputEvent::Text { text }))
                }
                false => self.random.choice(EDITING_KEYS).and_then(|key| self.press(tick, key, target)),
            },
            Habit::Wheel if controls.has_widgets || listens("wheel") => {
                Some(input(InputEvent::Wheel { dx: 0.0, dy: self.random.i32(-3..=3).into() }))
            }
            Habit::System => Some(match self.random.u32(..3) {
                0 => vec![(tick, Deed::Resize(Surface::new(self.random.choice(SIZES)?.into(), 1.0)))],
                1 => vec![(tick, Deed::Minimize)],
                _ => [false, true]
                    .map(|focused| (tick + u64::from(focused), Deed::Input(InputEvent::Focus { focused })))
                    .into(),
            }),
            Habit::Type | Habit::Wheel => None,
        }
    }

    fn choose_control(&mut self, controls: &Controls) -> Option<String> {
        let menu_keys = MENU_KEYS.into_iter().filter(|_| controls.has_widgets);
        let known = controls.bound.iter().chain(&self.named).map(String::as_str).chain(menu_keys);
        let liked = Vec::from_iter(
            known.filter(|name| !(crate::files::digest_of(name.as_bytes()) ^ self.taste).is_multiple_of(4)),
        );
        // A handler may take any key, without naming it.
        let takes_any = controls.events.iter().any(|it| it == "key_down")
            && (liked.is_empty() || self.random.u32(..10) == 0);
        self.random.choice(if takes_any { key_names().collect() } else { liked }).map(str::to_owned)
    }

    /// Returns the tick of the release, or `None` if the control is held already.
    fn hold(&mut self, tick: u64, name: &str, at_least: u64) -> Option<u64> {
        self.held.retain(|(_, release)| *release >= tick);
        let release = tick + at_least + self.random.u64(..self.longest_hold);
        self.held
            .iter()
            .all(|(other, _)| other != name)
            .then(|| self.held.push((name.to_owned(), release)))?;
        Some(release)
    }

    fn press(&mut self, tick: u64, name: &str, target: [f64; 2]) -> Option<Gesture> {
        if let Some(button) = name.strip_prefix("mouse_") {
            return self.point(tick, button, &[target]);
        }
        let (control, value) = match name {
            "pad_stick_left" | "pad_stick_right" => {
                ("pad_left_x", if name.ends_with("left") { -1.0 } else { 1.0 })
            }
            "pad_stick_up" | "pad_stick_down" => {
                ("pad_left_y", if name.ends_with("up") { -1.0 } else { 1.0 })
            }
            _ if PAD_AXES[..4].contains(&name) => (name, self.random.choice([-1.0, -0.5, 0.5, 1.0])?),
            _ => (name, 1.0),
        };
        let is_pad = PAD_BUTTONS.contains(&control) || PAD_AXES.contains(&control);
        let event = |down: bool| match is_pad {
            true => InputEvent::PadChanged {
                device: 1,
                control: control.to_owned(),
                value: if down { value } else { 0.0 },
            },
            false => {
                InputEvent::Key { key: control.to_owned(), label: control.to_owned(), down, repeats: false }
            }
        };
        if is_pad && !std::mem::replace(&mut self.has_pad, true) {
            return Some(vec![(
                tick,
                Deed::Input(InputEvent::PadConnected { device: 1, name: "Gamepad".to_owned() }),
            )]);
        }
        let release = event(true).is_valid().then(|| self.hold(tick, control, 0))??;
        Some(vec![(tick, Deed::Input(event(true))), (release, Deed::Input(event(false)))])
    }

    /// Presses at the first place, moves through the others, and releases.
    fn point(&mut self, tick: u64, button: &str, places: &[[f64; 2]]) -> Option<Gesture> {
        let touch = (button == "left" && self.taste.is_multiple_of(5)).then(|| self.random.u32(1..=2));
        let moves = places.len() as u64 - 1;
        let release = self.hold(
            tick,
            &touch.map_or("the mouse".to_owned(), |finger| format!("finger {finger}")),
            moves,
        )?;
        let event = |tick, phase, [x, y]: [f64; 2]| {
            let button = (touch.is_none() && phase != PointerPhase::Move).then(|| button.to_owned());
            (tick, Deed::Input(InputEvent::Pointer { touch, phase, x, y, button }))
        };
        let mut gesture = vec![event(tick, PointerPhase::Down, places[0])];
        gesture
            .extend((1..=moves).map(|index| event(tick + index, PointerPhase::Move, places[index as usize])));
        gesture.push(event(release, PointerPhase::Up, *places.last()?));
        Some(gesture)
    }
}
