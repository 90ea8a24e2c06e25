//! The lifecycle: from a game's files to its first scene.

use std::sync::Arc;

use super::recording::{Action, Playback, RecordTo, Recorder, Recording};
use super::{Engine, WindowWishes};
use crate::files::{Backend, GameFiles, Layout, Ledger};
use crate::report::{Fault, print_line};
use crate::script::{Output, Params, Script, Setup};
use crate::world::Surface;

/// All that decides a run, apart from its input.
#[derive(Clone)]
pub struct Launch {
    pub layout: Layout,
    pub seed: u64,
    /// From the command line, over the game's own setting.
    pub backend: Option<Backend>,
    /// Where to note the files that are read, when they are watched.
    pub ledger: Option<Arc<Ledger>>,
    /// Whether edits can be merged into the run.
    pub is_editable: bool,
    pub record: Option<RecordTo>,
    /// Gives the seed and the input.
    pub replay: Option<Arc<Recording>>,
    pub output: Output,
}

/// A game whose settings are known and whose scene is not yet built. The window is made in between.
pub struct Configured {
    pub window: WindowWishes,
    script: Script,
    recorder: Option<Recorder>,
    playback: Option<Playback>,
}

impl Launch {
    pub fn new(layout: Layout, seed: u64, backend: Option<Backend>) -> Self {
        let output = Arc::new(print_line);
        Self { layout, seed, backend, ledger: None, is_editable: false, record: None, replay: None, output }
    }

    /// Runs main.lua and `engine_options`.
    pub fn configure(&self) -> Result<Configured, Fault> {
        let files = GameFiles::new(self.layout.clone(), self.ledger.clone());
        let seed = self.replay.as_ref().map_or(self.seed, |recording| recording.seed());
        let recorder = self.record.clone().map(|target| Recorder::new(target, seed, Arc::clone(&files)));
        let (backend, is_editable, output) = (self.backend, self.is_editable, Arc::clone(&self.output));
        let script = Script::new(Setup { files, seed, backend, is_editable, output })?;
        let playback = self.replay.clone().map(Playback::new);
        {
            let mut outside = script.shared.outside.borrow_mut();
            outside.given = recorder.as_ref().map(|_| Vec::new());
            outside.recorded.extend(self.replay.iter().flat_map(|recording| &recording.steps[0].values));
        }
        script.guarded("main.lua", || script.load_main())?;
        stage(&script, "engine_options()", || script.engine_options())?;
        let icon = script.shared.icon.take();
        let window =
            WindowWishes { settings: script.shared.settings.borrow().clone(), icon, text_input: None };
        Ok(Configured { window, script, recorder, playback })
    }

    /// The whole lifecycle, with no window.
    pub fn start_headless(&self) -> Result<Engine, Fault> {
        self.configure()?.start(None)
    }
}

pub(super) fn stage(
    script: &Script,
    name: &'static str,
    work: impl FnOnce() -> Result<(), Fault>,
) -> Result<(), Fault> {
    script.guarded(name, work).map_err(|fault| fault.during(name))
}

impl Configured {
    /// Builds the main scene, for a window's surface or for one of the view's size.
    pub fn start(self, surface: Option<Surface>) -> Result<Engine, Fault> {
        self.start_scene(surface, "main", None)
    }

    pub fn start_scene(
        self,
        surface: Option<Surface>,
        module: &str,
        params: Option<&Params>,
    ) -> Result<Engine, Fault> {
        let Self { window, script, mut recorder, playback } = self;
        let surface = playback.as_ref().map_or(surface, Playback::first_surface);
        script.shared.first_surface.set(surface);
        stage(&script, "resources()", || script.resources(module, params))?;
        stage(&script, "scene()", || script.scene())?;
        stage(&script, "populate()", || script.populate())?;
        stage(&script, "created()", || script.created())?;
        stage(&script, "the scene's show and resize handlers", || script.show())?;

        // Only now, so that a restart that fails leaves the file to the game that runs on.
        recorder.as_mut().map_or(Ok(()), Recorder::open)?;
        let mut engine = Engine::new(script, window.icon, recorder, playback);
        engine.perform(Action::Start(surface))?;
        engine.play_up_to_tick()?;
        Ok(engine)
    }
}
