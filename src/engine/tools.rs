//! The engine's interface to the developer tools: the profiler, statistics, the inspector and the test runner.

use super::Engine;
use crate::report::{Fault, say};
use crate::script::{
    Controls, InspectorCommand, InspectorView, TestCase, TestReply, TestRequest, TraceEvent,
};

impl Engine {
    /// Prints the profile to stderr, if profiling is on.
    pub fn report_profile(&self) -> Result<(), Fault> {
        if let Some(stopwatch) = &self.stopwatch {
            say(format!("{}\n{}", stopwatch.report(self.ticks()), self.script.report_samples()?));
        }
        Ok(())
    }

    /// What `moonstage mods` prints.
    pub fn report_mods(&self) -> Result<String, Fault> {
        self.script.report_mods()
    }

    /// What `moonstage mods --api` prints.
    pub fn report_mod_api(self) -> Result<String, Fault> {
        self.script.report_mod_api()
    }

    pub fn has_mods(&self) -> bool {
        self.script.find_mods().unwrap_or_default()
    }

    /// The size of Lua's heap.
    pub fn memory_bytes(&self) -> usize {
        self.script.memory_bytes()
    }

    pub fn asset_count(&self) -> usize {
        self.script.asset_count()
    }

    pub fn inspect(&self) -> Result<InspectorView, Fault> {
        self.script.inspect()
    }

    pub fn run_inspector_command(&self, command: &InspectorCommand) -> Result<(), Fault> {
        self.script.run_inspector_command(command)
    }

    pub fn controls(&self) -> Result<Controls, Fault> {
        self.script.controls()
    }

    /// Drops what scripts print.
    pub fn set_muted(&self, is_muted: bool) {
        self.script.set_muted(is_muted);
    }

    /// Lets a debugger do what it has been asked while no script runs.
    pub fn attend_to_debugger(&self) {
        self.script.trace(TraceEvent::Idle(self.moment.step));
    }

    pub fn load_tests(&self, path: &str) -> Result<Vec<TestCase>, Fault> {
        self.script.load_tests(path)
    }

    pub fn start_test(&self, index: usize) -> Result<(), Fault> {
        self.script.start_test(index)
    }

    pub fn resume_test(&self, reply: TestReply) -> Result<Option<TestRequest>, Fault> {
        self.script.resume_test(reply)
    }
}
