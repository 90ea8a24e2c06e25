//! A collider's motion over one step, and the time of impact between two such motions.
//!
//! Motion is interpolated linearly between the body's poses at the start and end of the step. If rotation moves the two
//! colliders by less than a pixel, one linear shape cast along their relative displacement finds the impact. Otherwise
//! the step is sampled for the first overlap, at intervals of a quarter of their combined thickness, up to
//! `MAX_SAMPLES` of them.

use glam::DVec2;
use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::{ShapeCastHit, ShapeCastOptions, cast_shapes, contact};
use rapier2d::prelude::*;

use super::BodyType;
use super::bodies::BodyLink;
use super::space::offset_of;

/// An upper bound on how far a resting body penetrates its floor, in pixels.
pub const MAX_RESTING_DEPTH: f64 = 0.75;
const MAX_SAMPLES: f64 = 64.0;

type Placed<'a> = (&'a dyn Shape, &'a Pose);

fn cast((shape, pose): Placed, displacement: DVec2, (other, other_pose): Placed) -> Option<ShapeCastHit> {
    cast_shapes(
        pose,
        displacement,
        shape,
        other_pose,
        DVec2::ZERO,
        other,
        ShapeCastOptions::with_max_time_of_impact(1.0),
    )
    .ok()?
}

/// Whether the cast would miss if shifted sideways by `MAX_RESTING_DEPTH`, as when a sliding body meets the next floor block.
pub fn only_grazes((shape, pose): Placed, displacement: DVec2, other: Placed) -> bool {
    let sideways = displacement.normalize_or_zero().perp() * MAX_RESTING_DEPTH;
    [sideways, -sideways]
        .into_iter()
        .any(|shift| cast((shape, &(Pose::from_translation(shift) * pose)), displacement, other).is_none())
}

pub struct SweptCollider<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    pub link: &'a BodyLink,
    pub displacement: DVec2,
    /// The body's pose at the end of the step.
    end: Pose,
    /// The rotation over the step, in radians. Zero unless the body is kinematic, such as a bat or a sword.
    turn: f64,
}

/// The first contact between two moving colliders.
pub struct Impact {
    /// As a fraction of the step.
    pub time: f64,
    pub point: DVec2,
    /// Points towards the other collider.
    pub normal: DVec2,
}

impl<'a> SweptCollider<'a> {
    pub fn new(rapier: &'a PhysicsWorld, link: &'a BodyLink, handle: ColliderHandle) -> Self {
        let end = *rapier.bodies[link.handle].position();
        let turns = link.body_type() == BodyType::Kinematic && end.rotation != link.start.rotation;
        let turn = if turns { (link.start.rotation.inverse() * end.rotation).angle() } else { 0.0 };
        let displacement = end.translation - link.start.translation;
        Self { handle, collider: &rapier.colliders[handle], link, displacement, end, turn }
    }

    pub fn thickness(&self) -> f64 {
        self.collider.shape().ccd_thickness() * 2.0
    }

    /// An upper bound on the arc that rotation moves any point of the collider along.
    pub fn swing(&self) -> f64 {
        let reach = || {
            let around = self.collider.shape().compute_bounding_sphere(&offset_of(self.collider));
            around.center.length() + around.radius
        };
        if self.turn == 0.0 { 0.0 } else { self.turn.abs() * reach() }
    }

    /// Whether it moves far enough in the step to risk tunnelling.
    pub fn is_fast(&self) -> bool {
        self.displacement.length() + self.swing() > (self.thickness() / 2.0).max(1.0)
    }

    pub fn body_at(&self, time: f64) -> Pose {
        let rotation = self.end.rotation * Rotation::new(-self.turn * (1.0 - time));
        Pose::from_parts(self.end.translation - self.displacement * (1.0 - time), rotation)
    }

    fn at(&self, time: f64) -> Pose {
        self.body_at(time) * offset_of(self.collider)
    }

    pub fn bounds(&self) -> Aabb {
        let [start, end] = [0.0, 1.0].map(|time| self.collider.shape().compute_aabb(&self.at(time)));
        start.merged(&end).loosened(self.swing() / 2.0)
    }

    /// The first impact. `None` also for colliders that touch from the start, since Rapier handles those.
    pub fn first_impact(&self, other: &Self) -> Option<Impact> {
        let (own, theirs, swing) =
            (self.collider.shape(), other.collider.shape(), self.swing() + other.swing());
        if swing < 1.0 {
            let start = self.at(0.0);
            let hit = cast((own, &start), self.displacement - other.displacement, (theirs, &other.at(0.0)))?;
            let (time, normal) = (hit.time_of_impact, start.rotation * hit.normal1);
            return (time > 0.0).then(|| Impact {
                time,
                point: start * hit.witness1 + self.displacement * time,
                normal,
            });
        }
        let stride = ((self.thickness() + other.thickness()) / 4.0).max(1.0);
        let count =
            ((self.displacement.distance(other.displacement) + swing) / stride).ceil().min(MAX_SAMPLES);
        let first = (0..=count as u32).map(|sample| f64::from(sample) / count).find_map(|time| {
            let found = contact(&self.at(time), own, &other.at(time), theirs, 0.0).ok()??;
            Some(Impact { time, point: found.point1, normal: found.normal1 })
        });
        first.filter(|impact| impact.time > 0.0)
    }

    pub fn only_grazes(&self, other: &Self) -> bool {
        let (own, theirs) = (self.collider.shape(), other.collider.shape());
        self.swing() + other.swing() < 1.0
            && only_grazes(
                (own, &self.at(0.0)),
                self.displacement - other.displacement,
                (theirs, &other.at(0.0)),
            )
    }
}
