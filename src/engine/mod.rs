//! One game from start to end: its lifecycle, and the order of a tick. A window, a headless run and a test
//! all drive this in the same way.

mod clock;

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use clock::Clock;

use crate::files::{Backend, GameFiles, Layout, Ledger, Settings};
use crate::report::Fault;
use crate::script::{InputEvent, Params, Script};
use crate::world::{self, Frame, Surface, UpdatePhase, View, World};

/// All that decides a run, apart from its input.
#[derive(Clone)]
pub struct Launch {
    pub layout: Layout,
    pub seed: u64,
    /// From the command line, over the game's own setting.
    pub backend: Option<Backend>,
    /// Where to note the files that are read, when they are watched.
    pub ledger: Option<Arc<Ledger>>,
}

/// A game whose settings are known and whose scene is not yet built. The window is made in between.
pub struct Configured {
    pub settings: Settings,
    script: Script,
}

pub struct Engine {
    pub settings: Settings,
    pub script: Script,
    input: VecDeque<InputEvent>,
    ticks: u64,
}

impl Launch {
    /// Runs main.lua and `engine_options`.
    pub fn configure(&self) -> Result<Configured, Fault> {
        let files = GameFiles::new(self.layout.clone(), self.ledger.clone());
        // The file is read first for its limits, and applied again to win over the script.
        let mut settings = Settings::default();
        settings.apply_file(&files)?;
        let world = World::new(View::from(&settings), settings.limits.entities, self.seed);
        let script = Script::new(Arc::clone(&files), world, settings.limits)?;
        script.guarded("main.lua", || script.load_main())?;
        stage(&script, "engine_options()", || script.engine_options(&mut settings))?;
        settings.apply_file(&files)?;
        settings.backend = self.backend.unwrap_or(settings.backend);
        Ok(Configured { settings, script })
    }

    /// The whole lifecycle, with no window.
    pub fn start_headless(&self) -> Result<Engine, Fault> {
        self.configure()?.start(None)
    }
}

fn stage(script: &Script, name: &'static str, work: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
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
        let Self { settings, script } = self;
        let view = View::from(&settings);
        script.shared.world.borrow_mut().view = view;
        script.shared.world.borrow_mut().set_surface(surface.unwrap_or(Surface::showing(view)));

        stage(&script, "resources()", || script.resources(module, 1.0 / settings.tick_rate))?;
        stage(&script, "scene()", || script.scene(params))?;
        stage(&script, "populate()", || script.populate())?;
        stage(&script, "created()", || script.created())?;
        stage(&script, "the scene's show and resize handlers", || script.show())?;
        Ok(Engine { settings, script, input: VecDeque::new(), ticks: 0 })
    }
}

impl Engine {
    pub fn dt(&self) -> f64 {
        1.0 / self.settings.tick_rate
    }

    /// The event is heard at the start of the next tick.
    pub fn queue_input(&mut self, event: InputEvent) {
        self.input.push_back(event);
    }

    /// Each phase ends for all entities before the next begins. After an error the rest is left out.
    pub fn tick(&mut self, dt: f64) -> Result<(), Fault> {
        let Self { script, input, ticks, .. } = self;
        let world = &script.shared.world;
        *ticks += 1;
        script.guarded("one tick", || {
            script.begin_tick(dt)?;
            world.borrow_mut().begin_tick();
            while let Some(event) = input.pop_front() {
                script.deliver(event)?;
            }
            world::advance(world, script, dt)?;
            script.update(UpdatePhase::Update, dt)?;
            world.borrow_mut().integrate(dt);
            script.update(UpdatePhase::LateUpdate, dt)?;
            script.end_tick()?;
            world.borrow_mut().end_tick(&mut *script.shared.assets.borrow_mut());
            Ok(())
        })
    }

    /// Fills `frame` with the game as it stands. Drawing never changes the game.
    pub fn paint(&self, frame: &mut Frame) {
        let mut world = self.script.shared.world.borrow_mut();
        frame.reset(world.surface().size);
        world.paint(frame, &mut *self.script.shared.assets.borrow_mut());
    }

    /// Fits the picture to another surface, without running any script.
    pub fn set_surface(&mut self, surface: Surface) {
        self.script.shared.world.borrow_mut().set_surface(surface);
    }

    pub fn announce_resize(&mut self) -> Result<(), Fault> {
        self.script.guarded("a resize handler", || self.script.resize())
    }

    /// Tells the scene that the run is over.
    pub fn shut_down(&mut self) -> Result<(), Fault> {
        stage(&self.script, "the scene's hide and dispose handlers", || self.script.shut_down())
    }

    /// What the game has asked to quit with, if it has.
    pub fn exit_code(&self) -> Option<u8> {
        self.script.shared.exit_code.get()
    }

    pub fn entity_count(&self) -> usize {
        self.script.shared.world.borrow().tree.entity_count()
    }

    /// A digest of the state. It repeats within one release and platform.
    pub fn hash(&self) -> Result<u64, Fault> {
        let mut hasher = DefaultHasher::new();
        (self.ticks, self.script.digest()?).hash(&mut hasher);
        self.script.shared.world.borrow().digest(&mut hasher);
        Ok(hasher.finish())
    }
}
