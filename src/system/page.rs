//! Calls between the engine and the page that holds it. web/bridge.js is the other end, and `Host` in
//! web/page/engine.js lists what can be called.

#![allow(unsafe_code, reason = "JavaScript is reached through C's calling convention")]

use std::cell::RefCell;

use serde::Serialize;
use serde::de::DeserializeOwned;

unsafe extern "C" {
    /// Returns the length of the reply, which `page_take_reply` then copies.
    fn page_call(call: *const u8, call_length: usize, bytes: *const u8, byte_count: usize) -> usize;
    fn page_take_reply(into: *mut u8);
}

thread_local!(static LISTENER: RefCell<Option<Box<dyn FnMut()>>> = RefCell::default());

/// Calls one of the page's functions with a tuple of arguments, followed by `bytes`.
pub fn ask<R: DeserializeOwned>(function: &str, arguments: impl Serialize, bytes: &[u8]) -> R {
    let call = serde_json::to_vec(&(function, arguments)).expect("it is plain data");
    // SAFETY: the page reads both slices during the call, and then writes as many bytes as it has announced.
    let reply = unsafe {
        let mut reply = vec![0; page_call(call.as_ptr(), call.len(), bytes.as_ptr(), bytes.len())];
        page_take_reply(reply.as_mut_ptr());
        reply
    };
    serde_json::from_slice(&reply).unwrap_or_else(|error| panic!("the page's {function} is at odds: {error}"))
}

pub fn tell(function: &str, arguments: impl Serialize) {
    ask(function, arguments, &[])
}

/// Has `receive` called with each request that the page makes from now on.
pub fn listen<T: DeserializeOwned>(mut receive: impl FnMut(T) + 'static) {
    LISTENER.set(Some(Box::new(move || receive(ask("takeRequest", (), &[])))));
}

#[unsafe(no_mangle)]
extern "C-unwind" fn moonstage_wake() {
    LISTENER.with_borrow_mut(|listener| listener.iter_mut().for_each(|receive| receive()));
}
