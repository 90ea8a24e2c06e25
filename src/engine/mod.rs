//! One game from start to end: its lifecycle, and the order of a tick. A window, a headless run and a test
//! all drive this in the same way.

mod clock;

use std::cell::Ref;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use clock::Clock;
use image::RgbaImage;

use crate::assets::load_icon;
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
    pub window: WindowWishes,
    script: Script,
}

/// What a game wants of its window.
#[derive(Clone, Default)]
pub struct WindowWishes {
    pub settings: Settings,
    pub icon: Option<Arc<RgbaImage>>,
    /// Where text is being typed, if it is: left, top, width and height in pixels.
    pub text_input: Option<[f64; 4]>,
}

/// Why a run ends.
#[derive(Clone, Copy, PartialEq)]
pub enum QuitReason {
    /// The player closed the window. Only this can the game refuse.
    Close,
    Signal,
    Script,
    Ticks,
}

pub struct Engine {
    icon: Option<Arc<RgbaImage>>,
    suspended: bool,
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
        let script = Script::new(Arc::clone(&files), world, settings)?;
        script.guarded("main.lua", || script.load_main())?;
        stage(&script, "engine_options()", || script.engine_options())?;
        let mut settings = script.shared.settings.borrow_mut();
        settings.apply_file(&files)?;
        settings.backend = self.backend.unwrap_or(settings.backend);
        let read_icon = |name: &String| load_icon(&files, &format!("{}{name}", files.layout.assets_prefix()));
        let icon = settings
            .icon
            .as_ref()
            .map(read_icon)
            .transpose()
            .map_err(|problem| Fault::new(format!("the icon setting: {problem}")))?;
        let window = WindowWishes { settings: settings.clone(), icon: icon.map(Arc::new), text_input: None };
        drop(settings);
        Ok(Configured { window, script })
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
        let Self { window: WindowWishes { settings, icon, .. }, script } = self;
        script.shared.has_window.set(surface.is_some());
        let view = View::from(&settings);
        script.shared.world.borrow_mut().view = view;
        script.shared.world.borrow_mut().set_surface(surface.unwrap_or(Surface::showing(view)));

        stage(&script, "resources()", || script.resources(module, 1.0 / settings.tick_rate))?;
        stage(&script, "scene()", || script.scene(params))?;
        stage(&script, "populate()", || script.populate())?;
        stage(&script, "created()", || script.created())?;
        stage(&script, "the scene's show and resize handlers", || script.show())?;
        Ok(Engine { icon, suspended: false, script, input: VecDeque::new(), ticks: 0 })
    }
}

impl Engine {
    pub fn settings(&self) -> Ref<'_, Settings> {
        self.script.shared.settings.borrow()
    }

    pub fn window_wishes(&self) -> WindowWishes {
        let text_input = self.script.shared.text_input.get();
        WindowWishes { settings: self.settings().clone(), icon: self.icon.clone(), text_input }
    }

    pub fn dt(&self) -> f64 {
        1.0 / self.settings().tick_rate
    }

    /// The event is heard at the start of the next tick.
    pub fn queue_input(&mut self, event: InputEvent) {
        // Of a stick that is moved during a long pause, only where it ends up matters.
        if let (InputEvent::PadChanged { device, control, .. }, true) = (&event, self.suspended) {
            self.input.retain(|old| !matches!(old, InputEvent::PadChanged { device: d, control: c, .. } if (d, c) == (device, control)));
        }
        self.input.push_back(event);
    }

    /// Each phase ends for all entities before the next begins. After an error the rest is left out.
    pub fn tick(&mut self, dt: f64) -> Result<(), Fault> {
        let Self { script, input, ticks, .. } = self;
        let world = &script.shared.world;
        *ticks += 1;
        script.guarded("one tick", || {
            let dt = script.begin_tick(dt)?;
            world.borrow_mut().begin_tick();
            while let Some(event) = input.pop_front() {
                script.deliver(&event)?;
            }
            script.finish_input()?;
            world::advance(world, script, dt)?;
            script.update(UpdatePhase::Update, dt)?;
            world.borrow_mut().integrate(dt);
            script.update(UpdatePhase::LateUpdate, dt)?;
            script.move_cameras(dt)?;
            script.change_scenes()?;
            script.end_tick()?;
            world.borrow_mut().end_tick(&mut *script.shared.assets.borrow_mut());
            Ok(())
        })
    }

    /// Fills `frame` with the game as it stands. Drawing never changes the game.
    pub fn paint(&self, frame: &mut Frame) {
        let mut world = self.script.shared.world.borrow_mut();
        frame.reset(world.surface().size);
        (frame.multisampling, frame.dithering) = (self.settings().multisampling, self.settings().dithering);
        world.paint(frame, &mut *self.script.shared.assets.borrow_mut());
    }

    /// Fits the picture to another surface, without running any script.
    pub fn set_surface(&mut self, surface: Surface) {
        self.script.shared.world.borrow_mut().set_surface(surface);
    }

    pub fn announce_resize(&mut self) -> Result<(), Fault> {
        self.script.guarded("a resize handler", || self.script.resize())
    }

    pub fn is_suspended(&self) -> bool {
        self.suspended
    }

    /// The game hears of it at once, since there are no ticks while it is suspended.
    pub fn set_suspended(&mut self, suspended: bool) -> Result<(), Fault> {
        if std::mem::replace(&mut self.suspended, suspended) == suspended {
            return Ok(());
        }
        self.script.guarded("a pause or resume handler", || self.script.set_suspended(suspended))
    }

    /// Lets the game hear that the run is to end, and says whether it does.
    pub fn ask_to_quit(&mut self, reason: QuitReason) -> Result<bool, Fault> {
        let name = ["close", "signal", "script", "ticks"][reason as usize];
        let refused = self.script.guarded("a quit handler", || self.script.announce_quit(name))?;
        Ok(!refused || reason != QuitReason::Close)
    }

    /// Tells the scenes that the run is over.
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
