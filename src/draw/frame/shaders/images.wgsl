// Added to an effect that has images among its uniforms.

struct Image {
    ms_texels: vec4f,
    size: vec2f,
    ms_index: f32,
    ms_repeats: f32,
}

@group(2) @binding(0) var ms_image_0: texture_2d<f32>;
@group(2) @binding(1) var ms_image_sampler_0: sampler;
@group(2) @binding(2) var ms_image_1: texture_2d<f32>;
@group(2) @binding(3) var ms_image_sampler_1: sampler;
@group(2) @binding(4) var ms_image_2: texture_2d<f32>;
@group(2) @binding(5) var ms_image_sampler_2: sampler;
@group(2) @binding(6) var ms_image_3: texture_2d<f32>;
@group(2) @binding(7) var ms_image_sampler_3: sampler;

// An image's colour, not premultiplied. Outside 0 to 1 it repeats, or else its edge continues.
fn sample_image(image: Image, uv: vec2f) -> vec4f {
    let inside = clamp(uv * image.size, vec2f(0.5), max(image.size - 0.5, vec2f(0.5)));
    let texel = image.ms_texels.xy + select(inside, fract(uv) * image.size, image.ms_repeats != 0.0);
    var color: vec4f;
    if image.ms_index == 0.0 {
        color = textureSampleLevel(ms_image_0, ms_image_sampler_0, texel / vec2f(textureDimensions(ms_image_0)), 0.0);
    } else if image.ms_index == 1.0 {
        color = textureSampleLevel(ms_image_1, ms_image_sampler_1, texel / vec2f(textureDimensions(ms_image_1)), 0.0);
    } else if image.ms_index == 2.0 {
        color = textureSampleLevel(ms_image_2, ms_image_sampler_2, texel / vec2f(textureDimensions(ms_image_2)), 0.0);
    } else {
        color = textureSampleLevel(ms_image_3, ms_image_sampler_3, texel / vec2f(textureDimensions(ms_image_3)), 0.0);
    }
    return vec4f(color.rgb / max(color.a, 1e-6), color.a) * f32(image.size.x > 0.0);
}
