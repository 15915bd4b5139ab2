//! Works out the bytes that turn what the terminal shows into the next picture.

use std::fmt::{self, Write};

use super::Style;
use super::color::{AnsiColor, ColorDepth};
use super::grid::{Cell, Screen};

/// The style in force in the terminal.
#[derive(Clone, Copy, Default, PartialEq)]
struct Attributes {
    colors: [AnsiColor; 2],
    /// Bold, underline and reverse.
    flags: [bool; 3],
}

pub struct Encoder {
    depth: ColorDepth,
    shown: Screen,
    attributes: Attributes,
    /// Where the next character would go, if that is certain.
    position: Option<(u16, u16)>,
    bytes: String,
}

impl Encoder {
    pub fn new(depth: ColorDepth) -> Self {
        Self {
            depth,
            shown: Screen::default(),
            attributes: Attributes::default(),
            position: None,
            bytes: String::new(),
        }
    }

    /// With `repaint`, nothing is assumed of what the terminal shows.
    pub fn encode(&mut self, next: &Screen, repaint: bool) -> &str {
        self.bytes.clear();
        // Writing to a string cannot fail.
        let _ = self.write_changes(next, repaint);
        self.shown.copy_from(next);
        &self.bytes
    }

    fn write_changes(&mut self, next: &Screen, repaint: bool) -> fmt::Result {
        if repaint || (next.width, next.height) != (self.shown.width, self.shown.height) {
            self.bytes.push_str("\x1b[m\x1b[2J\x1b[?25l");
            self.attributes = Attributes::default();
            self.position = None;
            self.shown.cursor = None;
            self.shown.cells.clear();
            self.shown.cells.resize(next.cells.len(), Cell::blank(None));
        }
        for (row, y) in next.rows().zip(0..) {
            for (cell, x) in row.iter().zip(0..).filter(|(cell, _)| cell.width > 0) {
                if *cell != self.shown.cells[usize::from(y) * row.len() + usize::from(x)] {
                    self.write_cell(cell, x, y)?;
                }
            }
        }
        if let Some((x, y)) = next.cursor {
            self.go_to(x, y)?;
        }
        match (self.shown.cursor, next.cursor) {
            (None, Some(_)) => self.bytes.write_str("\x1b[?25h"),
            (Some(_), None) => self.bytes.write_str("\x1b[?25l"),
            _ => Ok(()),
        }
    }

    fn write_cell(&mut self, cell: &Cell, x: u16, y: u16) -> fmt::Result {
        self.go_to(x, y)?;
        self.set_style(cell.style)?;
        let text = cell.text();
        if cell.width == 2 {
            // Blank both cells first. A terminal that treats this character as narrow would keep
            // what was in the second cell.
            self.bytes.push_str("  ");
            self.position = None;
            self.go_to(x, y)?;
        }
        // Terminals disagree on the width of many non-ASCII characters. Placing the cursor anew
        // after each one keeps a wrong width from shifting the rest of the row.
        self.position = text.is_ascii().then_some((x + 1, y));
        self.bytes.write_str(text)
    }

    fn go_to(&mut self, x: u16, y: u16) -> fmt::Result {
        match self.position.replace((x, y)) {
            Some(position) if position == (x, y) => Ok(()),
            Some((from, row)) if row == y && from < x => write!(self.bytes, "\x1b[{}C", x - from),
            _ => write!(self.bytes, "\x1b[{};{}H", y + 1, x + 1),
        }
    }

    fn set_style(&mut self, style: Style) -> fmt::Result {
        let flags = [style.bold, style.underline, style.reverse];
        let wanted = Attributes { colors: self.depth.colors(style), flags };
        let mut current = std::mem::replace(&mut self.attributes, wanted);
        if current == wanted {
            return Ok(());
        }
        let out = &mut self.bytes;
        out.push_str("\x1b[");
        if current.flags != flags {
            // Old terminals can only turn all of these off at once.
            out.push_str("0;");
            out.extend(["1;", "4;", "7;"].into_iter().zip(flags).filter(|it| it.1).map(|it| it.0));
            current = Attributes::default();
        }
        for ((color, before), base) in wanted.colors.into_iter().zip(current.colors).zip([30, 40]) {
            match color {
                _ if color == before => {}
                AnsiColor::Default => write!(out, "{};", base + 9)?,
                AnsiColor::Basic(dark @ ..8) => write!(out, "{};", base + dark)?,
                AnsiColor::Basic(bright) => write!(out, "{};", base + 60 + bright - 8)?,
                AnsiColor::Indexed(index) => write!(out, "{};5;{index};", base + 8)?,
                AnsiColor::Rgb([red, green, blue]) => {
                    write!(out, "{};2;{red};{green};{blue};", base + 8)?
                }
            }
        }
        out.pop();
        out.write_char('m')
    }
}
