//! An interruptible dry run of a Lua pattern search.
//!
//! No hook can interrupt LuaJIT's backtracking matcher, and a few `.*` can keep it busy for years. So
//! sandbox/patterns.lua first sends any search that might be slow here. This matcher backtracks in the same way, but
//! counts its steps and polls the watchdog. If it finishes in time, so will the real search, which then produces the
//! result.

/// The recursion limit, at which the search is abandoned like one that timed out. LuaJIT's own limit is 200 levels, but
/// it counts them differently.
const MAX_DEPTH: u32 = 1000;
const STEPS_BETWEEN_CHECKS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    First,
    All,
    Plain,
}

/// Why a dry run stops early.
enum Stop {
    Overdue,
    /// The real search will raise the error at the same step.
    Malformed,
}

struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    /// Each capture's start, and its end once it is closed. A position capture, `()`, has an end before its start.
    captures: Vec<(usize, Option<usize>)>,
    steps: usize,
    is_overdue: &'a dyn Fn() -> bool,
}

/// Returns the number of matches, or `None` if `is_overdue` returned true or the recursion went too deep.
pub fn dry_run(
    text: &[u8],
    pattern: &[u8],
    start: usize,
    search: Search,
    is_overdue: &dyn Fn() -> bool,
) -> Option<usize> {
    let is_anchored = search != Search::Plain && pattern.starts_with(b"^");
    let pattern = &pattern[usize::from(is_anchored)..];
    let mut matcher = Matcher { text, pattern, captures: Vec::new(), steps: 0, is_overdue };
    let (mut at, mut matches) = (start, 0);
    while at <= text.len() {
        matcher.captures.clear();
        let found = if search == Search::Plain {
            matcher.match_literal(at, pattern)
        } else {
            matcher.match_at(at, 0, 0)
        };
        match found {
            Err(Stop::Overdue) => return None,
            Err(Stop::Malformed) => break,
            Ok(end) => (at, matches) = (end.unwrap_or(0).max(at + 1), matches + usize::from(end.is_some())),
        }
        if is_anchored || (matches > 0 && search != Search::All) {
            break;
        }
    }
    Some(matches)
}

/// The offset in the text at which a match ends, or `None` for no match.
type MatchResult = Result<Option<usize>, Stop>;

impl Matcher<'_> {
    fn count_steps(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        let is_due = self.steps >= STEPS_BETWEEN_CHECKS && std::mem::take(&mut self.steps) > 0;
        if is_due && (self.is_overdue)() { Err(Stop::Overdue) } else { Ok(()) }
    }

    fn match_literal(&mut self, at: usize, wanted: &[u8]) -> MatchResult {
        let same = self.text[at..].iter().zip(wanted).take_while(|(a, b)| a == b).count();
        self.count_steps(1 + same).map(|()| (same == wanted.len()).then_some(at + same))
    }

    /// The offset in the pattern just past the character, class or set that begins at `item`.
    fn item_end(&self, item: usize) -> Result<usize, Stop> {
        let byte = |at: usize| self.pattern.get(at).copied().ok_or(Stop::Malformed);
        match byte(item)? {
            b'%' => byte(item + 1).map(|_| item + 2),
            b'[' => {
                let mut at = item + 1 + usize::from(byte(item + 1)? == b'^');
                loop {
                    at += if byte(at)? == b'%' { 2 } else { 1 };
                    if byte(at)? == b']' {
                        return Ok(at + 1);
                    }
                }
            }
            _ => Ok(item + 1),
        }
    }

    /// Matches the pattern from offset `item` against the text from offset `at`.
    fn match_at(&mut self, mut at: usize, mut item: usize, depth: u32) -> MatchResult {
        let (text, pattern) = (self.text, self.pattern);
        loop {
            self.count_steps(1)?;
            let next = match &pattern[item..] {
                _ if depth >= MAX_DEPTH => return Err(Stop::Overdue),
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == text.len()).then_some(at)),
                [b'(' | b')', ..] => return self.capture(at, item, depth),
                [b'%', b'b', open, close, ..] => self.balanced(at, *open, *close)?.map(|end| (end, item + 4)),
                [b'%', b'f', b'[', ..] => {
                    let end = self.item_end(item + 2)?;
                    let is_in = |at: Option<usize>| {
                        item_matches(
                            &pattern[item + 2..end],
                            at.and_then(|at| text.get(at)).copied().unwrap_or(0),
                        )
                    };
                    (!is_in(at.checked_sub(1)) && is_in(Some(at))).then_some((at, end))
                }
                [b'%', b'b' | b'f', ..] => return Err(Stop::Malformed),
                [b'%', digit @ b'0'..=b'9', ..] => {
                    let capture = self.captures.get(usize::from(digit - b'0').wrapping_sub(1));
                    let Some(&(start, Some(end))) = capture else { return Err(Stop::Malformed) };
                    let Some(captured) = text.get(start..end) else { return Ok(None) };
                    self.match_literal(at, captured)?.map(|end| (end, item + 2))
                }
                _ => {
                    let end = self.item_end(item)?;
                    let fits =
                        |at: usize| text.get(at).is_some_and(|&byte| item_matches(&pattern[item..end], byte));
                    let (least, most) = match pattern.get(end) {
                        Some(b'?') => (0, 1),
                        Some(b'*' | b'-') => (0, usize::MAX),
                        Some(b'+') => (1, usize::MAX),
                        _ if fits(at) => {
                            (at, item) = (at + 1, end);
                            continue;
                        }
                        _ => return Ok(None),
                    };
                    if pattern[end] == b'-' {
                        let offsets = (at..).take_while(|&offset| offset == at || fits(offset - 1));
                        return self.backtrack(offsets, end + 1, depth);
                    }
                    let longest = (at..).take(most).take_while(|&offset| fits(offset)).count();
                    self.count_steps(longest)?;
                    return self.backtrack((at + least..=at + longest).rev(), end + 1, depth);
                }
            };
            let Some(next) = next else { return Ok(None) };
            (at, item) = next;
        }
    }

    /// Backtracking: tries the rest of the pattern at each text offset in turn, and returns the first match.
    fn backtrack(
        &mut self,
        mut offsets: impl Iterator<Item = usize>,
        item: usize,
        depth: u32,
    ) -> MatchResult {
        offsets.find_map(|at| self.match_at(at, item, depth + 1).transpose()).transpose()
    }

    fn capture(&mut self, at: usize, item: usize, depth: u32) -> MatchResult {
        let before = self.captures.clone();
        let is_position = self.pattern[item..].starts_with(b"()");
        match self.pattern[item] {
            _ if is_position => self.captures.push((at + 1, Some(at))),
            b'(' => self.captures.push((at, None)),
            _ => {
                self.captures.iter_mut().rfind(|(_, end)| end.is_none()).ok_or(Stop::Malformed)?.1 = Some(at)
            }
        }
        let end = self.match_at(at, item + 1 + usize::from(is_position), depth + 1)?;
        self.captures = before;
        Ok(end)
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> MatchResult {
        let (rest, mut depth) = (self.text[at..].strip_prefix(&[open]), 1);
        let closes = |&byte: &u8| {
            depth += if byte == close { -1 } else { i64::from(byte == open) };
            depth == 0
        };
        let Some(rest) = rest else { return Ok(None) };
        let length = rest.iter().position(closes);
        self.count_steps(length.unwrap_or(rest.len())).map(|()| length.map(|length| at + length + 2))
    }
}

fn item_matches(item: &[u8], byte: u8) -> bool {
    match item {
        [b'.'] => true,
        [b'%', class] => is_of_class(byte, *class),
        [b'[', b'^', set @ .., b']'] => !is_in_set(set, byte),
        [b'[', set @ .., b']'] => is_in_set(set, byte),
        _ => item == [byte],
    }
}

fn is_in_set(mut set: &[u8], byte: u8) -> bool {
    loop {
        let (is_in, rest) = match set {
            [b'%', class, rest @ ..] => (is_of_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [single, rest @ ..] => (*single == byte, rest),
            [] => return false,
        };
        if is_in {
            return true;
        }
        set = rest;
    }
}

fn is_of_class(byte: u8, class: u8) -> bool {
    let is_in = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 0x0b,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    is_in != class.is_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_as_many_matches_as_luajit_does() {
        const PIECES: [&str; 22] = [
            "a", "b", ".", "%d", "%A", "[ab]", "[^a-b1]", "[]%]]", "*", "+", "-", "?", "(", ")", "%1",
            "%bab", "%f[%a]", "$", "^", "%", "[", "(a*)",
        ];
        let (lua, mut random) = (mlua::Lua::new(), fastrand::Rng::with_seed(5));
        let count: mlua::Function =
            lua.load("local s, p = ... return select(2, s:gsub(p, ''))").into_function().unwrap();
        let mut matched = 0;
        for _ in 0..20_000 {
            let pattern: String = (0..random.usize(..7)).map(|_| random.choice(PIECES).unwrap()).collect();
            let text: String =
                (0..random.usize(..9)).map(|_| random.choice(['a', 'a', 'b', '1', ']']).unwrap()).collect();
            let ours = dry_run(text.as_bytes(), pattern.as_bytes(), 0, Search::All, &|| false);
            if let Ok(theirs) = count.call::<usize>((text.as_str(), pattern.as_str())) {
                assert_eq!(ours, Some(theirs), "{pattern:?} in {text:?}");
                matched += theirs;
            }
        }
        assert!(matched > 10_000);
    }
}
