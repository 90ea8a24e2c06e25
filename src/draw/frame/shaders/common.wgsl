// Names start with `ms_`, or `Ms`, to stay clear of those in a game's effect.

struct MsView {
    // The origin and size of the render target, in pixels.
    origin: vec2f,
    size: vec2f,
    // The size of an effect's source image.
    effect_size: vec2f,
    // The interpolation factor, from 0 at the previous frame to 1 at this tick.
    progress: f32,
    time: f32,
    // x: dither. y: the target encodes to sRGB itself. z: the texture uses nearest filtering.
    flags: vec4f,
}

@group(0) @binding(0) var<uniform> ms_view: MsView;
@group(1) @binding(0) var ms_page: texture_2d<f32>;
@group(1) @binding(1) var ms_sampler: sampler;

fn ms_clip_position(pixel: vec2f) -> vec4f {
    return vec4f(((pixel - ms_view.origin) / ms_view.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// Snaps a corner of an axis-aligned, nearest-filtered image to a whole pixel. At a half-pixel offset, rounding error
// would decide which texel each pixel shows.
fn ms_snap(pixel: vec2f, is_axis_aligned: bool) -> vec2f {
    return select(pixel, floor(pixel + 31.0 / 64.0), is_axis_aligned && ms_view.flags.z != 0.0);
}

// Premultiplies the colour. Style flag 4 is `Instance::ADDITIVE`: additive blending is alpha blending with zero alpha.
fn ms_tint(color: vec4f, style: u32) -> vec4f {
    return vec4f(color.rgb * color.a, select(color.a, 0.0, (style & 4u) != 0u));
}

fn ms_finish(blended: vec4f, pixel: vec2f, dithers: bool, decodes_srgb: bool) -> vec4f {
    var color = blended;
    if dithers {
        // Ordered dithering with a 4x4 Bayer matrix. It stays within half an 8-bit step, so exact colours stay exact.
        let cell = vec2u(pixel);
        let mixed = cell.x ^ cell.y;
        let rank = (mixed & 1u) * 8u + (cell.y & 1u) * 4u + (mixed & 2u) + (cell.y & 2u) / 2u;
        color += vec4f(vec3f((f32(rank) - 7.5) / 17.0 / 255.0), 0.0);
    }
    if decodes_srgb {
        let curved = pow((color.rgb + 0.055) / 1.055, vec3f(2.4));
        return vec4f(select(curved, color.rgb / 12.92, color.rgb <= vec3f(0.04045)), color.a);
    }
    return color;
}
