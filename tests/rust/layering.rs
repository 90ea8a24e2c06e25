//! Holds the source to the layers of docs/architecture.md.

use crate::support::{files_in, repository};

/// From the top. Modules on one line may not use each other.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["host"],
    &["engine"],
    &["script"],
    &["render", "assets", "audio"],
    &["draw"],
    &["world"],
    &["files"],
    &["report"],
];

/// Each word, and the only paths that may have it.
const CONFINED: &[(&str, &[&str])] = &[
    ("mlua", &["script"]),
    ("egui", &["host/inspector"]),
    ("kira::", &["audio"]),
    ("wgpu::", &["render"]),
    ("winit::", &["host", "render/window.rs"]),
    ("unsafe {", &["script/luajit", "audio/device.rs"]),
    ("allow(unsafe_code", &["script/luajit/mod.rs", "audio/device.rs"]),
];

fn sources() -> impl Iterator<Item = (String, String)> {
    let root = repository().join("src");
    files_in(&root, "rs").into_iter().map(move |path| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        (name, std::fs::read_to_string(&path).unwrap())
    })
}

fn depth(module: &str) -> usize {
    LAYERS
        .iter()
        .position(|layer| layer.contains(&module))
        .unwrap_or_else(|| panic!("{module:?} is in no layer"))
}

#[test]
fn dependencies_point_only_down() {
    for (path, source) in sources().filter(|(path, _)| path != "lib.rs" && path != "main.rs") {
        let own = path.split(['/', '.']).next().unwrap();
        for rest in source.split("crate::").skip(1) {
            let used = rest.split(|letter: char| !letter.is_alphabetic()).next().unwrap();
            assert!(used == own || depth(used) > depth(own), "{path} uses {used}");
        }
    }
}

#[test]
fn each_outside_interface_has_one_user() {
    for (path, source) in sources() {
        for (word, allowed) in CONFINED {
            assert!(
                !source.contains(word) || allowed.iter().any(|prefix| path.starts_with(prefix)),
                "{path} has {word}"
            );
        }
    }
}
