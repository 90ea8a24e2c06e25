// One shader draws sprites, glyphs, rectangles, ellipses and triangles, so that they share batches.

struct Frame {
    size: vec2f,
    // From 0 at the last tick to 1 at this one.
    progress: f32,
    // Uniform blocks on OpenGL are multiples of 16 bytes.
    padding: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var page: texture_2d<f32>;
@group(1) @binding(1) var page_sampler: sampler;

// The bits of `style`, as in world::Instance.
const ELLIPSE = 1u;
const TRIANGLE = 2u;
const ADDITIVE = 4u;

// Set for a target that converts to sRGB by itself, when the system offers no other.
override DECODE_SRGB = false;
override DITHER = false;

struct Instance {
    @location(0) axes: vec4f,
    @location(1) axes_before: vec4f,
    @location(2) origin: vec2f,
    @location(3) origin_before: vec2f,
    @location(4) texels: vec4u,
    @location(5) color: vec4f,
    @location(6) style: u32,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    // On the unit circle at the edge of an ellipse, and 0 for all else.
    @location(1) radial: vec2f,
    @location(2) @interpolate(flat, either) inverse_radii: vec2f,
    @location(3) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Corner {
    // Mixing across a flip or a half turn would squash it flat on the way, so those happen at once.
    let heading = instance.axes * instance.axes_before;
    let rewind = select(0.0, 1.0 - frame.progress, all(heading.xz + heading.yw >= vec2f(0.0)));
    let axes = instance.axes + (instance.axes_before - instance.axes) * rewind;
    let origin = instance.origin + (instance.origin_before - instance.origin) * rewind;

    var out: Corner;
    var unit = vec2f(f32(index & 1u), f32(index >> 1u));
    if (instance.style & TRIANGLE) != 0u && index == 3u {
        unit.x = 0.0;
    }
    if (instance.style & ELLIPSE) != 0u {
        out.inverse_radii = 2.0 / max(vec2f(length(axes.xy), length(axes.zw)), vec2f(1e-3));
        // One pixel more on each side holds the soft edge.
        out.radial = (unit * 2.0 - 1.0) * (1.0 + out.inverse_radii);
        unit = out.radial * 0.5 + 0.5;
    }

    let pixel = origin + axes.xy * unit.x + axes.zw * unit.y;
    out.position = vec4f((pixel / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    let texels = vec4f(instance.texels);
    out.uv = (texels.xy + (texels.zw - texels.xy) * unit) / vec2f(textureDimensions(page));
    let alpha = instance.color.a;
    out.color = vec4f(instance.color.rgb * alpha, select(alpha, 0.0, (instance.style & ADDITIVE) != 0u));
    return out;
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    // The ellipse's equation over its gradient is close to the distance from its edge, in pixels.
    let gradient = in.radial * in.inverse_radii;
    let inside = (1.0 - dot(in.radial, in.radial)) * 0.5 * inverseSqrt(dot(gradient, gradient) + 1e-20);
    var color = textureSample(page, page_sampler, in.uv) * in.color * saturate(inside + 0.5);
    if DITHER {
        // A 4x4 Bayer pattern of less than half a step each way, so colours that can be exact still are.
        let cell = vec2u(in.position.xy);
        let mixed = cell.x ^ cell.y;
        let rank = (mixed & 1u) * 8u + (cell.y & 1u) * 4u + (mixed & 2u) + (cell.y & 2u) / 2u;
        color += vec4f(vec3f((f32(rank) - 7.5) / 17.0 / 255.0), 0.0);
    }
    if DECODE_SRGB {
        let curved = pow((color.rgb + 0.055) / 1.055, vec3f(2.4));
        return vec4f(select(curved, color.rgb / 12.92, color.rgb <= vec3f(0.04045)), color.a);
    }
    return color;
}
