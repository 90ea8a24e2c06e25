//! Paths, flow fields and sight over a tilemap's cells.
//!
//! A query first turns the map into a `CostGrid`, which is cached until the map changes. All else works in that grid's
//! space, in which a cell is one unit square. Costs are integers, and neighbours are visited in a fixed order, so ties
//! break the same way in every run.

mod costs;
mod flow;
mod search;
mod sight;
mod smoothing;

use std::sync::Arc;

pub use costs::{BLOCKED_CELL, COST_UNIT, CostGrids, Rules};
pub use flow::FlowField;
use glam::{DAffine2, DVec2, IVec2};
use serde::Deserialize;

use super::kinds::tilemap;
use super::{Slot, World};
use costs::CostGrid;
use search::Walker;

/// The widest body, in cells.
const MAX_FOOTPRINT: f64 = 64.0;

#[derive(Deserialize)]
pub struct Query {
    rules: Rules,
    /// Points are columns and rows, and lengths are in cells.
    cells: bool,
    diagonals: bool,
    radius: f64,
    smooth: bool,
    closest: bool,
}

/// A query's grid, and the transform from the script's coordinates to its space.
struct Setting {
    grid: Arc<CostGrid>,
    to_grid: DAffine2,
}

impl Setting {
    fn of(world: &mut World, slot: Slot, query: &Query) -> Result<Self, String> {
        let grid = costs::cost_grid(world, slot, &query.rules, IVec2::ONE)?;
        let to_grid = match query.cells {
            true => DAffine2::from_translation(0.5 - grid.area.corner.as_dvec2()),
            false => (world.scene_transform(slot) * tilemap::pixels_to_local(world, slot) * grid.to_pixels)
                .inverse(),
        };
        match to_grid.is_finite() {
            true => Ok(Self { grid, to_grid }),
            false => Err("this map has no size, or a scale of 0".to_owned()),
        }
    }

    /// The half extents, in cells, of the box around a circle.
    fn half_of(&self, radius: f64) -> DVec2 {
        let rows = self.to_grid.matrix2.transpose();
        DVec2::new(rows.x_axis.length(), rows.y_axis.length()) * radius
    }

    fn place(&self, point: DVec2) -> DVec2 {
        self.to_grid.transform_point2(point).clamp(DVec2::splat(-1e8), DVec2::splat(1e8))
    }

    /// The grid of the places where the query's body fits.
    fn clearance(&self, world: &mut World, slot: Slot, query: &Query) -> Result<Arc<CostGrid>, String> {
        let footprint = (self.half_of(query.radius) * 2.0 - 1e-6).ceil().max(DVec2::ONE);
        if footprint.max_element() > MAX_FOOTPRINT {
            return Err(format!(
                "a radius of {} makes a body more than {MAX_FOOTPRINT} cells wide",
                query.radius
            ));
        }
        costs::cost_grid(world, slot, &query.rules, footprint.as_ivec2())
    }
}

pub struct Path {
    pub points: Vec<DVec2>,
    pub reaches_goal: bool,
}

pub fn find_path(
    world: &mut World,
    slot: Slot,
    [from, to]: [DVec2; 2],
    query: &Query,
) -> Result<Option<Path>, String> {
    let setting = Setting::of(world, slot, query)?;
    let (nodes, half) = (setting.clearance(world, slot, query)?, setting.half_of(query.radius));
    let (start, goal) = (setting.place(from), setting.place(to));
    let walker = Walker::new(&nodes, query.diagonals, &world.deadline);
    let Some(first) = nodes.node_beside(start) else { return Ok(None) };
    let last = nodes.node_under(goal).filter(|_| setting.grid.cost_at(goal.floor().as_ivec2()) != 0);
    let Some(route) = walker.route(first, last, query.closest.then_some(goal)) else { return Ok(None) };

    let reaches_goal = route.last() == last.as_ref();
    let mut steps =
        Vec::from_iter(route.into_iter().map(|node| (nodes.centre_of(node), nodes.costs[node as usize])));
    let (first_step, last_step) = (steps[0], steps[steps.len() - 1]);
    if start != first_step.0 {
        steps.insert(0, (start, first_step.1));
    }
    let fits = reaches_goal && setting.grid.is_clear(last_step.0, goal, half, |_, cost| cost != 0);
    if fits && goal != last_step.0 && !query.cells || steps.len() == 1 && !query.cells {
        steps.push((if fits { goal } else { last_step.0 }, last_step.1));
    }
    let corners = match query.smooth {
        true => smoothing::pull_taut(&setting.grid, &steps, half),
        false => smoothing::without_detours_at_ends(&setting.grid, &steps, half, query.cells),
    };
    let from_grid = setting.to_grid.inverse();
    // The inverse leaves rounding errors, which would show in a cell's centre and in the two ends.
    let outside = |point: DVec2| match point {
        _ if point == start => from,
        _ if point == goal => to,
        _ => (from_grid.transform_point2(point) * 1024.0).round() / 1024.0,
    };
    Ok(Some(Path { points: corners.into_iter().map(outside).collect(), reaches_goal }))
}

/// The bytes of a `FlowField` towards `goal`, which reaches no further than `range`.
pub fn flow_field(
    world: &mut World,
    slot: Slot,
    goal: DVec2,
    range: f64,
    query: &Query,
) -> Result<Vec<u8>, String> {
    let setting = Setting::of(world, slot, query)?;
    let nodes = setting.clearance(world, slot, query)?;
    let walker = Walker::new(&nodes, query.diagonals, &world.deadline);
    Ok(flow::build(&walker, setting.to_grid, setting.place(goal), setting.half_of(query.radius), range))
}

pub fn can_see(world: &mut World, slot: Slot, ends: [DVec2; 2], query: &Query) -> Result<bool, String> {
    let setting = Setting::of(world, slot, query)?;
    let ends = ends.map(|end| setting.place(end));
    Ok(match query.cells {
        true => sight::sees_cell(&setting.grid, ends.map(|end| end.floor().as_ivec2())),
        false => sight::can_see(&setting.grid, ends),
    })
}

pub fn is_solid(world: &mut World, slot: Slot, point: DVec2, query: &Query) -> Result<bool, String> {
    let setting = Setting::of(world, slot, query)?;
    Ok(setting.grid.cost_at(setting.place(point).floor().as_ivec2()) == 0)
}

/// The columns and rows of the cells that can be seen, row by row.
pub fn field_of_view(
    world: &mut World,
    slot: Slot,
    eye: DVec2,
    range: f64,
    query: &Query,
) -> Result<Vec<IVec2>, String> {
    let setting = Setting::of(world, slot, query)?;
    let seen =
        sight::field_of_view(&setting.grid, setting.place(eye).floor().as_ivec2(), setting.half_of(range));
    Ok(seen.into_iter().map(|place| place + setting.grid.area.corner).collect())
}
