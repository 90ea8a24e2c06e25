//! Images that scripts paint on. Their pixels are game state, and are uploaded to the atlas when a frame is drawn.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use resvg::tiny_skia::{self as skia, ColorU8, Pixmap};

use crate::world::assets::AssetTable;
use crate::world::{Fit, Primitive, Region, ShapeStyle};

/// A limit in pixels, because the cost of rasterising a path grows with its self-intersections.
const LONGEST_PATH: f32 = 500_000.0;

#[derive(Clone)]
pub struct PaintedImage {
    pixels: Arc<Pixmap>,
    is_in_atlas: bool,
    /// Whether shapes are anti-aliased.
    pub is_smooth: bool,
}

impl PaintedImage {
    fn edit(&mut self) -> &mut Pixmap {
        self.is_in_atlas = false;
        Arc::make_mut(&mut self.pixels)
    }

    /// RGBA with premultiplied alpha.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.data()
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        let (at, size) = (UVec2::try_from(at).ok()?, UVec2::new(self.pixels.width(), self.pixels.height()));
        at.cmplt(size).all().then(|| (at.y * size.x + at.x) as usize)
    }

    /// Transparent outside the image.
    pub fn pixel(&self, at: IVec2) -> u32 {
        let color = self.index(at).map(|index| self.pixels.pixels()[index].demultiply());
        color.map_or(0, |color| u32::from_le_bytes([color.red(), color.green(), color.blue(), color.alpha()]))
    }

    pub fn set_pixel(&mut self, at: IVec2, color: u32) {
        let [red, green, blue, alpha] = color.to_le_bytes();
        if let Some(index) = self.index(at) {
            self.edit().pixels_mut()[index] = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        }
    }

    pub fn clear(&mut self, color: u32) {
        let [red, green, blue, alpha] = color.to_le_bytes();
        self.edit().fill(skia::Color::from_rgba8(red, green, blue, alpha));
    }

    /// A three-way merge: copies from `new` each pixel in which it differs from `old`. Both are results of `bytes`.
    pub fn merge(&mut self, old: &[u8], new: &[u8]) {
        let own = self.edit().data_mut().as_chunks_mut::<4>().0;
        for (index, (own, new)) in own.iter_mut().zip(new.as_chunks().0).enumerate() {
            if old.as_chunks().0.get(index) != Some(new) {
                *own = *new;
            }
        }
    }

    pub fn primitive(
        &mut self,
        Primitive { centre, half, radius, line }: Primitive,
        color: u32,
        erases: bool,
    ) {
        let (low, high) = (centre - half, centre + half);
        let path = match skia::Rect::from_ltrb(low.x, low.y, high.x, high.y) {
            Some(bounds) if radius < 0.0 => skia::PathBuilder::from_oval(bounds),
            _ => {
                let corners = [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)];
                path_of(
                    &corners,
                    &ShapeStyle { closed: true, corner_radius: radius, ..ShapeStyle::default() },
                )
            }
        };
        self.rasterise(path, line, color, erases);
    }

    pub fn path(
        &mut self,
        points: &[Vec2],
        style: &ShapeStyle,
        color: u32,
        erases: bool,
    ) -> Result<(), String> {
        let longest = (self.pixels.width() + self.pixels.height()) as f32;
        let length: f32 = points.array_windows().map(|[a, b]| a.distance(*b).min(longest)).sum();
        if length > LONGEST_PATH {
            return Err(format!(
                "it is {length:.0} pixels long, and one that is painted may be {LONGEST_PATH}; paint it in parts"
            ));
        }
        self.rasterise(
            path_of(points, style),
            if style.filled { 0.0 } else { style.thickness },
            color,
            erases,
        );
        Ok(())
    }

    fn rasterise(&mut self, path: Option<skia::Path>, line: f32, color: u32, erases: bool) {
        let (Some(path), [red, green, blue, alpha]) = (path, color.to_le_bytes()) else { return };
        let blend_mode = if erases { skia::BlendMode::DestinationOut } else { skia::BlendMode::SourceOver };
        let mut paint = skia::Paint { blend_mode, anti_alias: self.is_smooth, ..skia::Paint::default() };
        paint.set_color_rgba8(red, green, blue, alpha);
        let (stroke, as_is) =
            (skia::Stroke { width: line, ..skia::Stroke::default() }, skia::Transform::identity());
        match line > 0.0 {
            true => self.edit().stroke_path(&path, &paint, &stroke, as_is, None),
            false => self.edit().fill_path(&path, &paint, skia::FillRule::EvenOdd, as_is, None),
        }
    }
}

fn path_of(points: &[Vec2], style: &ShapeStyle) -> Option<skia::Path> {
    let (mut path, points) = (skia::PathBuilder::new(), style.rounded(points));
    path.move_to(points.first()?.x, points.first()?.y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
    if style.closed {
        path.close();
    }
    path.finish()
}

impl AssetTable {
    pub fn painted(&mut self, image: u32) -> &mut PaintedImage {
        let size = self.size(image).as_uvec2().max(UVec2::ONE);
        self.painted.entry(image).or_insert_with(|| {
            let pixels = Arc::new(Pixmap::new(size.x, size.y).expect("an image's size is within limits"));
            PaintedImage { pixels, is_in_atlas: true, is_smooth: true }
        })
    }

    /// Does nothing unless the two images have the same size.
    pub fn copy_pixels(&mut self, from: u32, to: u32) {
        let copy = self.painted.get(&from).filter(|_| self.size(from) == self.size(to)).cloned();
        self.painted.extend(copy.map(|copy| (to, copy)));
    }

    /// Calls `upload` for each image that was painted on since the last call.
    pub fn upload_dirty(&mut self, mut upload: impl FnMut(Region, &[u8], Fit)) {
        for (&image, painted) in self.painted.iter_mut().filter(|(_, painted)| !painted.is_in_atlas) {
            let entry = self.entries[image as usize];
            upload(self.regions[entry.first_region as usize], painted.pixels.data(), entry.desc.fit);
            painted.is_in_atlas = true;
        }
    }
}
