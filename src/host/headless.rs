//! Runs a game without a window: as fast as possible, or in real time with `--watch`.

use std::sync::mpsc::channel;

use super::live;
use super::pictures::Animation;
use super::{Ending, RunOptions, incident, join, keep_evidence, say_toasts, signals, spawn_update_thread};
use crate::draw::Frame;
use crate::engine::{Engine, Launch, RecordTo};
use crate::files::Backend;
use crate::render::{Offscreen, Picture};
use crate::report::{Fault, say};

pub fn run(launch: Launch, options: RunOptions) -> Result<(Ending, Option<Picture>), Fault> {
    let ending = join(spawn_update_thread(move || match options.watch {
        true => live::thread::run(launch, options, channel(), None),
        false => run_flat_out(launch, &options),
    }))?;
    let capture = |(frame, backend): &(_, Backend)| Offscreen::open(*backend)?.capture(frame);
    let picture = ending.frame.as_ref().map(capture).transpose()?;
    Ok((ending, picture))
}

fn run_flat_out(mut launch: Launch, options: &RunOptions) -> Result<Ending, Fault> {
    launch.record = launch.record.or(launch.layout.pack.as_ref().map(|_| RecordTo::Memory));
    let log = |engine: Option<&Engine>, fault: &Fault| {
        launch.layout.pack.iter().for_each(|_| say(incident::keep(&launch, engine, fault)));
    };
    let (mut engine, mut frame) =
        (launch.start_headless().inspect_err(|fault| log(None, fault))?, Frame::default());
    let backend = engine.settings().backend;
    let mut animation = options.animation.as_ref().map(|path| Animation::start(path, backend)).transpose()?;
    let mut played = Ok(());
    while played.is_ok()
        && engine.exit_code().is_none()
        && !signals::asked_to_quit()
        && !options.is_played_out(&launch, &engine, engine.ticks())
    {
        played = engine.tick(engine.dt());
        if let Some(animation) = &mut animation {
            animation.advance(engine.dt());
            if animation.is_due() {
                engine.paint(&mut frame);
                animation.add(&frame);
            }
        }
        say_toasts(&engine);
    }
    if let Err(fault) = &played {
        log(Some(&engine), fault);
        keep_evidence(&mut engine, &launch);
    }
    played.and(animation.map_or(Ok(()), Animation::finish))?;
    say_toasts(&engine);
    Ending::of(&mut engine, options)
}
