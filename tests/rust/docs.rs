//! Runs the samples in the README and docs/, and follows their links.
//!
//! A block whose first line is a comment with only a path is that file of the page's game. Any other Lua
//! block is the body of a `scene` function, with `ms` and `scene` in scope.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Game, files_in, main_with, repository};

fn pages() -> Vec<PathBuf> {
    [
        files_in(&repository().join("docs"), "md"),
        ["README.md", "CONTRIBUTING.md"].map(|name| repository().join(name)).into(),
    ]
    .concat()
}

fn game_with_assets() -> Game {
    let game = Game::empty();
    for asset in files_in(&repository().join("assets"), "png") {
        game.write(&format!("assets/{}", asset.file_name().unwrap().display()), fs::read(asset).unwrap());
    }
    game
}

fn check(game: &Game, arguments: &str, page: &Path, block: &str) {
    let outcome = game.run(arguments);
    let is_clean = outcome.code == Some(0) && !outcome.stderr.contains("warning:");
    assert!(is_clean, "{}:\n{block}\n{}", page.display(), outcome.stderr);
}

#[test]
fn every_sample_runs() {
    const PLAY: &str = "--headless --ticks 120";
    let mut samples = 0;
    for page in pages() {
        let (text, game) =
            (fs::read_to_string(&page).unwrap(), game_with_assets().with("main.lua", main_with("")));
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        for (language, block) in blocks.filter(|(language, _)| matches!(*language, "lua" | "toml" | "fluent"))
        {
            let comment =
                block.lines().next().and_then(|line| line.strip_prefix("-- ").or(line.strip_prefix("# ")));
            match comment.filter(|path| {
                !path.contains(' ') && path.ends_with(if language == "fluent" { "ftl" } else { language })
            }) {
                Some(path) => {
                    game.write(path, block);
                    check(&game, if path.contains("tests/") { "test" } else { PLAY }, &page, block);
                }
                None => {
                    check(&game_with_assets().with("scripts/main.lua", main_with(block)), PLAY, &page, block)
                }
            }
            samples += 1;
        }
    }
    assert!(samples >= 10, "only {samples} samples were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let exists = target.starts_with("https://") || page.parent().unwrap().join(target).exists();
            assert!(exists, "{} links to {target}", page.display());
        }
    }
}
