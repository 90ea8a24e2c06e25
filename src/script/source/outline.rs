//! The outline of some Lua files: their trees of functions and their lines, with the hashes that align two versions.
//!
//! Nothing is parsed: a function's extent is found by pairing `function`, `do` and `if` with `end`. That of a short
//! function, such as `x -> x + 1`, is found by short_function.rs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::align::Item;
use super::lexer::{self, Token};
use super::short_function::short_functions;

/// The most tokens before an anonymous function that form its label, as in `ball:on("update", function`.
const LABEL_TOKENS: usize = 12;
/// Bounds the work for a line that opens a huge table.
const MAX_STATEMENT_TOKENS: usize = 200;

/// A function in the source. Each file is one, its own parent, and those in it follow in the order in which they begin.
pub struct Function {
    pub file: usize,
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
    pub tokens: Range<usize>,
}

/// A line that has code.
pub struct Line {
    pub file: usize,
    pub number: u32,
    pub tokens: Range<usize>,
    /// Where the statement that it begins ends.
    statement_end: usize,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub functions: Vec<Function>,
    /// The index of each file among the functions.
    pub files: Vec<usize>,
    pub lines: Vec<Line>,
    pub tokens: Vec<Token<'a>>,
    /// The hash of each token.
    pub hashes: Vec<u64>,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Outline<'a> {
    pub fn of(sources: &[&'a [u8]]) -> Self {
        let mut outline = Self::default();
        for (file, source) in sources.iter().enumerate() {
            let Self { functions, files, lines, tokens, hashes } = &mut outline;
            let mut start = tokens.len();
            tokens.extend(lexer::tokens(source));
            hashes.extend(tokens[start..].iter().map(|token| hash(token.text)));
            files.push(functions.len());
            add_functions(functions, file, start, tokens, hashes);
            for line in tokens[start..].chunk_by(|a, b| a.line == b.line) {
                let (number, statement_end) = (line[0].line, statement_end(tokens, start));
                lines.push(Line { file, number, tokens: start..start + line.len(), statement_end });
                start += line.len();
            }
        }
        outline
    }

    /// Like a function's fingerprint, but it also ignores what is inside the functions in it.
    pub fn own_fingerprint(&self, index: usize) -> u64 {
        let Function { tokens, children, .. } = &self.functions[index];
        let inner = children.iter().map(|&child| &self.functions[child].tokens);
        let starts = [tokens.start].into_iter().chain(inner.clone().map(|tokens| tokens.end));
        let ends = inner.map(|tokens| tokens.start).chain([tokens.end]);
        hash(Vec::from_iter(starts.zip(ends).map(|(start, end)| self.hashes.get(start..end))))
    }

    /// The indices of a file's functions, with the file itself first.
    pub fn functions_of(&self, file: usize) -> Range<usize> {
        self.files[file]..self.files.get(file + 1).copied().unwrap_or(self.functions.len())
    }

    pub fn function_item(&self, index: usize) -> Item<'_> {
        let Function { label, fingerprint, tokens, .. } = &self.functions[index];
        let keys = vec![hash((label, fingerprint)), *label, *fingerprint];
        Item { id: index, keys, tokens: &self.tokens[tokens.clone()] }
    }

    pub fn line_items(&self) -> Vec<Item<'_>> {
        let item = |(id, line): (usize, &Line)| {
            let statement = line.tokens.start..line.statement_end;
            Item { id, keys: vec![hash(&self.hashes[statement.clone()])], tokens: &self.tokens[statement] }
        };
        self.lines.iter().enumerate().map(item).collect()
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

/// Adds a file, whose tokens are those from `first` on, and the functions in it.
fn add_functions(functions: &mut Vec<Function>, file: usize, first: usize, tokens: &[Token], hashes: &[u64]) {
    let (root, tokens, hashes) = (functions.len(), &tokens[first..], &hashes[first..]);
    functions.push(Function {
        file,
        parent: root,
        children: Vec::new(),
        line: 1,
        bytes: 0..0,
        parameters_line: 1,
        is_method: false,
        is_short: false,
        fingerprint: hash(hashes),
        label: 0,
        tokens: 0..tokens.len(),
    });
    // `blocks` is the stack of open blocks: true for a function.
    let (mut blocks, mut current) = (Vec::new(), root);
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
                file,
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
        while current != root && functions[current].tokens.end == at + 1 {
            let function = &mut functions[current];
            function.bytes.end = token.start + token.text.len();
            function.fingerprint = hash((function.is_method, &hashes[function.tokens.clone()]));
            current = function.parent;
        }
    }
    for Function { tokens, .. } in &mut functions[root..] {
        *tokens = first + tokens.start..first + tokens.end.max(tokens.start);
    }
}
