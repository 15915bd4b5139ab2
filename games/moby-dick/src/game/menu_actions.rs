//! What each button of a menu does.

use tickwell::{Bindings, Capture, Context, Starvation};

use super::MobyDick;
use crate::layout::NAME_LINE;
use crate::screens::{Choice, Page, Screen, Trial};
use crate::wind::TRIAL;
use crate::{BestTime, Steer};

impl MobyDick {
    pub(super) fn choose(&mut self, choice: Choice, cx: &mut Context<Self>) {
        self.menus.notices.clear();
        match choice {
            Choice::Sail => self.menus.sail_chosen = Some(cx.now()),
            Choice::Open(screen) => self.open(screen, cx),
            Choice::Sign => self.sign(cx),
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
        match self.screens.pop(cx).map(|page| page.screen) {
            Some(Screen::Name) => cx.set_text_entry(false),
            Some(Screen::Settings) => self.menus.trial = None,
            _ => {}
        }
    }

    pub(super) fn change_bindings(
        &mut self,
        change: impl Fn(&mut Bindings<Steer>),
        cx: &mut Context<Self>,
    ) {
        change(&mut self.helm.actions.bindings);
        self.save(cx, |locker| locker.save_bindings(change));
    }

    /// The settings' prompts are overlays, so that the cloud's timer goes on behind them.
    fn open(&mut self, screen: Screen, cx: &mut Context<Self>) {
        match screen {
            Screen::Settings => {
                let group = self.screens.push(cx, screen.into());
                let cloud = self.menus.trial.insert(Trial::new(cx.now(), cx.random())).cloud;
                self.start_cloud(TRIAL, cloud, group, cx);
            }
            Screen::Rebind(_) => {
                self.menus.capture = Capture::default();
                self.screens.overlay(cx, screen.into());
            }
            Screen::Levels(worker) => {
                let present =
                    worker.levels().iter().position(|it| *it == self.priorities.of(worker));
                self.screens.overlay(cx, Page { screen, focus: present.unwrap_or(0) });
            }
            Screen::Name => {
                self.menus.name.preedit.clear();
                cx.set_text_entry(true);
                cx.set_text_cursor(NAME_LINE);
                self.screens.push(cx, screen.into());
            }
            _ => _ = self.screens.push(cx, screen.into()),
        }
    }

    fn sign(&mut self, cx: &mut Context<Self>) {
        self.go_back(cx);
        let Some(outcome) = self.menus.unsigned.take() else { return };
        let milliseconds = outcome.time.as_millis() as u32;
        let win =
            BestTime { name: self.menus.name.signature(), milliseconds, moves: outcome.moves };
        self.menus.signed = self.best_times.enter(win.clone());
        self.save(cx, |locker| locker.save_win(win));
        self.open(Screen::BestTimes, cx);
    }
}
