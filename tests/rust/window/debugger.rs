//! The debugger's window. The protocol is tested in editors/vscode.

use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::desktop::Desktop;
use super::{ORANGE, SMALL_VIEW};
use crate::support::{Game, Process};

#[test]
fn the_window_of_a_stopped_game_is_redrawn_and_closes() {
    let body = "scene:add(ms.rect { x = 100, y = 100, width = 20, height = 20, color = '#ff9933' })
        scene:on('key_down', function() print('about to stop')
          scene.data.heard = true
        end)
        ms.on('quit', function(e) print('quit by ' .. e.reason, scene.data.heard) end)";
    let game =
        Game::with_scene(body).with("runtime.toml", format!("{SMALL_VIEW}[limits]\nscript_seconds = 0.2"));
    let (desktop, (input, mut editor)) = (Desktop::new(), std::io::pipe().unwrap());
    let _manager = desktop.manage();
    let mut adapter =
        Process::start_reading(input, desktop.show(game.command("debug").env("WINIT_X11_SCALE_FACTOR", "1")));
    let source = json!({ "path": game.path("scripts/main.lua") });
    for (command, arguments) in [
        ("initialize", json!({})),
        ("launch", json!({ "program": game.path("") })),
        ("setBreakpoints", json!({ "source": source, "breakpoints": [{ "line": 7 }] })),
        ("configurationDone", json!({})),
    ] {
        let text =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments }).to_string();
        write!(editor, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }
    desktop.wait_for_pixel(100, 100, ORANGE);
    let window = desktop.xdotool(&format!("search --sync --onlyvisible --pid {}", adapter.id()));
    desktop.xdotool(&format!("windowactivate --sync {window} key a"));
    adapter.expect("about to stop");

    // Several times the limit, which must not run.
    sleep(Duration::from_secs(1));
    desktop.xdotool(&format!("windowsize {window} 800 600"));
    desktop.wait_for_pixel(200, 200, ORANGE);
    desktop.xdotool("key F12");
    adapter.expect("quit by close\\ttrue");
    adapter.expect(r#""exitCode":0"#);
    assert_eq!(adapter.so_far.stdout.matches(r#""event":"stopped""#).count(), 1);
    drop(editor);
    adapter.finish().succeeds();
}
