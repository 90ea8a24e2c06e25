//! The debugger's window. The protocol is tested in editors/vscode.

use std::io::{PipeWriter, Write};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::desktop::Desktop;
use super::{ORANGE, SMALL_VIEW};
use crate::support::{Game, Process};

struct Editor {
    adapter: Process,
    requests: PipeWriter,
    window: String,
}

impl Editor {
    /// Debugs a game, and presses a key in it. That must print "about to stop", and stop at line 7.
    fn stop(desktop: &Desktop, game: &Game) -> Self {
        let ((input, requests), mut command) = (std::io::pipe().unwrap(), game.command("debug"));
        let adapter = Process::start_reading(input, desktop.show(command.env("WINIT_X11_SCALE_FACTOR", "1")));
        let mut editor = Self { adapter, requests, window: String::new() };
        let source = json!({ "path": game.path("scripts/main.lua") });
        editor.ask("initialize", json!({}));
        editor.ask("launch", json!({ "program": game.path("") }));
        editor.ask("setBreakpoints", json!({ "source": source, "breakpoints": [{ "line": 7 }] }));
        editor.ask("setExceptionBreakpoints", json!({ "filters": [] }));
        editor.ask("configurationDone", json!({}));
        desktop.wait_for_pixel(100, 100, ORANGE);
        editor.window =
            desktop.xdotool(&format!("search --sync --onlyvisible --pid {}", editor.adapter.id()));
        desktop.xdotool(&format!("windowactivate --sync {} key a", editor.window));
        // A message ends in no line break, so this waits for the next one too, which is the stop.
        editor.adapter.expect("about to stop");
        editor
    }

    fn ask(&mut self, command: &str, arguments: Value) {
        let text =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments }).to_string();
        write!(self.requests, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    /// Closes the window, and returns all that the adapter has sent.
    fn close(mut self, desktop: &Desktop) -> String {
        desktop.xdotool("key F12");
        self.adapter.expect("exitCode");
        drop(self.requests);
        self.adapter.finish().succeeds()
    }
}

fn game_with(line_7: &str) -> Game {
    Game::with_scene(&format!(
        "scene:add(ms.rect {{ x = 100, y = 100, width = 20, height = 20, color = '#ff9933' }})
        scene:on('key_down', function() print('about to stop')
          {line_7}
        end)
        ms.on('quit', function(e) print('quit by ' .. e.reason, scene.data.heard) end)"
    ))
}

#[test]
fn the_window_of_a_stopped_game_is_redrawn_and_closes() {
    let settings = format!("{SMALL_VIEW}[limits]\nscript_seconds = 0.2");
    let (game, desktop) =
        (game_with("scene.data.heard = true").with("runtime.toml", settings), Desktop::new());
    let _manager = desktop.manage();
    let editor = Editor::stop(&desktop, &game);
    sleep(Duration::from_secs(1));
    desktop.xdotool(&format!("windowsize {} 800 600", editor.window));
    desktop.wait_for_pixel(200, 200, ORANGE);
    let sent = editor.close(&desktop);
    assert!(sent.contains(r"quit by close\ttrue") && sent.contains(r#""exitCode":0"#), "{sent}");
    assert_eq!(sent.matches(r#""event":"stopped""#).count(), 1);
}

#[test]
fn a_failed_run_offers_its_recording_unless_the_debugger_has_changed_it() {
    let (game, desktop) = (game_with("error('boom')").with_id(), Desktop::new());
    let _manager = desktop.manage();
    for (expression, context, is_offered) in
        [("scene.x", "watch", true), ("scene.data.hp = 1", "repl", false)]
    {
        let mut editor = Editor::stop(&desktop, &game);
        editor.ask("evaluate", json!({ "expression": expression, "context": context, "frameId": 1 }));
        editor.ask("continue", json!({ "threadId": 1 }));
        desktop.wait_until("the error", |screen| screen.pixels().any(|pixel| pixel.0 == super::ALARM));
        let sent = editor.close(&desktop);
        assert_eq!(sent.contains("see it again with --replay"), is_offered, "{sent}");
    }
}
