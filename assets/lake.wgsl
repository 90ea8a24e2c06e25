// Turns the bottom of a picture into water that mirrors the rest. Saving this file changes the lake too.
const SHORE = 0.68;

struct Uniforms {
    ripple: f32,
}

fn effect(pixel: Pixel) -> vec4f {
    let depth = (pixel.uv.y - SHORE) / (1.0 - SHORE);
    if depth < 0.0 {
        return sample(pixel.uv);
    }
    let wave = sin(sqrt(depth) * 70.0 - pixel.time * 3.0 + sin(pixel.uv.x * 18.0 + pixel.time));
    let x = pixel.uv.x + wave * (0.2 + depth) * uniforms.ripple / pixel.size.x;
    let mirrored = sample(vec2f(clamp(x, 0.001, 0.999), SHORE * (0.999 - depth * 0.95)));
    return vec4f(mirrored.rgb * vec3f(0.65, 0.75, 0.9) + vec3f(0.01, 0.03, 0.07), 1.0);
}
