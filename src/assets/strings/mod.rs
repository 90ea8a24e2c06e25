//! A language's strings, from Fluent files.

mod numbers;
mod outline;
mod plurals;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use fluent_syntax::parser::{ErrorKind, ParserError};
use icu_locale_fallback::LocaleFallbacker;
use intl_memoizer::IntlLangMemoizer;
pub use outline::outline;
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::files::{EncodingError, decode_text};
use crate::report::lookalike_note;

/// A formatted message has these around each string that was inserted, so that the markup leaves it alone.
const VALUE_MARKS: [char; 2] = ['\u{1}', '\u{2}'];
/// A value that begins with this has its marks already.
const MARKED: char = '\u{3}';
/// The parser is recursive.
const MAX_NESTING: usize = 100;

/// Systems differ in which of these they report.
const SYNONYMS: [[&str; 2]; 4] = [["nb", "no"], ["he", "iw"], ["id", "in"], ["fil", "tl"]];

/// A line, and what is wrong in it.
pub type Problem = (usize, String);

pub fn is_rtl(tag: &str) -> bool {
    tag.parse::<LanguageIdentifier>().is_ok_and(|mut language| {
        language.maximize();
        language.character_direction() == CharacterDirection::RTL
    })
}

/// A tag and its parents, such as es-MX, es-419 and es.
fn lineage(tag: &str) -> Vec<String> {
    let mut tags = Vec::new();
    if let Ok(locale) = tag.parse() {
        let mut chain = LocaleFallbacker::new().for_config(Default::default()).fallback_for(locale);
        while !chain.get().is_unknown() {
            tags.push(chain.get().to_string());
            chain.step();
        }
    }
    tags
}

/// Those of `available` that suit a reader of `wanted`, the best first.
pub fn negotiate(wanted: &[String], available: &[String]) -> Vec<String> {
    let available = Vec::from_iter(available.iter().filter_map(|tag| tag.parse::<LanguageIdentifier>().ok()));
    let mut found = Vec::new();
    for tag in wanted {
        let (language, lineage) = (tag.split('-').next(), lineage(tag));
        let synonyms =
            SYNONYMS.iter().filter(|names| names.iter().any(|name| Some(*name) == language)).flatten();
        let asked = [tag.as_str()].into_iter().chain(synonyms.copied());
        let asked = Vec::from_iter(asked.filter_map(|tag| tag.parse::<LanguageIdentifier>().ok()));
        let related = negotiate_languages(&asked, &available, None, NegotiationStrategy::Filtering);
        let mut related = Vec::from_iter(related.iter().map(ToString::to_string));
        related.sort_by_key(|it| {
            (it != tag, lineage.iter().position(|parent| parent == it).unwrap_or(usize::MAX))
        });
        related.retain(|it| !found.contains(it));
        found.extend(related);
    }
    found
}

fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

fn check_nesting(source: &str) -> Result<(), Problem> {
    let mut depth = 0usize;
    for (index, line) in source.lines().enumerate() {
        // A bracket that a message leaves open may be mere text.
        depth = if line.split_once('=').is_some_and(|(id, _)| id.starts_with(char::is_alphabetic)) {
            0
        } else {
            depth
        };
        for letter in line.chars() {
            match letter {
                '{' => depth += 1,
                '(' if depth > 0 => depth += 1,
                '}' | ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_NESTING {
                return Err((index + 1, format!("its braces are nested more than {MAX_NESTING} deep")));
            }
        }
    }
    Ok(())
}

fn explain(source: &str, error: &ParserError) -> Problem {
    let number = line_at(source, error.pos.start.min(source.trim_end().len()));
    let line = String::from_iter(source.lines().nth(number - 1).unwrap_or_default().chars().take(80));
    let first = line.trim_start_matches(' ').chars().next();
    // A message whose text begins on the next line is reported at its id.
    let is_empty = matches!(error.kind, ErrorKind::ExpectedMessageField { .. });
    let text = if is_empty { source.lines().nth(number).unwrap_or_default() } else { &line };
    let begins_like_syntax = text.starts_with(' ') && text.trim_start().starts_with(['[', '*', '.']);
    let message = error.slice.clone().and_then(|range| source.get(range)).unwrap_or_default();
    if line.split_once("->").is_some_and(|(_, rest)| rest.contains('[')) {
        return (number, format!("each variant needs a line of its own, in `{}`", line.trim()));
    }
    let advice = match error.kind {
        _ if first == Some('\t') => "; indent with spaces, not tabs",
        ErrorKind::MissingDefaultVariant => "; put * before one of them, as in *[other]",
        _ if is_empty && !begins_like_syntax => "; for an empty text write {\"\"}",
        ErrorKind::UnbalancedClosingBrace => "; to show a brace write {\"}\"}",
        ErrorKind::ExpectedToken('}') if message.contains("->") => "; close the variants with }",
        ErrorKind::ForbiddenCallee => "; a function's name is in capitals, as in NUMBER($count)",
        ErrorKind::ExpectedCharRange { .. } if line.contains('$') => {
            "; a variable keeps its name from the original"
        }
        _ if begins_like_syntax => {
            "; a line of text cannot begin with [, * or a dot, so put {\"\"} before it"
        }
        ErrorKind::ExpectedToken('=') | ErrorKind::ExpectedCharRange { .. } if !line.contains('{') => {
            "; write id = text, with an id of Latin letters, digits, - and _, and indent the text's further lines"
        }
        _ => "",
    };
    (number, format!("{}, in `{}`{advice}{}", error.kind, line.trim(), lookalike_note(&line)))
}

fn parse(bytes: &[u8]) -> Result<FluentResource, Problem> {
    let source = decode_text(bytes).map_err(|error| (error.line, EncodingError::PROBLEM.to_owned()))?;
    let source = source.replace("\r\n", "\n").replace('\r', "\n").replace(VALUE_MARKS, "");
    check_nesting(&source)?;
    parse_source(source)
}

fn parse_source(source: String) -> Result<FluentResource, Problem> {
    FluentResource::try_new(source).map_err(|(resource, errors)| explain(resource.source(), &errors[0]))
}

fn format_value(value: &FluentValue, memoizer: &IntlLangMemoizer) -> Option<String> {
    let [open, close] = VALUE_MARKS;
    match value {
        FluentValue::String(text) => {
            Some(text.strip_prefix(MARKED).map_or_else(|| format!("{open}{text}{close}"), str::to_owned))
        }
        FluentValue::Number(number) => numbers::format(number, memoizer),
        _ => None,
    }
}

pub struct Strings(FluentBundle<FluentResource>);

impl Strings {
    pub fn new(tag: &str) -> Self {
        let mut bundle = FluentBundle::new(Vec::from_iter(tag.parse().ok()));
        // The prelude isolates only the values that need it.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(format_value));
        bundle.add_builtins().expect("a new bundle has no functions");
        let tag = tag.to_owned();
        bundle
            .add_function(plurals::FUNCTION, move |arguments, _| plurals::select(&tag, arguments))
            .expect("no built-in function has this name");
        Self(bundle)
    }

    /// Its messages replace those with the same ids.
    pub fn add_file(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        let resource = parse_source(plurals::wrap_selectors(&parse(bytes)?))?;
        self.0.add_resource_overriding(resource);
        Ok(())
    }

    /// Formats `ID` or `ID.ATTRIBUTE`, if there is one. Also says what is wrong in it, such as a value that is missing.
    pub fn format(&self, id: &str, values: &FluentArgs) -> Option<(String, Option<String>)> {
        let pattern = match id.split_once('.') {
            Some((id, attribute)) => self.0.get_message(id)?.get_attribute(attribute)?.value(),
            None => self.0.get_message(id)?.value()?,
        };
        let (mut text, mut errors) = (String::new(), Vec::new());
        self.0.write_pattern(&mut text, pattern, Some(values), &mut errors).ok()?;
        Some((text, errors.first().map(|error| error.to_string().replace("Resolver error: ", ""))))
    }
}
