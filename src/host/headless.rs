//! Running without a window: flat out, or in real time while watching.

use std::sync::mpsc::channel;

use super::live::Live;
use super::{Ending, RunOptions, join, say_toasts, signals, spawn_update_thread};
use crate::engine::Launch;
use crate::files::Backend;
use crate::render::{Offscreen, Picture};
use crate::report::Fault;

pub fn run(launch: Launch, options: RunOptions) -> Result<(Ending, Option<Picture>), Fault> {
    let ending = join(spawn_update_thread(move || match options.watch {
        true => Live::run(launch, options, channel(), None),
        false => run_flat_out(&launch, &options),
    }))?;
    let capture = |(frame, backend): &(_, Backend)| Offscreen::open(*backend)?.capture(frame);
    let picture = ending.frame.as_ref().map(capture).transpose()?;
    Ok((ending, picture))
}

fn run_flat_out(launch: &Launch, options: &RunOptions) -> Result<Ending, Fault> {
    let mut engine = launch.start_headless()?;
    for _ in 0..options.ticks.unwrap_or(u64::MAX) {
        if engine.exit_code().is_some() || signals::asked_to_quit() {
            break;
        }
        engine.tick(engine.dt())?;
        say_toasts(&engine);
    }
    say_toasts(&engine);
    Ending::of(&mut engine, options, false)
}
