//! Holds the source, in both languages, to the rules of docs/architecture.md.

use crate::support::{files_in, repository};

/// From the top. Modules on one line may not use each other.
const RUST_LAYERS: &[&[&str]] = &[
    &["cli"],
    &["host"],
    &["engine"],
    &["script"],
    &["render", "assets", "audio", "platform"],
    &["draw"],
    &["world"],
    &["files"],
    &["system"],
    &["report"],
];

/// The prelude's folders, from the top.
const LUA_LAYERS: &[&str] = &[
    "main", "tools", "reload", "mods", "game", "scene", "ui", "input", "network", "physics", "audio",
    "graphics", "language", "storage", "sandbox", "entity", "core", "luajit",
];
/// What Rust provides to every layer.
/// game/api.lua loads every module in these.
const FEATURE_FOLDERS: &[&str] = &["entity/", "graphics/", "audio/", "physics/", "ui/", "scene/"];

const RUST_MODULES: &[&str] = &["bindings", "native"];
/// The one module whose fields others may assign.
const SHARED_MODULE: &str = "core/context";

/// Each word, and the only paths that may have it.
const CONFINED_IN_RUST: &[(&str, &[&str])] = &[
    ("mlua", &["script"]),
    ("lua_State", &["script/luajit"]),
    ("lua_sethook(", &["script/luajit/hook.rs"]),
    ("egui", &["host/inspector"]),
    ("kira::", &["audio"]),
    ("ureq", &["platform/network"]),
    ("TcpStream", &["platform/network"]),
    ("wgpu::", &["render"]),
    ("winit::", &["host", "render/target.rs"]),
    (
        "unsafe {",
        &[
            "script/luajit",
            "audio/device.rs",
            "render/target_browser.rs",
            "system/page.rs",
            "report/panics_browser.rs",
        ],
    ),
    (
        "allow(unsafe_code",
        &[
            "script/luajit/mod.rs",
            "audio/device.rs",
            "render/target_browser.rs",
            "system/page.rs",
            "report/panics_browser.rs",
        ],
    ),
    // Its results may change with the compiler, so nothing that is stored may depend on it.
    ("DefaultHasher", &["draw/frame/mod.rs", "script/source/outline.rs"]),
];
const CONFINED_IN_LUA: &[(&str, &[&str])] = &[
    ("ffi", &["luajit/buffer"]),
    ("jit", &["luajit/compiler", "luajit/gc", "luajit/sampler", "luajit/bytecode", "luajit/tables"]),
    ("jit_util", &["luajit/bytecode", "luajit/sampler"]),
    ("newproxy", &["luajit/gc"]),
    // These two only name the scripts' own `debug.sethook`, which sets none.
    ("sethook", &["sandbox/debug", "sandbox/globals"]),
];

/// Each file under a folder, with its path from there.
fn sources(folder: &str, ending: &str) -> Vec<(String, String)> {
    let root = repository().join(folder);
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        (name, std::fs::read_to_string(&path).unwrap())
    };
    let sources: Vec<_> = files_in(&root, ending).into_iter().map(read).collect();
    assert!(sources.len() > 50, "{folder} has only {} files", sources.len());
    sources
}

/// Each module of the prelude, with its name and its lines of code.
fn prelude() -> impl Iterator<Item = (String, Vec<String>)> {
    sources("src/script/lua", "lua").into_iter().map(|(path, source)| {
        let code = source.lines().map(str::trim).filter(|line| !line.starts_with("--"));
        (path.trim_end_matches(".lua").to_owned(), code.map(str::to_owned).collect())
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn rust_depth(module: &str) -> usize {
    let layer = RUST_LAYERS.iter().position(|layer| layer.contains(&module));
    layer.unwrap_or_else(|| panic!("{module:?} is in no layer"))
}

fn lua_depth(module: &str) -> usize {
    let folder = module.split_once('/').filter(|(_, file)| !file.contains('/')).map(|(folder, _)| folder);
    let layer = LUA_LAYERS.iter().position(|layer| Some(*layer) == folder);
    layer.unwrap_or_else(|| panic!("{module:?} is not directly in one of the prelude's folders"))
}

#[test]
fn rust_dependencies_point_only_down() {
    for (path, source) in sources("src", "rs").into_iter().filter(|(path, _)| path.contains('/')) {
        let own = words(&path).next().unwrap();
        assert!(!source.contains("crate::{"), "{path} must name each layer in a `use` of its own");
        for used in source.split("crate::").skip(1).filter_map(|rest| words(rest).next()) {
            assert!(used == own || rust_depth(used) > rust_depth(own), "{path} uses {used}");
            assert!((own, used) != ("render", "world"), "{path} uses world, and should know only frames");
        }
    }
}

#[test]
fn each_outside_interface_has_one_user() {
    for (path, source) in sources("src", "rs") {
        for (word, allowed) in CONFINED_IN_RUST {
            let is_allowed = allowed.iter().any(|prefix| path.starts_with(prefix));
            assert!(is_allowed || !source.contains(word), "{path} has {word}");
        }
    }
}

#[test]
fn the_browser_differs_only_by_whole_modules() {
    let is_a_condition =
        |line: &&str| line.contains("cfg") && (line.contains("browser") || line.contains("wasm"));
    for (path, source) in sources("src", "rs").into_iter().filter(|(path, _)| path.contains('/')) {
        for line in source.lines().filter(is_a_condition) {
            assert!(line.starts_with("#[cfg_attr(browser, path = "), "{path} has {line}");
        }
    }
}

#[test]
fn lua_requires_point_only_down() {
    for (module, lines) in prelude() {
        let own = lua_depth(&module);
        let padded =
            Vec::from_iter(lines.iter().map(|line| format!(" {line}").replace("(require(", "( require(")));
        let required = padded.iter().flat_map(|line| line.split(" require(\"").skip(1));
        for used in required.filter_map(|rest| Some(rest.split_once("\")")?.0)) {
            let is_of_the_vm = !used.contains('/') && module.starts_with("luajit/");
            assert!(
                is_of_the_vm || RUST_MODULES.contains(&used) || lua_depth(used) >= own,
                "{module} requires {used}"
            );
        }
    }
}

#[test]
fn every_lua_module_is_loaded() {
    let all_code: String = prelude().flat_map(|(_, lines)| lines).collect();
    // Rust loads a tool by its name, when it is first used.
    let all_rust: String = sources("src", "rs").into_iter().map(|(_, source)| source).collect();
    for (module, _) in prelude().filter(|(module, _)| module != "main/entry") {
        let loads_itself = FEATURE_FOLDERS.iter().any(|folder| module.starts_with(folder));
        let is_a_tool =
            module.strip_prefix("tools/").is_some_and(|name| all_rust.contains(&format!("\"{name}\"")));
        assert!(
            loads_itself || is_a_tool || all_code.contains(&format!("require(\"{module}\")")),
            "nothing requires {module}, and only the modules in {FEATURE_FOLDERS:?} are loaded without that"
        );
    }
}

#[test]
fn what_is_particular_to_luajit_is_in_listed_modules() {
    for (module, lines) in prelude() {
        for (word, allowed) in CONFINED_IN_LUA {
            let has_it = lines.iter().any(|line| words(line).any(|own| own == *word));
            assert!(!has_it || allowed.contains(&module.as_str()), "{module} has {word}");
        }
    }
}

/// What a statement that StyLua has formatted assigns to. A target with an index is left out: that is an entry in a
/// table of data, and no field.
fn assigned_names(line: &str) -> Vec<&str> {
    if let Some(definition) = line.strip_prefix("function ") {
        return Vec::from_iter(definition.split('(').next());
    }
    let targets = line.split_once(" = ").map(|(targets, _)| targets).or(line.strip_suffix(" ="));
    let is_name =
        |target: &&str| target.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    targets
        .filter(|_| !line.starts_with("local "))
        .into_iter()
        .flat_map(|list| list.split(", "))
        .filter(is_name)
        .collect()
}

/// The assignments to a field of a required module, directly or through a local that is set to a part of one.
fn foreign_assignments(lines: &[String]) -> Vec<&str> {
    let mut foreign: Vec<&str> = Vec::new();
    for (names, values) in lines.iter().filter_map(|line| line.strip_prefix("local ")?.split_once(" = ")) {
        for (name, value) in names.split(", ").zip(values.split(", ")) {
            let is_module = value.starts_with("require(") && !value.contains(SHARED_MODULE);
            let is_part = value
                .split_once('.')
                .is_some_and(|(owner, field)| foreign.contains(&owner) && words(field).eq([field]));
            foreign.extend((is_module || is_part).then_some(name));
        }
    }
    let is_foreign =
        |target: &&str| target.split_once(['.', ':']).is_some_and(|(owner, _)| foreign.contains(&owner));
    lines.iter().flat_map(|line| assigned_names(line)).filter(is_foreign).collect()
}

#[test]
fn no_lua_module_assigns_to_a_field_of_another() {
    let sample = [
        "local a = require(\"x/a\")",
        "local b = a.b",
        "own.x, a.y = 1, 2",
        "function b:z()",
        "a.list[1] = 3",
    ];
    assert_eq!(foreign_assignments(&sample.map(str::to_owned)), ["a.y", "b:z"]);
    let mut found = Vec::new();
    for (module, lines) in prelude() {
        found.extend(
            foreign_assignments(&lines).into_iter().map(|target| format!("{module} assigns to {target}")),
        );
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}
