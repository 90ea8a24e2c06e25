//! Bodies, joints, hit boxes and the questions that scripts ask about them.

use glam::dvec2;
use mlua::{LuaSerdeExt, Value};

use super::Host;
use crate::report::Fault;
use crate::world::{Crowd, Form, Hit, MAX_PAIRS, Probe, Slot};

fn numbers(Hit { slot, point, normal, amount }: Hit) -> [f64; 6] {
    [slot.into(), point.x, point.y, normal.x, normal.y, amount]
}

pub fn install(host: &Host) -> mlua::Result<()> {
    host.table.set("pair_limit", MAX_PAIRS)?;
    host.bind("set_body", |lua, shared, (slot, spec): (Slot, Value)| {
        lua.from_value(spec).map(|spec| shared.world.borrow_mut().set_body(slot, spec).err())
    })?;
    host.bind("set_joint", |lua, shared, (slot, spec): (Slot, Value)| {
        lua.from_value(spec).map(|spec| shared.world.borrow_mut().set_joint(slot, spec))
    })?;
    host.bind("set_hit_box", |_, shared, (slot, json): (Slot, Option<String>)| {
        let form = json
            .map(|json| serde_json::from_str::<Form>(&json))
            .transpose()
            .map_err(mlua::Error::external)?;
        shared.world.borrow_mut().extra(slot).hit_box = form;
        Ok(())
    })?;
    // For each touch: the listener's slot, and then a hit. Or else a body that is one of too many, and the problem.
    host.bind("step_physics", |_, shared, listeners: Vec<Slot>| {
        let world = &mut *shared.world.borrow_mut();
        let stepped = world.step_physics(listeners, &|| shared.excuse.is_overdue());
        if shared.excuse.is_overdue() {
            shared.overrun.set(Some(Fault::new(format!(
                "one tick ran for more than {} s, and was stopped in the physics of {} bodies. Use fewer bodies or a \
                 lower ms.time.scale, or raise script_seconds under [limits] in runtime.toml",
                shared.settings.borrow().limits.script_time.as_secs_f64(),
                world.body_count()
            ))));
        }
        Ok(match stepped {
            Ok(touches) => {
                let flat = touches.into_iter().flat_map(|(own, hit)| [own.into()].into_iter().chain(numbers(hit)));
                (Some(Vec::from_iter(flat)), None, None)
            }
            Err(Crowd { slot, place, most_pairs }) => {
                let problem = format!(
                    "too many bodies lie on one another around {:.0}, {:.0}: this scene may have {most_pairs} pairs \
                     that overlap. Spread them out, or give them a layer that their mask leaves out",
                    place.x, place.y
                );
                (None, Some(slot), Some(problem))
            }
        })
    })?;
    host.bind("cast", |lua, shared, (scene, probe): (Slot, Value)| {
        lua.from_value(probe).map(|probe: Probe| shared.world.borrow_mut().cast(scene, &probe).map(numbers))
    })?;
    host.bind("bodies_at", |lua, shared, (scene, probe): (Slot, Value)| {
        lua.from_value(probe).map(|probe: Probe| shared.world.borrow_mut().bodies_at(scene, &probe))
    })?;
    host.bind("overlaps", |_, shared, (first, second): (Slot, Slot)| {
        Ok(shared.world.borrow().overlaps(first, second).map(Vec::into_flattened))
    })?;
    host.bind("members_in", |_, shared, (group, x, y, width, height): (Slot, f64, f64, f64, f64)| {
        Ok(shared.world.borrow().members_in(group, dvec2(x, y), dvec2(width, height)))
    })?;
    host.bind("members_along", |_, shared, (group, x, y, to_x, to_y): (Slot, f64, f64, f64, f64)| {
        let met: (Vec<Slot>, Vec<f64>) =
            shared.world.borrow().members_along(group, dvec2(x, y), dvec2(to_x, to_y)).into_iter().unzip();
        Ok(met)
    })
}
