// The blend modes that read the backdrop, as the W3C's Compositing and Blending defines them. This file is appended to
// instances.wgsl. It only mixes the colours: the result is then composited by ordinary alpha blending.

// The blend mode, as numbered by `Blend::backdrop_index`.
override MIX = 0u;

@group(2) @binding(0) var backdrop: texture_2d<f32>;

fn hard_light(below: vec3f, above: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - below) * (1.0 - above), 2.0 * below * above, above <= vec3f(0.5));
}

fn mixed(below: vec3f, above: vec3f) -> vec3f {
    switch MIX {
        case 0u: { return hard_light(above, below); }
        case 1u: { return min(below, above); }
        case 2u: { return max(below, above); }
        case 3u: { return min(below / max(1.0 - above, vec3f(1e-4)), vec3f(1.0)); }
        case 4u: { return 1.0 - min((1.0 - below) / max(above, vec3f(1e-4)), vec3f(1.0)); }
        case 5u: { return hard_light(below, above); }
        case 6u: {
            let lit = select(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below, below <= vec3f(0.25));
            let reach = select(lit - below, below * (1.0 - below), above <= vec3f(0.5));
            return below + (2.0 * above - 1.0) * reach;
        }
        case 7u: { return abs(below - above); }
        default: { return below + above - 2.0 * below * above; }
    }
}

@fragment
fn mix_with_backdrop(in: VertexOutput) -> @location(0) vec4f {
    let color = ms_finish(textureSample(ms_page, ms_sampler, in.uv) * in.color, in.position.xy, DITHER, DECODE_SRGB);
    let under = textureLoad(backdrop, vec2i(in.position.xy), 0);
    let above = color.rgb / max(color.a, 1e-6);
    return vec4f(mix(above, mixed(under.rgb / max(under.a, 1e-6), above), under.a) * color.a, color.a);
}
