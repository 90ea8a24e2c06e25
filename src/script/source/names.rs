//! What each name in the source is: a variable, where it is declared or used, a field, or a word in quotes. Nothing is
//! parsed, so this goes by the tokens around a name.

use std::collections::BTreeSet;

use serde::Serialize;

use super::lexer::Token;
use super::outline::Outline;

const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return \
                        then true until while";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A keyword, a literal or punctuation.
    Other,
    Declaration,
    Variable,
    /// As in `t.name`, `t:name()` or `t["name"]`.
    Field,
    /// As in `{ name = 1 }`, with the index of the opening brace.
    Key(usize),
    /// A string that could be a name, such as `"idle"`.
    Word,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Variable,
    Field,
    Word,
}

impl Role {
    pub fn sort(self) -> Option<Sort> {
        match self {
            Self::Other => None,
            Self::Declaration | Self::Variable => Some(Sort::Variable),
            Self::Field | Self::Key(_) => Some(Sort::Field),
            Self::Word => Some(Sort::Word),
        }
    }
}

/// The name that a token spells, which for a string is without its quotes.
pub fn name_of<'a>(token: &Token<'a>) -> &'a str {
    str::from_utf8(token.text).unwrap_or_default().trim_matches(['"', '\''])
}

fn is_name(text: &[u8]) -> bool {
    let begins = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_' || !byte.is_ascii();
    text.first().is_some_and(begins) && !KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == text)
}

fn is_word(text: &[u8]) -> bool {
    is_name(text) && text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

pub fn roles(tokens: &[Token]) -> Vec<Role> {
    let text = |at: usize| tokens.get(at).map_or(&b""[..], |token| token.text);
    // The indices of the brackets and blocks that are open.
    let mut open = Vec::new();
    let (mut declares, mut awaits_parameters) = (false, false);
    let role_of = |at: usize| {
        let (before, own, after) = (text(at.wrapping_sub(1)), text(at), text(at + 1));
        let table = open.last().copied().filter(|&opening| text(opening) == b"{");
        let role = match (before, after, table) {
            (b"[", b"]", _) if matches!(own, [b'"' | b'\'', ..]) => Role::Field,
            _ if matches!(own, [b'"' | b'\'', inside @ .., _] if is_word(inside)) => Role::Word,
            _ if !is_name(own) => Role::Other,
            (b"." | b":", ..) if text(at.wrapping_sub(2)) != before => Role::Field,
            (b"{" | b"," | b";", b"=", Some(brace)) if text(at + 2) != b"=" => Role::Key(brace),
            _ if declares && !is_name(before) => Role::Declaration,
            _ => Role::Variable,
        };
        declares = match own {
            b"local" | b"for" => true,
            b"(" => std::mem::take(&mut awaits_parameters),
            b"," | b"function" => declares,
            _ => role == Role::Declaration,
        };
        awaits_parameters |= own == b"function";
        match own {
            b"{" | b"(" | b"[" | b"function" | b"do" | b"if" => open.push(at),
            b"}" | b")" | b"]" | b"end" => _ = open.pop(),
            _ => {}
        }
        role
    };
    (0..tokens.len()).map(role_of).collect()
}

/// One occurrence of a name. reload/renames.lua documents the fields.
#[derive(Serialize)]
pub struct Use<'a> {
    name: &'a str,
    line: u32,
    sort: Option<Sort>,
    neighbours: BTreeSet<&'a str>,
}

pub fn uses_of<'a>(source: &'a [u8], names: &BTreeSet<String>) -> Vec<Use<'a>> {
    /// Bounds the work for a name in each row of a huge table.
    const REACH: usize = 200;
    let Outline { tokens, functions, .. } = Outline::of(&[source]);
    let roles = roles(&tokens);
    let mut owners = vec![0; tokens.len()];
    (1..functions.len()).for_each(|index| owners[functions[index].tokens.clone()].fill(index));
    let describe = |at: usize| {
        let receiver = |at: usize| (owners[at], tokens[at.saturating_sub(2)].text);
        let is_neighbour = |&other: &usize| match roles[at] {
            Role::Field => roles[other] == Role::Field && receiver(other) == receiver(at),
            Role::Key(_) => roles[other] == roles[at],
            _ => false,
        };
        let near = at.saturating_sub(REACH)..tokens.len().min(at + REACH);
        let neighbours = near.filter(is_neighbour).map(|other| name_of(&tokens[other])).collect();
        Use { name: name_of(&tokens[at]), line: tokens[at].line, sort: roles[at].sort(), neighbours }
    };
    (0..tokens.len())
        .filter(|&at| roles[at] != Role::Other && names.contains(name_of(&tokens[at])))
        .map(describe)
        .collect()
}
