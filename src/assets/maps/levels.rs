//! The levels of an LDtk project or a Tiled world, and where they lie.

use glam::DVec2;
use serde_json::{Value, json};

use crate::report::nearest;

pub struct Level {
    pub name: String,
    /// Other names that select it.
    pub aliases: Vec<String>,
    pub corner: DVec2,
    pub size: DVec2,
    pub depth: f64,
    /// For a project with several worlds.
    pub world: Option<String>,
}

/// The index of the level that a script has asked for, by default the first.
pub fn find(levels: &[Level], wanted: Option<&str>) -> Result<usize, String> {
    let Some(wanted) = wanted else { return levels.first().map(|_| 0).ok_or("it has no levels".to_owned()) };
    let by_alias = || levels.iter().position(|level| level.aliases.iter().any(|alias| alias == wanted));
    levels.iter().position(|level| level.name == wanted).or_else(by_alias).ok_or_else(|| {
        let names = Vec::from_iter(levels.iter().map(|level| level.name.as_str()));
        match nearest(wanted, &names) {
            Some(near) => format!("it has no level {wanted:?} (did you mean {near:?}?)"),
            None => format!("it has no level {wanted:?}; its first are {:?}", &names[..names.len().min(8)]),
        }
    })
}

impl Level {
    fn describe(&self) -> Value {
        json!({
            "name": self.name, "x": self.corner.x, "y": self.corner.y, "width": self.size.x, "height": self.size.y,
            "depth": self.depth, "world": self.world,
        })
    }

    /// Where another level lies, if the two touch or overlap.
    fn direction_of(&self, other: &Self) -> Option<String> {
        let (before, after) =
            (self.corner - other.corner - other.size, other.corner - self.corner - self.size);
        let side = |axis: usize, low: &'static str, high: &'static str| match (before[axis], after[axis]) {
            (0.0, _) => low,
            (_, 0.0) => high,
            _ => "",
        };
        let compass = [side(1, "north", "south"), side(0, "west", "east")].concat();
        match (other.depth - self.depth, compass.as_str()) {
            _ if self.world != other.world || before.max(after).max_element() > 0.0 => None,
            (0.0, "") => Some("overlap".to_owned()),
            (0.0, _) => Some(compass),
            (1.0, "") => Some("above".to_owned()),
            (-1.0, "") => Some("below".to_owned()),
            _ => None,
        }
    }
}

/// Adds to the metadata of the level at `index` its place among the others.
pub fn describe(levels: &[Level], index: usize, metadata: &mut Value) {
    let own = &levels[index];
    let neighbours =
        levels.iter().enumerate().filter(|(other, _)| *other != index).filter_map(|(_, other)| {
            let (direction, mut described) = (own.direction_of(other)?, other.describe());
            described["direction"] = direction.into();
            Some(described)
        });
    metadata["neighbours"] = neighbours.collect();
    metadata["levels"] = levels.iter().map(Level::describe).collect();
    (metadata["level"], metadata["world_x"], metadata["world_y"]) =
        (own.name.clone().into(), own.corner.x.into(), own.corner.y.into());
}
