//! External inputs: values that scripts read and that neither the files nor the input events determine. A recording
//! stores them, and a replay supplies them again.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// One external input, such as the time or the contents of a save.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ExternalValue {
    Number(f64),
    Text(String),
    /// A result that depends on the time zone. It is a kind of its own, since recordings of 0.1.0 lack these.
    Date {
        date: String,
    },
    /// A text that is told from the others by where it came from, such as "clipboard".
    Named {
        source: String,
        text: String,
    },
}

#[derive(Default)]
pub struct ExternalInputs {
    /// During a replay: the values to return in place of the real ones.
    pub recorded: VecDeque<ExternalValue>,
    /// While recording: the values that scripts have read.
    pub captured: Option<Vec<ExternalValue>>,
}

impl ExternalInputs {
    /// Returns the next recorded value if it is a number, and otherwise `real`.
    pub(super) fn number(&mut self, real: f64) -> f64 {
        let value = match self.recorded.pop_front_if(|next| matches!(next, ExternalValue::Number(_))) {
            Some(ExternalValue::Number(number)) => number,
            _ => real,
        };
        self.captured.iter_mut().for_each(|captured| captured.push(ExternalValue::Number(value)));
        value
    }

    /// Returns the first recorded date, and otherwise `real`.
    pub(super) fn date(&mut self, real: String) -> String {
        let index = self.recorded.iter().position(|next| matches!(next, ExternalValue::Date { .. }));
        let date = match index.and_then(|index| self.recorded.remove(index)) {
            Some(ExternalValue::Date { date }) => date,
            _ => real,
        };
        self.captured
            .iter_mut()
            .for_each(|captured| captured.push(ExternalValue::Date { date: date.clone() }));
        date
    }

    /// Takes the first recorded text from this source.
    pub(super) fn take_named(&mut self, wanted: &str) -> Option<String> {
        let is_wanted =
            |next: &ExternalValue| matches!(next, ExternalValue::Named { source, .. } if source == wanted);
        match self.recorded.remove(self.recorded.iter().position(is_wanted)?) {
            Some(ExternalValue::Named { text, .. }) => Some(text),
            _ => None,
        }
    }

    /// Returns the first recorded text, even from behind numbers. `real` is called only if there is none.
    pub(super) fn text(&mut self, real: impl FnOnce() -> String) -> String {
        let index = self.recorded.iter().position(|next| matches!(next, ExternalValue::Text(_)));
        let value = match index.and_then(|index| self.recorded.remove(index)) {
            Some(ExternalValue::Text(text)) => text,
            _ => real(),
        };
        self.captured.iter_mut().for_each(|captured| captured.push(ExternalValue::Text(value.clone())));
        value
    }
}
