//! Draws particles. A particle block is already a structure of arrays, so it maps directly to the lanes of `Quads`.

use fearless_simd::{Level, dispatch};
use glam::{Affine2, DAffine2, Vec2};

use crate::draw::Instance;
use crate::draw::batcher::{Batcher, Tint, fold_additive, unpack};
use crate::draw::entities::MIN_PARALLEL_SEGMENTS;
use crate::draw::fast::quads::{CullRect, Quads, cos_sin, saturate, to_byte};
use crate::draw::frame::{BatchKey, SEGMENT};
use crate::world::kinds::particles::{Emitter, ParticleBlock};
use crate::world::util::lanes::{LANES, Lanes, each};
use crate::world::util::threads;
use crate::world::{Field, Region, Slot};

/// The default size of a particle with no image.
const DOT_SIZE: Vec2 = Vec2::splat(8.0);

/// How one emitter's particles are drawn.
struct ParticleRenderer<'a> {
    emitter: &'a Emitter,
    /// From the space that the particles move in to the surface, for both ends.
    views: [DAffine2; 2],
    size: Vec2,
    tint: [f32; 4],
    style: u32,
    /// The image's frames, which play once over a particle's lifetime. Empty if there is no image.
    frames: &'a [Region],
    cull_rect: CullRect,
}

impl Batcher<'_> {
    /// `ends` map the emitter's local space to the surface.
    pub fn particles(&mut self, slot: Slot, ends: [Affine2; 2], tint: Tint) {
        let world = self.world;
        let Some((emitter, spaces)) =
            world.components.emitters.get(&slot).and_then(|emitter| Some((emitter, emitter.spaces?)))
        else {
            return;
        };
        let (image, is_dot) = (&world.assets.entries[world.asset(slot) as usize], world.asset(slot) == 0);
        let given = world.pair(slot, Field::Width, Field::Height).as_vec2();
        let spaces = if ends[0] == ends[1] { [spaces[0]; 2] } else { spaces };
        let views = [0, 1].map(|end| match emitter.config.attached {
            true => ends[end].as_daffine2(),
            false => ends[end].as_daffine2() * spaces[end].inverse(),
        });
        if !views.iter().all(|view| view.is_finite()) {
            return;
        }
        let (blend, style) = fold_additive(tint.blend, if is_dot { Instance::ELLIPSE } else { 0 });
        let frames = if is_dot {
            &[]
        } else {
            &world.assets.regions[image.first_region as usize..][..=image.last_frame as usize]
        };
        let size = if is_dot && given == Vec2::ZERO { DOT_SIZE } else { given };
        let renderer = ParticleRenderer {
            emitter,
            views,
            size,
            tint: unpack(tint.color),
            style,
            frames,
            cull_rect: self.cull_rect,
        };

        let (batch_key, blocks) =
            (BatchKey { blend, page: frames.first().map(|frame| frame.page) }, emitter.blocks.len());
        if frames.iter().any(|frame| Some(frame.page) != batch_key.page) {
            self.particles_of_many_pages(&renderer, batch_key);
        } else if blocks * LANES >= SEGMENT * MIN_PARALLEL_SEGMENTS {
            let (blocks_per_segment, count) = (SEGMENT / LANES, blocks.div_ceil(SEGMENT / LANES));
            let (first, segments) = self.frame.instances.take_segments(count);
            threads::for_each(segments, true, &|index, segment| {
                draw_blocks(
                    &renderer,
                    index * blocks_per_segment..blocks.min((index + 1) * blocks_per_segment),
                    &mut segment.instances,
                );
                segment.batch_key = Some(batch_key);
            });
            (first..first + count).for_each(|index| _ = self.append_segment(index));
        } else if blocks > 0 {
            self.open_batch_for(batch_key);
            draw_blocks(&renderer, 0..blocks, &mut self.frame.instances.loose);
        }
    }

    fn particles_of_many_pages(&mut self, renderer: &ParticleRenderer, batch_key: BatchKey) {
        let mut quads = renderer.blank_quads();
        for block in &renderer.emitter.blocks {
            let shown = renderer.place(block, &mut quads);
            for lane in (0..LANES).filter(|lane| shown >> lane & 1 != 0) {
                self.open_batch_for(BatchKey {
                    page: Some(renderer.frame_at(block.ages[lane]).page),
                    ..batch_key
                });
                dispatch!(Level::new(), simd => quads.append(simd, 1 << lane, &mut self.frame.instances.loose));
            }
        }
    }
}

fn draw_blocks(renderer: &ParticleRenderer, range: std::ops::Range<usize>, instances: &mut Vec<Instance>) {
    dispatch!(Level::new(), simd => {
        let mut quads = renderer.blank_quads();
        for block in renderer.emitter.blocks.range(range).filter(|block| block.alive != 0) {
            let shown = renderer.place(block, &mut quads);
            quads.append(simd, shown, instances);
        }
    })
}

/// Samples a piecewise linear curve at each of `ages`. Its `count` stops are spaced evenly from 0 to 1.
#[inline(always)]
fn sample_stops(count: usize, stop: impl Fn(usize) -> f32, ages: &Lanes) -> Lanes {
    let mut values = [if count > 0 { stop(0) } else { 1.0 }; LANES];
    for index in 1..count {
        let (rise, spans, start) = (stop(index) - stop(index - 1), (count - 1) as f32, (index - 1) as f32);
        if rise != 0.0 {
            values = each(|i| values[i] + rise * saturate(ages[i] * spans - start));
        }
    }
    values
}

impl ParticleRenderer<'_> {
    fn blank_quads(&self) -> Quads {
        let texels = self.frames.first().map_or(Instance::WHITE, |frame| frame.texels);
        let mut quads = Quads::default();
        quads.set_material(0, texels, self.style);
        quads.copy_material(0);
        quads
    }

    #[inline(always)]
    fn frame_at(&self, life: f32) -> Region {
        self.frames[((life * self.frames.len() as f32) as usize).min(self.frames.len() - 1)]
    }

    /// Fills `quads` from a particle block, and returns the mask of the lanes that are alive and in view.
    #[inline(always)]
    fn place(&self, block: &ParticleBlock, quads: &mut Quads) -> u32 {
        let (config, ages) = (&self.emitter.config, &block.ages);
        let sizes = sample_stops(config.sizes.len(), |index| config.sizes[index], ages);
        let sizes = each(|i| sizes[i] * block.sizes[i]);
        let [cos, sin] = if block.has_rotation {
            cos_sin(&each(|i| block.rotations[i].into()))
        } else {
            [[1.0; LANES], [0.0; LANES]]
        };
        let (cos, sin) = (each(|i| cos[i] * sizes[i]), each(|i| sin[i] * sizes[i]));

        let [mut x, mut y] = block.offsets;
        if block.has_spawn_offsets {
            (x, y) = (each(|i| x[i] + block.spawn_offsets[0][i]), each(|i| y[i] + block.spawn_offsets[1][i]));
        }
        for (end, (quad, view)) in quads.ends.iter_mut().zip(&self.views).enumerate() {
            if end == 1 {
                // Step back along the velocity by one tick, or to the spawn point if the particle is younger.
                let (seconds, step) = (each(|i| ages[i] / block.aging_rates[i]), self.emitter.last_step);
                let steps = each(|i| if seconds[i] < step { seconds[i] } else { step });
                x = each(|i| x[i] - block.velocities[0][i] * steps[i]);
                y = each(|i| y[i] - block.velocities[1][i] * steps[i]);
            }
            let (matrix, origin) = (view.matrix2.as_mat2(), view.transform_point2(block.origin).as_vec2());
            for axis in 0..2 {
                let (across, down) = (matrix.x_axis[axis], matrix.y_axis[axis]);
                let first = each(|i| (across * cos[i] + down * sin[i]) * self.size.x);
                let second = each(|i| (down * cos[i] - across * sin[i]) * self.size.y);
                quad[axis + 4] =
                    each(|i| origin[axis] + across * x[i] + down * y[i] - (first[i] + second[i]) * 0.5);
                (quad[axis], quad[axis + 2]) = (first, second);
            }
        }

        let mut colors = [0; LANES];
        for (channel, tint) in self.tint.into_iter().enumerate() {
            let values = sample_stops(config.colors.len(), |index| config.colors[index][channel], ages);
            colors = each(|i| colors[i] | to_byte(values[i] * tint) << (8 * channel));
        }
        quads.colors = colors;
        if self.frames.len() > 1 {
            (0..LANES).for_each(|i| quads.set_material(i, self.frame_at(ages[i]).texels, self.style));
        }
        block.alive & quads.visible_lanes(self.cull_rect)
    }
}
