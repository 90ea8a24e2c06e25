//! 2D physics on Rapier, in pixels with y down. Each scene has its own `Space`.
//!
//! An entity's columns are the source of truth for its body: what scripts wrote there is copied to Rapier before each
//! step, and the result is written back. A space is built lazily, in tree order, so the simulation does not depend on
//! the order in which the entities were created.

mod bodies;
mod character;
mod colliders;
mod contact_events;
mod contacts;
mod debug;
mod joints;
mod limits;
mod links;
mod mover;
mod queries;
mod seams;
mod shadow_casters;
mod space;
mod sweep;
mod swept_collider;
mod sync;
mod terrain;
mod top_down;
mod tunnelling;

pub use bodies::{apply_impulse, mass};
pub use character::{character_state, drop_through};
pub use debug::trace_shapes;
pub use limits::{LimitError, LimitKind};
pub use queries::{CastQuery, Hit, bodies_at, cast};
pub use shadow_casters::{ShadowCaster, shadow_casters};
pub use terrain::opaque_edges;

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{Observer, ShapeDesc, Slot, World, flag, render_flags};
use bodies::AppliedForce;
use character::CharacterState;
use contact_events::ContactEvents;
use joints::JointSpec;
use space::Space;

const MAX_LAYERS: usize = 32;
const GRAVITY: DVec2 = DVec2::new(0.0, 980.0);

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum BodyType {
    Dynamic,
    Kinematic,
    Fixed,
    Character,
}

#[derive(Deserialize, PartialEq)]
pub struct BodySpec {
    #[serde(rename = "type")]
    body_type: BodyType,
    shapes: Vec<ShapeDesc>,
    /// A tile map's solid layers.
    tiles: Option<Vec<String>>,
    density: f64,
    mass: Option<f64>,
    friction: f64,
    bounce: f64,
    sensor: bool,
    one_way: bool,
    layer: String,
    /// The layers that it collides with. `None` means all.
    mask: Option<Vec<String>>,
    gravity_scale: f64,
    damping: f64,
    angular_damping: f64,
    fixed_rotation: bool,
    bullet: bool,
    max_slope: f64,
    step_height: f64,
    top_down: bool,
    casts_shadow: bool,
}

/// A spec with its generation. Editing a body or joint keeps the generation; removing and adding it gives a new one.
type Versioned<T> = (u64, Arc<T>);

#[derive(Clone, Default)]
pub(super) struct Physics {
    bodies: HashMap<Slot, Versioned<BodySpec>>,
    joints: HashMap<Slot, Versioned<JointSpec>>,
    /// By scene.
    spaces: FxHashMap<Slot, Box<Space>>,
    /// By scene: the gravity, and whether debug shapes are drawn.
    settings: HashMap<Slot, (DVec2, bool)>,
    character_states: HashMap<Slot, CharacterState>,
    /// The forces applied since the last step.
    applied_forces: HashMap<Slot, AppliedForce>,
    /// The displacement of each fast body in the last tick, for swept overlap tests.
    displacements: FxHashMap<Slot, DVec2>,
    /// The names of the collision layers, indexed by bit.
    layers: Vec<String>,
    /// Scratch memory for the entities that have changed.
    changed: Vec<Slot>,
    /// Incremented whenever a body, a joint or a scene's settings change.
    version: u64,
}

impl Physics {
    pub fn forget(&mut self, slot: Slot) {
        if self.version > 0 {
            self.bodies.remove(&slot);
            self.joints.remove(&slot);
            self.spaces.remove(&slot);
            self.settings.remove(&slot);
            self.character_states.remove(&slot);
            self.applied_forces.remove(&slot);
            self.displacements.remove(&slot);
        }
    }

    fn bits_of(&self, names: Option<&[String]>) -> u32 {
        let bit =
            |name: &String| self.layers.iter().position(|known| known == name).map_or(0, |index| 1 << index);
        names.map_or(u32::MAX, |names| names.iter().map(bit).fold(0, |all, bit| all | bit))
    }

    fn gravity(&self, scene: Slot) -> DVec2 {
        self.settings.get(&scene).map_or(GRAVITY, |(gravity, _)| *gravity)
    }
}

fn replace<T>(specs: &mut HashMap<Slot, Versioned<T>>, slot: Slot, spec: Option<T>, version: u64) {
    let spec_generation = specs.remove(&slot).map_or(version, |(spec_generation, _)| spec_generation);
    specs.extend(spec.map(|spec| (slot, (spec_generation, Arc::new(spec)))));
}

fn mark_physics_changed(world: &mut World, slot: Slot) {
    world.set_render_flag(slot, render_flags::PHYSICS, true);
    world.physics.version += 1;
    world.report_change(Observer::Physics, slot);
}

pub fn set_body(world: &mut World, slot: Slot, spec: Option<BodySpec>) -> Result<(), String> {
    if world.physics.bodies.get(&slot).map(|(_, old)| &**old) == spec.as_ref() {
        return Ok(());
    }
    let layers = &mut world.physics.layers;
    for name in spec.iter().flat_map(|spec| spec.mask.iter().flatten().chain([&spec.layer])) {
        if !layers.iter().any(|known| known == name) {
            if layers.len() == MAX_LAYERS {
                return Err(format!(
                    "a game may have {MAX_LAYERS} layers of bodies, and {name:?} would be one more"
                ));
            }
            layers.push(name.to_owned());
        }
    }
    let is_simulated =
        spec.as_ref().is_some_and(|spec| matches!(spec.body_type, BodyType::Dynamic | BodyType::Character));
    world.tree.set_flag(slot, flag::SIMULATED, is_simulated);
    mark_physics_changed(world, slot);
    replace(&mut world.physics.bodies, slot, spec, world.physics.version);
    Ok(())
}

pub fn set_joint(world: &mut World, slot: Slot, spec: Option<JointSpec>) {
    if world.physics.joints.get(&slot).map(|(_, old)| &**old) != spec.as_ref() {
        mark_physics_changed(world, slot);
        replace(&mut world.physics.joints, slot, spec, world.physics.version);
    }
}

/// Sets a scene's gravity, and whether its debug shapes are drawn.
pub fn set_space(world: &mut World, scene: Slot, gravity: DVec2, is_shown: bool) {
    if (gravity, is_shown) != world.physics.settings.get(&scene).copied().unwrap_or((GRAVITY, false)) {
        mark_physics_changed(world, scene);
        world.physics.settings.insert(scene, (gravity, is_shown));
    }
}

/// The bits of the named collision layers.
pub fn layer_bits(world: &World, names: &[String]) -> u32 {
    world.physics.bits_of(Some(names))
}

/// Synchronises the bodies of a scene's space with their entities, and calls `work` with it.
fn with_space<T>(world: &mut World, scene: Slot, work: impl FnOnce(&mut World, &mut Space) -> T) -> T {
    world.observe(Observer::Physics);
    world.collect_changes();
    let mut changed = std::mem::take(&mut world.physics.changed);
    world.take_changes(Observer::Physics, &mut changed);
    world.physics.spaces.values_mut().for_each(|space| space.changed.extend(&changed));
    world.physics.changed = changed;
    let mut space = world.physics.spaces.remove(&scene).unwrap_or_else(|| {
        world.set_render_flag(scene, render_flags::PHYSICS, true);
        Box::new(Space::of(world, scene))
    });
    space.sync_bodies(world, scene);
    let result = work(world, &mut space);
    world.physics.spaces.insert(scene, space);
    result
}

/// The initial distance between the anchors of a distance, rope or spring joint.
pub fn first_length(world: &mut World, joint: Slot) -> Option<f64> {
    with_space(world, world.scene_of(joint), |world, space| {
        space.sync_joints(world);
        space.joints.iter().find(|link| link.slot == joint)?.first_length()
    })
}

/// The rest poses of a scene's joints.
pub fn rest_poses(world: &mut World, scene: Slot) -> Vec<(Slot, joints::RestPose)> {
    with_space(world, scene, |world, space| {
        space.sync_joints(world);
        space.joints.iter().filter_map(|link| Some((link.slot, link.rest_pose()?))).collect()
    })
}

fn playing_scenes(world: &World) -> Vec<Slot> {
    let has_bodies = !world.physics.bodies.is_empty();
    world
        .scenes
        .updated
        .iter()
        .copied()
        .filter(|&scene| has_bodies && world.tree.has(scene, flag::RUNNING))
        .collect()
}

/// Call before entities move. At a time scale above 1, a new kinematic body would otherwise enter the simulation
/// far from where it was spawned.
pub(super) fn admit_new_bodies(world: &mut World) {
    for scene in if world.time_scale() * world.time_scales.highest() > 1.0 {
        playing_scenes(world)
    } else {
        Vec::new()
    } {
        with_space(world, scene, |world, space| space.begin(world, scene));
    }
}

/// Steps the running scenes, and returns the contacts that `listeners` had during the tick.
pub fn step_physics(world: &mut World, mut listeners: Vec<Slot>) -> Result<Vec<(Slot, Hit)>, LimitError> {
    listeners.sort_unstable();
    let mut contact_events = ContactEvents::new(listeners);
    world.physics.displacements.clear();
    for scene in playing_scenes(world) {
        with_space(world, scene, |world, space| space.advance(world, scene, &mut contact_events))?;
    }
    world.physics.applied_forces.clear();
    Ok(contact_events.list)
}

pub(super) fn body_displacement(world: &World, slot: Slot) -> DVec2 {
    world.physics.displacements.get(&slot).copied().unwrap_or_default()
}

/// The number of colliders, counting each segment of a polyline as one.
pub fn shape_count(world: &World) -> usize {
    let colliders = world.physics.spaces.values().flat_map(|space| space.rapier.0.colliders.iter());
    colliders.map(|(_, own)| own.shape().as_polyline().map_or(1, |line| line.num_segments())).sum()
}
