//! The full-screen game. [`input`] applies events to the state in [`app`], and [`view`] draws that
//! state where [`layout`] says. Only this file and [`terminal`] touch the terminal.

mod app;
mod board;
mod hand;
mod input;
mod layout;
mod terminal;
#[cfg(test)]
mod tests;
mod tiles;
mod view;
mod viewport;

use std::io;
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use ratatui::crossterm::event;
use stickler_referee::interrupt;

use super::inbox::Inbox;
use super::solitaire::Solitaire;
use crate::status::Status;
use app::App;
use tiles::Theme;

/// Plays until the player quits, a signal comes or the terminal closes.
pub fn play(game: &mut Solitaire) -> anyhow::Result<Status> {
    interrupt::watch()?;
    let mut screen = terminal::enter().context("cannot use the full screen; try --plain")?;
    match run(&mut screen, App::new(game)) {
        Err(_) if !terminal::is_open() => Ok(Status::Interrupted),
        ended => ended.context("the terminal failed"),
    }
}

fn run(screen: &mut terminal::FullScreen, mut app: App<'_>) -> io::Result<Status> {
    let theme = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Theme::Mono,
        _ => Theme::Colour,
    };
    let events = Inbox::of(event::read);
    let mut stale = true;
    while terminal::is_open() && !interrupt::requested() {
        if app.tick(Instant::now()) || stale {
            screen.terminal.draw(|frame| {
                app.fit(frame.area());
                view::draw(&app, theme, frame.buffer_mut());
            })?;
        }
        let first = events.wait()?;
        stale = first.is_some();
        // A whole burst of events gets one frame, so the ghost never lags behind a fast mouse.
        for event in first.map(Ok).into_iter().chain(events.ready()) {
            if let Some(status) = input::handle(&mut app, &event?) {
                return Ok(status);
            }
        }
    }
    Ok(Status::Interrupted)
}
