//! The performance statistics that F3 shows.

use std::time::{Duration, Instant};

use crate::engine::Engine;

const REFRESH: Duration = Duration::from_millis(500);

/// The count, sum and maximum of a series of durations.
#[derive(Clone, Copy, Default)]
pub struct Timings {
    count: u32,
    total: Duration,
    longest: Duration,
}

impl Timings {
    pub fn add(&mut self, time: Duration) {
        *self = Self {
            count: self.count.wrapping_add(1),
            total: self.total + time,
            longest: self.longest.max(time),
        };
    }

    fn line(self, name: &str, period: Duration) -> String {
        let [mean, longest] =
            [self.total / self.count.max(1), self.longest].map(|time| time.as_secs_f64() * 1000.0);
        let rate = f64::from(self.count) / period.as_secs_f64().max(REFRESH.as_secs_f64());
        format!("{name:<6}{mean:6.2} ms, worst {longest:6.2}, {rate:3.0}/s")
    }
}

pub struct Stats {
    pub ticks: Timings,
    since: Instant,
}

impl Stats {
    pub fn new() -> Self {
        Self { ticks: Timings::default(), since: Instant::now() }
    }

    pub fn is_due(&self) -> bool {
        self.since.elapsed() >= REFRESH
    }

    /// Formats the statistics gathered since the last report, and resets them.
    pub fn report(&mut self, frames: Timings, engine: Option<&Engine>, draw_calls: usize) -> String {
        let Self { ticks, since } = std::mem::replace(self, Self::new());
        let (entities, lua_bytes) =
            engine.map_or((0, 0), |engine| (engine.entity_count(), engine.memory_bytes()));
        let process = process_memory_mb("VmRSS").map_or(String::new(), |size| format!(", process {size} MB"));
        let (frames, ticks) = (frames.line("frame", since.elapsed()), ticks.line("tick", since.elapsed()));
        let plural = if draw_calls == 1 { "" } else { "s" };
        format!(
            "{frames}\n{ticks}\n{entities} entities, {draw_calls} draw call{plural}\nLua {:.1} MB{process}",
            lua_bytes as f64 / 1e6
        )
    }
}

/// Reads a field of /proc/self/status, such as "VmRSS". Returns `None` on systems without that file.
pub fn process_memory_mb(line: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|text| text.strip_prefix(line))?.split_whitespace().nth(1)?.parse().ok()?;
    Some((kilobytes * 1024).div_ceil(1_000_000))
}
