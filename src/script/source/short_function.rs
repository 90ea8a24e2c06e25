//! Finds LuaJIT's short functions: `x -> expression`, `|a, b| -> expression` and `|| -> do ... end`.

use std::ops::Range;

use super::lexer::Token;

/// The tokens of each, in the order in which they begin.
pub fn short_functions(tokens: &[Token]) -> Vec<Range<usize>> {
    let is_arrow = |&at: &usize| {
        tokens[at].text == b"-" && tokens[at + 1].text == b">" && tokens[at + 1].start == tokens[at].start + 1
    };
    let extent = |arrow: usize| {
        let opening = || tokens[..arrow - 1].iter().rposition(|token| token.text == b"|").unwrap_or(0);
        let start = if tokens[arrow - 1].text == b"|" { opening() } else { arrow - 1 };
        start..arrow + 2 + body_length(&tokens[arrow + 2..])
    };
    (1..tokens.len().saturating_sub(1)).filter(is_arrow).map(extent).collect()
}

/// An expression ends at a separator, at a bracket or a block that it did not open, or at a word after an operand.
fn body_length(tokens: &[Token]) -> usize {
    let (mut depth, mut is_after_operand, mut dots) = (0, false, 0);
    for (at, token) in tokens.iter().enumerate() {
        let is_word =
            token.text[0].is_ascii_alphanumeric() || token.text[0] == b'_' || !token.text[0].is_ascii();
        let is_operator = matches!(token.text, b"and" | b"or");
        let is_closing = matches!(token.text, b")" | b"]" | b"}" | b"end");
        let is_label = token.text == b":" && tokens.get(at + 1).is_some_and(|next| next.text == b":");
        let is_next_statement = is_after_operand && is_word && !is_operator;
        if depth == 0 && (is_closing || is_label || is_next_statement || matches!(token.text, b"," | b";")) {
            return at;
        }
        depth += i32::from(matches!(token.text, b"(" | b"[" | b"{" | b"function" | b"do" | b"if"));
        depth -= i32::from(is_closing);
        if depth == 0 && tokens[0].text == b"do" {
            return at + 1;
        }
        dots = if token.text == b"." { dots + 1 } else { 0 };
        let is_string = token.text.len() > 1 && !is_word;
        is_after_operand =
            is_closing || is_string || dots == 3 || is_word && !is_operator && token.text != b"not";
    }
    tokens.len()
}
