// Draws a line around the picture. It reaches outside the frame, so load it with a margin.
struct Uniforms {
    width: f32,
    color: vec3f,
}

fn effect(pixel: Pixel) -> vec4f {
    var around = 0.0;
    for (var way = 0; way < 24; way++) {
        let angle = radians(f32(way) * 15.0);
        around = max(around, sample(pixel.uv + vec2f(cos(angle), sin(angle)) * uniforms.width / pixel.size).a);
    }
    let color = sample(pixel.uv);
    return vec4f(mix(uniforms.color, color.rgb, color.a), max(color.a, around));
}
