//! Drawings in SVG. A game draws pictures and groups them into [`Frame`]s. A replay's page
//! shows one frame at a time, and a [`sheet`] lays several out in one image.
//!
//! Shapes get their looks from the classes in `picture.css`, which has a light and a dark theme.
//! Colour only repeats what a label, a shape or a mark already says.

use maud::{Markup, PreEscaped, html};

use crate::model::Fault;

pub(crate) const STYLE: &str = include_str!("picture.css");

/// One step of a match or of a solution: pictures that belong side by side.
#[derive(Debug, Clone)]
pub struct Frame {
    pub(crate) caption: String,
    pictures: Vec<Picture>,
    pub(crate) shows_fault: bool,
    legend: fn() -> Vec<Mark>,
}

/// An entry of a legend: shapes within [`MARK`] pixels of the origin, and their meaning.
pub(crate) type Mark = (Markup, &'static str);
const MARK: i32 = 15;

impl Frame {
    pub(crate) fn new(caption: impl Into<String>, pictures: Vec<Picture>) -> Frame {
        Frame { caption: caption.into(), pictures, shows_fault: false, legend: Vec::new }
    }

    /// Sets the legend, which explains the marks in every frame of the match.
    pub(crate) fn with_legend(self, legend: fn() -> Vec<Mark>) -> Frame {
        Frame { legend, ..self }
    }

    /// If there is a `fault`, marks this as the frame that shows it and uses its text as caption.
    pub(crate) fn at_fault(self, fault: Option<&Fault>) -> Frame {
        match fault {
            Some(fault) => Frame { caption: fault.detail.clone(), shows_fault: true, ..self },
            None => self,
        }
    }

    pub(crate) fn legend(&self) -> Markup {
        let (marks, square) = ((self.legend)(), format!("-{MARK} -{MARK} {0} {0}", 2 * MARK));
        html! {
            @if !marks.is_empty() {
                ul.legend aria-label="Legend" {
                    @for (shapes, meaning) in marks {
                        li {
                            svg.picture aria-hidden="true" width="20" viewBox=(square) { (shapes) }
                            (meaning)
                        }
                    }
                }
            }
        }
    }

    pub(crate) fn figures(&self) -> Markup {
        html! {
            @for Picture { title, note, width, height, place, shapes } in &self.pictures {
                figure.paired[*place == Place::Paired].beneath[*place == Place::Beneath] {
                    figcaption { (title) }
                    svg.picture.broad[*width > 260] role="img" aria-label=(title)
                        width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } { (shapes) }
                    p { (note) }
                }
            }
        }
    }
}

/// Shapes, with a title over them and a note under them.
#[derive(Debug, Clone)]
pub(crate) struct Picture {
    title: String,
    note: String,
    width: i32,
    height: i32,
    place: Place,
    shapes: Markup,
}

/// How a picture shares a page's width with the others of its frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// Moves to the next row if there is no room beside the other pictures.
    Free,
    /// Shrinks so that two pictures fit in a row.
    Paired,
    /// Takes a row of its own.
    Beneath,
}

impl Picture {
    /// `shapes` lie within `width` by `height` pixels.
    pub fn new(title: impl Into<String>, (width, height): (i32, i32), shapes: Markup) -> Picture {
        let (title, note) = (title.into(), String::new());
        Picture { title, note, width, height, place: Place::Free, shapes }
    }

    pub fn with_place(self, place: Place) -> Picture {
        Picture { place, ..self }
    }

    pub fn with_note(self, note: impl Into<String>) -> Picture {
        Picture { note: note.into(), ..self }
    }
}

/// The mark of a fault in every game: a cross on a disc around a point.
pub(crate) fn fault_cross((x, y): (i32, i32)) -> Markup {
    html! {
        g.clash transform={ "translate(" (x) " " (y) ")" } {
            circle r="13" {}
            path d="M-5-5 5 5M5-5-5 5" {}
        }
    }
}

/// The mark of a fault that has no place on the board: a broken line around it, with a cross at
/// the top right.
pub(crate) fn fault_outline(left: i32, top: i32, side: i32) -> Markup {
    html! {
        rect.illegal x=(left) y=(top) width=(side) height=(side) rx="8" {}
        (fault_cross((left + side, top)))
    }
}

/// Text with a CSS `class`, centred on a point.
pub(crate) fn label(class: &str, (x, y): (i32, i32), text: impl ToString) -> Markup {
    html! { text class=(class) x=(x) y=(y) dy=".36em" { (text.to_string()) } }
}

/// Lays out frames as one SVG file: each frame's caption, and under it the pictures in rows.
/// The image needs no other file, and has its own background so that it is legible on any page.
pub fn sheet(frames: &[Frame]) -> String {
    const MARGIN: i32 = 24;
    const GAP: i32 = 20;
    const LINE_HEIGHT: i32 = 24;
    /// No font is available to measure, so text gets as much room as a wide font needs.
    const CHARACTER_WIDTH: i32 = 8;
    /// A row of pictures ends before it grows wider than this.
    const WIDEST_ROW: i32 = 1_100;

    let text_width = |text: &str| text.chars().count() as i32 * CHARACTER_WIDTH;
    let text_height = |text: &str| if text.is_empty() { 0 } else { LINE_HEIGHT };
    let (mut parts, mut right, mut bottom) = (Vec::new(), 0, MARGIN - GAP);
    for Frame { caption, pictures, .. } in frames {
        parts.push(label("heading", (MARGIN, bottom + GAP + LINE_HEIGHT / 2), caption));
        (right, bottom) = (right.max(MARGIN + text_width(caption)), bottom + GAP + LINE_HEIGHT);
        let (mut left, mut top) = (MARGIN, bottom + GAP / 2);
        for Picture { title, note, width, height, shapes, .. } in pictures {
            let room = text_width(title).max(text_width(note)).max(*width);
            if left > MARGIN && left + room > WIDEST_ROW {
                (left, top) = (MARGIN, bottom + GAP);
            }
            let (middle, start) = (left + room / 2, top + text_height(title));
            parts.push(html! {
                (label("title", (middle, top + LINE_HEIGHT / 2), title))
                g transform={ "translate(" (middle - width / 2) " " (start) ")" } { (shapes) }
                (label("note", (middle, start + height + LINE_HEIGHT / 2), note))
            });
            right = right.max(left + room);
            bottom = bottom.max(start + height + text_height(note));
            left += room + GAP;
        }
    }
    let (width, height) = (right + MARGIN, bottom + MARGIN);
    let image = html! {
        svg.picture xmlns="http://www.w3.org/2000/svg" data-format="1" role="img"
            width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
            title { (frames.first().map_or("", |frame| &frame.caption)) }
            style { (PreEscaped(STYLE)) }
            rect.paper x=".5" y=".5" width=(width - 1) height=(height - 1) rx="12" {}
            @for part in parts { "\n" (part) }
        }
    };
    image.into_string() + "\n"
}
