//! A hierarchical hash grid of members. Moving one takes constant time, where a BVH took ten times as long.
//!
//! Each level has cells twice as wide as the one below. A member is in one cell, by its top left corner, on the lowest
//! level whose cells are as large as it is. The size of the lowest level's cells follows how large and how crowded the
//! members are, so the unit of length does not matter.

use glam::{DVec2, IVec2};
use rapier2d::parry::bounding_volume::Aabb;
use rustc_hash::FxHashMap;

use super::members::Member;
use crate::world::Slot;

/// Cells are made smaller while the average member shares its cell with more than this many.
const MAX_CROWDING: usize = 8;
const MIN_CELL: f64 = 1e-3;

#[derive(Clone)]
struct Level {
    /// The reciprocal of a cell's side.
    scale: f64,
    /// The largest width and height that a member has had.
    largest: DVec2,
    /// The index of each cell in `Grid::cells`.
    cells: FxHashMap<IVec2, u32>,
}

impl Level {
    fn cell_at(&self, point: DVec2) -> IVec2 {
        // Truncating makes the cells along the axes wider, which does no harm, and is faster than rounding down.
        (point * self.scale).as_ivec2()
    }
}

#[derive(Clone, Copy)]
struct Place {
    level: u32,
    at: IVec2,
    cell: u32,
    index: u32,
}

#[derive(Clone, Default)]
pub struct Grid {
    levels: Vec<Level>,
    /// A cell that has emptied stays until the next rebuild.
    cells: Vec<Vec<Member>>,
    places: FxHashMap<Slot, Place>,
    cell_side: f64,
    /// The sum of the squares of the cells' lengths.
    crowding: usize,
    /// The count, the crowding and the number of cells at the last rebuild.
    built_with: [usize; 3],
}

fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    *values.select_nth_unstable_by((values.len() as f64 * fraction) as usize, f64::total_cmp).1
}

impl Grid {
    pub fn of(members: &[Member]) -> Self {
        if members.is_empty() {
            return Self { cell_side: 1.0, ..Self::default() };
        }
        let measured = |measure: &dyn Fn(Aabb) -> f64| {
            Vec::from_iter(members.iter().map(|member| measure(member.reach())))
        };
        let usual_size = quantile(&mut measured(&|reach| reach.extents().max_element()), 0.75);
        let spread = [0, 1].map(|axis| {
            let mut places = measured(&|reach| reach.mins[axis]);
            quantile(&mut places, 0.75) - quantile(&mut places, 0.25)
        });
        let count = members.len() as f64;
        // The side of a cell that holds about four, whether they fill an area or lie along a line.
        let roomy = (16.0 * spread[0] * spread[1] / count).sqrt().max(8.0 * spread[0].max(spread[1]) / count);
        let least = (1.5 * usual_size).max(MIN_CELL);
        let mut cell_side = roomy.max(least);
        loop {
            let mut grid = Self { cell_side, ..Self::default() };
            grid.places.reserve(members.len());
            members.iter().for_each(|member| grid.set(*member));
            let excess = grid.crowding as f64 / (MAX_CROWDING as f64 * count);
            if excess <= 1.0 || cell_side <= least {
                return Self { built_with: [members.len(), grid.crowding, grid.cells.len()], ..grid };
            }
            cell_side = (cell_side / excess.sqrt().max(2.0)).max(least);
        }
    }

    /// Builds the grid again if its cells no longer suit its members.
    pub fn tidy(&mut self) {
        let ([count, crowding, cells], now) = (self.built_with, self.places.len());
        let is_crowded = self.crowding > 4 * crowding.max(MAX_CROWDING * now);
        if is_crowded || now > 2 * count + 8 || now < count / 4 || self.cells.len() > 2 * cells + 2 * now + 64
        {
            *self = Self::of(&self.cells.concat());
        }
    }

    pub fn set(&mut self, member: Member) {
        let (reach, mut depth) = (member.reach(), 0);
        let (size, mut side) = (reach.extents(), self.cell_side);
        loop {
            if depth == self.levels.len() {
                self.levels.push(Level {
                    scale: 1.0 / side,
                    largest: DVec2::ZERO,
                    cells: FxHashMap::default(),
                });
            }
            if size.max_element() <= side {
                break;
            }
            (depth, side) = (depth + 1, side * 2.0);
        }
        let level = &mut self.levels[depth];
        level.largest = level.largest.max(size);
        let at = level.cell_at(reach.mins);
        if let Some(place) = self.places.get(&member.slot) {
            if (place.level, place.at) == (depth as u32, at) {
                self.cells[place.cell as usize][place.index as usize] = member;
                return;
            }
            self.remove(member.slot);
        }
        let cell = *self.levels[depth].cells.entry(at).or_insert_with(|| {
            self.cells.push(Vec::new());
            self.cells.len() as u32 - 1
        });
        let index = self.cells[cell as usize].len();
        self.cells[cell as usize].push(member);
        self.crowding += 2 * index + 1;
        self.places.insert(member.slot, Place { level: depth as u32, at, cell, index: index as u32 });
    }

    pub fn remove(&mut self, slot: Slot) {
        let Some(Place { cell, index, .. }) = self.places.remove(&slot) else { return };
        let cell = &mut self.cells[cell as usize];
        cell.swap_remove(index as usize);
        self.crowding -= 2 * cell.len() + 1;
        if let Some(place) = cell.get(index as usize).and_then(|moved| self.places.get_mut(&moved.slot)) {
            place.index = index;
        }
    }

    /// Visits at least the members whose reach meets `region`.
    pub fn search(&self, region: &Region, mut visit: impl FnMut(&[Member])) {
        for level in self.levels.iter().filter(|level| !level.cells.is_empty()) {
            // Slightly more, for rounding.
            let behind = level.largest * 1.001;
            let (first, last) =
                (level.cell_at(region.bounds.mins - behind), level.cell_at(region.bounds.maxs));
            let span = last.as_dvec2() - first.as_dvec2() + 1.0;
            let lookups =
                if region.segment.is_some() { 3.0 * span.element_sum() } else { span.element_product() };
            if lookups.min(span.element_product()) > level.cells.len() as f64 {
                let is_inside = |at: IVec2| at.cmpge(first).all() && at.cmple(last).all();
                let inside = level.cells.iter().filter(|(at, _)| is_inside(**at));
                inside.for_each(|(_, &cell)| visit(&self.cells[cell as usize]));
                continue;
            }
            for row in first.y..=last.y {
                let (mut left, mut right) = (first.x, last.x);
                // The cells at the ends of the range of numbers stand for all beyond.
                if let Some([from, to]) =
                    region.segment.filter(|[from, to]| from.y != to.y && row.unsigned_abs() < 1 << 30)
                {
                    let [top, bottom] = [f64::from(row) - 1.0, f64::from(row) + 1.0].map(|y| y / level.scale);
                    let x_at =
                        |y: f64| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
                    let (a, b) = (x_at(top), x_at(bottom + behind.y));
                    left = left.max(level.cell_at(DVec2::splat(a.min(b) - behind.x)).x.saturating_sub(1));
                    right = right.min(level.cell_at(DVec2::splat(a.max(b))).x.saturating_add(1));
                }
                for column in left..=right {
                    level
                        .cells
                        .get(&IVec2::new(column, row))
                        .inspect(|&&cell| visit(&self.cells[cell as usize]));
                }
            }
        }
    }
}

/// Where to search: a box, or only the segment that crosses it.
pub struct Region {
    pub bounds: Aabb,
    pub segment: Option<[DVec2; 2]>,
}
