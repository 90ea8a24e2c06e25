//! Finding who hears an input event.

use std::collections::HashMap;

use glam::DVec2;

use super::{Field, Kind, Slot, World, flag};

impl World {
    /// Which of `listeners` is drawn topmost at a pixel of the surface. A group without a size is
    /// wherever its descendants are.
    pub fn pick(&mut self, listeners: &[Slot], pixel: DVec2) -> Option<Slot> {
        // Each entity under the pointer, with the listener that it counts for.
        let mut hits: HashMap<Slot, Slot> = HashMap::new();
        for &listener in listeners {
            let eligible = self.tree.has(listener, flag::ACTIVE) && !self.kind(listener).is_layer();
            let Some(layer) = self.layer_of(listener).filter(|_| eligible) else { continue };
            let point = self.surface_to_layer(layer, pixel);
            let is_hollow =
                self.kind(listener) == Kind::Group && self.numbers.get(listener, Field::Width) == 0.0;
            let area = self.tree.subtree(listener).take(if is_hollow { usize::MAX } else { 1 });
            for hit in area.filter(|&slot| self.contains(slot, point) && self.is_shown(slot)) {
                let owner = hits.entry(hit).or_insert(listener);
                if self.tree.lineage(listener).any(|ancestor| ancestor == *owner) {
                    *owner = listener;
                }
            }
        }
        if hits.len() <= 1 {
            return hits.into_values().next();
        }
        self.refresh_draw_order();
        self.draws.slots.iter().rev().find_map(|slot| hits.get(slot).copied())
    }

    fn is_shown(&self, slot: Slot) -> bool {
        self.tree.lineage(slot).all(|slot| {
            let hidden_by_parent = self.tree.has(self.tree.parent(slot), flag::CHILDREN_HIDDEN);
            !self.tree.has(slot, flag::HIDDEN) && (!hidden_by_parent || self.tree.has(slot, flag::PART))
        })
    }

    /// Those of `listeners` that are in the playing scene, depth first.
    pub fn in_tree_order(&self, mut listeners: Vec<Slot>) -> Vec<Slot> {
        listeners.retain(|&slot| self.tree.lineage(slot).last() == Some(self.scene));
        listeners.sort_unstable();
        let listening = self.tree.subtree(self.scene).filter(|slot| listeners.binary_search(slot).is_ok());
        listening.take(listeners.len()).collect()
    }
}
