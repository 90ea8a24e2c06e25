//! The calls that runs (modifiers, timers and tasks) make into Lua. The other side is in entity/runs.lua.

use mlua::{Function, Table};

use super::{Script, TraceEvent};
use crate::report::Fault;
use crate::world::{CallbackId, Callbacks, Run, Wait};

pub struct RunCallbacks {
    call: Function,
    ease: Function,
    read: Function,
    write: Function,
    resume: Function,
    overrun: Function,
}

impl RunCallbacks {
    pub fn new(table: &Table) -> mlua::Result<Self> {
        Ok(Self {
            call: table.get("run_call")?,
            ease: table.get("run_ease")?,
            read: table.get("run_read")?,
            write: table.get("run_write")?,
            resume: table.get("run_resume")?,
            overrun: table.get("run_overrun")?,
        })
    }
}

impl Callbacks for Script {
    fn call(&self, run: Run, function: CallbackId, argument: Option<f64>) -> Result<(), Fault> {
        self.callbacks
            .call
            .call((run.id, run.slot, function.get(), argument))
            .map_err(|error| self.fault(error))
    }

    fn ease(&self, run: Run, function: CallbackId, t: f64) -> Result<f64, Fault> {
        self.callbacks.ease.call((run.id, function.get(), t)).map_err(|error| self.fault(error))
    }

    fn read(&self, run: Run, field: CallbackId) -> Result<f64, Fault> {
        self.callbacks.read.call((run.id, run.slot, field.get())).map_err(|error| self.fault(error))
    }

    fn write(&self, run: Run, field: CallbackId, value: f64) -> Result<(), Fault> {
        self.callbacks.write.call((run.id, run.slot, field.get(), value)).map_err(|error| self.fault(error))
    }

    fn resume(&self, run: Run) -> Result<Option<Wait>, Fault> {
        let (ended, seconds, awaited): (bool, Option<f64>, Option<u64>) =
            self.callbacks.resume.call((run.id, run.slot)).map_err(|error| self.fault(error))?;
        self.trace_change(TraceEvent::Return { is_of_script: true });
        Ok((!ended).then(|| seconds.map(Wait::Seconds).or(awaited.map(Wait::Run)).unwrap_or(Wait::NextTick)))
    }

    fn overrun(&self, run: Run, limit: u32) -> Fault {
        self.callbacks
            .overrun
            .call((run.id, run.slot, limit))
            .map_or_else(|error| self.fault(error), |message: String| Fault::new(message))
    }
}
