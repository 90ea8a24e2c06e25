//! `moonstage test`: runs every `it` of every test file in a fresh game, on all cores.

mod coverage;
mod junit;
mod ordered_output;
mod rewinds;
mod session;
mod snapshot;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use coverage::{Coverage, Tally};
use ordered_output::OrderedOutput;
use session::Harness;

use super::watcher::{DEBOUNCE, Watcher};
use super::{Debugger, in_parallel, signals};
use crate::engine::Launch;
use crate::files::{Catalogue, GameFiles, ReadSet};
use crate::report::{Fault, say};
use crate::script::{TestCase, Tracer};
use crate::system::HAS_THREADS;

/// With `--watch`, how often the runner checks for new test files and for signals.
const POLL: Duration = Duration::from_millis(200);

pub struct TestOptions {
    /// A substring that a test's file path or name must contain.
    pub filter: Option<String>,
    /// The required prefix of the test files' paths. It selects one mod's tests.
    pub prefix: String,
    pub update_snapshots: bool,
    pub junit: Option<PathBuf>,
    pub shard: Shard,
    pub watch: bool,
    pub jobs: usize,
    pub coverage: Option<PathBuf>,
    pub debugger: Option<Arc<Debugger>>,
}

impl Default for TestOptions {
    fn default() -> Self {
        let (filter, prefix, junit, coverage, debugger) = Default::default();
        let shard = Shard { number: 1, count: 1 };
        Self {
            filter,
            prefix,
            update_snapshots: false,
            junit,
            shard,
            watch: false,
            jobs: 1,
            coverage,
            debugger,
        }
    }
}

/// One of `count` round-robin partitions of the tests. `number` counts from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

struct Job<'a> {
    file: &'a str,
    /// The test and its index in the file, or the error if the file failed to load.
    case: Result<(usize, TestCase), Fault>,
}

struct TestResult<'a> {
    file: &'a str,
    name: &'a str,
    failure: Option<Fault>,
    time: Duration,
}

/// Runs the tests, and returns whether all passed. Finding no tests is an error.
pub fn test(mut launch: Launch, options: TestOptions) -> Result<bool, Fault> {
    (launch.saves.is_in_memory, launch.keeps_locals) = (true, true);
    let harness = Harness::new(&options);
    if !options.watch || !HAS_THREADS {
        return run_all(&launch, &options, &harness);
    }
    signals::listen();
    let (read_set, (sender, saves)) = (Arc::<ReadSet>::default(), channel());
    let _watcher =
        Watcher::start(launch.layout.root.clone(), Arc::clone(&read_set), DEBOUNCE, move |paths| {
            _ = sender.send(paths)
        });
    launch.read_set = Some(read_set);
    loop {
        let files = test_files(&launch, &options);
        let passed = run_all(&launch, &options, &harness).inspect_err(|fault| say(format!("error: {fault}")));
        say("Watching for saved files. Ctrl-C ends it.");
        while saves.recv_timeout(POLL).is_err() && test_files(&launch, &options) == files {
            if signals::asked_to_quit() {
                return Ok(passed == Ok(true));
            }
        }
        saves.try_iter().for_each(drop);
    }
}

/// The paths of the game's test files, followed by each mod's.
fn test_files(launch: &Launch, options: &TestOptions) -> Vec<String> {
    let (mut found, files) = (launch.layout.test_files(), GameFiles::new(launch.layout.clone(), None));
    for prefix in
        Catalogue::find(&files, &launch.mods.search_paths).mods.into_iter().map(|found| found.prefix)
    {
        let own = files.files_under(&format!("{prefix}tests")).unwrap_or_default().into_iter();
        found.extend(
            own.filter(|path| path.ends_with("_test.lua") && !launch.mods.are_ignored)
                .map(|path| format!("{prefix}tests/{path}")),
        );
    }
    found.retain(|path| path.starts_with(&options.prefix));
    found
}

fn run_all(launch: &Launch, options: &TestOptions, harness: &Harness) -> Result<bool, Fault> {
    let files = test_files(launch, options);
    let mut jobs = list(launch, &files, options)?;
    if jobs.is_empty() {
        let folder = launch.layout.root.join("tests");
        return Err(Fault::new(match &options.filter {
            _ if files.is_empty() => {
                format!("no tests: {} has no file whose name ends in _test.lua", folder.display())
            }
            Some(filter) => format!("no tests: no file or name contains \"{filter}\""),
            None => format!("no tests: no file in {} calls it(name, function)", folder.display()),
        }));
    }
    jobs = jobs.into_iter().skip(options.shard.number - 1).step_by(options.shard.count).collect();

    let (output, coverage) =
        (OrderedOutput::new(jobs.len()), options.coverage.as_ref().map(|_| Arc::<Coverage>::default()));
    let tally = || coverage.clone().map(|coverage| Arc::new(Tally::new(coverage)) as Arc<dyn Tracer>);
    let mut test_results: Vec<TestResult> = Vec::new();
    let run = |index: usize| {
        let (Job { file, case }, started) = (&jobs[index], Instant::now());
        let launch =
            Launch { output: output.of(index), tracer: tally().or(launch.tracer.clone()), ..launch.clone() };
        let result = case
            .as_ref()
            .map_err(Fault::clone)
            .and_then(|(case_index, case)| harness.run(launch, file, *case_index, case));
        output.finish(index);
        let name = case.as_ref().map_or("", |(_, case)| &case.name);
        TestResult { file, name, failure: result.err(), time: started.elapsed() }
    };
    in_parallel(jobs.len(), options.jobs, run, |test_result| {
        test_results.push(test_result);
        report_file_if_done(&test_results, jobs.get(test_results.len()));
    });

    let failures: Vec<_> = test_results
        .iter()
        .filter_map(|test_result| Some((test_result, test_result.failure.as_ref()?)))
        .collect();
    for (TestResult { file, name, .. }, fault) in &failures {
        say(format!("\nFAILED {file}{}{name}\n{fault}", if name.is_empty() { "" } else { ": " }));
    }
    if let Some((coverage, path)) = coverage.zip(options.coverage.as_ref()) {
        coverage.report(launch, &options.prefix, path)?;
    }
    say(format!("\n{} passed, {} failed", test_results.len() - failures.len(), failures.len()));
    options.junit.as_ref().map_or(Ok(()), |path| junit::write(path, &test_results))?;
    Ok(failures.is_empty())
}

/// Loads the test files, and lists the tests that match the filter. Returns an error only if the game fails to start,
/// since every test would then fail in the same way.
fn list<'a>(launch: &Launch, files: &'a [String], options: &TestOptions) -> Result<Vec<Job<'a>>, Fault> {
    // Output is discarded here, because each test loads the game again and prints the same.
    let launch = Launch { output: Arc::new(|_| {}), tracer: None, ..launch.clone() };
    let (filter, mut loaded) = (options.filter.as_deref().unwrap_or_default(), Vec::new());
    let load = |index: usize| {
        let mut launch = launch.clone();
        (launch.mods.is_quiet, launch.saves.store) = (index > 0, Default::default());
        launch.mods.only = session::mods_for(&files[index]);
        launch.start_headless().map(|engine| engine.load_tests(&files[index]))
    };
    in_parallel(files.len(), options.jobs, load, |cases| loaded.push(cases));
    let mut jobs = Vec::new();
    for (file, cases) in files.iter().zip(loaded) {
        match cases? {
            Err(fault) => jobs.push(Job { file, case: Err(fault) }),
            Ok(cases) => {
                let is_wanted =
                    |(_, case): &(usize, TestCase)| file.contains(filter) || case.name.contains(filter);
                jobs.extend(
                    cases.into_iter().enumerate().filter(is_wanted).map(|case| Job { file, case: Ok(case) }),
                );
            }
        }
    }
    Ok(jobs)
}

fn report_file_if_done(test_results: &[TestResult], next: Option<&Job>) {
    let Some(file) =
        test_results.last().map(|last| last.file).filter(|file| next.is_none_or(|job| job.file != *file))
    else {
        return;
    };
    let own = test_results.iter().rev().take_while(|test_result| test_result.file == file);
    match (own.clone().count(), own.filter(|test_result| test_result.failure.is_some()).count()) {
        (all, 0) => say(format!("ok    {file} ({all})")),
        (all, failed) => say(format!("FAIL  {file} ({failed} of {all})")),
    }
}
