//! `moonstage bench`: times each tick and the building of its draw list, and with `--draw` the rendering too.

use std::time::Instant;

use super::on_update_thread;
use super::stats::process_memory_mb;
use crate::draw::Frame;
use crate::engine::{Destination, Launch, RECENT_SECONDS, RecordTo, Retention, Timeline};
use crate::render::Offscreen;
use crate::report::{Fault, print_line};

const TURN_TICKS: usize = 600;
const JOURNEYS: usize = 50;

/// The first `warm_up` ticks are not timed, because the JIT is still compiling and buffers are still growing.
pub fn bench(mut launch: Launch, warm_up: u32, ticks: u32, draw: bool) -> Result<(), Fault> {
    launch.saves.is_in_memory = true;
    on_update_thread(move || {
        let mut engine = launch.start_headless()?;
        let mut renderer = draw.then(|| Offscreen::open(engine.settings().backend)).transpose()?;
        let (mut frame, mut times) = (Frame::default(), Vec::new());
        for tick in 0..warm_up + ticks {
            let started = Instant::now();
            engine.tick(engine.dt())?;
            engine.paint(&mut frame);
            renderer.as_mut().map_or(Ok(()), |renderer| renderer.draw(&frame))?;
            times.extend((tick >= warm_up).then(|| milliseconds_since(started)));
        }
        times.sort_by(f64::total_cmp);
        let percentile = |fraction: f64| times[(times.len() as f64 * fraction).ceil() as usize - 1];
        let (median, p99, entities, draw_calls) =
            (percentile(0.5), percentile(0.99), engine.entity_count(), frame.batches.len());
        let memory = process_memory_mb("VmRSS").zip(process_memory_mb("VmHWM"));
        let memory =
            memory.map_or(String::new(), |(now, peak)| format!(r#","resident_mb":{now},"peak_mb":{peak}"#));
        let line = format!(
            r#"{{"median_ms":{median:.4},"p99_ms":{p99:.4},"entities":{entities},"draw_calls":{draw_calls}{memory}}}"#
        );
        print_line(line.as_bytes());
        engine.report_profile()
    })
}

/// Plays as a watched game in a window does, with and without keyframes, and then times journeys into its past.
pub fn bench_rewinds(mut launch: Launch, ticks: u32) -> Result<(), Fault> {
    (launch.saves.is_in_memory, launch.is_editable, launch.keeps_locals) = (true, true, true);
    (launch.record, launch.retention) = (Some(RecordTo::Memory), Retention::Recent);
    on_update_thread(move || {
        let start = |retention| Launch { retention, ..launch.clone() }.start_headless();
        let mut engines = [start(Retention::Nothing)?, start(Retention::Recent)?];
        let (mut frame, mut totals, mut worst) = (Frame::default(), [0.0; 2], [0.0_f64; 2]);
        // They take turns, so that both meet the same load on the machine.
        for (turn, index) in (0..ticks).step_by(TURN_TICKS).flat_map(|turn| [(turn, 0), (turn, 1)]) {
            for _ in (turn..ticks).take(TURN_TICKS) {
                let (started, engine) = (Instant::now(), &mut engines[index]);
                engine.tick(engine.dt())?;
                engine.paint(&mut frame);
                totals[index] += milliseconds_since(started);
                worst[index] = worst[index].max(milliseconds_since(started));
            }
        }
        let ([_, mut engine], mut timeline) = (engines, Timeline::default());
        let (recent, history_mb) =
            (u64::from(ticks).min((RECENT_SECONDS / engine.dt()) as u64), engine.history_bytes() >> 20);
        let mut journey = |tick: u64| {
            let started = Instant::now();
            timeline.travel(&mut engine, &launch, Destination::Tick(tick), None)?;
            engine.paint(&mut frame);
            Ok::<_, Fault>(milliseconds_since(started))
        };
        let mut random = fastrand::Rng::with_seed(0);
        let ages = (0..JOURNEYS).map(|index| if index == 0 { recent } else { random.u64(..=recent) });
        let mut times = ages.map(|age| journey(u64::from(ticks) - age)).collect::<Result<Vec<_>, _>>()?;
        times.sort_by(f64::total_cmp);
        let (median, slowest, old) =
            (times[JOURNEYS / 2], times[JOURNEYS - 1], journey(u64::from(ticks) / 2)?);
        let ([plain, tick], [plain_worst, worst]) = (totals.map(|total| total / f64::from(ticks)), worst);
        let line = format!(
            r#"{{"tick_ms":{tick:.4},"without_history_ms":{plain:.4},"worst_tick_ms":{worst:.1},"worst_without_history_ms":{plain_worst:.1},"history_mb":{history_mb},"median_rewind_ms":{median:.0},"worst_rewind_ms":{slowest:.0},"rewind_to_middle_ms":{old:.0}}}"#
        );
        print_line(line.as_bytes());
        Ok(())
    })
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Layout;

    #[test]
    fn a_steady_tick_allocates_nothing() {
        let workloads = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workloads");
        for workload in ["script", "modifiers", "tree", "sorted", "waiting", "particles"] {
            let counts = on_update_thread(move || {
                let main = std::fs::read_to_string(format!("{workloads}/main.lua")).unwrap();
                let game = tempfile::tempdir().unwrap();
                for file in std::fs::read_dir(workloads).unwrap().flatten() {
                    std::fs::copy(file.path(), game.path().join(file.file_name())).unwrap();
                }
                let chosen = main.replace(r#""script", 100000"#, &format!("{workload:?}, 20000"));
                // Otherwise the sweep of the start-up's garbage falls among the counted ticks in some runs.
                let collects = "scene:after(5, function() collectgarbage() end) return scene";
                let chosen = chosen.replace("return scene", collects);
                std::fs::write(game.path().join("main.lua"), chosen).unwrap();
                let mut engine =
                    Launch::new(Layout::find(game.path()).unwrap(), 0, None).start_headless().unwrap();
                let mut frame = Frame::default();
                let mut bytes_in_rust = || {
                    let before = engine.memory_bytes() as u64;
                    let all = allocation_counter::measure(|| {
                        engine.tick(engine.dt()).unwrap();
                        engine.paint(&mut frame);
                    });
                    // Lua's heap comes from the same allocator.
                    (before + all.bytes_total).abs_diff(engine.memory_bytes() as u64)
                };
                Vec::from_iter((0..500).map(|_| bytes_in_rust())).split_off(400)
            });
            // Memory that Lua's collector or JIT frees during a tick skews that tick's count, so some may be non-zero.
            assert!(counts.iter().filter(|bytes| **bytes == 0).count() >= 80, "{workload}: {counts:?}");
        }
    }
}
