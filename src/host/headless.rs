//! Running without a window: flat out, or in real time while watching.

use std::sync::mpsc::channel;

use super::live::Live;
use super::{Ending, RunOptions, join, keep_evidence, say_toasts, signals, spawn_update_thread};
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
    while engine.exit_code().is_none()
        && !signals::asked_to_quit()
        && !options.is_played_out(launch, &engine, engine.ticks())
    {
        engine.tick(engine.dt()).inspect_err(|_| keep_evidence(&mut engine))?;
        say_toasts(&engine);
    }
    say_toasts(&engine);
    Ending::of(&mut engine, options)
}
