//! The shapes that scripts give hit boxes and bodies.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, dvec2};
use serde::Deserialize;

use super::{Kind, NO_SLOT, Slot, World};

/// Where corners have to stand in for a curve.
const CORNERS_IN_A_CIRCLE: usize = 24;

/// What a script leaves out follows the entity.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Form {
    shape: Option<FormKind>,
    x: Option<f64>,
    y: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    points: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum FormKind {
    Box,
    Circle,
    Capsule,
    Polygon,
    Chain,
}

/// A form with nothing left out, in an entity's own space.
pub(super) enum Part {
    Box { centre: DVec2, half: DVec2 },
    Circle { centre: DVec2, radius: f64 },
    Capsule { ends: [DVec2; 2], radius: f64 },
    Polygon(Vec<DVec2>),
    Chain(Vec<DVec2>),
}

impl World {
    /// Nothing for what takes up no room. With no slot, the form stands alone.
    pub(super) fn part(&self, slot: Slot, form: &Form) -> Option<Part> {
        let (corner, size) = if slot == NO_SLOT { Default::default() } else { self.local_box(slot) };
        let half = dvec2(form.width.unwrap_or(size.x), form.height.unwrap_or(size.y)).abs() / 2.0;
        let (offset, radius) = (dvec2(form.x.unwrap_or(0.0), form.y.unwrap_or(0.0)), half.min_element());
        let centre = corner + size / 2.0 + offset;
        let points = || {
            let own = self.outlines.get(&slot).filter(|_| form.points.is_empty());
            let way_back = own
                .filter(|own| self.kind(slot) == Kind::Line && own.style.closed)
                .and_then(|own| own.points.first());
            let own = own.iter().flat_map(|own| &own.points).chain(way_back).copied();
            let points: Vec<DVec2> =
                own.chain(form.points.iter().copied().map(DVec2::from)).map(|point| point + offset).collect();
            (points.len() > 1).then_some(points)
        };
        let by_kind = match self.kind(slot) {
            Kind::Circle => FormKind::Circle,
            Kind::Polygon => FormKind::Polygon,
            Kind::Line => FormKind::Chain,
            _ => FormKind::Box,
        };
        match form.shape.unwrap_or(by_kind) {
            FormKind::Polygon => points().map(Part::Polygon),
            FormKind::Chain => points().map(Part::Chain),
            _ if radius == 0.0 => None,
            FormKind::Box => Some(Part::Box { centre, half }),
            FormKind::Circle => Some(Part::Circle { centre, radius }),
            FormKind::Capsule => {
                Some(Part::Capsule { ends: [centre - (half - radius), centre + (half - radius)], radius })
            }
        }
    }
}

impl Part {
    pub fn corners(&self) -> Vec<DVec2> {
        let around = |index: usize| DVec2::from_angle(index as f64 * TAU / CORNERS_IN_A_CIRCLE as f64);
        match self {
            Self::Box { centre, half } => box_corners(*centre, *half).into(),
            Self::Circle { centre, radius } => {
                (0..CORNERS_IN_A_CIRCLE).map(|index| centre + around(index) * radius).collect()
            }
            Self::Capsule { ends: [a, b], radius } => {
                let across = (b - a).try_normalize().unwrap_or(DVec2::X).perp() * radius;
                let arc = |end: DVec2, turn: f64| {
                    (0..=CORNERS_IN_A_CIRCLE / 2)
                        .map(move |index| end + DVec2::from_angle(turn).rotate(around(index).rotate(across)))
                };
                arc(*a, 0.0).chain(arc(*b, PI)).collect()
            }
            Self::Polygon(points) | Self::Chain(points) => points.clone(),
        }
    }
}

pub(super) fn box_corners(centre: DVec2, half: DVec2) -> [DVec2; 4] {
    [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)]
        .map(|corner| centre + half * corner)
}
