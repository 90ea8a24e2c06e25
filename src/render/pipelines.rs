//! The pipeline cache: one pipeline for each shader, blend mode and kind of target, created on first use.

use std::collections::HashMap;

use wgpu::{BlendFactor, TextureFormat};

use super::software::ShaderFeatures;
use crate::draw::Blend;
use crate::draw::{Batch, COMMON_WGSL, Frame, Instance, Shader, TRIANGLES_WGSL, Vertex};
use crate::report::say;

/// Above this many pipelines, those of effects that the frame does not use are evicted.
const MAX_CACHED_PIPELINES: usize = 128;
const NO_EFFECT: &str = "fn effect(pixel: Pixel) -> vec4f { return vec4f(); }";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetKind {
    pub format: TextureFormat,
    pub samples: u32,
    pub dithering: bool,
    pub is_opaque: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Program {
    Instances(ShaderFeatures),
    /// Instances whose blend mode reads a copy of the target.
    Backdrop {
        instancing: bool,
    },
    Triangles,
    /// Triangles whose blend mode is a step of lighting.
    Lighting,
    Effect(u64),
}

pub struct Pipelines {
    /// The plain one, one with a backdrop, and one with an effect's images.
    layouts: [wgpu::PipelineLayout; 3],
    modules: HashMap<Program, wgpu::ShaderModule>,
    by_key: HashMap<(TargetKind, Blend, Program), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        uniforms: &wgpu::BindGroupLayout,
        page: &wgpu::BindGroupLayout,
        images: &wgpu::BindGroupLayout,
    ) -> Self {
        let layouts = [None, Some(page), Some(images)].map(|third| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(uniforms), Some(page), third][..2 + usize::from(third.is_some())],
                immediate_size: 0,
            })
        });
        Self { layouts, modules: HashMap::new(), by_key: HashMap::new() }
    }

    pub fn trim(&mut self, frame: &Frame) {
        let stays = |program: &Program| match program {
            Program::Effect(id) => {
                frame.effect_uniforms.iter().any(|custom_effect| custom_effect.shader.id == *id)
            }
            _ => true,
        };
        if self.by_key.len() > MAX_CACHED_PIPELINES {
            self.by_key.retain(|(.., program), _| stays(program));
            self.modules.retain(|program, _| stays(program));
        }
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        kind: TargetKind,
        batch: &Batch,
        shader_features: ShaderFeatures,
        shader: Option<&Shader>,
    ) -> wgpu::RenderPipeline {
        let plain = match batch.blend.backdrop_index() {
            _ if matches!(batch.blend, Blend::Normals | Blend::Shadow | Blend::Light) => Program::Lighting,
            _ if batch.has_triangles => Program::Triangles,
            Some(_) => Program::Backdrop { instancing: shader_features.instancing },
            None => Program::Instances(shader_features),
        };
        let key = (kind, batch.blend, shader.map_or(plain, |shader| Program::Effect(shader.id)));
        if let Some(pipeline) = self.by_key.get(&key) {
            return pipeline.clone();
        }
        // An effect has passed naga's validation, but a driver may still reject it.
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal];
        let scopes = shader.map(|shader| (shader, filters.map(|filter| device.push_error_scope(filter))));
        let mut pipeline = self.make(device, key, shader);
        if let Some((shader, [outer, inner])) = scopes
            && let Some(error) = pollster::block_on(inner.pop()).or(pollster::block_on(outer.pop()))
        {
            say(format!(
                "warning: the graphics driver cannot run {}, so it is left out: {error}",
                shader.name
            ));
            pipeline = self.get(device, kind, batch, shader_features, None);
        }
        self.by_key.entry(key).or_insert(pipeline).clone()
    }

    fn make(
        &mut self,
        device: &wgpu::Device,
        (kind, blend, program): (TargetKind, Blend, Program),
        shader: Option<&Shader>,
    ) -> wgpu::RenderPipeline {
        // Shader features are pipeline-overridable constants, so all variants share one module.
        let source = match program {
            Program::Instances(_) => Program::Instances(ShaderFeatures::default()),
            other => other,
        };
        let module = self.modules.entry(source).or_insert_with(|| {
            let wgsl = match shader {
                Some(shader) => shader.wgsl.clone(),
                None if matches!(program, Program::Backdrop { .. }) => {
                    [COMMON_WGSL, include_str!("instances.wgsl"), include_str!("backdrop.wgsl")].concat()
                }
                None if program == Program::Triangles => [COMMON_WGSL, TRIANGLES_WGSL, NO_EFFECT].concat(),
                None if program == Program::Lighting => {
                    [COMMON_WGSL, TRIANGLES_WGSL, NO_EFFECT, include_str!("lighting.wgsl")].concat()
                }
                None => [COMMON_WGSL, include_str!("instances.wgsl")].concat(),
            };
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(wgsl.into()),
            })
        });
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Float32x2, 3 => Float32x2,
                4 => Uint16x4, 5 => Unorm8x4, 6 => Uint32,
            ],
        };
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x4, 4 => Unorm8x4, 5 => Uint32,
            ],
        };
        let switches = |ShaderFeatures { ellipses, tint, .. }| {
            let finishes = [("DECODE_SRGB", kind.format.is_srgb()), ("DITHER", kind.dithering)];
            let all = finishes.into_iter().chain([("ELLIPSES", ellipses), ("TINT", tint)]);
            Vec::from_iter(all.map(|(name, is_on)| (name, f64::from(is_on))))
        };
        let (list, strip) = (wgpu::PrimitiveTopology::TriangleList, wgpu::PrimitiveTopology::TriangleStrip);
        let quads = |instancing: bool, fragment, constants| match instancing {
            true => (instances.clone(), strip, ["vertex", fragment], constants),
            false => {
                let corners =
                    wgpu::VertexBufferLayout { step_mode: wgpu::VertexStepMode::Vertex, ..instances.clone() };
                (corners, list, ["vertex", fragment], constants)
            }
        };
        let (buffer, topology, entries, constants) = match program {
            Program::Instances(shader_features) => {
                quads(shader_features.instancing, "fragment", switches(shader_features))
            }
            Program::Backdrop { instancing } => {
                let mut constants = switches(ShaderFeatures::default());
                constants.push(("MIX", blend.backdrop_index().unwrap_or(0).into()));
                quads(instancing, "mix_with_backdrop", constants)
            }
            Program::Triangles => (vertices, list, ["ms_vertex", "ms_plain"], Vec::new()),
            Program::Lighting => {
                let fragment = match blend {
                    Blend::Normals => "ms_normals",
                    Blend::Shadow => "ms_shadow",
                    _ => "ms_light",
                };
                (vertices, list, ["ms_vertex", fragment], Vec::new())
            }
            Program::Effect(_) => (vertices, list, ["ms_vertex", "ms_shaded"], Vec::new()),
        };
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let has_images = shader.is_some_and(|shader| !shader.images.is_empty());
        let layout = if has_images { 2 } else { usize::from(matches!(program, Program::Backdrop { .. })) };
        let blend = Some(blend_state(blend, kind.is_opaque));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layouts[layout]),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(entries[0]),
                compilation_options: options.clone(),
                buffers: &[Some(buffer)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entries[1]),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: kind.format,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: wgpu::MultisampleState { count: kind.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// For premultiplied colour. An opaque target keeps its alpha, or the desktop could show through the window.
fn blend_state(blend: Blend, is_opaque: bool) -> wgpu::BlendState {
    let sum = |src_factor, dst_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    let color = match blend {
        Blend::Multiply => sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        Blend::Screen => sum(BlendFactor::One, BlendFactor::OneMinusSrc),
        Blend::Replace => sum(BlendFactor::One, BlendFactor::Zero),
        Blend::Erase => sum(BlendFactor::Zero, BlendFactor::OneMinusSrcAlpha),
        Blend::Shadow => sum(BlendFactor::One, BlendFactor::One),
        Blend::Light => sum(BlendFactor::OneMinusDstAlpha, BlendFactor::One),
        Blend::MultiplyTwice => sum(BlendFactor::Dst, BlendFactor::Src),
        _ => sum(BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
    };
    let alpha = match blend {
        Blend::Light => sum(BlendFactor::Zero, BlendFactor::Zero),
        _ if is_opaque || matches!(blend, Blend::Multiply | Blend::MultiplyTwice) => {
            sum(BlendFactor::Zero, BlendFactor::One)
        }
        _ => color,
    };
    wgpu::BlendState { color, alpha }
}
