//! The state that the screen adds to a game: the ghost, the hint, the help and the message.
//!
//! The ghost is the chosen block where it would land. It is always a block that fits somewhere and
//! always lies within the board, so there is no ghost exactly when the game is over.

use std::time::{Duration, Instant};

use ratatui::layout::{Position as Spot, Rect};
use stickler_games::tenten::{Block, Offset, Outcome, Position};

use super::layout::Layout;
use crate::play::hint::{Hint, HintSearch};
use crate::play::messages;
use crate::play::solitaire::Solitaire;

/// How long cleared lines stay lit.
const FLASH: Duration = Duration::from_millis(250);

pub struct App<'a> {
    pub game: &'a mut Solitaire,
    window: Rect,
    /// `None` while the window is too small.
    pub layout: Option<Layout>,
    slot: usize,
    /// Where the ghost's anchor is.
    position: Position,
    /// The mouse's position, as long as the ghost follows the mouse.
    pointer: Option<Spot>,
    /// Whether the button was pressed on a block in hand, so that releasing it drops the block.
    carrying: bool,
    pub search: Option<HintSearch>,
    hint: Option<Hint>,
    /// The last drop, and the time until which its cleared lines stay lit.
    pub flash: Option<(Outcome, Instant)>,
    /// The message about the last action, which is shown until the ghost moves.
    pub notice: Option<Notice>,
    pub shows_help: bool,
}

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
            search: None,
            hint: None,
            flash: None,
            notice: None,
            shows_help: false,
        };
        app.begin_turn();
        app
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

    /// Computes a new layout if the window's size has changed.
    pub fn fit(&mut self, window: Rect) {
        if window != self.window {
            self.window = window;
            self.layout = Layout::new(window, self.game.board().size(), self.game.hand_size());
            self.steer(self.position);
        }
    }

    /// Collects a finished hint and ends an expired flash. Returns whether the screen must change.
    pub fn tick(&mut self, now: Instant) -> bool {
        let faded = self.flash.take_if(|(_, until)| now >= *until).is_some();
        let Some(done) = self.search.take_if(|search| search.is_done()) else { return faded };
        self.hint = done.answer();
        if let Some(hint) = self.hint {
            self.slot = hint.slot;
            self.steer(hint.position);
        }
        self.notice = Some(Notice::Good(messages::hint(self.game, self.hint)));
        true
    }

    pub fn move_by(&mut self, right: i32, up: i32) {
        self.steer(self.position + Offset { right, up });
    }

    pub fn drop_ghost(&mut self) {
        let position = self.position;
        self.notice = Some(match self.game.drop_block(self.slot, position) {
            Ok(outcome) => {
                self.begin_turn();
                self.flash = Some((outcome, Instant::now() + FLASH));
                let tone = if outcome.lines() > 0 { Notice::Good } else { Notice::Plain };
                tone(messages::dropped(position, outcome))
            }
            Err(refusal) => Notice::Bad(messages::refused(self.game, self.slot, position, refusal)),
        });
    }

    pub fn undo(&mut self) {
        let undone = self.game.undo();
        if let Some(dropped) = &undone {
            self.begin_turn();
            self.slot = dropped.slot;
            self.steer(dropped.position);
        }
        self.notice = Some(Notice::Plain(messages::undone(undone.as_ref())));
    }

    pub fn restart(&mut self, how: fn(&mut Solitaire)) {
        how(self.game);
        self.begin_turn();
    }

    /// Clears the state of the previous turn, and chooses the first block that fits.
    fn begin_turn(&mut self) {
        (self.search, self.hint, self.flash, self.notice) = (None, None, None, None);
        if let Some(slot) = (0..self.game.hand_size()).find(|&slot| self.game.fits(slot)) {
            self.choose(slot);
        }
    }

    /// Chooses the next block that fits, going round the hand by `step`.
    pub fn choose_next(&mut self, step: usize) {
        let slots = self.game.hand_size();
        let mut others = (1..slots).map(|turns| (self.slot + turns * step) % slots);
        if let Some(slot) = others.find(|&slot| self.game.fits(slot)) {
            self.choose(slot);
        }
    }

    /// Chooses a block, and puts its ghost under the mouse or else at the nearest free position.
    pub fn choose(&mut self, slot: usize) {
        let Some(block) = self.game.block(slot) else {
            self.notice = Some(Notice::Bad(messages::empty_slot(self.game, slot)));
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

    pub fn press(&mut self, spot: Spot) {
        let slot = self.layout.iter().flat_map(|it| &it.slots).position(|it| it.contains(spot));
        self.carrying = slot.is_some_and(|slot| self.game.fits(slot));
        if self.point(spot) {
            self.drop_ghost();
        } else if let Some(slot) = slot {
            self.choose(slot);
        }
    }

    pub fn release(&mut self, spot: Spot) {
        if std::mem::take(&mut self.carrying) && self.point(spot) {
            self.drop_ghost();
        }
    }

    pub fn scroll(&mut self, right: i32, up: i32) {
        if let Some(layout) = &mut self.layout {
            layout.board.scroll(Offset { right, up });
        }
        if let Some(spot) = self.pointer {
            self.point(spot);
        }
    }

    /// Puts the ghost under the mouse, held by its anchor if that is a dot and otherwise by its
    /// first dot. Returns false if the mouse is not over the board.
    pub fn point(&mut self, spot: Spot) -> bool {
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
