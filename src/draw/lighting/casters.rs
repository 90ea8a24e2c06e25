//! Finds the edges that cast shadows near a light: those of bodies, and of the solid tiles of tilemaps.
//!
//! It reads bodies' settings and not Rapier's world, which drawing may not bring up to date.

use glam::{DAffine2, DVec2, IVec2, Mat2, Vec2};
use rustc_hash::FxHashMap as HashMap;

use super::{PlacedLight, may_be_within};
use crate::world::collision::shapes::box_corners;
use crate::world::kinds::shape::bounds;
use crate::world::kinds::tilemap::{self, CellArea};
use crate::world::physics::{self, ShadowCaster};
use crate::world::{Slot, World};

/// The cache starts again when it has this many chunks.
const MAX_CACHED_CHUNKS: usize = 4096;
/// A light that covers more of a layer's chunks gets no shadows from it.
const MAX_CHUNKS_PER_LIGHT: usize = 1024;

/// The edges of chunks of tiles, by their map's revision, their layer's index and their place.
#[derive(Clone, Default)]
pub struct CasterCache(HashMap<(u64, usize, IVec2), SharedEdges>);

type SharedEdges = std::sync::Arc<[[DVec2; 2]]>;

struct Body<'a> {
    caster: ShadowCaster<'a>,
    layer: Option<Slot>,
    /// Covers it in scene space. Tiles are culled by the chunk, so theirs is everything.
    reach: (DVec2, DVec2),
    /// Its edges in scene space, each with the solid on its right. They are made when a light first comes near.
    edges: Option<Vec<[DVec2; 2]>>,
}

pub(super) struct Casters<'a> {
    world: &'a World,
    bodies: Vec<Body<'a>>,
    /// Room for the indices of the bodies that are near one light.
    near: Vec<usize>,
}

/// From a light's unit space to the scene's.
fn unit_to_scene(world: &World, placed: &PlacedLight) -> DAffine2 {
    world.scene_transform(placed.slot) * DAffine2::from_scale(DVec2::splat(placed.light.radius.into()))
}

fn bounds_of_unit(transform: DAffine2) -> (DVec2, DVec2) {
    bounds(&box_corners(DVec2::ZERO, DVec2::ONE).map(|corner| transform.transform_point2(corner)))
}

fn meet(a: (DVec2, DVec2), b: (DVec2, DVec2)) -> bool {
    (a.0.cmple(b.1) & a.1.cmpge(b.0)).all()
}

/// The way into a light's unit space. Points are taken from the light first, so that far from the origin they keep their
/// precision.
struct UnitSpace {
    light: DVec2,
    matrix: Mat2,
    is_mirrored: bool,
}

impl UnitSpace {
    fn new(to_unit: DAffine2) -> Self {
        let (light, matrix) = (to_unit.inverse().translation, to_unit.matrix2.as_mat2());
        Self { light, matrix, is_mirrored: to_unit.matrix2.determinant() < 0.0 }
    }

    /// Adds the edges that face away from the light, and whose bounds reach it. Which do is as good as random, so it
    /// writes each and does not branch.
    #[inline]
    fn add_far_sides(&self, edges: &[[DVec2; 2]], found: &mut Vec<[Vec2; 2]>) {
        let (mut count, first) = (found.len(), usize::from(self.is_mirrored));
        found.resize(count + edges.len(), [Vec2::ZERO; 2]);
        for edge in edges {
            let from = self.matrix * (edge[first] - self.light).as_vec2();
            let to = self.matrix * (edge[1 - first] - self.light).as_vec2();
            found[count] = [from, to];
            count += usize::from((from.perp_dot(to) > 0.0) & may_be_within([from, to], 1.0));
        }
        found.truncate(count);
    }
}

impl<'a> Casters<'a> {
    pub fn of(world: &'a World, lights: &[PlacedLight]) -> Self {
        let areas = lights
            .iter()
            .filter(|placed| placed.light.shadows)
            .map(|placed| bounds_of_unit(unit_to_scene(world, placed)));
        let lit = areas.fold((DVec2::MAX, DVec2::MIN), |all, area| (all.0.min(area.0), all.1.max(area.1)));
        let near = physics::shadow_casters(world)
            .filter(|caster| caster.tiles().is_some() || meet(caster.bounds, lit));
        let mut bodies = Vec::from_iter(near.map(|caster| Body {
            layer: world.layer_of(caster.slot),
            reach: if caster.tiles().is_some() { (DVec2::MIN, DVec2::MAX) } else { caster.bounds },
            caster,
            edges: None,
        }));
        // Any fixed order will do, so that equal scenes give equal frames.
        bodies.sort_unstable_by_key(|body| body.caster.slot);
        Self { world, near: vec![0; bodies.len()], bodies }
    }

    /// Lists the edges that may shade a light, in its unit space. A body casts no shadow from a light that it holds or
    /// encloses.
    pub fn edges_near(&mut self, placed: &PlacedLight, cache: &mut CasterCache, found: &mut Vec<[Vec2; 2]>) {
        let (world, to_scene) = (self.world, unit_to_scene(self.world, placed));
        let (layer, lit, to_unit) =
            (world.layer_of(placed.slot), bounds_of_unit(to_scene), to_scene.inverse());
        let from_scene = UnitSpace::new(to_unit);
        found.clear();
        // Branching on each body would cost more than writing them all.
        let mut count = 0;
        for (index, body) in self.bodies.iter().enumerate() {
            self.near[count] = index;
            count += usize::from(meet(body.reach, lit));
        }
        let holder = |slot| world.tree.self_and_ancestors(placed.slot).any(|above| above == slot);
        for &index in &self.near[..count] {
            let body = &mut self.bodies[index];
            let slot = body.caster.slot;
            if body.layer != layer {
                continue;
            } else if !holder(slot) {
                let edges = body.edges.get_or_insert_with(|| body.caster.edges(world));
                let is_outside = |[a, b]: &[DVec2; 2]| (b - a).perp_dot(to_scene.translation - a) <= 0.0;
                if edges.iter().fold(false, |any, edge| any | is_outside(edge)) {
                    from_scene.add_far_sides(edges, found);
                }
            }
            let Some(names) = body.caster.tiles() else { continue };
            let Some((map, view)) = tilemap::map_and_view(world, slot) else { continue };
            let from_pixels = to_unit * world.scene_transform(slot) * tilemap::pixels_to_local(world, slot);
            let lit = bounds_of_unit(from_pixels.inverse());
            for (index, layer) in
                map.layers.iter().enumerate().filter(|(_, layer)| layer.is_solid_among(names))
            {
                let near = [lit.0 - map.overhang, lit.1 + map.overhang]
                    .map(|corner| map.grid_of(layer).cell_at(corner - layer.offset));
                let area = match view.cells_of(layer) {
                    Some(cells) => cells.bounds().map(|filled| {
                        CellArea::between([near[0].max(filled.corner), near[1].min(filled.last())])
                    }),
                    None => Some(CellArea { corner: IVec2::ZERO, size: IVec2::ONE }),
                };
                for chunk in area
                    .into_iter()
                    .filter(|area| area.chunks().nth(MAX_CHUNKS_PER_LIGHT).is_none())
                    .flat_map(CellArea::chunks)
                {
                    if cache.0.len() >= MAX_CACHED_CHUNKS {
                        cache.0.clear();
                    }
                    let make = || physics::opaque_edges(map, view, layer, chunk).into();
                    let edges = cache.0.entry((view.revision, index, chunk)).or_insert_with(make);
                    UnitSpace::new(from_pixels).add_far_sides(edges, found);
                }
            }
        }
    }
}
