//! Line of sight, and field of view by symmetric shadowcasting.
//!
//! Shadowcasting scans each quadrant row by row, away from the eye. A row is seen between two slopes, and each wall in
//! it narrows or splits that range for the next. A floor counts as seen only if its centre is in the range, so if one
//! floor cell sees another, that one sees it too.

use glam::{DVec2, IVec2};

use super::costs::CostGrid;

/// The cells of the two ends do not block the line, so a wall can be seen. Nor does grazing the corner of one wall.
pub(super) fn can_see(grid: &CostGrid, [from, to]: [DVec2; 2]) -> bool {
    let (ends, aside) =
        ([from, to].map(|end| end.floor().as_ivec2()), (to - from).normalize_or_zero().perp() * 1e-6);
    let is_open = |place: IVec2, cost: u16| cost != 0 || ends.contains(&place);
    let is_on_map = ends.iter().all(|end| grid.own_area().grown(-1).contains(*end));
    is_on_map
        && [aside, -aside]
            .into_iter()
            .any(|aside| grid.is_clear(from + aside, to + aside, DVec2::ZERO, is_open))
}

const QUADRANTS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

/// A slope, as a numerator and a positive denominator. Fractions keep the symmetry exact.
type Slope = (i64, i64);

/// Visits the cells that are seen in one quadrant, between two slopes and up to `deepest` rows away.
fn scan(
    grid: &CostGrid,
    eye: IVec2,
    ahead: IVec2,
    slopes: [Slope; 2],
    deepest: i64,
    mut visit: impl FnMut(IVec2),
) {
    let mut rows = vec![(1, slopes[0], slopes[1])];
    while let Some((depth, mut start, end)) = rows.pop() {
        if depth > deepest {
            continue;
        }
        let first = (2 * depth * start.0 + start.1).div_euclid(2 * start.1);
        let (last, mut was_wall) = (-(end.1 - 2 * depth * end.0).div_euclid(2 * end.1), None);
        for column in first..=last {
            let place = eye + ahead * depth as i32 + ahead.perp() * column as i32;
            let (is_wall, edge) = (grid.cost_at(place) == 0, (2 * column - 1, 2 * depth));
            if is_wall || column * start.1 >= depth * start.0 && column * end.1 <= depth * end.0 {
                visit(place);
            }
            match (was_wall.replace(is_wall), is_wall) {
                (Some(true), false) => start = edge,
                (Some(false), true) => rows.push((depth + 1, start, edge)),
                _ => {}
            }
        }
        rows.extend((was_wall == Some(false)).then_some((depth + 1, start, end)));
    }
}

/// Whether a cell is in the field of view of another. It scans only a narrow wedge around that cell.
pub(super) fn sees_cell(grid: &CostGrid, [eye, target]: [IVec2; 2]) -> bool {
    let (map, mut is_seen) = (grid.own_area().grown(-1), eye == target);
    if !map.contains(eye) || !map.contains(target) {
        return false;
    }
    for ahead in QUADRANTS {
        let [depth, column] = [ahead, ahead.perp()].map(|axis| i64::from((target - eye).dot(axis)));
        if depth >= column.abs().max(1) {
            let slopes = [column - 1, column + 1].map(|side| (side.clamp(-depth, depth), depth));
            scan(grid, eye, ahead, slopes, depth, |place| is_seen |= place == target);
        }
    }
    is_seen
}

/// The cells that are seen, within an ellipse of half axes `range`.
pub(super) fn field_of_view(grid: &CostGrid, eye: IVec2, range: DVec2) -> Vec<IVec2> {
    let map = grid.own_area().grown(-1);
    if !map.contains(eye) {
        return Vec::new();
    }
    let mut seen = vec![eye];
    for ahead in QUADRANTS {
        let deepest = (range.dot(ahead.abs().as_dvec2()) + 1e-6) as i64;
        scan(grid, eye, ahead, [(-1, 1), (1, 1)], deepest, |place| {
            let is_in_range = ((place - eye).as_dvec2() / range).length_squared() <= 1.0 + 1e-9;
            seen.extend((is_in_range && map.contains(place)).then_some(place));
        });
    }
    seen.sort_unstable_by_key(|place| (place.y, place.x));
    seen.dedup();
    seen
}
