//! What a Fluent file defines and uses, for `moonstage check` and for suggestions.

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Definition {
    /// `ID`, `ID.ATTRIBUTE` or `-TERM`.
    id: String,
    line: usize,
    /// The text of all its variants.
    text: String,
    variables: Vec<String>,
    /// The ids of the messages and terms that it includes.
    references: Vec<String>,
    /// The names of the variants, in those selectors whose default is `other`.
    variants: Vec<String>,
}

/// Empty for a file that has an error.
pub fn outline(bytes: &[u8]) -> Vec<Definition> {
    let Ok(resource) = super::parse(bytes) else { return Vec::new() };
    let (source, mut definitions) = (resource.source(), Vec::new());
    let line_feeds = Vec::from_iter(source.match_indices('\n').map(|(offset, _)| offset));
    let mut define = |id: String, name: &str, pattern: &Pattern<&str>| {
        let offset = name.as_ptr().addr() - source.as_ptr().addr();
        let line = 1 + line_feeds.partition_point(|line_feed| *line_feed < offset);
        let mut definition = Definition { id, line, ..Definition::default() };
        definition.add_pattern(pattern);
        definitions.push(definition);
    };
    for entry in resource.entries() {
        match entry {
            Entry::Message(message) => {
                let name = message.id.name;
                message.value.iter().for_each(|pattern| define(name.to_owned(), name, pattern));
                for attribute in &message.attributes {
                    define(format!("{name}.{}", attribute.id.name), attribute.id.name, &attribute.value);
                }
            }
            Entry::Term(term) => define(format!("-{}", term.id.name), term.id.name, &term.value),
            _ => {}
        }
    }
    definitions
}

impl Definition {
    fn add_pattern(&mut self, pattern: &Pattern<&str>) {
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => self.text.push_str(value),
                PatternElement::Placeable { expression } => self.add_expression(expression),
            }
        }
    }

    fn add_expression(&mut self, expression: &Expression<&str>) {
        match expression {
            Expression::Inline(inline) => self.add_inline(inline),
            Expression::Select { selector, variants } => {
                self.add_inline(selector);
                let other = VariantKey::Identifier { name: "other" };
                if variants.iter().any(|variant| variant.default && variant.key == other) {
                    self.variants.extend(variants.iter().filter_map(|variant| match variant.key {
                        VariantKey::Identifier { name } => Some(name.to_owned()),
                        VariantKey::NumberLiteral { .. } => None,
                    }));
                }
                variants.iter().for_each(|variant| self.add_pattern(&variant.value));
            }
        }
    }

    fn add_inline(&mut self, inline: &InlineExpression<&str>) {
        match inline {
            InlineExpression::StringLiteral { value } => {
                self.text.push_str(&fluent_syntax::unicode::unescape_unicode_to_string(value))
            }
            InlineExpression::NumberLiteral { .. } => {}
            InlineExpression::VariableReference { id } => self.variables.push(id.name.to_owned()),
            InlineExpression::TermReference { id, .. } => self.references.push(format!("-{}", id.name)),
            InlineExpression::MessageReference { id, attribute } => self
                .references
                .push(attribute.as_ref().map_or(id.name.to_owned(), |it| format!("{}.{}", id.name, it.name))),
            InlineExpression::FunctionReference { arguments, .. } => {
                arguments.positional.iter().for_each(|argument| self.add_inline(argument))
            }
            InlineExpression::Placeable { expression } => self.add_expression(expression),
        }
    }
}
