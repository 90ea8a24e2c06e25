//! Meshes: triangles with a texture coordinate and a colour at each vertex.

use std::sync::Arc;

use glam::Vec2;

use crate::world::{Change, Slot, World};

#[derive(Clone, Copy)]
pub struct MeshVertex {
    pub position: Vec2,
    pub uv: Vec2,
    pub color: u32,
}

/// Three vertices for each triangle.
pub fn mesh(world: &World, slot: Slot) -> &[MeshVertex] {
    world.components.meshes.get(&slot).map_or(&[], |vertices| vertices)
}

pub fn set_mesh(world: &mut World, slot: Slot, vertices: Arc<[MeshVertex]>) {
    world.components.meshes.insert(slot, vertices);
    world.tree.log(slot, Change::Own);
}
