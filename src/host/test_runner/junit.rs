//! `--junit`: writes the results as JUnit XML, for CI systems.

use std::fmt::Write;
use std::path::Path;

use super::TestResult;
use crate::files::write_output;
use crate::report::Fault;

pub fn write(path: &Path, test_results: &[TestResult]) -> Result<(), Fault> {
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(test_results));
    for suite in test_results.chunk_by(|a, b| a.file == b.file) {
        let file = escape(suite[0].file);
        let _ = writeln!(xml, "  <testsuite name=\"{file}\" {}>", totals(suite));
        for TestResult { name, failure, time, .. } in suite {
            let (name, time) =
                (if name.is_empty() { file.clone() } else { escape(name) }, time.as_secs_f64());
            let _ = write!(xml, "    <testcase classname=\"{file}\" name=\"{name}\" time=\"{time:.3}\"");
            let _ = match failure.as_ref().map(|fault| (escape(&fault.message), escape(&fault.to_string()))) {
                Some((message, text)) => {
                    writeln!(xml, "><failure message=\"{message}\">{text}</failure></testcase>")
                }
                None => writeln!(xml, "/>"),
            };
        }
        xml += "  </testsuite>\n";
    }
    write_output(path, &(xml + "</testsuites>\n"))
}

fn totals(test_results: &[TestResult]) -> String {
    let failures = test_results.iter().filter(|test_result| test_result.failure.is_some()).count();
    let time: f64 = test_results.iter().map(|test_result| test_result.time.as_secs_f64()).sum();
    format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\" time=\"{:.3}\"",
        test_results.len(),
        time.abs()
    )
}

fn escape(text: &str) -> String {
    let piece = |character: char| match character {
        '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(character)),
        // XML 1.0 forbids these characters, even as character references.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => character.into(),
    };
    text.chars().map(piece).collect()
}
