//! The lifecycle: from a game's files to its first scene.

use std::sync::Arc;

use super::post_mortem::PostMortem;
use super::recording::{Action, Playback, RecordTo, Recorder, Recording};
use super::{Engine, History, OutputDeduplicator, Retention, Stopwatch, WindowConfig};
use crate::files::{Backend, GameFiles, Layout, ReadSet, SETTINGS_FILE};
use crate::report::{Fault, print_line, say};
use crate::script::{
    HangHandler, HostOptions, InputEvent, ModOptions, Module, Output, Params, SaveOptions, Script, Setup,
    TraceEvent, Tracer,
};
use crate::world::Surface;

/// Everything that determines a run, apart from its input.
#[derive(Clone)]
pub struct Launch {
    pub layout: Layout,
    pub seed: u64,
    /// From the command line. Overrides the game's own setting.
    pub backend: Option<Backend>,
    /// Collects the paths that are read, for the file watcher.
    pub read_set: Option<Arc<ReadSet>>,
    /// Whether edits can be merged into the run.
    pub is_editable: bool,
    /// Whether an error comes with the variables of its frame, at a small cost in speed.
    pub keeps_locals: bool,
    pub tracer: Option<Arc<dyn Tracer>>,
    pub retention: Retention,
    /// It replays the distant past of another engine's run, so it prints and saves nothing.
    pub is_visitor: bool,
    pub post_mortem: Option<Arc<PostMortem>>,
    pub has_speaker: bool,
    pub is_profiled: bool,
    /// Opens the mod menu in the first tick.
    pub opens_mod_menu: bool,
    /// Only to find out whether the game starts with some of its mods.
    pub is_trial: bool,
    pub record: Option<RecordTo>,
    /// A recording that supplies the seed and the input.
    pub replay: Option<Arc<Recording>>,
    pub output: Output,
    pub on_hang: HangHandler,
    pub mods: ModOptions,
    pub saves: SaveOptions,
    pub host: HostOptions,
    pub modules: Arc<[Module]>,
    /// Overrides the contents of runtime.toml.
    pub settings_text: Option<Vec<u8>>,
}

/// A game whose settings are known and whose scene is not yet built. The window is made in between.
pub struct Configured {
    pub window: WindowConfig,
    launch: Launch,
    deduplicator: OutputDeduplicator,
    pub(super) script: Script,
    recorder: Option<Recorder>,
    playback: Option<Playback>,
}

impl Launch {
    pub fn new(layout: Layout, seed: u64, backend: Option<Backend>) -> Self {
        let on_hang = Arc::new(|message| {
            say(format!("error: {message}"));
            std::process::exit(1)
        });
        let (read_set, record, replay, mods, saves) = Default::default();
        let output = Arc::new(print_line);
        Self {
            layout,
            seed,
            backend,
            read_set,
            is_editable: false,
            keeps_locals: false,
            tracer: None,
            retention: Retention::Nothing,
            is_visitor: false,
            post_mortem: None,
            has_speaker: false,
            is_profiled: false,
            opens_mod_menu: false,
            is_trial: false,
            record,
            replay,
            output,
            on_hang,
            mods,
            saves,
            host: HostOptions::default(),
            modules: Arc::default(),
            settings_text: None,
        }
    }

    /// Runs main.lua and `engine_options`, and looks for mods.
    pub fn configure(&self) -> Result<Configured, Fault> {
        self.layout.pack.iter().try_for_each(|pack| pack.contents.as_ref().map(drop).map_err(Fault::new))?;
        let has_mods =
            !self.mods.are_ignored && (!self.mods.search_paths.is_empty() || self.layout.has_mods_folder());
        let has_edits = self.replay.as_ref().is_some_and(|recording| recording.is_editable());
        let (is_editable, keeps_locals) =
            (self.is_editable || has_mods || has_edits, self.keeps_locals || has_edits);
        Self { is_editable, keeps_locals, ..self.clone() }
            .try_to_configure(OutputDeduplicator::new(Arc::clone(&self.output)))
    }

    pub(super) fn files(&self) -> Arc<GameFiles> {
        let files = GameFiles::new(self.layout.clone(), self.read_set.clone());
        self.settings_text.iter().for_each(|text| _ = files.edit(SETTINGS_FILE, Some(text.clone())));
        self.replay.iter().for_each(|recording| files.pin(&recording.originals));
        let records_edits = self.record.is_some() && (self.read_set.is_some() || self.replay.is_some());
        if records_edits || self.retention != Retention::Nothing {
            files.track_versions();
        }
        files
    }

    pub(super) fn new_script(
        &self,
        files: Arc<GameFiles>,
        seed: u64,
        output: Output,
    ) -> Result<Script, Fault> {
        let Self {
            backend,
            is_editable,
            keeps_locals,
            tracer,
            has_speaker,
            on_hang,
            mods,
            saves,
            host,
            modules,
            ..
        } = self.clone();
        Script::new(Setup {
            files,
            seed,
            backend,
            is_editable,
            keeps_locals,
            tracer,
            has_speaker,
            output,
            on_hang,
            mods,
            saves,
            host,
            modules,
        })
    }

    pub(super) fn try_to_configure(mut self, deduplicator: OutputDeduplicator) -> Result<Configured, Fault> {
        let files = self.files();
        let seed = self.replay.as_ref().map_or(self.seed, |recording| recording.seed());
        let recorder = self
            .record
            .clone()
            .map(|target| Recorder::new(target, seed, self.is_editable, Arc::clone(&files)));
        let script = self.new_script(files, seed, deduplicator.next_attempt())?;
        let playback = self.replay.as_ref().map(|recording| Playback::new(Arc::clone(&recording.steps)));
        if recorder.is_some() || self.retention != Retention::Nothing {
            script.take_external_values();
        }
        if let Some(recording) = &self.replay {
            script.supply_external_values(recording.steps[0].values.clone());
        }
        script.set_replaying(playback.is_some());
        script.set_in_past(self.is_visitor);
        script.set_muted(self.is_visitor);
        script.trace(TraceEvent::BeginStep { step: 0, ticks: 0 });

        let loaded = script.guarded("main.lua", || script.load_main());
        let loaded = loaded.and_then(|()| stage(&script, "engine_options()", || script.engine_options()));
        if let Some(id) = script.corrected_id().filter(|_| loaded.is_ok()) {
            self.saves.game_id = Some(id);
            return self.try_to_configure(deduplicator);
        }
        // main.lua may have read a mod's file.
        if let Err(fault) = &loaded
            && self.change_mods_to_start(&script, fault, &|_| Ok(()))?
        {
            return self.try_to_configure(deduplicator);
        }
        script.flush_buffered_output();
        loaded.inspect_err(|_| self.hold_post_mortem(&script))?;
        script.finish_deferred_claim();
        // Toggling a mod is a merge, so mods need an editable run. The player's mod folder is not known any earlier.
        if script.find_mods()? && !self.is_editable {
            return Self { is_editable: true, ..self }.try_to_configure(deduplicator);
        }
        if let Err(fault) = script.guarded("a mod's settings", || script.configure_mods()) {
            let (id, problem) = script.blame_mod(&fault)?.ok_or(fault)?;
            self.mods.failed.insert(id, problem);
            return self.try_to_configure(deduplicator);
        }
        let icon = script.take_icon();
        let window = WindowConfig { settings: script.settings().clone(), icon, ..WindowConfig::default() };
        Ok(Configured { window, launch: self, deduplicator, script, recorder, playback })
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
    /// Builds the main scene for a window's surface or, without one, for a surface of the view's size.
    pub fn start(self, surface: Option<Surface>) -> Result<Engine, Fault> {
        self.start_scene(surface, "main", None)
    }

    /// Runs `build`. If a mod fails, starts again in a new VM without that mod, so that none of its effects remain. The
    /// inner result is the game's own error, if any.
    pub(super) fn build_skipping_failed_mods(
        mut self,
        build: impl Fn(&Self) -> Result<(), Fault>,
    ) -> Result<(Self, Result<(), Fault>), Fault> {
        while let Err(fault) = build(&self) {
            if !self.launch.change_mods_to_start(&self.script, &fault, &build)? {
                return Ok((self, Err(fault)));
            }
            let Self { launch, deduplicator, script, .. } = self;
            drop(script);
            self = launch.try_to_configure(deduplicator)?;
        }
        Ok((self, Ok(())))
    }

    pub fn start_scene(
        self,
        surface: Option<Surface>,
        module: &str,
        params: Option<&Params>,
    ) -> Result<Engine, Fault> {
        let surface = self.playback.as_ref().map_or(surface, Playback::first_surface);
        let (game, built) = self.build_skipping_failed_mods(|game| game.build(surface, module, params))?;
        built.inspect_err(|_| game.launch.hold_post_mortem(&game.script))?;
        let Self { window, script, mut recorder, playback, deduplicator, launch } = game;
        deduplicator.stop_deduplicating();
        script.settle_mods()?;

        // Open the file last, so that a failed restart does not truncate the recording of the game that keeps running.
        recorder.as_mut().map_or(Ok(()), Recorder::open)?;
        let mut engine = Engine::new(script, window.icon, recorder, playback);
        engine.stopwatch = launch.is_profiled.then(Stopwatch::new);
        engine.input.extend(launch.opens_mod_menu.then_some(InputEvent::ModMenu));
        (engine.history, engine.is_visitor) = (History::new(launch.retention), launch.is_visitor);
        let recorded = engine.playback.as_mut().and_then(Playback::take_step);
        engine.run_step(recorded.unwrap_or(Action::Start(surface).into()), engine.dt(), &|| true)?;
        engine.script.set_muted(false);
        if !engine.is_visitor {
            engine.replay_until_tick()?;
        }
        Ok(engine)
    }

    pub(super) fn build(
        &self,
        surface: Option<Surface>,
        module: &str,
        params: Option<&Params>,
    ) -> Result<(), Fault> {
        let script = &self.script;
        script.set_first_surface(surface);
        for index in 1.. {
            if !script.guarded("a mod's main.lua", || script.load_mod(index))? {
                break;
            }
        }
        stage(script, "resources()", || script.resources(module, params))?;
        stage(script, "scene()", || script.scene())?;
        stage(script, "populate()", || script.populate())?;
        stage(script, "created()", || script.created())?;
        stage(script, "the scene's show and resize handlers", || script.show())
    }
}
