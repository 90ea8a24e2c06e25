//! Effects: a game's WGSL, validated with naga at load time so that the device never sees an invalid shader.

use std::sync::atomic::{AtomicU64, Ordering};

use naga::back::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, Scalar, SourceLocation, TypeInner};
use serde::Deserialize;
use serde_json::json;

use super::loading::Decoded;
use super::reader::{Reader, lossy_text_of};
use crate::draw::{COMMON_WGSL, EFFECT_IMAGES, IMAGES_WGSL, Shader, TRIANGLES_WGSL, UNIFORM_FLOATS};
use crate::system::with_stack;

const MAX_BYTES: usize = 64 << 10;
/// Shader compilers, naga and the driver's alike, recurse on each operator and bracket of a statement.
const MAX_SYMBOLS_IN_A_STATEMENT: usize = 1000;
const COMPILER_STACK: usize = 64 << 20;
/// The size of an `Image` among the uniforms.
const IMAGE_FLOATS: usize = 8;
const SIGNATURE: &str = "fn effect(pixel: Pixel) -> vec4f";

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EffectOptions {
    margin: f32,
}

pub fn decode_effect(reader: &mut Reader, name: &str, options: &EffectOptions) -> Result<Decoded, String> {
    reader.load(name, |_, bytes| {
        let own = lossy_text_of(bytes);
        let symbols = |statement: &str| statement.bytes().filter(u8::is_ascii_punctuation).count();
        if own.len() > MAX_BYTES || own.split(';').any(|statement| symbols(statement) > MAX_SYMBOLS_IN_A_STATEMENT) {
            return Err(format!("an effect may have {MAX_BYTES} bytes, and {MAX_SYMBOLS_IN_A_STATEMENT} symbols in a statement"));
        }
        let outcome = with_stack("compiler", COMPILER_STACK, || compile(&own));
        let shader = outcome.map_err(|_| "the shader compiler failed on it")??;
        let uniforms: serde_json::Map<_, _> =
            shader.uniforms.iter().map(|(name, places)| (name.clone(), places.len().into())).collect();
        let images = Vec::from_iter(shader.images.iter().map(|(name, _)| name.clone()));
        let shader = Shader { name: name.to_owned(), margin: options.margin, ..shader };
        Ok(Decoded::without_images(shader, json!({ "uniforms": uniforms, "images": images })))
    })
}

fn compile(own: &str) -> Result<Shader, String> {
    let code = without_comments(own);
    let words = Vec::from_iter(
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()),
    );
    let has_uniforms = words.array_windows().any(|pair| pair == &["struct", "Uniforms"]);
    let binding = if has_uniforms { "@group(0) @binding(1) var<uniform> uniforms: Uniforms;" } else { "" };
    let has_own_image_type =
        words.array_windows().any(|pair| matches!(pair, ["struct" | "alias" | "const" | "fn", "Image"]));
    let has_images = has_uniforms && words.contains(&"Image") && !has_own_image_type;
    // The game's source comes first, so that line numbers in errors match its file.
    let wgsl =
        [own, "\n", COMMON_WGSL, TRIANGLES_WGSL, if has_images { IMAGES_WGSL } else { "" }, binding].concat();
    let explain = |place: Option<SourceLocation>, problem: String| match place
        .and_then(|place| Some((place.line_number, own.lines().nth(place.line_number as usize - 1)?)))
    {
        Some((number, line)) => format!("line {number}: {problem}\n    {:.200}", line.trim()),
        None => format!("it must be whole, and have `{SIGNATURE}`; at its end the compiler says: {problem}"),
    };
    let module = naga::front::wgsl::parse_str(&wgsl)
        .map_err(|error| explain(error.location(&wgsl), error.message().to_owned()))?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
            let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| {
                cause.source()
            });
            let place = error
                .spans()
                .map(|(span, _)| span.location(&wgsl))
                .filter(|place| (place.offset as usize) < own.len())
                .last();
            explain(place, causes.last().map(ToString::to_string).unwrap_or_default())
        })?;
    let bound = module.global_variables.iter().filter(|(_, variable)| variable.binding.is_some()).count();
    if bound != 3 + usize::from(has_uniforms) + usize::from(has_images) * 2 * EFFECT_IMAGES
        || module.entry_points.len() != 3
        || !module.overrides.is_empty()
    {
        return Err(
            "it may declare no bindings, overrides or entry points; put its numbers and images in `struct Uniforms`"
                .to_owned(),
        );
    }
    check_on_opengl(&module, &info).map_err(|error| format!("OpenGL cannot run it ({error})"))?;
    let (images, uniforms): (Vec<_>, _) =
        uniforms_of(&module, has_images)?.into_iter().partition(|(_, places)| places.len() == IMAGE_FLOATS);
    if has_images && !(1..=EFFECT_IMAGES).contains(&images.len()) {
        return Err(format!(
            "its `struct Uniforms` may have from 1 to {EFFECT_IMAGES} images, and has {}",
            images.len()
        ));
    }
    let images = images.into_iter().map(|(name, places)| (name, places.start)).collect();
    Ok(Shader {
        id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
        name: String::new(),
        wgsl: with_whole_rows(wgsl, &module),
        uniforms,
        images,
        margin: 0.0,
    })
}

/// WebGL takes uniforms only in rows of 16 bytes. Aligning the first member rounds the struct up, and moves no member.
fn with_whole_rows(mut wgsl: String, module: &Module) -> String {
    let is_ragged = |kind: &naga::Type| {
        kind.name.as_deref() == Some("Uniforms")
            && matches!(kind.inner, TypeInner::Struct { span, .. } if span % 16 != 0)
    };
    let start = module
        .types
        .iter()
        .find(|(_, kind)| is_ragged(kind))
        .and_then(|(it, _)| module.types.get_span(it).to_range());
    if let Some(brace) = start.and_then(|span| Some(span.start + wgsl[span].find('{')?)) {
        wgsl.insert_str(brace + 1, "@align(16) ");
    }
    wgsl
}

/// Translates the effect to GLSL ES 3.0, so that one which works on its author's backend also works on OpenGL.
fn check_on_opengl(module: &Module, info: &naga::valid::ModuleInfo) -> Result<(), glsl::Error> {
    let options = glsl::Options { version: glsl::Version::new_gles(300), ..glsl::Options::default() };
    let stage = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Fragment,
        entry_point: "ms_shaded".to_owned(),
        multiview: None,
    };
    glsl::Writer::new(String::new(), module, info, &options, &stage, Default::default())?.write().map(drop)
}

/// Block comments nest in WGSL.
fn without_comments(mut source: &str) -> String {
    let (mut code, mut depth) = (String::new(), 0);
    while let Some(first) = source.chars().next() {
        let (length, kept) = match source.get(..2) {
            Some("//") if depth == 0 => (source.find('\n').unwrap_or(source.len()), ' '),
            Some("/*") => {
                depth += 1;
                (2, ' ')
            }
            Some("*/") if depth > 0 => {
                depth -= 1;
                (2, ' ')
            }
            _ => (first.len_utf8(), if depth == 0 { first } else { ' ' }),
        };
        code.push(kept);
        source = &source[length..];
    }
    code
}

/// Each member of `struct Uniforms`, with the range of floats that it occupies in the uniform block.
fn uniforms_of(module: &Module, has_images: bool) -> Result<Vec<(String, std::ops::Range<usize>)>, String> {
    let found = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some("Uniforms"));
    let Some(TypeInner::Struct { members, .. }) = found.map(|(_, kind)| &kind.inner) else {
        return Ok(Vec::new());
    };
    let place = |member: &naga::StructMember| {
        let (name, first) = (member.name.clone().unwrap_or_default(), member.offset as usize / 4);
        let count = match module.types[member.ty].inner {
            TypeInner::Scalar(Scalar::F32) => 1,
            TypeInner::Vector { size, scalar: Scalar::F32 } => size as usize,
            _ if has_images && module.types[member.ty].name.as_deref() == Some("Image") => IMAGE_FLOATS,
            _ => {
                return Err(format!("its uniform {name} must be an f32, vec2f, vec3f or vec4f, or an Image"));
            }
        };
        match first + count <= UNIFORM_FLOATS {
            true => Ok((name, first..first + count)),
            false => {
                Err(format!("its uniforms may take {} bytes, and {name} is beyond that", UNIFORM_FLOATS * 4))
            }
        }
    };
    members.iter().map(place).collect()
}
