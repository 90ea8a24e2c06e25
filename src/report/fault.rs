use std::fmt;

/// A failure that the user can act on. The message starts with `file:line:` wherever there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    /// The script's own stack frames, innermost first.
    pub traceback: Vec<String>,
    /// The step of the lifecycle that failed, if it was one.
    pub stage: Option<&'static str>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), traceback: Vec::new(), stage: None }
    }

    pub fn during(mut self, stage: &'static str) -> Self {
        self.stage.get_or_insert(stage);
        self
    }

    /// The file and line that the message starts with.
    pub fn location(&self) -> Option<(&str, usize)> {
        let (file, rest) = self.message.split_once(':')?;
        let line = rest.split_once(':')?.0.parse().ok()?;
        Some((file, line))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(stage) = self.stage {
            write!(f, "\n  (while running {stage})")?;
        }
        if !self.traceback.is_empty() {
            f.write_str("\nstack traceback:")?;
        }
        self.traceback.iter().try_for_each(|frame| write!(f, "\n  {frame}"))
    }
}

impl std::error::Error for Fault {}
