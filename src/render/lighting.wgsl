// The fragment shaders of draw/lighting. They follow triangles.wgsl, whose vertex shader they use.

const MS_HAS_NORMALS = 16u;

// A derivative along the screen's y. Dividing by that of the position makes it point down on every backend.
fn ms_gradient(value: f32, position: vec4f) -> vec2f {
    let gradient = vec2f(dpdx(value), dpdy(value) * sign(dpdy(position.y)));
    return gradient / max(length(gradient), 1e-12);
}

// Turns a normal map's normals as its image is turned and flipped on the screen.
@fragment
fn ms_normals(in: MsCorner) -> @location(0) vec4f {
    let texel = mix(in.shape.xy, in.shape.zw, in.uv);
    let right = ms_gradient(texel.x, in.position);
    let down = ms_gradient(texel.y, in.position);
    let repeats = (in.style & MS_REPEATS) != 0u;
    let read = ms_read(in.shape, select(in.uv, fract(in.uv), repeats), select(0.5, 0.0, repeats));
    let own = (read.xyz / max(read.a, 1e-6) * 255.0 - 128.0) / 127.0;
    let normal = select(vec3f(0.0, 0.0, 1.0), vec3f(right * own.x - down * own.y, own.z), (in.style & MS_HAS_NORMALS) != 0u);
    let is_inside = repeats || all(abs(in.uv - 0.5) <= vec2f(0.5001));
    return vec4f((normal * 127.0 + 128.0) / 255.0, 1.0) * read.a * in.color.a * f32(is_inside);
}

// The share of the light's disc that lies to one side of the line from `pixel` through `end`.
fn ms_share(pixel: vec2f, end: vec2f, source: f32) -> f32 {
    let offset = end - pixel;
    let aside = pixel.x * offset.y - pixel.y * offset.x;
    return smoothstep(-1.0, 1.0, aside * length(pixel) / max(-dot(pixel, offset) * source, 1e-12));
}

// `uv` is in the light's unit space, and `shape` has the edge's two ends.
@fragment
fn ms_shadow(in: MsCorner) -> @location(0) vec4f {
    let source = bitcast<f32>(in.style);
    let hidden = abs(ms_share(in.uv, in.shape.xy, source) - ms_share(in.uv, in.shape.zw, source));
    return vec4f(0.0, 0.0, 0.0, hidden * f32(dot(in.uv, in.uv) < 1.0));
}

// `shape` has half of the cone's angle, the falloff, the elevation and the intensity.
@fragment
fn ms_light(in: MsCorner) -> @location(0) vec4f {
    let squared = dot(in.uv, in.uv);
    let away = ms_gradient(in.uv.x, in.position) * in.uv.x + ms_gradient(in.uv.y, in.position) * in.uv.y;
    var amount = select(0.0, pow(max(1.0 - squared, 1e-6), in.shape.y), squared < 1.0) * in.shape.w;
    if in.shape.x < 3.14 {
        let angle = acos(clamp(in.uv.x * inverseSqrt(max(squared, 1e-12)), -1.0, 1.0));
        amount *= 1.0 - smoothstep(in.shape.x * 0.75, in.shape.x, angle);
    }
    if (in.style & MS_HAS_NORMALS) != 0u {
        // Relative to a flat surface, so that a normal map changes only what slopes.
        let normal = textureLoad(ms_page, vec2i(in.position.xy), 0).xyz * 255.0 - 128.0;
        let facing = dot(normal / max(length(normal), 1e-6), vec3f(-away / in.shape.z, 1.0));
        amount *= clamp(facing, 0.0, 2.5);
    }
    // The light map has few levels, so noise of half a level hides their bands.
    let noise = fract(dot(floor(in.position.xy), vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(in.color.rgb * amount + noise * f32(amount > 0.0) * 0.98 / 255.0, 0.0);
}
