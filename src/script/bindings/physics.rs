//! Bodies, joints, hit boxes and the questions that scripts ask about them.

use glam::dvec2;
use mlua::{LuaSerdeExt, Value};

use super::Host;
use crate::world::{Form, Hit, MAX_PAIRS, Probe, Slot};

fn numbers(Hit { slot, point, normal, amount }: Hit) -> [f64; 6] {
    [slot.into(), point.x.into(), point.y.into(), normal.x.into(), normal.y.into(), amount.into()]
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
    // For each touch: the listener's slot, and then a hit.
    host.bind("step_physics", |_, shared, (dt, listeners): (f64, Vec<Slot>)| {
        let touches = shared.excuse.during(|| shared.world.borrow_mut().step_physics(dt, listeners));
        Ok(Vec::from_iter(
            touches.into_iter().flat_map(|(own, hit)| [own.into()].into_iter().chain(numbers(hit))),
        ))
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
