//! A small game for the mouse, with menus and typing, in which one of five bugs is planted.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

/// Its buttons lie in a grid of four by three.
pub const SIZE: [f32; 2] = [400.0, 300.0];
const BUTTONS: [Choice; 12] = {
    use Choice::*;
    [Buy, Bake, Sell, Undo, Upgrade, Rename, Hire, Fire, Dial(1), Dial(2), Dial(3), Dial(4)]
};
const COMBINATION: [u8; 8] = [3, 1, 4, 1, 2, 4, 2, 3];
const SECONDS_TO_BAKE: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Planted {
    /// The sign is cut at a byte, and not at a character.
    NameCutInACharacter,
    /// Undoing a purchase pays for flour that has been baked.
    UndoMakesMoney,
    /// A long frame carries the oven past its last picture.
    StallInTheOven,
    /// The safe has no contents unless somebody has been hired.
    EmptySafe,
    /// There is no price for an oven beyond the fourth.
    FifthUpgrade,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Choice {
    Buy,
    Bake,
    Sell,
    Undo,
    Upgrade,
    Rename,
    Hire,
    Fire,
    Dial(u8),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bakery {
    planted: Planted,
    coins: i32,
    flour: i32,
    loaves: i32,
    can_undo: bool,
    /// How long the loaf in the oven has been there.
    oven: Option<f32>,
    oven_picture: char,
    level: usize,
    helper: Option<String>,
    /// How many numbers of the combination have been dialled.
    dialled: usize,
    typed: Option<String>,
    sign: String,
}

impl Bakery {
    pub fn new(planted: Planted) -> Self {
        Self {
            planted,
            coins: 4,
            flour: 0,
            loaves: 0,
            can_undo: false,
            oven: None,
            oven_picture: ' ',
            level: 0,
            helper: None,
            dialled: 0,
            typed: None,
            sign: String::new(),
        }
    }

    pub fn progress(&self) -> i32 {
        1000 * self.level as i32 + 50 * self.dialled as i32 + self.coins.min(49)
    }

    pub fn has_no_debts(&self) -> bool {
        self.flour >= 0 && self.coins >= 0
    }

    fn choose(&mut self, choice: Choice, tick: &mut Tick<Self>) {
        let may_undo = self.flour > 0 || self.planted == Planted::UndoMakesMoney;
        match choice {
            Choice::Buy if self.coins >= 2 => {
                self.coins -= 2;
                self.flour += 1;
                self.can_undo = true;
            }
            Choice::Undo if self.can_undo && may_undo => {
                self.coins += 2;
                self.flour -= 1;
                self.can_undo = false;
            }
            Choice::Bake if self.flour > 0 && self.oven.is_none() => {
                self.flour -= 1;
                self.oven = Some(0.0);
            }
            Choice::Sell => self.coins += 5 * std::mem::take(&mut self.loaves),
            Choice::Upgrade => self.upgrade(tick),
            Choice::Rename if self.level > 0 => {
                self.typed = Some(String::new());
                tick.set_text_entry(true);
            }
            Choice::Hire => self.helper = Some("apprentice".into()),
            Choice::Fire => self.helper = None,
            Choice::Dial(number) => self.dial(number),
            _ => {}
        }
    }

    fn upgrade(&mut self, tick: &mut Tick<Self>) {
        match [10, 20, 30, 40].get(self.level) {
            Some(price) if self.coins >= *price => {
                self.coins -= price;
                self.level += 1;
            }
            None if self.planted == Planted::FifthUpgrade => tick.fail("the oven has no price"),
            _ => {}
        }
    }

    fn dial(&mut self, number: u8) {
        self.dialled = if COMBINATION[self.dialled] == number { self.dialled + 1 } else { 0 };
        if self.dialled == COMBINATION.len() {
            self.dialled = 0;
            if self.planted == Planted::EmptySafe {
                self.sign = self.helper.clone().expect("somebody to carry it");
            }
        }
    }
}

impl Game for Bakery {
    /// Nothing rewinds here, so it needs no history.
    const STATE: State<Self> = State::whole().history(std::time::Duration::ZERO);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        if let Some(typed) = &mut self.typed {
            typed.push_str(input.text());
            if input.pressed(Key::Enter) {
                self.sign = match self.planted {
                    Planted::NameCutInACharacter => typed[..typed.len().min(8)].into(),
                    _ => typed.chars().take(8).collect(),
                };
                self.typed = None;
                tick.set_text_entry(false);
            }
        } else if let Some(pointer) = input.pointer().filter(|_| input.pressed(MouseButton::Left)) {
            let [column, row] = [pointer.canvas.x, pointer.canvas.y].map(|it| it as usize / 100);
            self.choose(BUTTONS[row.min(2) * 4 + column.min(3)], tick);
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let Some(time) = &mut self.oven else { return };
        *time += frame.delta().as_secs_f32();
        let picture = (*time * 2.4) as usize;
        let picture =
            if self.planted == Planted::StallInTheOven { picture } else { picture.min(4) };
        self.oven_picture = ['.', ':', 'o', 'O', '@'][picture];
        if *time >= SECONDS_TO_BAKE {
            self.oven = None;
            self.loaves += 1;
        }
    }
}
