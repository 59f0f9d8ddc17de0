//! Tells a judge that died of an uncaught exception from one that rejected an answer.
//!
//! The exit status is not enough: most runtimes exit with 1 after an exception, and a judge exits
//! with 1 to reject. So this module reads what the runtime printed. A failed assertion is a judge's
//! way to reject, and does not count.

use std::fs;

/// The starts of the lines with which a runtime reports that it could not load a program.
const NOT_LOADED: [&str; 7] = [
    "SyntaxError: ",
    "IndentationError: ",
    "TabError: ",
    "Error: Could not find or load main class",
    "Error: Main method not found",
    "Error: Unable to access jarfile",
    "Error: LinkageError occurred",
];

/// Whether `stderr` holds a runtime's report of an uncaught exception, other than a failed assertion.
pub fn is_uncaught(stderr: &str) -> bool {
    let lines = Vec::from_iter(stderr.lines());
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let starts_traceback = |line: &&str| line.ends_with("Traceback (most recent call last):");
    if let Some(at) = lines.iter().rposition(starts_traceback) {
        let mut report = lines[at + 1..].iter();
        let is_fatal = report.next().is_some_and(|frame| is_outermost(frame));
        return is_fatal && !report.any(|line| line.starts_with("AssertionError"));
    }
    let in_java = |line: &&str| {
        let exception = line.strip_prefix("Exception in thread \"main\" ");
        exception.is_some_and(|name| !name.starts_with("java.lang.AssertionError"))
    };
    let in_node = has("Node.js v") && !has("AssertionError");
    let in_go = has("panic: ") && has("goroutine ");
    let in_ruby = |line: &&str| line.ends_with("Error)") && line.contains(".rb:");
    let lacks_script = |line: &&str| line.contains(": can't open file '");
    let is_reported = lines.iter().any(|line| in_java(line) || in_ruby(line) || lacks_script(line));
    is_reported || in_node || in_go || NOT_LOADED.into_iter().any(has)
}

/// Whether nothing caught the Python exception whose traceback starts with `frame`.
///
/// The ICPC's testing tools catch every exception, print its traceback and exit with 1. Such a
/// traceback starts inside the `try` block, where an uncaught one starts at the top of the program.
fn is_outermost(frame: &str) -> bool {
    let place = frame.trim().strip_prefix("File \"").and_then(|it| it.rsplit_once("\", line "));
    let Some((file, rest)) = place else { return false };
    let Some(line) = rest.strip_suffix(", in <module>").and_then(|it| it.parse().ok()) else {
        return rest.ends_with(", in _run_module_as_main");
    };
    let source = fs::read_to_string(file).unwrap_or_default();
    !(source.contains("traceback") && is_in_try_block(&source, line))
}

fn is_in_try_block(source: &str, line: usize) -> bool {
    let above = Vec::from_iter(source.lines().take(line));
    let mut depth = usize::MAX;
    above.into_iter().rev().any(|line| {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let encloses = indent < depth && !code.is_empty() && !code.starts_with('#');
        depth = if encloses { indent } else { depth };
        encloses && code.starts_with("try:")
    })
}
