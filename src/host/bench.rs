//! `moonstage bench`: the time of one tick with its finished draw list, or of a whole frame.

use std::time::Instant;

use super::stats::process_memory_mb;
use super::{join, spawn_update_thread};
use crate::engine::Launch;
use crate::render::Offscreen;
use crate::report::{Fault, print_line};
use crate::world::Frame;

/// Ticks that are run first and not timed, while scripts are compiled and buffers grow.
const WARM_UP: u32 = 30;

pub fn bench(mut launch: Launch, ticks: u32, draw: bool) -> Result<(), Fault> {
    launch.saves.is_in_memory = true;
    join(spawn_update_thread(move || {
        let mut engine = launch.start_headless()?;
        let mut renderer = draw.then(|| Offscreen::open(engine.settings().backend)).transpose()?;
        let (mut frame, mut times) = (Frame::default(), Vec::new());
        for tick in 0..WARM_UP + ticks {
            let started = Instant::now();
            engine.tick(engine.dt())?;
            engine.paint(&mut frame);
            renderer.as_mut().map_or(Ok(()), |renderer| renderer.draw(&frame))?;
            times.extend((tick >= WARM_UP).then(|| started.elapsed().as_secs_f64() * 1000.0));
        }
        times.sort_by(f64::total_cmp);
        let percentile = |share: f64| times[(times.len() as f64 * share).ceil() as usize - 1];
        let (median, p99, entities, draw_calls) =
            (percentile(0.5), percentile(0.99), engine.entity_count(), frame.batches.len());
        let memory = process_memory_mb("VmHWM").map_or(String::new(), |peak| format!(r#","peak_mb":{peak}"#));
        let line = format!(
            r#"{{"median_ms":{median:.4},"p99_ms":{p99:.4},"entities":{entities},"draw_calls":{draw_calls}{memory}}}"#
        );
        print_line(line.as_bytes());
        Ok(())
    }))
}
