//! The static files that play a game in a browser: the page of web/, the browser's runtime and the game's pack.
//!
//! The names of the runtime's folder and of the pack hold their digests, so no cache can mix two versions.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbaImage};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::engine::WindowConfig;
use crate::files::{Layout, Orientation, SITE_RECORD, digest_of, is_site, list, replace_file, validate_path};
use crate::report::Fault;

const RUNTIME_FILE: &str = "moonstage-web.zip";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const HOW_TO_GET: &str =
    "Download it from the page of this release, or build it with `make web` in Moonstage's source";
/// What the runtime has besides its engine/ folder.
const REQUIRED: [&str; 6] =
    ["version", "index.html", "offline.js", "icon.png", "NOTICES.txt", "engine/runtime.bin"];
/// The sizes that a browser wants before it offers to install a page.
const ICON_SIDES: [u32; 2] = [192, 512];
/// Whoever gives one of these does not expect a folder.
const FILE_ENDINGS: [&str; 10] = ["html", "htm", "js", "wasm", "exe", "moonstage", "gz", "tar", "7z", "rar"];
pub const PAGE: &str = "index.html";

type Files = BTreeMap<String, Vec<u8>>;

pub struct Runtime {
    files: Files,
    digest: u64,
    icon: RgbaImage,
}

impl Runtime {
    pub fn find(given: Option<PathBuf>) -> Result<Self, Fault> {
        let beside = || {
            std::env::current_exe()
                .and_then(fs::canonicalize)
                .unwrap_or_default()
                .with_file_name(RUNTIME_FILE)
        };
        let path = given.unwrap_or_else(beside);
        let shown = path.display();
        if !path.exists() {
            return Err(Fault::new(format!(
                "the browser's runtime is missing: there is no {shown}\n{HOW_TO_GET}. Put it there, or name it with --runtime."
            )));
        }
        let runtime = Self::read(&path).map_err(|error| {
            Fault::new(format!(
                "{shown} is not the browser's runtime, {RUNTIME_FILE} ({error})\n{HOW_TO_GET}."
            ))
        })?;
        match String::from_utf8_lossy(&runtime.files["version"]).trim() {
            VERSION => Ok(runtime),
            other => Err(Fault::new(format!(
                "{shown} is of Moonstage {other:.20}, and this is {VERSION}\n{HOW_TO_GET}."
            ))),
        }
    }

    fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        let (bytes, mut files) = (fs::read(path)?, Files::new());
        let mut zip = ZipArchive::new(Cursor::new(&bytes))?;
        if let Some(name) = REQUIRED.iter().find(|name| zip.index_for_name(name).is_none()) {
            return Err(format!("it has no {name}").into());
        }
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            let name = entry.name()?.into_owned();
            if validate_path(&name).is_ok() && entry.is_file() {
                entry.read_to_end(files.entry(name).or_default())?;
            }
        }
        let icon = image::load_from_memory(&files["icon.png"])?.into_rgba8();
        Ok(Self { files, digest: digest_of(&bytes), icon })
    }

    /// One pass replaces each `{{name}}`, so a value that looks like one stays as it is.
    fn fill(&self, template: &str, values: &[(&str, &str)]) -> Vec<u8> {
        let text = String::from_utf8_lossy(&self.files[template]);
        let fill = |part: &str| {
            let (name, rest) = part.split_once("}}").unwrap_or(("", part));
            [values.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value), rest].concat()
        };
        String::from_iter(text.split("{{").map(fill)).into_bytes()
    }
}

pub struct Site {
    pub files: Files,
}

impl Site {
    /// A site that is served has a `stamp`, and loads again when the server's differs.
    pub fn new(
        runtime: &Runtime,
        config: &WindowConfig,
        layout: &Layout,
        pack: Vec<u8>,
        stamp: Option<&str>,
    ) -> Self {
        let (settings, mut files) = (&config.settings, Files::new());
        let (engine, game) =
            (format!("engine-{:016x}", runtime.digest), format!("game-{:016x}.bin", digest_of(&pack)));
        let about = json!({
            "id": settings.id.clone().unwrap_or_else(|| layout.name()),
            "game": { "url": game, "bytes": pack.len() },
            "runtime": { "url": format!("{engine}/runtime.bin"), "bytes": runtime.files["engine/runtime.bin"].len() },
            "stamp": stamp,
        });
        let [title, language, about] =
            [&settings.title, &settings.language, &about.to_string()].map(|text| escape(text));
        let values = [("title", &*title), ("language", &language), ("site", &about), ("engine", &engine)];
        files.insert(PAGE.to_owned(), runtime.fill(PAGE, &values));
        files.insert(game, pack);
        for (name, bytes) in &runtime.files {
            files
                .extend(name.strip_prefix("engine/").map(|name| (format!("{engine}/{name}"), bytes.clone())));
        }
        let mut icons = Vec::new();
        for side in ICON_SIDES {
            let name = format!("icon-{side}.png");
            icons.push(json!({ "src": name, "sizes": format!("{side}x{side}"), "type": "image/png" }));
            files.insert(name, square_icon(config.icon.as_deref().unwrap_or(&runtime.icon), side));
        }
        let manifest = json!({
            "name": settings.title, "lang": settings.language, "icons": icons,
            "start_url": "./", "display": "fullscreen", "background_color": "#000000", "theme_color": "#000000",
            "orientation": Orientation::NAMED[settings.orientation as usize].0,
        });
        files.insert("manifest.json".to_owned(), manifest.to_string().into_bytes());

        let digests = Vec::from_iter(files.values().flat_map(|bytes| digest_of(bytes).to_le_bytes()));
        let (version, names) = (
            format!("{:016x}", digest_of(&digests)),
            Vec::from_iter(files.iter().map(|(name, bytes)| format!("{name}={}", bytes.len()))),
        );
        let worker = runtime.fill("offline.js", &[("version", &version), ("files", &names.join(" "))]);
        files.insert("offline.js".to_owned(), worker);
        files.insert("NOTICES.txt".to_owned(), runtime.files["NOTICES.txt"].clone());
        files.insert(SITE_RECORD.to_owned(), json!(Vec::from_iter(files.keys())).to_string().into_bytes());
        Self { files }
    }

    pub fn bytes(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum()
    }

    /// Only an earlier site is written over. A folder may have dot-files, such as those of git.
    pub fn check_output(output: &Path) -> Result<(), Fault> {
        let ending = output.extension().unwrap_or_default().to_ascii_lowercase();
        if !output.is_dir() && FILE_ENDINGS.iter().any(|known| ending == *known) {
            let shown = output.display();
            return Err(Fault::new(format!("a site cannot be {shown}; name a folder, or a .zip")));
        }
        let is_empty =
            || output.is_dir() && !is_zip(output) && list(output).iter().all(|name| name.starts_with('.'));
        match !output.exists() || is_site(output) || is_empty() {
            true => Ok(()),
            false => Err(Fault::new(format!(
                "{} exists and is no site of `pack --web`, so it is left alone; choose another name",
                output.display()
            ))),
        }
    }

    pub fn write(&self, output: &Path) -> Result<(), Fault> {
        let written = if is_zip(output) { self.write_zip(output) } else { self.write_folder(output) };
        written.map_err(|error| Fault::new(format!("cannot write {}: {error}", output.display())))
    }

    fn write_zip(&self, output: &Path) -> Result<(), Box<dyn Error>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options =
            SimpleFileOptions::default().last_modified_time(DateTime::default()).unix_permissions(0o644);
        for (name, bytes) in &self.files {
            let method =
                if name.ends_with(".bin") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            zip.start_file(name, options.compression_method(method))?;
            zip.write_all(bytes)?;
        }
        Ok(replace_file(output, &[&zip.finish()?.into_inner()], false)?)
    }

    /// The record comes first, so a failed write can be tried again, and the page last, so it never names a file that is
    /// not there. Then the earlier site's files go, and no others.
    fn write_folder(&self, output: &Path) -> Result<(), Box<dyn Error>> {
        let record = fs::read(output.join(SITE_RECORD)).unwrap_or_default();
        let earlier: Vec<String> = serde_json::from_slice(&record).unwrap_or_default();
        let mut files = Vec::from_iter(&self.files);
        files.sort_by_key(|(name, _)| (*name != SITE_RECORD, *name == PAGE));
        files.iter().try_for_each(|(name, bytes)| replace_file(&output.join(name), &[bytes], false))?;
        for name in
            earlier.iter().filter(|name| !self.files.contains_key(*name) && validate_path(name).is_ok())
        {
            _ = fs::remove_file(output.join(name));
            _ = name.split_once('/').map(|(folder, _)| fs::remove_dir(output.join(folder)));
        }
        Ok(())
    }
}

fn is_zip(output: &Path) -> bool {
    output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// For HTML's text and its quoted attributes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A PNG. A small icon is enlarged without blur, as it is likely to be pixel art.
fn square_icon(icon: &RgbaImage, side: u32) -> Vec<u8> {
    let longest = icon.width().max(icon.height());
    let [width, height] = [icon.width(), icon.height()].map(|length| (length * side / longest).max(1));
    let filter = if longest * 2 <= side { FilterType::Nearest } else { FilterType::Triangle };
    let (mut square, mut png) = (RgbaImage::new(side, side), Cursor::new(Vec::new()));
    let [x, y] = [width, height].map(|length| i64::from(side - length) / 2);
    imageops::replace(&mut square, &imageops::resize(icon, width, height, filter), x, y);
    square.write_to(&mut png, ImageFormat::Png).expect("memory can be written to");
    png.into_inner()
}
