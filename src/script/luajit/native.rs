//! The calls that Lua makes as `native.NAME`. calls.rs says how they reach Rust.
//!
//! Unlike mlua's functions they compile into traces, where they cost a few nanoseconds. They take and return only
//! numbers, booleans and pointers, and can neither call back into Lua nor raise an error, so the prelude checks every
//! argument first. A panic is caught, and raised as a Lua error.

use std::rc::Rc;

use glam::{DAffine2, DVec2, dvec2, vec2};
use mlua::{Lua, Table};

use super::calls::{self, STACK_BUDGET};
use crate::script::Shared;
use crate::world::brush::commands;
use crate::world::collision::Found;
use crate::world::kinds::{particles, sprite, text, tilemap};
use crate::world::paths::FlowField;
use crate::world::random::RandomStreams;
use crate::world::scene::hit_test;
use crate::world::{
    Blend, CHUNK, CastQuery, Change, DrawCommand, Ease, Kind, NO_SLOT, Observer, Primitive, Queue, ShapeDesc,
    ShapeKind, Slot, UpdatePhase, collision, physics, runs,
};

/// Turns each `fn name(arguments) -> result { body }` into a function and an entry in `exported`.
macro_rules! natives {
    ($shared:ident, $world:ident; $($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            #[allow(clippy::too_many_arguments, clippy::unused_unit, reason = "the FFI passes only numbers")]
            fn $name($shared: &Shared, $($argument: $type),*) -> $result {
                #[allow(unused_variables, reason = "a few calls have no use for the world")]
                let $world = &mut *$shared.world.borrow_mut();
                $body
            }
        )*

        fn exported() -> Vec<calls::Export> {
            vec![$(calls::export!($name($($argument: $type),*) -> $result)),*]
        }
    };
}

fn seed_from(number: f64) -> u64 {
    if number.fract() == 0.0 { number as i64 as u64 } else { number.to_bits() }
}

natives! { shared, world;
    fn column(index: u32) -> *mut f64 { world.columns.column_ptr(index as usize) }
    fn dirty_bits(field: u32) -> *mut u8 { world.columns.dirty_bits_ptr().wrapping_add(field as usize * world.columns.capacity() / CHUNK) }
    fn flags() -> *const u16 { world.tree.flags_ptr() }
    fn release_memory() -> () { calls::release_memory() }
    fn grow() -> bool { world.grow() }
    fn spawn(kind: u32) -> Slot { world.spawn(Kind::ALL[kind as usize]).unwrap_or(NO_SLOT) }

    fn kind(slot: Slot) -> u32 { world.kind(slot) as u32 }
    fn set_flag(slot: Slot, bits: u32, on: bool) -> () { world.tree.set_flag(slot, bits as u16, on) }
    fn blend(slot: Slot) -> u32 { world.blend(slot) as u32 }
    fn set_blend(slot: Slot, blend: u32) -> () { world.set_blend(slot, Blend::NAMED[blend as usize].1) }
    fn asset(slot: Slot) -> u32 { world.asset(slot) }
    fn set_asset(slot: Slot, image: u32) -> () { world.set_asset(slot, image, &mut *shared.assets.borrow_mut()) }
    fn has_render_flag(slot: Slot, bits: u32) -> bool { world.has_render_flag(slot, bits as u16) }
    fn set_render_flag(slot: Slot, bits: u32, on: bool) -> () { world.set_render_flag(slot, bits as u16, on) }
    fn set_scroll(slot: Slot, x: f64, y: f64) -> () { sprite::set_scroll(world, slot, dvec2(x, y)) }
    fn set_string(slot: Slot, bytes: *const u8, length: u32) -> bool {
        // SAFETY: graphics/text.lua passes a string and its length.
        let string = String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(bytes, length as usize) });
        text::set_string(world, slot, &string, &mut *shared.assets.borrow_mut())
    }
    fn text_length(slot: Slot) -> u32 { text::text_length(world, slot) as u32 }
    fn changed_fields(slot: Slot) -> u32 { world.columns.changed_fields(slot) }
    fn has_own_size(slot: Slot, axis: u32) -> bool { world.has_own_size(slot, axis as usize) }
    fn natural_size(slot: Slot, axis: u32) -> f64 { world.natural_size(slot)[axis as usize] }
    fn keep_size(slot: Slot, axis: u32) -> () { world.keep_size(slot, axis as usize) }
    fn drop_own_size(slot: Slot, axis: u32) -> () {
        world.drop_own_size(slot, axis as usize, &mut *shared.assets.borrow_mut())
    }

    fn add(parent: Slot, child: Slot) -> bool { world.tree.add(parent, child).is_ok() }
    fn detach(slot: Slot) -> () { world.tree.detach(slot) }
    fn destroy(slot: Slot) -> () { world.tree.destroy(slot) }
    fn destroyed_count() -> u32 { world.tree.destroyed().len() as u32 }
    fn destroyed(index: u32) -> Slot { world.tree.destroyed()[index as usize] }
    fn release_destroyed(spared: u32) -> () { world.release_destroyed(spared as usize) }
    fn parent(slot: Slot) -> Slot { world.tree.parent(slot) }
    fn first_child(slot: Slot) -> Slot { world.tree.first_child(slot) }
    fn next_sibling(slot: Slot) -> Slot { world.tree.next_sibling(slot) }
    fn child_count(slot: Slot) -> u32 { world.tree.child_count(slot) }
    /// The entity that follows `slot` in a depth-first walk of `root`.
    fn after(slot: Slot, root: Slot) -> Slot { world.tree.after(slot, root, true) }

    fn init_layer(layer: Slot, camera: Slot) -> () { world.init_layer(layer, camera) }
    fn set_background(slot: Slot, red: f64, green: f64, blue: f64) -> () { world.set_background(slot, [red, green, blue]) }
    fn set_shake(layer: Slot, x: f64, y: f64) -> () { world.set_shake(layer, dvec2(x, y)) }
    fn set_transition_progress(progress: f64) -> () { world.set_transition_progress(progress) }
    fn layer_of(slot: Slot) -> Slot { world.layer_of(slot).unwrap_or(NO_SLOT) }
    fn scene_of(slot: Slot) -> Slot { world.scene_of(slot) }

    /// A call that yields a point returns its x. This returns the y of the latest one.
    fn result_y() -> f64 { shared.result_y.get() }
    fn to_scene(slot: Slot, x: f64, y: f64) -> f64 { return_point(shared, world.to_scene(slot, dvec2(x, y))) }
    fn to_local(slot: Slot, x: f64, y: f64) -> f64 { return_point(shared, world.to_local(slot, dvec2(x, y))) }
    fn convert(layer: Slot, x: f64, y: f64, to_surface: bool, back: bool) -> f64 {
        return_point(shared, world.convert(layer, dvec2(x, y), to_surface, back))
    }
    fn contains(slot: Slot, x: f64, y: f64) -> bool { collision::contains(world, slot, dvec2(x, y)) }
    fn collides(a: Slot, b: Slot) -> bool { collision::collides(world, a, b) }

    /// These return how many members they found. `found` then has two numbers for each: an amount, and the slot.
    fn find_in(group: Slot, x: f64, y: f64, width: f64, height: f64) -> u32 {
        find(shared, |found| collision::members_in(world, group, dvec2(x, y), dvec2(width, height), found))
    }
    fn find_near(group: Slot, x: f64, y: f64, radius: f64) -> u32 {
        find(shared, |found| collision::members_near(world, group, dvec2(x, y), radius, found))
    }
    fn find_along(group: Slot, x: f64, y: f64, to_x: f64, to_y: f64) -> u32 {
        find(shared, |found| collision::members_along(world, group, dvec2(x, y), dvec2(to_x, to_y), found))
    }
    fn bodies_at(scene: Slot, x: f64, y: f64, mask: f64, ignored: Slot, sensors: bool) -> u32 {
        let query = CastQuery { from: dvec2(x, y), to: dvec2(x, y), shape: None, mask: mask as u32, ignored, sensors };
        let slots = physics::bodies_at(world, scene, &query);
        find(shared, |found| *found = slots.into_iter().map(|slot| Found { amount: 0.0, slot: slot.into() }).collect())
    }
    /// Valid until the next search.
    fn found() -> *mut f64 { shared.found.borrow_mut().as_mut_ptr().cast() }
    /// The x and y of each point of the last path or field of view.
    fn points() -> *mut f64 { shared.points.borrow_mut().as_mut_ptr().cast() }
    /// Returns the slot that was hit, or 0. `last_hit` then has the point, the normal and the distance.
    fn cast_ray(scene: Slot, x: f64, y: f64, to_x: f64, to_y: f64, mask: f64, ignored: Slot, sensors: bool) -> Slot {
        let query = CastQuery { from: dvec2(x, y), to: dvec2(to_x, to_y), shape: None, mask: mask as u32, ignored, sensors };
        shared.keep_hit(physics::cast(world, scene, &query))
    }
    /// The same for a box, a circle or a capsule, which `shape` numbers in that order.
    fn cast_sized(
        shape: u32, offset_x: f64, offset_y: f64, width: f64, height: f64,
        scene: Slot, x: f64, y: f64, to_x: f64, to_y: f64, mask: f64, ignored: Slot, sensors: bool
    ) -> Slot {
        let kind = [ShapeKind::Box, ShapeKind::Circle, ShapeKind::Capsule][shape as usize];
        let shape = Some(ShapeDesc::sized(kind, dvec2(offset_x, offset_y), dvec2(width, height)));
        let query = CastQuery { from: dvec2(x, y), to: dvec2(to_x, to_y), shape, mask: mask as u32, ignored, sensors };
        shared.keep_hit(physics::cast(world, scene, &query))
    }
    fn last_hit() -> *mut f64 { shared.last_hit.as_ptr().cast() }
    fn set_pointer_events(slot: Slot, events: u32, on: bool) -> () { hit_test::set_pointer_events(world, slot, events, on) }

    fn watch_layout(slot: Slot) -> () {
        world.observe(Observer::Layout);
        world.watch(Observer::Layout, slot);
    }
    /// Has an entity and its descendants laid out again.
    fn change_layout(slot: Slot) -> () { world.tree.log(slot, Change::Inherited) }
    fn collect_changes() -> () { world.collect_changes() }
    /// Returns how many watched entities have changed since the last call. `layout_changes` then has their slots.
    fn take_layout_changes() -> u32 {
        world.collect_changes();
        world.take_changes(Observer::Layout, &mut shared.layout_changes.borrow_mut());
        shared.layout_changes.borrow().len() as u32
    }
    fn layout_changes() -> *const u32 { shared.layout_changes.borrow().as_ptr() }

    fn set_time_scale(slot: Slot, scale: f64) -> () { world.set_time_scale(slot, scale) }
    /// With those of its ancestors, as it was when the tick began.
    fn time_scale(slot: Slot) -> f64 { world.time_scales.of(slot) }
    fn has_time_scales() -> bool { !world.time_scales.by_slot().is_empty() }
    /// The same by slot, for the entities in the update order.
    fn time_scales() -> *const f64 { world.time_scales.by_slot().as_ptr() }
    fn set_update_group(slot: Slot, phase: u32, group: u32) -> () {
        world.set_update_group(slot, update_phase(phase), group)
    }
    fn update_slots(phase: u32) -> *const u32 { world.update_order(update_phase(phase)).0.as_ptr() }
    fn update_batches(phase: u32) -> *const u32 { world.update_order(update_phase(phase)).1.as_ptr().cast() }
    fn update_batch_count(phase: u32) -> u32 { world.update_order(update_phase(phase)).1.len() as u32 }

    fn start_modifier(slot: Slot, queue: u32, buffer: *mut f64, length: u32, has_callbacks: bool) -> f64 {
        // SAFETY: entity/runs.lua passes its own buffer, of which it has just filled `length` numbers.
        let numbers = unsafe { std::slice::from_raw_parts(buffer, length as usize) };
        runs::start_modifier(world, slot, Queue::NAMED[queue as usize].1, numbers, has_callbacks).unwrap_or(0) as f64
    }
    fn revise_run(id: f64, buffer: *mut f64, length: u32, has_callbacks: bool) -> () {
        // SAFETY: as for `start_modifier`.
        runs::revise_run(world, id as u64, unsafe { std::slice::from_raw_parts(buffer, length as usize) }, has_callbacks);
    }
    fn restart_task(id: f64) -> () { runs::restart_task(world, id as u64) }
    fn is_run_paused(id: f64) -> bool { runs::is_run_paused(world, id as u64) }
    fn start_task(slot: Slot) -> f64 { runs::start_task(world, slot).unwrap_or(0) as f64 }
    fn is_run_over(id: f64) -> bool { runs::is_run_over(world, id as u64) }
    /// The elapsed time. `result_y` then has the length.
    fn run_times(id: f64) -> f64 { return_point(shared, runs::run_times(world, id as u64).into()) }
    fn cancel_run(id: f64) -> () { runs::cancel_run(world, id as u64) }
    fn pause_run(id: f64, paused: bool) -> () { runs::pause_run(world, id as u64, paused) }
    fn cancel_queue(slot: Slot, queue: u32) -> () { runs::cancel_queue(world, slot, Queue::NAMED[queue as usize].1) }
    fn pop_released_run() -> f64 { runs::pop_released_run(world).unwrap_or(0) as f64 }
    fn ease(index: u32, t: f64) -> f64 { Ease::from_index(index as usize).map_or(t, |ease| ease.at(t)) }

    fn cell(slot: Slot, layer: u32, x: f64, y: f64) -> f64 {
        tilemap::cell(world, slot, layer as usize, dvec2(x, y).as_ivec2()).into()
    }
    /// These return false if the map would have too many cells.
    fn fill_cells(slot: Slot, layer: u32, x: f64, y: f64, width: f64, height: f64, paint: f64) -> bool {
        tilemap::paint(world, slot, layer as usize, cell_area(x, y, width, height), |_| paint as u32)
    }
    fn write_cells(slot: Slot, layer: u32, x: f64, y: f64, width: f64, height: f64, buffer: *mut f64) -> bool {
        let area = cell_area(x, y, width, height);
        // SAFETY: graphics/map_cells.lua passes a buffer that it has made for this many cells.
        let paints = unsafe { std::slice::from_raw_parts(buffer, area.count()) };
        tilemap::paint(world, slot, layer as usize, area, |place| paints[area.index_of(place)] as u32)
    }
    fn flow_direction(bytes: *const u8, length: u32, x: f64, y: f64) -> f64 {
        // SAFETY: physics/paths.lua passes a string and its length.
        return_point(shared, FlowField::of(unsafe { std::slice::from_raw_parts(bytes, length as usize) }).direction(dvec2(x, y)))
    }
    /// -1 where there is no way.
    fn flow_distance(bytes: *const u8, length: u32, x: f64, y: f64) -> f64 {
        // SAFETY: as for `flow_direction`.
        FlowField::of(unsafe { std::slice::from_raw_parts(bytes, length as usize) }).distance(dvec2(x, y)).unwrap_or(-1.0)
    }

    fn burst(slot: Slot, count: u32) -> () { particles::burst(world, slot, count as usize) }
    fn clear_particles(slot: Slot) -> () { particles::clear_particles(world, slot) }
    fn particle_count(slot: Slot) -> u32 { particles::particle_count(world, slot) as u32 }

    fn set_space(scene: Slot, x: f64, y: f64, is_shown: bool) -> () { physics::set_space(world, scene, dvec2(x, y), is_shown) }
    fn apply_impulse(slot: Slot, x: f64, y: f64, has_point: bool, at_x: f64, at_y: f64, spin: f64, lasts: bool) -> () {
        physics::apply_impulse(world, slot, dvec2(x, y), has_point.then_some(dvec2(at_x, at_y)), spin, lasts)
    }
    /// The initial distance between a joint's ends, or -1 if it has no length.
    fn first_length(joint: Slot) -> f64 { physics::first_length(world, joint).unwrap_or(-1.0) }
    fn mass(slot: Slot) -> f64 { physics::mass(world, slot) }
    fn floor(slot: Slot) -> Slot { physics::character_state(world, slot).0 }
    fn wall(slot: Slot) -> f64 { physics::character_state(world, slot).1 }
    fn ceiling(slot: Slot) -> bool { physics::character_state(world, slot).2 }
    fn drop_through(slot: Slot) -> () { physics::drop_through(world, slot) }

    fn clear_drawing(slot: Slot) -> () { commands::clear_drawing(world, slot) }
    fn draw_primitive(slot: Slot, x: f64, y: f64, width: f64, height: f64, radius: f64, line: f64, color: f64) -> () {
        commands::push(world, slot, DrawCommand::primitive(primitive([x, y, width, height, radius, line]), color as u32))
    }
    fn draw_image(slot: Slot, image: u32, frame: u32, x: f64, y: f64, width: f64, height: f64, scale: f64, color: f64) -> () {
        let transform = DAffine2::from_cols(dvec2(width, 0.0), dvec2(0.0, height), dvec2(x, y)).as_affine2();
        commands::push(world, slot, DrawCommand::image(image, frame, transform, scale as f32, color as u32))
    }
    fn paint_primitive(image: u32, x: f64, y: f64, width: f64, height: f64, radius: f64, line: f64, color: f64, erases: bool) -> () {
        world.assets.painted(image).primitive(primitive([x, y, width, height, radius, line]), color as u32, erases)
    }
    fn pixel(image: u32, x: f64, y: f64) -> f64 { world.assets.painted(image).pixel(dvec2(x, y).floor().as_ivec2()).into() }
    fn set_pixel(image: u32, x: f64, y: f64, color: f64) -> () {
        world.assets.painted(image).set_pixel(dvec2(x, y).floor().as_ivec2(), color as u32)
    }
    fn set_smooth(image: u32, on: bool) -> () { world.assets.painted(image).is_smooth = on }
    fn clear_painting(image: u32, color: f64) -> () { world.assets.painted(image).clear(color as u32) }

    fn external_number(value: f64) -> f64 { shared.external_inputs.borrow_mut().number(value) }
    fn random() -> f64 { world.random.game.f64() }
    fn seed_random(seed: f64) -> () { world.random = RandomStreams::new(seed_from(seed)) }
    fn mod_random(id_hash: u32) -> f64 { world.random.of_mod(id_hash).f64() }
    fn seed_mod_random(id_hash: u32, seed: f64) -> () { world.random.of_mod(id_hash).seed(seed_from(seed)) }

    /// Unlike a binding, it needs no memory to be called.
    fn lift_memory_limit() -> () { _ = shared.vm.upgrade().set_memory_limit(0) }
    fn timed_out() -> bool { super::watchdog::has_timed_out() }
    fn stack_is_deep() -> bool { shared.stack_base.saturating_sub(stack_position()) > STACK_BUDGET }
}

fn find(shared: &Shared, search: impl FnOnce(&mut Vec<Found>)) -> u32 {
    let found = &mut *shared.found.borrow_mut();
    search(found);
    found.len() as u32
}

fn return_point(shared: &Shared, point: DVec2) -> f64 {
    shared.result_y.set(point.y);
    point.x
}

/// `numbers` are a box's corner and size, its corner radius and its line thickness.
fn primitive(numbers: [f64; 6]) -> Primitive {
    let [x, y, width, height, radius, line] = numbers.map(|number| number as f32);
    let half = vec2(width, height) / 2.0;
    Primitive { centre: vec2(x, y) + half, half: half.abs(), radius, line }
}

fn cell_area(x: f64, y: f64, width: f64, height: f64) -> tilemap::CellArea {
    tilemap::CellArea { corner: dvec2(x, y).as_ivec2(), size: dvec2(width, height).as_ivec2() }
}

fn update_phase(index: u32) -> UpdatePhase {
    [UpdatePhase::Update, UpdatePhase::LateUpdate][index as usize]
}

/// An address in the caller's stack frame, for measuring the stack's depth.
#[inline(always)]
pub fn stack_position() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker).addr()
}

/// The prelude's `native` module.
pub fn native_module(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<Table> {
    // The VM holds a strong reference, so the pointer is valid for as long as Lua can use it.
    lua.set_app_data(Rc::clone(shared));
    calls::module(lua, mlua::LightUserData(Rc::as_ptr(shared).cast_mut().cast()), exported())
}
