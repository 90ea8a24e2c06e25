//! Hit testing: finding the entity that receives an input event.

use glam::DVec2;
use rapier2d::parry::bounding_volume::Aabb;
use rustc_hash::FxHashMap as HashMap;

use crate::world::collision::index::{self, Scope};
use crate::world::{Change, Container, Field, Slot, World, collision, flag, render_flags};

/// The events that go to the entity under the pointer. A set of them has a bit for each, in this order.
pub const POINTER_EVENTS: [&str; 12] = [
    "pointer_down",
    "pointer_move",
    "pointer_up",
    "pointer_enter",
    "pointer_leave",
    "wheel",
    "tap",
    "long_press",
    "drag_start",
    "drag",
    "drag_end",
    "pinch",
];

/// By layer: the latest question and its answer. A pointer that rests asks the same in every tick.
pub type LastPick = HashMap<Slot, ((DVec2, u32, [u64; 2]), Option<Slot>)>;

pub fn set_pointer_events(world: &mut World, slot: Slot, events: u32, on: bool) {
    let old = world.components.pointer_events.remove(&slot).unwrap_or(0);
    let new = if on { old | events } else { old & !events };
    world.components.pointer_events.extend((new != 0).then_some((slot, new)));
    world.tree.log(slot, if (old == 0) == (new == 0) { Change::Own } else { Change::Membership });
}

/// The entities that a hit on `slot` may count for, innermost first: itself, and the groups without a size above it.
fn stand_ins(world: &World, slot: Slot) -> impl Iterator<Item = Slot> {
    let in_layer = world.tree.self_and_ancestors(slot).take_while(|&above| !world.kind(above).is_layer());
    in_layer.filter(move |&above| {
        above == slot
            || world.kind(above).spec().container == Container::WithoutSize
                && world.columns.get(above, Field::Width) == 0.0
    })
}

/// Whether a hit on it could be the business of a handler. It ignores sizes, so that a group need not be watched for one.
pub fn hears_pointer(world: &World, slot: Slot) -> bool {
    let in_layer = world.tree.self_and_ancestors(slot).take_while(|&above| !world.kind(above).is_layer());
    let mut candidates = in_layer
        .filter(|&above| above == slot || world.kind(above).spec().container == Container::WithoutSize);
    candidates.any(|listener| world.components.pointer_events.contains_key(&listener))
}

/// The frontmost listener for any of `events` in the top scene at a pixel of the surface, and the layer that it is seen
/// through. A group without a size is hit wherever one of its descendants is.
pub fn pick(world: &mut World, events: u32, pixel: DVec2) -> Option<(Slot, Slot)> {
    if events == 0 {
        return None;
    }
    pick_by(world, pixel, |world, layer, point, without| {
        index::prepare(world, Scope::Pointer(layer));
        world.refresh_draw_order();
        let question = (point, events, [world.indices.version, world.draw_order.version]);
        let last = world.last_pick.get(&layer).filter(|(asked, _)| *asked == question && without.is_empty());
        if let Some(&(_, answer)) = last {
            return answer;
        }
        let mut near = Vec::new();
        let region = index::Region { bounds: Aabb::new(point, point), segment: None };
        index::search(world, Scope::Pointer(layer), &region, |members| {
            let under = members.iter().filter(|member| member.bounds.contains_local_point(point));
            near.extend(under.map(|member| member.slot));
        });
        let listens = |slot| world.components.pointer_events.get(&slot).is_some_and(|own| own & events != 0);
        let answer = frontmost(world, near, point, without, listens);
        if without.is_empty() {
            world.last_pick.insert(layer, (question, answer));
        }
        answer
    })
}

/// Like `pick`, as if `listeners`, which is sorted, listened. It searches the whole scene.
pub fn pick_among(world: &mut World, listeners: &[Slot], pixel: DVec2) -> Option<(Slot, Slot)> {
    world.refresh_draw_order();
    pick_by(world, pixel, |world, layer, point, without| {
        let all = world.tree.subtree(layer).filter(|&slot| world.layer_of(slot) == Some(layer)).collect();
        frontmost(world, all, point, without, |slot| listeners.binary_search(&slot).is_ok())
    })
}

fn pick_by(
    world: &mut World,
    pixel: DVec2,
    pick_in: impl Fn(&mut World, Slot, DVec2, &[Slot]) -> Option<Slot>,
) -> Option<(Slot, Slot)> {
    layers_under(world, pixel).into_iter().find_map(|layer| {
        let point = world.convert(layer, pixel, true, true);
        let mut contents = [Some(layer), world.source_of(layer)].into_iter().flatten();
        let pick_shown = |content: Slot| {
            let without = if content == layer { Vec::new() } else { world.layers[&layer].without.clone() };
            pick_in(world, content, point, &without)
        };
        Some((contents.find_map(pick_shown)?, layer))
    })
}

/// The listener for the frontmost of `candidates` that has one, is under the point and is not left out.
fn frontmost(
    world: &World,
    candidates: Vec<Slot>,
    point: DVec2,
    without: &[Slot],
    listens: impl Fn(Slot) -> bool,
) -> Option<Slot> {
    let hit = |slot: Slot| {
        let listener =
            stand_ins(world, slot).find(|&slot| listens(slot) && world.tree.has(slot, flag::ACTIVE))?;
        (collision::contains(world, slot, point)
            && is_shown(world, slot)
            && !is_clipped_off(world, slot, point)
            && (without.is_empty()
                || !world.tree.self_and_ancestors(slot).any(|above| without.contains(&above))))
        .then_some((slot, listener))
    };
    let hits: HashMap<Slot, Slot> = candidates.into_iter().filter_map(hit).collect();
    if hits.len() <= 1 {
        return hits.into_values().next();
    }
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
    world.tree.sort_in_tree_order(&mut listeners, |slot| *slot);
    listeners
}
