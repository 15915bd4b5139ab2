//! The game as the loop sees it: its state, its hooks, and the order of its levels.

use crate::beetle::Patrol;
use crate::menu::{ITEMS, Item, Screen};
use crate::notice::Notice;
use crate::{Act, LEVELS, Stage, Tile, bindings};
use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Flow, Group, Message, State, States};

const SAVE_NAME: &str = "quick";

/// The whole game. `Platformer::default()` is a new one, ready for a host or a harness.
#[derive(Clone)]
pub struct Platformer {
    pub(crate) world: World,
    pub(crate) notice: Notice,
    extra_rule: Option<ExtraRule>,
}

/// Runs after each tick of play, and is told whether the jump has just been pressed.
pub type ExtraRule = fn(&mut Stage, bool);

/// All that a save holds and a rewind turns back.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct World {
    pub screens: States<Screen>,
    pub actions: Actions<Act>,
    stage: Stage,
    /// The scripts of this level's beetles.
    scripts: Option<Group>,
    is_won: bool,
}

/// Asks the next tick to begin the level with this index.
#[derive(Serialize, Deserialize)]
struct Begin(usize);

impl Message for Begin {
    const NAME: &'static str = "begin";
}

impl Default for Platformer {
    fn default() -> Self {
        let world = World {
            screens: States::default(),
            actions: Actions::new(bindings()),
            stage: Stage::new(0),
            scripts: None,
            is_won: false,
        };
        Self { world, notice: Notice::default(), extra_rule: None }
    }
}

impl Platformer {
    /// A new game with one more rule. The benchmark of the search plants its bugs that way.
    pub fn with_rule(rule: ExtraRule) -> Self {
        Self { extra_rule: Some(rule), ..Self::default() }
    }

    /// The index in [`LEVELS`] of the level in play. It stays at the last one when the game is won.
    pub fn level(&self) -> usize {
        self.world.stage.index
    }

    /// The column and the row that the hero is in. In a jump or a pit, the row may be off the map.
    pub fn hero_tile(&self) -> Tile {
        self.world.stage.hero.tile()
    }

    /// Whether the hero has reached the last flag.
    pub fn is_won(&self) -> bool {
        self.world.is_won
    }

    /// Everything in the level in play.
    pub fn stage(&self) -> &Stage {
        &self.world.stage
    }

    /// Whether the pause menu is open.
    pub fn is_in_menu(&self) -> bool {
        matches!(self.world.screens.top(), Some(Screen::Menu(_)))
    }

    /// What the player is being told about the latest save or load.
    pub fn notice(&self) -> Option<&str> {
        self.notice.text()
    }

    fn begin(&mut self, index: usize, cx: &mut Context<Self>) {
        let world = &mut self.world;
        (world.stage, world.is_won) = (Stage::new(index), false);
        let scripts = cx.new_group();
        if let Some(old) = world.scripts.replace(scripts) {
            cx.cancel_group(old);
        }
        cx.in_scope(scripts, |cx| {
            for beetle in 0..world.stage.beetles.len() {
                cx.start_script(&Patrol(beetle));
            }
        });
        cx.clear_history();
    }

    /// Lets a screen respond to an event, which may be the press of an action.
    fn offer(&mut self, screen: Screen, act: Option<Act>, cx: &mut Context<Self>) -> Flow {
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

impl Game for Platformer {
    const STATE: State<Self> =
        State::<Self>::part(&|game| &mut game.world).session(&|game| &mut game.notice);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.world.screens.push(cx, Screen::Play);
        self.begin(0, cx);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let act = self.world.actions.bindings.pressed_by(event);
        States::route(self, |it| &it.world.screens, event, |it, screen| it.offer(screen, act, cx))
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.notice.age(tick.seconds());
        self.world.actions.update(tick.input());
        if let Some(Begin(index)) = tick.receive() {
            return self.begin(index, tick);
        }
        if self.world.actions.held(Act::Rewind) {
            return tick.rewind();
        }
        if self.is_won() {
            return;
        }
        self.world.stage.play(tick, &mut self.world.actions);
        if let Some(rule) = self.extra_rule {
            rule(&mut self.world.stage, self.world.actions.pressed(Act::Jump));
        }
        if self.world.stage.is_finished() {
            match self.level() + 1 {
                next if next < LEVELS.len() => self.begin(next, tick),
                _ => self.world.is_won = true,
            }
        }
    }
}
