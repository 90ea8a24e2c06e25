//! Tells a debugger, or a count of coverage, what scripts do.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use mlua::Lua;
use rustc_hash::FxHashMap as HashMap;

use super::luajit::{Tracing, lines_with_code};
use super::probe::Probe;
use super::{Script, Shared};
use crate::files::lock;

/// One version of a script. After a reload, a task may still be running an older one.
pub struct Chunk {
    pub path: String,
    /// Where the file is, unless it is in an archive.
    pub file: Option<PathBuf>,
    pub text: String,
    /// The lines that have code.
    pub lines: BTreeSet<u32>,
    /// Its place in its `Chunks`.
    pub number: usize,
}

/// The chunks of all the VMs that one tracer follows.
#[derive(Default)]
pub struct Chunks(Mutex<Vec<Arc<Chunk>>>);

impl Chunks {
    pub fn find_or_add(
        &self,
        path: String,
        text: String,
        find_file: impl FnOnce(&str) -> Option<PathBuf>,
    ) -> Arc<Chunk> {
        let mut all = lock(&self.0);
        all.iter().find(|chunk| chunk.path == path && chunk.text == text).cloned().unwrap_or_else(|| {
            let (lines, number) = (lines_with_code(&text).unwrap_or_default(), all.len());
            all.push(Arc::new(Chunk { file: find_file(&path), path, text, lines, number }));
            Arc::clone(&all[number])
        })
    }

    pub fn all(&self) -> Vec<Arc<Chunk>> {
        lock(&self.0).clone()
    }
}

pub enum TraceEvent<'a> {
    /// The engine begins a step, such as a tick. Step 0 is the game's start. `ticks` counts this one too.
    BeginStep {
        step: usize,
        ticks: u64,
    },
    /// Holds the step's error, if it failed.
    EndStep(Option<&'a crate::report::Fault>),
    Line(&'a Arc<Chunk>, u32),
    /// A script's function returns or yields, or the engine's returns to a script.
    Return {
        is_of_script: bool,
    },
    /// The engine begins a part of a tick, in which it may change entities.
    Phase(Actor),
    /// An error that no script catches has been raised, and the stack is as it was then.
    Error {
        message: &'a str,
        is_timeout: bool,
    },
    /// The host is between steps, of which this many are done.
    Idle(usize),
}

/// The part of the engine that is at work.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Actor {
    #[default]
    Engine,
    Runs,
    Motion,
    Physics,
    Cameras,
    Layout,
}

pub trait Tracer: Send + Sync {
    fn chunks(&self) -> &Chunks;

    /// While this is set, a script reports its next line even if it is not traced.
    fn attention(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    fn on_event(&self, event: TraceEvent, probe: &Probe);
}

#[derive(Default)]
pub struct TraceState {
    /// By the address of each of their prototypes, which the prelude keeps alive.
    pub chunks: RefCell<HashMap<usize, Arc<Chunk>>>,
    /// Set during dry runs, and while the tracer itself runs Lua.
    pub is_muted: Cell<bool>,
    /// While an error is reported: the thread that raised it.
    pub failed_thread: RefCell<Option<mlua::Thread>>,
}

impl Shared {
    pub fn trace(&self, lua: &Lua, event: TraceEvent) {
        if let Some(tracer) = self.setup.tracer.as_ref().filter(|_| !self.tracing.is_muted.get()) {
            self.hook.end_attention();
            self.untraced(|| tracer.on_event(event, &Probe { lua, shared: self }));
        }
    }

    pub fn untraced<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_muted = self.tracing.is_muted.replace(true);
        let result = work();
        self.tracing.is_muted.set(was_muted);
        result
    }

    /// Passes on an event of the VM's hook.
    pub fn trace_hook(&self, lua: &Lua, prototype: usize, line: u32) {
        let chunk = self.tracing.chunks.borrow().get(&prototype).cloned();
        match (chunk, line) {
            (chunk, 0) => self.trace(lua, TraceEvent::Return { is_of_script: chunk.is_some() }),
            (Some(chunk), _) if chunk.lines.contains(&line) => {
                self.trace(lua, TraceEvent::Line(&chunk, line))
            }
            _ => {}
        }
    }
}

impl Script {
    pub fn trace(&self, event: TraceEvent) {
        self.shared.trace(&self.lua, event);
    }

    /// For the events that matter only while a value is watched, which are too many to send at other times.
    pub fn trace_change(&self, event: TraceEvent) {
        if self.shared.setup.tracer.is_some() && self.shared.hook.tracing() == Tracing::LinesAndReturns {
            self.trace(event);
        }
    }
}
