//! F2 saves the voyage under way, and F4 goes back to it, also in a later run.

use serde::{Deserialize, Serialize};
use tickwell::{Context, Event, Input, Key, SaveError, SaveFile, States};

use super::MobyDick;
use crate::Storage;
use crate::rules::{Course, Voyage};
use crate::screens::{Page, Screen};

/// The version of [`Hunt`].
const VERSION: u32 = 1;

/// The game's part of a quick-save. The loop adds game time, the timers and the random numbers.
#[derive(Serialize, Deserialize)]
struct Hunt {
    voyage: Voyage,
    voyage_number: u32,
    course: Course,
    /// The screen's group is that of the cloud's timer.
    #[serde(with = "tickwell::saved")]
    screens: States<Page>,
}

/// A hunt that the rules can go on from.
#[derive(Deserialize)]
#[serde(try_from = "Hunt")]
struct Checked(Hunt);

impl TryFrom<Hunt> for Checked {
    type Error = &'static str;

    fn try_from(hunt: Hunt) -> Result<Self, Self::Error> {
        let is_at_sea = hunt.screens.iter().map(|page| page.screen).eq([Screen::Play]);
        let is_possible = hunt.voyage.is_possible() && hunt.course.cell().is_near_chart();
        (is_at_sea && is_possible).then_some(Self(hunt)).ok_or("no voyage can be like this")
    }
}

impl MobyDick {
    pub(super) fn quick_save_or_load(&mut self, input: &Input, cx: &mut Context<Self>) {
        // A key that the player has bound steers, and does nothing else.
        let pressed =
            |key| input.pressed(key) && self.bindings().pressed_by(&Event::press(key)).is_none();
        let is_at_sea = self.screen() == Screen::Play;
        let saves = pressed(Key::F2) && is_at_sea;
        let loads = pressed(Key::F4) && (is_at_sea || self.screen().can_start_voyage());
        if !(saves || loads) || self.planner().is_some() {
            return;
        }
        // After a take-over the voyage is the recording's, and must not replace the player's own.
        let may_use = self.storage.is_some() && (!saves || !cx.began_as_replay());
        // A recording from before there were quick-saves has no value here.
        if cx.recorded(|| may_use) != Ok(true) {
            return;
        }
        let path = self.storage.as_ref().map(Storage::quick_save).unwrap_or_default();
        let file = SaveFile::new(path, VERSION);
        self.menus.notices.clear();
        let (outcome, done, failed) = match saves {
            true => (
                self.quick_save(&file, cx),
                "The voyage is saved. F4 goes back to it.",
                "Not saved",
            ),
            false => (self.quick_load(&file, cx), "Back at the saved voyage.", "Not loaded"),
        };
        match outcome {
            Ok(()) => self.menus.remark = Some((done, cx.now())),
            Err(error) => self.report(format!("{failed}: {error}"), cx),
        }
    }

    fn quick_save(&self, file: &SaveFile, cx: &mut Context<Self>) -> Result<(), SaveError> {
        let Some((voyage, (voyage_number, course))) = self.voyage().zip(self.cloud_driver.course())
        else {
            return Ok(());
        };
        let screens = self.screens.clone();
        file.save(
            cx,
            &Hunt { voyage: voyage.clone(), voyage_number, course: course.clone(), screens },
        )
    }

    fn quick_load(&mut self, file: &SaveFile, cx: &mut Context<Self>) -> Result<(), SaveError> {
        let Checked(hunt) = file.load(cx)?;
        self.loads += 1;
        self.was_loaded = true;
        // The timer's messages are part of the save. The thread's are not, and must not count now.
        self.voyage_number = match self.cloud_driver.is_threaded() {
            true => self.new_voyage_number(),
            false => hunt.voyage_number,
        };
        self.cloud_driver.set_course(self.voyage_number, hunt.course);
        self.voyage = Some(hunt.voyage);
        self.screens = hunt.screens;
        self.steering.clear();
        self.menus.sail_chosen = None;
        self.menus.pending_record = None;
        Ok(())
    }
}
