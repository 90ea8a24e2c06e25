//! Editing runs in progress for a reload, and describing them for the inspector.

use rustc_hash::FxHashMap as HashMap;

use super::{Job, Queue, RunId, Wait, Work};
use crate::world::runs::modifier;
use crate::world::{Slot, World};

impl World {
    /// Replaces a run's modifier. It keeps its progress where the steps match, and restarts where they do not.
    pub fn revise_run(&mut self, id: RunId, numbers: &[f64], has_callbacks: bool) -> Option<()> {
        let (queue, index) = self.schedule.locate(id)?;
        self.schedule.lines[queue].spans.clear();
        let entry = &mut self.schedule.lines[queue].entries[index];
        let (Job::Modifier { root, on_finish }, mut new) =
            (&mut entry.work.as_mut()?.job, modifier::decode(numbers)?)
        else {
            return None;
        };
        entry
            .glide
            .take()
            .zip(root.only_tween())
            .into_iter()
            .for_each(|(glide, tween)| tween.resume_from(&glide));
        new.go_on_from(root);
        (*on_finish, entry.has_callbacks) = (new.on_finish.take(), entry.has_callbacks || has_callbacks);
        *root = new;
        Some(())
    }

    /// Cancels a task's wait, because the prelude is about to restart the task.
    pub fn restart_task(&mut self, id: RunId) {
        if let Some((queue, index)) = self.schedule.locate(id) {
            let entry = &mut self.schedule.lines[queue].entries[index];
            let work = Work { job: Job::Task(Wait::Seconds(0.0)), spare: 0.0, has_aged: false };
            (entry.glide, entry.work) = (None, Some(Box::new(work)));
        }
    }

    /// Every run, in the order in which a tick advances them.
    pub fn run_ids(&self) -> Vec<RunId> {
        self.schedule.lines.iter().flat_map(|line| &line.entries).map(|entry| entry.id).collect()
    }

    pub fn order_runs(&mut self, ids: &[RunId]) {
        let places: HashMap<RunId, usize> = ids.iter().copied().zip(0..).collect();
        for line in &mut self.schedule.lines {
            line.spans.clear();
            line.entries.sort_by_key(|entry| places.get(&entry.id));
            let last_descent = line.entries.windows(2).rposition(|pair| pair[0].id > pair[1].id);
            let front = &line.entries[..last_descent.map_or(0, |index| index + 1)];
            line.shuffled = front.iter().map(|entry| entry.id).zip(0..).collect();
        }
    }

    /// A line of text for each of an entity's runs, up to 50 per queue.
    pub fn describe_runs(&self, slot: Slot) -> Vec<String> {
        let mut lines = Vec::new();
        for ((queue, _), line) in Queue::NAMED.iter().zip(&self.schedule.lines) {
            for entry in line
                .entries
                .iter()
                .filter(|entry| entry.slot == slot && !line.is_over(entry, &self.tree))
                .take(50)
            {
                let doing = match (entry.work.as_ref().map(|work| &work.job), entry.glide) {
                    (Some(Job::Modifier { root, .. }), glide) => {
                        root.describe(glide.map(|glide| glide.elapsed))
                    }
                    (_, Some(glide)) => format!("waits {:.2} s more", glide.duration - glide.elapsed),
                    _ => "waits".to_owned(),
                };
                lines.push(format!(
                    "{}: {doing}{}",
                    queue.trim_end_matches('s'),
                    if entry.paused { " (paused)" } else { "" }
                ));
            }
        }
        lines
    }

    pub fn is_run_paused(&self, id: RunId) -> bool {
        self.schedule
            .locate(id)
            .is_some_and(|(queue, index)| self.schedule.lines[queue].entries[index].paused)
    }
}
