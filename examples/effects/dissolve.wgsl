// Burns the picture away as `amount` goes from 0 to 1.
struct Uniforms {
    amount: f32,
    edge: vec3f,
}

fn effect(pixel: Pixel) -> vec4f {
    let color = sample(pixel.uv);
    let at = pixel.uv * pixel.size / 9.0;
    let noise = 0.5 + 0.25 * (sin(at.x + 2.0 * sin(at.y * 0.7)) + sin(at.y * 1.3 + 2.0 * sin(at.x * 0.6)));
    let left = noise + 0.15 - uniforms.amount * 1.15;
    return vec4f(mix(uniforms.edge, color.rgb, smoothstep(0.05, 0.15, left)), color.a * smoothstep(0.0, 0.03, left));
}
