//! Soft hyphens. The shaper breaks lines at them, but neither shows a hyphen there nor leaves room for one.
//!
//! So the text is wrapped repeatedly. Each round disables the soft hyphens at which a visible hyphen would not fit.

use cosmic_text::{Buffer, LayoutRun};

pub const SOFT_HYPHEN: &str = "\u{ad}";
/// Replaces a disabled soft hyphen: also invisible and two bytes long, but not a break opportunity.
const JOINER: &str = "\u{34f}";
/// The limit on rounds of wrapping. After that, a hyphen may overflow the width.
const MAX_ROUNDS: usize = 12;

/// Each line, with the byte offsets in the text of its paragraph and of the soft hyphen that it broke at, if any.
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

/// Disables the soft hyphens that end a line wider than `room`, and returns the text. `wrap` lays it out in the buffer.
pub fn disable_overflowing(
    text: &str,
    room: f32,
    buffer: &mut Buffer,
    mut wrap: impl FnMut(&mut Buffer, &str),
) -> String {
    let mut text = text.to_owned();
    for _ in 0..MAX_ROUNDS {
        wrap(buffer, &text);
        // Changing a line reflows the rest of its paragraph, so only the first overflow in each is certain. If there
        // are many, all are disabled at once, to stay within the limit on rounds.
        let mut misfits: Vec<_> = lines(buffer)
            .filter_map(|(line, start, hyphen)| Some((start, hyphen.filter(|_| line.line_w > room)?)))
            .collect();
        if misfits.len() < MAX_ROUNDS / 2 {
            misfits.dedup_by_key(|(start, _)| *start);
        }
        if misfits.is_empty() {
            break;
        }
        misfits.into_iter().for_each(|(_, place)| text.replace_range(place..place + JOINER.len(), JOINER));
    }
    text
}
