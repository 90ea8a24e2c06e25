//! What every entity has, whatever its kind: a node in the tree, columns, an appearance and optional components.

pub mod appearance;
pub mod changes;
pub mod columns;
pub mod components;
pub mod draw_order;
pub mod effect;
pub mod motion;
mod revise;
pub mod size;
pub mod time_scales;
pub mod transform;
pub mod tree;
pub mod update_order;
