//! The first pass of a frame: computes, from the top down, the transform and opacity that children inherit.

use glam::{Affine2, DAffine2, DVec2, UVec2};

use super::Painter;
use super::fast::previous_frame::TRANSFORM_FIELDS;
use crate::world::entity::transform::transform_of;
use crate::world::{CHUNK, Field, NO_SLOT, Slot, World, flag, render_flags};

/// Every device that can open a window supports a texture of this side.
const MAX_CANVAS_SIDE: f64 = 4096.0;

/// An entity that clips, has a draw handler, or is drawn to a render target.
#[derive(Clone, Copy)]
pub struct Group {
    /// From its local space to its render target, for both ends.
    pub ends: [Affine2; 2],
    pub alpha: f32,
    /// For a canvas: its size in texels, and (`inner`) the transform from its local space to those texels.
    pub texels: UVec2,
    pub inner: Affine2,
}

/// What an entity's children inherit.
#[derive(Clone, Copy, Default)]
pub struct ParentState {
    /// From the parent's local space to the children's render target, for both ends.
    pub ends: [DAffine2; 2],
    /// 0 if they are hidden.
    pub alpha: f32,
    /// The children are not interpolated in this frame.
    pub snapped: bool,
    /// Whether the parent has moved within its layer since the previous frame.
    pub has_moved: bool,
    pub is_on_canvas: bool,
}

impl ParentState {
    #[inline]
    pub fn remapped(&self, remap: Option<[DAffine2; 2]>) -> [DAffine2; 2] {
        remap
            .filter(|_| !self.is_on_canvas)
            .map_or(self.ends, |remap| [0, 1].map(|end| remap[end] * self.ends[end]))
    }
}

impl Painter {
    /// A parent outside the draw order gets an arbitrary state. The slot order path asks, but never draws the result.
    #[inline]
    pub(super) fn parent_state(&self, world: &World, parent: Slot) -> &ParentState {
        let index = world.draw_order.parent_index.get(parent as usize);
        index.and_then(|&index| self.parent_states.get(index as usize)).unwrap_or(&self.parent_states[0])
    }

    pub(super) fn compute_parent_states(&mut self, world: &World) {
        let Self { parent_states, cameras, groups, earlier_groups, prev_frame, .. } = self;
        std::mem::swap(groups, earlier_groups);
        groups.clear();
        parent_states.clear();
        cameras.retain(|layer, _| world.draw_order.layers.contains_key(layer));
        for &slot in &world.draw_order.parents {
            let before = |field| prev_frame.get(&world.columns, slot, field);
            let mut state = if world.kind(slot).is_layer() {
                let (now, earlier) =
                    (world.layer_transform(slot, true), cameras.get(&slot).map(|ends| ends[0]));
                let snapped =
                    earlier.is_none() || is_layer_snapped(world, slot) || before(Field::Alpha) <= 0.0;
                let ends = [now, earlier.filter(|_| !snapped).unwrap_or(now)];
                cameras.insert(slot, ends);
                // Movement is not tracked while a layer is not drawn, so one that reappears counts as moved.
                ParentState {
                    ends,
                    alpha: layer_opacity(world, slot),
                    snapped,
                    has_moved: earlier.is_none(),
                    is_on_canvas: false,
                }
            } else {
                let outer =
                    parent_states[world.draw_order.parent_index[world.tree.parent(slot) as usize] as usize];
                let (now, jumped) = (world.local_transform(slot), world.tree.has(slot, flag::SNAPPED));
                let has_changed = prev_frame.changed[slot as usize / CHUNK] & TRANSFORM_FIELDS != 0;
                let earlier = if has_changed { transform_of(before) } else { now };
                let snapped = outer.snapped || jumped || before(Field::Alpha) <= 0.0;
                let end = outer.ends[0] * now;
                ParentState {
                    ends: [end, if snapped { end } else { outer.ends[1] * earlier }],
                    alpha: outer.alpha * opacity(world, slot),
                    snapped,
                    has_moved: outer.has_moved || jumped || earlier != now,
                    ..outer
                }
            };
            if world.has_render_flag(slot, render_flags::ORDERED) {
                groups.insert(slot, enter_group(world, slot, &mut state, earlier_groups.get(&slot)));
            }
            if world.tree.has(slot, flag::CHILDREN_HIDDEN) {
                state.alpha = 0.0;
            }
            parent_states.push(state);
        }
    }
}

/// Returns the entity's group. For a canvas, also changes `state` to map the children to the canvas's texels.
fn enter_group(world: &World, slot: Slot, state: &mut ParentState, earlier: Option<&Group>) -> Group {
    let [now, before] = state.ends.map(|end| end.as_affine2());
    let mut group = Group { ends: [now, before], alpha: state.alpha, texels: UVec2::ZERO, inner: now };
    if world.has_render_flag(slot, render_flags::CANVAS) {
        let (corner, size) = world.local_box(slot);
        let of_window =
            || world.layer_of(slot).map_or(1.0, |layer| world.placement(layer).scale.max_element());
        let resolution = world
            .components
            .canvases
            .get(&slot)
            .and_then(|canvas| canvas.resolution)
            .unwrap_or_else(of_window);
        let texels = (size * resolution).round().clamp(DVec2::ONE, DVec2::splat(MAX_CANVAS_SIDE));
        state.ends = [DAffine2::from_scale(texels / size) * DAffine2::from_translation(-corner); 2];
        state.is_on_canvas = true;
        state.alpha = f32::from(state.alpha > 0.0 && size.min_element() > 0.0);
        (group.texels, group.inner) = (texels.as_uvec2(), state.ends[0].as_affine2());
        state.snapped |= earlier.is_none_or(|earlier| earlier.inner != group.inner);
    }
    group
}

/// A snap of the scene's camera also snaps the layers that follow it through parallax.
fn is_layer_snapped(world: &World, layer: Slot) -> bool {
    let jumped = |layer: Slot| {
        world.tree.has(layer, flag::SNAPPED) || world.tree.has(world.layers[&layer].camera, flag::SNAPPED)
    };
    let scene = world.tree.parent(layer);
    jumped(layer)
        || (scene != NO_SLOT
            && world.layers[&layer].layer_view.parallax != glam::DVec2::ZERO
            && jumped(scene))
}

pub fn layer_opacity(world: &World, layer: Slot) -> f32 {
    world.tree.self_and_ancestors(layer).map(|slot| opacity(world, slot)).product()
}

pub fn opacity(world: &World, slot: Slot) -> f32 {
    if world.tree.has(slot, flag::HIDDEN) {
        0.0
    } else {
        world.columns.get(slot, Field::Alpha).clamp(0.0, 1.0) as f32
    }
}
