//! Flattens one frame of an Aseprite file into a single image.
//!
//! Layers are stored as a flat list in pre-order, each with its depth. The visible cels are composited from the bottom
//! up, ordered by layer index plus z-index. If the file asks for it, a group is flattened first and blended as one
//! layer.

use std::ops::Range;

use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::image::Image;
use aseprite_loader::loader;
use glam::{IVec2, UVec2, ivec2, uvec2};
use image::RgbaImage;

use super::DAMAGED;
use super::blending::blend;
use super::document::Document;
use crate::assets::images::MAX_PIXELS;

// Layer flags.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
// Header flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;
const DEEPEST_GROUP: u16 = 100;

struct Flattener<'a> {
    document: &'a Document<'a>,
    frame: usize,
}

pub fn frame(document: &Document, frame: usize) -> Result<RgbaImage, String> {
    if document.layers.iter().any(|layer| layer.child_level > DEEPEST_GROUP) {
        return Err(format!("its groups are nested more than {DEEPEST_GROUP} deep"));
    }
    Flattener { document, frame }.layers(0..document.layers.len())
}

fn has(layer: &LayerChunk, flag: u16) -> bool {
    layer.flags.bits() & flag != 0
}

/// Decompresses `count` items of `bytes` bytes each.
fn inflate(data: &[u8], count: u64, bytes: usize) -> Result<Vec<u8>, String> {
    if count > MAX_PIXELS {
        return Err(format!("a cel or a tileset in it has more than {MAX_PIXELS} pixels"));
    }
    let mut raw = vec![0; count as usize * bytes];
    loader::decompress(data, &mut raw).map(|()| raw).map_err(|_| DAMAGED.to_owned())
}

impl Flattener<'_> {
    fn layers(&self, range: Range<usize>) -> Result<RgbaImage, String> {
        let Document { layers, header, .. } = self.document;
        let (mut order, mut index) = (Vec::new(), range.start);
        while index < range.end {
            let layer = &layers[index];
            let inside =
                layers[index + 1..range.end].iter().take_while(|next| next.child_level > layer.child_level);
            let (children, cel) =
                (index + 1..index + 1 + inside.count(), self.document.cel(self.frame, index));
            let is_shown = has(layer, VISIBLE) && !has(layer, REFERENCE);
            let is_composed = layer.layer_type == LayerType::Group && header.flags & GROUPS_ARE_COMPOSED != 0;
            let next = if is_shown && !is_composed { index + 1 } else { children.end };
            if is_shown && (is_composed || cel.is_some()) {
                let z = cel.map_or(0, |cel| isize::from(cel.z_index));
                order.push(((index as isize + z, z), index, cel.filter(|_| !is_composed), children));
            }
            index = next;
        }
        order.sort_by_key(|(rank, ..)| *rank);

        let mut picture = RgbaImage::new(header.width.into(), header.height.into());
        for (_, index, cel, children) in order {
            let layer = &layers[index];
            let (top, origin) = match cel {
                Some(cel) => self.cel(cel, layer)?,
                None => (self.layers(children)?, (0, 0)),
            };
            let has_opacity = header.flags & LAYERS_HAVE_OPACITY != 0 && !has(layer, BACKGROUND);
            let opacity = u16::from(if has_opacity { layer.opacity } else { 255 })
                * cel.map_or(255, |cel| cel.opacity.into());
            blend(header, &mut picture, (top, origin), layer.blend_mode, ((opacity + 127) / 255) as u8)?;
        }
        Ok(picture)
    }

    fn cel(&self, cel: &CelChunk, layer: &LayerChunk) -> Result<(RgbaImage, (i16, i16)), String> {
        let content = match cel.content {
            CelContent::LinkedCel { frame_position } => {
                &self.document.cel(frame_position.into(), cel.layer_index.into()).ok_or(DAMAGED)?.content
            }
            ref own => own,
        };
        match *content {
            CelContent::Image(Image { width, height, data, compressed }) => {
                let size = uvec2(width.into(), height.into());
                Ok((self.pixels(data, compressed, size, layer)?, (cel.x, cel.y)))
            }
            // aseprite-loader has the names of the two flip masks swapped.
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id: id,
                bitmask_y_flip: flip_x,
                bitmask_x_flip: flip_y,
                bitmask_diagonal_flip: diagonal,
                data,
            } => {
                let count = uvec2(width.into(), height.into());
                let cells = inflate(data, count.element_product().into(), 4)?;
                let origin = ivec2(cel.x.into(), cel.y.into());
                Ok((self.tilemap(layer, (&cells, count), origin, [id, flip_x, flip_y, diagonal])?, (0, 0)))
            }
            _ => Err(format!("its layer {:?} has a kind of cel that is not supported", layer.name)),
        }
    }

    fn pixels(
        &self,
        data: &[u8],
        is_compressed: bool,
        size: UVec2,
        layer: &LayerChunk,
    ) -> Result<RgbaImage, String> {
        let (header, palette) = (&self.document.header, &self.document.frames[self.frame].palette);
        let depth = match header.color_depth {
            ColorDepth::Rgba => 4,
            ColorDepth::Grayscale => 2,
            ColorDepth::Indexed => 1,
            ColorDepth::Unknown(bits) => return Err(format!("a depth of {bits} bits is not supported")),
        };
        let raw = if is_compressed {
            inflate(data, u64::from(size.x) * u64::from(size.y), depth)?
        } else {
            data.to_vec()
        };
        let color = |pixel: &[u8]| match *pixel {
            [index] if index == header.transparent_index && !has(layer, BACKGROUND) => [0; 4],
            [index] => palette[usize::from(index)],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
        };
        Ok(RgbaImage::from_raw(size.x, size.y, raw.chunks_exact(depth).flat_map(color).collect())
            .ok_or(DAMAGED)?)
    }

    /// Renders the part of a tilemap cel that lies on the canvas.
    fn tilemap(
        &self,
        layer: &LayerChunk,
        (cells, count): (&[u8], UVec2),
        origin: IVec2,
        [id, flip_x, flip_y, diagonal]: [u32; 4],
    ) -> Result<RgbaImage, String> {
        let set =
            self.document.tilesets.iter().find(|set| Some(set.id) == layer.tileset_index).ok_or(DAMAGED)?;
        let data = set.tiles.as_ref().map(|tiles| tiles.data).ok_or_else(|| {
            format!(
                "the tiles of its layer {:?} are in another file; convert it to a plain layer",
                layer.name
            )
        })?;
        let side = uvec2(set.width.into(), set.height.into()).max(UVec2::ONE);
        let tiles =
            self.pixels(data, true, uvec2(side.x, side.y.saturating_mul(set.number_of_tiles)), layer)?;
        let color_at = |point: IVec2| {
            let point =
                UVec2::try_from(point - origin).ok().filter(|point| (point / side).cmplt(count).all())?;
            let (place, inside) = (point / side, point % side);
            let cell = u32::from_le_bytes(cells.as_chunks().0[(place.y * count.x + place.x) as usize]);
            let inside =
                UVec2::select([cell & flip_x != 0, cell & flip_y != 0].into(), side - 1 - inside, inside);
            let inside = if cell & diagonal != 0 { uvec2(inside.y, inside.x) } else { inside };
            let row = (cell & id).checked_mul(side.y)?.checked_add(inside.y).filter(|_| inside.y < side.y)?;
            tiles.get_pixel_checked(inside.x, row).copied()
        };
        let size = self.document.size();
        Ok(RgbaImage::from_fn(size.x, size.y, |x, y| {
            color_at(uvec2(x, y).as_ivec2()).unwrap_or([0; 4].into())
        }))
    }
}
