//! Finds a file's top-level locals, and the place where all of them are in scope.

use super::lexer::tokens;

pub struct TopLevel<'a> {
    /// In the order of their declarations. A name that is declared twice is listed twice.
    pub locals: Vec<&'a [u8]>,
    /// The bytes where its first statement begins, and where its `return` begins or else its last statement ends.
    pub start: usize,
    pub end: usize,
}

/// `None` for a file with no statement.
pub fn top_level(source: &[u8]) -> Option<TopLevel<'_>> {
    let tokens = tokens(source);
    let words = Vec::from_iter(tokens.iter().map(|token| token.text));
    let (start, end) = (tokens.first()?.start, tokens.last().map(|last| last.start + last.text.len())?);
    let (mut found, mut depth) = (TopLevel { locals: Vec::new(), start, end }, 0);
    for (at, token) in tokens.iter().enumerate() {
        match &words[at..] {
            [b"function" | b"do" | b"if" | b"repeat", ..] => depth += 1,
            [b"end" | b"until", ..] => depth -= 1,
            _ if depth > 0 => {}
            [b"return", ..] => found.end = token.start,
            [b"local" | b"const", b"function", name, ..] => found.locals.push(name),
            // `const` is a keyword only where a declaration follows.
            [b"local" | b"const", names @ ..] if token.text == b"local" || is_declaration(names) => {
                let count = 1 + names.iter().skip(1).step_by(2).take_while(|word| **word == b",").count();
                found.locals.extend(names.iter().step_by(2).take(count));
            }
            _ => {}
        }
    }
    Some(found)
}

fn is_declaration(words: &[&[u8]]) -> bool {
    matches!(words, [[b'A'..=b'Z' | b'a'..=b'z' | b'_', ..], b"=" | b",", ..])
}
