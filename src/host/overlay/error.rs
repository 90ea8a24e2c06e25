//! The text of the error overlay: message, source excerpt, traceback and advice.

use super::{BRIGHT, DIM, ERROR_COLOR, Paragraph};
use crate::files::{GameFiles, Layout};
use crate::report::Fault;
use crate::world::Font;

const ERROR_LINE_COLOR: [f64; 4] = [1.0, 0.82, 0.4, 1.0];
const LOCALS_COLOR: [f64; 4] = [0.6, 0.84, 1.0, 1.0];
const MAX_LOCALS: usize = 8;
const CONSOLE_ADVICE: &str = "F12 opens a console among these variables, and a timeline to go back in.";
const MOD_MENU_ADVICE: &str =
    "To switch a mod off and go on, press F10, Select on a pad, or the right mouse button.";

pub enum Notice {
    OldGameRuns,
    Stopped,
    Stuck,
    /// A packed game cannot continue. Holds the advice for the player.
    Fatal(String),
}

impl Notice {
    pub fn advice(&self) -> &str {
        match self {
            Self::OldGameRuns => "The last good version is still running. Save a fix to go on.",
            Self::Stuck => "The game goes on if the call ever returns. Closing the window ends it.",
            Self::Fatal(advice) => advice,
            Self::Stopped => "The game is stopped. Save a fix to go on.",
        }
    }
}

pub(super) fn describe(
    fault: &Fault,
    notice: Notice,
    offers_mod_menu: bool,
    layout: &Layout,
) -> Vec<Paragraph> {
    let title = fault.stage.map_or("Error".to_owned(), |stage| format!("Error in {stage}"));
    let mut paragraphs = vec![
        Paragraph::new(&title, Font::Bold, 18.0, ERROR_COLOR, 0.0),
        Paragraph::new(&fault.message, Font::Sans, 16.0, BRIGHT, 8.0),
    ];
    let excerpt = excerpt(fault, layout).filter(|_| !matches!(notice, Notice::Fatal(_)));
    for (index, (line, is_culprit)) in excerpt.unwrap_or_default().into_iter().enumerate() {
        let (color, space_above) =
            (if is_culprit { ERROR_LINE_COLOR } else { DIM }, if index == 0 { 12.0 } else { 0.0 });
        paragraphs.push(Paragraph::new(&line, Font::Mono, 13.0, color, space_above));
    }
    let locals = &fault.locals[..fault.locals.len().min(MAX_LOCALS)];
    let more = Some(fault.locals.len() - locals.len())
        .filter(|count| *count > 0)
        .map(|count| format!("\nand {count} more"));
    if !matches!(notice, Notice::Fatal(_)) {
        paragraphs.push(Paragraph::new(
            &(locals.join("\n") + &more.unwrap_or_default()),
            Font::Mono,
            13.0,
            LOCALS_COLOR,
            12.0,
        ));
    }
    let frames = Vec::from_iter(fault.traceback.iter().map(ToString::to_string));
    paragraphs.push(Paragraph::new(&frames.join("\n"), Font::Mono, 13.0, DIM, 12.0));
    paragraphs.push(Paragraph::new(notice.advice(), Font::Sans, 13.0, BRIGHT, 12.0));
    let has_console = matches!(notice, Notice::Stopped) && !fault.locals.is_empty() && fault.stage.is_none();
    paragraphs.extend(has_console.then(|| Paragraph::new(CONSOLE_ADVICE, Font::Sans, 13.0, DIM, 6.0)));
    paragraphs
        .extend(offers_mod_menu.then(|| Paragraph::new(MOD_MENU_ADVICE, Font::Bold, 13.0, BRIGHT, 6.0)));
    paragraphs.retain(|paragraph| !paragraph.text.is_empty());
    paragraphs
}

/// The numbered source lines around the error, each with whether it is the failing line.
fn excerpt(fault: &Fault, layout: &Layout) -> Option<Vec<(String, bool)>> {
    let (path, culprit) = fault.location()?;
    let source = GameFiles::new(layout.clone(), None).read_text(path).ok()?;
    let source = String::from_utf8_lossy(&source);
    let nearby = (1..).zip(source.lines()).filter(|(number, _): &(usize, _)| number.abs_diff(culprit) <= 2);
    Some(nearby.map(|(number, line)| (format!("{number:>4} | {line:.120}"), number == culprit)).collect())
}
