//! Fast paths for software rasterisers, where every shader instruction costs CPU time. None of them changes a pixel.
//!
//! Each batch is scanned for the shader features and the filtering that it needs, and runs without the rest. Quads are
//! drawn without instancing unless there are very many. A large frame is submitted in up to three slices of growing
//! size, so that triangle setup overlaps with rasterisation.

use crate::draw::{Batch, Frame, Instance};

/// Triangle setup is about this many times faster than rasterisation, so each slice is this much larger than the last.
/// Many equal slices would leave threads idle at the end of each.
pub const SLICE_GROWTH: u32 = 4;
const MIN_SLICE: u32 = 512;

/// The features of `instances.wgsl` that at least one instance in a batch needs.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ShaderFeatures {
    pub ellipses: bool,
    pub tint: bool,
    pub instancing: bool,
}

#[derive(Clone, Copy, Default)]
pub struct BatchNeeds {
    pub shader_features: ShaderFeatures,
    /// Some pixel samples between texels, so nearest filtering would change the result.
    pub filtering: bool,
}

impl BatchNeeds {
    pub const ALL: Self = Self {
        shader_features: ShaderFeatures { ellipses: true, tint: true, instancing: true },
        filtering: true,
    };

    pub fn of(frame: &Frame, batch: &Batch, is_instanced: bool) -> Self {
        if batch.has_triangles {
            return Self::ALL;
        }
        let mut needs = Self::default();
        needs.shader_features.instancing = is_instanced;
        for instance in frame.instances.within(batch.range.clone()) {
            needs.shader_features.ellipses |= instance.style & Instance::ELLIPSE != 0;
            needs.shader_features.tint |=
                instance.color != u32::MAX || instance.style & Instance::ADDITIVE != 0;
            needs.filtering = needs.filtering || !is_pixel_aligned(instance);
        }
        needs
    }
}

/// Mesa restarts its vertex stage for each instance. Copying the instance to its four corners is cheaper, as long as
/// the copies fit in 16 MB.
pub fn needs_instancing(frame: &Frame) -> bool {
    frame.instances.count() * size_of::<Instance>() * 4 > 16 << 20
}

/// Whether the quad is untextured, or maps texels one to one onto pixels and has not moved since the previous frame.
fn is_pixel_aligned(instance: &Instance) -> bool {
    let [left, top, right, bottom] = instance.texels.map(f32::from);
    instance.texels == Instance::WHITE
        || instance.axes.map(f32::abs) == [(right - left).abs(), 0.0, 0.0, (bottom - top).abs()]
            && instance.origin.iter().all(|place| *place == *place as i32 as f32)
            && (instance.axes, instance.origin) == (instance.axes_before, instance.origin_before)
}

/// The size of a target's first slice, in instances. Mesa sets triangles up on the submitting thread, and its worker
/// threads rasterise only what has been submitted, so slicing lets the two overlap.
pub fn first_slice(instances: u32) -> u32 {
    instances.div_ceil(1 + SLICE_GROWTH + SLICE_GROWTH * SLICE_GROWTH).max(MIN_SLICE)
}
