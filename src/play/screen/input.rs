//! Carries out each key press and mouse event.

use ratatui::crossterm::event::KeyCode::{self, Char};
use ratatui::crossterm::event::{
    Event, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind as Mouse,
};
use ratatui::layout::Position as Spot;

use super::app::App;
use crate::play::hint::HintSearch;
use crate::play::solitaire::Solitaire;
use crate::status::Status;

/// Cells moved by an arrow key with Shift.
const STRIDE: i32 = 5;
/// Cells scrolled by one notch of the wheel.
const NOTCH: i32 = 3;

/// The controls, as the help lists them.
pub const CONTROLS: [(&str, &str); 8] = [
    ("←↑↓→ wasd", "move; Shift goes five"),
    ("Enter Space", "drop"),
    ("mouse", "point, click, scroll"),
    ("Tab 1 2 3", "choose from the hand"),
    ("u", "undo"),
    ("h", "hint from the solver"),
    ("n r", "when over: new, retry"),
    ("q", "quit"),
];

/// Carries out an event. Returns the exit status if the event ends the program.
pub fn handle(app: &mut App<'_>, event: &Event) -> Option<Status> {
    match *event {
        Event::Key(key) => return on_key(app, key),
        Event::Mouse(mouse) => on_mouse(app, mouse),
        _ => {}
    }
    None
}

fn on_key(app: &mut App<'_>, key: KeyEvent) -> Option<Status> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { STRIDE } else { 1 };
    let code = match key.code {
        Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => match c.to_ascii_lowercase() {
            'c' => return Some(Status::Interrupted),
            'd' => Char('q'),
            'z' => Char('u'),
            // An Enter that was typed before the game started arrives as a line feed, or Ctrl-J.
            'j' => KeyCode::Enter,
            _ => KeyCode::Null,
        },
        Char(c) => Char(c.to_ascii_lowercase()),
        other => other,
    };
    let over = app.slot().is_none();
    match code {
        _ if app.shows_help => app.shows_help = false,
        Char('q') => return Some(Status::Success),
        // The board must not change while the window is too small to show it.
        _ if app.layout.is_none() => {}
        KeyCode::F(1) | Char('?') => app.shows_help = true,
        KeyCode::Backspace | Char('u') => app.undo(),
        Char('n') if over => app.restart(Solitaire::restart_shuffled),
        Char('r') if over => app.restart(Solitaire::restart),
        _ if over => {}
        KeyCode::Left | Char('a') => app.move_by(-step, 0),
        KeyCode::Right | Char('d') => app.move_by(step, 0),
        KeyCode::Up | Char('w') => app.move_by(0, step),
        KeyCode::Down | Char('s') => app.move_by(0, -step),
        KeyCode::Enter | Char(' ') => app.drop_ghost(),
        KeyCode::Tab => app.choose_next(1),
        KeyCode::BackTab => app.choose_next(app.game.hand_size() - 1),
        Char(digit @ '1'..='3') => app.choose(usize::from(digit as u8 - b'1')),
        Char('h') if app.search.is_none() => app.search = Some(HintSearch::start(app.game)),
        _ => {}
    }
    None
}

fn on_mouse(app: &mut App<'_>, mouse: MouseEvent) {
    let spot = Spot::new(mouse.column, mouse.row);
    // Terminals keep different modifiers for themselves, so any modifier scrolls sideways.
    let sideways = !mouse.modifiers.is_empty();
    match mouse.kind {
        Mouse::Down(MouseButton::Middle) | Mouse::Up(MouseButton::Middle | MouseButton::Right) => {}
        Mouse::Moved | Mouse::Drag(_) | Mouse::Up(_) if app.shows_help => {}
        _ if app.shows_help => app.shows_help = false,
        _ if app.layout.is_none() || app.slot().is_none() => {}
        Mouse::Moved | Mouse::Drag(_) => _ = app.point(spot),
        Mouse::Down(MouseButton::Left) => app.press(spot),
        Mouse::Up(MouseButton::Left) => app.release(spot),
        Mouse::Down(MouseButton::Right) => app.choose_next(1),
        Mouse::ScrollUp if !sideways => app.scroll(0, NOTCH),
        Mouse::ScrollDown if !sideways => app.scroll(0, -NOTCH),
        Mouse::ScrollUp | Mouse::ScrollLeft => app.scroll(-NOTCH, 0),
        Mouse::ScrollDown | Mouse::ScrollRight => app.scroll(NOTCH, 0),
    }
}
