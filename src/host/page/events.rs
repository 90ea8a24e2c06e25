//! Turns what the page reports into messages for the game.

use std::sync::Mutex;

use glam::UVec2;
use serde::Deserialize;

use super::canvas;
use crate::files::lock;
use crate::host::live::Message;
use crate::script::{InputEvent, Monitor, key_of_code};
use crate::world::Surface;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageEvent {
    /// Without a `label`, the key is taken to show its own name.
    KeyCode {
        code: String,
        label: Option<String>,
        down: bool,
        repeats: bool,
    },
    /// `screen` is in logical pixels.
    Resized {
        size: [u32; 2],
        density: f64,
        insets: [u32; 4],
        screen: [u32; 2],
    },
    Hidden {
        is_hidden: bool,
    },
    Context {
        is_lost: bool,
    },
    Closed,
    #[serde(untagged)]
    Input(InputEvent),
}

impl PageEvent {
    pub fn receive(self, monitors: &Mutex<Vec<Monitor>>) -> Option<Message> {
        Some(match self {
            Self::KeyCode { code, label, down, repeats } => {
                let key = key_of_code(&code)?.to_owned();
                Message::Input(InputEvent::Key { label: label.unwrap_or(key.clone()), key, down, repeats })
            }
            Self::Resized { size, density, insets, screen: [width, height] } => {
                *lock(monitors) =
                    vec![Monitor { name: String::new(), width, height, density, has_window: true }];
                canvas::resize(size.into());
                Message::Resized(Surface { insets, ..Surface::new(UVec2::from(size), density) })
            }
            Self::Hidden { is_hidden } => Message::Suspended(is_hidden),
            Self::Context { is_lost } => {
                canvas::set_lost(is_lost);
                return None;
            }
            Self::Closed => Message::Quit,
            Self::Input(event) => Message::Input(Some(event).filter(InputEvent::is_valid)?),
        })
    }
}
