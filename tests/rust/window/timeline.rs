//! The inspector's timeline, and the console on the error screen.

use std::fs;

use super::desktop::Desktop;
use super::tools::{CONSOLE, HIGHLIGHT, PAUSE, open_inspector};
use super::{ALARM, ORANGE};
use crate::support::{Game, Process, main_with};

const BACK: &str = "mousemove 83 538 click 1";
const FORWARD: &str = "mousemove 117 538 click 1";
const PLAY_ON: &str = "mousemove 170 538 click 1";
const LOOP: &str = "mousemove 250 538 click 1";

/// A task counts the ticks, and saves the count.
const COUNTER: &str = "scene.background = '#19a0e0'
    local box = scene:add(ms.rect { name = 'box', x = 480, y = 300, width = 40, height = 40, color = '#ff9933' })
    box:task(function() for count = 1, math.huge do box.data.count = count ms.save.set('count', count) ms.wait() end end)
    box:on('update', function() box.data.code = 'old' box.y = ms.input.down('up') and 200 or 300 end)
    scene:every(1, function() print('second', math.floor(ms.time.tick / 60)) end)";

fn bar(fraction: f64) -> String {
    format!("mousemove {} 561 click 1", (8.0 + 784.0 * fraction) as u32)
}

/// Does something, and then returns the value of an expression in the console.
fn after(desktop: &Desktop, process: &mut Process, action: &str, lua: &str) -> String {
    desktop.xdotool(&format!("{action} sleep 0.5 {CONSOLE} sleep 0.3 type --delay 5 _G.print('says',{lua})"));
    desktop.xdotool("key Return");
    process.expect("says\t")["says\t".len()..].to_owned()
}

fn saved_count(game: &Game) -> u64 {
    let text = fs::read_to_string(game.path("saves/default.save")).unwrap();
    text.lines().find_map(|line| line.strip_prefix("\"game\" \"count\" ")?.parse().ok()).unwrap()
}

#[test]
fn a_run_is_rewound_stepped_and_played_on_with_new_files() {
    let (game, desktop) = (Game::with_scene(COUNTER), Desktop::new());
    let (mut process, _) = desktop.play(&game, "--save-dir saves --record sitting --hash");
    process.expect("second\t3");
    open_inspector(&desktop);
    let mut count_after = |action: &str| -> u64 {
        let answer = after(&desktop, &mut process, action, "scene:find('box').data.count,ms.time.tick");
        let (count, tick) = answer.split_once('\t').unwrap();
        assert_eq!(count, tick);
        count.parse().unwrap()
    };
    let present = count_after(PAUSE);
    let middle = count_after(&bar(0.6));
    assert!(middle.abs_diff(present * 6 / 10) < 5, "{middle} of {present}");
    assert_eq!([BACK, BACK, FORWARD].map(&mut count_after), [middle - 1, middle - 2, middle - 1]);
    // This is older than any keyframe.
    let early = count_after(&bar(0.1));
    assert!(early < 60 && count_after(BACK) == early - 1 && saved_count(&game) == present);

    game.write("scripts/main.lua", main_with(&COUNTER.replace("'old'", "'new'")));
    assert_eq!(after(&desktop, &mut process, FORWARD, "scene:find('box').data.code"), "old");
    desktop.xdotool(PLAY_ON);
    process.expect("reloaded in");
    process.expect("second\t1");
    assert_eq!(after(&desktop, &mut process, PAUSE, "scene:find('box').data.code"), "new");
    let last: u64 = after(&desktop, &mut process, FORWARD, "ms.time.tick").parse().unwrap();
    desktop.xdotool(&format!("{} sleep 0.5", bar(0.5)));
    process.signal("TERM");
    let printed = process.finish().succeeds();
    assert_eq!(saved_count(&game), last);
    let replayed = game.run("--headless --replay sitting --hash").succeeds();
    assert_eq!(replayed.lines().last(), printed.lines().last());
    assert!(replayed.contains("says\tnew"), "{replayed}");
}

#[test]
fn a_loop_replays_its_input_with_each_save_and_draws_the_path() {
    let (game, desktop) = (Game::with_scene(COUNTER), Desktop::new());
    let (mut process, _) = desktop.play(&game, "--save-dir saves");
    process.expect("second\t1");
    desktop.xdotool("keydown Up sleep 0.5 keyup Up");
    desktop.wait_for_pixel(480, 300, ORANGE);
    open_inspector(&desktop);
    desktop.xdotool(&format!(
        "mousemove 330 261 click 1 sleep 0.3 {LOOP} sleep 0.3 {} sleep 1 {LOOP}",
        bar(0.05)
    ));
    let is_marked =
        |screen: &image::RgbImage, y: u32| (y - 2..=y + 2).any(|y| screen[(330, y)].0 == HIGHLIGHT);
    desktop.wait_until("the path", |screen| is_marked(screen, 193) && is_marked(screen, 261));
    let saved = saved_count(&game);

    game.write("scripts/main.lua", main_with(&COUNTER.replace("and 200", "and 100")));
    process.expect("looped in");
    desktop.wait_until("the new path", |screen| is_marked(screen, 124) && !is_marked(screen, 193));
    assert_eq!(saved_count(&game), saved);
}

#[test]
fn a_file_that_is_saved_in_the_past_waits_for_the_present() {
    for replays_to_present in [true, false] {
        let (game, desktop) = (Game::with_scene(COUNTER), Desktop::new());
        let (mut process, _) = desktop.play(&game, "--record sitting --hash");
        process.expect("second\t2");
        open_inspector(&desktop);
        let present: usize = after(&desktop, &mut process, PAUSE, "ms.time.tick").parse().unwrap();
        after(&desktop, &mut process, &bar(0.6), "0");
        game.write("scripts/main.lua", main_with(&COUNTER.replace("or 300", "or 400")));
        if replays_to_present {
            desktop.xdotool(&format!("sleep 0.5 {PAUSE}"));
            process.expect("reloaded in");
        }
        process.signal("TERM");
        let (printed, text) =
            (process.finish().succeeds(), fs::read_to_string(game.path("sitting")).unwrap());
        assert!(
            text.split("\nmerge ").next().unwrap().lines().filter(|line| *line == "t").count() >= present
        );
        let replayed = game.run("--headless --replay sitting --hash");
        assert_eq!((replayed.stderr.as_str(), replayed.stdout.lines().last()), ("", printed.lines().last()));
    }
}

#[test]
fn a_key_that_was_held_then_is_not_held_now() {
    let (game, desktop) = (Game::with_scene(COUNTER), Desktop::new());
    let (mut process, _) = desktop.play(&game, "");
    desktop.wait_for_pixel(480, 300, ORANGE);
    desktop.xdotool("keydown Up");
    process.expect("second\t3");
    desktop.xdotool("keyup Up");
    open_inspector(&desktop);
    assert_eq!(after(&desktop, &mut process, &bar(0.6), "ms.input.down('up')"), "true");
    assert_eq!(after(&desktop, &mut process, PLAY_ON, "ms.input.down('up')"), "false");
}

#[test]
fn the_console_runs_in_the_frame_that_failed() {
    let failing = "local lives = 3 local function hit(damage) local left = lives - damage return left.x end";
    for call in [
        "hit(2)",
        "scene:after(0.2, function() hit(2) end)",
        "scene:task(function() ms.wait(0.2) hit(2) end)",
    ] {
        let (game, desktop) = (Game::with_scene(&format!("{failing} {call}")), Desktop::new());
        let (mut process, _) = desktop.play(&game, "");
        process.expect("left = 1");
        desktop.wait_until("the error", |screen| screen.pixels().any(|pixel| pixel.0 == ALARM));
        open_inspector(&desktop);
        assert_eq!(after(&desktop, &mut process, CONSOLE, "damage,left,lives"), "2\t1\t3");
    }
}
