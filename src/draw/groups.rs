//! Draws an entity and its children as one group: clipped, through an effect, or on a canvas.
//!
//! The draw order brackets such a subtree with `BEGIN` and `END` markers. `BEGIN` pushes the current clip rect and
//! render target on a stack, and `END` restores them, so groups nest. An axis-aligned clip is only a scissor rect. A
//! rotated clip, a canvas or an effect on a subtree opens a *pass*: the batches go to an off-screen render target,
//! which `END` draws on the enclosing target as one textured quad.
//!
//! Except for a canvas, a pass covers the current clip rect and keeps the enclosing target's coordinates, so its
//! contents need no other transform. An entity's effect pass is then cropped to what was drawn. A pass that would
//! exceed the frame's budget gets an empty clip rect instead, which culls its contents.

use std::sync::Arc;

use glam::{Affine2, DAffine2, DVec2, IVec2, UVec2, Vec2, vec2};

use super::batcher::{Batcher, Material, SQUARE, Tint, box_transform, pack, to_pixels};
use super::{EFFECT_IMAGES, EffectUniforms, Filter, Instance, Pass, Shader, Texture, UNIFORM_FLOATS};
use crate::world::entity::draw_order::marker;
use crate::world::kinds::shape::bounds;
use crate::world::scene::viewport::Area;
use crate::world::{Blend, Field, Fit, Kind, NO_SLOT, Slot, World, render_flags};

/// The budget for one frame. The contents of a pass that exceeds either limit are not drawn.
const MAX_PASSES: usize = 512;
const MAX_PASS_TEXELS: u64 = 1 << 27;

const EMPTY_AREA: Area = Area { low: DVec2::ZERO, high: DVec2::ZERO };

/// The state to restore when a clip or a pass ends.
pub(super) struct SavedTarget {
    clips: [Area; 2],
    target: Option<u32>,
    /// The pass that was opened. `None` for a scissor clip, or a pass that was empty or over budget.
    pub pass: Option<u32>,
}

/// Whether the entity's effect can sample its texture directly, with no extra pass.
pub fn has_direct_effect(world: &World, slot: Slot) -> bool {
    let is_bare = || {
        world.tree.first_child(slot) == NO_SLOT
            && !world.has_render_flag(slot, render_flags::FITTED | render_flags::DRAWS)
    };
    world.has_render_flag(slot, render_flags::EFFECT)
        && (world.kind(slot) == Kind::Canvas || world.kind(slot) == Kind::Sprite && is_bare())
}

/// The blend mode to draw the entity with. A canvas or an effect applies its own mode only when it is composited.
pub fn inner_blend(world: &World, slot: Slot) -> Blend {
    if world.has_render_flag(slot, render_flags::CANVAS | render_flags::EFFECT) {
        Blend::Alpha
    } else {
        world.blend(slot)
    }
}

fn shader_of(world: &World, slot: Slot) -> Option<Arc<Shader>> {
    let effect = world.components.effects.get(&slot)?.shader;
    Arc::clone(world.assets.content(effect)?).downcast().ok()
}

impl Batcher<'_> {
    #[cold]
    pub(super) fn handle_marker(&mut self, marked: u32, remap: Option<[DAffine2; 2]>) {
        let (world, slot, marker) = (self.world, marked & !marker::ALL, marked & marker::ALL);
        match marker {
            marker::TILES_BEHIND => {
                return self.standing_tiles(world.tree.parent(slot), world.columns.get(slot, Field::Y));
            }
            marker::TILES_IN_FRONT => return self.standing_tiles(slot, f64::INFINITY),
            _ => {}
        }
        let (mut group, is_canvas) =
            (self.painter.groups[&slot], world.has_render_flag(slot, render_flags::CANVAS));
        self.canvas_depth -= u32::from(is_canvas && marker == marker::END);
        if let Some(remap) = remap.filter(|_| self.canvas_depth == 0) {
            group.ends = [0, 1].map(|end| remap[end].as_affine2() * group.ends[end]);
        }
        let (corner, size) = world.local_bounds(slot);
        let boxes = group.ends.map(|end| end * box_transform(corner.as_vec2(), size.as_vec2()));
        let needs_pass = world.has_render_flag(slot, render_flags::EFFECT) && !has_direct_effect(world, slot);
        match marker {
            marker::DRAWING if group.alpha == 0.0 => {}
            marker::DRAWING if is_canvas => self.draw_commands(slot, [group.inner; 2], 1.0),
            marker::DRAWING => self.draw_commands(slot, group.ends, group.alpha),
            marker::BEGIN if is_canvas => self.begin_canvas(slot, &group, boxes),
            marker::END if is_canvas => self.end_canvas(slot, &group, boxes),
            marker::BEGIN => {
                if needs_pass {
                    self.begin_pass(0);
                }
                if world.has_render_flag(slot, render_flags::CLIP) {
                    self.begin_clip(boxes);
                }
            }
            _ => {
                if world.has_render_flag(slot, render_flags::CLIP) {
                    self.end_clip(boxes);
                }
                if needs_pass {
                    let axes = group.ends[0].matrix2;
                    self.end_effect(slot, vec2(axes.x_axis.length(), axes.y_axis.length()), true);
                }
            }
        }
    }

    /// Redirects what follows to an off-screen target that covers the current clip rect.
    pub(super) fn begin_pass(&mut self, clear: u32) {
        let area = self.clip_areas[0].around(self.clip_areas[1]);
        let (low, high) = (to_pixels(area.low), to_pixels(area.high));
        let size = (high - low).max(IVec2::ZERO).as_uvec2();
        self.open_pass(
            Pass { origin: low, size, filter: Filter::Linear, clear, batches: 0..0 },
            self.clip_areas,
        );
    }

    pub(super) fn open_pass(&mut self, mut pass: Pass, clips: [Area; 2]) {
        self.close_batch();
        let (index, texels) = (self.frame.passes.len(), pass.texels());
        let has_room = texels > 0 && index < MAX_PASSES && self.texels + texels <= MAX_PASS_TEXELS;
        self.saved.push(SavedTarget {
            clips: self.clip_areas,
            target: self.open_batch.target,
            pass: has_room.then_some(index as u32),
        });
        self.set_clip(if has_room { clips } else { [EMPTY_AREA; 2] });
        if has_room {
            pass.batches.start = self.frame.batches.len();
            self.frame.passes.push(pass);
            (self.open_batch.target, self.texels) = (Some(index as u32), self.texels + texels);
        }
    }

    /// Restores the enclosing clip and target. Returns the pass that has ended, unless it is blank.
    pub(super) fn close_group(&mut self) -> Option<u32> {
        self.close_batch();
        let SavedTarget { clips, target, pass } = self.saved.pop()?;
        self.open_batch.target = target;
        self.set_clip(clips);
        let ended = &mut self.frame.passes[pass? as usize];
        ended.batches.end = self.frame.batches.len();
        if ended.batches.is_empty() && ended.clear == 0 {
            self.texels -= ended.texels();
            self.frame.passes.truncate(pass? as usize);
            return None;
        }
        pass
    }

    /// Returns a material that samples the pass's target, and the transform from the unit square to the area it covers.
    pub(super) fn pass_material(&self, index: u32, blend: Blend) -> (Material, Affine2) {
        let Pass { origin, size, .. } = self.frame.passes[index as usize];
        let shape = [0.0, 0.0, size.x as f32, size.y as f32];
        let material =
            Material { source: Some(Texture::Pass(index)), shape, style: 0, blend, custom_effect: None };
        (material, box_transform(origin.as_vec2(), size.as_vec2()))
    }

    pub(super) fn end_pass_with_opacity(&mut self, opacity: f32) {
        if let Some(index) = self.close_group() {
            let (material, place) = self.pass_material(index, Blend::Alpha);
            self.square(material, [place; 2], Affine2::IDENTITY, pack([1.0, 1.0, 1.0, opacity]));
        }
    }

    /// Ends a pass and composites it through the entity's effect. `scale` is in pixels per unit of the entity. With
    /// `should_crop`, the target is first cropped to what was drawn.
    pub(super) fn end_effect(&mut self, slot: Slot, scale: Vec2, should_crop: bool) {
        let Some(index) = self.close_group() else { return };
        if should_crop {
            self.crop_pass(index);
        }
        let (material, place) = self.pass_material(index, self.world.blend(slot));
        let size = self.frame.passes[index as usize].size.as_vec2() / scale;
        self.square_with_effect(slot, material, [place; 2], size, u32::MAX);
    }

    /// Group opacity, for content that overlaps itself, such as glyphs on their outline. If it is translucent, it is
    /// drawn opaque off screen and composited with its alpha, so that its lower layers do not show through.
    ///
    /// It is drawn directly if it may be on a trail, which records no passes, or if the budget is running low, since
    /// effects need passes more.
    pub(super) fn with_group_opacity(&mut self, tint: Tint, draw: impl FnOnce(&mut Self, Tint)) {
        let is_on_trail = self.canvas_depth > 0 && !self.scratch.trails.is_empty();
        let has_room = self.frame.passes.len() < MAX_PASSES / 2 && self.texels < MAX_PASS_TEXELS / 4;
        if tint.color >> 24 == 255 || tint.blend != Blend::Alpha || is_on_trail || !has_room {
            return draw(self, tint);
        }
        self.begin_pass(0);
        draw(self, Tint { color: tint.color | 0xff00_0000, ..tint });
        if let Some(index) = self.close_group() {
            self.crop_pass(index);
            let (material, place) = self.pass_material(index, tint.blend);
            self.square(material, [place; 2], Affine2::IDENTITY, tint.color | 0xff_ffff);
        }
    }

    /// Crops a pass's target to the bounds of what was drawn on it.
    fn crop_pass(&mut self, index: u32) {
        let (low, high) = self.drawn_bounds(index);
        let pass = &mut self.frame.passes[index as usize];
        let (first, last) = (pass.origin.as_vec2(), pass.origin.as_vec2() + pass.size.as_vec2());
        let (low, high) = (low.floor().max(first).min(last - 1.0), high.ceil().min(last));
        self.texels -= pass.texels();
        (pass.origin, pass.size) = (low.as_ivec2(), (high - low).as_uvec2().max(UVec2::ONE));
        self.texels += pass.texels();
    }

    fn drawn_bounds(&self, index: u32) -> (Vec2, Vec2) {
        let (frame, mut bounds) = (&*self.frame, (Vec2::MAX, Vec2::MIN));
        let mut include = |point: Vec2| bounds = (bounds.0.min(point), bounds.1.max(point));
        let batches = &frame.batches[frame.passes[index as usize].batches.clone()];
        for batch in batches.iter().filter(|batch| batch.target == Some(index)) {
            if batch.has_triangles {
                for vertex in &frame.vertices[batch.range.start as usize..batch.range.end as usize] {
                    include(vertex.position.into());
                    include(vertex.position_before.into());
                }
                continue;
            }
            for &Instance { axes, axes_before, origin, origin_before, .. } in
                frame.instances.within(batch.range.clone())
            {
                for ([a, b, c, d], [x, y]) in [(axes, origin), (axes_before, origin_before)] {
                    let quad = Affine2::from_cols_array(&[a, b, c, d, x, y]);
                    SQUARE.into_iter().for_each(|unit| include(quad.transform_point2(unit)));
                }
            }
        }
        bounds
    }

    /// Draws a textured quad of `size` through the entity's effect, if it has one.
    pub(super) fn square_with_effect(
        &mut self,
        slot: Slot,
        material: Material,
        ends: [Affine2; 2],
        size: Vec2,
        color: u32,
    ) {
        let Some(shader) = shader_of(self.world, slot) else {
            return self.square(material, ends, Affine2::IDENTITY, color);
        };
        let margin = shader.margin / size.max(Vec2::splat(1e-3));
        let wider = box_transform(-margin, 1.0 + 2.0 * margin);
        let (ends, mut numbers) = (ends.map(|end| end * wider), [0.0; UNIFORM_FLOATS]);
        if !self.either_end_in_view(ends) {
            return;
        }
        for (name, places) in &shader.uniforms {
            let values = self.world.components.effects[&slot].uniforms.get(name).copied().unwrap_or_default();
            numbers[places.clone()].copy_from_slice(&values[..places.len()]);
        }
        let mut images = [Texture::White; EFFECT_IMAGES];
        for (index, (name, first)) in shader.images.iter().enumerate() {
            if let Some(&image) = self.world.components.effects[&slot].images.get(name) {
                let assets = &self.world.assets;
                let material =
                    self.material(Some(assets.regions[assets.region_of(image, 0.0) as usize]), Blend::Alpha);
                let (desc, own) = (assets.entries[image as usize].desc, &mut numbers[*first..]);
                // The layout must match `Image` in images.wgsl.
                own[..4].copy_from_slice(&material.shape);
                own[4..8].copy_from_slice(&[
                    desc.size.x as f32,
                    desc.size.y as f32,
                    index as f32,
                    (desc.fit == Fit::Repeat).into(),
                ]);
                images[index] = material.source.unwrap_or(Texture::White);
            }
        }
        // Consecutive draws with equal uniforms share an entry, and so can share a batch.
        let effect_uniforms = &mut self.frame.effect_uniforms;
        if effect_uniforms.last().is_none_or(|last| {
            (last.shader.id, last.numbers, last.size, last.images) != (shader.id, numbers, size, images)
        }) {
            effect_uniforms.push(EffectUniforms { shader, numbers, size, images });
        }
        let custom_effect = Some(effect_uniforms.len() as u32 - 1);
        self.square(Material { custom_effect, ..material }, ends, wider, color);
    }

    /// An axis-aligned box needs only a scissor rect. Any other also needs a pass, of which `end_clip` draws the box.
    fn begin_clip(&mut self, boxes: [Affine2; 2]) {
        let clips = [0, 1].map(|end| {
            let (low, high) = bounds(&SQUARE.map(|unit| boxes[end].transform_point2(unit).as_dvec2()));
            Area { low, high }.within(self.clip_areas[end])
        });
        self.saved.push(SavedTarget { clips: self.clip_areas, target: self.open_batch.target, pass: None });
        self.set_clip(clips);
        if !is_axis_aligned(boxes[0]) {
            self.begin_pass(0);
        }
    }

    fn end_clip(&mut self, boxes: [Affine2; 2]) {
        if let Some(index) = (!is_axis_aligned(boxes[0])).then(|| self.close_group()).flatten() {
            let (material, place) = self.pass_material(index, Blend::Alpha);
            self.square(material, [boxes[0]; 2], place.inverse() * boxes[0], u32::MAX);
        }
        self.close_group();
    }
}

fn is_axis_aligned(transform: Affine2) -> bool {
    let [a, b, c, d] = transform.matrix2.to_cols_array().map(|entry| entry.abs() < 0.01);
    (b && c) || (a && d)
}
