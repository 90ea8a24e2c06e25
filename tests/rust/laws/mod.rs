//! The two laws of reloading, held to every example and to generated games.
//!
//! 1. An edit without effect leaves every later hash as it would have been.
//! 2. An edit before the first tick gives the same game as a fresh start of the edited files.

mod generated;

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Game, repository};

/// By path.
type Files = BTreeMap<String, Vec<u8>>;

/// Plays with some input, saves the files under tests/edits/ at the given ticks, and returns its hashes.
const PLAYER: &str = r#"
local KEYS = { "space", "right", "enter", "p", "left", "p", "a" }
local function play(t, edits)
  local hashes = {}
  local ok = pcall(function()
    for tick = 0, 240 do
      for _, edit in ipairs(edits) do
        if edit.tick == tick then
          local texts = {}
          for _, path in ipairs(edit) do texts[path] = t:read("tests/edits/" .. edit.folder .. "/" .. path) end
          t:edit(texts)
        end
      end
      if tick < 2 or tick % 20 == 0 then hashes[#hashes + 1] = t:hash() end
      if tick % 30 == 10 then t:press(KEYS[(tick - 10) / 30 % #KEYS + 1]) t:click(100 + tick, 200) end
      t:step()
    end
  end)
  print("hashes " .. table.concat(hashes, " ") .. (ok and "" or " failed"))
end
"#;

/// The hashes of one run for each list of edits, which are a tick and the files to save then.
fn play(files: &Files, runs: &[Vec<(u32, &Files)>]) -> Vec<String> {
    let (game, mut test, mut folder) = (Game::empty(), PLAYER.to_owned(), 0);
    files.iter().for_each(|(path, bytes)| game.write(path, bytes));
    for edits in runs {
        test += "it('plays', function(t) play(t, {";
        for (tick, saved) in edits {
            folder += 1;
            saved.iter().for_each(|(path, bytes)| game.write(&format!("tests/edits/{folder}/{path}"), bytes));
            let paths: String = saved.keys().map(|path| format!("'{path}',")).collect();
            test += &format!("{{ tick = {tick}, folder = {folder}, {paths} }},");
        }
        test += "}) end)\n";
    }
    game.write("tests/laws_test.lua", test);
    let outcome = game.run("test --jobs 1");
    let hashes = outcome.stdout.lines().filter(|line| line.starts_with("hashes ")).map(str::to_owned);
    // A game that does not start has no hash, like one whose first edit fails.
    hashes.chain(std::iter::repeat("hashes  failed".to_owned())).take(runs.len()).collect()
}

fn without_effect(files: &Files, round: usize) -> Files {
    let scripts = files.iter().filter(|(path, _)| path.ends_with(".lua"));
    let edit = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).replace('\n', &format!(" -- {round}\n"));
        format!("-- a comment\n{}local function unused() return {round} end\n{text}", "\n".repeat(round))
    };
    scripts.map(|(path, bytes)| (path.clone(), edit(bytes).into_bytes())).collect()
}

#[track_caller]
fn assert_first_law(name: &str, files: &Files, ticks: &[u32]) {
    let [first, second] = [1, 2].map(|round| without_effect(files, round));
    let edited = ticks.iter().map(|&tick| vec![(tick, &first), (tick + 17, &second)]);
    let hashes = play(files, &std::iter::once(Vec::new()).chain(edited).collect::<Vec<_>>());
    assert!(!hashes[0].contains("failed"), "{name} fails with no edit");
    for (tick, edited) in ticks.iter().zip(&hashes[1..]) {
        assert_eq!(edited, &hashes[0], "{name}: an edit without effect at tick {tick} had one");
    }
}

/// Saves each of `edits` in turn, and returns whether they changed the game.
#[track_caller]
fn assert_second_law(name: &str, files: &Files, edits: &[&Files]) -> bool {
    let mut edited = files.clone();
    edits.iter().for_each(|edit| edited.extend((*edit).clone()));
    let merged = play(files, &[Vec::new(), edits.iter().map(|edit| (0, *edit)).collect()]);
    assert_eq!(merged[1], play(&edited, &[Vec::new()])[0], "{name}: the merged game is not the fresh one");
    merged[0] != merged[1] && !merged[1].contains("failed")
}

fn read_game(root: &Path, folder: &Path, files: &mut Files) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        match path.is_dir() {
            true if ["scripts", "assets", "mods"].iter().any(|kept| name.starts_with(kept)) => {
                read_game(root, &path, files)
            }
            true => {}
            false => _ = files.insert(name, std::fs::read(&path).unwrap()),
        }
    }
}

fn examples() -> impl Iterator<Item = (String, Files)> {
    let listed = repository().join("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    listed.filter(|path| path.is_dir()).chain([repository().to_owned()]).map(|root| {
        let mut files = Files::new();
        read_game(&root, &root, &mut files);
        (root.display().to_string(), files)
    })
}

#[test]
fn first_law_holds_for_every_example() {
    examples().for_each(|(name, files)| assert_first_law(&name, &files, &[0, 1, 45, 110, 200]));
}

/// Changes some digits, and drops or doubles a line that adds an entity or starts something.
fn mutate(source: &str, random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
    for _ in 0..3 {
        let index = random.usize(..lines.len());
        let digit =
            lines[index].match_indices(|c: char| ('2'..='8').contains(&c)).map(|(at, _)| at).next_back();
        digit.inspect(|&at| lines[index].replace_range(at..=at, &random.u8(2..=8).to_string()));
    }
    let is_whole_call = |line: &str| {
        let balanced = line.matches('(').count() == line.matches(')').count() && line.ends_with(')');
        balanced
            && !line.contains("local ")
            && [":add(", ":run(", ":on(", ":every("].iter().any(|call| line.contains(call))
    };
    let calls: Vec<usize> = (0..lines.len()).filter(|&index| is_whole_call(&lines[index])).collect();
    match (random.choice(calls), random.bool()) {
        (Some(index), true) => _ = lines.remove(index),
        (Some(index), false) => lines.insert(index, lines[index].clone()),
        (None, _) => {}
    }
    lines.join("\n")
}

#[test]
fn second_law_holds_for_every_example() {
    let (mut changed, mut all) = (0, 0);
    for (name, files) in examples() {
        for seed in 0..3 {
            let mut random = fastrand::Rng::with_seed(seed);
            let scripts = files.iter().filter(|(path, _)| path.ends_with(".lua"));
            let edit =
                |bytes: &[u8], random: &mut _| mutate(&String::from_utf8_lossy(bytes), random).into_bytes();
            let edited = scripts.map(|(path, bytes)| (path.clone(), edit(bytes, &mut random))).collect();
            changed += usize::from(assert_second_law(&format!("{name}, seed {seed}"), &files, &[&edited]));
            all += 1;
        }
    }
    assert!(changed * 3 > all, "only {changed} of {all} edits made another game");
}
