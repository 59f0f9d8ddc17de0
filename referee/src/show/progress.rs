//! The progress bar on stderr.

use std::io;
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

const MOST_FRAMES_A_SECOND: u8 = 20;

/// A bar of `length` steps, drawn only on a terminal and wiped when dropped.
pub fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.cyan/blue} {percent:>3}% {elapsed} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length).with_style(style);
    if !bar.is_hidden() {
        let term = Box::new(Unpadded(Term::buffered_stderr()));
        bar.set_draw_target(ProgressDrawTarget::term_like_with_hz(term, MOST_FRAMES_A_SECOND));
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// A terminal that drops the spaces with which indicatif fills a line. After those, the `^C` that
/// a terminal echoes would start a new line, and the bar above it would never be wiped.
///
/// [`ProgressBar::println`] relies on the filling, so print with [`ProgressBar::suspend`].
#[derive(Debug)]
struct Unpadded(Term);

impl TermLike for Unpadded {
    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text.trim_end_matches(' '))
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn width(&self) -> u16 {
        self.0.width()
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
