//! Point queries, ray casts and shape casts.

use glam::{DMat2, DVec2};
use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::*;

use super::bodies::clamp_to_world;
use super::colliders::shapes_of;
use super::space::slot_of;
use super::with_space;
use crate::world::{NO_SLOT, ShapeDesc, Slot, World, collision};

#[derive(Clone, Copy)]
pub struct Hit {
    pub slot: Slot,
    pub point: DVec2,
    /// Points out of the surface that was hit.
    pub normal: DVec2,
    /// For a cast, the distance. For a contact, the impulse.
    pub amount: f64,
}

pub struct CastQuery {
    pub from: DVec2,
    pub to: DVec2,
    /// The shape to cast, or `None` for a ray.
    pub shape: Option<ShapeDesc>,
    /// The bits of the collision layers that count.
    pub mask: u32,
    pub ignored: Slot,
    pub sensors: bool,
}

fn run_query<T>(
    world: &mut World,
    scene: Slot,
    query: &CastQuery,
    question: impl FnOnce(&World, QueryPipeline) -> T,
) -> T {
    with_space(world, scene, |world, space| {
        let counts = |_, collider: &Collider| {
            collider.collision_groups().memberships.bits() & query.mask != 0
                && slot_of(collider) != query.ignored
                && (query.sensors || !collider.is_sensor())
        };
        let filter = QueryFilter::new().predicate(&counts);
        space.prepare_for_query();
        question(world, space.rapier.0.query_pipeline_with_filter(filter))
    })
}

/// Returns the first body that the ray or shape hits.
pub fn cast(world: &mut World, scene: Slot, query: &CastQuery) -> Option<Hit> {
    let [from, to] = [query.from, query.to].map(clamp_to_world);
    let (direction, length) = ((to - from).try_normalize().unwrap_or(DVec2::X), from.distance(to));
    run_query(world, scene, query, |world, bodies| {
        let slot = |handle: ColliderHandle| slot_of(&bodies.colliders[handle]);
        let Some(desc) = &query.shape else {
            let (handle, hit) = bodies.cast_ray_and_get_normal(&Ray::new(from, direction), length, true)?;
            return Some(Hit {
                slot: slot(handle),
                point: from + direction * hit.time_of_impact,
                normal: hit.normal,
                amount: hit.time_of_impact,
            });
        };
        let shapes = shapes_of(&collision::local_shape(world, NO_SLOT, desc)?, DMat2::IDENTITY);
        let hits = shapes.iter().filter_map(|(pose, shape)| {
            let pose = Pose::from_translation(from) * pose;
            bodies.cast_shape(&pose, direction, &**shape, ShapeCastOptions::with_max_time_of_impact(length))
        });
        let (handle, hit) = hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))?;
        Some(Hit { slot: slot(handle), point: hit.witness1, normal: hit.normal1, amount: hit.time_of_impact })
    })
}

pub fn bodies_at(world: &mut World, scene: Slot, query: &CastQuery) -> Vec<Slot> {
    let point = clamp_to_world(query.from);
    let mut slots = run_query(world, scene, query, |_, bodies| {
        Vec::from_iter(bodies.intersect_point(point).map(|(_, collider)| slot_of(collider)))
    });
    slots.sort_unstable();
    slots.dedup();
    slots
}
