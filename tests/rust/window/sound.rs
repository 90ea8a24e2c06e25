//! What a player hears, through a PulseAudio server of the test's own whose only output is a null sink.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::desktop::Desktop;
use crate::support::{Game, Process, repository, wait_until};

const RATE: usize = 8000;

struct Server<'a> {
    folder: &'a Path,
    _processes: [Process; 2],
}

/// Keeps a program away from the machine's own server, and from the user's files.
fn confine<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.envs(["HOME", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH"].map(|name| (name, folder)));
    command.env("PULSE_SERVER", folder.join("native")).env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
}

impl<'a> Server<'a> {
    fn start(folder: &'a Path) -> Self {
        let (socket, heard) = (folder.join("native"), folder.join("heard"));
        _ = fs::remove_file(&socket);
        fs::write(&heard, "").unwrap();
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no"]);
        server.args(["--load=module-null-sink norewinds=1", "--load=module-native-protocol-unix"]);
        let server = Process::start(confine(&mut server, folder));
        wait_until("the server's socket", || socket.exists());
        let mut recorder = Command::new("parec");
        recorder.args(["--device=null.monitor", "--raw", "--format=u8", "--channels=1", "--latency-msec=50"]);
        let recorder = Process::start(confine(recorder.arg(format!("--rate={RATE}")).arg(heard), folder));
        Self { folder, _processes: [recorder, server] }
    }

    /// Whether each hundredth of a second so far was loud.
    fn heard(&self) -> Vec<bool> {
        let samples = fs::read(self.folder.join("heard")).unwrap();
        samples
            .chunks_exact(RATE / 100)
            .map(|part| part.iter().any(|sample| sample.abs_diff(128) > 16))
            .collect()
    }

    /// From now on. A busy machine leaves gaps, so it need not be in one piece.
    #[track_caller]
    fn expect_sound(&self, hundredths: usize) {
        let start = self.heard().len();
        wait_until("sound", || {
            self.heard()[start..].iter().filter(|is_loud| **is_loud).count() >= hundredths
        });
    }

    #[track_caller]
    fn expect_silence(&self) {
        wait_until("silence", || self.heard().ends_with(&[false; 50]));
    }
}

#[test]
fn looping_music_outlasts_a_pause_and_a_restart_of_the_server() {
    let body = "local voice = ms.audio.play_music(ms.load.music 'sine.ogg')
        scene:on('key_down', function(_, e)
          if e.key == 'q' then ms.quit() elseif voice.paused then voice:resume() else voice:pause() end
        end)";
    let game = Game::with_scene(body)
        .with("assets/sine.ogg", fs::read(repository().join("tests/audio/assets/sounds/sine.ogg")).unwrap())
        .with("runtime.toml", "[window]\nwidth = 40\nheight = 30");
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let server = Server::start(folder.path());
    // ALSA would split the game's path at its spaces.
    let configuration = folder.path().join("alsa.conf");
    fs::write(&configuration, "pcm.default { type pulse }").unwrap();
    let mut command = game.command("--no-watch");
    command.env("ALSA_CONFIG_PATH", configuration);
    let (process, _) = desktop.play_with(confine(&mut command, folder.path()));
    // The piece is a tenth of a second long.
    server.expect_sound(100);

    desktop.xdotool("key p");
    server.expect_silence();
    desktop.xdotool("key p");
    server.expect_sound(100);

    drop(server);
    Server::start(folder.path()).expect_sound(100);
    desktop.xdotool("key q");
    let outcome = process.finish();
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
}
