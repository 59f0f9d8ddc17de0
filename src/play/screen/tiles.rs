//! One cell as characters. A character is twice as high as wide, so a square cell is 2×1, 4×2 or
//! 6×3 of them. The larger two leave a gap of half a row above and one column to the right:
//!
//! ```text
//! ▄▄▄▄▄ ▄▄▄▄▄
//! █████ ██◆██    ▄▄▄ ▄▄▄
//! █████ █████    ███ █◆█    ██◆█
//! ```
//!
//! In colour the board has its own dark background, so it looks the same on light and dark
//! terminals. Marks repeat what the colours say, and without colour, shading takes their place.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Spot, Size};
use ratatui::style::{Color, Style};
use stickler_games::tenten::Block;

pub const ANCHOR: char = '◆';
pub const ANCHOR_OFF_DOT: char = '◇';
pub const GHOST: char = '•';
pub const CLEARING: char = '*';
pub const COLLISION: char = '×';
pub const HINT: char = '?';

pub const GROUND: Color = Color::Indexed(234);
const INK: Color = Color::Indexed(16);

/// A solid and a pale shade of each hue, from the 256-colour cube, which themes do not change.
const SOLID: [u8; 9] = [99, 178, 208, 205, 167, 35, 106, 33, 37];
const PALE: [u8; 9] = [183, 223, 216, 218, 217, 158, 193, 153, 159];

/// The size of a cell, as its height in rows of characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale(u16);

impl Scale {
    pub const SMALL: Scale = Scale(1);
    pub const MEDIUM: Scale = Scale(2);
    pub const LARGE: Scale = Scale(3);

    pub fn width(self) -> u16 {
        2 * self.0
    }

    pub fn height(self) -> u16 {
        self.0
    }

    /// The size in characters of a rectangle of `cells`.
    pub fn of(self, cells: Size) -> Size {
        Size::new(cells.width * self.width(), cells.height * self.height())
    }

    /// 1 if cells have gaps between them, else 0.
    pub fn gap(self) -> u16 {
        u16::from(self != Scale::SMALL)
    }

    /// Where a cell's mark goes, from its top left. The axes' labels line up with it.
    pub fn middle(self) -> Spot {
        Spot::new(self.0 - 1, self.0 / 2)
    }
}

/// The colour of a shape. As in the classic game, turning a block does not change it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hue(usize);

impl Hue {
    /// Bars get one of five hues by their length, and other shapes one of four by their dot count.
    pub fn of(block: &Block) -> Hue {
        let dots = block.dots().len();
        Hue(if block.width().min(block.height()) == 1 { dots.min(5) - 1 } else { dots.min(6) + 2 })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    /// A cell that shows only its mark.
    Bare,
    Empty,
    /// A cell with no hue was filled before the game began.
    Filled(Option<Hue>),
    /// A dot that could be dropped here.
    Ghost(Hue),
    /// A dot on a free cell, in a block that cannot be dropped here.
    Blocked,
    Collision,
    /// A cell in a line that is about to be cleared, or was just cleared.
    Clearing,
}

/// A tile, and the character in its middle, if it has one.
pub type MarkedTile = (Tile, Option<char>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Theme {
    Colour,
    Mono,
}

impl Theme {
    /// Text in this colour, if there are colours.
    pub fn text(self, colour: Color) -> Style {
        if self == Theme::Colour { Style::new().fg(colour) } else { Style::new() }
    }

    /// Draws a cell with its top left at `at`. The gaps keep their existing background.
    pub fn paint(self, buffer: &mut Buffer, at: Spot, scale: Scale, (tile, mark): MarkedTile) {
        let look = if self == Theme::Colour { Look::coloured(tile) } else { Look::shaded(tile) };
        let mark = mark.map_or(look.middle, |mark| (mark, look.mark));
        for y in 0..scale.height() {
            for x in 0..scale.width() - scale.gap() {
                let (symbol, style) = match Spot::new(x, y) {
                    spot if spot == scale.middle() => mark,
                    _ if y < scale.gap() => look.top,
                    _ => look.body,
                };
                buffer[(at.x + x, at.y + y)].set_char(symbol).set_style(style);
            }
        }
    }
}

/// The characters of a tile.
struct Look {
    /// The half row under the gap.
    top: (char, Style),
    body: (char, Style),
    /// The middle of a tile with no mark.
    middle: (char, Style),
    mark: Style,
}

impl Look {
    fn coloured(tile: Tile) -> Look {
        let (body, colour) = match tile {
            Tile::Bare => return Look::shaded(tile),
            Tile::Empty => (' ', 237),
            Tile::Filled(hue) => ('█', hue.map_or(103, |hue| SOLID[hue.0])),
            Tile::Ghost(hue) => (' ', PALE[hue.0]),
            Tile::Blocked => (' ', 245),
            Tile::Collision => (' ', 196),
            Tile::Clearing => (' ', 227),
        };
        let colour = Color::Indexed(colour);
        // The background is set too, since some fonts would show lines between the rows.
        let solid = Style::new().fg(colour).bg(colour);
        let (middle, ink) = match tile {
            Tile::Empty => (('·', solid.fg(Color::Indexed(241))), Color::Indexed(231)),
            _ => ((body, solid), INK),
        };
        let top = ('▄', Style::new().fg(colour));
        Look { top, body: (body, solid), middle, mark: solid.fg(ink).bold() }
    }

    fn shaded(tile: Tile) -> Look {
        let plain = Style::new();
        let (top, body, mark) = match tile {
            Tile::Bare | Tile::Empty => (' ', ' ', plain.bold()),
            Tile::Filled(_) | Tile::Collision | Tile::Clearing => ('▄', '█', plain.reversed()),
            Tile::Ghost(_) => (' ', '▒', plain.bold()),
            Tile::Blocked => (' ', '░', plain),
        };
        let middle = if tile == Tile::Empty { '·' } else { body };
        Look { top: (top, plain), body: (body, plain), middle: (middle, plain), mark }
    }
}
