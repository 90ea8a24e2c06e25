//! Spatial indices of large groups, and of a layer's pointer listeners. Each is built by the first query that needs it,
//! follows the entities that change, and is dropped when queries stop.
//!
//! An index only narrows a search. Its answers come in no order, so no result depends on when it was built.

use glam::DVec2;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy, TraversalAction};
use rustc_hash::FxHashMap;

use super::members::{Member, is_apart, is_container, member_slots};
use crate::world::entity::changes::Observer;
use crate::world::scene::hit_test::hears_pointer;
use crate::world::{NO_SLOT, Slot, World, flag};

/// A group with no more entities than this is searched one by one.
const MAX_UNINDEXED: usize = 24;
const MAX_IDLE_TICKS: u64 = 120;
/// A leaf's box is larger than its member by this fraction of its size on each side, so most moves leave it as it is.
const MARGIN: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    Members(Slot),
    /// What can be hit by the pointer in a layer.
    Pointer(Slot),
}

#[derive(Clone)]
struct Leaf {
    member: Member,
    bounds: Aabb,
    is_outdated: bool,
}

#[derive(Clone, Default)]
struct Index {
    bvh: Bvh,
    /// By the BVH's leaf number. Those that were removed are `None` until the next rebuild.
    leaves: Vec<Option<Leaf>>,
    numbers: FxHashMap<Slot, u32>,
    /// The leaves that the BVH has in the wrong place, or has yet to get or lose.
    outdated: Vec<u32>,
    edits_since_rebuild: usize,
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

impl Index {
    fn set(&mut self, slot: Slot, member: Option<Member>) {
        let Some(member) = member else {
            if let Some(number) = self.numbers.remove(&slot) {
                self.leaves[number as usize] = None;
                self.outdated.push(number);
            }
            return;
        };
        let number = *self.numbers.entry(slot).or_insert(self.leaves.len() as u32);
        let margin = DVec2::splat(member.reach.extents().max_element() * MARGIN);
        let bounds = Aabb::new(member.reach.mins - margin, member.reach.maxs + margin);
        match self.leaves.get_mut(number as usize) {
            Some(Some(leaf)) => {
                // A box that is far too large would be found by every query.
                let is_loose = leaf.bounds.extents().max_element() > 2.0 * bounds.extents().max_element();
                if is_loose || !leaf.bounds.contains(&member.reach) {
                    self.outdated.extend((!leaf.is_outdated).then_some(number));
                    (leaf.bounds, leaf.is_outdated) = (bounds, true);
                }
                leaf.member = member;
            }
            _ => {
                self.leaves.push(Some(Leaf { member, bounds, is_outdated: true }));
                self.outdated.push(number);
            }
        }
    }

    fn update_bvh(&mut self) {
        self.edits_since_rebuild += self.outdated.len();
        // An edit costs several times a leaf's share of a rebuild, and edits slowly spoil the tree.
        if self.outdated.len() > self.numbers.len() / 3 || self.edits_since_rebuild > 4 * self.numbers.len() {
            return self.rebuild();
        }
        for number in self.outdated.drain(..) {
            self.bvh.remove(number);
            if let Some(leaf) = &mut self.leaves[number as usize] {
                self.bvh.insert(leaf.bounds, number);
                leaf.is_outdated = false;
            }
        }
    }

    fn rebuild(&mut self) {
        self.leaves.retain(Option::is_some);
        let mut bounds = Vec::with_capacity(self.leaves.len());
        for (number, leaf) in (0..).zip(self.leaves.iter_mut().flatten()) {
            leaf.is_outdated = false;
            self.numbers.insert(leaf.member.slot, number);
            bounds.push(leaf.bounds);
        }
        self.bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        self.outdated.clear();
        self.edits_since_rebuild = 0;
    }
}

impl Indices {
    /// Brings the entry of `slot` up to date in every index that its ancestors have.
    fn refresh(&mut self, world: &mut World, slot: Slot) {
        let (mut is_member, mut member) = (!is_container(world, slot), None);
        let (mut below, mut is_hidden_from_groups, mut has_layer) = (slot, false, world.kind(slot).is_layer());
        while let group @ 1.. = world.tree.parent(below) {
            is_hidden_from_groups |= is_apart(world, below);
            is_member &= !is_hidden_from_groups && is_container(world, group);
            let is_own_layer = !has_layer && world.kind(group).is_layer();
            let scopes = [Some(Scope::Members(group)), is_own_layer.then_some(Scope::Pointer(group))];
            for scope in scopes.into_iter().flatten() {
                let Some(index) = self.all.get_mut(&scope) else { continue };
                let is_listed = if scope == Scope::Members(group) { is_member } else { hears_pointer(world, slot) };
                // A container is watched too, since it becomes a member if it gets a size.
                if is_listed || scope == Scope::Members(group) {
                    world.watch_with_ancestors(Observer::Shapes, slot);
                }
                let measured = || *member.get_or_insert_with(|| Member::of(world, slot, self.longest_tick));
                index.set(slot, is_listed.then(measured).flatten());
            }
            (below, has_layer) = (group, has_layer || is_own_layer);
        }
    }

    fn follow_changes(&mut self, world: &mut World) {
        if world.dt > self.longest_tick {
            // Doubled, so that a rising time scale does not start the indices over in every tick.
            self.longest_tick = if self.longest_tick == 0.0 { world.dt } else { world.dt.max(2.0 * self.longest_tick) };
            self.all.clear();
        }
        world.observe(Observer::Shapes);
        world.observe(Observer::Membership);
        world.collect_changes();
        let mut changed = std::mem::take(&mut self.changed);
        world.take_changes(Observer::Membership, &mut changed);
        for &slot in &changed {
            self.all.values_mut().for_each(|index| index.set(slot, None));
        }
        world.take_changes(Observer::Shapes, &mut changed);
        for &slot in &changed {
            if world.tree.has(slot, flag::ALIVE) {
                self.refresh(world, slot);
            }
        }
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
                let is_listed = |&slot: &Slot| hears_pointer(world, slot) && world.layer_of(slot) == Some(layer);
                Vec::from_iter(world.tree.subtree(layer).skip(1).filter(is_listed))
            }
        };
        let mut index = Index::default();
        let (Scope::Members(root) | Scope::Pointer(root)) = scope;
        world.watch_with_ancestors(Observer::Shapes, root);
        for slot in slots {
            if scope == Scope::Pointer(root) {
                world.watch_with_ancestors(Observer::Shapes, slot);
            }
            index.set(slot, Member::of(world, slot, self.longest_tick));
        }
        self.version += 1;
        index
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
        if !index.outdated.is_empty() {
            index.update_bvh();
        }
    });
    world.indices = indices;
}

/// Visits at least the members whose `reach` passes `is_near`, which must also hold for any box around such a reach.
pub fn search(world: &World, scope: Scope, is_near: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(&Member)) {
    match (world.indices.all.get(&scope), scope) {
        (Some(index), _) => index.bvh.traverse(|node| {
            if !is_near(&node.aabb()) {
                return TraversalAction::Prune;
            }
            let leaf = node.leaf_data().and_then(|number| index.leaves[number as usize].as_ref());
            leaf.filter(|leaf| is_near(&leaf.member.reach)).inspect(|leaf| visit(&leaf.member));
            TraversalAction::Continue
        }),
        (None, Scope::Members(group)) => {
            let members = member_slots(world, group).filter_map(|slot| Member::of(world, slot, world.dt));
            members.filter(|member| is_near(&member.reach)).for_each(|member| visit(&member));
        }
        (None, Scope::Pointer(_)) => {}
    }
}

/// Drops the indices that are idle or whose groups are destroyed. Call it before their slots are freed.
pub fn drop_unused(world: &mut World) {
    if !world.indices.all.is_empty() {
        world.indices.all.retain(|&(Scope::Members(root) | Scope::Pointer(root)), index| {
            root != NO_SLOT && world.tree.has(root, flag::ALIVE) && world.tick <= index.last_used + MAX_IDLE_TICKS
        });
        if world.indices.all.is_empty() {
            world.indices = Indices { version: world.indices.version + 1, ..Indices::default() };
            world.stop_observing(Observer::Shapes);
            world.stop_observing(Observer::Membership);
        }
    }
}
