//! A canvas's trail: what it held at earlier ticks, drawn again ever fainter.
//!
//! Feeding a texture back into itself would be cheaper, but would depend on the frame rate, differ in a test, and
//! be lost with the device.

use std::collections::{HashSet, VecDeque};

use glam::Affine2;

use super::emit::{Emitter, MAX_INSTANCES, faded_like, pack};
use crate::world::{Batch, Instance, Region, Slot, Source, Vertex};

/// A trail that would hold more instances and vertices than this gets shorter.
const MAX_KEPT: usize = 500_000;

#[derive(Clone, Default)]
pub(in crate::world) struct Trail {
    /// The oldest first.
    steps: VecDeque<Step>,
    /// What the steps were placed with.
    space: Affine2,
    /// The frame's first batch that is not of the trail itself.
    fresh: usize,
}

#[derive(Clone)]
struct Step {
    tick: u64,
    time: f64,
    pieces: Vec<(Batch, Vec<Instance>, Vec<Vertex>)>,
}

impl Trail {
    pub fn shows_any(&self, regions: &[Region]) -> bool {
        let corners: HashSet<[u16; 2]> =
            regions.iter().map(|region| [region.texels[0], region.texels[1]]).collect();
        self.steps.iter().flat_map(|step| &step.pieces).any(|(_, instances, vertices)| {
            let of_vertices = vertices
                .iter()
                .filter(|vertex| vertex.shape[0] > 0.0)
                .map(|vertex| [vertex.shape[0] as u16, vertex.shape[1] as u16]);
            instances
                .iter()
                .map(|instance| [instance.texels[0], instance.texels[1]])
                .chain(of_vertices)
                .any(|corner| corners.contains(&corner))
        })
    }
}

impl Emitter<'_> {
    pub(super) fn replay_trail(&mut self, slot: Slot, seconds: f64, space: Affine2) {
        let old = self.scratch.trails.remove(&slot).filter(|trail| trail.space == space);
        if seconds == 0.0 {
            return;
        }
        let (mut steps, now) = (old.unwrap_or_default().steps, self.world.times[0]);
        // While time stands still, so does the trail.
        steps.retain(|step| step.tick != self.painter.tick && step.time < now && now - step.time < seconds);
        while steps.iter().flat_map(|step| &step.pieces).map(|(batch, ..)| batch.range.len()).sum::<usize>()
            > MAX_KEPT
        {
            steps.pop_front();
        }
        for step in &steps {
            let fade = pack([(1.0 - (now - step.time) / seconds).powi(2) as f32; 4]);
            for (batch, instances, vertices) in &step.pieces {
                if self.instance_count() > MAX_INSTANCES {
                    break;
                }
                self.switch_batch(batch.blend, Some(batch.source), batch.has_triangles, None);
                self.frame.instances.loose.extend(instances.iter().map(|&old| Instance {
                    color: faded_like(old.color, fade),
                    axes_before: old.axes,
                    origin_before: old.origin,
                    ..old
                }));
                let faded = |&old: &Vertex| Vertex {
                    color: faded_like(old.color, fade),
                    position_before: old.position,
                    ..old
                };
                self.frame.vertices.extend(vertices.iter().map(faded));
            }
        }
        self.close_batch();
        self.scratch.trails.insert(slot, Trail { steps, space, fresh: self.frame.batches.len() });
    }

    /// Effects and inner canvases leave no trail.
    pub(super) fn extend_trail(&mut self, slot: Slot) {
        self.close_batch();
        let (Some(trail), frame) = (self.scratch.trails.get_mut(&slot), &*self.frame) else { return };
        let lasts = |batch: &&Batch| {
            batch.target == self.open.target
                && batch.shading.is_none()
                && !matches!(batch.source, Source::Pass(_))
        };
        let pieces = frame.batches[trail.fresh..].iter().filter(lasts).map(|batch| {
            let range = batch.range.start as usize..batch.range.end as usize;
            match batch.has_triangles {
                true => (batch.clone(), Vec::new(), frame.vertices[range].to_vec()),
                false => (
                    batch.clone(),
                    frame.instances.within(batch.range.clone()).copied().collect(),
                    Vec::new(),
                ),
            }
        });
        trail.steps.push_back(Step {
            tick: self.painter.tick,
            time: self.world.times[0],
            pieces: pieces.collect(),
        });
    }
}
