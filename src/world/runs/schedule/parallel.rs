//! Plays long ranges of runs that have no callbacks on several threads.
//!
//! Such a run touches only its own entity's columns. So if every run before some index belongs to a lower chunk of
//! slots than every run after it, the runs and the columns can both be split there. The two halves play in
//! parallel, with the same result as playing them in order. Splitting recurses until a half is small or has no such
//! index in its middle block.

use std::ops::Range;

use rustc_hash::FxHashMap as HashMap;

use super::player::{Interrupted, Venue, take_turn};
use super::turns::warm_up;
use super::{BLOCK, Entry, Queue, Run, RunId, is_active};
use crate::world::entity::columns::{CHUNK, ColumnSlice};
use crate::world::entity::tree::Tree;
use crate::world::util::threads;
use crate::world::{Deadline, Slot, World};

/// With fewer blocks, waking another thread costs more than it saves.
const FEWEST_TO_SHARE: usize = 8;

/// The lowest and the highest column chunk of the entities that own a block's runs.
#[derive(Clone, Copy)]
pub(super) struct Span {
    low: usize,
    high: usize,
}

impl Span {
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

struct Tick<'a> {
    dt: f64,
    tree: &'a Tree,
    deadline: &'a Deadline,
    cancelled_below: &'a HashMap<Slot, RunId>,
}

#[derive(Default)]
struct Outcome {
    has_ended_any: bool,
    /// The first run that took too many steps.
    overrun: Option<Run>,
}

impl World {
    /// Plays the leading blocks that have no callbacks, and returns their number. The error is a run that took too
    /// many steps.
    pub(super) fn play_silent_blocks(
        &mut self,
        queue: Queue,
        blocks: Range<usize>,
        dt: f64,
    ) -> Result<usize, Run> {
        let line = &mut self.schedule.lines[queue as usize];
        if blocks.len() < FEWEST_TO_SHARE {
            return Ok(0);
        }
        line.spans.extend(line.entries.chunks_exact(BLOCK).skip(line.spans.len()).map(Span::of));
        let spans = &line.spans[blocks.clone()];
        let spans = &spans[..spans.iter().take_while(|span| span.is_some()).count()];
        if !spans.is_empty() {
            let tick = Tick {
                dt,
                tree: &self.tree,
                deadline: &self.deadline,
                cancelled_below: &line.cancelled_below,
            };
            let entries = &mut line.entries[blocks.start * BLOCK..][..spans.len() * BLOCK];
            let outcome = tick.share_out(entries, (spans, 0), ColumnSlice::of(&mut self.columns));
            self.schedule.needs_sweep |= outcome.has_ended_any;
            outcome.overrun.map_or(Ok(()), Err)?;
        }
        Ok(spans.len())
    }
}

impl Tick<'_> {
    /// Splits recursively, and plays the parts. `entries` starts at `offset` within the first block of `spans`.
    fn share_out(
        &self,
        entries: &mut [Entry],
        (spans, offset): (&[Option<Span>], usize),
        mut share: ColumnSlice,
    ) -> Outcome {
        let Some((cut, chunk)) = find_cut(entries, spans, offset) else {
            return self.play(entries, &mut share);
        };
        let ((early, late), late_share) = (entries.split_at_mut(cut), share.split_off(chunk));
        let (middle, mut first, mut second) =
            ((offset + cut) / BLOCK, Outcome::default(), Outcome::default());
        threads::join(
            || first = self.share_out(early, (&spans[..=middle], offset), share),
            || second = self.share_out(late, (&spans[middle..], (offset + cut) % BLOCK), late_share),
        );
        Outcome {
            has_ended_any: first.has_ended_any || second.has_ended_any,
            overrun: first.overrun.or(second.overrun),
        }
    }

    fn play(&self, entries: &mut [Entry], share: &mut ColumnSlice) -> Outcome {
        let mut has_ended_any = false;
        for block in entries.chunks_mut(BLOCK).take_while(|_| !self.deadline.has_passed()) {
            warm_up(block, self.dt);
            for entry in block {
                if !is_active(entry, self.cancelled_below, self.tree) || entry.glide(self.dt, share) {
                    continue;
                }
                let (run, work) = (Run { id: entry.id, slot: entry.slot }, entry.work.as_mut());
                let venue = Venue::Apart { share, has_ended: &mut entry.ended };
                match take_turn(venue, run, work.expect("no run is playing"), entry.glide.take(), self.dt) {
                    Ok(glide) => (entry.glide, has_ended_any) = (glide, has_ended_any || entry.ended),
                    Err(Interrupted::Overran) => return Outcome { has_ended_any: true, overrun: Some(run) },
                    Err(_) => unreachable!("only a callback stops or fails a run"),
                }
            }
        }
        Outcome { has_ended_any, overrun: None }
    }
}

/// Finds an index in the middle block and a chunk, such that exactly the runs before the index are in lower chunks.
fn find_cut(entries: &[Entry], spans: &[Option<Span>], offset: usize) -> Option<(usize, usize)> {
    if spans.len() < FEWEST_TO_SHARE {
        return None;
    }
    let middle = spans.len() / 2;
    let (start, chunk) =
        (middle * BLOCK - offset, spans[..middle].iter().flatten().map(|span| span.high).max()? + 1);
    let block = &entries[start..start + BLOCK];
    let cut = block.iter().position(|entry| entry.chunk() >= chunk)?;
    let is_clean = spans[middle + 1..].iter().flatten().all(|span| span.low >= chunk)
        && block[cut..].iter().all(|entry| entry.chunk() >= chunk);
    is_clean.then_some((start + cut, chunk))
}
