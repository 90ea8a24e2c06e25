//! The cells that scripts have changed on one tilemap, and their form as bytes for reloads, checksums and saves.
//!
//! ```text
//! changes = layer...
//! layer   = key_length key chunk_count chunk...
//! chunk   = x y (run_length cell)...
//! ```
//!
//! A run's length has 16 bits and all else 32, little-endian. Equal changes give equal bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::IVec2;

use super::cells::{CHUNK_CELLS, CellArea, Cells, Chunk};
use super::{MAX_CELLS, TILE_ID};

/// A cell that a script has cleared, since 0 means unchanged.
pub const EMPTIED: u32 = !TILE_ID;
const MAX_CHUNK_COORDINATE: u32 = 1 << 18;

/// By the key of the layer.
#[derive(Clone, Default)]
pub struct Changes(pub BTreeMap<String, Cells>);

impl Changes {
    pub fn layer_mut(&mut self, key: &str) -> &mut Cells {
        if !self.0.contains_key(key) {
            self.0.insert(key.to_owned(), Cells::default());
        }
        self.0.get_mut(key).expect("it has just been added")
    }

    pub fn has_room_for(&self, area: CellArea, key: &str) -> bool {
        let own = self.0.get(key);
        let added = area.chunks().filter(|chunk| own.is_none_or(|own| !own.chunks.contains_key(chunk)));
        (self.0.values().map(|cells| cells.chunks.len()).sum::<usize>() + added.count()) * CHUNK_CELLS
            <= MAX_CELLS
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (key, cells) in &self.0 {
            let mut chunks =
                Vec::from_iter(cells.chunks.iter().filter(|(_, chunk)| chunk.iter().any(|cell| *cell != 0)));
            if chunks.is_empty() {
                continue;
            }
            chunks.sort_unstable_by_key(|(place, _)| (place.y, place.x));
            bytes.extend((key.len() as u32).to_le_bytes().into_iter().chain(key.bytes()));
            bytes.extend((chunks.len() as u32).to_le_bytes());
            for (place, chunk) in chunks {
                bytes.extend(place.to_array().map(i32::to_le_bytes).as_flattened());
                for run in chunk.chunk_by(|a, b| a == b) {
                    bytes.extend((run.len() as u16).to_le_bytes());
                    bytes.extend(run[0].to_le_bytes());
                }
            }
        }
        bytes
    }

    /// `None` if the bytes are damaged.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        let (mut changes, mut room, bytes) = (Self::default(), MAX_CELLS / CHUNK_CELLS, &mut bytes);
        while !bytes.is_empty() {
            let length = u32::from_le_bytes(take(bytes)?) as usize;
            let cells = changes.layer_mut(str::from_utf8(bytes.split_off(..length)?).ok()?);
            for _ in 0..u32::from_le_bytes(take(bytes)?) {
                let place = [take(bytes)?, take(bytes)?].map(i32::from_le_bytes);
                room = room.checked_sub(1)?;
                if place.iter().any(|side| side.unsigned_abs() > MAX_CHUNK_COORDINATE) {
                    return None;
                }
                let (mut chunk, mut filled) = ([0; CHUNK_CELLS], 0);
                while filled < CHUNK_CELLS {
                    let length = usize::from(u16::from_le_bytes(take(bytes)?));
                    chunk.get_mut(filled..filled + length)?.fill(u32::from_le_bytes(take(bytes)?));
                    filled += length;
                }
                replace_cells(cells, place.into(), &[0; CHUNK_CELLS], &chunk);
            }
        }
        Some(changes)
    }

    /// The bytes, deflated and in Base64.
    pub fn to_text(&self) -> String {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        let packed = encoder.write_all(&self.to_bytes()).and_then(|()| encoder.finish());
        BASE64_STANDARD.encode(packed.expect("a vector takes every write"))
    }

    pub fn from_text(text: &[u8]) -> Option<Self> {
        let (packed, mut bytes) = (BASE64_STANDARD.decode(text).ok()?, Vec::new());
        flate2::read::ZlibDecoder::new(&packed[..])
            .take(7 * MAX_CELLS as u64)
            .read_to_end(&mut bytes)
            .ok()?;
        Self::from_bytes(&bytes)
    }

    /// The chunks of a layer in which two sets of changes differ, in a fixed order.
    pub fn differing_chunks(&self, other: &Self, key: &str) -> Vec<IVec2> {
        let sides = [self, other].map(|side| side.0.get(key));
        let all = BTreeSet::from_iter(
            sides.iter().flatten().flat_map(|cells| cells.chunks()).map(|place| place.to_array()),
        );
        let differs = |place: &IVec2| {
            let [own, other] = sides.map(|cells| cells?.chunks.get(place));
            own != other
        };
        all.into_iter().map(IVec2::from).filter(differs).collect()
    }

    /// A three-way merge: takes from `new` each cell at which it differs from `old`.
    pub fn merge(&mut self, old: &Self, new: &Self) {
        for (key, place) in [old, new]
            .into_iter()
            .flat_map(|side| &side.0)
            .flat_map(|(key, cells)| cells.chunks().map(move |place| (key, place)))
        {
            let [before, after] = [old, new].map(|side| {
                side.0
                    .get(key)
                    .and_then(|cells| cells.chunks.get(&place))
                    .map_or(&[0; CHUNK_CELLS], |chunk| &**chunk)
            });
            if before != after {
                replace_cells(self.layer_mut(key), place, before, after);
            }
        }
    }
}

fn replace_cells(cells: &mut Cells, place: IVec2, before: &Chunk, after: &Chunk) {
    let (chunk, mut bounds) = (cells.chunk_mut(place), [IVec2::MAX, IVec2::MIN]);
    for (index, at) in CellArea::of_chunk(place).places().enumerate() {
        if before[index] != after[index] {
            (chunk[index], bounds) = (after[index], [bounds[0].min(at), bounds[1].max(at)]);
        }
    }
    if bounds[0] != IVec2::MAX {
        cells.cover(CellArea::between(bounds));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scribble(changes: &mut Changes, random: &mut fastrand::Rng) {
        for _ in 0..random.usize(..6) {
            let mut pair =
                |range: std::ops::Range<i32>| IVec2::new(random.i32(range.clone()), random.i32(range));
            let (area, cell) = (CellArea { corner: pair(-40..40), size: pair(0..40) }, random.u32(1..4));
            changes.layer_mut(["a", "b"][random.usize(..2)]).write(area, |_| cell);
        }
    }

    #[test]
    fn changes_survive_as_text_and_merge_cell_by_cell() {
        let (mut random, area) =
            (fastrand::Rng::with_seed(6), CellArea { corner: IVec2::splat(-40), size: IVec2::splat(120) });
        for _ in 0..100 {
            let mut old = Changes::default();
            scribble(&mut old, &mut random);
            let (mut live, mut new) = (old.clone(), Changes::default());
            scribble(&mut live, &mut random);
            scribble(&mut new, &mut random);
            let mut merged = Changes::from_text(live.to_text().as_bytes()).unwrap();
            assert_eq!(merged.to_bytes(), live.to_bytes());
            merged.merge(&old, &new);
            for key in ["a", "b"] {
                let [old, live, new, merged] = [&old, &live, &new, &merged].map(|side| {
                    let mut cells = vec![0; area.count()];
                    side.0.get(key).inspect(|layer| layer.read(area, &mut cells));
                    cells
                });
                assert!(
                    (0..area.count())
                        .all(|at| merged[at] == if old[at] == new[at] { live[at] } else { new[at] })
                );
            }
            let bytes = live.to_bytes();
            assert!(bytes.is_empty() || Changes::from_bytes(&bytes[..bytes.len() - 1]).is_none());
        }
    }
}
