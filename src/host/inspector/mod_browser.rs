//! mod.rs for a browser, where the inspector never opens. It would be a tenth of what players download.

use std::convert::Infallible;

use super::time_control::{TimeControl, TimeRequest, TimelineView};
use crate::draw::Frame;
use crate::engine::Engine;
use crate::report::Fault;
use crate::script::{InputEvent, InspectorEdit};
use crate::world::Surface;

pub struct Inspector {
    pub selected_age: Option<u32>,
    never: Infallible,
}

impl Inspector {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn handle_input(&mut self, _: &InputEvent, _: Surface) -> Option<InputEvent> {
        match self.never {}
    }

    pub fn has_requests(&self) -> bool {
        match self.never {}
    }

    pub fn take_requests(&mut self) -> (Vec<InspectorEdit>, Vec<TimeRequest>) {
        match self.never {}
    }

    pub fn log(&mut self, _: Result<Vec<String>, Fault>) {
        match self.never {}
    }

    pub fn show_reload_notice(&mut self, _: &[String]) {
        match self.never {}
    }

    pub fn wants_a_frame(&self) -> bool {
        match self.never {}
    }

    pub fn update(&mut self, _: Option<&Engine>, _: &TimelineView, _: &mut TimeControl, _: Surface) {
        match self.never {}
    }

    pub fn make_room(&self, _: &mut Frame, _: Surface) -> Surface {
        match self.never {}
    }

    pub fn paint(&self, _: &mut Frame) {
        match self.never {}
    }
}
