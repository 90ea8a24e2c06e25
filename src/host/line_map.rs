//! Follows lines from one version of a text to another.

use std::path::Path;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::files::decode_text;

/// In a longer stretch of changed lines, a line is not searched for, and keeps its place.
const MAX_SEARCHED_LINES: usize = 50;

pub struct LineMap<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    changes: Vec<DiffOp>,
}

/// Splits as Lua does, for which a lone CR ends a line too.
fn lines_of(text: &str) -> Vec<&str> {
    text.lines().flat_map(|line| line.split('\r')).map(str::trim).collect()
}

impl<'a> LineMap<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Self {
        let (old, new) = (lines_of(old), lines_of(new));
        Self { changes: capture_diff_slices(Algorithm::Myers, &old, &new), old, new }
    }

    /// Where a line is in the new text, even if it was edited. `None` if it was deleted. Lines count from 1.
    pub fn follow(&self, line: u32) -> Option<u32> {
        let index = (line as usize).checked_sub(1)?;
        let change = self.changes.iter().find(|change| change.old_range().contains(&index))?;
        let (from, to) = (change.old_range(), change.new_range());
        let in_place = (to.start + index - from.start).min(to.end.checked_sub(1)?);
        let likeness = |other: &usize| {
            let percent = (100.0 * strsim::sorensen_dice(self.old[index], self.new[*other])) as u32;
            (percent, *other == in_place)
        };
        let found = match from.len() == to.len() || to.len() > MAX_SEARCHED_LINES {
            true => in_place,
            false => to.max_by_key(likeness)?,
        };
        Some(found as u32 + 1)
    }

    /// Like `follow`, for a line that has not changed.
    pub fn follow_unchanged(&self, line: u32) -> Option<u32> {
        self.follow(line).filter(|new| self.old[line as usize - 1] == self.new[*new as usize - 1])
    }
}

/// A script's text, as the engine would read it.
pub fn read_script(file: &Path) -> Option<String> {
    let bytes = std::fs::read(file.is_file().then_some(file)?).ok()?;
    Some(decode_text(&bytes).unwrap_or_else(|error| error.lossy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_line_is_followed_past_new_ones() {
        let map = LineMap::new("a()\nspeed = 10\nb()\nc()\n", "a()\r\n-- faster\r\nspeed = 20\r\nc()\r\n");
        assert_eq!([1, 4, 5].map(|line| map.follow(line)), [Some(1), Some(4), None]);
        let map = LineMap::new("a()\nspeed = 10\nb()\n", "a()\n-- faster\nspeed = 20\nb()\n");
        assert_eq!((map.follow(2), map.follow_unchanged(2)), (Some(3), None));
        assert_eq!(LineMap::new("a()\nb()\nc()\n", "a()\nc()\n").follow(2), None);
    }

    #[test]
    fn every_line_is_found_after_any_insertions() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let old = Vec::from_iter((0..random.usize(1..30)).map(|index| format!("call_{index}()")));
            let mut new = old.clone();
            (0..random.usize(..10)).for_each(|_| new.insert(random.usize(..=new.len()), "-- note".into()));
            let (old_text, new_text) = (old.join("\n"), new.join("\n"));
            let map = LineMap::new(&old_text, &new_text);
            for (line, text) in (1..).zip(&old) {
                assert_eq!(&new[map.follow(line).unwrap() as usize - 1], text);
            }
        }
    }
}
