//! Hit testing: finding the entity that receives an input event.

use rustc_hash::FxHashMap as HashMap;

use glam::DVec2;

use crate::world::{Container, Field, Slot, World, collision, flag, render_flags};

/// The frontmost of `listeners` in the top scene at a pixel of the surface, and the layer that it is seen
/// through. A group without a size is hit wherever one of its descendants is.
pub fn pick(world: &mut World, listeners: &[Slot], pixel: DVec2) -> Option<(Slot, Slot)> {
    layers_under(world, pixel).into_iter().find_map(|layer| {
        let point = world.convert(layer, pixel, true, true);
        let mut contents = [Some(layer), world.source_of(layer)].into_iter().flatten();
        Some((contents.find_map(|content| pick_in(world, content, listeners, point))?, layer))
    })
}

fn pick_in(world: &mut World, layer: Slot, listeners: &[Slot], point: DVec2) -> Option<Slot> {
    // Each entity under the pointer, with the innermost listener that it counts as a hit for.
    let mut hits: HashMap<Slot, Slot> = HashMap::default();
    let is_eligible = |&&slot: &&Slot| {
        slot != layer && world.tree.has(slot, flag::ACTIVE) && world.layer_of(slot) == Some(layer)
    };
    for &listener in listeners.iter().filter(is_eligible) {
        let is_container = world.kind(listener).spec().container == Container::WithoutSize
            && world.columns.get(listener, Field::Width) == 0.0;
        let area = world.tree.subtree(listener).take(if is_container { usize::MAX } else { 1 });
        for hit in area.filter(|&slot| {
            collision::contains(world, slot, point)
                && is_shown(world, slot)
                && !is_clipped_off(world, slot, point)
        }) {
            let owner = hits.entry(hit).or_insert(listener);
            if world.tree.self_and_ancestors(listener).any(|ancestor| ancestor == *owner) {
                *owner = listener;
            }
        }
    }
    if hits.len() <= 1 {
        return hits.into_values().next();
    }
    world.refresh_draw_order();
    world.draw_order.slots.iter().rev().find_map(|slot| hits.get(slot).copied())
}

/// The top scene's visible layers whose viewports contain a pixel, from front to back.
pub fn layers_under(world: &World, pixel: DVec2) -> Vec<Slot> {
    let layers = world.layers_of(world.top_scene()).into_iter().rev();
    layers
        .filter(|&layer| world.placement(layer).clip.contains_point(pixel) && is_shown(world, layer))
        .collect()
}

fn is_clipped_off(world: &World, slot: Slot, point: DVec2) -> bool {
    let clips = |&slot: &Slot| {
        world.has_render_flag(slot, render_flags::CLIP | render_flags::CANVAS) && !world.kind(slot).is_layer()
    };
    world.tree.self_and_ancestors(slot).filter(clips).any(|slot| {
        let (corner, size) = world.local_bounds(slot);
        !((world.to_local(slot, point) - corner) / size - 0.5).abs().cmple(DVec2::splat(0.5)).all()
    })
}

fn is_shown(world: &World, slot: Slot) -> bool {
    world.tree.self_and_ancestors(slot).all(|slot| {
        let hidden_by_parent = world.tree.has(world.tree.parent(slot), flag::CHILDREN_HIDDEN);
        !world.tree.has(slot, flag::HIDDEN) && (!hidden_by_parent || world.tree.has(slot, flag::PART))
    })
}

/// Those of `listeners` that are in the top scene, depth first.
pub fn in_tree_order(world: &World, mut listeners: Vec<Slot>) -> Vec<Slot> {
    listeners.retain(|&slot| world.scene_of(slot) == world.top_scene());
    listeners.sort_unstable();
    let listening =
        world.tree.subtree(world.top_scene()).filter(|slot| listeners.binary_search(slot).is_ok());
    listening.take(listeners.len()).collect()
}
