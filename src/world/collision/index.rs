//! Spatial indices of large groups, and of a layer's pointer listeners. Each is built by the first query that needs it,
//! follows the entities that change, and is dropped when queries stop.
//!
//! An index only narrows a search. Its answers come in no order, so no result depends on when it was built.

use rustc_hash::FxHashMap;

use super::grid::Grid;
pub use super::grid::Region;
use super::members::{Member, is_apart, is_container, member_slots};
use crate::world::entity::changes::Observer;
use crate::world::scene::hit_test::hears_pointer;
use crate::world::{NO_SLOT, Slot, World, flag};

/// A group with no more entities than this is searched one by one.
const MAX_UNINDEXED: usize = 24;
const MAX_IDLE_TICKS: u64 = 120;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    Members(Slot),
    /// What can be hit by the pointer in a layer.
    Pointer(Slot),
}

#[derive(Clone)]
struct Index {
    grid: Grid,
    last_used: u64,
}

#[derive(Clone, Default)]
pub struct Indices {
    all: FxHashMap<Scope, Index>,
    /// The members' reach covers their movement by velocity in a tick of up to this length.
    longest_tick: f64,
    changed: Vec<Slot>,
    /// Changes whenever a watched entity does.
    pub version: u64,
}

impl Indices {
    /// Brings the entry of `slot` up to date in every index that its ancestors have.
    fn refresh(&mut self, world: &mut World, slot: Slot, is_rearranged: bool) {
        if !world.tree.has(slot, flag::ALIVE) {
            return;
        }
        let (mut is_member, mut member) = (!is_container(world, slot), None);
        let (mut below, mut is_hidden_from_groups, mut has_layer) =
            (slot, false, world.kind(slot).is_layer());
        while let group @ 1.. = world.tree.parent(below) {
            is_hidden_from_groups |= is_apart(world, below);
            is_member &= !is_hidden_from_groups && is_container(world, group);
            let is_own_layer = !has_layer && world.kind(group).is_layer();
            let scopes = [Some(Scope::Members(group)), is_own_layer.then_some(Scope::Pointer(group))];
            for scope in scopes.into_iter().flatten() {
                let Some(index) = self.all.get_mut(&scope) else { continue };
                let is_listed =
                    if scope == Scope::Members(group) { is_member } else { hears_pointer(world, slot) };
                // A container is watched too, since it becomes a member if it gets a size.
                if (is_listed || scope == Scope::Members(group)) && is_rearranged {
                    world.watch_with_ancestors(Observer::Shapes, slot);
                }
                let measured = || *member.get_or_insert_with(|| Member::of(world, slot, self.longest_tick));
                match is_listed.then(measured).flatten() {
                    Some(member) => index.grid.set(member),
                    None => index.grid.remove(slot),
                }
            }
            (below, has_layer) = (group, has_layer || is_own_layer);
        }
    }

    fn follow_changes(&mut self, world: &mut World) {
        if world.dt > self.longest_tick {
            // Doubled, so that a rising time scale does not start the indices over in every tick.
            self.longest_tick =
                if self.longest_tick == 0.0 { world.dt } else { world.dt.max(2.0 * self.longest_tick) };
            self.all.clear();
        }
        world.observe(Observer::Shapes);
        world.observe(Observer::Membership);
        world.collect_changes();
        let mut changed = std::mem::take(&mut self.changed);
        world.take_changes(Observer::Membership, &mut changed);
        for &slot in &changed {
            self.all.values_mut().for_each(|index| index.grid.remove(slot));
            self.refresh(world, slot, true);
        }
        self.version += changed.len() as u64;
        world.take_changes(Observer::Shapes, &mut changed);
        changed.iter().for_each(|&slot| self.refresh(world, slot, false));
        self.version += changed.len() as u64;
        self.changed = changed;
    }

    fn build(&mut self, world: &mut World, scope: Scope) -> Index {
        let slots = match scope {
            Scope::Members(group) => {
                for slot in Vec::from_iter(world.tree.subtree(group)) {
                    world.watch(Observer::Shapes, slot);
                }
                Vec::from_iter(member_slots(world, group))
            }
            Scope::Pointer(layer) => {
                let is_listed =
                    |&slot: &Slot| hears_pointer(world, slot) && world.layer_of(slot) == Some(layer);
                Vec::from_iter(world.tree.subtree(layer).skip(1).filter(is_listed))
            }
        };
        let (Scope::Members(root) | Scope::Pointer(root)) = scope;
        world.watch_with_ancestors(Observer::Shapes, root);
        if scope == Scope::Pointer(root) {
            slots.iter().for_each(|&slot| world.watch_with_ancestors(Observer::Shapes, slot));
        }
        let members =
            Vec::from_iter(slots.into_iter().filter_map(|slot| Member::of(world, slot, self.longest_tick)));
        self.version += 1;
        Index { grid: Grid::of(&members), last_used: world.tick }
    }
}

/// Makes `search` quick for a scope, until the world next changes. A small group gets no index.
pub fn prepare(world: &mut World, scope: Scope) {
    if let Scope::Members(group) = scope {
        let is_small = || world.tree.subtree(group).nth(MAX_UNINDEXED).is_none();
        if !is_container(world, group) || !world.indices.all.contains_key(&scope) && is_small() {
            world.indices.all.remove(&scope);
            return;
        }
    }
    let mut indices = std::mem::take(&mut world.indices);
    indices.follow_changes(world);
    if !indices.all.contains_key(&scope) {
        let index = indices.build(world, scope);
        indices.all.insert(scope, index);
    }
    indices.all.entry(scope).and_modify(|index| {
        index.last_used = world.tick;
        index.grid.tidy();
    });
    world.indices = indices;
}

/// Visits at least the members whose reach meets `region`, several at a time.
pub fn search(world: &World, scope: Scope, region: &Region, mut visit: impl FnMut(&[Member])) {
    match (world.indices.all.get(&scope), scope) {
        (Some(index), _) => index.grid.search(region, visit),
        (None, Scope::Members(group)) => {
            let members = member_slots(world, group).filter_map(|slot| Member::of(world, slot, world.dt));
            members.for_each(|member| visit(&[member]));
        }
        (None, Scope::Pointer(_)) => {}
    }
}

/// Drops the indices that are idle or whose groups are destroyed. Call it before their slots are freed.
pub fn drop_unused(world: &mut World) {
    if !world.indices.all.is_empty() {
        world.indices.all.retain(|&(Scope::Members(root) | Scope::Pointer(root)), index| {
            root != NO_SLOT
                && world.tree.has(root, flag::ALIVE)
                && world.tick <= index.last_used + MAX_IDLE_TICKS
        });
        if world.indices.all.is_empty() {
            world.indices = Indices { version: world.indices.version + 1, ..Indices::default() };
            world.stop_observing(Observer::Shapes);
            world.stop_observing(Observer::Membership);
        }
    }
}
