//! The pause menu, and the save and load keys, which work with or without it.

use crate::game::Begin;
use crate::notice::Notice;
use crate::{Act, Platformer};
use serde::{Deserialize, Serialize};
use tickwell::Flow;
use tickwell::prelude::*;

const SAVE_NAME: &str = "quick";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Screen {
    Play,
    /// The pause menu, with the index in [`ITEMS`] of its cursor.
    Menu(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Item {
    Resume,
    Save,
    Load,
    Restart,
    NewGame,
    Quit,
}

pub(crate) const ITEMS: [(Item, &str); 6] = [
    (Item::Resume, "Resume"),
    (Item::Save, "Save (F2)"),
    (Item::Load, "Load (F4)"),
    (Item::Restart, "Restart the level"),
    (Item::NewGame, "New game"),
    (Item::Quit, "Quit"),
];

impl Platformer {
    /// Lets a screen respond to an event, which may be the press of an action.
    pub(crate) fn offer(
        &mut self,
        screen: Screen,
        act: Option<Act>,
        cx: &mut Context<Self>,
    ) -> Flow {
        match (screen, act) {
            (_, Some(Act::Save)) => self.choose(Item::Save, cx),
            (_, Some(Act::Load)) => self.choose(Item::Load, cx),
            (Screen::Play, Some(Act::Pause)) => {
                self.world.screens.push(cx, Screen::Menu(0));
                cx.pause();
            }
            (Screen::Play, _) => return Flow::Play,
            (Screen::Menu(_), Some(Act::Pause)) => self.choose(Item::Resume, cx),
            (Screen::Menu(cursor), Some(Act::Jump)) => self.choose(ITEMS[cursor].0, cx),
            (Screen::Menu(cursor), Some(Act::Up)) => self.point_at(cursor + ITEMS.len() - 1),
            (Screen::Menu(cursor), Some(Act::Down)) => self.point_at(cursor + 1),
            (Screen::Menu(_), _) => {}
        }
        Flow::Take
    }

    fn point_at(&mut self, item: usize) {
        if let Some(Screen::Menu(cursor)) = self.world.screens.top_mut() {
            *cursor = item % ITEMS.len();
        }
    }

    fn choose(&mut self, item: Item, cx: &mut Context<Self>) {
        // A save holds the screens but not the pause, so it must never hold an open menu.
        if self.is_in_menu() {
            self.world.screens.pop(cx);
            cx.resume();
        }
        match item {
            Item::Resume => {}
            Item::Save => {
                cx.save(SAVE_NAME)
                    .then(|game, _, result| game.notice = Notice::of(result, "Saved"));
            }
            Item::Load => {
                cx.load_save(SAVE_NAME)
                    .then(|game, _, result| game.notice = Notice::of(result, "Loaded"));
            }
            Item::Restart => cx.post(&Begin(self.level())).unwrap_or_else(|error| cx.fail(error)),
            Item::NewGame => cx.post(&Begin(0)).unwrap_or_else(|error| cx.fail(error)),
            Item::Quit => cx.exit(),
        }
    }
}
