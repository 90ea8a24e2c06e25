//! Paths, flow fields and sight. Each call returns its result, or nil and a problem.

use glam::{DVec2, dvec2};
use mlua::Value;

use super::Bindings;
use crate::script::Shared;
use crate::script::plain_data::from_value;
use crate::world::{Slot, paths};

/// Leaves points for `native.points`, and returns how many. Compiled Lua makes their tables far faster than mlua does.
fn hand_over(shared: &Shared, points: Vec<DVec2>) -> usize {
    let count = points.len();
    shared.points.replace(points);
    count
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("cost_unit", paths::COST_UNIT)?;
    bindings.table.set("blocked_cell", paths::BLOCKED_CELL)?;
    bindings.bind(
        "find_path",
        |_, shared, (slot, query, x, y, to_x, to_y): (Slot, Value, f64, f64, f64, f64)| {
            let (query, ends) = (from_value(query)?, [dvec2(x, y), dvec2(to_x, to_y)]);
            let found = paths::find_path(&mut shared.world.borrow_mut(), slot, ends, &query);
            Ok(match found {
                Ok(Some(path)) => (Some(hand_over(shared, path.points)), None, path.reaches_goal),
                other => (None, other.err(), false),
            })
        },
    )?;
    bindings.bind(
        "flow_field",
        |lua, shared, (slot, query, x, y, range): (Slot, Value, f64, f64, f64)| {
            let query = from_value(query)?;
            let field = paths::flow_field(&mut shared.world.borrow_mut(), slot, dvec2(x, y), range, &query);
            Ok((field.as_ref().ok().map(|bytes| lua.create_string(bytes)).transpose()?, field.err()))
        },
    )?;
    bindings.bind(
        "can_see",
        |_, shared, (slot, query, x, y, to_x, to_y): (Slot, Value, f64, f64, f64, f64)| {
            let (query, ends) = (from_value(query)?, [dvec2(x, y), dvec2(to_x, to_y)]);
            let answer = paths::can_see(&mut shared.world.borrow_mut(), slot, ends, &query);
            Ok((answer == Ok(true), answer.err()))
        },
    )?;
    bindings.bind("is_solid", |_, shared, (slot, query, x, y): (Slot, Value, f64, f64)| {
        let answer = paths::is_solid(&mut shared.world.borrow_mut(), slot, dvec2(x, y), &from_value(query)?);
        Ok((answer == Ok(true), answer.err()))
    })?;
    bindings.bind("field_of_view", |_, shared, (slot, query, x, y, range): (Slot, Value, f64, f64, f64)| {
        let query = from_value(query)?;
        let seen = paths::field_of_view(&mut shared.world.borrow_mut(), slot, dvec2(x, y), range, &query);
        let cells = seen.as_ref().ok().map(|cells| cells.iter().map(|cell| cell.as_dvec2()).collect());
        Ok((cells.map(|cells| hand_over(shared, cells)), seen.err()))
    })
}
