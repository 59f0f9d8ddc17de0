//! The screen from outside: events go in, and frames come out of ratatui's test backend.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Rect;
use ratatui::style::Color;
use stickler_games::tenten::{Block, Board, Position};
use stickler_referee::random::Random;

use super::app::App;
use super::tiles::Theme;
use super::{input, view};
use crate::play::deal::Deal;
use crate::play::solitaire::Solitaire;
use crate::status::Status;

const PRESS: MouseEventKind = MouseEventKind::Down(MouseButton::Left);
const RELEASE: MouseEventKind = MouseEventKind::Up(MouseButton::Left);

struct Player<'a> {
    app: App<'a>,
    window: (u16, u16),
}

impl<'a> Player<'a> {
    fn new(game: &'a mut Solitaire, window: (u16, u16)) -> Player<'a> {
        let mut player = Player { app: App::new(game), window };
        player.frame(Theme::Mono);
        player
    }

    fn frame(&mut self, theme: Theme) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.window.0, self.window.1)).unwrap();
        let drawn = terminal.draw(|frame| {
            self.app.fit(frame.area());
            view::draw(&self.app, theme, frame.buffer_mut());
        });
        drawn.unwrap().buffer.clone()
    }

    /// The frame without colour, and without the blanks that end its lines.
    fn text(&mut self) -> String {
        let frame = self.frame(Theme::Mono);
        let line = |row: Rect| row.positions().map(|at| frame[at].symbol()).collect::<String>();
        let lines = frame.area.rows().map(|row| line(row).trim_end().to_owned());
        lines.collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn sees(&mut self, part: &str) {
        let text = self.text();
        assert!(text.contains(part), "{part:?} is not in\n{text}");
    }

    fn send(&mut self, event: Event) -> Option<Status> {
        input::handle(&mut self.app, &event)
    }

    /// Types each character. Arrows and `\n` stand for their keys.
    fn keys(&mut self, keys: &str) -> Option<Status> {
        let code = |c| match c {
            '←' => KeyCode::Left,
            '→' => KeyCode::Right,
            '↑' => KeyCode::Up,
            '↓' => KeyCode::Down,
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            c => KeyCode::Char(c),
        };
        keys.chars().find_map(|c| self.send(Event::Key(code(c).into())))
    }

    fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) {
        self.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
    }

    fn spot_of(&self, column: i32, row: i32) -> (u16, u16) {
        let board = &self.app.layout.as_ref().unwrap().board;
        (board.x_of(column), board.y_of(row))
    }

    fn filled(&self) -> Vec<(i32, i32)> {
        self.app.game.board().filled().map(|cell| (cell.column, cell.row)).collect()
    }
}

fn seeded(size: usize, hand_size: usize) -> Solitaire {
    Solitaire::new(Board::new(size).unwrap(), Deal::random(Some(7), size, hand_size), hand_size)
}

#[test]
fn without_colour_the_ghost_and_the_line_that_it_clears_are_marked() {
    let mut game = Solitaire::of(3, &[(1, 1), (1, 2)], "h2", 1);
    let expected = "
                    Score 0
 3   ·   ·   ·      Lines 0
    ▄▄▄             Next block
 2  █*█ ▒◆▒ ▒•▒     ◆███
    ▄▄▄
 1  ███  ·   ·

     1   2   3
  (2, 2): 12 points, clearing row 2

    ? help   q quit   ←↑↓→ move";
    assert_eq!(Player::new(&mut game, (36, 11)).text(), expected[1..]);
}

#[test]
fn only_the_colour_theme_has_colours_and_it_tells_cells_apart() {
    let mut game = Solitaire::of(3, &[(1, 1), (1, 2)], "h2", 1);
    let mut player = Player::new(&mut game, (80, 24));
    let mono = player.frame(Theme::Mono);
    assert!(mono.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    let frame = player.frame(Theme::Colour);
    let cells = [(1, 1), (1, 2), (2, 2), (3, 3)].map(|(column, row)| player.spot_of(column, row));
    let colours = HashSet::from(cells.map(|spot| frame[spot].fg));
    assert_eq!(colours.len(), 4);
}

#[test]
fn the_ghost_stops_at_the_edge_and_a_drop_without_room_is_explained() {
    let mut game = Solitaire::of(5, &[(5, 5)], "h2 h2", 1);
    let mut player = Player::new(&mut game, (80, 24));
    player.keys("→→→→↑↑↑↑");
    player.sees("(4, 5): no room");
    player.sees("█×█");
    player.keys("\n");
    player.sees("Cannot drop at (4, 5): a dot would land on (5, 5), which is already filled.");
    player.keys("↓\n");
    assert_eq!(player.filled(), [(4, 4), (5, 4), (5, 5)]);
    player.sees("Score 2 +2");
}

#[test]
fn a_click_drops_on_the_cell_under_it_at_every_scale() {
    for window in [(120, 50), (80, 24), (40, 16), (26, 30)] {
        let mut game = Solitaire::of(10, &[], "single single", 1);
        let mut player = Player::new(&mut game, window);
        player.mouse(PRESS, (0, window.1 - 1));
        player.mouse(PRESS, player.spot_of(10, 2));
        player.mouse(RELEASE, player.spot_of(9, 2));
        assert_eq!(player.filled(), [(10, 2)], "{window:?}");
    }
}

#[test]
fn a_block_is_dragged_from_the_hand_by_a_dot_even_if_its_anchor_is_off_it() {
    let mut game = Solitaire::of(5, &[], "single h2 v4", 3);
    let mut player = Player::new(&mut game, (100, 24));
    player.sees("◇");
    let slot = player.app.layout.as_ref().unwrap().slots[2];
    player.mouse(PRESS, (slot.x + 1, slot.y + 1));
    player.mouse(RELEASE, player.spot_of(5, 1));
    assert_eq!(player.filled(), [(5, 1), (5, 2), (5, 3), (5, 4)]);
    player.sees("Dropped at (7, -1) for 4 points.");
}

#[test]
fn only_a_block_that_fits_can_be_chosen() {
    let mut game = Solitaire::of(4, &[], "single h5 h2", 3);
    let mut player = Player::new(&mut game, (80, 24));
    player.keys("\t");
    player.sees("[3]");
    player.keys("2");
    player.sees("Block 2 fits nowhere yet.");
    player.keys("\n3");
    player.sees("There is no block 3 in hand; choose 1 or 2.");
}

#[test]
fn a_hint_moves_the_ghost_and_stays_marked_when_it_moves_on() {
    let mut game = Solitaire::of(4, &[(1, 3), (2, 3), (3, 3)], "single square3", 1);
    let mut player = Player::new(&mut game, (80, 24));
    player.keys("h");
    player.sees("Thinking…");
    while !player.app.tick(Instant::now()) {
        std::thread::yield_now();
    }
    player.sees("Hint: drop at (4, 3), for 20 points over 2 blocks.");
    player.keys("↓");
    player.sees("█████   ?");
    player.keys("h\n");
    assert!(player.app.search.is_none(), "a hint for the last position is abandoned");
}

#[test]
fn cleared_lines_stay_lit_for_a_moment() {
    let mut game = Solitaire::of(3, &[], "h3 single", 1);
    let mut player = Player::new(&mut game, (80, 24));
    player.keys("\n");
    player.sees("██*██");
    assert!(player.app.tick(Instant::now() + Duration::from_secs(1)));
    assert!(!player.text().contains('*'));
}

#[test]
fn a_lost_game_shows_its_seed_and_can_be_undone_or_retried() {
    let mut game = seeded(5, 1);
    let mut player = Player::new(&mut game, (80, 24));
    player.keys("\nnr");
    player.sees("Score 3 +3");
    player.keys(&"\n".repeat(100));
    player.sees("Game over: the next block fits nowhere.");
    player.sees(&format!("│ Final score {} ", player.app.game.score()));
    player.sees("│ Seed 7 ");
    player.keys("u");
    assert!(!player.text().contains("Game over"));
    player.keys("\nr");
    player.sees("Score 0");
    assert_eq!((player.filled(), player.app.game.seed()), (vec![], Some(7)));
}

#[test]
fn the_help_is_whole_and_any_key_but_ctrl_c_only_closes_it() {
    let mut game = seeded(5, 1);
    let mut player = Player::new(&mut game, (40, 22));
    player.keys("?");
    player.sees("Any key goes back");
    assert_eq!(player.keys("\n?q"), None);
    assert_eq!(player.filled(), []);
    assert_eq!(player.keys("q"), Some(Status::Success));
    player.keys("?");
    let ctrl_c = KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL);
    assert_eq!(player.send(Event::Key(ctrl_c)), Some(Status::Interrupted));
}

#[test]
fn a_large_board_scrolls_with_the_ghost_and_with_the_wheel() {
    let mut game = Solitaire::of(64, &[], "single single", 1);
    let mut player = Player::new(&mut game, (80, 24));
    player.keys(&"→↑".repeat(64));
    player.sees("(64, 64): 1 point · columns 35–64 of 64 · rows 45–64 of 64");
    let corner = player.spot_of(64, 64);
    player.mouse(MouseEventKind::ScrollDown, corner);
    player.mouse(PRESS, corner);
    assert_eq!(player.filled(), [(64, 61)]);
}

#[test]
fn a_window_that_is_too_small_pauses_the_game() {
    let mut game = seeded(5, 1);
    let mut player = Player::new(&mut game, (20, 5));
    player.keys("\n");
    player.sees("Window too small.");
    player.window = (30, 12);
    player.sees("Score 0");
    player.sees("1 2 3 4 5");
}

#[test]
fn an_anchor_too_far_to_draw_is_pointed_at() {
    for (dot, title) in [((0, -50), "Next block ◇↑"), ((50, 50), "Next block ◇↙")] {
        let deal = Deal::listed(vec![Block::new([dot]).unwrap()]);
        Player::new(&mut Solitaire::new(Board::default(), deal, 1), (80, 24)).sees(title);
    }
}

#[test]
fn a_block_too_large_for_its_slot_is_described() {
    let bar = Block::new((0..70).map(|right| (right, 0))).unwrap();
    let mut game = Solitaire::new(Board::default(), Deal::listed(vec![bar]), 1);
    let mut player = Player::new(&mut game, (80, 24));
    player.sees("70×1");
    player.sees("Final score 0");
}

#[test]
fn whatever_the_window_and_the_events_the_ghost_stays_on_the_board() {
    use MouseEventKind::{Moved, ScrollDown, ScrollRight};
    let mut random = Random::seed_from_u64(4);
    let far = Block::new([(-100_000, 100_000)]).unwrap();
    let long = Block::new((0..12).map(|up| (3, up))).unwrap();
    let keys: Vec<char> = "←→↑↓\n\n\n\t123ur?".chars().collect();
    for round in 0..120 {
        let size = *[1, 2, 5, 9, 10, 11, 33, 64].choose(&mut random).unwrap();
        let hand_size = random.random_range(1..=Solitaire::MAX_HAND);
        let odd = Deal::listed(vec![far.clone(), long.clone(), far.clone(), far.clone()]);
        let deal = if round % 3 == 0 { odd } else { Deal::random(Some(u64::MAX), size, hand_size) };
        let mut game = Solitaire::new(Board::new(size).unwrap(), deal, hand_size);
        let mut player = Player::new(&mut game, (0, 0));
        for _ in 0..12 {
            player.window = (random.random_range(0..90), random.random_range(0..32));
            player.frame(Theme::Colour);
            let kind =
                *[PRESS, RELEASE, Moved, ScrollDown, ScrollRight].choose(&mut random).unwrap();
            player.mouse(kind, (random.random_range(0..70), random.random_range(0..25)));
            player.keys(&keys.choose_multiple(&mut random, 3).collect::<String>());
            let (game, ghost) = (&*player.app.game, player.app.ghost());
            assert_eq!(ghost.is_none(), game.end().is_some());
            let cells: Vec<Position> = ghost.iter().flat_map(|(b, at)| b.cells_at(*at)).collect();
            assert!(cells.iter().all(|&cell| game.board().contains(cell)), "{cells:?}");
        }
    }
}
