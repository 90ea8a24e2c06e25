//! `moonstage test`: runs every `it` of every test file in a fresh game.

use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};

use super::{join, spawn_update_thread};
use crate::engine::{Engine, Launch, QuitReason};
use crate::render::{Offscreen, Picture};
use crate::report::{Fault, say};
use crate::script::{TestCase, TestReply, TestRequest, TestStats};
use crate::world::{Frame, Surface};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// Runs the tests whose file or name contains `filter`, and says whether there were some and all passed.
pub fn test(launch: Launch, filter: Option<String>) -> Result<bool, Fault> {
    join(spawn_update_thread(move || {
        let files = launch.layout.test_files();
        let mut runner = Runner { launch, renderer: None, passed: 0, failures: Vec::new() };
        for file in &files {
            runner.run_file(file, filter.as_deref().unwrap_or_default())?;
        }
        if runner.passed + runner.failures.len() == 0 {
            let folder = runner.launch.layout.root.join("tests");
            return Err(Fault::new(match filter {
                _ if files.is_empty() => {
                    format!("no tests: {} has no file whose name ends in _test.lua", folder.display())
                }
                Some(filter) => format!("no tests: no file or name contains \"{filter}\""),
                None => format!("no tests: no file in {} calls it(name, function)", folder.display()),
            }));
        }
        runner.failures.iter().for_each(say);
        say(format!("\n{} passed, {} failed", runner.passed, runner.failures.len()));
        Ok(runner.failures.is_empty())
    }))
}

struct Runner {
    launch: Launch,
    /// Opened when a test first asks for pixels.
    renderer: Option<Result<Offscreen, Fault>>,
    passed: usize,
    failures: Vec<String>,
}

impl Runner {
    /// An error is that of a game that does not start, which would only fail every test alike.
    fn run_file(&mut self, file: &str, filter: &str) -> Result<(), Fault> {
        let (passed_before, failed_before) = (self.passed, self.failures.len());
        match self.launch.start_headless()?.script.load_tests(file) {
            Err(fault) => self.record(file, Err(fault)),
            Ok(cases) => {
                for (index, case) in cases.iter().enumerate() {
                    if file.contains(filter) || case.name.contains(filter) {
                        let outcome = self.run_case(file, index, case);
                        self.record(&format!("{file}: {}", case.name), outcome);
                    }
                }
            }
        }
        match (self.passed - passed_before, self.failures.len() - failed_before) {
            (0, 0) => {}
            (passed, 0) => say(format!("ok    {file} ({passed})")),
            (passed, failed) => say(format!("FAIL  {file} ({failed} of {})", passed + failed)),
        }
        Ok(())
    }

    fn record(&mut self, name: &str, outcome: Result<(), Fault>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(fault) => self.failures.push(format!("\nFAILED {name}\n{fault}")),
        }
    }

    fn run_case(&mut self, file: &str, index: usize, case: &TestCase) -> Result<(), Fault> {
        let launch = Launch { seed: case.seed.unwrap_or(self.launch.seed), ..self.launch.clone() };
        let engine = launch.configure()?.start_scene(
            None,
            case.scene.as_deref().unwrap_or("main"),
            case.params.as_ref(),
        )?;
        if engine.script.load_tests(file)?.get(index).is_none_or(|again| again.name != case.name) {
            return Err(Fault::new(format!("{file} must define the same tests every time that it is run")));
        }
        engine.script.start_test(index)?;

        let timeout = case.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let mut session = Session {
            engine,
            renderer: &mut self.renderer,
            deadline: Instant::now() + timeout,
            frame: Frame::default(),
            is_closed: false,
            last_picture: None,
        };
        let mut reply = TestReply::Done;
        while let Some(request) = session.engine.script.resume_test(reply)? {
            reply = session.serve(request);
            if Instant::now() > session.deadline {
                let seconds = timeout.as_secs_f64();
                let fault = Fault::new(format!(
                    "the test took more than {seconds} s; if it needs to, give it {{ timeout = seconds }}"
                ));
                // Raised in the test to learn its line. Catching it does not save the test.
                return session.engine.script.resume_test(TestReply::Refused(fault.clone())).and(Err(fault));
            }
        }
        Ok(())
    }
}

/// One test's game.
struct Session<'a> {
    engine: Engine,
    renderer: &'a mut Option<Result<Offscreen, Fault>>,
    deadline: Instant,
    frame: Frame,
    is_closed: bool,
    /// With the digest of the frame that it shows.
    last_picture: Option<(u64, Picture)>,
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
            TestRequest::Resize { width, height, density } => {
                engine.set_surface(Surface { size: UVec2::new(width, height), density });
                engine.announce_resize().map(done)
            }
            TestRequest::Suspend { suspended } => engine.set_suspended(suspended).map(done),
            TestRequest::Close => self.close().map(TestReply::Closed),
            TestRequest::Toasts => Ok(TestReply::Toasts(
                engine.script.shared.toasts.take().into_iter().map(|(text, _)| text).collect(),
            )),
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
        };
        played.unwrap_or_else(TestReply::GameFailed)
    }

    fn close(&mut self) -> Result<bool, Fault> {
        if !self.is_closed && self.engine.ask_to_quit(QuitReason::Close)? {
            self.is_closed = true;
            self.engine.shut_down()?;
        }
        Ok(self.is_closed)
    }

    fn lose_device(&mut self) -> Result<(), Fault> {
        self.last_picture = None;
        open(self.renderer, &self.engine).map(|renderer| renderer.destroy_device())
    }

    fn stats(&mut self) -> Result<TestStats, Fault> {
        self.picture()?;
        Ok(TestStats {
            entities: self.engine.entity_count(),
            images: self.engine.script.image_count(),
            textures: open(self.renderer, &self.engine)?.texture_count(),
            draw_calls: self.frame.batches.len(),
        })
    }

    fn step(&mut self, ticks: u64, dt: Option<f64>) -> Result<(), Fault> {
        let plays = !self.engine.is_suspended() && !self.is_closed;
        for _ in (0..ticks).take_while(|_| plays && Instant::now() <= self.deadline) {
            self.engine.tick(dt.unwrap_or(self.engine.dt()))?;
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
        let renderer = open(self.renderer, &self.engine)?;
        self.engine.paint(&mut self.frame);
        // Tests read many pixels of one picture.
        let key = self.frame.still_digest();
        let kept = self.last_picture.take().filter(|(last_key, _)| *last_key == key);
        let picture = kept.map_or_else(|| renderer.capture(&self.frame), |(_, picture)| Ok(picture))?;
        Ok(&self.last_picture.insert((key, picture)).1)
    }
}

fn open<'a>(
    renderer: &'a mut Option<Result<Offscreen, Fault>>,
    engine: &Engine,
) -> Result<&'a mut Offscreen, Fault> {
    renderer
        .get_or_insert_with(|| Offscreen::open(engine.settings().backend))
        .as_mut()
        .map_err(|fault| fault.clone())
}
