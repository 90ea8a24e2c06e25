//! Holds docs/api/moonstage.lua to the running engine, and docs/reference.md to that file.
//!
//! These are unit tests of `script`, because only the prelude's own tables can list every name.

mod bindings;
mod definitions;
mod reference;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use definitions::Definitions;

use super::{Script, Setup};
use crate::files::{Backend, CURSORS, GameFiles, Layout, Orientation, Scaling, Settings};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn definitions() -> Definitions {
    Definitions::parse(&std::fs::read_to_string(Path::new(ROOT).join("docs/api/moonstage.lua")).unwrap())
}

pub(super) fn script() -> Script {
    let files = GameFiles::new(Layout::find(Path::new(ROOT)).unwrap(), None);
    let setup = Setup {
        files,
        seed: 0,
        backend: None,
        is_editable: false,
        keeps_locals: false,
        tracer: None,
        has_speaker: false,
        output: Arc::new(|_| {}),
        on_hang: Arc::new(drop),
        mods: Default::default(),
        saves: Default::default(),
        host: Default::default(),
        modules: Default::default(),
    };
    Script::new(setup).unwrap()
}

/// The names that the engine has, by the class or alias that should list them.
fn live_names() -> BTreeMap<String, BTreeSet<String>> {
    let script = script();
    let mut names: BTreeMap<String, BTreeSet<String>> =
        script.lua.load(include_str!("live_names.lua")).eval().unwrap();
    names.insert("ms.Options".into(), Settings::script_keys().map(Into::into).collect());
    names.insert("ms.Scaling".into(), Scaling::NAMED.map(|(name, _)| name.into()).into());
    names.insert("ms.Backend".into(), Backend::NAMED.map(|(name, _)| name.into()).into());
    names.insert("ms.Orientation".into(), Orientation::NAMED.map(|(name, _)| name.into()).into());
    names.insert("ms.Cursor".into(), CURSORS.map(Into::into).into());
    names
}

#[test]
fn definitions_and_engine_have_the_same_names() {
    let (declared, live) = (definitions().names(), live_names());
    let mut problems = Vec::new();
    for owner in declared.keys().chain(live.keys()).collect::<BTreeSet<_>>() {
        let [declared, live] = [&declared, &live].map(|names| names.get(owner).cloned().unwrap_or_default());
        problems.extend(declared.difference(&live).map(|name| format!("{owner}: the engine has no {name}")));
        problems
            .extend(live.difference(&declared).map(|name| format!("{owner}: the definitions lack {name}")));
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn reference_is_made_from_the_definitions() {
    let (path, expected) = (Path::new(ROOT).join("docs/reference.md"), reference::render(&definitions()));
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(found == expected, "docs/reference.md is out of date; run `make reference`");
}
