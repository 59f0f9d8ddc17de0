//! Takes over the terminal, and gives it back exactly once, however the game ends.
//!
//! Ratatui's own set-up is not used: it leaves the mouse captured after a panic, and it reports
//! failures with `eprintln!`, which panics when the terminal has been closed.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::{Frame, Terminal};

/// Enough for most frames to reach the terminal in one write, and so without flicker.
const FRAME_BYTES: usize = 1 << 16;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct FullScreen {
    /// Never dropped, since its `Drop` is one of the places that use `eprintln!`.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

impl FullScreen {
    pub fn enter() -> io::Result<FullScreen> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let screen = FullScreen { terminal: ManuallyDrop::new(Terminal::new(backend)?) };
        // Before the message is printed, or it would vanish with the alternate screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(screen)
    }

    /// False once the terminal has been closed, which not every parent passes on as a signal, or
    /// has been given back by a thread that panicked.
    pub fn is_open(&self) -> bool {
        TAKEN.load(Ordering::SeqCst) && io::stdin().is_terminal()
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.terminal.draw(render).map(drop)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // These fail only if the terminal is gone, and then there is nobody to tell.
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}
