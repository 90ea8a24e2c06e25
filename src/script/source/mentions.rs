//! Finds the assets and scenes that a script names in string literals, so that `moonstage check` also covers code that
//! never runs.

use serde::Serialize;

use super::lexer::tokens;
use crate::world::Font;

const SCENE_CHANGES: [&str; 3] = ["push", "replace", "preload"];

#[derive(Serialize)]
struct Mention {
    line: u32,
    name: String,
    /// The function that it is passed to.
    call: String,
    has_options: bool,
}

#[derive(Default, Serialize)]
pub struct Mentions {
    assets: Vec<Mention>,
    scenes: Vec<Mention>,
    messages: Vec<Mention>,
    /// Whether the file looks like a scene module: it has `function NAME.scene(res` and ends with `return NAME`.
    is_scene: bool,
}

/// `loaders` names the functions of `load` that take a path.
pub fn mentions(source: &[u8], loaders: &[String]) -> Mentions {
    let (tokens, mut found) = (tokens(source), Mentions::default());
    let words = Vec::from_iter(tokens.iter().map(|token| str::from_utf8(token.text).unwrap_or_default()));
    let has_short_tr = words.windows(5).any(|words| words == ["tr", "=", "ms", ".", "tr"]);
    for (at, token) in tokens.iter().enumerate() {
        let (list, argument) = match &words[at..] {
            ["load", ".", loader, rest @ ..] if loaders.iter().any(|known| known == loader) => {
                (&mut found.assets, rest)
            }
            ["director", ".", change, rest @ ..] if SCENE_CHANGES.contains(change) => {
                (&mut found.scenes, rest)
            }
            ["ms", ".", "tr", rest @ ..] => (&mut found.messages, rest),
            [before, "tr", rest @ ..] if has_short_tr && ![".", ":"].contains(before) => {
                (&mut found.messages, rest)
            }
            ["function", name, ".", "scene", "(", ")" | "res" | "resources" | "_", ..] => {
                found.is_scene |= words.ends_with(&["return", name]);
                continue;
            }
            _ => continue,
        };
        if let ["(", text, "," | ")", ..] | [text, ..] = argument
            && let Some(inside) =
                text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\'']))
            && !inside.contains('\\')
            && !Font::NAMED.iter().any(|(built_in, _)| *built_in == inside)
        {
            let has_options = matches!(argument, ["(", _, ",", ..]);
            list.push(Mention {
                line: tokens.get(at + 1).unwrap_or(token).line,
                name: inside.to_owned(),
                call: words[at + 2].to_owned(),
                has_options,
            });
        }
    }
    found
}
