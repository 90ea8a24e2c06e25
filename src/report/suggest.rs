//! "Did you mean" suggestions, by edit distance (optimal string alignment).

/// Edit distance costs the product of the two lengths, and a longer name is not a typo.
const MAX_NAME_LENGTH: usize = 200;

/// The candidate closest to `name`, unless all are too far off to be what was meant.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    if name.len() > MAX_NAME_LENGTH {
        return None;
    }
    let name = name.to_lowercase();
    let tolerance = name.chars().count().div_ceil(3).max(1);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            let folded = candidate.as_ref().to_lowercase();
            let distance = strsim::osa_distance(&name, &folded);
            // "size" is far from "font_size" by edit distance, but is one of its words.
            let shares_word = folded.split('_').any(|word| word == name)
                || (folded.len() > 1 && name.split('_').any(|word| word == folded));
            (distance <= tolerance || shares_word).then(|| (distance, candidate.as_ref().to_owned()))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// ` (did you mean "x"?)`, or nothing.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates).map_or_else(String::new, |near| format!(" (did you mean \"{near}\"?)"))
}

/// `"a", "b" or "c"`.
pub fn one_of<S: AsRef<str>>(choices: impl IntoIterator<Item = S>) -> String {
    let mut quoted: Vec<String> =
        choices.into_iter().map(|choice| format!("\"{}\"", choice.as_ref())).collect();
    match quoted.pop() {
        Some(last) if !quoted.is_empty() => format!("{} or {last}", quoted.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The known name that is at most one edit from `name`, ignoring case. This is stricter than `nearest`, for places
/// where an unknown name is legal. A name that extends a known one ("updated", "update") is taken as intended.
pub fn typo_of(name: &str, known: Vec<String>) -> Option<String> {
    let folded = (name.len() <= MAX_NAME_LENGTH).then(|| name.to_lowercase())?;
    known.into_iter().find(|known| {
        known.len() > 5 && !name.starts_with(known) && strsim::osa_distance(&folded, known) <= 1
    })
}

/// A hint for a message that quotes a special space or a curly quote, as text pasted from a web page often has.
pub fn lookalike_note(message: &str) -> &'static str {
    if message.contains(['\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}']) {
        " (there is a no-break or other special space here; type a plain one)"
    } else if message.contains(['“', '”', '‘', '’']) {
        " (there is a curly quote here; type a straight one)"
    } else {
        ""
    }
}
