//! Draws particles.

use fearless_simd::{Level, dispatch};
use glam::{Affine2, DAffine2, Vec2};

use super::emit::{Emitter, Ink, fold_adding, unpack};
use super::entities::FEWEST_PIECES;
use super::lanes::{LANES, Lanes, Quads, Sight, directions, each, share, to_byte};
use crate::world::instances::{PIECE, Sort};
use crate::world::particles::{Flock, Source};
use crate::world::{Field, Instance, Region, Slot, threads};

/// Of a particle with no image.
const DOT: Vec2 = Vec2::splat(8.0);

/// How one emitter's particles are drawn.
struct Sparks<'a> {
    source: &'a Source,
    /// From the space that they move in to the surface, for this tick and the one before.
    views: [DAffine2; 2],
    size: Vec2,
    tint: [f32; 4],
    style: u32,
    /// A sheet plays once over a life. Dots have none.
    frames: &'a [Region],
    sight: Sight,
}

impl Emitter<'_> {
    /// `ends` take the emitter's own space to the surface.
    pub(super) fn particles(&mut self, slot: Slot, ends: [Affine2; 2], ink: Ink) {
        let world = self.world;
        let Some((source, spaces)) =
            world.sources.get(&slot).and_then(|source| Some((source, source.spaces?)))
        else {
            return;
        };
        let (image, is_dot) = (&world.images.entries[world.image(slot) as usize], world.image(slot) == 0);
        let given = world.pair(slot, Field::Width, Field::Height).as_vec2();
        let spaces = if ends[0] == ends[1] { [spaces[0]; 2] } else { spaces };
        let views = [0, 1].map(|end| match source.recipe.attached {
            true => ends[end].as_daffine2(),
            false => ends[end].as_daffine2() * spaces[end].inverse(),
        });
        if !views.iter().all(|view| view.is_finite()) {
            return;
        }
        let (blend, style) = fold_adding(ink.blend, if is_dot { Instance::ELLIPSE } else { 0 });
        let frames = if is_dot {
            &[]
        } else {
            &world.images.regions[image.first_region as usize..][..=image.last_frame as usize]
        };
        let size = if is_dot && given == Vec2::ZERO { DOT } else { given };
        let sparks =
            Sparks { source, views, size, tint: unpack(ink.color), style, frames, sight: self.sight };

        let (sort, flocks) =
            (Sort { blend, page: frames.first().map(|frame| frame.page) }, source.flocks.len());
        if frames.iter().any(|frame| Some(frame.page) != sort.page) {
            self.particles_of_many_pages(&sparks, sort);
        } else if flocks * LANES >= PIECE * FEWEST_PIECES {
            let (each_takes, count) = (PIECE / LANES, flocks.div_ceil(PIECE / LANES));
            let (first, pieces) = self.frame.instances.take_pieces(count);
            threads::for_each(pieces, true, &|index, piece| {
                draw_flocks(
                    &sparks,
                    index * each_takes..flocks.min((index + 1) * each_takes),
                    &mut piece.instances,
                );
                piece.sort = Some(sort);
            });
            (first..first + count).for_each(|index| _ = self.append_piece(index));
        } else if flocks > 0 {
            self.open_batch_for(sort);
            draw_flocks(&sparks, 0..flocks, &mut self.frame.instances.loose);
        }
    }

    fn particles_of_many_pages(&mut self, sparks: &Sparks, sort: Sort) {
        let mut quads = sparks.blank_quads();
        for flock in &sparks.source.flocks {
            let shown = sparks.place(flock, &mut quads);
            for lane in (0..LANES).filter(|lane| shown >> lane & 1 != 0) {
                self.open_batch_for(Sort { page: Some(sparks.frame_at(flock.lives[lane]).page), ..sort });
                dispatch!(Level::new(), simd => quads.append(simd, 1 << lane, &mut self.frame.instances.loose));
            }
        }
    }
}

fn draw_flocks(sparks: &Sparks, range: std::ops::Range<usize>, instances: &mut Vec<Instance>) {
    dispatch!(Level::new(), simd => {
        let mut quads = sparks.blank_quads();
        for flock in sparks.source.flocks.range(range).filter(|flock| flock.alive != 0) {
            let shown = sparks.place(flock, &mut quads);
            quads.append(simd, shown, instances);
        }
    })
}

/// The values at these points in a life, between stops that are spread evenly over it.
#[inline(always)]
fn along(count: usize, stop: impl Fn(usize) -> f32, lives: &Lanes) -> Lanes {
    let mut values = [if count > 0 { stop(0) } else { 1.0 }; LANES];
    for index in 1..count {
        let (rise, spans, start) = (stop(index) - stop(index - 1), (count - 1) as f32, (index - 1) as f32);
        if rise != 0.0 {
            values = each(|i| values[i] + rise * share(lives[i] * spans - start));
        }
    }
    values
}

impl Sparks<'_> {
    fn blank_quads(&self) -> Quads {
        let texels = self.frames.first().map_or(Instance::WHITE, |frame| frame.texels);
        let mut quads = Quads::default();
        quads.dress(0, texels, self.style);
        quads.dress_all_like(0);
        quads
    }

    #[inline(always)]
    fn frame_at(&self, life: f32) -> Region {
        self.frames[((life * self.frames.len() as f32) as usize).min(self.frames.len() - 1)]
    }

    /// Returns the lanes that show.
    #[inline(always)]
    fn place(&self, flock: &Flock, quads: &mut Quads) -> u32 {
        let (recipe, lives) = (&self.source.recipe, &flock.lives);
        let sizes = along(recipe.sizes.len(), |index| recipe.sizes[index], lives);
        let sizes = each(|i| sizes[i] * flock.sizes[i]);
        let [cos, sin] = if flock.turns {
            directions(&each(|i| flock.rotations[i].into()))
        } else {
            [[1.0; LANES], [0.0; LANES]]
        };
        let (cos, sin) = (each(|i| cos[i] * sizes[i]), each(|i| sin[i] * sizes[i]));

        let [mut x, mut y] = flock.offsets;
        if flock.is_strewn {
            (x, y) = (each(|i| x[i] + flock.homes[0][i]), each(|i| y[i] + flock.homes[1][i]));
        }
        for (end, (quad, view)) in quads.ends.iter_mut().zip(&self.views).enumerate() {
            if end == 1 {
                // One that is younger than a tick comes from where it was born.
                let (ages, step) = (each(|i| lives[i] / flock.paces[i]), self.source.last_step);
                let steps = each(|i| if ages[i] < step { ages[i] } else { step });
                x = each(|i| x[i] - flock.velocities[0][i] * steps[i]);
                y = each(|i| y[i] - flock.velocities[1][i] * steps[i]);
            }
            let (matrix, origin) = (view.matrix2.as_mat2(), view.transform_point2(flock.origin).as_vec2());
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
            let values = along(recipe.colors.len(), |index| recipe.colors[index][channel], lives);
            colors = each(|i| colors[i] | to_byte(values[i] * tint) << (8 * channel));
        }
        quads.colors = colors;
        if self.frames.len() > 1 {
            (0..LANES).for_each(|i| quads.dress(i, self.frame_at(lives[i]).texels, self.style));
        }
        flock.alive & quads.in_sight(self.sight)
    }
}
