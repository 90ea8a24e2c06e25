//! Converts objects to collision outlines.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};
use serde_json::Value;

use super::properties::Properties;
use crate::assets::maps::document::Members;
use crate::world::Solid;

const CORNERS_IN_AN_ELLIPSE: u32 = 24;

pub const SHAPES: [&str; 6] = ["polygon", "polyline", "ellipse", "point", "capsule", "text"];

/// Returns `None` for a rectangle or a tile.
pub fn shape_of(object: &Value) -> Option<&'static str> {
    SHAPES.into_iter().find(|key| !matches!(object[key], Value::Null | Value::Bool(false)))
}

pub fn is_one_way(properties: &Properties) -> bool {
    properties.get("one_way") == Some(&Value::Bool(true))
}

/// The outline in the object's local space, before rotation. Points and text have none.
pub fn outline_of(object: &Value, is_one_way: bool) -> Option<Solid> {
    let (shape, size) = (shape_of(object), object.pair("width", "height", 0.0));
    let points = match shape {
        Some(key @ ("polygon" | "polyline")) => {
            object.list(key).iter().map(|point| point.pair("x", "y", 0.0)).collect()
        }
        Some("point" | "text") => return None,
        _ if size.min_element() <= 0.0 => return None,
        Some(round) => {
            let radii = if round == "ellipse" { size / 2.0 } else { DVec2::splat(size.min_element() / 2.0) };
            let around = (0..CORNERS_IN_AN_ELLIPSE).map(|index| {
                DVec2::from_angle((f64::from(index) + 0.5) * TAU / f64::from(CORNERS_IN_AN_ELLIPSE))
            });
            around.map(|way| size / 2.0 + way * radii + way.signum() * (size / 2.0 - radii)).collect()
        }
        None => return Some(Solid::rectangle(size, is_one_way)),
    };
    Some(Solid { points, is_closed: shape != Some("polyline"), is_one_way })
}

/// The transform from the object's local space to that of the map or tile that holds it.
pub fn object_transform(object: &Value, position: DVec2) -> DAffine2 {
    DAffine2::from_angle_translation(object.number("rotation", 0.0).to_radians(), position)
}
