//! The bodies that block light.

use glam::{DAffine2, DVec2};

use super::bodies::decomposed_transform;
use super::{BodySpec, BodyType};
use crate::world::collision::shapes::LocalShape;
use crate::world::{Slot, World, collision, flag};

pub struct ShadowCaster<'a> {
    pub slot: Slot,
    /// Covers its shapes, in scene space. It is empty for a body of tiles alone.
    pub bounds: (DVec2, DVec2),
    spec: &'a BodySpec,
}

/// In no order.
pub fn shadow_casters(world: &World) -> impl Iterator<Item = ShadowCaster<'_>> {
    let bodies = world.physics.bodies.iter().map(|(&slot, (_, spec))| (slot, &**spec));
    let casting = bodies.filter(|(slot, spec)| {
        spec.casts_shadow && !spec.sensor && !spec.one_way && world.tree.has(*slot, flag::ALIVE)
    });
    casting.map(|(slot, spec)| {
        let shapes = spec.shapes.iter().filter_map(|desc| collision::local_shape(world, slot, desc));
        let reach = shapes.map(|shape| match shape {
            LocalShape::Box { centre, half } => centre.length() + half.length(),
            LocalShape::Circle { centre, radius } => centre.length() + radius,
            other => other.corners().iter().map(|corner| corner.length()).fold(0.0, f64::max),
        });
        let transform = world.scene_transform(slot);
        let reach = reach.reduce(f64::max).map_or(f64::MIN, |reach| {
            reach * (transform.x_axis.length_squared() + transform.y_axis.length_squared()).sqrt()
        });
        ShadowCaster { slot, bounds: (transform.translation - reach, transform.translation + reach), spec }
    })
}

impl<'a> ShadowCaster<'a> {
    /// A tilemap's solid layers.
    pub fn tiles(&self) -> Option<&'a [String]> {
        self.spec.tiles.as_deref()
    }

    /// In scene space, each with the solid on its right. A chain's are there in both directions.
    pub fn edges(&self, world: &World) -> Vec<[DVec2; 2]> {
        let (own, mut edges) = (decomposed_transform(world, self.slot), Vec::new());
        let transform = match self.spec.body_type {
            BodyType::Character => DAffine2::from_mat2_translation(own.scale_skew, own.scene_position),
            _ => world.scene_transform(self.slot),
        };
        for shape in self.spec.shapes.iter().filter_map(|desc| collision::local_shape(world, self.slot, desc))
        {
            let mut points =
                Vec::from_iter(shape.corners().into_iter().map(|point| transform.transform_point2(point)));
            let is_chain = matches!(shape, LocalShape::Chain(_));
            points.extend(points.first().copied().filter(|_| !is_chain));
            let is_clockwise = points.array_windows().map(|[a, b]| a.perp_dot(*b)).sum::<f64>() > 0.0;
            for &[a, b] in points.array_windows() {
                edges.extend(
                    [
                        (is_chain || is_clockwise).then_some([a, b]),
                        (is_chain || !is_clockwise).then_some([b, a]),
                    ]
                    .into_iter()
                    .flatten(),
                );
            }
        }
        edges
    }
}
