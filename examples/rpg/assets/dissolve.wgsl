// Whitens a monster that has been hit, and burns one away along the noise, in the palette's colours.
struct Uniforms {
    noise: Image,
    palette: Image,
    flash: f32,
    burn: f32,
}

const EDGE = 0.35;

fn effect(pixel: Pixel) -> vec4f {
    let color = sample(pixel.uv);
    let grain = sample_image(uniforms.noise, pixel.uv * pixel.size / uniforms.noise.size).r;
    let heat = (uniforms.burn * (1.0 + EDGE) - grain) / EDGE;
    let ember = sample_image(uniforms.palette, vec2f(clamp(1.0 - heat, 0.0, 0.99), 0.5)).rgb;
    let skin = mix(color.rgb, vec3f(1.0), uniforms.flash);
    return vec4f(select(skin, ember, heat > 0.0), color.a * step(heat, 1.0));
}
