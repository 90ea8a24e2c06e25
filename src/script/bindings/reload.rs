//! Bindings for hot reload: snapshots of the game's Rust state, and the changes that only a merge makes to it.

use mlua::UserDataRef;

use super::Bindings;
use crate::files::Settings;
use crate::script::state::{GameState, Ticket};
use crate::script::{Shared, luajit};
use crate::world::random::RandomStreams;
use crate::world::{Kind, Slot, Surface, runs};

/// The Rust state that a build changes, apart from entities: the settings and the random generator's state.
struct Outcome {
    settings: Settings,
    random: RandomStreams,
}

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    bindings.table.set("is_editable", bindings.shared.setup.is_editable)?;
    bindings.bind("save_state", |lua, shared, ()| {
        lua.create_any_userdata(shared.saved_states.borrow_mut().add(GameState::save(shared)))
    })?;
    bindings.bind("restore_state", |_, shared, ticket: UserDataRef<Ticket>| {
        shared.saved_states.borrow().get(&ticket).map(|state| state.borrow().restore(shared))
    })?;
    // Lets the prelude read a snapshot's world without copying it. A second call puts both back.
    bindings.bind("swap_world", |_, shared, ticket: UserDataRef<Ticket>| {
        let state = shared.saved_states.borrow().get(&ticket)?;
        std::mem::swap(&mut state.borrow_mut().world, &mut shared.world.borrow_mut());
        Ok(())
    })?;
    bindings.bind("changed_slots", |_, shared, ticket: UserDataRef<Ticket>| {
        let state = shared.saved_states.borrow().get(&ticket);
        state.map(|state| state.borrow().world.slots_changed_in(&shared.world.borrow()))
    })?;
    // Frees a snapshot at once. Lua's collector does not know its size, so it would keep it for too long.
    bindings.bind("drop_state", |_, shared, ticket: UserDataRef<Ticket>| {
        shared.saved_states.borrow_mut().remove(&ticket);
        Ok(())
    })?;

    bindings.bind("save_outcome", |lua, shared, ()| {
        let (settings, random) = (shared.settings.borrow().clone(), shared.world.borrow().random.clone());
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
        shared.world.borrow_mut().random.restore(&outcome.random);
        Ok(())
    })?;
    bindings.bind("is_same_random", |_, _, (a, b): (UserDataRef<Outcome>, UserDataRef<Outcome>)| {
        Ok(a.random == b.random)
    })?;
    bindings.bind("has_ticked", |_, shared, ()| Ok(shared.world.borrow().tick > 0))?;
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
    bindings.bind("impose_limits", |lua, shared, retained_bytes: Option<usize>| {
        shared.watchdog_pause.set(false);
        retained_bytes.inspect(|bytes| shared.retained_bytes.set(*bytes));
        shared.limit_memory(lua)
    })?;

    bindings.table.set("script_frames", luajit::script_frames(bindings.lua)?)?;
    bindings.bind("run_ids", |_, shared, ()| Ok(runs::run_ids(&shared.world.borrow())))?;
    bindings.bind("order_runs", |_, shared, ids: Vec<u64>| {
        runs::order_runs(&mut shared.world.borrow_mut(), &ids);
        Ok(())
    })?;
    bindings.bind("copy_runs", |lua, shared, (slots, ids): (Vec<Slot>, Vec<u64>)| {
        let (list, copies) = (lua.create_table()?, runs::copy_runs(&shared.world.borrow(), &slots, &ids));
        // One by one, since Rust can hold only some thousands of Lua values at a time.
        for run in copies {
            let table = lua.create_table_from([("id", run.id()), ("slot", run.slot().into())])?;
            table.raw_set("copy", lua.create_any_userdata(run)?)?;
            list.raw_push(table)?;
        }
        Ok(list)
    })?;
    bindings.bind("restore_run", |_, shared, (run, slot): (UserDataRef<runs::RunCopy>, Slot)| {
        runs::restore_run(&mut shared.world.borrow_mut(), &run, slot);
        Ok(())
    })?;
    bindings.bind("change_kind", |_, shared, (slot, kind): (Slot, usize)| {
        shared.world.borrow_mut().change_kind(slot, Kind::ALL[kind]);
        Ok(())
    })
}

/// A three-way merge: applies the differences between the old build and the new one to the live game.
fn merge_outcome(shared: &Shared, old: &Outcome, new: &Outcome) {
    let surface = {
        let world = &mut *shared.world.borrow_mut();
        world.random.merge(&old.random, &new.random);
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
