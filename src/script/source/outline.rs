//! The outline of a Lua file: its tree of functions and its lines, with the hashes by which two versions are aligned.
//!
//! Nothing is parsed: a function's extent is found by pairing `function`, `do` and `if` with `end`. That of a short
//! function, such as `x -> x + 1`, is found by short_function.rs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::align::Item;
use super::lexer::{Token, tokens};
use super::short_function::short_functions;

/// The most tokens before an anonymous function that form its label, as in `ball:on("update", function`.
const LABEL_TOKENS: usize = 12;
/// Bounds the work for a line that opens a huge table.
const MAX_STATEMENT_TOKENS: usize = 200;

/// A function in the source. Index 0 is the file itself, and the others follow in the order in which they begin.
pub struct Function {
    pub parent: usize,
    pub children: Vec<usize>,
    pub line: u32,
    /// From its parameters to its `end`.
    pub bytes: Range<usize>,
    /// The line on which `bytes` begins.
    pub parameters_line: u32,
    pub is_method: bool,
    /// It is written with `->`, so `bytes` are the whole expression.
    pub is_short: bool,
    /// A hash of the parameters and body, which ignores comments and layout.
    pub fingerprint: u64,
    /// A hash of the name or, for an anonymous function, of the tokens before it on its line.
    label: u64,
    tokens: Range<usize>,
}

pub struct Outline {
    pub functions: Vec<Function>,
    /// Each line that has code, with the token range of the statement that it begins.
    lines: Vec<(u32, Range<usize>)>,
    /// The hash of each token.
    hashes: Vec<u64>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Outline {
    pub fn of(source: &[u8]) -> Self {
        let tokens = tokens(source);
        let hashes: Vec<u64> = tokens.iter().map(|token| hash(token.text)).collect();
        let starts = (0..tokens.len()).filter(|&at| at == 0 || tokens[at - 1].line != tokens[at].line);
        let lines = starts.map(|at| (tokens[at].line, at..statement_end(&tokens, at))).collect();
        Self { functions: functions(&tokens, &hashes), lines, hashes }
    }

    pub fn function_item(&self, index: usize) -> Item<'_> {
        let Function { label, fingerprint, tokens, .. } = &self.functions[index];
        let keys = vec![hash((label, fingerprint)), *label, *fingerprint];
        Item { id: index, keys, tokens: &self.hashes[tokens.clone()] }
    }

    pub fn line_items(&self) -> Vec<Item<'_>> {
        let item = |(line, range): &(u32, Range<usize>)| {
            let tokens = &self.hashes[range.clone()];
            Item { id: *line as usize, keys: vec![hash(tokens)], tokens }
        };
        self.lines.iter().map(item).collect()
    }
}

/// The token index at which a line ends or, if it opens brackets, at which they close or a function begins. Including
/// their contents distinguishes one `ms.text {` line from another.
fn statement_end(tokens: &[Token], start: usize) -> usize {
    let mut open = 0;
    let belongs = |token: &&Token| {
        let goes_on = token.line == tokens[start].line || (open > 0 && token.text != b"function");
        match token.text {
            b"(" | b"{" => open += 1,
            b")" | b"}" => open -= 1,
            b"function" => open = i32::MIN / 2,
            _ => {}
        }
        goes_on
    };
    start + tokens[start..].iter().take(MAX_STATEMENT_TOKENS).take_while(belongs).count()
}

fn functions(tokens: &[Token], hashes: &[u64]) -> Vec<Function> {
    let file = Function {
        parent: 0,
        children: Vec::new(),
        line: 1,
        bytes: 0..0,
        parameters_line: 1,
        is_method: false,
        is_short: false,
        fingerprint: hash(hashes),
        label: 0,
        tokens: 0..tokens.len(),
    };
    // `blocks` is the stack of open blocks: true for a function.
    let (mut functions, mut blocks, mut current) = (vec![file], Vec::new(), 0);
    let mut short = short_functions(tokens).into_iter().peekable();
    for (at, token) in tokens.iter().enumerate() {
        // The label of an anonymous function is what precedes it on its line.
        let on_its_line = |before: &&Token| before.line == token.line && before.text != b"end";
        let context =
            || at - tokens[..at].iter().rev().take(LABEL_TOKENS).take_while(on_its_line).count()..at;
        let begun = match token.text {
            _ if short.peek().is_some_and(|extent| extent.start == at) => {
                short.next().map(|all| (context(), all))
            }
            b"function" => {
                let Some(name) = tokens[at..].iter().position(|token| token.text == b"(") else { break };
                blocks.push(true);
                Some((if name == 1 { context() } else { at..at + name }, at + name..0))
            }
            b"do" | b"if" => {
                blocks.push(false);
                None
            }
            b"end" if blocks.pop() == Some(true) => {
                functions[current].tokens.end = at + 1;
                None
            }
            _ => None,
        };
        if let Some((label, extent)) = begun {
            let index = functions.len();
            functions[current].children.push(index);
            functions.push(Function {
                parent: std::mem::replace(&mut current, index),
                children: Vec::new(),
                line: token.line,
                bytes: tokens[extent.start].start..0,
                parameters_line: tokens[extent.start].line,
                is_method: tokens[at..extent.start].iter().any(|token| token.text == b":"),
                is_short: token.text != b"function",
                fingerprint: 0,
                label: hash(&hashes[label]),
                tokens: extent,
            });
        }
        // Several may end at one token, as in `a -> b -> a + b`.
        while current != 0 && functions[current].tokens.end == at + 1 {
            let function = &mut functions[current];
            function.bytes.end = token.start + token.text.len();
            function.fingerprint = hash((function.is_method, &hashes[function.tokens.clone()]));
            current = function.parent;
        }
    }
    functions
}
