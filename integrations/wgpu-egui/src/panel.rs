//! The egui panel: a text field, a button that acts on the game, and the loop's figures.

use serde::{Deserialize, Serialize};
use tickwell::{Figures, Frame, Message};

use crate::gpu::Screen;

/// The message that the panel's button sends. Messages are recorded, so a replay needs no egui.
#[derive(Serialize, Deserialize)]
pub struct Rename(pub String);

impl Message for Rename {
    const NAME: &'static str = "rename";
}

#[derive(Default)]
pub struct Panel {
    draft: String,
    figures: Figures,
}

impl Panel {
    pub fn show(&mut self, screen: &mut Screen, frame: &Frame, name: &str) {
        self.figures.update(frame);
        let window = egui::Window::new("Playground").default_pos([10.0, 10.0]).auto_sized();
        window.show(&screen.egui, |ui| {
            ui.horizontal(|ui| {
                ui.add(egui::TextEdit::singleline(&mut self.draft).desired_width(160.0));
                if ui.button("Rename").clicked()
                    && let Err(error) = frame.post(&Rename(std::mem::take(&mut self.draft)))
                {
                    frame.fail(error);
                }
                screen.lose_surface |= ui.button("Lose the surface").clicked();
            });
            ui.label(format!("The square is called {name:?}. A and D move it, and P pauses."));
            ui.monospace(self.figures.to_string());
        });
    }
}
