//! Runs a game without a window: as fast as possible, or in real time with `--watch`.

use std::sync::mpsc::channel;

use super::live;
use super::screen_capture::GifRecorder;
use super::shared_renderer::SharedRenderer;
use super::{
    RunOptions, RunOutcome, error_report, on_update_thread, preserve_failed_run, print_toasts, signals,
};
use crate::draw::Frame;
use crate::engine::{Engine, Launch, RecordTo};
use crate::files::Backend;
use crate::render::Picture;
use crate::report::{Fault, say};
use crate::system::HAS_THREADS;

pub fn run(mut launch: Launch, options: RunOptions) -> Result<(RunOutcome, Option<Picture>), Fault> {
    let renderer = SharedRenderer::default();
    launch.host.photographer = Some(renderer.photographer());
    let outcome = on_update_thread(move || match options.watch && HAS_THREADS {
        true => live::thread::run(launch, options, channel(), None),
        false => run_unthrottled(launch, &options),
    })?;
    let capture = |(frame, backend): &(_, Backend)| renderer.with(*backend, |it| it.capture(frame));
    let picture = outcome.frame.as_ref().map(capture).transpose()?;
    Ok((outcome, picture))
}

fn run_unthrottled(mut launch: Launch, options: &RunOptions) -> Result<RunOutcome, Fault> {
    launch.record = launch.record.or(launch.layout.pack.as_ref().map(|_| RecordTo::Memory));
    let log = |engine: Option<&Engine>, fault: &Fault| {
        launch.layout.pack.iter().for_each(|_| say(error_report::write_report(&launch, engine, fault)));
    };
    let (mut engine, mut frame) =
        (launch.start_headless().inspect_err(|fault| log(None, fault))?, Frame::default());
    let backend = engine.settings().backend;
    let mut animation =
        options.animation.as_ref().map(|path| GifRecorder::start(path, backend)).transpose()?;
    let mut run_result = Ok(());
    while run_result.is_ok()
        && engine.exit_code().is_none()
        && !signals::asked_to_quit()
        && !options.has_reached_end(&launch, &engine, engine.ticks())
    {
        run_result = engine.tick(engine.dt());
        if let Some(animation) = &mut animation {
            animation.advance(engine.dt());
            if animation.is_due() {
                engine.paint(&mut frame);
                animation.add(&frame);
            }
        }
        print_toasts(&engine);
    }
    if let Err(fault) = &run_result {
        log(Some(&engine), fault);
        preserve_failed_run(&mut engine, &launch, true);
    }
    run_result.and(animation.map_or(Ok(()), GifRecorder::finish))?;
    print_toasts(&engine);
    RunOutcome::of(&mut engine, options)
}
