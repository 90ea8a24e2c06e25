//! Holds the prelude and the two modules that Rust gives it to each other.

use std::collections::{BTreeMap, BTreeSet};

use crate::script::prelude::MODULES;

/// The names that follow `module.` in the prelude's code.
fn used_names(module: &str) -> BTreeSet<String> {
    let code = MODULES
        .iter()
        .flat_map(|(_, source)| source.lines())
        .filter(|line| !line.trim_start().starts_with("--"));
    let paths =
        code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)));
    let name = |path: &str| Some(path.strip_prefix(module)?.strip_prefix('.')?.split('.').next()?.to_owned());
    paths.filter_map(name).collect()
}

#[test]
fn the_prelude_uses_every_binding_and_no_other() {
    let script = super::script();
    for module in ["bindings", "native"] {
        let table: BTreeMap<String, mlua::Value> =
            script.lua.load(format!("return require('{module}')")).eval().unwrap();
        let (mut provided, used) = (BTreeSet::from_iter(table.into_keys()), used_names(module));
        // It is nil unless a test gives a save.
        provided.extend((module == "bindings").then(|| "preset_save".to_owned()));
        let difference = |a: &BTreeSet<String>, b| Vec::from_iter(a.difference(b).cloned());
        assert_eq!(difference(&used, &provided), [""; 0], "{module} lacks these");
        assert_eq!(difference(&provided, &used), [""; 0], "the prelude never uses these of {module}");
    }
}
