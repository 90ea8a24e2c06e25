//! A packed game: an optional runtime executable, a zip, a trailer and an optional code signature, in that order.
//! docs/shipping.md describes the format.

mod runtime;
mod write;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub use write::{ARCHIVE_EXTENSION, NOTICES, Packer, SITE_RECORD, is_site, replace_file};

use super::ReadError;
use super::archive::{Archive, Limits};

const MAGIC: &[u8; 16] = b"moonstage-pack\r\n";
const FORMAT_VERSION: u32 = 1;
const TRAILER_BYTES: u64 = 32;
/// The signature and the length of a zip's end-of-central-directory record.
const ZIP_END: (&[u8], usize) = (b"PK\x05\x06", 22);
/// The whole pack is held in memory.
const LIMITS: Limits = Limits { entries: 200_000, bytes: 2 << 30 };
/// The entry that holds the name of the game's folder. No game file can clash with it, as dot-files are not packed.
const NAME_ENTRY: &str = ".name";

struct Trailer {
    zip_bytes: u64,
    checksum: u32,
    version: u32,
}

impl Trailer {
    fn to_bytes(&self) -> Vec<u8> {
        [&self.zip_bytes.to_le_bytes()[..], &self.checksum.to_le_bytes(), &self.version.to_le_bytes(), MAGIC]
            .concat()
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let number = |at: usize| bytes[at..].first_chunk().copied().map(u32::from_le_bytes);
        let zip_bytes = u64::from_le_bytes(*bytes.first_chunk()?);
        Some(Self { zip_bytes, checksum: number(8)?, version: number(12)? })
    }

    /// Searches backwards for the trailer, and returns it with its offset. A code signature may follow it in the file.
    fn find(file: &mut (impl Read + Seek)) -> Option<(Self, u64)> {
        let length = file.seek(SeekFrom::End(0)).ok()?;
        // A signature may hold a hash of each page, so the searched range grows with the file.
        let (start, mut tail) = (length.saturating_sub((1 << 20) + length / 64), Vec::new());
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut tail)).ok()?;
        let ends = memchr::memmem::rfind_iter(&tail, MAGIC).map(|offset| offset + MAGIC.len());
        // Every runtime also has the magic among its constants, but there it does not follow a zip.
        let follows_zip = |offset: usize| {
            offset.checked_sub(ZIP_END.1).is_some_and(|record| tail[record..].starts_with(ZIP_END.0))
        };
        let offset = ends
            .filter_map(|end| end.checked_sub(TRAILER_BYTES as usize))
            .find(|&offset| offset + TRAILER_BYTES as usize == tail.len() || follows_zip(offset))?;
        Some((Self::parse(&tail[offset..])?, start + offset as u64))
    }
}

fn has_trailer(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|mut file| Trailer::find(&mut file).is_some())
}

#[derive(Clone)]
pub struct Pack {
    /// The name of the folder that was packed.
    pub name: String,
    pub file: PathBuf,
    /// The archive, or why it is unusable. The error is deferred until a read, so that a window can show it.
    pub contents: Result<Archive, String>,
}

impl Pack {
    pub(super) fn is_at(path: &Path) -> bool {
        has_trailer(path)
            || path.is_file() && path.extension().is_some_and(|found| found == ARCHIVE_EXTENSION)
    }

    /// The path of the running executable, if it contains a game or is marked as containing one.
    pub(super) fn embedding_executable() -> Option<PathBuf> {
        std::env::current_exe().ok().filter(|path| runtime::is_marked_as_packed() || has_trailer(path))
    }

    pub(super) fn open(path: &Path) -> Self {
        let contents = read(path).map_err(|problem| format!("{} {problem}", path.display()));
        let name =
            contents.as_ref().ok().and_then(|archive| String::from_utf8(archive.read(NAME_ENTRY).ok()?).ok());
        let name = name.filter(|name| !name.contains(['/', '\\', ':']) && !name.trim_matches('.').is_empty());
        Self {
            name: name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned()),
            file: path.to_owned(),
            contents,
        }
    }

    pub(super) fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.contents.as_ref().map_err(|problem| ReadError::Refused(problem.clone()))?.read(path)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.contents.iter().flat_map(Archive::paths)
    }

    /// The game's own licence files, and then those of the runtime that packed it.
    pub fn notices(&self) -> Result<String, String> {
        let paths = self.paths().filter(|path| write::is_notice(path)).chain([write::NOTICES_ENTRY]);
        let read = |path| self.read(path).map_err(|error| error.explain(path));
        let texts = paths.map(|path| read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
        texts.collect::<Result<Vec<_>, _>>().map(|texts| texts.join("\n\n"))
    }
}

fn read(path: &Path) -> Result<Archive, String> {
    let damaged = |how: &str| format!("is damaged: {how}. Download or copy it again");
    let unreadable = |error| format!("cannot be read: {error}");
    let mut file = File::open(path).map_err(unreadable)?;
    let (trailer, zip_end) = Trailer::find(&mut file).ok_or_else(|| damaged("its end is missing"))?;
    if trailer.version != FORMAT_VERSION {
        return Err(format!(
            "has pack format {}, and this release reads only {FORMAT_VERSION}. It is damaged, or needs a newer Moonstage",
            trailer.version
        ));
    }
    if trailer.zip_bytes > LIMITS.bytes * 2
        || zip_end
            .checked_sub(trailer.zip_bytes)
            .is_none_or(|start| file.seek(SeekFrom::Start(start)).is_err())
    {
        return Err(damaged("a part of it is missing"));
    }
    let mut zip = vec![0; trailer.zip_bytes as usize];
    file.read_exact(&mut zip).map_err(unreadable)?;
    if crc32fast::hash(&zip) != trailer.checksum {
        return Err(damaged("its checksum does not match"));
    }
    Archive::open(zip, LIMITS).map_err(|problem| damaged(&problem))
}
