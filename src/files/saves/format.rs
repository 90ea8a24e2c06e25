//! The save file format, and crash-safe replacement of a save. docs/saves.md describes the format.
//!
//! A write goes to a `.new` file, which is synced. The current file is then renamed to `.bak`, and the new one takes
//! its name. A read checks the CRC-32 on the last line, and falls back to `.bak` if the file is missing or damaged.
//! A damaged file is renamed rather than overwritten.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const MAGIC: &str = "moonstage-save ";
const FORMAT_VERSION: &str = "1";
const MAX_BYTES: u64 = 64 << 20;

enum Unusable {
    Missing,
    Damaged,
    /// The file may be valid, so it must not be moved or overwritten.
    Unreadable(String),
}

fn checksum_line(text: &str) -> String {
    format!("crc32 {:08x}\n", crc32fast::hash(text.as_bytes()))
}

fn open(path: &Path) -> Result<String, Unusable> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Unusable::Missing,
        _ => Unusable::Unreadable(error.to_string()),
    };
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(Unusable::Unreadable(format!(
            "it is not an ordinary file of at most {} MB",
            MAX_BYTES >> 20
        )));
    }
    let text = String::from_utf8(fs::read(path).map_err(unreadable)?).or(Err(Unusable::Damaged))?;
    // Tools that copy text may add a byte order mark or CR LF line endings. A save is written with neither.
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let (sealed, last_line) =
        text.split_at_checked(text.len().saturating_sub(checksum_line("").len())).ok_or(Unusable::Damaged)?;
    let contents = sealed
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.split_once('\n'))
        .filter(|_| last_line == checksum_line(sealed));
    match contents.ok_or(Unusable::Damaged)? {
        (FORMAT_VERSION, body) => Ok(body.to_owned()),
        (version, _) => {
            Err(Unusable::Unreadable(format!("it has format {version:.9}, from a newer release")))
        }
    }
}

/// Renames a damaged file to an unused `.damaged-N` name. Returns the new path, or the old one if that fails.
fn quarantine(path: &Path) -> PathBuf {
    let free = (1..)
        .map(|number| path.with_added_extension(format!("damaged-{number}")))
        .find(|name| !name.exists());
    free.filter(|name| fs::rename(path, name).is_ok()).unwrap_or(path.to_owned())
}

/// Returns the body, which is empty if nothing was ever saved, and a warning if the backup replaced a damaged file.
pub fn read(path: &Path) -> Result<(String, Option<String>), String> {
    let mut kept = Vec::new();
    for copy in [path.to_owned(), path.with_added_extension("bak")] {
        match open(&copy) {
            Ok(body) => {
                let warning = |kept: &String| {
                    format!("a save was damaged, and is kept as {kept}; the last good copy is used")
                };
                return Ok((body, kept.first().map(warning)));
            }
            Err(Unusable::Missing) => {}
            Err(Unusable::Damaged) => kept.push(quarantine(&copy).display().to_string()),
            Err(Unusable::Unreadable(reason)) => {
                return Err(format!("cannot read the save {}: {reason}", copy.display()));
            }
        }
    }
    match kept.is_empty() {
        true => Ok(Default::default()),
        false => {
            Err(format!("the save is damaged and has no good copy; it is kept as {}", kept.join(" and ")))
        }
    }
}

/// Replaces the save. Wherever this is interrupted, the file or its `.bak` is a complete save, old or new.
pub fn write(path: &Path, body: &str) -> io::Result<()> {
    let (folder, fresh) = (path.parent().unwrap_or(path), path.with_added_extension("new"));
    fs::create_dir_all(folder)?;
    // Lock against another running instance. Errors are ignored, as some file systems have no locks.
    let lock_file = File::create(folder.join("lock"))?;
    let _ = lock_file.lock();

    let text = format!("{MAGIC}{FORMAT_VERSION}\n{body}");
    let written = File::create(&fresh).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.write_all(checksum_line(&text).as_bytes())?;
        file.sync_all()
    });
    let replaced = written.and_then(|()| match open(path) {
        Ok(_) => fs::rename(path, path.with_added_extension("bak")),
        Err(Unusable::Missing) => Ok(()),
        Err(Unusable::Damaged) => {
            quarantine(path);
            Ok(())
        }
        Err(Unusable::Unreadable(reason)) => Err(io::Error::other(reason)),
    });
    replaced.and_then(|()| fs::rename(&fresh, path)).inspect_err(|_| _ = fs::remove_file(&fresh))?;
    // Sync the folder to make the renames durable. Windows cannot open a folder, and does not need this.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

pub fn delete(path: &Path) -> io::Result<()> {
    // Delete the backup first, or a crash between the two would bring the older save back.
    [path.with_added_extension("bak"), path.to_owned()].iter().try_for_each(|copy| {
        match fs::remove_file(copy) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    })
}
