//! Builds LuaJIT with the one flag that the watchdog depends on.

use std::env;

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    assert!(
        !target.contains("msvc"),
        "LuaJIT's MSVC build cannot take -DLUAJIT_ENABLE_CHECKHOOK, without which an endless loop \
         in a script cannot be stopped. Build for x86_64-pc-windows-gnu instead."
    );

    // Without this flag compiled loops never look at hooks. luajit-src passes only the
    // environment on to make.
    // SAFETY: a build script has one thread.
    unsafe { env::set_var("TARGET_CFLAGS", "-DLUAJIT_ENABLE_CHECKHOOK") };
    let luajit = luajit_src::Build::new().lua52compat(true).debug(false).build();

    if target.contains("windows") {
        println!("cargo:rustc-link-search=native={}", luajit.lib_dir().display());
        println!("cargo:rustc-link-lib=static:+whole-archive=luajit");
    } else {
        luajit.print_cargo_metadata();
    }
}
