fn effect(pixel: Pixel) -> vec4f {
    return vec4f(1.0, 1.0, 0.0, 1.0);
}
