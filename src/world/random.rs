//! The streams behind `math.random`: one for the game, and one for each mod.

use std::collections::BTreeMap;

use fastrand::Rng;

#[derive(Clone, PartialEq)]
pub struct RandomStreams {
    pub game: Rng,
    /// The game's last seed. Each mod's stream starts from it, so a seeded run repeats with its mods.
    seed: u64,
    /// By a hash of the mod's id. A stream is added at its first use.
    mods: BTreeMap<u32, Rng>,
}

impl RandomStreams {
    pub fn new(seed: u64) -> Self {
        Self { game: Rng::with_seed(seed), seed, mods: BTreeMap::new() }
    }

    pub fn of_mod(&mut self, id_hash: u32) -> &mut Rng {
        let first_state = || Rng::with_seed(self.seed ^ u64::from(id_hash) << 32).fork();
        self.mods.entry(id_hash).or_insert_with(first_state)
    }

    /// Puts every stream that `earlier` has back as it was then.
    pub fn restore(&mut self, earlier: &Self) {
        (self.game, self.seed) = (earlier.game.clone(), earlier.seed);
        self.mods.extend(earlier.mods.clone());
    }

    /// A three-way merge: a stream takes its state from `new` if nothing has drawn from it since `old`.
    pub fn merge(&mut self, old: &Self, new: &Self) {
        if self.game == old.game {
            (self.game, self.seed) = (new.game.clone(), new.seed);
        }
        let is_untouched = |id_hash: &&u32| self.mods.get(id_hash) == old.mods.get(id_hash);
        for id_hash in Vec::from_iter(old.mods.keys().chain(new.mods.keys()).filter(is_untouched).copied()) {
            match new.mods.get(&id_hash) {
                Some(stream) => self.mods.insert(id_hash, stream.clone()),
                None => self.mods.remove(&id_hash),
            };
        }
    }
}
