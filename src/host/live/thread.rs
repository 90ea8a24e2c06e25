//! The desktop update thread: starts the watcher, sleeps until a message or tick is due, and steps the game.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};

use super::{Live, Message, Screen};
use crate::engine::Launch;
use crate::files::{Layout, ReadSet};
use crate::host::handover::{Handover, TimedFrame};
use crate::host::overlay::{Notice, Overlay};
use crate::host::watcher::Watcher;
use crate::host::{Ending, RunOptions};
use crate::report::{Fault, say};
use crate::world::Surface;

pub fn run(
    mut launch: Launch,
    options: RunOptions,
    (sender, messages): (Sender<Message>, Receiver<Message>),
    screen: Option<Screen>,
) -> Result<Ending, Fault> {
    launch.read_set = options.watch.then(Arc::<ReadSet>::default);
    if let Some(screen) = &screen {
        let (handover, wake, layout) =
            (Arc::clone(&screen.handover), Arc::clone(&screen.wake), launch.layout.clone());
        launch.last_resort = Arc::new(move |message| {
            show_stuck(&Fault::new(message), &handover, &layout);
            wake();
        });
    }
    let report = move |paths| _ = sender.send(Message::FilesChanged(paths));
    let _watcher =
        launch.read_set.clone().map(|read_set| Watcher::start(launch.layout.root.clone(), read_set, report));

    let mut live = Live::new(launch, options, screen);
    let mut played = live.start();
    while played.is_ok()
        && let Some(wait) = live.time_to_next_step()
    {
        let first = match messages.recv_timeout(wait) {
            Ok(message) => Some(message),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Message::Quit),
        };
        played = live.step(first.into_iter().chain(messages.try_iter()));
    }
    live.finish(played)
}

/// Publishes an error frame from the watchdog thread, when the update thread cannot be interrupted.
fn show_stuck(fault: &Fault, handover: &Handover, layout: &Layout) {
    say(format!("error: {fault}"));
    let (mut overlay, mut frame) = (Overlay::default(), TimedFrame::default());
    let surface = Surface { size: glam::uvec2(800, 600), density: 1.0 };
    frame.frame.reset(surface.size);
    overlay.show_error(fault, Notice::Stuck, layout);
    overlay.paint(&mut frame.frame, surface);
    handover.publish(&mut frame);
    handover.is_stuck.store(true, Ordering::Relaxed);
}
