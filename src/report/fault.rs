use std::fmt::{self, Write};

use serde::Serialize;

/// A failure that the user can act on. The message starts with `file:line:` wherever there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    /// The script's own stack frames, innermost first.
    pub traceback: Vec<StackFrame>,
    /// The lifecycle stage that failed, if any.
    pub stage: Option<&'static str>,
    /// The id of the mod whose code failed.
    pub owner: Option<String>,
    pub is_out_of_memory: bool,
    /// A line for each variable of the frame that failed, if the run keeps locals.
    pub locals: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StackFrame {
    pub file: String,
    pub line: usize,
    /// Such as "in function 'jump'".
    pub what: String,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            traceback: Vec::new(),
            stage: None,
            owner: None,
            is_out_of_memory: false,
            locals: Vec::new(),
        }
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

    /// The lines that follow the message in a log: the stage and the traceback.
    pub fn details(&self) -> String {
        let mut text = self.stage.map(|stage| format!("\n  (while running {stage})")).unwrap_or_default();
        if !self.traceback.is_empty() {
            text += "\nstack traceback:";
        }
        self.traceback.iter().for_each(|frame| _ = write!(text, "\n  {frame}"));
        text
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.message, self.details())
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.what)
    }
}

impl std::error::Error for Fault {}
