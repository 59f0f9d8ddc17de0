//! Frames as one SVG file: each frame's caption, and under it its pictures in rows.

use maud::{Markup, PreEscaped, html};

use super::{Frame, Picture, STYLE, label};

const MARGIN: i32 = 24;
const GAP: i32 = 20;
/// The height of a line of text.
const LINE: i32 = 24;
/// No font is at hand to measure, so text is given the room of a wide one.
const CHARACTER: i32 = 8;
/// A row of pictures ends before it grows wider than this.
const WIDEST_ROW: i32 = 1_100;

/// An image that needs no other file. It brings its own background, so it reads on any page.
pub fn sheet(frames: &[Frame]) -> String {
    let mut layout = Layout { shapes: String::new(), right: 0, bottom: MARGIN - GAP };
    frames.iter().for_each(|frame| layout.frame(frame));
    let (width, height) = (layout.right + MARGIN, layout.bottom + MARGIN);
    let image = html! {
        svg.picture xmlns="http://www.w3.org/2000/svg" data-format="1" role="img"
            width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
            title { (frames.first().map_or("", |frame| &frame.caption)) }
            style { (PreEscaped(STYLE)) }
            rect.paper x=".5" y=".5" width=(width - 1) height=(height - 1) rx="12" {}
            (PreEscaped(layout.shapes))
        }
    };
    image.into_string() + "\n"
}

/// What has been set out so far, and how far it reaches.
struct Layout {
    shapes: String,
    right: i32,
    bottom: i32,
}

impl Layout {
    fn frame(&mut self, frame: &Frame) {
        let (mut left, mut top) = (MARGIN, self.bottom + GAP);
        let heading = label("heading", (left, top + LINE / 2), &frame.caption);
        self.put(heading, left + text_width(&frame.caption), top + LINE);
        top = self.bottom + GAP / 2;
        for picture in &frame.pictures {
            let width =
                picture.width.max(text_width(&picture.title).max(text_width(&picture.note)));
            if left > MARGIN && left + width > WIDEST_ROW {
                (left, top) = (MARGIN, self.bottom + GAP);
            }
            self.picture(picture, (left, top), width);
            left += width + GAP;
        }
    }

    fn picture(&mut self, picture: &Picture, (left, top): (i32, i32), width: i32) {
        let room = |text: &str| if text.is_empty() { 0 } else { LINE };
        let (middle, start) = (left + width / 2, top + room(&picture.title));
        let end = start + picture.height;
        let shapes = html! {
            (label("title", (middle, top + LINE / 2), &picture.title))
            g transform={ "translate(" (middle - picture.width / 2) " " (start) ")" } {
                (picture.shapes)
            }
            (label("note", (middle, end + LINE / 2), &picture.note))
        };
        self.put(shapes, left + width, end + room(&picture.note));
    }

    fn put(&mut self, shapes: Markup, right: i32, bottom: i32) {
        self.shapes.extend(["\n", &shapes.into_string()]);
        (self.right, self.bottom) = (self.right.max(right), self.bottom.max(bottom));
    }
}

fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER
}
