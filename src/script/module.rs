//! Lua modules added by a program that embeds the runtime.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

type Function = Box<dyn Fn(Vec<Value>) -> Result<Value, String> + Send + Sync>;

/// A Lua module whose functions are written in Rust. Scripts get it with `require`.
///
/// What a function returns counts as input: a recording keeps it, and a replay does not call the function.
pub struct Module {
    pub(super) name: String,
    pub(super) functions: BTreeMap<String, Function>,
}

impl Module {
    /// Creates an empty module. It shadows any script with the same name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), functions: BTreeMap::new() }
    }

    /// Adds a function. It takes a tuple of its arguments, or `()` for none. They and its result are plain data:
    /// nil, booleans, numbers, strings and tables of those.
    ///
    /// An `Err`, a panic, or arguments of another shape raise an error at the script's line.
    #[must_use]
    pub fn function<A: DeserializeOwned, R: Serialize>(
        mut self,
        name: impl Into<String>,
        function: impl Fn(A) -> Result<R, String> + Send + Sync + 'static,
    ) -> Self {
        let call = move |arguments: Vec<Value>| {
            let none = arguments.is_empty().then(|| A::deserialize(Value::Null).ok()).flatten();
            let read = none.map_or_else(|| serde_json::from_value(Value::Array(arguments)), Ok);
            let result = function(read.map_err(|error| format!("wrong arguments: {error}"))?)?;
            serde_json::to_value(result).map_err(|error| format!("its result is not plain data: {error}"))
        };
        self.functions.insert(name.into(), Box::new(call));
        self
    }
}
