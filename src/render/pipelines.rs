//! One pipeline for each blend mode and kind of target, made when first used.

use std::collections::HashMap;

use wgpu::{BlendFactor, TextureFormat};

use crate::world::{Blend, Instance};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetKind {
    pub format: TextureFormat,
    pub samples: u32,
    pub dithering: bool,
}

pub struct Pipelines {
    shader: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    made: HashMap<(TargetKind, Blend), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, frame: &wgpu::BindGroupLayout, page: &wgpu::BindGroupLayout) -> Self {
        Self {
            shader: device.create_shader_module(wgpu::include_wgsl!("shader.wgsl")),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(frame), Some(page)],
                immediate_size: 0,
            }),
            made: HashMap::new(),
        }
    }

    pub fn get(&mut self, device: &wgpu::Device, kind: TargetKind, blend: Blend) -> &wgpu::RenderPipeline {
        let TargetKind { format, samples, dithering } = kind;
        self.made.entry((kind, blend)).or_insert_with(|| {
            let instances = wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x4, 1 => Float32x4, 2 => Float32x2, 3 => Float32x2,
                    4 => Uint16x4, 5 => Unorm8x4, 6 => Uint32,
                ],
            };
            let target = wgpu::ColorTargetState {
                format,
                blend: Some(blend_state(blend)),
                write_mask: wgpu::ColorWrites::ALL,
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: Some("vertex"),
                    compilation_options: Default::default(),
                    buffers: &[Some(instances)],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: Some("fragment"),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &[
                            ("DECODE_SRGB", f64::from(format.is_srgb())),
                            ("DITHER", f64::from(dithering)),
                        ],
                        ..Default::default()
                    },
                    targets: &[Some(target)],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

/// For premultiplied colour. The target stays opaque, or a desktop could show through the window.
fn blend_state(blend: Blend) -> wgpu::BlendState {
    let sum = |src_factor, dst_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    let color = match blend {
        Blend::Alpha | Blend::Add => sum(BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        Blend::Multiply => sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        Blend::Screen => sum(BlendFactor::One, BlendFactor::OneMinusSrc),
        Blend::Replace => sum(BlendFactor::One, BlendFactor::Zero),
    };
    wgpu::BlendState { color, alpha: sum(BlendFactor::Zero, BlendFactor::One) }
}
