// Draws `draw::Instance`: sprites, glyphs, rectangles and ellipses. One shader for all lets them share batches.

const ELLIPSE = 1u;
const INSET = vec2u(8u, 16u);

// Set for an sRGB target, which encodes on write. One is used only if the surface offers no plain format.
override DECODE_SRGB = false;
override DITHER = false;
// software.rs turns these off for batches that do not need them.
override ELLIPSES = true;
override TINT = true;

struct Instance {
    @location(0) axes: vec4f,
    @location(1) axes_before: vec4f,
    @location(2) origin: vec2f,
    @location(3) origin_before: vec2f,
    @location(4) texels: vec4u,
    @location(5) color: vec4f,
    @location(6) style: u32,
}

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // For an ellipse, a position that has length 1 at its edge. Zero for everything else.
    @location(1) radial: vec2f,
    @location(2) @interpolate(flat, either) inverse_radii: vec2f,
    @location(3) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> VertexOutput {
    // Interpolating across a flip or a half turn would collapse the quad midway, so those snap instead.
    let heading = instance.axes * instance.axes_before;
    let rewind = select(0.0, 1.0 - ms_view.progress, all(heading.xz + heading.yw >= vec2f(0.0)));
    let axes = instance.axes + (instance.axes_before - instance.axes) * rewind;
    let origin = instance.origin + (instance.origin_before - instance.origin) * rewind;

    var out: VertexOutput;
    var unit = vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
    if ELLIPSES && (instance.style & ELLIPSE) != 0u {
        out.inverse_radii = 2.0 / max(vec2f(length(axes.xy), length(axes.zw)), vec2f(1e-3));
        // Grow the quad by a pixel on each side, to hold the anti-aliased edge.
        out.radial = (unit * 2.0 - 1.0) * (1.0 + out.inverse_radii);
        unit = out.radial * 0.5 + 0.5;
    }

    let pixel = origin + axes.xy * unit.x + axes.zw * unit.y;
    let is_upright = all(axes.yz == vec2f(0.0)) || all(axes.xw == vec2f(0.0));
    out.position = ms_clip_position(ms_snap(pixel, is_upright && instance.texels.x != instance.texels.z));
    let inset = select(vec2f(0.0), vec2f(0.5 - 0.5 * ms_view.flags.z), (vec2u(instance.style) & INSET) != vec2u(0u));
    let texels = vec4f(instance.texels) + vec4f(inset, -inset);
    out.uv = (texels.xy + (texels.zw - texels.xy) * unit) / vec2f(textureDimensions(ms_page));
    out.color = ms_tint(instance.color, instance.style);
    return out;
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    var color = textureSample(ms_page, ms_sampler, in.uv);
    if TINT {
        color *= in.color;
    }
    if ELLIPSES {
        // The implicit function divided by its gradient's length approximates the distance to the edge, in pixels.
        let gradient = in.radial * in.inverse_radii;
        let inside = (1.0 - dot(in.radial, in.radial)) * 0.5 * inverseSqrt(dot(gradient, gradient) + 1e-20);
        color *= saturate(inside + 0.5);
    }
    return ms_finish(color, in.position.xy, DITHER, DECODE_SRGB);
}
