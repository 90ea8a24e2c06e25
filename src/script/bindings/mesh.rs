//! Meshes.

use glam::dvec2;

use super::Bindings;
use crate::world::{MeshVertex, Slot};

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    // Each vertex is x, y, u, v and a colour. Indices count from 1; without them, every three vertices are a triangle.
    bindings.bind("set_mesh", |_, shared, (slot, numbers, indices): (Slot, Vec<f64>, Option<Vec<usize>>)| {
        let vertices = numbers.as_chunks().0;
        let corner = |&[x, y, u, v, color]: &[f64; 5]| MeshVertex {
            position: dvec2(x, y).as_vec2(),
            uv: dvec2(u, v).as_vec2(),
            color: color as u32,
        };
        let indices = indices.unwrap_or_else(|| (1..=vertices.len()).collect());
        let triangle = |&[a, b, c]: &[usize; 3]| {
            Some([vertices.get(a - 1)?, vertices.get(b - 1)?, vertices.get(c - 1)?])
        };
        let corners = indices.as_chunks().0.iter().filter_map(triangle).flatten().map(corner).collect();
        crate::world::kinds::mesh::set_mesh(&mut shared.world.borrow_mut(), slot, corners);
        Ok(())
    })
}
