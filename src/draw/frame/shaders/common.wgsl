// Names start with `ms_`, or `Ms`, to stay clear of those in a game's effect.

struct MsView {
    // The place and the size of what is drawn on.
    origin: vec2f,
    size: vec2f,
    // Of an effect's picture.
    picture: vec2f,
    // From 0 at the last tick to 1 at this one.
    progress: f32,
    time: f32,
    // Whether to dither, whether the target converts to sRGB by itself, and whether the page is one of hard pixels.
    finishes: vec4f,
}

@group(0) @binding(0) var<uniform> ms_view: MsView;
@group(1) @binding(0) var ms_page: texture_2d<f32>;
@group(1) @binding(1) var ms_sampler: sampler;

fn ms_clip_position(pixel: vec2f) -> vec4f {
    return vec4f(((pixel - ms_view.origin) / ms_view.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// For a corner of an upright picture of hard pixels. On half a pixel, rounding would pick which texel each pixel shows.
fn ms_snap(pixel: vec2f, is_upright: bool) -> vec2f {
    return select(pixel, floor(pixel + 31.0 / 64.0), is_upright && ms_view.finishes.z != 0.0);
}

// Premultiplied. Bit 4 of a style asks for adding, which is blending with an alpha of zero.
fn ms_tint(color: vec4f, style: u32) -> vec4f {
    return vec4f(color.rgb * color.a, select(color.a, 0.0, (style & 4u) != 0u));
}

fn ms_finish(blended: vec4f, pixel: vec2f, dithers: bool, decodes_srgb: bool) -> vec4f {
    var color = blended;
    if dithers {
        // A 4x4 Bayer pattern of less than half a step each way, so colours that can be exact still are.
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
