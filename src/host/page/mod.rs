//! window/ for a browser. The page calls in once for each animation frame with what has happened since, and the game
//! ticks and draws before that call returns. web/page has the other side.

mod canvas;
mod events;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use events::PageEvent;
use serde::Deserialize;
use serde_json::json;

use super::frame_exchange::{FrameExchange, TimedFrame};
use super::live::{Live, Message, WindowLink};
use super::{RunOptions, RunOutcome};
use crate::audio::device::mix_for_page;
use crate::engine::{Launch, WindowConfig};
use crate::files::Orientation;
use crate::files::hosts::Hosts;
use crate::render::Picture;
use crate::report::{Fault, say};
use crate::script::{Monitor, Rumble};
use crate::system::page;

#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
enum Request {
    Frame { events: Vec<PageEvent>, draws: bool },
    Mix { frames: usize },
}

struct Game {
    live: Live,
    frame_exchange: Arc<FrameExchange>,
    frame: TimedFrame,
    monitors: Arc<Mutex<Vec<Monitor>>>,
}

/// Returns as soon as the game has loaded. The page drives it from then on, and is told when it ends.
pub fn run(mut launch: Launch, options: RunOptions) -> Result<(RunOutcome, Option<Picture>), Fault> {
    let (frame_exchange, monitors) = (Arc::<FrameExchange>::default(), Arc::clone(&launch.host.monitors));
    launch.host.photographer = Some(Arc::new(|frame, _| canvas::photograph(&frame)));
    let screen = WindowLink {
        frame_exchange: Arc::clone(&frame_exchange),
        apply: Box::new(apply),
        free_pointer: Box::new(|is_free| page::tell("freePointer", [is_free])),
        rumble: Box::new(|Rumble { device, strengths, length }| {
            page::tell("rumble", (device, strengths, length.as_millis()))
        }),
        wake: Arc::new(|| {}),
        save_screenshot: Box::new(|_, _| {}),
    };
    let mut live = Live::new(launch, options, Some(screen));
    live.start()?;
    let mut game = Some(Game { live, frame_exchange, frame: TimedFrame::default(), monitors });
    page::listen(move |request| match request {
        Request::Frame { events, draws } => game = game.take().and_then(|game| game.advance(events, draws)),
        Request::Mix { frames } => mix_for_page(frames),
    });
    Ok((RunOutcome { exit_code: 0, hash: None, frame: None }, None))
}

impl Game {
    /// Returns `None` once the game has ended.
    fn advance(mut self, events: Vec<PageEvent>, draws: bool) -> Option<Self> {
        let started = Instant::now();
        let messages: Vec<Message> =
            events.into_iter().filter_map(|event| event.receive(&self.monitors)).collect();
        let result = self.live.step(messages).and_then(|()| if draws { self.draw(started) } else { Ok(()) });
        if result.is_ok() && self.live.time_to_next_step().is_some() {
            return Some(self);
        }
        let problem = self.live.finish(result).inspect_err(|fault| say(format!("error: {fault}"))).err();
        page::tell("end", [problem.map(|fault| fault.to_string())]);
        None
    }

    /// Ticks are run at a frame's start and not when they are due, so what is shown goes by the clock, one tick behind.
    fn draw(&mut self, now: Instant) -> Result<(), Fault> {
        let is_new = self.frame_exchange.take(&mut self.frame);
        let (span, until_tick) = (self.frame.interpolation_time, self.live.next_tick().map(|due| due - now));
        let left = until_tick.filter(|_| !span.is_zero()).map_or(0.0, |left| left.div_duration_f32(span));
        canvas::draw(&self.frame.frame, is_new, (1.0 - left).max(0.0))
    }
}

fn apply(WindowConfig { settings, cursor, text_input, wants_tilt, .. }: WindowConfig) {
    let picture = cursor.as_ref().map(|cursor| json!({ "width": cursor.picture.width(), "tip": cursor.tip }));
    let config = json!({
        "title": settings.title,
        "fullscreen": settings.fullscreen,
        "orientation": Orientation::NAMED[settings.orientation as usize].0,
        "cursor": settings.cursor,
        "cursorPicture": picture,
        "pointerLocked": settings.pointer_locked,
        "maxFps": settings.max_fps,
        "textArea": text_input,
        "wantsTilt": wants_tilt,
        "hosts": Hosts::parse(&settings.hosts).unwrap_or_default().policy_sources(),
    });
    page::ask("configure", [config], cursor.as_ref().map_or(&[], |cursor| cursor.picture.as_raw()))
}
