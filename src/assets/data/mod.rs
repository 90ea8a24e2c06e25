//! Data files: text, JSON, TOML and CSV. Unlike other assets they are parsed at once, and become plain Lua values.

mod csv;
mod numerals;

pub use self::csv::{Cell, Records, parse_csv};

use crate::files::{decode_text, with_line_feeds};

pub const MAX_DATA_BYTES: usize = 32 << 20;
/// serde_json's own limit, which it has no constant for.
pub const MAX_DATA_DEPTH: usize = 127;

/// What is wrong with a file. It follows the file's path and a colon.
#[derive(Debug, PartialEq)]
pub struct DataError {
    pub line: usize,
    pub problem: String,
}

impl DataError {
    fn at(line: usize, problem: impl Into<String>) -> Self {
        Self { line, problem: problem.into() }
    }
}

/// A file's text with `\n` between lines, so that a game reads the same whichever system saved it.
pub fn data_text(bytes: &[u8]) -> Result<String, DataError> {
    check_size(bytes)?;
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(DataError::at(
            1,
            "this is a spreadsheet's own format, or a zip; export it as CSV in UTF-8",
        ));
    }
    let text = decode_text(bytes)
        .map_err(|error| DataError::at(error.line, crate::files::EncodingError::PROBLEM))?;
    Ok(with_line_feeds(&text.replace("\r\n", "\n")))
}

pub fn check_size(bytes: &[u8]) -> Result<(), DataError> {
    let problem = || format!("it is over {} MB, which is the limit for data; split it", MAX_DATA_BYTES >> 20);
    (bytes.len() <= MAX_DATA_BYTES).then_some(()).ok_or_else(|| DataError::at(1, problem()))
}

pub fn parse_json(text: &str) -> Result<serde_json::Value, DataError> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let (before, rest) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
        let advice = match rest.chars().next() {
            _ if text.trim().is_empty() => {
                return DataError::at(1, "it is empty; the least JSON is {} or []");
            }
            _ if error.is_eof() => "; is a bracket, a brace or a quote not closed?".to_owned(),
            _ if problem.contains("recursion") => {
                return DataError::at(
                    error.line(),
                    format!("data may be nested {MAX_DATA_DEPTH} deep at most"),
                );
            }
            _ if problem.contains("trailing comma") => {
                "; JSON allows no comma after the last item".to_owned()
            }
            _ if problem.contains("invalid escape") => "; write a backslash as \\\\".to_owned(),
            _ if problem.contains("control character") => "; close the quote, or write \\n or \\t".to_owned(),
            Some('/' | '#') => "; JSON has no comments".to_owned(),
            Some('\'' | '“' | '”' | '„' | '‘' | '’') => {
                "; JSON takes only straight double quotes".to_owned()
            }
            Some(space)
                if space.is_whitespace() && !space.is_ascii() || matches!(space, '\u{200b}' | '\u{feff}') =>
            {
                format!("; that is the invisible character U+{:04X}, so type it again", u32::from(space))
            }
            _ if problem.starts_with("expected `,`") => "; is a comma missing before it?".to_owned(),
            _ if problem.contains("key must be") => "; put it in double quotes".to_owned(),
            _ => String::new(),
        };
        let (column, shown) = (before.chars().count() + 1, String::from_iter(rest.chars().take(24)));
        let place = if error.is_eof() {
            String::new()
        } else {
            format!(" at column {column}, `{}`", shown.trim_end())
        };
        DataError::at(error.line().max(1), format!("{problem}{place}{advice}"))
    })
}

pub fn parse_toml(text: &str) -> Result<toml::Table, DataError> {
    text.parse().map_err(|error: toml::de::Error| {
        let start = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        let line = text[..start].matches('\n').count();
        let shown = String::from_iter(text.lines().nth(line).unwrap_or_default().trim().chars().take(60));
        DataError::at(line + 1, format!("{}, in `{shown}`", error.message().trim().replace('\n', ", ")))
    })
}
