//! Splits Lua source into tokens, skipping comments and whitespace. It reports no errors, which is left to LuaJIT.
//!
//! The tokens are only compared, so each punctuation character is its own token, even in `..` or `1.5`.

pub struct Token<'a> {
    pub text: &'a [u8],
    pub start: usize,
    /// Counted as in LuaJIT, where `\r\n` and `\n\r` are each one line break.
    pub line: u32,
}

pub fn tokens(source: &[u8]) -> Vec<Token<'_>> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    let mut start = if source.starts_with(b"#") { line_length(source) } else { 0 };
    while start < source.len() {
        let rest = &source[start..];
        let (length, is_token) = match rest {
            [b'-', b'-', comment @ ..] => {
                (2 + long_bracket(comment).unwrap_or_else(|| line_length(comment)), false)
            }
            [first, ..] if is_space(*first) => (prefix_length(rest, is_space), false),
            [b'"' | b'\'', ..] => (quoted(rest), true),
            [first, ..] if is_word(*first) => (prefix_length(rest, is_word), true),
            _ => (long_bracket(rest).unwrap_or(1), true),
        };
        tokens.extend(is_token.then_some(Token { text: &rest[..length], start, line }));
        line += line_breaks(&rest[..length]);
        start += length;
    }
    tokens
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn prefix_length(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

fn line_length(text: &[u8]) -> usize {
    prefix_length(text, |byte| byte != b'\n' && byte != b'\r')
}

fn quoted(text: &[u8]) -> usize {
    let mut at = 1;
    while text.get(at).is_some_and(|byte| *byte != text[0]) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}

/// The length of `[==[ ... ]==]`, if the text starts with one.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let level = prefix_length(text.strip_prefix(b"[")?, |byte| byte == b'=');
    let body = text[1 + level..].strip_prefix(b"[")?;
    let close = [&b"]"[..], &text[1..=level], b"]"].concat();
    let inside = body.windows(close.len()).position(|window| window == close);
    Some(inside.map_or(text.len(), |inside| inside + 2 * close.len()))
}

fn line_breaks(mut text: &[u8]) -> u32 {
    let mut count = 0;
    loop {
        text = match &text[line_length(text)..] {
            [b'\r', b'\n', rest @ ..] | [b'\n', b'\r', rest @ ..] | [_, rest @ ..] => rest,
            [] => return count,
        };
        count += 1;
    }
}
