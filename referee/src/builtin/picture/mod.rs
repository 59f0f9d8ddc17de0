//! Drawings in SVG. A game draws pictures and groups them into [`Frame`]s; a replay's page
//! shows one frame at a time, and a [`sheet`] sets several out in one image.
//!
//! Shapes get their looks from the classes in `picture.css`, which has a light and a dark theme.
//! Colour only repeats what a label, a shape or a mark already says.

mod sheet;

use maud::{Markup, html};

pub use sheet::sheet;

use crate::engine::verdict::Fault;

pub(crate) const STYLE: &str = include_str!("picture.css");

/// One step of a match or of a solution: pictures that belong side by side.
#[derive(Debug, Clone)]
pub struct Frame {
    pub(crate) caption: String,
    pictures: Vec<Picture>,
    pub(crate) shows_fault: bool,
    legend: fn() -> Vec<Mark>,
}

/// Shapes within [`MARK`] pixels of the origin, and what they mean.
pub(crate) type Mark = (Markup, &'static str);
const MARK: i32 = 15;

impl Frame {
    pub(crate) fn new(caption: impl Into<String>, pictures: Vec<Picture>) -> Frame {
        Frame { caption: caption.into(), pictures, shows_fault: false, legend: Vec::new }
    }

    /// Gives the marks of this frame, and of the others of its match, their meanings.
    pub(crate) fn explained(self, legend: fn() -> Vec<Mark>) -> Frame {
        Frame { legend, ..self }
    }

    /// Makes this the frame in which `fault` is seen, if there is one.
    pub(crate) fn at_fault(self, fault: Option<&Fault>) -> Frame {
        match fault {
            Some(fault) => Frame { caption: fault.detail.clone(), shows_fault: true, ..self },
            None => self,
        }
    }

    /// The legend as HTML.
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

    /// The pictures as HTML.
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
    /// It moves down if there is no room beside them.
    Free,
    /// It shrinks so that two fit in a row.
    Paired,
    /// It has a row of its own.
    Beneath,
}

impl Picture {
    /// `shapes` lie within `width` by `height` pixels.
    pub fn new(title: impl Into<String>, (width, height): (i32, i32), shapes: Markup) -> Picture {
        let (title, note) = (title.into(), String::new());
        Picture { title, note, width, height, place: Place::Free, shapes }
    }

    pub fn placed(self, place: Place) -> Picture {
        Picture { place, ..self }
    }

    pub fn noted(self, note: impl Into<String>) -> Picture {
        Picture { note: note.into(), ..self }
    }
}

/// The mark of a fault in every game: a cross on a disc around a point.
pub(crate) fn clash((x, y): (i32, i32)) -> Markup {
    html! {
        g.clash transform={ "translate(" (x) " " (y) ")" } {
            circle r="13" {}
            path d="M-5-5 5 5M5-5-5 5" {}
        }
    }
}

/// The mark of a fault that has no place on the board: a broken line around it, with a cross at
/// the top right.
pub(crate) fn clash_around(left: i32, top: i32, side: i32) -> Markup {
    html! {
        rect.illegal x=(left) y=(top) width=(side) height=(side) rx="8" {}
        (clash((left + side, top)))
    }
}

/// Text of a `class`, centred on a point.
pub(crate) fn label(class: &str, (x, y): (i32, i32), text: impl ToString) -> Markup {
    html! { text class=(class) x=(x) y=(y) dy=".36em" { (text.to_string()) } }
}
