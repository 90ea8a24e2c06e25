//! Converts egui's meshes into a frame's triangles, so that the renderer does not depend on egui.

use std::sync::Arc;

use egui::epaint::{ImageData, Primitive};
use egui::{ClippedPrimitive, Context, FullOutput};
use glam::UVec2;

use crate::draw::{Batch, Filter, Frame, Page, Patch, Texture, Vertex};
use crate::world::Blend;

#[derive(Default)]
pub struct Canvas {
    /// The font atlas, which is the only texture that egui uses here.
    font: Option<Arc<Page>>,
    meshes: Vec<ClippedPrimitive>,
    density: f32,
}

impl Canvas {
    pub fn take(&mut self, context: &Context, mut output: FullOutput) {
        let pair = |[x, y]: [usize; 2]| UVec2::new(x as u32, y as u32);
        for change in output.textures_delta.set.values().flatten() {
            let ImageData::Color(image) = &change.image;
            let size = pair(image.resolution());
            if change.pos.is_none() {
                self.font = Some(Arc::new(Page::new(size, Filter::Linear, Vec::new())));
            }
            if let Some(Page { patches, .. }) = self.font.as_mut().map(Arc::make_mut) {
                let corner = pair(change.pos.unwrap_or_default());
                patches.push(Patch {
                    serial: patches.len() as u64,
                    corner,
                    size,
                    pixels: image.pixels().iter().flat_map(|pixel| pixel.to_array()).collect(),
                });
            }
        }
        output.textures_delta.clear();
        (self.meshes, self.density) =
            (context.tessellate(output.shapes, output.pixels_per_point), output.pixels_per_point);
    }

    pub fn paint(&self, frame: &mut Frame) {
        let Some(font) = &self.font else { return };
        let (source, shape) =
            (Texture::Page(frame.pages.len() as u32), [0.0, 0.0, font.size.x as f32, font.size.y as f32]);
        frame.pages.push(Some(Arc::clone(font)));
        for ClippedPrimitive { clip_rect, primitive } in &self.meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let start = frame.vertices.len() as u32;
            frame.vertices.extend(mesh.indices.iter().map(|&index| {
                let corner = mesh.vertices[index as usize];
                let (position, color) = (
                    (corner.pos * self.density).into(),
                    u32::from_le_bytes(corner.color.to_srgba_unmultiplied()),
                );
                Vertex { position, position_before: position, uv: corner.uv.into(), shape, color, style: 0 }
            }));
            let clip = [clip_rect.min.x, clip_rect.min.y, clip_rect.max.x, clip_rect.max.y];
            frame.batches.push(Batch {
                range: start..frame.vertices.len() as u32,
                has_triangles: true,
                target: None,
                custom_effect: None,
                source,
                blend: Blend::Alpha,
                clips: [clip.map(|side| (side * self.density).clamp(0.0, 1e5).round() as i32); 2],
            });
        }
    }
}
