//! Bodies, joints, hit boxes and spatial queries.

use glam::dvec2;
use mlua::function::FunctionInfo;
use mlua::{Function, Value};

use super::Bindings;
use crate::report::Fault;
use crate::script::Shared;
use crate::script::faults::overrun;
use crate::script::plain_data::from_value;
use crate::world::{CastQuery, Hit, LimitError, LimitKind, MAX_PAIRS, Slot, collision, physics};

fn numbers(Hit { slot, point, normal, amount }: Hit) -> [f64; 6] {
    [slot.into(), point.x, point.y, normal.x, normal.y, amount]
}

/// Call after work that polls the deadline. If the time ran out, this sets the timeout's message, for which `prefix_and_advice`
/// returns the `file:line: ` prefix and the advice.
fn explain_overrun(shared: &Shared, prefix_and_advice: impl FnOnce() -> (String, String)) {
    if shared.watchdog_pause.is_overdue() {
        let ((line, advice), limit) = (prefix_and_advice(), shared.settings.borrow().limits.script_time);
        shared.overrun.set(Some(Fault::new(line + &overrun("one tick", limit, &advice))));
    }
}

fn describe_limit(LimitError { place, excess, most, .. }: &LimitError) -> String {
    let too_many = format!("too many bodies lie on one another around {:.0}, {:.0}", place.x, place.y);
    match excess {
        LimitKind::Contacts => format!(
            "{too_many}: this scene may have {most} pairs that overlap. Spread them out, or give them a layer that \
             their mask leaves out"
        ),
        LimitKind::Neighbours => format!(
            "{too_many}: this scene may have {most} pairs that overlap, even of those that ignore each other. Spread \
             them out, or detach those that are not in use"
        ),
        LimitKind::Joints => format!("a body may have {most} joints, and this one has more"),
    }
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("pair_limit", MAX_PAIRS)?;
    bindings.bind("set_body", |_, shared, (slot, spec): (Slot, Value)| {
        from_value(spec).map(|spec| physics::set_body(&mut shared.world.borrow_mut(), slot, spec).err())
    })?;
    bindings.bind("set_joint", |_, shared, (slot, spec): (Slot, Value)| {
        from_value(spec).map(|spec| physics::set_joint(&mut shared.world.borrow_mut(), slot, spec))
    })?;
    bindings.bind("rest_poses", |lua, shared, scene: Slot| {
        lua.create_table_from(physics::rest_poses(&mut shared.world.borrow_mut(), scene))
    })?;
    bindings.bind("set_hit_box", |_, shared, (slot, shape): (Slot, Value)| {
        from_value(shape).map(|shape| collision::set_hit_box(&mut shared.world.borrow_mut(), slot, shape))
    })?;
    // Returns a flat list with seven numbers for each contact: the listener's slot and a hit. If a limit on pairs or
    // joints was exceeded, returns nil, the slot of a body involved, and the message.
    bindings.bind("step_physics", |_, shared, listeners: Vec<Slot>| {
        let world = &mut *shared.world.borrow_mut();
        let stepped = physics::step_physics(world, listeners);
        explain_overrun(shared, || {
            let shapes = physics::shape_count(world);
            (
                String::new(),
                format!("in the physics of {shapes} shapes. Use fewer, or a lower ms.time.scale."),
            )
        });
        Ok(match stepped {
            Ok(touches) => {
                let flat =
                    touches.into_iter().flat_map(|(own, hit)| [own.into()].into_iter().chain(numbers(hit)));
                (Some(Vec::from_iter(flat)), None, None)
            }
            Err(crowd) => (None, Some(crowd.slot), Some(describe_limit(&crowd))),
        })
    })?;
    bindings.bind("layer_bits", |_, shared, names: Vec<String>| {
        Ok(physics::layer_bits(&shared.world.borrow(), &names))
    })?;
    // Like the native `cast_ray`.
    type Cast = (Value, Slot, f64, f64, f64, f64, u32, Slot, bool);
    bindings.bind(
        "cast_shape",
        |_, shared, (shape, scene, x, y, to_x, to_y, mask, ignored, sensors): Cast| {
            let (from, to, shape) = (dvec2(x, y), dvec2(to_x, to_y), Some(from_value(shape)?));
            let query = CastQuery { from, to, shape, mask, ignored, sensors };
            Ok(shared.keep_hit(physics::cast(&mut shared.world.borrow_mut(), scene, &query)))
        },
    )?;
    bindings.bind("overlaps", |lua, shared, (first, second, handler): (Slot, Slot, Function)| {
        let pairs = collision::overlaps(&mut shared.world.borrow_mut(), first, second);
        explain_overrun(shared, || {
            let FunctionInfo { short_src, line_defined, .. } = handler.info();
            let place = short_src
                .zip(line_defined)
                .filter(|_| handler.environment().is_some_and(|own| own != lua.globals()));
            let advice =
                "in the search for this handler's overlaps. Use fewer members, or a simpler hit_box.";
            (place.map_or_else(String::new, |(path, line)| format!("{path}:{line}: ")), advice.to_owned())
        });
        Ok(pairs.map(Vec::into_flattened))
    })
}
