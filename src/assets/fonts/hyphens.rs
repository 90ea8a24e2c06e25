//! Soft hyphens. The shaper breaks lines at them, but neither shows a hyphen there nor leaves room for one.

use cosmic_text::{Buffer, LayoutRun};

pub const SOFT_HYPHEN: &str = "\u{ad}";
/// As long and as invisible, but no place to break.
const JOINER: &str = "\u{34f}";
/// How often a text is wrapped again. A hyphen may stick out after that.
const MOST_TRIES: usize = 12;

/// Each line, with where its paragraph begins in the text, and where the soft hyphen is that it was broken at.
pub fn lines(buffer: &Buffer) -> impl Iterator<Item = (LayoutRun<'_>, usize, Option<usize>)> {
    let (mut paragraph, mut start) = (0, 0);
    buffer.layout_runs().map(move |line| {
        for passed in &buffer.lines[std::mem::replace(&mut paragraph, line.line_i)..line.line_i] {
            start += passed.text().len() + passed.ending().as_str().len();
        }
        let end = line.glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
        let is_broken = line.text.split_at_checked(end).is_some_and(|(head, rest)| {
            head.ends_with(SOFT_HYPHEN) && rest.starts_with(|next: char| !next.is_whitespace())
        });
        (line, start, is_broken.then(|| start + end - SOFT_HYPHEN.len()))
    })
}

/// The text without those soft hyphens at which a line would be longer than `room`. `wrap` fills the buffer.
pub fn that_fit(
    text: &str,
    room: f32,
    buffer: &mut Buffer,
    mut wrap: impl FnMut(&mut Buffer, &str),
) -> String {
    let mut text = text.to_owned();
    for _ in 0..MOST_TRIES {
        wrap(buffer, &text);
        // A line that changes moves the rest of its paragraph, so only the first of each is sure not to fit.
        let mut misfits: Vec<_> = lines(buffer)
            .filter_map(|(line, start, hyphen)| Some((start, hyphen.filter(|_| line.line_w > room)?)))
            .collect();
        if misfits.len() < MOST_TRIES / 2 {
            misfits.dedup_by_key(|(start, _)| *start);
        }
        if misfits.is_empty() {
            break;
        }
        misfits.into_iter().for_each(|(_, place)| text.replace_range(place..place + JOINER.len(), JOINER));
    }
    text
}
