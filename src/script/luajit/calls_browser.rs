//! calls.rs for a browser, where there is no FFI. A native is a plain C function of Lua's, and luajit/wasm/vm_memory.c
//! converts its arguments and its result as the FFI would.

use std::ffi::{c_int, c_void};

use mlua::ffi::{self, lua_State};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, MultiValue, Table};

use super::deferred_error;
use crate::script::Shared;
use crate::system::Periodic;

/// The browser's own stack, which we cannot measure, fills faster than this one and has about a megabyte.
pub const STACK_BUDGET: usize = 96 << 10;

type AnyBinding = Box<dyn Fn(&Lua, MultiValue) -> mlua::Result<MultiValue>>;

/// Boxed, so that players download mlua's side of a call once, and not once for each binding.
pub fn create_binding<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    function: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let boxed: AnyBinding =
        Box::new(move |lua, values| function(lua, A::from_lua_multi(values, lua)?)?.into_lua_multi(lua));
    lua.create_function(boxed)
}

unsafe extern "C-unwind" {
    fn memory_check_number(state: *mut lua_State, argument: c_int) -> f64;
    fn memory_check_pointer(state: *mut lua_State, argument: c_int) -> *mut c_void;
    fn memory_push_pointer(state: *mut lua_State, start: *const c_void, element: Element);
}

#[repr(u32)]
enum Element {
    F64,
    U8,
    U16,
    I32,
}

pub trait Argument {
    /// # Safety
    /// `state` must be that of a running C function, which has nothing to drop.
    unsafe fn read(state: *mut lua_State, position: c_int) -> Self;
}

pub trait Returned {
    /// # Safety
    /// `state` must be that of a running C function.
    unsafe fn push(self, state: *mut lua_State);
}

macro_rules! arguments {
    ($($type:ty = $check:ident, $convert:expr;)*) => {$(
        impl Argument for $type {
            unsafe fn read(state: *mut lua_State, position: c_int) -> Self {
                // SAFETY: as for this function.
                $convert(unsafe { $check(state, position) })
            }
        }
    )*};
}
arguments! {
    f64 = memory_check_number, std::convert::identity;
    u32 = memory_check_number, |number: f64| number as i64 as u32;
    bool = memory_check_number, |number| number != 0.0;
    *mut f64 = memory_check_pointer, <*mut c_void>::cast;
    *const u8 = memory_check_pointer, |start: *mut c_void| start.cast_const().cast();
}

macro_rules! results {
    ($value:ident; $($type:ty = $push:path[$($argument:expr),*];)*) => {$(
        impl Returned for $type {
            unsafe fn push(self, state: *mut lua_State) {
                let $value = self;
                _ = $value;
                // SAFETY: a C function has room for a result.
                unsafe { $push(state, $($argument),*) }
            }
        }
    )*};
}
results! { value;
    () = ffi::lua_pushnil[];
    bool = ffi::lua_pushboolean[value.into()];
    u32 = ffi::lua_pushnumber[(value as i32).into()];
    f64 = ffi::lua_pushnumber[value];
    *mut f64 = memory_push_pointer[value.cast(), Element::F64];
    *const f64 = memory_push_pointer[value.cast(), Element::F64];
    *mut u8 = memory_push_pointer[value.cast(), Element::U8];
    *const u16 = memory_push_pointer[value.cast(), Element::U16];
    *const u32 = memory_push_pointer[value.cast(), Element::I32];
}

pub type Export = (&'static str, ffi::lua_CFunction);

macro_rules! export {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {{
        unsafe extern "C-unwind" fn call(state: *mut mlua::ffi::lua_State) -> std::ffi::c_int {
            #[allow(unused, reason = "some take no arguments")]
            let mut positions = 1..;
            // SAFETY: Lua calls this as one of the closures that `module` makes.
            unsafe {
                $(let $argument: $type = super::calls::Argument::read(state, positions.next().unwrap_or(0));)*
                super::calls::finish(state, |shared| $name(shared, $($argument),*))
            }
        }
        (stringify!($name), call as mlua::ffi::lua_CFunction)
    }};
}
pub(super) use export;

/// # Safety
/// `state` must be that of a running closure from `module`.
#[inline(always)]
pub unsafe fn finish<R: Returned>(state: *mut lua_State, native: impl FnOnce(&Shared) -> R) -> c_int {
    // SAFETY: the upvalue is `shared`. Nothing that needs dropping is alive when the error is raised.
    unsafe {
        let shared = &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Shared>();
        match crate::report::catch_engine_bug(|| native(shared)).map_err(deferred_error::set_message) {
            Ok(result) => result.push(state),
            Err(()) => deferred_error::raise(state),
        }
    }
    1
}

pub fn module(lua: &Lua, shared: LightUserData, exports: Vec<Export>) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    for (name, call) in exports {
        // SAFETY: it replaces its one argument with a closure over that.
        let closure: Function =
            unsafe { lua.exec_raw(shared, |state| ffi::lua_pushcclosure(state, call, 1)) }?;
        native.raw_set(name, closure)?;
    }
    Ok(native)
}

/// WebAssembly's memory cannot shrink.
pub fn release_memory() {}

#[unsafe(no_mangle)]
extern "C" fn moonstage_check_time() {
    Periodic::catch_up();
}
