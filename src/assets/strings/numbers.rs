//! Writes a number with its language's digits and separators, which the Fluent crates leave undone.

use fluent_bundle::types::{FluentNumber, FluentNumberStyle};
use icu_decimal::input::Decimal;
use icu_decimal::options::GroupingStrategy;
use icu_decimal::{DecimalFormatter, DecimalFormatterPreferences};
use intl_memoizer::{IntlLangMemoizer, Memoizable};
use unic_langid::LanguageIdentifier;

const MAX_DIGITS: usize = 20;
const USUAL_FRACTION_DIGITS: usize = 3;

struct Formatter(DecimalFormatter);

impl Memoizable for Formatter {
    /// Whether digits are grouped.
    type Args = bool;
    type Error = ();

    fn construct(language: LanguageIdentifier, is_grouped: bool) -> Result<Self, ()> {
        let locale: icu_locale_core::Locale = language.to_string().parse().map_err(drop)?;
        let grouping = if is_grouped { GroupingStrategy::Auto } else { GroupingStrategy::Never };
        DecimalFormatter::try_new(DecimalFormatterPreferences::from(locale), grouping.into())
            .map(Self)
            .map_err(drop)
    }
}

/// Rounded and padded as its options say.
pub fn as_shown(FluentNumber { value, options }: &FluentNumber) -> Option<Decimal> {
    let is_percent = options.style == FluentNumberStyle::Percent;
    let least = options.minimum_fraction_digits.unwrap_or(0).min(MAX_DIGITS);
    let usual = if is_percent { 0 } else { USUAL_FRACTION_DIGITS };
    let most = options.maximum_fraction_digits.unwrap_or(usual).clamp(least, MAX_DIGITS);
    let mut decimal =
        Decimal::try_from_str(&format!("{:.most$}", if is_percent { value * 100.0 } else { *value })).ok()?;
    decimal.trim_end();
    decimal.pad_end(-(least as i16));
    decimal.pad_start(options.minimum_integer_digits.unwrap_or(1).min(MAX_DIGITS) as i16);
    Some(decimal)
}

pub fn format(number: &FluentNumber, memoizer: &IntlLangMemoizer) -> Option<String> {
    let (decimal, options) = (as_shown(number)?, &number.options);
    let is_percent = options.style == FluentNumberStyle::Percent;
    let digits = memoizer
        .with_try_get::<Formatter, _, _>(options.use_grouping, |it| it.0.format(&decimal).to_string());
    digits.ok().map(|digits| digits + if is_percent { "%" } else { "" })
}
