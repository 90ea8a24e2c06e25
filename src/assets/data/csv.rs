//! CSV as spreadsheets save it. The separator and the decimal mark are inferred from the whole file, and a file that
//! could be read in two ways is refused.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};
use serde::Deserialize;

use super::DataError;
use super::numerals::DecimalMark::{self, Comma, Point};
use super::numerals::read_number;

/// A tie goes to the earlier one, since a comma is the likeliest to be in the values.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const ROWS_TO_INFER_FROM: usize = 200;
/// Follows the text, and ends up inside a cell if a quote is not closed. No text file has it.
const END: &str = "\0";

#[derive(Default, Deserialize)]
pub struct CsvOptions {
    separator: Option<char>,
    decimal: Option<DecimalMark>,
    /// The columns that are never converted.
    #[serde(default)]
    text: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Cell {
    Empty,
    Boolean(bool),
    Number(f64),
    Text(String),
}

#[derive(Debug, PartialEq)]
pub struct Records {
    pub names: Vec<String>,
    /// A row may be shorter than `names`.
    pub rows: Vec<Vec<Cell>>,
}

struct Row {
    line: usize,
    /// Without the empty ones at the end.
    cells: Vec<String>,
    /// Counting those.
    width: usize,
    /// A space follows a separator, as in a sentence.
    is_like_prose: bool,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The rows that are not empty. `text` ends in `END`.
fn rows_of(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut start, mut line) = (StringRecord::new(), 0, 1);
    let rows = std::iter::from_fn(move || {
        reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
        let end = reader.position().byte() as usize;
        let (raw, first_line) = (&text[start..end], line);
        (start, line) = (end, line + raw.matches('\n').count());
        // Spaces count only inside quotes, and the reader does not say which cells had those.
        let trimmed = |cell: &str| {
            let is_quoted = || raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
            if cell.trim().len() < cell.len() && !is_quoted() { cell.trim() } else { cell }.to_owned()
        };
        let mut cells = Vec::from_iter(record.iter().map(trimmed));
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let skipped_lines = raw.len() - raw.trim_start_matches('\n').len();
        let is_like_prose = record.iter().skip(1).any(|cell| cell.starts_with(' '));
        Some(Row { line: first_line + skipped_lines, cells, width: record.len(), is_like_prose })
    });
    rows.filter(|row| !row.cells.is_empty())
}

/// The separator that gives the most rows the same width.
fn infer_separator(text: &str) -> u8 {
    let agreement = |separator: &u8| {
        let mut counts = HashMap::new();
        for row in rows_of(text, *separator).take(ROWS_TO_INFER_FROM).filter(|row| row.width > 1) {
            *counts.entry(row.width).or_insert(0) += 1;
        }
        counts.into_values().max().unwrap_or(0)
    };
    SEPARATORS.into_iter().rev().max_by_key(agreement).filter(|best| agreement(best) > 0).unwrap_or(b',')
}

/// Takes the header from the rows, and any title above it.
fn take_header(rows: &mut Vec<Row>) -> Result<Row, DataError> {
    let first_wide = rows.iter().position(|row| row.filled() > 1).unwrap_or(0);
    let may_be_one_column = first_wide > 0 && rows[0].width == 1;
    let header = rows.drain(..=first_wide).next_back().expect("the range is not empty");
    let is_number = |cell: &String| [Point, Comma].iter().any(|&mark| read_number(cell, mark).is_some());
    let is_unlike_table = || header.is_like_prose || rows.is_empty() || rows.iter().any(|row| row.width == 1);
    if first_wide > 0 && header.cells.iter().any(is_number) || may_be_one_column && is_unlike_table() {
        return Err(DataError::at(
            header.line,
            "this may be the header, under a title, or a row of data. Delete any title and name every column, or if \
             the file has one column, give the option separator = \"\\t\"",
        ));
    }
    let mut columns = HashMap::new();
    for (column, name) in header.cells.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        if let Some(other) = columns.insert(name, column) {
            let problem =
                format!("columns {} and {} are both named {name:?}; rename one", other + 1, column + 1);
            return Err(DataError::at(header.line, problem));
        }
    }
    for row in rows {
        let is_unnamed = |(column, cell): &(usize, &String)| {
            !cell.is_empty() && header.cells.get(*column).is_none_or(String::is_empty)
        };
        if let Some((column, cell)) = row.cells.iter().enumerate().find(is_unnamed) {
            let problem = format!(
                "{cell:?} is in column {}, which has no name in the header on line {}. Name the column, put quotes \
                 around a value that has the separator in it, or delete that line if it is a title",
                column + 1,
                header.line
            );
            return Err(DataError::at(row.line, problem));
        } else if row.cells == header.cells {
            return Err(DataError::at(
                row.line,
                format!("this repeats the header on line {}; delete it", header.line),
            ));
        }
    }
    Ok(header)
}

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Booleans,
    Numbers,
    Mixed,
    /// By the caller's wish.
    Text,
}

fn read_boolean(cell: &str) -> Option<bool> {
    [false, true].into_iter().find(|value| cell.eq_ignore_ascii_case(if *value { "true" } else { "false" }))
}

/// What each column has, and the decimal marks that some number can be read only with.
fn survey(header: &Row, rows: &[Row], options: &CsvOptions) -> (Vec<Contents>, [bool; 2]) {
    #[derive(Clone, Default)]
    struct Seen {
        has_non_boolean: bool,
        has_non_number: bool,
        marks: [bool; 2],
    }
    let mut columns = vec![Seen::default(); header.cells.len()];
    for row in rows {
        for (cell, seen) in row.cells.iter().zip(&mut columns).filter(|(cell, _)| !cell.is_empty()) {
            let [point, comma] = [Point, Comma].map(|mark| read_number(cell, mark).is_some());
            seen.has_non_boolean |= read_boolean(cell).is_none();
            seen.has_non_number |= !point && !comma;
            seen.marks = [seen.marks[0] || point && !comma, seen.marks[1] || comma && !point];
        }
    }
    let mut marks = [false; 2];
    let contents = columns.iter().zip(&header.cells).map(|(seen, name)| match seen {
        _ if options.text.contains(name) => Contents::Text,
        Seen { has_non_boolean: false, .. } => Contents::Booleans,
        Seen { has_non_number: true, .. } => Contents::Mixed,
        _ => {
            marks = [marks[0] || seen.marks[0], marks[1] || seen.marks[1]];
            Contents::Numbers
        }
    });
    (contents.collect(), marks)
}

/// How one file writes its numbers.
struct Notation {
    separator: u8,
    given: Option<DecimalMark>,
    inferred: Option<DecimalMark>,
    has_both_marks: bool,
}

impl Notation {
    /// An error means that the cell may mean more than one thing.
    fn read(&self, cell: &str, contents: Contents) -> Result<Option<f64>, ()> {
        if let Some(mark) = self.given {
            return Ok(read_number(cell, mark));
        }
        let is_comma_usual = self.separator == b';' || self.inferred == Some(Comma) && self.separator != b',';
        let number = match [Point, Comma].map(|mark| read_number(cell, mark)) {
            [point, comma] if point == comma => Ok(point),
            _ if contents == Contents::Mixed && cell.contains(',') && !is_comma_usual => Ok(None),
            [point, None] => Ok(point),
            // Between commas, "1,5" may as well be a pair.
            [None, comma] if self.separator != b',' => Ok(comma),
            [None, _] => Err(()),
            _ if self.has_both_marks => Err(()),
            // Between semicolons, the point is more likely that of a version or a date.
            _ if self.inferred == Some(Point) && is_comma_usual && cell.contains(',') => Err(()),
            [point, _] if self.inferred == Some(Point) => Ok(point),
            [_, comma] if is_comma_usual && (self.inferred.is_some() || cell.contains(',')) => Ok(comma),
            [point, _] if !is_comma_usual && !cell.contains(',') => Ok(point),
            _ => Err(()),
        };
        number.or(if contents == Contents::Mixed { Ok(None) } else { Err(()) })
    }
}

pub fn parse_csv(text: &str, options: &CsvOptions) -> Result<Records, DataError> {
    // Excel takes the separator from such a first line, and some programs write one for it.
    let declared = text.lines().next().and_then(|line| line.trim_matches('"').strip_prefix("sep="));
    let declared = declared.filter(|separator| separator.len() == 1).map(|separator| separator.as_bytes()[0]);
    let text = format!(
        "{}\n{END}",
        if declared.is_some() { &text[text.find('\n').unwrap_or(text.len())..] } else { text }
    );
    let given = options.separator.and_then(|separator| u8::try_from(separator).ok());
    let separator = given.or(declared).unwrap_or_else(|| infer_separator(&text));

    let mut rows = Vec::from_iter(rows_of(&text, separator));
    if let Some(unclosed) = rows.pop().filter(|last| last.cells != [END]) {
        return Err(DataError::at(
            unclosed.line,
            "a quote is not closed; inside quotes, write a quote as \"\"",
        ));
    } else if rows.is_empty() {
        return Err(DataError::at(1, "it is empty; the first row must name the columns"));
    }
    let header = take_header(&mut rows)?;
    if let Some(unknown) = options.text.iter().find(|name| !header.cells.contains(name)) {
        let hint = crate::report::did_you_mean(unknown, &header.cells);
        return Err(DataError::at(
            header.line,
            format!("there is no column {unknown:?} to keep as text{hint}"),
        ));
    }
    let (contents, marks) = survey(&header, &rows, options);
    let inferred = (marks[0] != marks[1]).then_some(if marks[0] { Point } else { Comma });
    let notation =
        Notation { separator, given: options.decimal, inferred, has_both_marks: marks == [true; 2] };

    let convert = |line: usize, column: usize, cell: String| match contents[column] {
        _ if cell.is_empty() => Ok(Cell::Empty),
        Contents::Text => Ok(Cell::Text(cell)),
        Contents::Booleans => Ok(Cell::Boolean(read_boolean(&cell) == Some(true))),
        contents => match notation.read(&cell, contents) {
            Ok(number) => Ok(number.map_or(Cell::Text(cell), Cell::Number)),
            Err(()) => Err(DataError::at(
                line,
                format!(
                    "{cell:?} in the column {name:?} may have a decimal mark, have a thousands separator or be text. Say \
                     which, with the option decimal = \",\" or decimal = \".\", or text = {{ {name:?} }}",
                    name = header.cells[column]
                ),
            )),
        },
    };
    let convert_row =
        |Row { line, cells, .. }| (0..).zip(cells).map(|(at, cell)| convert(line, at, cell)).collect();
    let rows = rows.into_iter().map(convert_row).collect::<Result<_, _>>()?;
    Ok(Records { names: header.cells, rows })
}
