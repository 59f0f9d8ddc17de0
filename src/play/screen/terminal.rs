//! Takes over the terminal, and gives it back exactly once, however the game ends.
//!
//! Ratatui's own set-up is not used: it leaves the mouse captured after a panic, and it reports
//! failures with `eprintln!`, which panics when the terminal has been closed.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};

/// With a buffer this large, most frames reach the terminal in one write and do not flicker.
const FRAME_BYTES: usize = 1 << 16;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct FullScreen {
    /// This is never dropped, since its `Drop` also reports failures with `eprintln!`.
    pub terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
}

pub fn enter() -> io::Result<FullScreen> {
    let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
    let screen = FullScreen { terminal: ManuallyDrop::new(Terminal::new(backend)?) };
    // The terminal is restored first, or a panic's message would vanish with the alternate screen.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    Ok(screen)
}

/// Returns false once the terminal has been closed, which does not always raise a signal, or once
/// a panicking thread has restored it.
pub fn is_open() -> bool {
    TAKEN.load(Ordering::SeqCst) && io::stdin().is_terminal()
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // These fail only if the terminal is gone, and then there is nobody to tell.
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}
