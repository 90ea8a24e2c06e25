//! The `moonstage` command with one more Lua module, `achievements`.
//!
//! Run it like the command itself: `cargo run --release --example embedding -- path/to/game`.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Mutex;

use moonstage::Module;

const KNOWN: [&str; 2] = ["first_coin", "high_score"];

/// Stands for a shop's or a console's library.
static UNLOCKED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Says whether it is new.
fn unlock((name,): (String,)) -> Result<bool, String> {
    if !KNOWN.contains(&name.as_str()) {
        return Err(format!("there is no achievement {name:?}"));
    }
    Ok(UNLOCKED.lock().map_err(|error| error.to_string())?.insert(name))
}

fn main() -> ExitCode {
    let achievements = Module::new("achievements")
        .function("unlock", unlock)
        .function("list", |()| UNLOCKED.lock().map(|names| names.clone()).map_err(|error| error.to_string()));
    moonstage::run(std::env::args_os(), [achievements])
}
