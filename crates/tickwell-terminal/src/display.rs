//! The terminal as a renderer: the grid that the game draws on, and the session that shows it.

use tickwell::{Failure, Frame, Renderer, Viewport};

use crate::overlay::Overlay;
use crate::session::Session;
use crate::{Grid, Style};

/// Whether the game or the shell has the terminal.
pub enum JobState {
    Foreground(Session),
    /// Stopped, or just about to be.
    Suspended,
    /// Running, while the shell has the terminal.
    Background,
}

pub struct Display {
    pub state: JobState,
    pub grid: Grid,
    overlay: Overlay,
    /// Whether the next picture must be written in full, and not as changes to the last.
    needs_repaint: bool,
}

impl Display {
    pub fn new() -> Self {
        Self {
            state: JobState::Suspended,
            grid: Grid::new(0, 0),
            overlay: Overlay::default(),
            needs_repaint: false,
        }
    }

    /// Starts afresh with an empty grid. This is needed even at the same size, since the terminal
    /// may have been smaller in between, and lost some cells.
    pub fn reset(&mut self, columns: u16, rows: u16) {
        self.grid = Grid::new(columns, rows);
        self.needs_repaint = true;
    }

    /// Draws a message that the terminal must be made this large.
    pub fn ask_for_room(&mut self, (columns, rows): (u16, u16)) {
        let grid = &mut self.grid;
        let lines = [
            "Terminal too small".to_owned(),
            format!("It is {}x{}.", grid.width(), grid.height()),
            format!("Make it {columns}x{rows}."),
        ];
        for (line, y) in lines.iter().zip(((grid.height() - 3) / 2).max(0)..) {
            grid.text(line, ((grid.width() - Grid::text_width(line)) / 2).max(0), y, Style::new());
        }
    }

    pub fn show(&mut self) {
        match &self.state {
            JobState::Foreground(session) if std::mem::take(&mut self.needs_repaint) => {
                session.repaint(&self.grid);
            }
            JobState::Foreground(session) => session.show(&self.grid),
            JobState::Suspended | JobState::Background => {}
        }
    }
}

impl Renderer for Display {
    type Target = Grid;

    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure> {
        self.reset(viewport.width.try_into()?, viewport.height.try_into()?);
        Ok(())
    }

    fn render(&mut self, draw: impl FnOnce(&mut Grid)) -> Result<(), Failure> {
        self.grid.reset();
        draw(&mut self.grid);
        Ok(())
    }

    fn overlay(&mut self, frame: &Frame) -> Result<(), Failure> {
        self.overlay.draw(&mut self.grid, frame);
        Ok(())
    }

    fn present(&mut self) -> Result<(), Failure> {
        self.show();
        Ok(())
    }
}
