//! F2 saves the voyage under way, F4 goes back to it, also in a later run, and R runs it backwards.

use tickwell::{Context, Event, Input, Key, SaveError};

use super::MobyDick;
use crate::screens::Screen;
use crate::storage::QUICK_SAVE;

impl MobyDick {
    pub(super) fn save_load_or_rewind(&mut self, input: &Input, cx: &mut Context<Self>) {
        if self.planner().is_some() {
            return;
        }
        // A key that the player has bound steers, and does nothing else.
        let pressed =
            |key| input.pressed(key) && self.bindings().pressed_by(&Event::press(key)).is_none();
        let is_at_sea = self.screen() == Screen::Play;
        let saves = pressed(Key::F2) && is_at_sea;
        let loads = pressed(Key::F4) && (is_at_sea || self.screen().can_start_voyage());
        let rewinds = pressed(Key::KeyR) && is_at_sea;
        // A recording from before these keys did anything has no value here.
        let is_known = |cx: &mut Context<Self>| cx.recorded(|| true) == Ok(true);

        if self.is_rewinding && input.held(Key::KeyR) {
            return cx.rewind();
        }
        if std::mem::take(&mut self.is_rewinding) {
            self.sail_on_from_past();
        }
        if saves && is_known(cx) {
            cx.save(QUICK_SAVE).then(|game, cx, outcome| {
                game.tell(outcome, "The voyage is saved. F4 goes back to it.", "Not saved", cx);
            });
        } else if !saves && loads && is_known(cx) {
            cx.load_save(QUICK_SAVE).then(|game, cx, outcome| {
                if outcome.is_ok() {
                    game.sail_on_from_past();
                    cx.clear_history();
                }
                game.tell(outcome, "Back at the saved voyage.", "Not loaded", cx);
            });
        } else if rewinds && is_known(cx) {
            self.is_rewinding = true;
            self.menus.remark = None;
            cx.rewind();
        }
    }

    fn tell(
        &mut self,
        outcome: Result<(), SaveError>,
        done: &'static str,
        failed: &str,
        cx: &Context<Self>,
    ) {
        self.menus.notices.clear();
        match outcome {
            Ok(()) => self.menus.remark = Some((done, cx.now())),
            Err(error) => self.report(format!("{failed}: {error}"), cx),
        }
    }

    /// Brings what lies outside the hunt into line with it, after a load or a rewind.
    fn sail_on_from_past(&mut self) {
        self.returns += 1;
        self.has_gone_back = true;
        // The timer's messages go back with the hunt. The thread's do not, and must not count now.
        if self.cloud_driver.is_threaded() {
            self.hunt.voyage_number = self.new_voyage_number();
        }
        self.cloud_driver.follow(self.hunt.voyage_number, self.hunt.course.as_ref());
        self.steering.clear();
        self.menus.sail_chosen = None;
        self.menus.pending_record = None;
    }
}
