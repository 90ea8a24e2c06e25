// Moves the picture by `shift` pixels, and mixes in `amount` of `color`.
struct Uniforms { amount: f32, shift: vec2f, color: vec3f }

fn effect(pixel: Pixel) -> vec4f {
    let own = sample(pixel.uv - uniforms.shift / pixel.size);
    return vec4f(mix(own.rgb, uniforms.color, uniforms.amount), own.a);
}
