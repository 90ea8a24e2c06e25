//! Which of the contacts that rapier finds are to count.

use glam::DVec2;
use rapier2d::prelude::*;

use super::passage::{GRAZE, only_grazes};
use super::seams::Level;
use super::space::{CHARACTER, ONE_WAY};

/// A one-way surface holds up what meets it within 60 degrees of its top. This is the cosine.
const ONE_WAY_SLOPE: f64 = 0.5;

/// What a contact with a one-way surface remembers.
const UNDECIDED: u32 = 0;
const HELD: u32 = 1;
const PASSING: u32 = 2;

pub struct Contacts<'a> {
    pub level: &'a Level,
    pub has_weight: bool,
}

impl PhysicsHooks for Contacts<'_> {
    /// Rapier also asks this before it cuts a fast body's way short, which costs that body the rest of the step.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let body = &context.bodies[context.rigid_body1?];
        let way = body.next_position().translation - body.translation();
        // Only then has a dynamic body a way ahead of it.
        let is_needless = body.is_dynamic() && way != DVec2::ZERO && {
            let [own, other] =
                [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
            let target = &context.bodies[context.rigid_body2?];
            let turn = (body.rotation().inverse() * body.next_position().rotation).angle();
            let swing = turn.abs() * own.shape().compute_local_bounding_sphere().radius;
            // Rapier would take a moving target to be at its goal already. Crossings see to those.
            target.next_position() != target.position()
                || (other.user_data & ONE_WAY != 0 && way.y < 0.0)
                || ((swing < GRAZE || own.shape().as_ball().is_some())
                    && only_grazes((own.shape(), own.position()), way, (other.shape(), other.position())))
        };
        (!is_needless).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let [first, second] =
            [context.collider1, context.collider2].map(|handle| context.colliders[handle].user_data);
        // From the one that has the mark to the other.
        let sign = |mark: u128| if first & mark != 0 { 1.0 } else { -1.0 };
        if (first | second) & (ONE_WAY | CHARACTER) == 0 {
            return self.level.drop_contacts_at_seams(context);
        }
        let is_loose = [context.rigid_body1, context.rigid_body2]
            .into_iter()
            .flatten()
            .any(|body| context.bodies[body].is_dynamic());
        let Some(contact) = context.rigid_mut() else { return };
        let counts = if (first | second) & ONE_WAY != 0 {
            let is_on_top = -contact.normal.y * sign(ONE_WAY) >= ONE_WAY_SLOPE;
            // What slides in from a neighbour first meets its side.
            let is_shallow = contact.solver_contacts.iter().all(|point| point.dist > -GRAZE);
            *contact.user_data = match *contact.user_data {
                _ if contact.solver_contacts.is_empty() => UNDECIDED,
                _ if is_on_top && is_shallow => HELD,
                HELD | UNDECIDED if is_on_top => HELD,
                _ => PASSING,
            };
            *contact.user_data == HELD
        } else {
            // To rapier a character is infinitely heavy. It puts its own weight on what it stands on.
            !(is_loose && self.has_weight && contact.normal.y * sign(CHARACTER) > 0.6)
        };
        if !counts {
            contact.solver_contacts.clear();
        }
    }
}
