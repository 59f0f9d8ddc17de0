//! What the screen adds to a game: the ghost, the hint, the help and the message, and what each
//! action does to them.
//!
//! The ghost is the chosen block where it would land. It is always a block that fits somewhere and
//! always lies within the board, so there is no ghost exactly when the game is over.

use std::time::{Duration, Instant};

use ratatui::layout::{Position as Spot, Rect};
use stickler_games::tenten::{Block, Offset, Outcome, Position};

use super::input::Action;
use super::layout::Layout;
use crate::play::hint::{Hint, Thinking};
use crate::play::solitaire::Refusal;
use crate::play::{Solitaire, words};
use crate::status::Status;

/// How long cleared lines stay lit.
const FLASH: Duration = Duration::from_millis(250);

pub struct App<'a> {
    game: &'a mut Solitaire,
    window: Rect,
    /// `None` while the window is too small.
    layout: Option<Layout>,
    slot: usize,
    /// Where the ghost's anchor is.
    position: Position,
    /// Where the mouse is, while it is the mouse that steers the ghost.
    pointer: Option<Spot>,
    /// The button went down on the hand, so letting go over the board drops.
    carrying: bool,
    thinking: Option<Thinking>,
    hint: Option<Hint>,
    flash: Option<(Outcome, Instant)>,
    /// The answer to the last action, until the ghost moves on.
    notice: Option<Notice>,
    help: bool,
}

#[derive(Clone)]
pub enum Notice {
    Plain(String),
    Good(String),
    Bad(String),
}

impl<'a> App<'a> {
    pub fn new(game: &'a mut Solitaire) -> App<'a> {
        let middle = (game.board().size() as i32 + 1) / 2;
        let mut app = App {
            game,
            window: Rect::ZERO,
            layout: None,
            slot: 0,
            position: Position::new(middle, middle),
            pointer: None,
            carrying: false,
            thinking: None,
            hint: None,
            flash: None,
            notice: None,
            help: false,
        };
        app.begin_turn();
        app
    }

    pub fn game(&self) -> &Solitaire {
        self.game
    }

    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// The chosen slot, unless the game is over.
    pub fn slot(&self) -> Option<usize> {
        self.game.fits(self.slot).then_some(self.slot)
    }

    pub fn ghost(&self) -> Option<(&Block, Position)> {
        Some((self.game.block(self.slot()?)?, self.position))
    }

    /// Where the hint puts the chosen block.
    pub fn hinted(&self) -> Option<Position> {
        self.hint.filter(|hint| hint.slot == self.slot).map(|hint| hint.position)
    }

    pub fn is_thinking(&self) -> bool {
        self.thinking.is_some()
    }

    /// The drop whose cleared lines are still lit.
    pub fn flash(&self) -> Option<Outcome> {
        self.flash.map(|(outcome, _)| outcome)
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub fn shows_help(&self) -> bool {
        self.help
    }

    /// Lays the screen out anew if the window has changed.
    pub fn fit(&mut self, window: Rect) {
        if window != self.window {
            self.window = window;
            self.layout = Layout::new(window, self.game.board().size(), self.game.hand_size());
            self.steer(self.position);
        }
    }

    /// Takes in a finished hint and ends a flash. True if either changed the picture.
    pub fn tick(&mut self, now: Instant) -> bool {
        let faded = self.flash.take_if(|(_, until)| now >= *until).is_some();
        let Some(done) = self.thinking.take_if(|thinking| thinking.is_done()) else { return faded };
        self.hint = done.answer();
        if let Some(hint) = self.hint {
            self.slot = hint.slot;
            self.steer(hint.position);
        }
        self.notice = Some(Notice::Good(words::hint(self.game, self.hint)));
        true
    }

    /// Carries out an action, and gives the exit status if it ends the program.
    pub fn act(&mut self, action: Action) -> Option<Status> {
        let over = self.slot().is_none();
        match action {
            Action::Interrupt => return Some(Status::Interrupted),
            Action::Point(_) | Action::Release(_) if self.help => {}
            _ if self.help => self.help = false,
            Action::Quit => return Some(Status::Success),
            // Nothing is done to a board that cannot be seen.
            _ if self.layout.is_none() => {}
            Action::Help => self.help = true,
            Action::Undo => self.undo(),
            Action::NewGame if over => self.restart(Solitaire::restart_shuffled),
            Action::Retry if over => self.restart(Solitaire::restart),
            _ if over => {}
            Action::Move(step) => self.steer(self.position + step),
            Action::Drop => self.drop_ghost(),
            Action::Choose(slot) => self.choose(slot),
            Action::ChooseNext => self.choose_onward(1),
            Action::ChoosePrevious => self.choose_onward(self.game.hand_size() - 1),
            Action::Point(spot) => _ = self.point(spot),
            Action::Press(spot) => self.press(spot),
            Action::Release(spot) => self.release(spot),
            Action::Scroll(step) => self.scroll(step),
            Action::Hint => _ = self.thinking.get_or_insert_with(|| Thinking::about(self.game)),
            Action::NewGame | Action::Retry | Action::OtherKey => {}
        }
        None
    }

    fn drop_ghost(&mut self) {
        let position = self.position;
        self.notice = Some(match self.game.drop_block(self.slot, position) {
            Ok(outcome) => {
                self.begin_turn();
                self.flash = Some((outcome, Instant::now() + FLASH));
                let tone = if outcome.lines() > 0 { Notice::Good } else { Notice::Plain };
                tone(words::dropped(position, outcome))
            }
            Err(Refusal::NoRoom(cause)) => Notice::Bad(words::no_room(position, cause)),
            Err(Refusal::EmptySlot) => Notice::Bad(words::empty_slot(self.game, self.slot)),
        });
    }

    fn undo(&mut self) {
        let undone = self.game.undo();
        if let Some(dropped) = &undone {
            self.begin_turn();
            self.slot = dropped.slot;
            self.steer(dropped.position);
        }
        self.notice = Some(Notice::Plain(words::undone(undone.as_ref())));
    }

    fn restart(&mut self, how: fn(&mut Solitaire)) {
        how(self.game);
        self.begin_turn();
    }

    /// Forgets what belonged to the last position, and takes up the first block that fits.
    fn begin_turn(&mut self) {
        (self.thinking, self.hint, self.flash, self.notice) = (None, None, None, None);
        if let Some(slot) = (0..self.game.hand_size()).find(|&slot| self.game.fits(slot)) {
            self.choose(slot);
        }
    }

    /// Chooses the next block that fits, going round the hand by `step`.
    fn choose_onward(&mut self, step: usize) {
        let slots = self.game.hand_size();
        let mut others = (1..slots).map(|turns| (self.slot + turns * step) % slots);
        if let Some(slot) = others.find(|&slot| self.game.fits(slot)) {
            self.choose(slot);
        }
    }

    /// Takes up a block: under the mouse, or else at the free place nearest to the last ghost.
    fn choose(&mut self, slot: usize) {
        let Some(block) = self.game.block(slot) else {
            self.notice = Some(Notice::Bad(words::empty_slot(self.game, slot)));
            return;
        };
        let distance = |other: &Position| {
            let squared = |a: i32, b: i32| u64::from(a.abs_diff(b)).pow(2);
            squared(other.column, self.position.column) + squared(other.row, self.position.row)
        };
        let Some(nearest) = self.game.board().legal_positions(block).min_by_key(distance) else {
            self.notice = Some(Notice::Bad(format!("Block {} fits nowhere yet.", slot + 1)));
            return;
        };
        (self.slot, self.notice) = (slot, None);
        if !self.pointer.is_some_and(|spot| self.point(spot)) {
            self.steer(nearest);
        }
    }

    fn press(&mut self, spot: Spot) {
        let slot = self.layout.as_ref().and_then(|layout| layout.slot_at(spot));
        self.carrying = slot.is_some_and(|slot| self.game.fits(slot));
        if self.point(spot) {
            self.drop_ghost();
        } else if let Some(slot) = slot {
            self.choose(slot);
        }
    }

    fn release(&mut self, spot: Spot) {
        if std::mem::take(&mut self.carrying) && self.point(spot) {
            self.drop_ghost();
        }
    }

    fn scroll(&mut self, step: Offset) {
        if let Some(layout) = &mut self.layout {
            layout.board.scroll(step);
        }
        if let Some(spot) = self.pointer {
            self.point(spot);
        }
    }

    /// Puts the ghost under the mouse, held by its anchor if that is a dot and else by its first
    /// dot. False if the mouse is not over the board.
    fn point(&mut self, spot: Spot) -> bool {
        let cell = self.layout.as_ref().and_then(|layout| layout.board.cell_at(spot));
        self.pointer = cell.map(|_| spot);
        let (Some(cell), Some((block, _))) = (cell, self.ghost()) else { return false };
        let (held, own) = (block.anchored_on_dot().corner(), block.corner());
        self.place(cell + Offset { right: held.right - own.right, up: held.up - own.up });
        true
    }

    /// Moves the ghost without the mouse, and scrolls to keep it in view.
    fn steer(&mut self, position: Position) {
        self.pointer = None;
        self.place(position);
        if let (Some(layout), Some(block)) = (&mut self.layout, self.game.block(self.slot)) {
            layout.board.reveal(block, self.position);
        }
    }

    /// Puts the ghost as near to `position` as it can be without leaving the board.
    fn place(&mut self, position: Position) {
        let Some((block, _)) = self.ghost() else { return };
        let size = self.game.board().size();
        let within = |wanted: i32, corner: i32, span: usize| {
            wanted.clamp(1 - corner, (size + 1 - span) as i32 - corner)
        };
        let position = Position::new(
            within(position.column, block.corner().right, block.width()),
            within(position.row, block.corner().up, block.height()),
        );
        if position != self.position {
            (self.position, self.notice) = (position, None);
        }
    }
}
