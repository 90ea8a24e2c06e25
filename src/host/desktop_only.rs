//! A tool that a browser never has. Saying so at each use lets the linker leave its code out of what players download.

use std::ops::{Deref, DerefMut};

use crate::system::HAS_THREADS;

pub struct DesktopOnly<T>(Option<T>);

impl<T> DesktopOnly<T> {
    pub const NONE: Self = Self(None);

    pub fn toggle(&mut self, make: impl FnOnce() -> T) {
        self.0 = if HAS_THREADS && self.0.is_none() { Some(make()) } else { None };
    }
}

impl<T> Deref for DesktopOnly<T> {
    type Target = Option<T>;

    #[inline(always)]
    fn deref(&self) -> &Option<T> {
        assert!(HAS_THREADS || self.0.is_none());
        &self.0
    }
}

impl<T> DerefMut for DesktopOnly<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Option<T> {
        assert!(HAS_THREADS || self.0.is_none());
        &mut self.0
    }
}
