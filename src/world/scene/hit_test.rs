//! Hit testing: finding the entity that receives an input event.

use rustc_hash::FxHashMap as HashMap;

use glam::DVec2;

use crate::world::{Container, Field, Slot, World, flag, render_flags};

impl World {
    /// The frontmost of `listeners` in the top scene at a pixel of the surface, and the layer that it is seen
    /// through. A group without a size is hit wherever one of its descendants is.
    pub fn pick(&mut self, listeners: &[Slot], pixel: DVec2) -> Option<(Slot, Slot)> {
        self.layers_under(pixel).into_iter().find_map(|layer| {
            let point = self.convert(layer, pixel, true, true);
            let mut contents = [Some(layer), self.source_of(layer)].into_iter().flatten();
            Some((contents.find_map(|content| self.pick_in(content, listeners, point))?, layer))
        })
    }

    fn pick_in(&mut self, layer: Slot, listeners: &[Slot], point: DVec2) -> Option<Slot> {
        // Each entity under the pointer, with the innermost listener that it counts as a hit for.
        let mut hits: HashMap<Slot, Slot> = HashMap::default();
        let is_eligible = |&&slot: &&Slot| {
            slot != layer && self.tree.has(slot, flag::ACTIVE) && self.layer_of(slot) == Some(layer)
        };
        for &listener in listeners.iter().filter(is_eligible) {
            let is_container = self.kind(listener).spec().container == Container::WithoutSize
                && self.columns.get(listener, Field::Width) == 0.0;
            let area = self.tree.subtree(listener).take(if is_container { usize::MAX } else { 1 });
            for hit in area.filter(|&slot| {
                self.contains(slot, point) && self.is_shown(slot) && !self.is_clipped_off(slot, point)
            }) {
                let owner = hits.entry(hit).or_insert(listener);
                if self.tree.self_and_ancestors(listener).any(|ancestor| ancestor == *owner) {
                    *owner = listener;
                }
            }
        }
        if hits.len() <= 1 {
            return hits.into_values().next();
        }
        self.refresh_draw_order();
        self.draw_order.slots.iter().rev().find_map(|slot| hits.get(slot).copied())
    }

    /// The top scene's visible layers whose viewports contain a pixel, from front to back.
    pub fn layers_under(&self, pixel: DVec2) -> Vec<Slot> {
        let layers = self.layers_of(self.top_scene()).into_iter().rev();
        layers
            .filter(|&layer| self.placement(layer).clip.contains_point(pixel) && self.is_shown(layer))
            .collect()
    }

    fn is_clipped_off(&self, slot: Slot, point: DVec2) -> bool {
        let clips = |&slot: &Slot| {
            self.has_render_flag(slot, render_flags::CLIP | render_flags::CANVAS)
                && !self.kind(slot).is_layer()
        };
        self.tree.self_and_ancestors(slot).filter(clips).any(|slot| {
            let (corner, size) = self.local_bounds(slot);
            !((self.to_local(slot, point) - corner) / size - 0.5).abs().cmple(DVec2::splat(0.5)).all()
        })
    }

    fn is_shown(&self, slot: Slot) -> bool {
        self.tree.self_and_ancestors(slot).all(|slot| {
            let hidden_by_parent = self.tree.has(self.tree.parent(slot), flag::CHILDREN_HIDDEN);
            !self.tree.has(slot, flag::HIDDEN) && (!hidden_by_parent || self.tree.has(slot, flag::PART))
        })
    }

    /// Those of `listeners` that are in the top scene, depth first.
    pub fn in_tree_order(&self, mut listeners: Vec<Slot>) -> Vec<Slot> {
        listeners.retain(|&slot| self.scene_of(slot) == self.top_scene());
        listeners.sort_unstable();
        let listening =
            self.tree.subtree(self.top_scene()).filter(|slot| listeners.binary_search(slot).is_ok());
        listening.take(listeners.len()).collect()
    }
}
