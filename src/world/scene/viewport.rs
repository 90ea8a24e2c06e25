//! The scaling rules: where a view of one size goes in a window of another.

use glam::{DVec2, UVec2};

use crate::files::{Scaling, Settings};

/// The game's design resolution, and the rule for scaling it to a window of another size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub size: DVec2,
    pub scaling: Scaling,
}

impl From<&Settings> for View {
    fn from(settings: &Settings) -> Self {
        Self { size: UVec2::new(settings.width, settings.height).as_dvec2(), scaling: settings.scaling }
    }
}

/// The target of drawing: a window's client area, or an off-screen image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    /// In physical pixels.
    pub size: UVec2,
    /// The scale factor: physical pixels per logical pixel.
    pub density: f64,
    /// How many pixels a notch or a system bar takes from the left, the top, the right and the bottom.
    pub insets: [u32; 4],
}

impl Surface {
    pub fn new(size: UVec2, density: f64) -> Self {
        Self { size, density, insets: [0; 4] }
    }

    pub fn showing(view: View) -> Self {
        Self::new(view.size.as_uvec2(), 1.0)
    }

    /// The part that nothing covers. It has at least one pixel.
    pub fn safe_area(self) -> Area {
        let [left, top, right, bottom] = self.insets;
        let low = UVec2::new(left, top).min(self.size.saturating_sub(UVec2::ONE));
        let high = self.size.saturating_sub(UVec2::new(right, bottom)).max(low + 1);
        Area { low: low.as_dvec2(), high: high.as_dvec2() }
    }
}

/// An axis-aligned rectangle, in the surface's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub low: DVec2,
    pub high: DVec2,
}

impl Area {
    pub fn of(size: UVec2) -> Self {
        Self { low: DVec2::ZERO, high: size.as_dvec2() }
    }

    pub fn size(self) -> DVec2 {
        self.high - self.low
    }

    /// The intersection. If the two are disjoint it is empty, never inverted.
    pub fn within(self, other: Self) -> Self {
        Self { low: self.low.clamp(other.low, other.high), high: self.high.clamp(other.low, other.high) }
    }

    /// The smallest rectangle that contains both.
    pub fn around(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn moved(self, offset: DVec2) -> Self {
        Self { low: self.low + offset, high: self.high + offset }
    }

    pub fn contains_point(self, point: DVec2) -> bool {
        point.cmpge(self.low).all() && point.cmplt(self.high).all()
    }

    /// A part given as fractions (left, top, width, height), on whole pixels so that neighbours meet exactly.
    pub fn part(self, [left, top, width, height]: [f64; 4]) -> Self {
        let at = |x, y| (self.low + self.size() * DVec2::new(x, y)).round();
        Self { low: at(left, top), high: at(left + width, top + height) }
    }
}

/// Where a view lies on a surface.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// In the game's units; it differs from the view's under `expand` and `none`.
    pub size: DVec2,
    pub scale: DVec2,
    pub corner: DVec2,
    /// Its visible part.
    pub clip: Area,
}

impl View {
    pub fn place(self, room: Area, density: f64) -> Placement {
        let space = room.size().max(DVec2::ONE);
        let ratio = space / self.size;
        let fit = ratio.min_element();
        let scale = match self.scaling {
            Scaling::Fit | Scaling::Expand => DVec2::splat(fit),
            Scaling::Fill => DVec2::splat(ratio.max_element()),
            Scaling::Stretch => ratio,
            Scaling::Integer => DVec2::splat(if fit < 1.0 { fit } else { fit.floor() }),
            Scaling::None => DVec2::splat(density),
        };
        if matches!(self.scaling, Scaling::Expand | Scaling::None) {
            return Placement::filling(room, scale);
        }
        // Whole pixels, so that the edges of the view are sharp.
        let covered = (self.size * scale).round().max(DVec2::ONE);
        let corner = room.low + ((space - covered) / 2.0).floor();
        let clip = Area { low: corner, high: corner + covered }.within(room);
        Placement { size: self.size, scale: covered / self.size, corner, clip }
    }
}

impl Placement {
    /// A placement whose size is whatever fills `room` at `scale`.
    pub fn filling(room: Area, scale: DVec2) -> Self {
        Self { size: room.size().max(DVec2::ONE) / scale, scale, corner: room.low, clip: room }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn each_rule_places_a_view_in_a_wider_window() {
        let view = dvec2(100.0, 100.0);
        let expected = [
            (Scaling::Fit, view, dvec2(2.5, 2.5), dvec2(75.0, 0.0)),
            (Scaling::Fill, view, dvec2(4.0, 4.0), dvec2(0.0, -75.0)),
            (Scaling::Stretch, view, dvec2(4.0, 2.5), DVec2::ZERO),
            (Scaling::Expand, dvec2(160.0, 100.0), dvec2(2.5, 2.5), DVec2::ZERO),
            (Scaling::Integer, view, dvec2(2.0, 2.0), dvec2(100.0, 25.0)),
            (Scaling::None, dvec2(320.0, 200.0), dvec2(1.25, 1.25), DVec2::ZERO),
        ];
        for (scaling, size, scale, corner) in expected {
            let room = Area { low: DVec2::ZERO, high: dvec2(400.0, 250.0) };
            let placed = View { size: view, scaling }.place(room, 1.25);
            assert_eq!((placed.size, placed.scale, placed.corner), (size, scale, corner), "{scaling:?}");
        }
    }
}
