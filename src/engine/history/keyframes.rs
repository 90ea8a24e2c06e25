//! Which keyframes a run keeps, and when it takes one.
//!
//! One is due once the game has worked for many times as long as a keyframe takes. That bounds both the share of time
//! that they cost, and the time to replay from one to the next.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use image::RgbaImage;

use super::{Destination, Moment};
use crate::engine::HeldInput;
use crate::files::FileSet;
use crate::script;

const WORK_PER_COST: u32 = 30;
const MIN_TICKS_APART: u64 = 60;
/// A game whose keyframes take longer would miss a frame for each, so it has none unless it is being looked into.
const MAX_UNNOTICED_COST: Duration = Duration::from_millis(12);
/// A generous estimate, for the first.
const COST_PER_MEGABYTE: Duration = Duration::from_micros(400);
const MAX_COUNT: usize = 16;
const MAX_BYTES: usize = 256 << 20;

pub struct Keyframe {
    pub moment: Moment,
    pub script: script::Keyframe,
    pub files: Arc<FileSet>,
    pub unmerged: BTreeSet<String>,
    pub held: HeldInput,
    pub icon: Option<Arc<RgbaImage>>,
    pub is_suspended: bool,
    /// It is never dropped to make room.
    pub is_pinned: bool,
}

#[derive(Default)]
pub struct Keyframes {
    /// In order of time.
    list: Vec<Keyframe>,
    /// The time that a keyframe takes. It follows a rise slowly, as the system may have taken the time.
    cost: Option<Duration>,
    work_since_last: Duration,
}

impl Keyframes {
    /// Counts a step's work. `ticks` is `None` after a reload, which is slow to replay and has missed its frame anyway.
    pub fn is_due_after(
        &mut self,
        work: Duration,
        ticks: Option<u64>,
        heap_bytes: usize,
        is_eager: bool,
    ) -> bool {
        self.work_since_last += work;
        let estimate = COST_PER_MEGABYTE * (heap_bytes >> 20) as u32;
        let cost = self.cost.unwrap_or(estimate);
        let last = self.list.last().map_or(0, |last| last.moment.ticks);
        let is_affordable =
            cost.min(estimate) <= MAX_UNNOTICED_COST || is_eager && heap_bytes < MAX_BYTES / 2;
        is_affordable
            && ticks.is_none_or(|ticks| {
                ticks >= last + MIN_TICKS_APART
                    && (self.list.is_empty() || self.work_since_last >= cost * WORK_PER_COST)
            })
    }

    pub fn add(&mut self, keyframe: Keyframe, cost: Duration) {
        self.cost = Some(self.cost.map_or(cost, |known| cost.min(known * 3 / 2)));
        self.work_since_last = Duration::ZERO;
        let mut newest = self.list.partition_point(|other| other.moment.step <= keyframe.moment.step);
        self.list.insert(newest, keyframe);
        while self.list.len() > MAX_COUNT || self.bytes() > MAX_BYTES {
            let gap_without =
                |index: &usize| self.list[index + 1].moment.step - self.list[index - 1].moment.step;
            let spare =
                (1..self.list.len() - 1).filter(|index| *index != newest && !self.list[*index].is_pinned);
            let Some(index) = spare.min_by_key(gap_without) else { break };
            self.list.remove(index);
            newest -= usize::from(index < newest);
        }
    }

    pub fn bytes(&self) -> usize {
        self.list.iter().map(|keyframe| keyframe.script.bytes).sum()
    }

    pub fn first(&self) -> Option<Moment> {
        self.list.first().map(|first| first.moment)
    }

    /// The latest from which a replay leads to `destination`.
    pub fn before(&self, destination: Destination) -> Option<&Keyframe> {
        self.list.iter().rfind(|keyframe| keyframe.moment.leads_to(destination))
    }

    /// Keeps just enough to reach `ticks`.
    pub fn drop_before(&mut self, ticks: u64) {
        let older = self.list.partition_point(|keyframe| keyframe.moment.ticks < ticks);
        self.list.drain(..older.saturating_sub(1));
    }

    pub fn drop_after(&mut self, moment: Moment) {
        self.list.retain(|keyframe| keyframe.moment.step <= moment.step);
    }
}
