//! What each button of a menu does.

use tickwell::{Bindings, Capture, Context, Starvation};

use super::MobyDick;
use crate::cloud_driver::PREVIEW_VOYAGE;
use crate::layout::NAME_LINE;
use crate::screens::{Choice, CloudPreview, Page, Screen};
use crate::{BestTime, Steer};

impl MobyDick {
    pub(super) fn choose(&mut self, choice: Choice, cx: &mut Context<Self>) {
        self.menus.notices.clear();
        match choice {
            Choice::Sail => self.menus.sail_chosen = Some(cx.now()),
            Choice::Open(screen) => self.open(screen, cx),
            Choice::Sign => self.submit_name(cx),
            Choice::ResetBindings => self.change_bindings(|it| *it = Steer::default_bindings(), cx),
            Choice::Set(priority) => {
                self.go_back(cx);
                self.choose_priority(priority, Starvation::Prevent, cx);
            }
            Choice::Risk(priority) => {
                self.go_back(cx);
                self.choose_priority(priority, Starvation::Risk, cx);
            }
            Choice::Back => self.go_back(cx),
            Choice::Quit => cx.exit(),
        }
    }

    pub(super) fn go_back(&mut self, cx: &mut Context<Self>) {
        match self.hunt.screens.pop(cx).map(|page| page.screen) {
            Some(Screen::Name) => cx.set_text_entry(false),
            Some(Screen::Settings) => self.menus.preview = None,
            _ => {}
        }
    }

    pub(super) fn change_bindings(
        &mut self,
        change: impl Fn(&mut Bindings<Steer>),
        cx: &mut Context<Self>,
    ) {
        change(&mut self.steering.actions.bindings);
        self.save(cx, |storage| storage.save_bindings(change));
    }

    /// Opens a screen. Those over the settings are overlays, so that the cloud's timer keeps
    /// running behind them.
    fn open(&mut self, screen: Screen, cx: &mut Context<Self>) {
        match screen {
            Screen::Settings => {
                let group = self.hunt.screens.push(cx, screen.into());
                let cloud =
                    self.menus.preview.insert(CloudPreview::new(cx.now(), cx.random())).cloud;
                self.start_cloud(PREVIEW_VOYAGE, cloud, group, cx);
            }
            Screen::Rebind(_) => {
                self.menus.capture = Capture::default();
                self.hunt.screens.overlay(cx, screen.into());
            }
            Screen::Levels(target) => {
                let current =
                    target.levels().iter().position(|it| *it == self.priorities.of(target));
                self.hunt.screens.overlay(cx, Page { screen, focus: current.unwrap_or(0) });
            }
            Screen::Name => {
                self.menus.name.preedit.clear();
                cx.set_text_entry(true);
                cx.set_text_cursor(NAME_LINE);
                self.hunt.screens.push(cx, screen.into());
            }
            _ => _ = self.hunt.screens.push(cx, screen.into()),
        }
    }

    fn submit_name(&mut self, cx: &mut Context<Self>) {
        self.go_back(cx);
        let Some(outcome) = self.menus.pending_record.take() else { return };
        let milliseconds = outcome.time.as_millis() as u32;
        let win =
            BestTime { name: self.menus.name.finished_name(), milliseconds, moves: outcome.moves };
        self.menus.newest_entry = self.best_times.enter(win.clone());
        self.save(cx, |storage| storage.save_win(win));
        self.open(Screen::BestTimes, cx);
    }
}
