//! Builds LuaJIT with the one flag that the watchdog depends on, and lists the prelude's modules.

use std::path::{Path, PathBuf};
use std::{env, fs};

const PRELUDE: &str = "src/script/lua";
/// Without it, compiled loops never look at hooks.
const LUAJIT_FLAGS: &str = "-DLUAJIT_ENABLE_CHECKHOOK";

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rerun-if-changed={PRELUDE}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    link_luajit(&out);
    list_prelude(&out);
}

fn link_luajit(out: &Path) {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    assert!(
        !target.contains("msvc"),
        "LuaJIT's MSVC build cannot take {LUAJIT_FLAGS}, without which an endless loop in a script cannot be \
         stopped. Build for x86_64-pc-windows-gnu instead."
    );
    // This script runs after every edit of the prelude, but only an edit of the script itself can change LuaJIT.
    let (stamp, script) = (out.join("luajit-built-by.rs"), include_str!("build.rs"));
    if !fs::read_to_string(&stamp).is_ok_and(|earlier| earlier == script) {
        // luajit-src passes only the environment on to make.
        // SAFETY: a build script has one thread.
        unsafe { env::set_var("TARGET_CFLAGS", LUAJIT_FLAGS) };
        luajit_src::Build::new().lua52compat(true).debug(false).build();
        fs::write(stamp, script).expect("OUT_DIR is writable");
    }
    let modifiers = if target.contains("windows") { ":+whole-archive" } else { "" };
    println!("cargo:rustc-link-search=native={}", out.join("lib").display());
    println!("cargo:rustc-link-lib=static{modifiers}=luajit");
}

/// Writes an array of each module's name and source, sorted by name, for src/script/prelude.rs.
fn list_prelude(out: &Path) {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut names = Vec::new();
    for folder in entries(Path::new(PRELUDE)) {
        for file in entries(&folder).filter(|file| file.extension().is_some_and(|ending| ending == "lua")) {
            let [folder, stem] = [&folder, &file].map(|path| path.file_stem().unwrap_or_default().display());
            names.push(format!("{folder}/{stem}"));
        }
    }
    names.sort();
    let row = |name| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{PRELUDE}/{name}.lua\"))),\n"
        )
    };
    let rows: String = names.iter().map(row).collect();
    fs::write(out.join("prelude_modules.rs"), format!("[\n{rows}]")).expect("OUT_DIR is writable");
}
