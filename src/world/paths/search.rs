//! Searches a cost grid with the `pathfinding` crate.
//!
//! A step costs the sum of its two cells' costs, times its length. A diagonal step never cuts a blocked corner. A*
//! treats a corridor as one edge and skips dead ends, so a maze puts only its junctions on the heap.

use std::cell::RefCell;

use glam::{DVec2, IVec2, ivec2};
use pathfinding::directed::astar::astar;

use super::costs::{COST_UNIT, CostGrid};
use crate::world::Deadline;

/// The straight moves, clockwise from north, and then the diagonal that follows each.
pub(super) const MOVES: [IVec2; 8] = [
    ivec2(0, -1),
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(1, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
];
const STRAIGHT: u64 = 500;
const DIAGONAL: u64 = 707;
/// The cost of one straight step between ordinary cells.
pub(super) const STEP_COST: f64 = (2 * STRAIGHT * COST_UNIT as u64) as f64;

pub(super) struct Walker<'a> {
    pub grid: &'a CostGrid,
    has_diagonals: bool,
    strides: [i32; 8],
    deadline: &'a Deadline,
}

/// The indices of the bits that are set.
fn bits(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        index
    })
}

impl<'a> Walker<'a> {
    pub fn new(grid: &'a CostGrid, has_diagonals: bool, deadline: &'a Deadline) -> Self {
        Self { grid, has_diagonals, strides: MOVES.map(|step| step.y * grid.area.size.x + step.x), deadline }
    }

    /// A bit for each of `MOVES` that is open from a free node.
    #[inline]
    fn moves(&self, node: u32) -> u8 {
        let is_free = |way: usize| {
            u8::from(self.grid.costs[node.wrapping_add_signed(self.strides[way]) as usize] != 0) << way
        };
        let straight = is_free(0) | is_free(1) | is_free(2) | is_free(3);
        let between = if self.has_diagonals { straight & (straight >> 1 | straight << 3) & 15 } else { 0 };
        straight | (is_free(4) | is_free(5) | is_free(6) | is_free(7)) & between << 4
    }

    #[inline]
    fn step(&self, node: u32, way: usize) -> (u32, u64) {
        let (next, costs) = (node.wrapping_add_signed(self.strides[way]), &self.grid.costs);
        (
            next,
            (u64::from(costs[node as usize]) + u64::from(costs[next as usize]))
                * if way < 4 { STRAIGHT } else { DIAGONAL },
        )
    }

    /// The nodes that are one step away, with the cost of that step. There are none once the tick's time is up.
    pub fn neighbours(&self, node: u32) -> impl Iterator<Item = (u32, u64)> {
        bits(if self.deadline.has_passed() { 0 } else { self.moves(node) })
            .map(move |way| self.step(node, way))
    }

    /// Follows a corridor to the next junction, or to one of `stops`. Returns `None` at a dead end.
    #[inline]
    fn follow(
        &self,
        mut node: u32,
        mut way: usize,
        stops: [u32; 2],
        mut visit: impl FnMut(u32),
    ) -> Option<(u32, u64)> {
        let mut total = 0;
        loop {
            let (next, cost) = self.step(node, way);
            (node, total) = (next, total + cost);
            visit(node);
            let onwards = self.moves(node) & !(1 << (way ^ 2));
            if stops.contains(&node) || onwards & onwards.wrapping_sub(1) != 0 {
                return Some((node, total));
            }
            way = bits(onwards).next()?;
        }
    }

    fn estimate(&self, from: IVec2, to: IVec2) -> u64 {
        let gap = (to - from).abs();
        let (long, short) = (gap.max_element() as u64, gap.min_element() as u64);
        let length =
            long * STRAIGHT + short * if self.has_diagonals { DIAGONAL - STRAIGHT } else { STRAIGHT };
        length * 2 * u64::from(self.grid.cheapest)
    }

    /// The nodes of a cheapest route. If there is none, and `near` is given, it leads as close to that as it can.
    pub fn route(&self, start: u32, goal: Option<u32>, near: Option<DVec2>) -> Option<Vec<u32>> {
        if goal.is_none() && near.is_none() {
            return None;
        }
        let nearest = RefCell::new((f64::MAX, Vec::new()));
        let note = |node: u32| {
            let Some(distance) = near.map(|near| self.grid.centre_of(node).distance_squared(near)) else {
                return;
            };
            let (least, nodes) = &mut *nearest.borrow_mut();
            if distance < *least {
                *least = distance;
                nodes.clear();
            }
            if distance == *least && !nodes.contains(&node) {
                nodes.push(node);
            }
        };
        note(start);
        let closest = || {
            let routes = nearest.take().1.into_iter().filter_map(|end| self.search(start, Some(end), drop));
            routes.min_by_key(|(_, cost)| *cost)
        };
        self.search(start, goal, note).or_else(closest).map(|(route, _)| route)
    }

    /// A cheapest route and its cost. With no route, `note` has been told of every node that can be reached.
    fn search(&self, start: u32, goal: Option<u32>, note: impl Fn(u32) + Copy) -> Option<(Vec<u32>, u64)> {
        let (stops, target) = ([start, goal.unwrap_or(start)], goal.map(|goal| self.grid.place_of(goal)));
        let runs = |&node: &u32| {
            let ways = bits(if self.deadline.has_passed() { 0 } else { self.moves(node) });
            ways.filter_map(move |way| self.follow(node, way, stops, note))
        };
        let estimate =
            |node: &u32| target.map_or(0, |target| self.estimate(self.grid.place_of(*node), target));
        let (junctions, cost) = astar(&start, runs, estimate, |node| Some(*node) == goal)?;
        let mut route = vec![start];
        for &[from, to] in junctions.array_windows() {
            let cost_to = |way: usize| {
                Some((self.follow(from, way, stops, drop).filter(|(end, _)| *end == to)?.1, way))
            };
            let (_, way) = bits(self.moves(from)).filter_map(cost_to).min()?;
            self.follow(from, way, stops, |node| route.push(node));
        }
        Some((route, cost))
    }
}

#[cfg(test)]
mod tests {
    use glam::DAffine2;
    use pathfinding::directed::dijkstra::dijkstra;

    use super::*;
    use crate::world::kinds::tilemap::CellArea;

    #[test]
    fn skipping_corridors_costs_no_more_than_visiting_every_cell() {
        let (mut random, deadline, mut found) = (fastrand::Rng::with_seed(8), Deadline::default(), 0);
        for round in 0..2000 {
            let area = CellArea { corner: IVec2::ZERO, size: ivec2(random.i32(3..14), random.i32(3..14)) };
            let cost = |place| {
                if area.grown(-1).contains(place) { [0, 0, 50, 100, 100, 700][random.usize(..6)] } else { 0 }
            };
            let costs = Vec::from_iter(area.places().map(cost));
            let free = Vec::from_iter((0..costs.len() as u32).filter(|node| costs[*node as usize] != 0));
            let (Some(&start), Some(&goal)) = (random.choice(&free), random.choice(&free)) else { continue };
            let grid =
                CostGrid { area, costs, cheapest: 50, footprint: IVec2::ONE, to_pixels: DAffine2::IDENTITY };
            let walker = Walker::new(&grid, round % 2 == 0, &deadline);
            let cost_of = |route: Vec<u32>| {
                let step =
                    |&[from, to]: &[u32; 2]| walker.neighbours(from).find(|(next, _)| *next == to).unwrap().1;
                route.array_windows().map(step).sum::<u64>()
            };
            let cheapest =
                dijkstra(&start, |node| walker.neighbours(*node), |node| *node == goal).map(|(_, cost)| cost);
            assert_eq!(walker.route(start, Some(goal), None).map(cost_of), cheapest);
            found += usize::from(cheapest.is_some());
        }
        assert!(found > 500);
    }
}
