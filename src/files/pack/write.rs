//! `moonstage pack`. The output is reproducible: entries are sorted, and have a fixed timestamp and no owner.

use std::error::Error;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::{FORMAT_VERSION, LIMITS, NAME_ENTRY, Pack, Trailer, runtime};
use crate::files::{Layout, read_regular_file, validate_path};

pub const ARCHIVE_EXTENSION: &str = "moonstage";
/// The licence notices of everything that is linked into the runtime.
pub const NOTICES: &str = include_str!("../../../NOTICES.txt");
pub(super) const NOTICES_ENTRY: &str = ".notices.txt";
/// The list of files that marks a folder or a zip as the work of `pack --web`.
pub const SITE_RECORD: &str = "moonstage-site.json";

const COMPRESSED_ALREADY: [&str; 9] = ["png", "jpg", "jpeg", "webp", "gif", "ogg", "mp3", "flac", "zip"];

pub(super) fn is_notice(path: &str) -> bool {
    let starts = ["LICENSE", "LICENCE", "COPYING", "CREDITS"];
    !path.contains('/') && starts.iter().any(|start| path.to_uppercase().starts_with(start))
}

pub fn is_site(path: &Path) -> bool {
    let open = || ZipArchive::new(fs::File::open(path).ok()?).ok();
    let is_zip = path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
    path.join(SITE_RECORD).is_file()
        || is_zip && open().is_some_and(|zip| zip.index_for_name(SITE_RECORD).is_some())
}

pub struct Packer<'a> {
    layout: &'a Layout,
    pub paths: Vec<String>,
    pub bytes: u64,
}

impl<'a> Packer<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self, String> {
        let mut paths = layout.all_files()?;
        let is_of_tests = |path: &str| {
            path.starts_with("tests/") || path.starts_with("mods/") && path.split('/').nth(2) == Some("tests")
        };
        // A flat game's folder may contain an earlier pack.
        let sites =
            Vec::from_iter(paths.iter().filter_map(|path| path.strip_suffix(SITE_RECORD)).map(str::to_owned));
        paths.retain(|path| {
            let (on_disk, is_in_site) =
                (layout.root.join(path), sites.iter().any(|site| path.starts_with(site)));
            !is_of_tests(path) && !is_in_site && !Pack::is_at(&on_disk) && !is_site(&on_disk)
        });
        paths.extend(
            crate::files::list(&layout.root)
                .into_iter()
                .filter(|name| is_notice(name) && layout.root.join(name).is_file()),
        );
        paths.sort();
        paths.dedup();
        let bytes = paths
            .iter()
            .filter_map(|path| layout.root.join(path).metadata().ok())
            .map(|file| file.len())
            .sum();
        if paths.len() + 2 > LIMITS.entries || bytes + (1 << 20) > LIMITS.bytes {
            let (size, limit) = (bytes >> 20, LIMITS.bytes >> 20);
            return Err(format!(
                "the game has {} files of {size} MB, and a pack holds {} of {limit} MB",
                paths.len(),
                LIMITS.entries
            ));
        }
        Ok(Self { layout, paths, bytes })
    }

    /// Writes the pack, as a plain archive if `runtime` is `None`. `progress` is called with each file's size.
    pub fn write(&self, output: &Path, runtime: Option<&Path>, progress: impl Fn(u64)) -> Result<(), String> {
        if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            let shown = output.display();
            return Err(format!(
                "{shown} is a folder, so it is left alone; name a file, or add --web for a site"
            ));
        }
        if output.exists() && !Pack::is_at(output) {
            return Err(format!(
                "{} exists and is no pack, so it is left alone; choose another name",
                output.display()
            ));
        }
        let prepare = |path: &Path| {
            let bytes =
                read_regular_file(path).map_err(|error| error.explain(&path.display().to_string()))?;
            runtime::prepare(bytes)
                .map_err(|problem| format!("cannot pack onto {}: {problem}", path.display()))
        };
        let program = runtime.map(prepare).transpose()?.unwrap_or_default();
        let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
        match (program.starts_with(b"MZ"), extension == "exe" || extension == "zip") {
            (true, _) if extension != "exe" => {
                return Err("a Windows program's name must end in .exe".to_owned());
            }
            (false, true) => {
                return Err(format!(
                    "{} would not be what its name says. For Windows, add --runtime moonstage.exe; for a browser, add --web; for an archive, end the name in .{ARCHIVE_EXTENSION}",
                    output.display()
                ));
            }
            _ => {}
        }
        replace_file(output, &[&program, &self.archive(progress)?], runtime.is_some())
            .map_err(|error| format!("cannot write {}: {error}", output.display()))
    }

    /// The pack without a runtime.
    pub fn archive(&self, progress: impl Fn(u64)) -> Result<Vec<u8>, String> {
        let mut zip = self.zip(progress).map_err(|error| error.to_string())?;
        let trailer =
            Trailer { zip_bytes: zip.len() as u64, checksum: crc32fast::hash(&zip), version: FORMAT_VERSION };
        zip.extend(trailer.to_bytes());
        Ok(zip)
    }

    fn zip(&self, progress: impl Fn(u64)) -> Result<Vec<u8>, Box<dyn Error>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |path: &str, bytes: &[u8]| {
            let is_stored =
                path.rsplit_once('.').is_some_and(|(_, extension)| COMPRESSED_ALREADY.contains(&extension));
            let method = if is_stored { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options = SimpleFileOptions::default()
                .last_modified_time(DateTime::default())
                .system(zip::System::Unix);
            zip.start_file(path, options.compression_method(method).unix_permissions(0o644))?;
            zip.write_all(bytes).map_err(zip::result::ZipError::from)
        };
        add(NAME_ENTRY, self.layout.name().as_bytes())?;
        add(NOTICES_ENTRY, NOTICES.as_bytes())?;
        for path in &self.paths {
            let read = validate_path(path).and_then(|()| read_regular_file(&self.layout.root.join(path)));
            let bytes = read.map_err(|error| error.explain(path))?;
            add(path, &bytes)?;
            progress(bytes.len() as u64);
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// Writes a temporary file and renames it over `output`, so that a failure leaves the old file intact.
pub fn replace_file(output: &Path, parts: &[&[u8]], is_program: bool) -> std::io::Result<()> {
    fs::create_dir_all(output.parent().unwrap_or(output))?;
    let mut name = std::ffi::OsString::from(".");
    name.extend([output.file_name().unwrap_or_default(), format!(".{:08x}", fastrand::u32(..)).as_ref()]);
    let (temp_path, mut options): (PathBuf, _) = (output.with_file_name(name), fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_program { 0o777 } else { 0o666 });
    #[cfg(not(unix))]
    let _ = is_program;
    let written = options.write(true).create_new(true).open(&temp_path);
    let written = written.and_then(|mut file| parts.iter().try_for_each(|part| file.write_all(part)));
    written.and_then(|()| fs::rename(&temp_path, output)).inspect_err(|_| _ = fs::remove_file(&temp_path))
}
