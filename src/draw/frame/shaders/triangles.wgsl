// Draws `draw::Vertex` triangles: meshes, anti-aliased shapes, repeating images, and anything with an effect.

struct MsVertex {
    @location(0) position: vec2f,
    @location(1) position_before: vec2f,
    @location(2) uv: vec2f,
    @location(3) shape: vec4f,
    @location(4) color: vec4f,
    @location(5) style: u32,
}

struct MsCorner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat, either) shape: vec4f,
    @location(3) @interpolate(flat, either) style: u32,
}

// The argument of a game's `effect` function.
struct Pixel {
    uv: vec2f,
    size: vec2f,
    position: vec2f,
    time: f32,
}

const MS_REPEATS = 1u;
const MS_PRIMITIVE = 2u;
const MS_AXIS_ALIGNED = 8u;

var<private> ms_texels: vec4f;

@vertex
fn ms_vertex(in: MsVertex) -> MsCorner {
    let pixel = in.position + (in.position_before - in.position) * (1.0 - ms_view.progress);
    let position = ms_clip_position(ms_snap(pixel, (in.style & MS_AXIS_ALIGNED) != 0u));
    // Nudge nearest-filtered repeating images: scrolled by half a texel, every sample would fall on a texel boundary.
    let is_nudged = (in.style & MS_REPEATS) != 0u && ms_view.flags.z != 0.0;
    let uv = in.uv + select(vec2f(0.0), 1.0 / 128.0 / max(in.shape.zw - in.shape.xy, vec2f(1.0)), is_nudged);
    return MsCorner(position, uv, ms_tint(in.color, in.style), in.shape, in.style);
}

// Samples within a texel rect. `margin` insets the rect, so that filtering does not bleed in its neighbours.
fn ms_read(texels: vec4f, uv: vec2f, margin: f32) -> vec4f {
    let low = min(texels.xy, texels.zw) + margin;
    let high = max(max(texels.xy, texels.zw) - margin, low);
    let texel = clamp(mix(texels.xy, texels.zw, uv), low, high);
    return textureSampleLevel(ms_page, ms_sampler, texel / vec2f(textureDimensions(ms_page)), 0.0);
}

// For effects: the source image's colour, not premultiplied. It is transparent outside the image.
fn sample(uv: vec2f) -> vec4f {
    let color = ms_read(ms_texels, uv, 0.5);
    // Additively blended pixels have colour but no alpha, so derive one from the colour.
    let alpha = max(max(color.r, color.g), max(color.b, color.a));
    return select(vec4f(0.0), vec4f(color.rgb / max(alpha, 1e-6), alpha), all(abs(uv - 0.5) <= vec2f(0.5)));
}

// The signed distance to a primitive's edge, negative inside. It is exact for a rounded box, and a first-order
// approximation for an ellipse (a negative radius).
fn ms_distance(point: vec2f, half: vec2f, radius: f32) -> f32 {
    if radius < 0.0 {
        let unit = max(length(point / half), 1e-4);
        return unit * (unit - 1.0) / max(length(point / (half * half)), 1e-4 / max(half.x, half.y));
    }
    let beyond = abs(point) - half + radius;
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

fn ms_output(color: vec4f, in: MsCorner) -> vec4f {
    return ms_finish(color * in.color, in.position.xy, ms_view.flags.x != 0.0, ms_view.flags.y != 0.0);
}

@fragment
fn ms_plain(in: MsCorner) -> @location(0) vec4f {
    // The size of a screen pixel in `uv` units. A primitive's coverage ramps from 1 to 0 over that distance.
    let pixel = max(length(vec4f(dpdx(in.uv), dpdy(in.uv))) * sqrt(0.5), 1e-9);
    if (in.style & MS_PRIMITIVE) != 0u {
        let distance = ms_distance(in.uv, in.shape.xy, in.shape.z);
        let hole = select(0.0, saturate(0.5 - (distance + in.shape.w) / pixel), in.shape.w > 0.0);
        return ms_output(vec4f(saturate(0.5 - distance / pixel) - hole), in);
    }
    let repeats = (in.style & MS_REPEATS) != 0u;
    return ms_output(ms_read(in.shape, select(in.uv, fract(in.uv), repeats), select(0.5, 0.0, repeats)), in);
}

@fragment
fn ms_shaded(in: MsCorner) -> @location(0) vec4f {
    ms_texels = in.shape;
    let color = saturate(effect(Pixel(in.uv, ms_view.effect_size, in.position.xy + ms_view.origin, ms_view.time)));
    return ms_output(vec4f(color.rgb * color.a, color.a), in);
}
