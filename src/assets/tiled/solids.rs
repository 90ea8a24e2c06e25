//! Objects as outlines that bodies collide with.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};
use serde_json::Value;

use super::document::Members;
use crate::world::Solid;

const CORNERS_IN_AN_ELLIPSE: u32 = 24;

/// A custom property of a tile, an object or a layer.
pub fn is_one_way(holder: &Value) -> bool {
    holder.properties().get("one_way") == Some(&Value::Bool(true))
}

/// `anchor` is where the object's place is on its box. Points and text have no outline.
pub fn solid_of(object: &Value, anchor: DVec2, size: DVec2, is_one_way: bool) -> Option<Solid> {
    let has = |key: &str| !matches!(object[key], Value::Null | Value::Bool(false));
    let place = |holder: &Value| dvec2(holder.number("x", 0.0), holder.number("y", 0.0));
    let own: Vec<DVec2> = if has("polygon") || has("polyline") {
        object.list("polygon").iter().chain(object.list("polyline")).map(place).collect()
    } else if has("point") || has("text") || size.min_element() <= 0.0 {
        return None;
    } else if has("ellipse") || has("capsule") {
        let radii = if has("ellipse") { size / 2.0 } else { DVec2::splat(size.min_element() / 2.0) };
        let around = (0..CORNERS_IN_AN_ELLIPSE).map(|index| {
            DVec2::from_angle((f64::from(index) + 0.5) * TAU / f64::from(CORNERS_IN_AN_ELLIPSE))
        });
        around.map(|way| size / 2.0 + way * radii + way.signum() * (size / 2.0 - radii)).collect()
    } else {
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| (corner - anchor) * size).into()
    };
    let turn = DVec2::from_angle(object.number("rotation", 0.0).to_radians());
    let points = own.into_iter().map(|point| place(object) + turn.rotate(point)).collect();
    Some(Solid { points, is_closed: !has("polyline"), is_one_way })
}
