//! Shortcuts for a device that draws on the processor, where each step of a shader costs time. None changes a picture.

use crate::draw::{Batch, Frame, Instance};

/// Setting up is about this much quicker than filling. More and equal slices would leave threads idle at each one's end.
pub const SLICE_GROWTH: u32 = 4;
const LEAST_SLICE: u32 = 512;

/// The steps of `instances.wgsl` that some instance of a batch cannot do without.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Steps {
    pub ellipses: bool,
    pub tint: bool,
    pub instancing: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub steps: Steps,
    /// Some pixel lies between texels.
    pub filtering: bool,
}

impl Needs {
    pub const ALL: Self =
        Self { steps: Steps { ellipses: true, tint: true, instancing: true }, filtering: true };

    pub fn of(frame: &Frame, batch: &Batch, is_instanced: bool) -> Self {
        if batch.has_triangles {
            return Self::ALL;
        }
        let mut needs = Self::default();
        needs.steps.instancing = is_instanced;
        for instance in frame.instances.within(batch.range.clone()) {
            needs.steps.ellipses |= instance.style & Instance::ELLIPSE != 0;
            needs.steps.tint |= instance.color != u32::MAX || instance.style & Instance::ADDITIVE != 0;
            needs.filtering = needs.filtering || !has_a_texel_for_each_pixel(instance);
        }
        needs
    }
}

/// Mesa starts its vertex stage afresh for each instance, which costs more than four copies of it, while those fit in 16 MB.
pub fn needs_instancing(frame: &Frame) -> bool {
    frame.instances.count() * size_of::<Instance>() * 4 > 16 << 20
}

/// At this tick, and all the way from the last.
fn has_a_texel_for_each_pixel(instance: &Instance) -> bool {
    let [left, top, right, bottom] = instance.texels.map(f32::from);
    instance.texels == Instance::WHITE
        || instance.axes.map(f32::abs) == [(right - left).abs(), 0.0, 0.0, (bottom - top).abs()]
            && instance.origin.iter().all(|place| *place == *place as i32 as f32)
            && (instance.axes, instance.origin) == (instance.axes_before, instance.origin_before)
}

/// How many of a target's instances to submit first. Mesa sets triangles up on the thread that submits them, and its
/// other threads fill only what has been submitted, so slices let both go on at once.
pub fn first_slice(instances: u32) -> u32 {
    instances.div_ceil(1 + SLICE_GROWTH + SLICE_GROWTH * SLICE_GROWTH).max(LEAST_SLICE)
}
