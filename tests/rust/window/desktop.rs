//! An X server of the test's own, whose screen is a file that can be read.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use image::RgbImage;
use tempfile::TempDir;

use crate::support::{Game, Process, wait_until};

pub struct Desktop {
    display: String,
    server: Process,
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let arguments = "-displayfd 1 -screen 0 1024x768x24 -nolisten tcp -noreset -nocursor -fbdir";
        let mut server = Process::start(Command::new("Xvfb").args(arguments.split(' ')).arg(folder.path()));
        // The number of the display is the only line on stdout.
        while server.so_far.stdout.is_empty() {
            server.expect("");
        }
        Self { display: format!(":{}", server.so_far.stdout.trim()), server, folder }
    }

    /// Starts a window manager, which puts windows at the top left with no frame, and closes them on F12.
    pub fn manage(&self) -> Process {
        let config = self.folder.path().join("openbox.xml");
        let rules = r#"<openbox_config xmlns="http://openbox.org/3.4/rc">
            <theme><keepBorder>no</keepBorder></theme>
            <keyboard><keybind key="F12"><action name="Close"/></keybind></keyboard>
            <applications><application class="*">
              <decor>no</decor><position force="yes"><x>0</x><y>0</y></position>
            </application></applications>
          </openbox_config>"#;
        std::fs::write(&config, rules).unwrap();
        let mut openbox = Command::new("openbox");
        openbox
            .env("XDG_CACHE_HOME", self.folder.path())
            .args(["--startup", "echo managing", "--config-file"])
            .arg(config);
        let mut manager = self.start(&mut openbox);
        manager.expect("managing");
        manager
    }

    pub fn start(&self, command: &mut Command) -> Process {
        Process::start(self.show(command))
    }

    /// Gives a program this display.
    pub fn show<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env("XDG_RUNTIME_DIR", self.folder.path())
    }

    /// Starts a game, and returns its process and the id of its window, which has the keyboard.
    pub fn play(&self, game: &Game, arguments: &str) -> (Process, String) {
        self.play_with(&mut game.command(arguments))
    }

    pub fn play_with(&self, command: &mut Command) -> (Process, String) {
        let process = self.start(command.env("WINIT_X11_SCALE_FACTOR", "1"));
        let window =
            self.xdotool(&format!("search --sync --onlyvisible --pid {}", process.id())).trim().to_owned();
        self.xdotool(&format!("windowfocus --sync {window}"));
        (process, window)
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        self.start(Command::new("xdotool").args(arguments.split(' '))).finish().succeeds()
    }

    pub fn screen(&self) -> RgbImage {
        // An XWD file: a header of big-endian words, a colour table, then rows of BGRX.
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]);
        let (pixels, row_bytes) = (&dump[(word(0) + word(19) * 12) as usize..], word(12));
        RgbImage::from_fn(word(4), word(5), |x, y| {
            let pixel = &pixels[(y * row_bytes + x * 4) as usize..];
            image::Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, holds: impl Fn(&RgbImage) -> bool) {
        wait_until(&format!("{what} on the screen"), || holds(&self.screen()));
    }

    #[track_caller]
    pub fn wait_for_pixel(&self, x: u32, y: u32, color: [u8; 3]) {
        self.wait_until(&format!("{color:?} at {x}, {y}"), |screen| screen[(x, y)].0 == color);
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked nicely, it removes its socket and lock file.
        self.server.signal("TERM");
        sleep(Duration::from_millis(50));
    }
}
