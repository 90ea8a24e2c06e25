//! The shapes that scripts give hit boxes and bodies.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::world::{Geometry, Kind, NO_SLOT, Slot, World};

/// The vertices in a full circle, where a polygon has to approximate a curve.
const CIRCLE_VERTICES: usize = 24;

/// A shape description from a script. Whatever it omits is taken from the entity.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct ShapeDesc {
    shape: Option<ShapeKind>,
    x: Option<f64>,
    y: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    points: Vec<[f64; 2]>,
}

impl ShapeDesc {
    /// A shape that has no points.
    pub fn sized(shape: ShapeKind, offset: DVec2, size: DVec2) -> Self {
        let [x, y, width, height] = [offset.x, offset.y, size.x, size.y].map(Some);
        Self { shape: Some(shape), x, y, width, height, points: Vec::new() }
    }
}

#[derive(Clone, Copy, Deserialize, Serialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum ShapeKind {
    Box,
    Circle,
    Capsule,
    Polygon,
    Chain,
}

impl ShapeKind {
    /// For a hit box or a body that names no shape.
    pub fn default_for(kind: Kind) -> Self {
        match kind.spec().geometry {
            Geometry::Box | Geometry::Mesh => Self::Box,
            Geometry::Ellipse => Self::Circle,
            Geometry::Polygon => Self::Polygon,
            Geometry::Polyline => Self::Chain,
        }
    }
}

/// A shape description with its defaults resolved, in the entity's local space.
pub enum LocalShape {
    Box { centre: DVec2, half: DVec2 },
    Circle { centre: DVec2, radius: f64 },
    Capsule { ends: [DVec2; 2], radius: f64 },
    Polygon(Vec<DVec2>),
    Chain(Vec<DVec2>),
}

/// `None` for a degenerate shape. With `NO_SLOT`, there is no entity to take defaults from.
pub fn local_shape(world: &World, slot: Slot, desc: &ShapeDesc) -> Option<LocalShape> {
    let (corner, size) = if slot == NO_SLOT { Default::default() } else { world.local_box(slot) };
    let half = dvec2(desc.width.unwrap_or(size.x), desc.height.unwrap_or(size.y)).abs() / 2.0;
    let (offset, radius) = (dvec2(desc.x.unwrap_or(0.0), desc.y.unwrap_or(0.0)), half.min_element());
    let centre = corner + size / 2.0 + offset;
    let points = || {
        let own = world.components.shapes.get(&slot).filter(|_| desc.points.is_empty());
        let closing_point = own
            .filter(|own| world.kind(slot).spec().geometry == Geometry::Polyline && own.style.closed)
            .and_then(|own| own.points.first());
        let own = own.iter().flat_map(|own| &own.points).chain(closing_point).copied();
        let points: Vec<DVec2> =
            own.chain(desc.points.iter().copied().map(DVec2::from)).map(|point| point + offset).collect();
        (points.len() > 1).then_some(points)
    };
    match desc.shape.unwrap_or(ShapeKind::default_for(world.kind(slot))) {
        ShapeKind::Polygon => points().map(LocalShape::Polygon),
        ShapeKind::Chain => points().map(LocalShape::Chain),
        _ if radius == 0.0 => None,
        ShapeKind::Box => Some(LocalShape::Box { centre, half }),
        ShapeKind::Circle => Some(LocalShape::Circle { centre, radius }),
        ShapeKind::Capsule => {
            Some(LocalShape::Capsule { ends: [centre - (half - radius), centre + (half - radius)], radius })
        }
    }
}

impl LocalShape {
    pub fn corners(&self) -> Vec<DVec2> {
        let around = |index: usize| DVec2::from_angle(index as f64 * TAU / CIRCLE_VERTICES as f64);
        match self {
            Self::Box { centre, half } => box_corners(*centre, *half).into(),
            Self::Circle { centre, radius } => {
                (0..CIRCLE_VERTICES).map(|index| centre + around(index) * radius).collect()
            }
            Self::Capsule { ends: [a, b], radius } => {
                let across = (b - a).try_normalize().unwrap_or(DVec2::X).perp() * radius;
                let arc = |end: DVec2, turn: f64| {
                    (0..=CIRCLE_VERTICES / 2)
                        .map(move |index| end + DVec2::from_angle(turn).rotate(around(index).rotate(across)))
                };
                arc(*a, 0.0).chain(arc(*b, PI)).collect()
            }
            Self::Polygon(points) | Self::Chain(points) => points.clone(),
        }
    }
}

pub fn box_corners(centre: DVec2, half: DVec2) -> [DVec2; 4] {
    [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)]
        .map(|corner| centre + half * corner)
}
