//! Reads numbers as spreadsheets write them, with a decimal point or a decimal comma, and perhaps grouped in thousands.

/// With more, a number would not keep every digit. It is then more likely an id, and stays text.
const MAX_WHOLE_DIGITS: usize = 15;

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// `None` for anything that would lose something as a number, such as "007" or "+44".
pub fn read_number(cell: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let unsigned = cell.strip_prefix(['-', '−']).unwrap_or(cell);
    let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = digits.split_once(decimal).map_or((digits, None), |(a, b)| (a, Some(b)));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split([grouping, '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next()?;
    let is_whole_valid = match first {
        _ if first.len() == whole.len() => {
            first == "0"
                || first.is_empty() && fraction.is_some()
                || is_digits(first) && !first.starts_with('0')
        }
        _ => {
            is_digits(first)
                && first.len() <= 3
                && !first.starts_with('0')
                && groups.all(|group| group.len() == 3 && is_digits(group))
        }
    };
    if !is_whole_valid || !fraction.is_none_or(is_digits) {
        return None;
    }
    let whole = whole.replace(|letter: char| !letter.is_ascii_digit(), "");
    let number: f64 = format!("{whole}.{}e{exponent}", fraction.unwrap_or("0")).parse().ok()?;
    let is_exact = whole.len() <= MAX_WHOLE_DIGITS && number.is_finite();
    is_exact.then_some(if unsigned.len() < cell.len() { -number } else { number })
}
