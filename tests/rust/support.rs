//! Games in temporary folders, and the program running on them.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only a hang takes this long, however busy the machine is.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Each comparison reads a megabyte, and all of them are in one call.
pub const STUCK: &str = "local s, t = ('a'):rep(1e6), {} for i = 1, 1e5 do t[i] = s end table.sort(t)";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The program, with no display to find.
pub fn moonstage() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moonstage"));
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// A main.lua whose `scene` runs `body`, which starts on line 5.
pub fn main_with(body: &str) -> String {
    format!(
        "local ms = require 'moonstage'\nlocal game = {{}}\nfunction game.scene(res)\n  local scene = ms.scene {{}}\n\
         {body}\n  return scene\nend\nreturn game\n"
    )
}

/// Every file below `folder` with that extension.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let expand = |path: PathBuf| if path.is_dir() { files_in(&path, extension) } else { vec![path] };
    paths
        .into_iter()
        .flat_map(expand)
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

#[track_caller]
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "there never was {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-R").args([from, to]).status().unwrap().success());
}

pub fn png(width: u32, height: u32, [red, green, blue]: [u8; 3]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_pixel(width, height, image::Rgba([red, green, blue, 255]));
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub struct Game(TempDir);

impl Game {
    /// Its path has a space and letters of another script, as users' paths do.
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("my игра ").tempdir().unwrap())
    }

    pub fn with_scene(body: &str) -> Self {
        Self::empty().with("scripts/main.lua", main_with(body))
    }

    /// As `pack` needs.
    pub fn with_id(self) -> Self {
        self.with("runtime.toml", "[engine]\nid = 'game'")
    }

    pub fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(path, contents);
        self
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// The program in this game's folder, with arguments that spaces separate.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = moonstage();
        command
            .current_dir(self.0.path())
            .env("XDG_DATA_HOME", self.path(".data"))
            .args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Process::start(&mut self.command(arguments)).finish()
    }

    pub fn run_headless(&self) -> Outcome {
        self.run("--headless --ticks 3")
    }
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Returns stdout.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.code, Some(0), "\n{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails(&self, code: i32, parts: &[&str]) {
        assert_eq!(self.code, Some(code), "\n{}", self.stderr);
        for part in parts {
            assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        }
        assert!(
            !self.stderr.contains("panicked") && !self.stderr.contains("moonstage:"),
            "\n{}",
            self.stderr
        );
    }
}

/// A running program, which is killed when this is dropped.
pub struct Process {
    child: Child,
    lines: Receiver<(bool, String)>,
    pub so_far: Outcome,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::start_reading(Stdio::null(), command)
    }

    pub fn start_reading(input: impl Into<Stdio>, command: &mut Command) -> Self {
        let started = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}; `make test` installs it"));
        let (sender, lines) = channel();
        forward(child.stdout.take().unwrap(), false, sender.clone());
        forward(child.stderr.take().unwrap(), true, sender);
        Self { child, lines, so_far: Outcome::default() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    fn next_line(&mut self, deadline: Instant) -> Option<String> {
        let (is_stderr, line) =
            self.lines.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()?;
        *(if is_stderr { &mut self.so_far.stderr } else { &mut self.so_far.stdout }) += &format!("{line}\n");
        Some(line)
    }

    /// Reads both streams until a line has `part` in it, and returns that line.
    #[track_caller]
    pub fn expect(&mut self, part: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        let found = std::iter::from_fn(|| self.next_line(deadline)).find(|line| line.contains(part));
        found.unwrap_or_else(|| panic!("no line had {part:?}:\n{}{}", self.so_far.stdout, self.so_far.stderr))
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        let deadline = Instant::now() + PATIENCE * 3;
        while self.next_line(deadline).is_some() {}
        assert!(Instant::now() < deadline, "it did not end:\n{}", self.so_far.stderr);
        Outcome { code: self.child.wait().unwrap().code(), ..std::mem::take(&mut self.so_far) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A test that waited in vain cannot tell by itself that a program had crashed.
        if std::thread::panicking() {
            let unread = String::from_iter(self.lines.try_iter().map(|(_, line)| line + "\n"));
            let Outcome { stdout, stderr, .. } = &self.so_far;
            eprintln!("process {}: {:?}\n{stdout}{stderr}{unread}", self.child.id(), self.child.try_wait());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn forward(stream: impl Read + Send + 'static, is_stderr: bool, lines: Sender<(bool, String)>) {
    std::thread::spawn(move || {
        for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
            let _ = lines.send((is_stderr, String::from_utf8_lossy(&line).into_owned()));
        }
    });
}
