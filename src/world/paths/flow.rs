//! A flow field: for every cell, the next step on a cheapest route to one goal, from a Dijkstra search outwards.
//!
//! A field is a string of bytes that Lua holds, so it is collected, reloaded and rewound like any other value. It has a
//! `Header`, and then a word for each cell of the area that was reached: its move, and its distance above that.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, IVec2};
use pathfinding::directed::dijkstra::dijkstra_reach;

use super::search::{MOVES, STEP_COST, Walker};
use crate::world::kinds::tilemap::CellArea;

const UNREACHED: u32 = u32::MAX;
const MOVE_BITS: u32 = 4;
/// Distances are stored in this many parts of a cell.
const PRECISION: f64 = 64.0;
/// In cells.
const LINING_UP_STRIDE: f64 = 0.2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// From the script's coordinates to a space in which a node's centre is at a half.
    to_nodes: [f64; 6],
    goal: [f64; 2],
    /// How far the body may be from a node's centre, and still be within the node's cells.
    slack: [f64; 2],
    /// In the script's units.
    cell_size: f64,
    corner: [i32; 2],
    size: [i32; 2],
}

pub(super) fn build(walker: &Walker, to_grid: DAffine2, goal: DVec2, half: DVec2, range: f64) -> Vec<u8> {
    let (grid, cell_size) = (walker.grid, to_grid.inverse().matrix2.x_axis.length());
    let mut reached = Vec::new();
    if let Some(node) = grid.node_beside(goal) {
        let search = dijkstra_reach(&node, |node| walker.neighbours(*node));
        for item in search.take_while(|item| item.total_cost as f64 / STEP_COST * cell_size <= range) {
            let (place, distance) =
                (grid.place_of(item.node), (item.total_cost as f64 / STEP_COST * PRECISION).round() as u32);
            let way = item
                .parent
                .and_then(|parent| MOVES.iter().position(|step| place + step == grid.place_of(parent)));
            reached.push((
                place,
                distance.min((UNREACHED >> MOVE_BITS) - 1) << MOVE_BITS | way.unwrap_or(MOVES.len()) as u32,
            ));
        }
    }
    let cells = reached.iter().map(|&(corner, _)| CellArea { corner, size: IVec2::ONE });
    let area = cells.reduce(CellArea::around).unwrap_or(CellArea { corner: IVec2::ZERO, size: IVec2::ZERO });
    let mut words = vec![UNREACHED; area.count()];
    reached.into_iter().for_each(|(place, word)| words[area.index_of(place)] = word);
    let shift = (1.0 - grid.footprint.as_dvec2()) / 2.0;
    let header = Header {
        to_nodes: (DAffine2::from_translation(shift) * to_grid).to_cols_array(),
        goal: (goal + shift).into(),
        slack: (grid.footprint.as_dvec2() / 2.0 - half).into(),
        cell_size,
        corner: area.corner.into(),
        size: area.size.into(),
    };
    [bytemuck::bytes_of(&header), bytemuck::cast_slice(&words)].concat()
}

pub struct FlowField<'a> {
    header: Header,
    words: &'a [[u8; 4]],
}

impl<'a> FlowField<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let (header, words) = bytes.split_at(size_of::<Header>());
        Self { header: bytemuck::pod_read_unaligned(header), words: words.as_chunks().0 }
    }

    fn word_at(&self, place: IVec2) -> Option<u32> {
        let area = CellArea { corner: self.header.corner.into(), size: self.header.size.into() };
        area.contains(place)
            .then(|| u32::from_ne_bytes(self.words[area.index_of(place)]))
            .filter(|word| *word != UNREACHED)
    }

    /// A step, or only its start while the body would catch on a corner, so that it lines up first.
    fn stride(&self, place: IVec2, step: IVec2, offset: DVec2) -> DVec2 {
        let sticks_out = offset.abs().cmpgt(DVec2::from(self.header.slack) + 1e-3) & step.cmpeq(IVec2::ZERO);
        let side = IVec2::select(sticks_out, offset.signum().as_ivec2(), IVec2::ZERO);
        let catches = sticks_out.any() && self.word_at(place + step + side).is_none();
        let start = (offset.dot(step.as_dvec2()).max(0.0) + LINING_UP_STRIDE).min(1.0);
        step.as_dvec2() * if catches { start } else { 1.0 }
    }

    /// The way from a point to the next place to head for, and the distance that remains from its cell. A point that is
    /// just off the field, as in a partly solid cell, is led back onto it.
    fn lead(&self, point: DVec2) -> Option<(DVec2, u32)> {
        let to_nodes = DAffine2::from_cols_array(&self.header.to_nodes);
        let point = to_nodes.transform_point2(point).clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
        let (place, centre) = (point.floor().as_ivec2(), |place: IVec2| place.as_dvec2() + 0.5);
        let (target, word) = match self.word_at(place) {
            Some(word) => (
                MOVES.get(word as usize % (1 << MOVE_BITS)).map_or(self.header.goal.into(), |step| {
                    centre(place) + self.stride(place, *step, point - centre(place))
                }),
                word,
            ),
            None => {
                let beside =
                    MOVES.iter().filter_map(|step| Some((centre(place + step), self.word_at(place + step)?)));
                beside
                    .min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)))
                    .filter(|(near, _)| near.distance(point) < 1.0)?
            }
        };
        Some((to_nodes.matrix2.inverse() * (target - point), word >> MOVE_BITS))
    }

    /// A unit vector, or zero at the goal and where there is no way.
    pub fn direction(&self, point: DVec2) -> DVec2 {
        let way = self.lead(point).map(|(way, _)| (way * 1e6).round());
        way.unwrap_or_default().normalize_or_zero() + 0.0
    }

    pub fn distance(&self, point: DVec2) -> Option<f64> {
        self.lead(point).map(|(_, distance)| f64::from(distance) / PRECISION * self.header.cell_size)
    }
}
