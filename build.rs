//! Builds LuaJIT with the changes in luajit/, lists the prelude's modules, and sets up the browser's runtime.

use std::path::{Path, PathBuf};
use std::{env, fs};

const PRELUDE: &str = "src/script/lua";
const LUAJIT_CHANGES: &str = "luajit";
/// Without the first, compiled loops never look at hooks. The second keeps rounding the same on every CPU.
const LUAJIT_FLAGS: &str = "-DLUAJIT_ENABLE_CHECKHOOK -ffp-contract=off";

/// What the page gets. web/page/engine.js is its other side.
const EMSCRIPTEN_FLAGS: &str = "-O1 --profiling-funcs --js-library=web/bridge.js -Wl,--wrap=eglGetProcAddress -sENVIRONMENT=web \
    -sEXPORT_ES6 -sINVOKE_RUN=0 -sASSERTIONS=0 -sEXPORTED_FUNCTIONS=_main,_moonstage_wake \
    -sEXPORTED_RUNTIME_METHODS=FS,ENV,callMain -sFORCE_FILESYSTEM -sSUPPORT_LONGJMP=wasm -sALLOW_MEMORY_GROWTH \
    -sSTACK_SIZE=8MB -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sFULL_ES3 -sGL_ENABLE_GET_PROC_ADDRESS";

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rerun-if-changed={PRELUDE}");
    println!("cargo:rerun-if-changed={LUAJIT_CHANGES}");
    println!("cargo:rustc-check-cfg=cfg(browser)");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let target = env::var("TARGET").expect("cargo sets TARGET");
    if target.ends_with("emscripten") {
        println!("cargo:rustc-cfg=browser");
        println!("cargo:rerun-if-changed=web/bridge.js");
        EMSCRIPTEN_FLAGS.split_whitespace().for_each(|flag| println!("cargo:rustc-link-arg-bins={flag}"));
    }
    link_luajit(&out, &target);
    list_prelude(&out, target.ends_with("emscripten"));
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn link_luajit(out: &Path, target: &str) {
    assert!(
        !target.contains("msvc"),
        "LuaJIT's MSVC build takes neither patches nor flags, which Moonstage needs. Build for \
         x86_64-pc-windows-gnu instead."
    );
    // This script runs after every edit of the prelude, which cannot change LuaJIT.
    let (own, is_wasm) = (Path::new(LUAJIT_CHANGES), target.starts_with("wasm"));
    let interpreter = entries(&own.join("wasm")).filter(|_| is_wasm);
    let mut files = Vec::from_iter(entries(own).filter(|path| path.is_file()).chain(interpreter));
    files.sort();
    let read = |file: &PathBuf| fs::read(file).expect("luajit/ is readable");
    let inputs = Vec::from_iter(files.iter().flat_map(read).chain(*include_bytes!("build.rs")));
    let stamp = out.join("luajit-built-from");
    if !fs::read(&stamp).is_ok_and(|earlier| earlier == inputs) {
        // Copied, so that make finds them by a relative path. An absolute one might have a space in it.
        let changes = out.join("luajit-changes");
        let _ = fs::remove_dir_all(&changes);
        fs::create_dir(&changes).expect("OUT_DIR is writable");
        for file in &files {
            fs::copy(file, changes.join(file.file_name().unwrap_or_default())).expect("OUT_DIR is writable");
        }
        // luajit-src copies the source and runs make in one call, and passes only the environment on.
        // SAFETY: a build script has one thread.
        unsafe {
            env::set_var("TARGET_CFLAGS", LUAJIT_FLAGS);
            env::set_var("MAKEFILES", "../../luajit-changes/apply.mk");
            if is_wasm {
                env::set_var("MAKEFILES", "../../luajit-changes/apply.mk ../../luajit-changes/wasm.mk");
                ["HOST_CC", "STATIC_CC", "TARGET_AR", "TARGET_STRIP"]
                    .iter()
                    .for_each(|tool| env::set_var(tool, "cc"));
            }
        }
        luajit_src::Build::new().lua52compat(true).debug(false).build();
        fs::write(stamp, inputs).expect("OUT_DIR is writable");
    }
    let modifiers = if target.contains("windows") { ":+whole-archive" } else { "" };
    println!("cargo:rustc-link-search=native={}", out.join("lib").display());
    println!("cargo:rustc-link-lib=static{modifiers}=luajit");
}

/// Writes an array of each module's name and source, sorted by name, for src/script/prelude.rs.
fn list_prelude(out: &Path, is_downloaded: bool) {
    let mut names = Vec::new();
    for folder in entries(Path::new(PRELUDE)) {
        for file in entries(&folder).filter(|file| file.extension().is_some_and(|ending| ending == "lua")) {
            let [folder, stem] = [&folder, &file].map(|path| path.file_stem().unwrap_or_default().display());
            names.push(format!("{folder}/{stem}"));
        }
    }
    names.sort();
    let row = |name| {
        let source = fs::read_to_string(format!("{PRELUDE}/{name}.lua")).expect("the prelude is UTF-8");
        // Players need no comments and no indentation. The lines stay, for their numbers.
        let code = source.lines().map(str::trim).map(|line| if line.starts_with("--") { "" } else { line });
        let source = if is_downloaded { &Vec::from_iter(code).join("\n") } else { &source };
        format!("({name:?}, {source:?}),\n")
    };
    let rows: String = names.iter().map(row).collect();
    fs::write(out.join("prelude_modules.rs"), format!("[\n{rows}]")).expect("OUT_DIR is writable");
}
