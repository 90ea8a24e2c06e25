//! Bindings for hot reload: snapshots of the game's Rust state, and source comparison.

use std::time::Duration;

use mlua::{AnyUserData, Lua, LuaString, Table, UserDataRef};

use super::Bindings;
use crate::files::Settings;
use crate::script::source::{Outline, compare};
use crate::script::{Shared, luajit};
use crate::world::{Surface, World, runs};

/// A snapshot of everything in `Shared` that a script can change.
#[derive(Clone)]
struct Snapshot {
    world: World,
    settings: Settings,
    exit_code: Option<u8>,
    text_input: Option<[f64; 4]>,
    toasts: Vec<(String, Duration)>,
    changed: [bool; 2],
}

impl Snapshot {
    fn save(shared: &Shared) -> Self {
        Self {
            world: shared.world.borrow().clone(),
            settings: shared.settings.borrow().clone(),
            exit_code: shared.exit_code.get(),
            text_input: shared.text_input.get(),
            toasts: shared.toasts.borrow().clone(),
            changed: [shared.window_changed.get(), shared.scene_changed.get()],
        }
    }

    fn restore(self, shared: &Shared) {
        shared.world.replace(self.world);
        shared.settings.replace(self.settings);
        shared.exit_code.set(self.exit_code);
        shared.text_input.set(self.text_input);
        shared.toasts.replace(self.toasts);
        shared.window_changed.set(self.changed[0]);
        shared.scene_changed.set(self.changed[1]);
    }
}

/// The Rust state that a build changes, apart from entities: the settings and the random generator's state.
struct Outcome {
    settings: Settings,
    random: u64,
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("is_editable", bindings.shared.setup.is_editable)?;
    bindings.bind("save_state", |lua, shared, ()| lua.create_any_userdata(Snapshot::save(shared)))?;
    bindings.bind("restore_state", |_, shared, state: UserDataRef<Snapshot>| {
        state.clone().restore(shared);
        Ok(())
    })?;
    // Frees a snapshot at once. Lua's collector does not know its size, so it would keep it for too long.
    bindings.bind("drop_state", |_, _, state: AnyUserData| state.destroy())?;

    bindings.bind("save_outcome", |lua, shared, ()| {
        let (settings, random) = (shared.settings.borrow().clone(), shared.world.borrow().random.get_seed());
        lua.create_any_userdata(Outcome { settings, random })
    })?;
    bindings.bind(
        "merge_outcome",
        |_, shared, (old, new): (UserDataRef<Outcome>, UserDataRef<Outcome>)| {
            merge_outcome(shared, &old, &new);
            Ok(())
        },
    )?;
    bindings.bind("restore_random", |_, shared, outcome: UserDataRef<Outcome>| {
        shared.world.borrow_mut().random.seed(outcome.random);
        Ok(())
    })?;
    // Resets the settings to runtime.toml alone: the current file, or the text that an earlier build read.
    bindings.bind("reset_settings", |_, shared, earlier: Option<UserDataRef<Outcome>>| {
        let read = match earlier {
            Some(outcome) => Settings::from_source(outcome.settings.source.clone()),
            None => Settings::read(&shared.setup.files),
        };
        let problem = read.map(|settings| shared.settings.replace(settings)).err();
        shared.apply_settings_to_world(None);
        Ok(problem.map(|fault| fault.message))
    })?;

    // The engine's own bookkeeping counts against neither the time nor the memory of scripts.
    bindings.bind("lift_limits", |lua, shared, ()| {
        shared.watchdog_pause.set(true);
        lua.set_memory_limit(0).map(drop)
    })?;
    bindings.bind("impose_limits", |lua, shared, retained_bytes: usize| {
        shared.watchdog_pause.set(false);
        shared.retained_bytes.set(retained_bytes);
        shared.limit_memory(lua)
    })?;

    bindings.table.set("script_frames", luajit::script_frames(bindings.lua)?)?;
    bindings.bind("run_ids", |_, shared, ()| Ok(runs::run_ids(&shared.world.borrow())))?;
    bindings.bind("order_runs", |_, shared, ids: Vec<u64>| {
        runs::order_runs(&mut shared.world.borrow_mut(), &ids);
        Ok(())
    })?;
    bindings.bind("compare_sources", |lua, _, (old, new): (LuaString, LuaString)| {
        compare_sources(lua, &old.as_bytes(), &new.as_bytes())
    })
}

/// A three-way merge: applies the differences between the old build and the new one to the live game.
fn merge_outcome(shared: &Shared, old: &Outcome, new: &Outcome) {
    let surface = {
        let world = &mut *shared.world.borrow_mut();
        // Take the new build's random state only if play has drawn no number since the old build.
        if world.random.get_seed() == old.random {
            world.random.seed(new.random);
        }
        let follows_view =
            shared.first_surface.get().is_none() && world.surface() == Surface::showing(world.view);
        (!follows_view).then(|| world.surface())
    };
    if old.settings != new.settings {
        shared.settings.borrow_mut().merge(&old.settings, &new.settings);
        shared.apply_settings_to_world(surface);
        shared.window_changed.set(true);
    }
}

/// reload/code.lua documents the result's fields.
fn compare_sources(lua: &Lua, old: &[u8], new: &[u8]) -> mlua::Result<Table> {
    let (old, new) = (Outline::of(old), Outline::of(new));
    let comparison = compare(&old, &new);
    // Keep 53 bits, which a Lua number holds exactly.
    let shorten = |fingerprint: u64| fingerprint >> 11;
    let functions = lua.create_table()?;
    for (function, old_index) in new.functions.iter().zip(comparison.functions) {
        let numbers = lua.create_table_from([
            ("parent", function.parent as u64 + 1),
            ("line", function.line.into()),
            ("parameters_line", function.parameters_line.into()),
            ("first", function.bytes.start as u64 + 1),
            ("last", function.bytes.end as u64),
            ("fingerprint", shorten(function.fingerprint)),
        ])?;
        numbers.raw_set("is_method", function.is_method)?;
        numbers.raw_set("is_short", function.is_short)?;
        numbers.raw_set("old_index", old_index.map(|index| index + 1))?;
        functions.raw_push(numbers)?;
    }
    let old_fingerprints = old.functions.iter().map(|function| shorten(function.fingerprint));
    let result = lua.create_table_from([
        ("functions", functions),
        ("old_fingerprints", lua.create_sequence_from(old_fingerprints)?),
        ("lines", lua.create_table_from(comparison.lines)?),
    ])?;
    result.raw_set("similarity", comparison.similarity)?;
    Ok(result)
}
