//! `moonstage check`: checks the settings and scripts and builds each scene, to report many problems in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Launch;
use crate::files::hosts::Hosts;
use crate::files::{Packer, SETTINGS_FILE, Settings};
use crate::report::Fault;

/// After this many errors in runtime.toml, the file is treated as empty.
const MAX_SETTINGS_ERRORS: usize = 50;
/// A page holds the pack three times over as it starts, in 2 GB.
const MAX_MB_IN_BROWSER: u64 = 500;

#[derive(Default)]
pub struct Findings {
    /// File, line and message, sorted and without duplicates.
    problems: BTreeSet<(String, usize, String)>,
    pub scripts: usize,
    pub scenes: BTreeSet<String>,
    /// The scenes that could not be built without params, each with its error.
    pub skipped: BTreeMap<String, String>,
}

impl Findings {
    /// One `file:line: message` each.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = String> {
        self.problems.iter().map(|(file, line, message)| format!("{file}:{line}: {message}"))
    }

    /// Whether all that is wrong is that messages are not translated yet, in which case players see the original.
    pub fn is_fit_to_pack(&self) -> bool {
        self.problems
            .iter()
            .all(|(file, _, message)| file.contains(".ftl") && message.contains(" lacks the message "))
    }

    /// `file` is the fallback for a message without a location.
    fn add(&mut self, text: &str, file: &str) {
        let fault = Fault::new(text.trim().replace(char::is_control, " "));
        let (file, line, message) = match fault.location() {
            Some((file, line)) => (file, line, fault.message.splitn(3, ':').last().unwrap_or_default()),
            None => (file, 1, &*fault.message),
        };
        // With mods, an error that the game has without them too ends in notes on which are involved.
        let message = message.trim();
        let on_line = |message: &str| (file.to_owned(), line, message.to_owned());
        if !self.problems.range(on_line("")..=on_line(message)).any(|known| message.starts_with(&known.2)) {
            self.problems.insert(on_line(message));
        }
    }
}

impl Launch {
    pub fn check(mut self, is_for_browser: bool) -> Result<Findings, Fault> {
        (self.output, self.saves.is_in_memory, self.mods.is_quiet) = (Arc::new(|_: &[u8]| {}), true, true);
        let (mut findings, prefix) = (Findings::default(), self.layout.scripts_prefix());
        self.check_settings(&mut findings);
        if is_for_browser {
            self.check_for_browser(&mut findings)?;
        }

        let mut scripts = self.layout.all_files().map_err(Fault::new)?;
        scripts.retain(|path| {
            path.ends_with(".lua") && !path.starts_with("mods/") && !path.starts_with("assets/")
        });
        findings.scripts = scripts.len();
        let reader = Self { is_editable: true, ..self.clone() }.new_script(
            self.files(),
            self.seed,
            Arc::clone(&self.output),
        )?;
        reader.find_mods()?;
        let (problems, scenes) = reader.check_sources(scripts)?;
        problems.iter().for_each(|problem| findings.add(problem, "mods"));

        // Check without mods too, since players can disable them.
        let mut bare = self.clone();
        bare.mods.are_ignored = true;
        let has_mods = self.layout.has_mods_folder() || !self.mods.search_paths.is_empty();
        let launches = if has_mods { vec![&bare, &self] } else { vec![&self] };
        for (launch, scene) in
            launches.iter().flat_map(|launch| scenes.iter().map(move |scene| (launch, scene)))
        {
            let file = format!("{prefix}{}.lua", scene.replace('.', "/"));
            match launch.check_scene(scene, &mut findings) {
                Ok(problems) => problems.iter().for_each(|problem| findings.add(problem, &file)),
                Err(fault) => findings.add(&fault.message, &format!("{prefix}main.lua")),
            }
        }
        Ok(findings)
    }

    /// Blanks each bad line in turn and parses again, to find the errors after it.
    fn check_settings(&mut self, findings: &mut Findings) {
        while let Err(fault) = Settings::read(&self.files()) {
            findings.add(&fault.message, SETTINGS_FILE);
            let text = self.files().read_text(SETTINGS_FILE).unwrap_or_default();
            let mut lines = Vec::from_iter(text.split(|byte| *byte == b'\n'));
            let culprit = fault.location().map_or(0, |(_, line)| line - 1);
            match lines
                .get(culprit)
                .filter(|line| !line.is_empty() && findings.problems.len() < MAX_SETTINGS_ERRORS)
            {
                // Blank a bad section whole, or its keys would be read as part of the previous section.
                Some(line) if line.trim_ascii_start().starts_with(b"[") => {
                    let rest = lines[culprit + 1..]
                        .iter()
                        .take_while(|line| !line.trim_ascii_start().starts_with(b"["));
                    let end = culprit + 1 + rest.count();
                    lines[culprit..end].fill(&[]);
                }
                Some(_) => lines[culprit] = &[],
                None => lines.clear(),
            }
            self.settings_text = Some(lines.join(&b'\n'));
        }
    }

    /// A browser runs the same Lua and the same engine, so only its rules and its memory are in question.
    fn check_for_browser(&self, findings: &mut Findings) -> Result<(), Fault> {
        let (settings, main) =
            (Settings::read(&self.files())?, format!("{}main.lua", self.layout.scripts_prefix()));
        for entry in &settings.hosts {
            let line = 1 + settings.source.lines().position(|line| line.contains(entry)).unwrap_or(0);
            if let Some(problem) =
                Hosts::parse(std::slice::from_ref(entry)).unwrap_or_default().problem_in_browser()
            {
                findings
                    .add(&format!("{SETTINGS_FILE}:{line}: the host {entry:?}: {problem}"), SETTINGS_FILE);
            }
        }
        let size = Packer::new(&self.layout).map_err(Fault::new)?.bytes >> 20;
        if size > MAX_MB_IN_BROWSER {
            findings.add(
                &format!("the game has {size} MB of files, and a browser takes {MAX_MB_IN_BROWSER}"),
                &main,
            );
        }
        Ok(())
    }

    fn check_scene(&self, scene: &str, findings: &mut Findings) -> Result<Vec<String>, Fault> {
        let (game, built) = self.configure()?.build_skipping_failed_mods(|game| {
            game.script.watch_params()?;
            game.build(None, scene, None)
        })?;
        let mut problems = game.script.problems_so_far()?;
        match built {
            Err(fault)
                if scene != "main" && may_be_missing_param(&fault) && game.script.has_missed_params()? =>
            {
                findings.skipped.insert(scene.to_owned(), fault.message);
            }
            built => {
                findings.scenes.insert(scene.to_owned());
                problems.extend(built.err().map(|fault| fault.message));
            }
        }
        Ok(problems)
    }
}

fn may_be_missing_param(fault: &Fault) -> bool {
    fault
        .message
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| ["nil", "assertion", "params"].contains(&word))
}
