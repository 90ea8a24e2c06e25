//! How Lua calls a native: through the FFI, so that the call compiles into a trace.

use std::ffi::c_void;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, Table};

/// How much of the thread's stack scripts may use. Every thread that runs them has several times as much.
pub const STACK_BUDGET: usize = 1 << 20;

pub fn create_binding<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    function: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    lua.create_function(function)
}

/// A type's name in a C declaration.
pub trait CType {
    const NAME: &str;
}

macro_rules! c_types {
    ($($rust:ty = $name:literal),*) => { $(impl CType for $rust { const NAME: &str = $name; })* };
}
// No slot, count or index reaches 2^31, and LuaJIT keeps signed integers in registers.
c_types!(
    () = "void", bool = "bool", u32 = "int32_t", f64 = "double",
    *mut f64 = "double *", *const f64 = "const double *", *mut u8 = "uint8_t *", *const u8 = "const char *", *const u16 = "const uint16_t *", *const u32 = "const int32_t *"
);

pub struct Export {
    pub name: &'static str,
    pub arguments: &'static [&'static str],
    pub c_type: String,
    pub address: *const c_void,
}

/// The error of a panic is raised just after the call returns (deferred_error.rs).
macro_rules! export {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {{
        use super::calls::{CType, Export};
        extern "C" fn call(shared: &Shared, $($argument: $type),*) -> $result {
            $crate::report::catch_engine_bug(|| $name(shared, $($argument),*)).unwrap_or_else(|problem| {
                super::deferred_error::raise_on_return(&shared.hook, problem);
                Default::default()
            })
        }
        Export {
            name: stringify!($name),
            arguments: &[$(stringify!($argument)),*],
            c_type: format!("{} (*)({})", <$result>::NAME, ["void *" $(, <$type>::NAME)*].join(", ")),
            address: call as *const std::ffi::c_void,
        }
    }};
}
pub(super) use export;

/// Each function is wrapped in a Lua one that passes `shared`.
pub fn module(lua: &Lua, shared: LightUserData, exports: Vec<Export>) -> mlua::Result<Table> {
    let addresses = lua.create_table()?;
    let mut source = "local ffi, native, shared, addresses = require('ffi'), {}, ...\n\
                      shared = ffi.cast('void *', shared)\n"
        .to_owned();
    for Export { name, arguments, c_type, address } in exports {
        addresses.raw_set(name, LightUserData(address.cast_mut()))?;
        let (taken, passed) = (arguments.join(", "), [&["shared"], arguments].concat().join(", "));
        // The parentheses prevent a tail call, which the JIT compiler cannot follow out of a trace's first function.
        source += &format!(
            "do local call = ffi.cast('{c_type}', addresses.{name}) \
             function native.{name}({taken}) return (call({passed})) end end\n"
        );
    }
    source += "return native";
    lua.load(source).set_name("=moonstage:native").call((shared, addresses))
}

/// Returns freed memory to the OS. Otherwise mimalloc would keep it until its next use, and even then return only whole
/// huge pages.
pub fn release_memory() {
    use libmimalloc_sys::{mi_collect, mi_option_arena_purge_min_size as MIN_PURGE_KB, mi_option_set};
    // SAFETY: these may be called at any time, and have nothing to do where another allocator is in use.
    unsafe {
        mi_option_set(MIN_PURGE_KB, 64);
        mi_collect(true);
        mi_option_set(MIN_PURGE_KB, 0);
    }
}
