//! Keyframes: the whole game between two steps, tasks and assets included. tools/keyframes.lua copies Lua's heap.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Value};

use super::Script;
use super::bindings::LibraryCopy;
use super::state::{GameState, SavedStates};
use crate::assets::AtlasCopy;
use crate::draw::Painter;
use crate::files::SaveContents;
use crate::report::Fault;
use crate::world::runs;

/// Roughly what the world and the painter hold for each entity.
const ENTITY_BYTES: usize = 400;

/// It must be dropped before its script.
pub struct Keyframe {
    heap: Value,
    free_heap: Function,
    state: GameState,
    saved_states: SavedStates,
    library: LibraryCopy,
    atlas: AtlasCopy,
    painter: Painter,
    /// Only under test. A player's saves never go back.
    saves: Option<SaveContents>,
    extra_memory: [usize; 2],
    is_cursor_forced: bool,
    have_mods_changed: bool,
    pub bytes: usize,
    total_bytes: Rc<Cell<usize>>,
}

impl Drop for Keyframe {
    fn drop(&mut self) {
        self.total_bytes.set(self.total_bytes.get() - self.bytes);
        // If this fails, the collector frees it.
        _ = self.free_heap.call::<()>(&self.heap);
    }
}

impl Script {
    pub fn take_keyframe(&self) -> Result<Keyframe, Fault> {
        let shared = &self.shared;
        let (heap, heap_bytes, free_heap): (_, usize, _) = self.call_without_memory_limit("take", ())?;
        let bytes = heap_bytes + ENTITY_BYTES * shared.world.borrow().tree.entity_count();
        shared.keyframe_bytes.set(shared.keyframe_bytes.get() + bytes);
        Ok(Keyframe {
            heap,
            free_heap,
            state: GameState::save(shared),
            saved_states: shared.saved_states.borrow().clone(),
            library: shared.library.borrow().copy(),
            atlas: shared.assets.borrow().copy_atlas(),
            painter: shared.painter.borrow().clone(),
            saves: shared.setup.saves.is_in_memory.then(|| shared.setup.saves.store.contents()),
            extra_memory: [shared.retained_bytes.get(), shared.spare_bytes.get()],
            is_cursor_forced: shared.is_cursor_forced.get(),
            have_mods_changed: shared.mods_changed.get(),
            bytes,
            total_bytes: Rc::clone(&shared.keyframe_bytes),
        })
    }

    pub fn restore_keyframe(&self, keyframe: &Keyframe) -> Result<(), Fault> {
        let shared = &self.shared;
        self.sync_sound(false)?;
        shared.retained_bytes.set(keyframe.extra_memory[0]);
        shared.spare_bytes.set(keyframe.extra_memory[1]);
        // Lua's pointers into the world dangle from here until `restore` has renewed them.
        let last_run = runs::last_run_id(&shared.world.borrow());
        keyframe.state.restore(shared);
        // A test may hold the handle of a run that is now undone.
        if shared.setup.saves.is_in_memory {
            runs::skip_run_ids(&mut shared.world.borrow_mut(), last_run);
        }
        self.call_without_memory_limit::<()>("restore", &keyframe.heap)?;
        shared.saved_states.replace(keyframe.saved_states.clone());
        shared.assets.borrow_mut().restore_atlas(&keyframe.atlas);
        shared.library.borrow_mut().restore(&keyframe.library, shared);
        shared.painter.replace(keyframe.painter.clone());
        keyframe.saves.iter().for_each(|contents| shared.setup.saves.store.set_contents(contents));
        shared.is_cursor_forced.set(keyframe.is_cursor_forced);
        shared.mods_changed.set(keyframe.have_mods_changed);
        shared.window_changed.set(true);
        // The prelude now remembers voices that the speaker has not got.
        self.sync_sound(false)
    }

    fn call_without_memory_limit<R: FromLuaMulti>(
        &self,
        name: &str,
        arguments: impl IntoLuaMulti,
    ) -> Result<R, Fault> {
        self.lua.set_memory_limit(0).map_err(|error| self.fault(error))?;
        let result = self.call("tool", ("keyframes", name, arguments));
        self.shared.limit_memory(&self.lua).map_err(|error| self.fault(error)).and(result)
    }
}
