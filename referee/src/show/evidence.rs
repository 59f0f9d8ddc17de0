//! What a person at a terminal needs to see of a failure: the last reply, the state, the judge's
//! exhibits and the end of stderr.

use crate::engine::problem::{Exhibit, Ruling};
use crate::engine::turn::Turn;
use crate::io::text::{counted, indented, quoted};

const LINES: usize = 12;

/// Printable lines on a failure that needs so many `earlier` cases in its match.
pub fn evidence(ruling: &Ruling, earlier: usize) -> String {
    let mut text = String::new();
    if earlier > 0 {
        let earlier = counted(earlier, "earlier case");
        text += &format!(
            "it fails only after {earlier} in the same process: look for state left over\n"
        );
    }
    if let Some(reply) = ruling.turns.last().filter(|turn| !turn.closing).and_then(Turn::reply) {
        text += &format!("reply: {}\n", quoted(reply));
    }
    if !ruling.drawing.is_empty() {
        text += &format!("\n{}\n", indented(&ruling.drawing));
    }
    let stderr: String = ruling.turns.iter().map(|turn| &*turn.stderr).collect();
    let stderr = (!stderr.is_empty()).then(|| Exhibit::ending("stderr", stderr));
    text.extend(ruling.exhibits.iter().chain(&stderr).map(|exhibit| exhibit.shown(LINES)));
    text
}
