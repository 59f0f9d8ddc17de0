//! Draws a whole frame: the board and the hand, the text around them, and the cards over them.
//! Text keeps the terminal's own colours, so that it is legible with any theme.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget, Wrap};

use super::app::{App, Notice};
use super::input::CONTROLS;
use super::layout::Layout;
use super::tiles::{self, Theme};
use super::{board, hand};
use crate::play::messages;
use crate::play::solitaire::Solitaire;

const WRAP: Wrap = Wrap { trim: false };
/// The width and height of the help's text, once it is wrapped.
const HELP_SIZE: (u16, u16) = (36, 19);

pub fn draw(app: &App<'_>, theme: Theme, buffer: &mut Buffer) {
    let (game, window) = (&*app.game, buffer.area);
    let Some(layout) = &app.layout else {
        let text = format!("Window too small. Enlarge it, or q to quit.\nScore {}", game.score());
        return Paragraph::new(text).wrap(WRAP).render(window, buffer);
    };
    board::draw(app, &layout.board, theme, buffer);
    hand::draw(app, layout, theme, buffer);
    score(game, layout.score, theme).render(layout.score, buffer);
    let message = Paragraph::new(message(app, layout, theme)).centered().wrap(WRAP);
    message.render(layout.message, buffer);
    keys(game, layout.keys.width).centered().render(layout.keys, buffer);
    if game.end().is_some() {
        draw_game_over(game, layout, buffer);
    }
    if app.shows_help {
        draw_card("How to play", help(), centred(window, card_around(HELP_SIZE)), buffer);
    }
}

/// The score, lines and seed, each on its own line. An area of one line shows as many as fit.
fn score(game: &Solitaire, area: Rect, theme: Theme) -> Text<'static> {
    let name_width = if area.height > 1 { "Score".len() } else { 0 };
    let figure = |name: &str, value: u64| {
        Line::from(vec![format!("{name:name_width$} ").dim(), value.to_string().bold()])
    };
    let mut score = figure("Score", game.score());
    if let Some(last) = game.history().next_back() {
        let gain = Span::styled(format!(" +{}", last.outcome.points()), theme.text(Color::Green));
        score.extend((score.width() + gain.width() <= area.width.into()).then_some(gain));
    }
    let lines = figure("Lines", game.lines() as u64);
    let seed = game.seed().map(|seed| figure("Seed", seed));
    // A number that was cut short would be misread, so one that does not fit is left out.
    let others = [Some(lines), seed].into_iter().flatten();
    let others = others.filter(|line| line.width() <= area.width.into());
    if area.height > 1 {
        return [score].into_iter().chain(others).collect();
    }
    joined([score].into_iter().chain(others), area.width).centered().into()
}

fn message(app: &App<'_>, layout: &Layout, theme: Theme) -> Line<'static> {
    let game = &*app.game;
    if let Some(end) = game.end() {
        return messages::game_over(game, end).bold().into();
    }
    if app.search.is_some() {
        return "Thinking…".into();
    }
    match &app.notice {
        Some(Notice::Plain(text)) => text.clone().into(),
        Some(Notice::Good(text)) => Line::styled(text.clone(), theme.text(Color::Green).bold()),
        Some(Notice::Bad(text)) => Line::styled(text.clone(), theme.text(Color::Red).bold()),
        None => preview(app, layout).unwrap_or_default().into(),
    }
}

/// Says what dropping the ghost would do and, if the board scrolls, which part of it is in view.
fn preview(app: &App<'_>, layout: &Layout) -> Option<String> {
    let (board, (block, position)) = (app.game.board(), app.ghost()?);
    let gain = board.preview(block, position).map_or("no room".to_owned(), messages::gain);
    let mut text = format!("{position}: {gain}");
    for (name, shown) in [("columns", &layout.board.columns), ("rows", &layout.board.rows)] {
        if shown.len() < board.size() {
            text += &format!(" · {name} {}–{} of {}", shown.start, shown.end - 1, board.size());
        }
    }
    Some(text)
}

/// Lists the keys that work now. A narrow window shows only the first, so the help key leads.
fn keys(game: &Solitaire, width: u16) -> Line<'static> {
    let (playing, random) = (game.end().is_none(), game.seed().is_some());
    let keys = [
        ("?", "help", playing),
        ("q", "quit", true),
        ("n", "new game", !playing && random),
        ("r", "retry", !playing),
        ("←↑↓→", "move", playing),
        ("Enter", "drop", playing),
        ("Tab", "block", playing && game.hand_size() > 1),
        ("u", "undo", true),
        ("h", "hint", playing),
    ];
    let offered = keys.into_iter().filter(|&(.., offered)| offered);
    joined(offered.map(|(key, does, _)| vec![key.bold(), format!(" {does}").dim()].into()), width)
}

/// The first of `parts`, and as many more as fit whole in `width`.
fn joined(mut parts: impl Iterator<Item = Line<'static>>, width: u16) -> Line<'static> {
    const BETWEEN: &str = "   ";
    let mut line = parts.next().unwrap_or_default();
    for part in parts {
        if line.width() + BETWEEN.len() + part.width() > width.into() {
            break;
        }
        line.push_span(BETWEEN);
        line.extend(part);
    }
    line
}

/// The card must not hide the final board, so it replaces the score or else stands at the bottom.
fn draw_game_over(game: &Solitaire, layout: &Layout, buffer: &mut Buffer) {
    let score = layout.score;
    let mut text = Text::from(format!("Final score {}", game.score()).bold());
    text.extend(game.seed().map(|seed| format!("Seed {seed}")));
    let (width, height) = card_around((text.width() as u16, text.height() as u16));
    let area = if height <= score.height && score.x + width <= buffer.area.right() {
        Clear.render(score, buffer);
        Rect { width, height, ..score }
    } else {
        Rect { y: layout.message.y - height, ..centred(buffer.area, (width, height)) }
    };
    draw_card("Game over", text, area, buffer);
}

/// The controls come first, since a short window cuts off the end.
fn help() -> Text<'static> {
    use tiles::{ANCHOR, CLEARING, COLLISION, GHOST, HINT};
    let control =
        |(keys, does): (&str, &'static str)| vec![format!("{keys:13}").bold(), does.into()];
    let mut text: Text = CONTROLS.into_iter().map(control).map(Line::from).collect();
    text.extend([
        String::new(),
        format!("Drop blocks until none fits. {}", messages::SCORING),
        String::new(),
        format!("{ANCHOR} anchor  {GHOST} lands here  {HINT} hint"),
        format!("{CLEARING} clears  {COLLISION} in the way"),
    ]);
    text.extend([Line::default(), "Any key goes back to the game.".dim().into()]);
    text
}

/// The size of a card with room for text of this size.
fn card_around((width, height): (u16, u16)) -> (u16, u16) {
    (width + 4, height + 2)
}

fn centred(window: Rect, (width, height): (u16, u16)) -> Rect {
    window.centered(Constraint::Length(width), Constraint::Length(height))
}

fn draw_card(title: &str, text: Text<'_>, area: Rect, buffer: &mut Buffer) {
    let frame = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
    let frame = frame.title(format!(" {title} ").bold());
    Clear.render(area, buffer);
    Paragraph::new(text).wrap(WRAP).block(frame).render(area, buffer);
}
