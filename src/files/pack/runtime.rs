//! Readies a runtime's executable to have a game after it.

use std::io::Cursor;

use super::Trailer;

/// Packing finds this in a runtime and changes its last letter, so that a file that has lost its end knows it.
static MARK: [u8; 48] = *b"Moonstage runtime, pack format 1, holds game:  n";

/// Places in the header of a 64-bit Windows program. The second has its signature's offset and length.
const SUBSYSTEM: usize = 92;
const CERTIFICATES: usize = 168;

fn mark() -> &'static [u8; 48] {
    // Or the compiler would answer from the source, and might keep a second copy.
    std::hint::black_box(&MARK)
}

pub fn should_hold_a_game() -> bool {
    mark()[47] == b'y'
}

pub fn prepare(mut runtime: Vec<u8>) -> Result<Vec<u8>, &'static str> {
    if let Some((old, zip_end)) = Trailer::find(&mut Cursor::new(&runtime)) {
        runtime.truncate(zip_end.saturating_sub(old.zip_bytes) as usize);
    }
    remove_signature(&mut runtime);
    let place = runtime.windows(48).position(|window| window[0] == b'M' && window[..47] == mark()[..47]);
    let place = place.ok_or("it is not a Moonstage runtime, or is one that reads another pack format")?;
    // macOS checks a signature of each page.
    const MACH_O: [u8; 4] = [0xcf, 0xfa, 0xed, 0xfe];
    if !runtime.starts_with(&MACH_O) {
        runtime[place + 47] = b'y';
    }
    // Windows then opens no console beside the game.
    const WINDOWED: u8 = 2;
    if let Some(subsystem) = windows_header(&runtime).and_then(|header| runtime.get_mut(header + SUBSYSTEM)) {
        *subsystem = WINDOWED;
    }
    Ok(runtime)
}

/// Packing breaks a Windows runtime's own signature, and tools refuse to sign a file with one in its middle.
fn remove_signature(runtime: &mut Vec<u8>) -> Option<()> {
    let place = windows_header(runtime)? + CERTIFICATES;
    let entry = runtime.get_mut(place..place + 8)?;
    let start = u32::from_le_bytes(*entry.first_chunk()?) as usize;
    entry.fill(0);
    (start > place).then(|| runtime.truncate(start))
}

fn windows_header(runtime: &[u8]) -> Option<usize> {
    let header = u32::from_le_bytes(*runtime.strip_prefix(b"MZ")?.get(58..)?.first_chunk()?) as usize;
    runtime.get(header..)?.starts_with(b"PE\0\0").then_some(header)
}
