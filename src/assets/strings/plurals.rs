//! Chooses plural forms with ICU's rules. Fluent's own are wrong for some numbers, such as 103 in Arabic.

use fluent_bundle::types::FluentNumberType;
use fluent_bundle::{FluentResource, FluentValue};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey};
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

use super::numbers;

/// The function that `wrap_selectors` calls, and `select` carries out.
pub const FUNCTION: &str = "MOONSTAGE_PLURAL";

/// The arguments are a selector's value, then the numbers that have a variant of their own.
pub fn select<'a>(tag: &str, arguments: &[FluentValue<'a>]) -> FluentValue<'a> {
    let Some((selector, exact)) = arguments.split_first() else { return FluentValue::Error };
    let FluentValue::Number(number) = selector else { return selector.clone() };
    let same = exact.iter().find(|key| matches!(key, FluentValue::Number(key) if key.value == number.value));
    if let Some(key) = same {
        return key.clone();
    }
    let is_ordinal = number.options.r#type == FluentNumberType::Ordinal;
    let kind = if is_ordinal { PluralRuleType::Ordinal } else { PluralRuleType::Cardinal };
    let rules = tag.parse::<Locale>().ok().and_then(|it| PluralRules::try_new(it.into(), kind.into()).ok());
    FluentValue::from(match rules.zip(numbers::as_shown(number)).map(|(rules, it)| rules.category_for(&it)) {
        Some(PluralCategory::Zero) => "zero",
        Some(PluralCategory::One) => "one",
        Some(PluralCategory::Two) => "two",
        Some(PluralCategory::Few) => "few",
        Some(PluralCategory::Many) => "many",
        Some(PluralCategory::Other) | None => "other",
    })
}

/// The source, with `{ $count ->` turned into `{ FUNCTION($count, 0, 1) ->`.
pub fn wrap_selectors(resource: &FluentResource) -> String {
    let mut found = Insertions { source: resource.source(), texts: Vec::new() };
    for entry in resource.entries() {
        let (value, attributes) = match entry {
            Entry::Message(message) => (message.value.as_ref(), &message.attributes),
            Entry::Term(term) => (Some(&term.value), &term.attributes),
            _ => continue,
        };
        value.into_iter().chain(attributes.iter().map(|it| &it.value)).for_each(|it| found.add_pattern(it));
    }
    let (mut wrapped, mut done) = (String::new(), 0);
    for (offset, text) in &found.texts {
        wrapped.extend([&found.source[done..*offset], text]);
        done = *offset;
    }
    wrapped + &found.source[done..]
}

struct Insertions<'a> {
    source: &'a str,
    /// In order of their offsets.
    texts: Vec<(usize, String)>,
}

impl Insertions<'_> {
    fn offset_of(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.source.as_ptr().addr()
    }

    fn add_pattern(&mut self, pattern: &Pattern<&str>) {
        for element in &pattern.elements {
            if let PatternElement::Placeable { expression } = element {
                self.add_expression(expression);
            }
        }
    }

    fn add_expression(&mut self, expression: &Expression<&str>) {
        let (selector, variants) = match expression {
            Expression::Select { selector, variants } => (selector, variants),
            Expression::Inline(InlineExpression::Placeable { expression }) => {
                return self.add_expression(expression);
            }
            Expression::Inline(_) => return,
        };
        let start = match selector {
            InlineExpression::VariableReference { id } => Some(self.offset_of(id.name) - '$'.len_utf8()),
            InlineExpression::FunctionReference { id, .. } => Some(self.offset_of(id.name)),
            _ => None,
        };
        let arrow = variants.first().and_then(|first| {
            let (VariantKey::Identifier { name: key } | VariantKey::NumberLiteral { value: key }) = first.key;
            self.source[..self.offset_of(key)].rfind("->")
        });
        if let Some((start, arrow)) = start.zip(arrow) {
            let exact = String::from_iter(variants.iter().filter_map(|variant| match variant.key {
                VariantKey::NumberLiteral { value } => Some(format!(", {value}")),
                VariantKey::Identifier { .. } => None,
            }));
            self.texts.extend([(start, format!("{FUNCTION}(")), (arrow, exact + ") ")]);
        }
        variants.iter().for_each(|variant| self.add_pattern(&variant.value));
    }
}
