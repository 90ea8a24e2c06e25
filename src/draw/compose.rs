//! Composes the frame: scenes, their backgrounds and layers, and the transition between two scene stacks.

use glam::{DAffine2, DVec2, IVec2, dvec2};

use super::Painter;
use super::batcher::{Batcher, MAX_INSTANCES, pack};
use super::parents::layer_opacity;
use crate::world::entity::transform::inverse_transform_point;
use crate::world::kinds::shape::bounds;
use crate::world::scene::viewport::Area;
use crate::world::{Field, LayerView, Slot, Transition, TransitionKind, World, render_flags};

/// The entity budget for all copies of a repeating layer. Copies beyond it are not drawn.
const MAX_REPEATED_ENTITIES: usize = 1_000_000;

/// A sliding scene's offset for both ends, and the area that it is clipped to.
#[derive(Clone, Copy)]
struct Shift {
    offsets: [DVec2; 2],
    bounds: Area,
}

pub(super) struct Composer<'a> {
    pub world: &'a World,
    pub painter: &'a Painter,
    pub batcher: Batcher<'a>,
}

impl Composer<'_> {
    pub fn compose(mut self) {
        let scenes = &self.world.scenes;
        let no_shift = Shift { offsets: [DVec2::ZERO; 2], bounds: Area::of(self.world.surface().size) };
        match &scenes.transition {
            Some(transition) => self.transition(transition, no_shift),
            None => self.scenes(&scenes.shown, true, no_shift),
        }
        self.batcher.close_batch();
    }

    fn transition(&mut self, Transition { from, to, effect, progress }: &Transition, no_shift: Shift) {
        let fraction = progress.clamp(0.0, 1.0) as f32;
        match *effect {
            TransitionKind::Fade([red, green, blue]) => {
                self.scenes(if fraction < 0.5 { from } else { to }, true, no_shift);
                self.batcher.fill(
                    [self.extent(from, to); 2],
                    pack([red, green, blue, 1.0 - (2.0 * fraction - 1.0).abs()]),
                );
            }
            TransitionKind::CrossFade => {
                self.scenes(from, true, no_shift);
                self.batcher.set_clip([no_shift.bounds; 2]);
                self.batcher.begin_pass(pack([0.0, 0.0, 0.0, 1.0]));
                self.scenes(to, true, no_shift);
                self.batcher.end_pass_with_opacity(fraction);
            }
            TransitionKind::Slide(direction) => {
                // Scenes that both stacks share, such as those under an overlay, do not slide.
                let common = from.iter().zip(to).take_while(|(a, b)| a == b).count();
                self.scenes(&from[..common], true, no_shift);
                let bounds = self.extent(from, to);
                let last = self
                    .painter
                    .last_transition
                    .filter(|(count, _)| *count == self.world.scenes.transition_count);
                let ends = [*progress, last.map_or(*progress, |(_, progress)| progress)];
                let travel = direction * bounds.size();
                let offsets = ends.map(|progress| (travel * progress).round());
                self.scenes(&from[common..], common == 0, Shift { offsets, bounds });
                self.scenes(
                    &to[common..],
                    common == 0,
                    Shift { offsets: offsets.map(|offset| offset - travel), bounds },
                );
            }
        }
    }

    /// The bounds of the window area that these scenes cover.
    fn extent(&self, from: &[Slot], to: &[Slot]) -> Area {
        let layers = from.iter().chain(to).flat_map(|&scene| self.world.layers_of(scene));
        layers
            .map(|layer| self.world.placement(layer).clip)
            .reduce(Area::around)
            .unwrap_or(Area::of(self.world.surface().size))
    }

    fn scenes(&mut self, scenes: &[Slot], is_bottom: bool, shift: Shift) {
        let world = self.world;
        for (index, &scene) in scenes.iter().enumerate() {
            // A scene's background is behind all its layers, whatever its own viewport.
            let layer_view = LayerView { viewport: None, ..world.layers[&scene].layer_view };
            let default_alpha = if is_bottom && index == 0 { 1.0 } else { 0.0 };
            let area = world.place(&layer_view).clip;
            self.begin_effect(scene, area, shift);
            self.background(scene, area, layer_view.backdrop.unwrap_or(default_alpha), shift);
            for layer in world.layers_of(scene).into_iter().filter(|&layer| layer_opacity(world, layer) > 0.0)
            {
                let clip = world.placement(layer).clip;
                if layer != scene {
                    self.begin_effect(layer, clip, shift);
                }
                if let Some(alpha) = world.layers[&layer].layer_view.backdrop.filter(|_| layer != scene) {
                    self.background(layer, clip, alpha * layer_opacity(world, layer), shift);
                }
                self.batcher.set_clip(shift.apply(clip));
                self.lit_contents(layer, clip, shift);
                if layer == scene || world.source_of(layer) == Some(scene) {
                    self.batcher.physics_debug_lines(scene, self.painter.cameras[&layer]);
                }
                if layer != scene {
                    self.end_effect(layer);
                }
            }
            self.end_effect(scene);
        }
    }

    fn begin_effect(&mut self, layer: Slot, area: Area, shift: Shift) {
        if self.world.has_render_flag(layer, render_flags::EFFECT) {
            self.batcher.set_clip(shift.apply(area));
            self.batcher.begin_pass(0);
        }
    }

    fn end_effect(&mut self, layer: Slot) {
        if self.world.has_render_flag(layer, render_flags::EFFECT) {
            self.batcher.end_effect(layer, self.world.placement(layer).scale.as_vec2(), false);
        }
    }

    fn background(&mut self, layer: Slot, area: Area, alpha: f32, shift: Shift) {
        let [red, green, blue] =
            [Field::Red, Field::Green, Field::Blue].map(|field| self.world.columns.get(layer, field) as f32);
        self.batcher.fill(shift.apply(area), pack([red, green, blue, alpha]));
    }

    fn lit_contents(&mut self, layer: Slot, clip: Area, shift: Shift) {
        let ambient = self.world.layers[&layer].layer_view.ambient;
        let first_batch = (ambient.is_some() || !self.world.components.lights.is_empty()).then(|| {
            self.batcher.close_batch();
            self.batcher.frame.batches.len()
        });
        if let Some(source) = self.world.source_of(layer) {
            self.contents(layer, source, clip, shift);
            self.batcher.lights.retain(|_| ambient.is_some());
        }
        self.contents(layer, layer, clip, shift);
        if let Some(first_batch) = first_batch {
            let cameras = [0, 1].map(|end| {
                DAffine2::from_translation(shift.offsets[end]) * self.painter.cameras[&layer][end]
            });
            self.batcher.light_up(first_batch, ambient, cameras);
        }
    }

    /// Draws the entities of `content` through the camera of `layer`, once for each visible copy if `content` repeats.
    /// Their parent states were computed for the camera of `content`, so they are remapped.
    fn contents(&mut self, layer: Slot, content: Slot, clip: Area, shift: Shift) {
        let (world, painter) = (self.world, self.painter);
        let count = world.draw_order.layers[&content].len();
        let period = world.layers[&content].layer_view.repeat;
        let without = world.layers[&layer].without.iter().filter(|_| layer != content);
        let left_out = without.flat_map(|&root| world.tree.subtree(root)).collect();
        if layer == content && period == DVec2::ZERO && shift.offsets == [DVec2::ZERO; 2] {
            return self.batcher.layer(content, None, &left_out);
        }
        let (seen, placed) = (painter.cameras[&layer], painter.cameras[&content]);
        if placed.iter().any(|transform| transform.matrix2.determinant() == 0.0) {
            return;
        }
        let (first, last) = copies_in_view(&seen[0], clip, period);
        let copies = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        for copy in copies.take(MAX_REPEATED_ENTITIES.div_ceil(count.max(1))) {
            let remap = [0, 1].map(|end| {
                let moved = DAffine2::from_translation(shift.offsets[end]) * seen[end];
                match layer == content {
                    // An exact translation, so that text stays axis-aligned and sharp.
                    true => DAffine2::from_translation(
                        shift.offsets[end] + seen[end].matrix2 * (copy.as_dvec2() * period),
                    ),
                    false => {
                        moved * DAffine2::from_translation(copy.as_dvec2() * period) * placed[end].inverse()
                    }
                }
            });
            self.batcher.layer(content, Some(remap), &left_out);
            if self.batcher.instance_count() > MAX_INSTANCES {
                break;
            }
        }
    }
}

impl Shift {
    fn apply(self, area: Area) -> [Area; 2] {
        self.offsets.map(|offset| area.moved(offset).within(self.bounds))
    }
}

/// Returns the first and last copy that may be visible, plus one on each side for content that overhangs its tile.
fn copies_in_view(transform: &DAffine2, clip: Area, period: DVec2) -> (IVec2, IVec2) {
    let corners = [clip.low, dvec2(clip.low.x, clip.high.y), dvec2(clip.high.x, clip.low.y), clip.high];
    let (low, high) = bounds(&corners.map(|corner| inverse_transform_point(transform, corner)));
    let tile = |point: DVec2, margin: f64| {
        DVec2::select(period.cmpgt(DVec2::ZERO), (point / period).floor() + margin, DVec2::ZERO).as_ivec2()
    };
    (tile(low, -1.0), tile(high, 1.0))
}
