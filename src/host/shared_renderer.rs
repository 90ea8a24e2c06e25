//! A renderer without a window, which is opened when it is first needed, and serves any thread.

use std::sync::{Arc, Mutex, PoisonError};

use crate::files::Backend;
use crate::render::Offscreen;
use crate::report::Fault;
use crate::script::Photographer;

#[derive(Clone, Default)]
pub struct SharedRenderer(Arc<Mutex<Option<Result<Offscreen, Fault>>>>);

impl SharedRenderer {
    pub fn with<T>(
        &self,
        backend: Backend,
        work: impl FnOnce(&mut Offscreen) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut renderer = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let opened = renderer.get_or_insert_with(|| Offscreen::open(backend));
        opened.as_mut().map_err(|fault| fault.clone()).and_then(work)
    }

    pub fn photographer(&self) -> Photographer {
        let renderer = self.clone();
        Arc::new(move |frame, backend| renderer.with(backend, |it| it.capture(&frame)).ok()?.into_image())
    }
}
