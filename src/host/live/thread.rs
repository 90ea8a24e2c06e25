//! The desktop update thread: starts the watcher, sleeps until a message or tick is due, and steps the game.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};

use super::{Live, Message, WindowLink};
use crate::engine::Launch;
use crate::files::{Layout, ReadSet};
use crate::host::frame_exchange::{FrameExchange, TimedFrame};
use crate::host::overlay::{Notice, Overlay};
use crate::host::watcher::Watcher;
use crate::host::{RunOptions, RunOutcome};
use crate::report::{Fault, say};
use crate::world::Surface;

pub fn run(
    mut launch: Launch,
    options: RunOptions,
    (sender, messages): (Sender<Message>, Receiver<Message>),
    screen: Option<WindowLink>,
) -> Result<RunOutcome, Fault> {
    launch.read_set = options.watch.then(Arc::<ReadSet>::default);
    if let Some(screen) = &screen {
        let (frame_exchange, wake, layout) =
            (Arc::clone(&screen.frame_exchange), Arc::clone(&screen.wake), launch.layout.clone());
        launch.on_hang = Arc::new(move |message| {
            show_stuck(&Fault::new(message), &frame_exchange, &layout);
            wake();
        });
    }
    let (root, read_set) = (launch.layout.root.clone(), launch.read_set.clone());
    let mut live = Live::new(launch, options, screen);
    let (debounce, unread) = (live.debounce(), Arc::clone(&live.saves.unread));
    let report = move |paths| {
        unread.fetch_add(1, Ordering::Relaxed);
        _ = sender.send(Message::FilesChanged(paths));
    };
    let _watcher = read_set.map(|read_set| Watcher::start(root, read_set, debounce, report));

    let mut run_result = live.start();
    while run_result.is_ok()
        && let Some(wait) = live.time_to_next_step()
    {
        let first = match messages.recv_timeout(wait) {
            Ok(message) => Some(message),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Message::Quit),
        };
        run_result = live.step(first.into_iter().chain(messages.try_iter()));
    }
    live.finish(run_result)
}

/// Publishes an error frame from the watchdog thread, when the update thread cannot be interrupted.
fn show_stuck(fault: &Fault, frame_exchange: &FrameExchange, layout: &Layout) {
    say(format!("error: {fault}"));
    let (mut overlay, mut frame) = (Overlay::default(), TimedFrame::default());
    let surface = Surface::new(glam::uvec2(800, 600), 1.0);
    frame.frame.reset(surface.size);
    overlay.show_error(fault, Notice::Stuck, false, layout);
    overlay.paint(&mut frame.frame, surface);
    frame_exchange.publish(&mut frame);
    frame_exchange.is_stuck.store(true, Ordering::Relaxed);
}
