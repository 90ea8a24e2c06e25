//! One game from start to end: its lifecycle, and the order of a tick. A window, a headless run and a test
//! all drive this in the same way.

mod check;
mod clock;
mod deduplicator;
mod held_input;
mod history;
mod launch;
mod mod_trials;
mod outputs;
mod outside;
mod post_mortem;
mod profile;
mod recording;
mod reload;
mod steps;
mod tools;

use std::cell::Ref;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use check::Findings;
pub use clock::Clock;
pub use deduplicator::OutputDeduplicator;
pub use held_input::HeldInput;
use history::History;
pub use history::{Destination, Moment, RECENT_SECONDS, Retention, Timeline};
use image::RgbaImage;
pub use launch::{Configured, Launch};
pub use outputs::WindowConfig;
use profile::{Phase, Stopwatch};
use recording::{Action, Playback, Recorder};
pub use recording::{RecordTo, Recording};

use crate::draw::Frame;
use crate::files::{Checksum, Settings};
use crate::platform::network::Network;
use crate::report::Fault;
use crate::script::{Actor, InputEvent, Rumble, Script, TraceEvent};
use crate::world::entity::motion;
use crate::world::{Surface, UpdatePhase, checksum, runs};

/// Why a run ends.
#[derive(Clone, Copy, PartialEq)]
pub enum QuitReason {
    /// The player closed the window. This is the only reason that the game can veto.
    Close,
    Signal,
    Script,
    Ticks,
}

impl QuitReason {
    /// In the order of the variants.
    const NAMED: [(&str, Self); 4] =
        [("close", Self::Close), ("signal", Self::Signal), ("script", Self::Script), ("ticks", Self::Ticks)];

    fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

pub struct Engine {
    /// First, as its keyframes must be dropped before the script.
    history: Option<History>,
    script: Script,
    icon: Option<Arc<RgbaImage>>,
    /// The window has yet to get this game's settings or its new icon.
    window_is_stale: bool,
    suspended: bool,
    has_agreed_to_quit: bool,
    /// A run that began as a replay has the recording's saves, and must not overwrite the player's with them.
    stays_off_disk: bool,
    /// It replays the distant past of another engine's run.
    is_visitor: bool,
    /// It has been changed by something that is not a step.
    is_altered: bool,
    input: Vec<InputEvent>,
    held: HeldInput,
    moment: Moment,
    /// Changed files that are still to be merged, because a reload failed.
    unmerged: BTreeSet<String>,
    recorder: Option<Recorder>,
    playback: Option<Playback>,
    stopwatch: Option<Stopwatch>,
    network: Network,
    /// For the host to pass on.
    rumbles: Vec<Rumble>,
}

impl Engine {
    fn new(
        script: Script,
        icon: Option<Arc<RgbaImage>>,
        recorder: Option<Recorder>,
        playback: Option<Playback>,
    ) -> Self {
        let (input, held, moment, unmerged) = Default::default();
        Self {
            history: None,
            script,
            icon,
            window_is_stale: true,
            suspended: false,
            has_agreed_to_quit: false,
            stays_off_disk: playback.is_some(),
            is_visitor: false,
            is_altered: false,
            input,
            held,
            moment,
            unmerged,
            recorder,
            playback,
            stopwatch: None,
            network: Network::default(),
            rumbles: Vec::new(),
        }
    }

    pub fn settings(&self) -> Ref<'_, Settings> {
        self.script.settings()
    }

    pub fn dt(&self) -> f64 {
        1.0 / self.settings().tick_rate
    }

    pub fn ticks(&self) -> u64 {
        self.moment.ticks
    }

    /// Queues an event for delivery at the start of the next tick.
    pub fn queue_input(&mut self, event: InputEvent) {
        // While suspended, keep only the latest value of each gamepad control, so that the queue stays small.
        if let (InputEvent::PadChanged { device, control, .. }, true) = (&event, self.suspended) {
            self.input.retain(|old| !matches!(old, InputEvent::PadChanged { device: d, control: c, .. } if (d, c) == (device, control)));
        }
        if matches!(event, InputEvent::Tilt { .. }) {
            self.input.retain(|old| !matches!(old, InputEvent::Tilt { .. }));
        }
        self.input.push(event);
    }

    /// Runs a tick's phases, each for all entities before the next. An error skips the remaining phases, and
    /// undelivered input stays queued for the next tick.
    fn run_phases(&mut self, input: Vec<InputEvent>, dt: f64) -> Result<(), Fault> {
        if self.script.must_paint() {
            self.paint(&mut Frame::default());
        }
        input.iter().for_each(|event| self.held.note(event));
        let (script, mut input) = (&self.script, input.into_iter());
        let world = script.world();
        if self.moment.ticks == 0 && self.stopwatch.is_some() {
            // No earlier, since LuaJIT samples one VM at a time and a restart builds while the old VM is alive.
            script.start_sampling()?;
        }
        self.moment.ticks += 1;
        self.stopwatch.iter().for_each(Stopwatch::start);
        let lap = |phase| self.stopwatch.iter().for_each(|stopwatch| stopwatch.lap(phase));
        let begin = |actor| script.trace_change(TraceEvent::Phase(actor));
        // An error that is blamed on a mod ends only its phase, not the tick.
        let phase = |result: Result<(), Fault>| {
            result.or_else(|fault| script.blame_mod(&fault).ok().flatten().map(drop).ok_or(fault))
        };
        let result = script.guarded_tick(|| {
            let (dt, real_dt) = (script.begin_tick(dt)?, dt);
            world.borrow_mut().begin_tick(dt, real_dt);
            input.try_for_each(|event| phase(script.deliver(&event)))?;
            phase(script.finish_input())?;
            lap(Phase::Input);
            begin(Actor::Runs);
            phase(runs::advance(world, script, dt))?;
            lap(Phase::Runs);
            begin(Actor::Engine);
            phase(script.update(UpdatePhase::Update, dt))?;
            lap(Phase::Update);
            begin(Actor::Motion);
            motion::integrate(&mut world.borrow_mut(), dt);
            lap(Phase::Motion);
            begin(Actor::Physics);
            phase(script.collide())?;
            lap(Phase::Physics);
            begin(Actor::Engine);
            phase(script.update(UpdatePhase::LateUpdate, dt))?;
            lap(Phase::LateUpdate);
            begin(Actor::Cameras);
            script.move_cameras(dt)?;
            begin(Actor::Engine);
            phase(script.change_scenes())?;
            lap(Phase::Scenes);
            begin(Actor::Layout);
            phase(script.draw())?;
            lap(Phase::Draw);
            begin(Actor::Engine);
            world.borrow_mut().advance_visuals(dt);
            lap(Phase::Particles);
            phase(script.end_tick())?;
            script.end_world_tick();
            lap(Phase::Cleanup);
            Ok(())
        });
        self.input.extend(input);
        result
    }

    pub fn surface(&self) -> Surface {
        self.script.world().borrow().surface()
    }

    pub fn resize(&mut self, surface: Surface) -> Result<(), Fault> {
        self.perform_unless_replaying(Action::Resize(surface))
    }

    pub fn is_suspended(&self) -> bool {
        self.suspended
    }

    /// Notifies the game immediately, since no ticks run while it is suspended.
    pub fn set_suspended(&mut self, suspended: bool) -> Result<(), Fault> {
        if self.suspended == suspended {
            Ok(())
        } else {
            self.perform_unless_replaying(Action::Suspend(suspended))
        }
    }

    fn perform_unless_replaying(&mut self, action: Action) -> Result<(), Fault> {
        if self.is_replaying() { Ok(()) } else { self.perform(action, &|| true).map(drop) }
    }

    /// Tells the game that the player wants to close the window. Returns false if the game vetoes that.
    pub fn ask_to_close(&mut self) -> Result<bool, Fault> {
        self.perform_unless_replaying(Action::Quit(QuitReason::Close))?;
        Ok(self.has_agreed_to_quit || self.is_replaying())
    }

    /// Tells the game and its scenes that the run is over.
    pub fn shut_down(&mut self, reason: QuitReason) -> Result<(), Fault> {
        let recorded = self.playback.as_mut().and_then(Playback::skip_to_ending);
        if !self.has_agreed_to_quit {
            self.run_step(recorded.unwrap_or(Action::Quit(reason).into()), self.dt(), &|| true)?;
        }
        self.recorder.as_mut().map_or(Ok(()), Recorder::finish)?;
        let ended =
            launch::stage(&self.script, "the scene's hide and dispose handlers", || self.script.shut_down());
        let ended = ended.or_else(|fault| self.script.blame_mod(&fault)?.map(drop).ok_or(fault));
        let ended = self.flush_saves().and(ended).and(self.perform_deeds(true));
        self.network.finish();
        ended
    }

    /// Lets saves reach the disk again, once a replay has caught up with the live game.
    pub fn enable_disk_saves(&mut self) {
        self.stays_off_disk = false;
    }

    /// The exit code, if the game has asked to quit.
    pub fn exit_code(&self) -> Option<u8> {
        self.script.exit_code()
    }

    pub fn entity_count(&self) -> usize {
        self.script.world().borrow().tree.entity_count()
    }

    /// A digest of the state. It repeats within one release and platform.
    pub fn hash(&self) -> Result<u64, Fault> {
        hash(&self.script, self.moment.ticks)
    }

    /// A message saying where the replay first diverged from its recording, if it has.
    pub fn divergence(&self) -> Option<&str> {
        self.playback.as_ref()?.divergence()
    }

    /// The recording so far, if there is one.
    pub fn recording(&self) -> Option<Recording> {
        self.recorder.as_ref().map(Recorder::to_recording)
    }

    /// The recording so far, as the text of a complete file.
    pub fn recording_text(&self) -> Option<String> {
        self.recorder.as_ref().map(Recorder::as_file)
    }

    /// Ensures that the recording is in a file, and returns its path. A new file is created in `folder`.
    pub fn keep_recording(&mut self, folder: Option<&Path>) -> Option<Result<PathBuf, Fault>> {
        self.recorder.as_mut().map(|recorder| recorder.keep(folder))
    }
}

fn hash(script: &Script, ticks: u64) -> Result<u64, Fault> {
    let (mut checksum, (scripted, by_age)) = (Checksum::default(), script.checksum_input()?);
    checksum.integer(ticks);
    checksum.text(scripted);
    checksum::add_world(&script.world().borrow(), &by_age, &mut checksum);
    Ok(checksum.finish())
}
