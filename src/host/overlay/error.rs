//! The text of the error overlay: message, source excerpt, traceback and advice.

use super::{BRIGHT, DIM, ERROR_COLOR, Paragraph};
use crate::files::{GameFiles, Layout};
use crate::report::Fault;
use crate::world::Font;

const ERROR_LINE_COLOR: [f64; 4] = [1.0, 0.82, 0.4, 1.0];
const LOCALS_COLOR: [f64; 4] = [0.6, 0.84, 1.0, 1.0];
const MAX_LOCALS: usize = 8;
const CONSOLE_ADVICE: &str = "F12 opens a console among these variables, and the timeline.";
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
    let is_for_author = !matches!(notice, Notice::Fatal(_));
    let excerpt = excerpt(fault, layout).filter(|_| is_for_author).unwrap_or_default();
    for (index, (line, is_culprit)) in excerpt.iter().enumerate() {
        let (color, space_above) =
            (if *is_culprit { ERROR_LINE_COLOR } else { DIM }, if index == 0 { 12.0 } else { 0.0 });
        paragraphs.push(Paragraph::new(line, Font::Mono, 13.0, color, space_above));
    }
    let culprit = excerpt.iter().find_map(|(line, is_culprit)| is_culprit.then_some(line.as_str()));
    let locals = is_for_author.then(|| list_locals(fault, culprit.unwrap_or_default()));
    paragraphs.extend(locals.map(|locals| Paragraph::new(&locals, Font::Mono, 13.0, LOCALS_COLOR, 12.0)));
    let frames = Vec::from_iter(fault.traceback.iter().map(ToString::to_string));
    paragraphs.push(Paragraph::new(&frames.join("\n"), Font::Mono, 13.0, DIM, 12.0));
    paragraphs.push(Paragraph::new(notice.advice(), Font::Sans, 13.0, BRIGHT, 12.0));
    let has_console = matches!(notice, Notice::Stopped) && !fault.locals.is_empty();
    paragraphs.extend(has_console.then(|| Paragraph::new(CONSOLE_ADVICE, Font::Sans, 13.0, DIM, 6.0)));
    paragraphs
        .extend(offers_mod_menu.then(|| Paragraph::new(MOD_MENU_ADVICE, Font::Bold, 13.0, BRIGHT, 6.0)));
    paragraphs.retain(|paragraph| !paragraph.text.is_empty());
    paragraphs
}

/// Those that the failing line names come first.
fn list_locals(fault: &Fault, line: &str) -> String {
    let words = Vec::from_iter(line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let mut locals = fault.locals.clone();
    locals.sort_by_key(|local| !words.contains(&local.split(' ').next().unwrap_or_default()));
    let hidden = locals.split_off(locals.len().min(MAX_LOCALS)).len();
    locals.extend((hidden > 0).then(|| format!("and {hidden} more")));
    locals.join("\n")
}

/// The numbered source lines around the error, each with whether it is the failing line.
fn excerpt(fault: &Fault, layout: &Layout) -> Option<Vec<(String, bool)>> {
    let (path, culprit) = fault.location()?;
    let source = GameFiles::new(layout.clone(), None).read_text(path).ok()?;
    let source = String::from_utf8_lossy(&source);
    let nearby = (1..).zip(source.lines()).filter(|(number, _): &(usize, _)| number.abs_diff(culprit) <= 2);
    Some(nearby.map(|(number, line)| (format!("{number:>4} | {line:.120}"), number == culprit)).collect())
}
