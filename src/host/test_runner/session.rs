//! Runs one test: launches its game, and serves the requests that the test makes, such as to step or read pixels.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};

use super::TestOptions;
use super::rewinds::Rewinds;
use super::snapshot::Snapshot;
use crate::draw::Frame;
use crate::engine::{Engine, Launch, OutputDeduplicator, QuitReason, Recording, Retention};
use crate::files::GameFiles;
use crate::host::shared_renderer::SharedRenderer;
use crate::host::{Debugger, signals};
use crate::render::{Offscreen, Picture};
use crate::report::{Fault, say};
use crate::script::{TestCase, TestReply, TestRequest, TestStats};
use crate::system::TIME_ALLOWANCE;
use crate::world::Surface;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// How many times its timeout a test may take while its lines are counted, and while a person steps through them.
const COVERAGE_ALLOWANCE: u32 = 20;
const DEBUGGER_ALLOWANCE: u32 = 1_000_000;

/// The mods to switch on for a test file: a mod's own tests have that mod alone. `None` for the game's tests.
pub fn mods_for(file: &str) -> Option<Vec<String>> {
    file.strip_prefix("mods/")?.split_once('/').map(|(name, _)| vec![format!("mods/{name}/")])
}

/// The state that all tests share.
pub struct Harness {
    renderer: SharedRenderer,
    updates_snapshots: bool,
    allowance: u32,
    debugger: Option<Arc<Debugger>>,
}

impl Harness {
    pub fn new(options: &TestOptions) -> Self {
        let allowance = options.debugger.as_ref().map(|_| DEBUGGER_ALLOWANCE);
        Self {
            renderer: SharedRenderer::default(),
            updates_snapshots: options.update_snapshots,
            allowance: allowance
                .or(options.coverage.as_ref().map(|_| COVERAGE_ALLOWANCE))
                .unwrap_or(TIME_ALLOWANCE),
            debugger: options.debugger.clone(),
        }
    }

    /// Whether the debugger is going back in the test, or has gone.
    fn is_interrupted(&self) -> bool {
        self.debugger.as_ref().is_some_and(|debugger| debugger.wants_rewind() || signals::asked_to_quit())
    }

    /// Runs a test. If it turns out to need other launch options (hot reload, a replay or keyframes), it is restarted with them.
    pub fn run(
        &self,
        mut launch: Launch,
        file: &str,
        case_index: usize,
        case: &TestCase,
    ) -> Result<(), Fault> {
        // Hot reload and keyframes cost time, so they start enabled only for a file that uses them.
        let source = GameFiles::new(launch.layout.clone(), None).read_text(file).unwrap_or_default();
        let mentions = |word: &str| memchr::memmem::find(&source, word.as_bytes()).is_some();
        launch.is_editable |= mentions("t:edit");
        launch.retention = if mentions("t:rewind") { Retention::OnRequest } else { Retention::Nothing };
        launch.seed = case.seed.unwrap_or(launch.seed);
        launch.mods.only = case.mods.clone().or(mods_for(file));
        (launch.mods.is_strict, launch.mods.is_quiet) = (!case.allows_mod_failures, true);
        launch.saves.preset.clone_from(&case.save);
        launch.host.language = case.language.clone().or(launch.host.language);
        (launch.host.is_online, launch.host.photographer) =
            (case.is_online, Some(self.renderer.photographer()));
        let deduplicator = OutputDeduplicator::new(Arc::clone(&launch.output));
        let mut rewinds = Rewinds::default();
        self.debugger.iter().for_each(|debugger| debugger.begin_test());
        loop {
            if self.debugger.is_some() && signals::asked_to_quit() {
                return Err(Fault::new("the debugging session has ended"));
            }
            (launch.output, launch.saves.store) = (deduplicator.next_attempt(), Default::default());
            rewinds = rewinds.for_next_attempt();
            let attempt = self.attempt(&launch, file, case_index, case, &mut rewinds);
            match self.debugger.as_ref().filter(|debugger| debugger.is_travelling()) {
                Some(debugger) if debugger.take_rewind().is_some() => continue,
                Some(debugger) if !matches!(attempt, Ok(Some(_))) => debugger.abandon_journey(),
                _ => {}
            }
            match attempt? {
                Some(relaunch) => launch = relaunch,
                None => return Ok(()),
            }
        }
    }

    fn attempt(
        &self,
        launch: &Launch,
        file: &str,
        case_index: usize,
        case: &TestCase,
        rewinds: &mut Rewinds,
    ) -> Result<Option<Launch>, Fault> {
        let scene = case.scene.as_deref().unwrap_or("main");
        let mut engine = launch.configure()?.start_scene(None, scene, case.params.as_ref())?;
        if engine.load_tests(file)?.get(case_index).is_none_or(|again| again.name != case.name) {
            return Err(Fault::new(format!("{file} must define the same tests every time that it is run")));
        }
        engine.start_test(case_index)?;
        rewinds.begin(&mut engine)?;

        let timeout = case.timeout.unwrap_or(DEFAULT_TIMEOUT) * self.allowance;
        let mut session = Session {
            harness: self,
            launch,
            engine,
            rewinds,
            deadline: Instant::now() + timeout,
            frame: Frame::default(),
            is_closed: false,
            last_picture: None,
            relaunch: None,
        };
        let mut reply = TestReply::Done;
        while let Some(request) = session.engine.resume_test(reply)? {
            reply = session.serve(request);
            session.relaunch = session.relaunch.or_else(|| self.is_interrupted().then(|| launch.clone()));
            if session.relaunch.is_some() {
                break;
            } else if Instant::now() > session.deadline {
                let seconds = timeout.as_secs_f64();
                let fault = Fault::new(format!(
                    "the test took more than {seconds} s; if it needs to, give it {{ timeout = seconds }}"
                ));
                // The error is raised inside the test to get its line number. The test fails even if it catches it.
                return session.engine.resume_test(TestReply::Refused(fault.clone())).and(Err(fault));
            }
        }
        Ok(session.relaunch)
    }

    fn with_renderer<T>(
        &self,
        engine: &Engine,
        work: impl FnOnce(&mut Offscreen) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.renderer.with(engine.settings().backend, work)
    }
}

struct Session<'a> {
    harness: &'a Harness,
    launch: &'a Launch,
    engine: Engine,
    rewinds: &'a mut Rewinds,
    deadline: Instant,
    frame: Frame,
    is_closed: bool,
    /// The last rendered image, with the hash of its frame.
    last_picture: Option<(u64, Picture)>,
    relaunch: Option<Launch>,
}

impl Session<'_> {
    fn serve(&mut self, request: TestRequest) -> TestReply {
        let done = |()| TestReply::Done;
        let engine = &mut self.engine;
        let played = match request {
            TestRequest::Step { ticks, dt } => self.step(ticks as u64, dt).map(done),
            TestRequest::Input { event } => {
                engine.queue_input(event);
                Ok(TestReply::Done)
            }
            TestRequest::Resize { width, height, density, insets } => {
                engine.resize(Surface { size: UVec2::new(width, height), density, insets }).map(done)
            }
            TestRequest::Suspend { suspended } => engine.set_suspended(suspended).map(done),
            TestRequest::Close => self.close().map(TestReply::Closed),
            TestRequest::Toasts => {
                Ok(TestReply::Texts(engine.take_toasts().into_iter().map(|(text, _)| text).collect()))
            }
            TestRequest::Hash => engine.hash().map(|hash| TestReply::Text(format!("{hash:016x}"))),
            TestRequest::Merge { .. } if !self.launch.is_editable => {
                self.relaunch = Some(Launch { is_editable: true, ..self.launch.clone() });
                Ok(TestReply::Done)
            }
            TestRequest::Merge { paths } => {
                engine.merge(&paths, || true).map(|notes| TestReply::Texts(notes.unwrap_or_default()))
            }
            TestRequest::Replay { path, checks } => self.replay(&path, checks),
            TestRequest::Rewind { ticks } => self.rewind(ticks as u64),
            TestRequest::LoseDevice => return self.lose_device().map_or_else(TestReply::Refused, done),
            TestRequest::Stats => return self.stats().map_or_else(TestReply::Refused, TestReply::Stats),
            TestRequest::Pixel { x, y } => {
                return self.pixel(DVec2::new(x, y)).map_or_else(TestReply::Refused, TestReply::Pixel);
            }
            TestRequest::Screenshot { path } => {
                return self
                    .picture()
                    .and_then(|picture| picture.save(&path))
                    .map_or_else(TestReply::Refused, done);
            }
            TestRequest::Snapshot { name, tolerance, pixels } => {
                let snapshot = Snapshot { root: &self.launch.layout.root, name: &name, tolerance, pixels };
                let update = self.harness.updates_snapshots;
                let checked = self.picture().and_then(|picture| snapshot.check(picture, update));
                return checked.map_or_else(TestReply::Refused, done);
            }
        };
        played.unwrap_or_else(TestReply::GameFailed)
    }

    fn replay(&mut self, path: &Path, checks: bool) -> Result<TestReply, Fault> {
        let refuse = |problem: &str| Ok(TestReply::Refused(Fault::new(problem)));
        if self.engine.ticks() > 0 {
            return refuse("a recording starts with the game, so t:replay must come before the first tick");
        } else if self.launch.replay.is_none() {
            let root = &self.launch.layout.root;
            let found =
                [root.join("tests").join(path), root.join(path)].into_iter().find(|path| path.exists());
            match Recording::read(found.as_deref().unwrap_or(path)) {
                Ok(recording) => {
                    let replay = Some(Arc::new(if checks { recording } else { recording.input_only() }));
                    self.relaunch = Some(Launch { replay, ..self.launch.clone() });
                }
                Err(fault) => return refuse(&fault.message),
            }
            return Ok(TestReply::Done);
        }
        while self.engine.is_replaying()
            && !self.harness.is_interrupted()
            && self.engine.divergence().is_none()
            && Instant::now() <= self.deadline
        {
            let dt = self.engine.dt();
            self.rewinds.tick(&mut self.engine, dt, false)?;
        }
        let recording = self.launch.replay.as_ref().expect("the test was begun again with it");
        match self.engine.divergence() {
            Some(divergence) => refuse(
                &[recording.warnings(&self.launch.layout), vec![divergence.into()]].concat().join("; "),
            ),
            None => {
                recording
                    .checksum_version_warning()
                    .filter(|_| checks)
                    .inspect(|note| say(format!("note: {}: {note}", path.display())));
                recording
                    .shortfall()
                    .inspect(|shortfall| say(format!("warning: {}: {shortfall}", path.display())));
                Ok(TestReply::Done)
            }
        }
    }

    fn rewind(&mut self, ticks: u64) -> Result<TestReply, Fault> {
        let Some(tick) = self.engine.ticks().checked_sub(ticks) else {
            let problem =
                format!("cannot rewind {ticks} ticks, as the game has run only {}", self.engine.ticks());
            return Ok(TestReply::Refused(Fault::new(problem)));
        };
        if self.is_closed {
            return Ok(TestReply::Refused(Fault::new("cannot rewind a game that has been closed")));
        } else if !self.rewinds.rewind(&mut self.engine, tick)? {
            self.relaunch = Some(Launch { retention: Retention::OnRequest, ..self.launch.clone() });
        }
        Ok(TestReply::Done)
    }

    fn close(&mut self) -> Result<bool, Fault> {
        if !self.is_closed && self.engine.ask_to_close()? {
            self.is_closed = true;
            self.engine.shut_down(QuitReason::Close)?;
        }
        Ok(self.is_closed)
    }

    fn lose_device(&mut self) -> Result<(), Fault> {
        self.last_picture = None;
        self.harness.with_renderer(&self.engine, |renderer| {
            renderer.destroy_device();
            Ok(())
        })
    }

    fn stats(&mut self) -> Result<TestStats, Fault> {
        self.engine.paint(&mut self.frame);
        let count_textures =
            |renderer: &mut Offscreen| renderer.draw(&self.frame).map(|()| renderer.texture_count());
        Ok(TestStats {
            entities: self.engine.entity_count(),
            images: self.engine.asset_count(),
            textures: self.harness.with_renderer(&self.engine, count_textures)?,
            draw_calls: self.frame.batches.len(),
        })
    }

    fn step(&mut self, ticks: u64, dt: Option<f64>) -> Result<(), Fault> {
        let plays = !self.engine.is_suspended() && !self.is_closed;
        let goes_on = |_: &u64| plays && Instant::now() <= self.deadline && !self.harness.is_interrupted();
        for tick in (1..=ticks).take_while(goes_on) {
            let dt = dt.unwrap_or(self.engine.dt());
            // A real server answers in real time.
            if self.engine.is_connected() {
                std::thread::sleep(Duration::from_secs_f64(self.engine.dt()));
            }
            self.rewinds.tick(&mut self.engine, dt, tick == ticks)?;
        }
        Ok(())
    }

    fn pixel(&mut self, point: DVec2) -> Result<[u8; 4], Fault> {
        let picture = self.picture()?;
        let found =
            (point.min_element() >= 0.0).then(|| picture.pixel(point.x as u32, point.y as u32)).flatten();
        let last = picture.size - 1;
        found.ok_or_else(|| {
            Fault::new(format!(
                "{}, {} is outside the view, which goes from 0, 0 to {}, {}",
                point.x, point.y, last.x, last.y
            ))
        })
    }

    fn picture(&mut self) -> Result<&Picture, Fault> {
        self.engine.paint(&mut self.frame);
        // The image is cached, because tests often read many pixels of the same frame.
        let key = self.frame.image_hash();
        let picture = match self.last_picture.take().filter(|(last_key, _)| *last_key == key) {
            Some((_, picture)) => picture,
            None => self.harness.with_renderer(&self.engine, |renderer| renderer.capture(&self.frame))?,
        };
        Ok(&self.last_picture.insert((key, picture)).1)
    }
}
