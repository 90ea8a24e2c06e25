// Swaps red and blue.
fn effect(pixel: Pixel) -> vec4f {
    return sample(pixel.uv).bgra;
}
