//! Prepares a runtime executable to have a game appended to it.

use std::io::Cursor;

use super::Trailer;

/// Packing patches the last byte of this marker to 'y', so that a truncated pack can tell that its game is missing.
static PACK_MARKER: [u8; 48] = *b"Moonstage runtime, pack format 1, holds game:  n";

/// Offsets from the PE signature of a 64-bit Windows executable: the subsystem field, and the certificate table entry,
/// which holds the code signature's offset and length.
const SUBSYSTEM: usize = 92;
const CERTIFICATES: usize = 168;

fn pack_marker() -> &'static [u8; 48] {
    // Prevents constant folding, which would ignore the patched byte and might put a second copy in the binary.
    std::hint::black_box(&PACK_MARKER)
}

pub fn is_marked_as_packed() -> bool {
    pack_marker()[47] == b'y'
}

pub fn prepare(mut runtime: Vec<u8>) -> Result<Vec<u8>, &'static str> {
    if let Some((old, zip_end)) = Trailer::find(&mut Cursor::new(&runtime)) {
        runtime.truncate(zip_end.saturating_sub(old.zip_bytes) as usize);
    }
    remove_signature(&mut runtime);
    let offset =
        runtime.windows(48).position(|window| window[0] == b'M' && window[..47] == pack_marker()[..47]);
    let offset = offset.ok_or("it is not a Moonstage runtime, or is one that reads another pack format")?;
    // A Mach-O file is not patched, because macOS verifies the code signature of each page.
    const MACH_O: [u8; 4] = [0xcf, 0xfa, 0xed, 0xfe];
    if !runtime.starts_with(&MACH_O) {
        runtime[offset + 47] = b'y';
    }
    // The GUI subsystem, so that Windows opens no console window for the game.
    const WINDOWED: u8 = 2;
    if let Some(subsystem) = windows_header(&runtime).and_then(|header| runtime.get_mut(header + SUBSYSTEM)) {
        *subsystem = WINDOWED;
    }
    Ok(runtime)
}

/// Packing invalidates a Windows runtime's signature, and signing tools reject a file that has one in the middle.
fn remove_signature(runtime: &mut Vec<u8>) -> Option<()> {
    let offset = windows_header(runtime)? + CERTIFICATES;
    let entry = runtime.get_mut(offset..offset + 8)?;
    let start = u32::from_le_bytes(*entry.first_chunk()?) as usize;
    entry.fill(0);
    (start > offset).then(|| runtime.truncate(start))
}

fn windows_header(runtime: &[u8]) -> Option<usize> {
    let header = u32::from_le_bytes(*runtime.strip_prefix(b"MZ")?.get(58..)?.first_chunk()?) as usize;
    runtime.get(header..)?.starts_with(b"PE\0\0").then_some(header)
}
