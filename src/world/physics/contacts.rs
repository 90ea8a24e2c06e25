//! Rapier hooks that filter contacts: for one-way surfaces, characters, seams and needless CCD hits.

use glam::DVec2;
use rapier2d::prelude::*;

use super::seams::SeamIndex;
use super::space::{CHARACTER, ONE_WAY};
use super::swept_collider::{MAX_RESTING_DEPTH, only_grazes};

/// A one-way surface supports a body if the normal is within 60 degrees of up. This is the cosine.
const ONE_WAY_SLOPE: f64 = 0.5;

/// The state of a contact with a one-way surface, kept in the manifold's user data.
const UNDECIDED: u32 = 0;
const HELD: u32 = 1;
const PASSING: u32 = 2;

pub struct ContactHooks<'a> {
    pub seam_index: &'a SeamIndex,
    /// Whether gravity points down.
    pub has_downward_gravity: bool,
}

impl PhysicsHooks for ContactHooks<'_> {
    /// Rapier's CCD also calls this before it clamps a fast body's motion, which costs that body the rest of the step.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let body = &context.bodies[context.rigid_body1?];
        let displacement = body.next_position().translation - body.translation();
        // A dynamic body has a pending displacement only during CCD.
        let is_needless = body.is_dynamic() && displacement != DVec2::ZERO && {
            let [own, other] =
                [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
            let target = &context.bodies[context.rigid_body2?];
            let turn = (body.rotation().inverse() * body.next_position().rotation).angle();
            let swing = turn.abs() * own.shape().compute_local_bounding_sphere().radius;
            // Rapier would treat a moving target as already at its destination. `tunnelling.rs` handles those.
            target.next_position() != target.position()
                || (other.user_data & ONE_WAY != 0 && displacement.y < 0.0)
                || ((swing < MAX_RESTING_DEPTH || own.shape().as_ball().is_some())
                    && only_grazes(
                        (own.shape(), own.position()),
                        displacement,
                        (other.shape(), other.position()),
                    ))
        };
        (!is_needless).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [first, second] =
            [context.collider1, context.collider2].map(|handle| context.colliders[handle].user_data);
        // Orients the normal from the flagged collider to the other.
        let sign = |mark: u128| if first & mark != 0 { 1.0 } else { -1.0 };
        if (first | second) & (ONE_WAY | CHARACTER) == 0 {
            return self.seam_index.drop_contacts_at_seams(context);
        }
        let is_dynamic_body = [context.rigid_body1, context.rigid_body2]
            .into_iter()
            .flatten()
            .any(|body| context.bodies[body].is_dynamic());
        let Some(contact) = context.rigid_mut() else { return };
        let counts = if (first | second) & ONE_WAY != 0 {
            let is_on_top = -contact.normal.y * sign(ONE_WAY) >= ONE_WAY_SLOPE;
            // A body that slides in from a neighbour hits the side first, so a shallow top contact overrides `PASSING`.
            let is_shallow = contact.solver_contacts.iter().all(|point| point.dist > -MAX_RESTING_DEPTH);
            *contact.user_data = match *contact.user_data {
                _ if contact.solver_contacts.is_empty() => UNDECIDED,
                _ if is_on_top && is_shallow => HELD,
                HELD | UNDECIDED if is_on_top => HELD,
                _ => PASSING,
            };
            *contact.user_data == HELD
        } else {
            // Rapier treats a character as infinitely heavy. The controller applies its real weight to its floor.
            !(is_dynamic_body && self.has_downward_gravity && contact.normal.y * sign(CHARACTER) > 0.6)
        };
        if !counts {
            contact.solver_contacts.clear();
        }
    }
}
