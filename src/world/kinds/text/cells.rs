//! Where each character of a text lies, for a caret and for laying out rich text.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// The stretch of a row that some characters take up.
#[derive(Clone)]
pub struct Cell {
    pub bytes: Range<usize>,
    pub across: Range<f32>,
    pub row: usize,
    pub is_rtl: bool,
}

#[derive(Clone)]
pub struct Row {
    /// The byte offset of its first character.
    pub start: usize,
    pub across: Range<f32>,
    /// From the top of the text.
    pub baseline: f32,
    /// The direction of its paragraph.
    pub is_rtl: bool,
}

#[derive(Clone, Default)]
pub struct Geometry {
    /// As the shaper gives them: one for each glyph, in any order.
    pub clusters: Vec<Cell>,
    pub rows: Vec<Row>,
}

impl Geometry {
    /// One cell for each grapheme, in the string's order. A ligature is shared out evenly. What has no glyph, such as a
    /// line feed, gets an empty cell at the end of its row.
    pub fn cells(mut self, text: &str) -> Vec<Cell> {
        self.clusters.sort_by_key(|cluster| cluster.bytes.start);
        let mut clusters = self.clusters.into_iter().peekable();
        let graphemes =
            Vec::from_iter(text.grapheme_indices(true).map(|(start, it)| start..start + it.len()));
        let mut cells = Vec::with_capacity(graphemes.len());
        while let Some(first) = graphemes.get(cells.len()) {
            let rest = &graphemes[cells.len()..];
            let mut count = 1;
            let mut whole: Option<Cell> = None;
            while let Some(cluster) = clusters.next_if(|cluster| cluster.bytes.start < rest[count - 1].end) {
                count = count.max(rest.partition_point(|grapheme| grapheme.start < cluster.bytes.end));
                let across = &mut whole.get_or_insert(cluster.clone()).across;
                *across = across.start.min(cluster.across.start)..across.end.max(cluster.across.end);
            }
            let whole = whole.unwrap_or_else(|| {
                let row = self.rows.partition_point(|row| row.start <= first.start).saturating_sub(1);
                let (across, is_rtl) =
                    self.rows.get(row).map_or((0.0..0.0, false), |it| (it.across.clone(), it.is_rtl));
                let end = if is_rtl { across.start } else { across.end };
                Cell { bytes: first.clone(), across: end..end, row, is_rtl }
            });
            let share = (whole.across.end - whole.across.start) / count as f32;
            cells.extend(rest[..count].iter().enumerate().map(|(index, bytes)| {
                let left =
                    whole.across.start + share * if whole.is_rtl { count - 1 - index } else { index } as f32;
                Cell { bytes: bytes.clone(), across: left..left + share, ..whole }
            }));
        }
        cells
    }
}
