//! The world's part of the `--hash` checksum. It omits whatever depends on drawing or on which slots entities got.
//!
//! Kinds, flags and fields are hashed by name, and a field only if it differs from its default value, so adding a
//! kind or a column does not change the checksums of existing games.

use super::{Blend, Field, Kind, Slot, World, flag};
use crate::files::Checksum;

const STATE_FLAGS: [(&str, u16); 4] = [
    ("hidden", flag::HIDDEN),
    ("children_hidden", flag::CHILDREN_HIDDEN),
    ("paused", flag::PAUSED),
    ("children_paused", flag::CHILDREN_PAUSED),
];

/// `by_age` lists every living entity. An entity is identified by its index there, not by its slot.
pub fn add_world(world: &World, by_age: &[Slot], checksum: &mut Checksum) {
    let mut ranks = vec![0; world.tree.slots()];
    (1..).zip(by_age).for_each(|(rank, &slot)| ranks[slot as usize] = rank);
    let rank = |slot: Slot| -> u32 { ranks[slot as usize] };

    checksum.integer(world.random.game.get_seed());
    for scenes in [&world.scenes.updated, &world.scenes.shown] {
        checksum.integer(scenes.len() as u64);
        scenes.iter().for_each(|&scene| checksum.integer(rank(scene)));
    }
    checksum.optional_number(world.scenes.transition.as_ref().map(|transition| transition.progress));
    for &slot in by_age {
        checksum.text(world.kind(slot).spec().name);
        checksum.text(Blend::NAMED[world.blend(slot) as usize].0);
        checksum.integer(rank(world.tree.parent(slot)));
        checksum.integer(rank(world.tree.next_sibling(slot)));
        if world.kind(slot) == Kind::Tilemap {
            checksum.text(
                world.components.map_views.get(&slot).map(|view| view.changes.to_bytes()).unwrap_or_default(),
            );
        }
        for (name, _) in STATE_FLAGS.iter().filter(|(_, flag)| world.tree.has(slot, *flag)) {
            checksum.text(name);
        }
        for (field, name, default) in Field::ALL {
            let value = world.columns.get(slot, field);
            if value.to_bits() != default.to_bits() {
                checksum.text(name);
                checksum.number(value);
            }
        }
    }
    world.schedule.add_to_checksum(&world.tree, rank, checksum);
}
