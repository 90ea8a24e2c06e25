// Ripples the picture by `sway` pixels, and lets rays of light down through it.
struct Uniforms {
    sway: f32,
}

fn effect(pixel: Pixel) -> vec4f {
    let at = pixel.uv * pixel.size;
    let shift = vec2f(sin(at.y / 16.0 + pixel.time * 2.0), sin(at.x / 40.0 + pixel.time)) * uniforms.sway;
    let color = sample(saturate(pixel.uv + shift / pixel.size));
    let slant = at.x + at.y * 0.4;
    let rays = 0.6 + 0.25 * sin(slant / 37.0 + pixel.time * 0.7) + 0.15 * sin(slant / 17.0 - pixel.time);
    return vec4f(color.rgb + vec3f(0.1, 0.35, 0.4) * rays * pow(1.0 - pixel.uv.y, 2.0), color.a);
}
