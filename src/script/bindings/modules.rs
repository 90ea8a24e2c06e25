//! Calls to the modules of a program that embeds the runtime. Arguments and results are encoded as JSON, so that a
//! recording can store the results.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::MultiValue;
use serde_json::Value;

use super::Bindings;
use super::data::from_json;
use crate::script::plain_data::from_value;

pub fn install(bindings: &Bindings) -> mlua::Result<()> {
    let modules = bindings.shared.setup.modules.iter();
    let names = modules
        .map(|module| (module.name.as_str(), Vec::from_iter(module.functions.keys().map(String::as_str))));
    bindings.table.set("module_functions", bindings.lua.create_table_from(names)?)?;
    bindings.bind("encode_arguments", |_, _, arguments: MultiValue| {
        let values: mlua::Result<Vec<Value>> = arguments.into_iter().map(from_value).collect();
        Ok(values.ok().map(|values| Value::Array(values).to_string()))
    })?;
    bindings.bind(
        "call_module",
        |_, shared, (is_recorded, module, name, json): (bool, String, String, String)| {
            let call = || {
                let found = shared.setup.modules.iter().rfind(|found| found.name == module);
                let function =
                    found.and_then(|found| found.functions.get(&name)).ok_or("there is no such function")?;
                let arguments = serde_json::from_str(&json).map_err(|error| error.to_string())?;
                catch_unwind(AssertUnwindSafe(|| function(arguments)))
                    .unwrap_or_else(|_| Err("it panicked".to_owned()))
            };
            let real = || serde_json::to_string(&call()).expect("a result is plain data");
            Ok(if is_recorded { shared.external_inputs.borrow_mut().text(real) } else { real() })
        },
    )?;
    bindings.bind("decode_result", |lua, _, json: String| {
        let result = serde_json::from_str(&json)
            .unwrap_or_else(|_| Err("the recording has no result for it".to_owned()));
        match result {
            Ok(value) => from_json(lua, value).map(|value| (value, None)),
            Err(problem) => Ok((mlua::Nil, Some::<String>(problem))),
        }
    })
}
