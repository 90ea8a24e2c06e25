//! Plays long ranges of runs that have no callbacks on several threads.
//!
//! Such a run touches only its own entity's columns. So if every run before some index belongs to a lower chunk of
//! slots than every run after it, the runs and the columns can both be split there. The two halves play in
//! parallel, with the same result as playing them in order. Splitting recurses until a half is small or has no such
//! index in its middle block.

use std::ops::Range;

use rustc_hash::FxHashMap as HashMap;

use super::phase::prefetch_block;
use super::player::{Interrupted, RunContext, advance_run};
use super::{BLOCK_SIZE, Entry, Queue, Run, RunId, is_active};
use crate::world::entity::columns::{CHUNK, ColumnSlice};
use crate::world::entity::time_scales::TimeScales;
use crate::world::entity::tree::Tree;
use crate::world::util::threads;
use crate::world::{Deadline, Slot, World};

/// With fewer blocks, waking another thread costs more than it saves.
const MIN_PARALLEL_BLOCKS: usize = 8;

/// The lowest and the highest column chunk of the entities that own a block's runs.
#[derive(Clone, Copy)]
pub(super) struct ChunkRange {
    low: usize,
    high: usize,
}

impl ChunkRange {
    /// `None` if any of them has a callback.
    fn of(entries: &[Entry]) -> Option<Self> {
        entries.iter().try_fold(Self { low: usize::MAX, high: 0 }, |Self { low, high }, entry| {
            (!entry.has_callbacks)
                .then(|| Self { low: low.min(entry.chunk()), high: high.max(entry.chunk()) })
        })
    }
}

impl Entry {
    fn chunk(&self) -> usize {
        self.slot as usize / CHUNK
    }
}

struct ParallelPass<'a> {
    dt: f64,
    tree: &'a Tree,
    time_scales: &'a TimeScales,
    deadline: &'a Deadline,
    cancelled_below: &'a HashMap<Slot, RunId>,
}

#[derive(Default)]
struct Outcome {
    has_ended_any: bool,
    /// The first run that took too many steps.
    overrun: Option<Run>,
}

/// Plays the leading blocks that have no callbacks, and returns their number. The error is a run that took too
/// many steps.
pub(super) fn play_blocks_in_parallel(
    world: &mut World,
    queue: Queue,
    blocks: Range<usize>,
    dt: f64,
) -> Result<usize, Run> {
    let run_queue = &mut world.schedule.queues[queue as usize];
    if blocks.len() < MIN_PARALLEL_BLOCKS {
        return Ok(0);
    }
    run_queue.chunk_ranges.extend(
        run_queue.entries.chunks_exact(BLOCK_SIZE).skip(run_queue.chunk_ranges.len()).map(ChunkRange::of),
    );
    let chunk_ranges = &run_queue.chunk_ranges[blocks.clone()];
    let chunk_ranges =
        &chunk_ranges[..chunk_ranges.iter().take_while(|chunk_range| chunk_range.is_some()).count()];
    if !chunk_ranges.is_empty() {
        let tick = ParallelPass {
            dt,
            tree: &world.tree,
            time_scales: &world.time_scales,
            deadline: &world.deadline,
            cancelled_below: &run_queue.cancelled_below,
        };
        let entries = &mut run_queue.entries[blocks.start * BLOCK_SIZE..][..chunk_ranges.len() * BLOCK_SIZE];
        let outcome = tick.split_and_play(entries, (chunk_ranges, 0), ColumnSlice::of(&mut world.columns));
        world.schedule.needs_sweep |= outcome.has_ended_any;
        outcome.overrun.map_or(Ok(()), Err)?;
    }
    Ok(chunk_ranges.len())
}

impl ParallelPass<'_> {
    /// Splits recursively, and plays the parts. `entries` starts at `offset` within the first block of `chunk_ranges`.
    fn split_and_play(
        &self,
        entries: &mut [Entry],
        (chunk_ranges, offset): (&[Option<ChunkRange>], usize),
        mut column_slice: ColumnSlice,
    ) -> Outcome {
        let Some((cut, chunk)) = find_split(entries, chunk_ranges, offset) else {
            return self.play(entries, &mut column_slice);
        };
        let ((early, late), late_share) = (entries.split_at_mut(cut), column_slice.split_off(chunk));
        let (middle, mut first, mut second) =
            ((offset + cut) / BLOCK_SIZE, Outcome::default(), Outcome::default());
        threads::join(
            || first = self.split_and_play(early, (&chunk_ranges[..=middle], offset), column_slice),
            || {
                second = self.split_and_play(
                    late,
                    (&chunk_ranges[middle..], (offset + cut) % BLOCK_SIZE),
                    late_share,
                )
            },
        );
        Outcome {
            has_ended_any: first.has_ended_any || second.has_ended_any,
            overrun: first.overrun.or(second.overrun),
        }
    }

    fn play(&self, entries: &mut [Entry], column_slice: &mut ColumnSlice) -> Outcome {
        let mut has_ended_any = false;
        for block in entries.chunks_mut(BLOCK_SIZE).take_while(|_| !self.deadline.has_passed()) {
            prefetch_block(block, self.dt);
            for entry in block {
                let dt = self.dt * self.time_scales.of(entry.slot);
                if !is_active(entry, self.cancelled_below, self.tree) || entry.fast_path(dt, column_slice) {
                    continue;
                }
                let (run, body) = (Run { id: entry.id, slot: entry.slot }, entry.body.as_mut());
                let context = RunContext::Parallel { column_slice, has_ended: &mut entry.ended };
                match advance_run(context, run, body.expect("no run is playing"), entry.fast_path.take(), dt)
                {
                    Ok(fast_path) => {
                        (entry.fast_path, has_ended_any) = (fast_path, has_ended_any || entry.ended)
                    }
                    Err(Interrupted::Overran) => return Outcome { has_ended_any: true, overrun: Some(run) },
                    Err(_) => unreachable!("only a callback stops or fails a run"),
                }
            }
        }
        Outcome { has_ended_any, overrun: None }
    }
}

/// Finds an index in the middle block and a chunk, such that exactly the runs before the index are in lower chunks.
fn find_split(
    entries: &[Entry],
    chunk_ranges: &[Option<ChunkRange>],
    offset: usize,
) -> Option<(usize, usize)> {
    if chunk_ranges.len() < MIN_PARALLEL_BLOCKS {
        return None;
    }
    let middle = chunk_ranges.len() / 2;
    let (start, chunk) = (
        middle * BLOCK_SIZE - offset,
        chunk_ranges[..middle].iter().flatten().map(|chunk_range| chunk_range.high).max()? + 1,
    );
    let block = &entries[start..start + BLOCK_SIZE];
    let cut = block.iter().position(|entry| entry.chunk() >= chunk)?;
    let is_clean = chunk_ranges[middle + 1..].iter().flatten().all(|chunk_range| chunk_range.low >= chunk)
        && block[cut..].iter().all(|entry| entry.chunk() >= chunk);
    is_clean.then_some((start + cut, chunk))
}
