//! One entry under `[settings]` in a manifest: a default alone, or a table that also has a label, a range or choices.

use serde::{Deserialize, Serialize};
use toml::Value;

use crate::report::did_you_mean;

const KEYS: [&str; 7] = ["default", "label", "description", "min", "max", "step", "choices"];
/// A slider holds no more.
const MAX_MAGNITUDE: f64 = 1e12;
const MIN_STEP: f64 = 1e-9;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Setting {
    key: String,
    default: Option<Value>,
    label: Option<String>,
    description: Option<String>,
    min: Option<f64>,
    max: Option<f64>,
    step: Option<f64>,
    choices: Option<Vec<Value>>,
    /// Its default is written with no decimal point.
    is_whole: bool,
}

fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

impl Setting {
    /// An error or a warning continues the sentence "the setting NAME".
    pub fn parse(key: &str, written: Value, mut warn: impl FnMut(String)) -> Result<Self, String> {
        let setting = match written {
            Value::Table(table) => {
                for unknown in table.keys().filter(|key| !KEYS.contains(&key.as_str())) {
                    warn(format!("has no key {unknown:?}{}", did_you_mean(unknown, KEYS)));
                }
                let one_line = |error: toml::de::Error| {
                    error.to_string().trim().replace('\n', " ").replace("f64", "a number")
                };
                table.try_into().map_err(|error| format!("has an {}", one_line(error)))?
            }
            default => Self { default: Some(default), ..Self::default() },
        };
        let is_whole = setting.default.as_ref().is_some_and(Value::is_integer);
        setting.check().map(|()| Self { key: key.to_owned(), is_whole, ..setting })
    }

    fn check(&self) -> Result<(), String> {
        let default =
            self.default.as_ref().ok_or("needs a default, as in { default = 1, min = 0, max = 5 }")?;
        if !(default.is_bool() || default.is_str() || number(default).is_some()) {
            return Err("must be a number, a string, true or false, or a table that has one as its default"
                .to_owned());
        }
        let bounds = [("min", self.min), ("max", self.max), ("step", self.step)];
        for (name, bound) in bounds.into_iter().filter_map(|(name, bound)| Some((name, bound?))) {
            let least = if name == "step" { MIN_STEP } else { -MAX_MAGNITUDE };
            if number(default).is_none() || self.choices.is_some() {
                return Err(format!("has {name}, which is only for a number without choices"));
            } else if !(least..=MAX_MAGNITUDE).contains(&bound) {
                return Err(format!("needs a {name} from {least:e} to {MAX_MAGNITUDE:e}, not {bound}"));
            }
        }
        match (number(default), self.min, self.max) {
            (_, Some(min), Some(max)) if min > max => {
                Err(format!("has a min of {min}, above its max of {max}"))
            }
            (Some(value), Some(min), _) if value < min => {
                Err(format!("has a default of {value}, below its min of {min}"))
            }
            (Some(value), _, Some(max)) if value > max => {
                Err(format!("has a default of {value}, above its max of {max}"))
            }
            _ => self.choices.as_ref().map_or(Ok(()), |choices| check_choices(choices, default)),
        }
    }
}

fn check_choices(choices: &[Value], default: &Value) -> Result<(), String> {
    let is_alike =
        |choice: &&Value| choice.same_type(default) || number(choice).and(number(default)).is_some();
    let is_default =
        |choice| choice == default || number(choice).is_some_and(|it| Some(it) == number(default));
    match choices.iter().find(|choice| !is_alike(choice)) {
        Some(odd) => {
            Err(format!("has the choice {odd}, which is of another type than its default, {default}"))
        }
        None if choices.iter().any(is_default) => Ok(()),
        None => Err(format!("has the default {default}, which is not one of its choices")),
    }
}
