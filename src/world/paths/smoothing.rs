//! Straightens a route of cell centres, each of which comes with its cost.

use glam::DVec2;

use super::costs::CostGrid;

/// String pulling: from each corner, goes straight to the furthest turn that the body can reach. A shortcut stays
/// within a stretch of equal cost and enters no dearer cell, so it never makes the route dearer.
pub(super) fn pull_taut(grid: &CostGrid, steps: &[(DVec2, u16)], half: DVec2) -> Vec<DVec2> {
    let mut corners = Vec::new();
    for stretch in steps.chunk_by(|a, b| a.1 == b.1) {
        let is_turn = |index: &usize| {
            let way = |to: usize| stretch[to].0 - stretch[to - 1].0;
            *index == 0 || index + 1 == stretch.len() || way(*index) != way(index + 1)
        };
        let turns = Vec::from_iter((0..stretch.len()).filter(is_turn).map(|index| stretch[index].0));
        let is_cheap = |_, cost: u16| cost != 0 && cost <= stretch[0].1;
        let mut anchor = turns[0];
        corners.push(anchor);
        for &[turn, next] in turns[1..].array_windows() {
            if !grid.is_clear(anchor, next, half, is_cheap) {
                anchor = turn;
                corners.push(turn);
            }
        }
        corners.extend(turns[1..].last());
    }
    corners
}

/// Every step, except the centres of the first and last cells where going through them would be a step back.
pub(super) fn without_detours_at_ends(
    grid: &CostGrid,
    steps: &[(DVec2, u16)],
    half: DVec2,
    keeps_all: bool,
) -> Vec<DVec2> {
    let mut points = Vec::from_iter(steps.iter().map(|(point, _)| *point));
    for _ in 0..2 {
        if let [end, centre, next, ..] = points[..]
            && !keeps_all
            && (end - centre).abs().max_element() <= 0.5
            && grid.is_clear(end, next, half, |_, cost| cost != 0)
        {
            points.remove(1);
        }
        points.reverse();
    }
    points
}
