// Whitens a creature that has been hit.
struct Uniforms {
    flash: f32,
}

fn effect(pixel: Pixel) -> vec4f {
    let color = sample(pixel.uv);
    return vec4f(mix(color.rgb, vec3f(1.0), uniforms.flash), color.a);
}
