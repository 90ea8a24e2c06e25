//! What a reload needs of entities: finding those that a build has changed, and giving one another kind.

use super::tree::Change;
use crate::world::{Appearance, Kind, Slot, World, flag, render_flags};

/// The flags that scripts set.
const SET_FLAGS: u16 =
    flag::ALIVE | flag::HIDDEN | flag::CHILDREN_HIDDEN | flag::PAUSED | flag::CHILDREN_PAUSED | flag::STAGED;

impl World {
    /// The living entities whose fields, parent, flags or appearance differ in a later state of this world.
    pub fn slots_changed_in(&self, later: &World) -> Vec<Slot> {
        let slots = self.tree.slots().min(later.tree.slots());
        let mut differs = self.columns.differences(&later.columns, slots);
        for (slot, differs) in differs.iter_mut().enumerate().skip(1) {
            let [before, after] = [self, later].map(|world| {
                let appearance: u64 = bytemuck::cast(world.appearances[slot]);
                (world.tree.parents()[slot], world.tree.flags()[slot] & SET_FLAGS, appearance)
            });
            *differs = before.1 & flag::ALIVE != 0 && (*differs || before != after);
        }
        for (&slot, view) in
            self.components.map_views.iter().filter(|(slot, _)| self.tree.has(**slot, flag::ALIVE))
        {
            differs[slot as usize] |=
                later.components.map_views.get(&slot).is_some_and(|new| new.revision != view.revision);
        }
        (1..slots).filter(|&slot| differs[slot]).map(|slot| slot as Slot).collect()
    }

    /// Keeps its place, fields, runs and body. The prelude then sends the components of the new kind.
    pub fn change_kind(&mut self, slot: Slot, kind: Kind) {
        use render_flags::{CLIP, DRAWS, EFFECT, HIT_BOX, PHYSICS, SORT_Y};
        let Appearance { blend, flags, .. } = self.appearances[slot as usize];
        let flags =
            flags & (CLIP | SORT_Y | EFFECT | DRAWS | PHYSICS | HIT_BOX) | Appearance::new(kind).flags;
        self.appearances[slot as usize] = Appearance { blend, flags, ..Appearance::new(kind) };
        let pointer_events = self.components.pointer_events.remove(&slot);
        self.components.remove(&[slot]);
        self.components.pointer_events.extend(pointer_events.map(|events| (slot, events)));
        if kind == Kind::Canvas {
            self.tree.make_branch(slot);
        }
        self.columns.mark_moved(slot);
        self.tree.log(slot, Change::Membership);
        self.tree.invalidate_orders();
        self.draw_order.invalidate();
    }
}
