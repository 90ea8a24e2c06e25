//! Draws a canvas: its children go to a render target, which is then drawn like a sprite.
//!
//! A trail is the batches of earlier ticks, kept and drawn again with less alpha.
//! Feeding a texture back into itself would be cheaper, but would depend on the frame rate, differ in a test, and
//! be lost with the device.

use std::collections::{HashSet, VecDeque};

use glam::{Affine2, IVec2, UVec2};

use crate::draw::parents::Group;
use crate::draw::{Filter, Pass};
use crate::world::Field;
use crate::world::scene::viewport::Area;

use crate::draw::batcher::{Batcher, MAX_INSTANCES, multiply_alpha, pack};
use crate::draw::{Batch, Instance, Texture, Vertex};
use crate::world::{Region, Slot};

/// A trail with more instances and vertices than this loses its oldest steps.
const MAX_TRAIL_SIZE: usize = 500_000;

#[derive(Clone, Default)]
pub struct Trail {
    /// The oldest first.
    steps: VecDeque<Step>,
    /// The transform to the canvas's texels that the steps were recorded with. If it changes, they are dropped.
    to_texels: Affine2,
    /// The frame's first batch after the replayed steps. The next step is recorded from there.
    first_new_batch: usize,
}

#[derive(Clone)]
struct Step {
    tick: u64,
    time: f64,
    recorded: Vec<(Batch, Vec<Instance>, Vec<Vertex>)>,
}

impl Trail {
    pub fn shows_any(&self, regions: &[Region]) -> bool {
        let corners: HashSet<[u16; 2]> =
            regions.iter().map(|region| [region.texels[0], region.texels[1]]).collect();
        self.steps.iter().flat_map(|step| &step.recorded).any(|(_, instances, vertices)| {
            let of_vertices = vertices
                .iter()
                .filter(|vertex| vertex.shape[0] > 0.0 && vertex.style & Vertex::PRIMITIVE == 0)
                .map(|vertex| [vertex.shape[0] as u16, vertex.shape[1] as u16]);
            instances
                .iter()
                .map(|Instance { texels: [left, top, right, bottom], .. }| {
                    [*left.min(right), *top.min(bottom)]
                })
                .chain(of_vertices)
                .any(|corner| corners.contains(&corner))
        })
    }
}

impl Batcher<'_> {
    pub fn begin_canvas(&mut self, slot: Slot, group: &Group, boxes: [Affine2; 2]) {
        let style = self.world.components.canvases.get(&slot).copied().unwrap_or_default();
        let size =
            if group.alpha > 0.0 && self.either_end_in_view(boxes) { group.texels } else { UVec2::ZERO };
        let filter = if style.is_nearest { Filter::Nearest } else { Filter::Linear };
        self.open_pass(
            Pass { origin: IVec2::ZERO, size, filter, clear: style.background, batches: 0..0 },
            [Area::of(size); 2],
        );
        self.canvas_depth += 1;
        if self.saved.last().is_some_and(|saved| saved.pass.is_some()) {
            self.replay_trail(slot, style.trail, group.inner);
        }
    }

    pub fn end_canvas(&mut self, slot: Slot, group: &Group, boxes: [Affine2; 2]) {
        if self.saved.last().is_some_and(|saved| saved.pass.is_some()) {
            self.extend_trail(slot);
        }
        if let Some(index) = self.close_group() {
            self.canvas_passes.push(index);
            let world = self.world;
            let [red, green, blue] =
                [Field::Red, Field::Green, Field::Blue].map(|field| world.columns.get(slot, field) as f32);
            let (material, size) =
                (self.pass_material(index, world.blend(slot)).0, world.local_box(slot).1.as_vec2());
            self.square_with_effect(slot, material, boxes, size, pack([red, green, blue, group.alpha]));
        }
    }

    fn replay_trail(&mut self, slot: Slot, seconds: f64, to_texels: Affine2) {
        let old = self.scratch.trails.remove(&slot).filter(|trail| trail.to_texels == to_texels);
        if seconds == 0.0 {
            return;
        }
        let (mut steps, now) = (old.unwrap_or_default().steps, self.world.times[0]);
        // Drop expired steps, and any from this tick or time, so that the trail does not grow while time is stopped.
        steps.retain(|step| step.tick != self.world.tick && step.time < now && now - step.time < seconds);
        while steps.iter().flat_map(|step| &step.recorded).map(|(batch, ..)| batch.range.len()).sum::<usize>()
            > MAX_TRAIL_SIZE
        {
            steps.pop_front();
        }
        for step in &steps {
            let fade = pack([libm::pow(1.0 - (now - step.time) / seconds, 2.0) as f32; 4]);
            for (batch, instances, vertices) in &step.recorded {
                if self.instance_count() > MAX_INSTANCES {
                    break;
                }
                self.switch_batch(batch.blend, Some(batch.source), batch.has_triangles, None);
                self.frame.instances.loose.extend(instances.iter().map(|&old| Instance {
                    color: multiply_alpha(old.color, fade),
                    axes_before: old.axes,
                    origin_before: old.origin,
                    ..old
                }));
                let faded = |&old: &Vertex| Vertex {
                    color: multiply_alpha(old.color, fade),
                    position_before: old.position,
                    ..old
                };
                self.frame.vertices.extend(vertices.iter().map(faded));
            }
        }
        self.close_batch();
        self.scratch
            .trails
            .insert(slot, Trail { steps, to_texels, first_new_batch: self.frame.batches.len() });
    }

    /// Records this frame's batches as a step. Effects and nested passes, such as inner canvases, leave no trail.
    fn extend_trail(&mut self, slot: Slot) {
        self.close_batch();
        let (Some(trail), frame) = (self.scratch.trails.get_mut(&slot), &*self.frame) else { return };
        let leaves_trail = |batch: &&Batch| {
            batch.target == self.open_batch.target
                && batch.custom_effect.is_none()
                && !matches!(batch.source, Texture::Pass(_))
        };
        let recorded = frame.batches[trail.first_new_batch..].iter().filter(leaves_trail).map(|batch| {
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
            tick: self.world.tick,
            time: self.world.times[0],
            recorded: recorded.collect(),
        });
    }
}
