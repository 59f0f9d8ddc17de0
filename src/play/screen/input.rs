//! Which key or mouse event asks for what.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position as Spot;
use stickler_games::tenten::Offset;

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(Offset),
    Drop,
    Choose(usize),
    ChooseNext,
    ChoosePrevious,
    Point(Spot),
    Press(Spot),
    Release(Spot),
    Scroll(Offset),
    Undo,
    Hint,
    NewGame,
    Retry,
    Help,
    /// A key that means nothing, except to close the help.
    OtherKey,
    Quit,
    Interrupt,
}

pub fn action(event: &Event) -> Option<Action> {
    match *event {
        Event::Key(key) => Some(key_action(key)),
        Event::Mouse(mouse) => mouse_action(mouse),
        _ => None,
    }
}

fn key_action(key: KeyEvent) -> Action {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { STRIDE } else { 1 };
    let control = key.modifiers.contains(KeyModifiers::CONTROL);
    let code = match key.code {
        KeyCode::Char(c) => KeyCode::Char(c.to_ascii_lowercase()),
        other => other,
    };
    match code {
        KeyCode::Char('c') if control => Action::Interrupt,
        KeyCode::Char('d') if control => Action::Quit,
        KeyCode::Char('z') if control => Action::Undo,
        // A line feed, which is what Enter was if it was typed before the game had started.
        KeyCode::Char('j') if control => Action::Drop,
        KeyCode::Char(_) if control => Action::OtherKey,
        KeyCode::Left | KeyCode::Char('a') => Action::Move((-step, 0).into()),
        KeyCode::Right | KeyCode::Char('d') => Action::Move((step, 0).into()),
        KeyCode::Up | KeyCode::Char('w') => Action::Move((0, step).into()),
        KeyCode::Down | KeyCode::Char('s') => Action::Move((0, -step).into()),
        KeyCode::Enter | KeyCode::Char(' ') => Action::Drop,
        KeyCode::Tab => Action::ChooseNext,
        KeyCode::BackTab => Action::ChoosePrevious,
        KeyCode::Char(digit @ '1'..='3') => Action::Choose(usize::from(digit as u8 - b'1')),
        KeyCode::Backspace | KeyCode::Char('u') => Action::Undo,
        KeyCode::Char('h') => Action::Hint,
        KeyCode::Char('n') => Action::NewGame,
        KeyCode::Char('r') => Action::Retry,
        KeyCode::F(1) | KeyCode::Char('?') => Action::Help,
        KeyCode::Char('q') => Action::Quit,
        _ => Action::OtherKey,
    }
}

fn mouse_action(mouse: MouseEvent) -> Option<Action> {
    let spot = Spot::new(mouse.column, mouse.row);
    // Terminals differ in which modifiers they keep for themselves, so any turns the wheel.
    let sideways = !mouse.modifiers.is_empty();
    Some(match mouse.kind {
        MouseEventKind::Moved | MouseEventKind::Drag(_) => Action::Point(spot),
        MouseEventKind::Down(MouseButton::Left) => Action::Press(spot),
        MouseEventKind::Up(MouseButton::Left) => Action::Release(spot),
        MouseEventKind::Down(MouseButton::Right) => Action::ChooseNext,
        MouseEventKind::ScrollUp if !sideways => Action::Scroll((0, NOTCH).into()),
        MouseEventKind::ScrollDown if !sideways => Action::Scroll((0, -NOTCH).into()),
        MouseEventKind::ScrollUp | MouseEventKind::ScrollLeft => Action::Scroll((-NOTCH, 0).into()),
        MouseEventKind::ScrollDown | MouseEventKind::ScrollRight => {
            Action::Scroll((NOTCH, 0).into())
        }
        MouseEventKind::Down(_) | MouseEventKind::Up(_) => return None,
    })
}
