//! What a load, a restore and a rewind do to the keys, the bindings, timers and jobs.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::rig::*;

/// The ways in which a game goes back to the moment at which S was pressed.
const WAYS_BACK: [Key; 3] = [Key::KeyL, Key::KeyV, Key::KeyR];

#[derive(Clone, Serialize, Deserialize)]
struct Archer {
    actions: Actions<u8>,
    /// By a key, by an action, and by a finger.
    is_drawn: [bool; 3],
    jumps: u32,
    gold: u32,
    dig: Option<TaskId>,
    digs_lost: u32,
    x: Interpolated<f32>,
}

const BOW: u8 = 0;
const JUMP: u8 = 1;

impl Default for Archer {
    fn default() -> Self {
        Self {
            actions: Actions::new(Bindings::new().with(BOW, Key::KeyB).with(JUMP, Key::Space)),
            is_drawn: [false; 3],
            jumps: 0,
            gold: 0,
            dig: None,
            digs_lost: 0,
            x: Interpolated::default(),
        }
    }
}

impl Archer {
    /// It takes 3,000 slices, which are some twenty frames.
    fn start_digging(&mut self, cx: &mut Context<Self>) {
        let mut slices = 0..3000;
        let work = move || slices.next().map_or(Progress::Done(100), |_| Progress::More(0.0));
        self.dig = Some(cx.spawn("dig", work, |archer, _, gold| archer.gold += gold.unwrap()));
    }
}

impl Game for Archer {
    const STATE: State<Self> = State::whole();

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match *event {
            Event::Pressed(Button::Key(Key::KeyS)) => {
                cx.save("quick");
                cx.snapshot("quick");
                cx.clear_history();
            }
            Event::Pressed(Button::Key(Key::KeyL)) => _ = cx.load_save("quick"),
            Event::Pressed(Button::Key(Key::KeyV)) => _ = cx.restore("quick"),
            Event::Pressed(Button::Key(Key::KeyP)) => cx.pause(),
            Event::Pressed(Button::Key(Key::Tab)) => {
                self.actions.bindings.set(JUMP, [Key::KeyJ.into()])
            }
            _ => {}
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        if input.held(Key::KeyR) {
            return tick.rewind();
        }
        self.actions.update(input);
        self.x.set(tick, self.x.get() + 1.0);
        self.jumps += self.actions.presses(JUMP);
        self.is_drawn[1] =
            (self.is_drawn[1] || self.actions.pressed(BOW)) && !self.actions.released(BOW);
        for timed in input.events() {
            match timed.event {
                Event::Pressed(Button::Key(Key::KeyB)) => self.is_drawn[0] = true,
                Event::Released(Button::Key(Key::KeyB)) => self.is_drawn[0] = false,
                Event::Touch(phase, _) => self.is_drawn[2] = phase == TouchPhase::Started,
                _ => {}
            }
        }
        if input.pressed(Key::KeyD) {
            self.start_digging(tick);
        }
        if input.pressed(Key::KeyT) {
            let bonus = tick.number() as u32;
            tick.after(ms(200), |archer, _| archer.gold += 1);
            tick.after(ms(200), move |archer, _| archer.gold += 10 * bonus);
            tick.schedule(Schedule::after(ms(200)), move |archer, _, _| archer.gold += 100 * bonus);
        }
        while let Some(lost) = tick.receive::<LostJob>() {
            assert_eq!(lost.name, "dig");
            self.digs_lost += 1;
            self.start_digging(tick);
        }
    }
}

impl Draw<f32> for Archer {
    fn draw(&self, x: &mut f32, frame: &Frame) {
        *x = self.x.at(frame);
    }
}

fn tap_and_wait(play: &mut Harness<Archer>, key: Key, ticks: u64) {
    play.tap(key);
    play.advance_ticks(ticks);
}

fn go_back(play: &mut Harness<Archer>, way: Key) {
    play.press(way);
    play.advance_ticks(if way == Key::KeyR { 100 } else { 1 });
    play.release(way);
    play.advance_ticks(1);
}

#[test]
fn after_any_jump_what_was_down_and_is_up_gets_its_release() {
    let finger = Touch { id: 7, position: Position::new(1.0, 1.0) };
    for (way, lets_go) in WAYS_BACK.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let mut play = Harness::new(Archer::default());
        play.press(Key::KeyB);
        play.event(Event::Touch(TouchPhase::Started, finger));
        play.advance_ticks(5);
        tap_and_wait(&mut play, Key::KeyS, 5);
        if lets_go {
            play.release(Key::KeyB);
            play.event(Event::Touch(TouchPhase::Ended, finger));
        }
        play.advance_ticks(5);
        go_back(&mut play, way);
        assert_eq!(play.game().is_drawn, [!lets_go; 3], "{way:?}");
    }
}

#[test]
fn the_players_bindings_do_not_go_back() {
    for way in WAYS_BACK {
        let mut play = Harness::new(Archer::default());
        tap_and_wait(&mut play, Key::KeyS, 5);
        tap_and_wait(&mut play, Key::Tab, 5);
        go_back(&mut play, way);
        for key in [Key::KeyJ, Key::KeyJ, Key::Space] {
            tap_and_wait(&mut play, key, 1);
        }
        assert_eq!(play.game().jumps, 2, "{way:?}");
    }
}

#[test]
fn a_load_works_in_a_pause_and_the_picture_shows_it() {
    for way in [Key::KeyL, Key::KeyV] {
        let mut play = Harness::with_settings(Archer::default(), at_fps(144));
        play.advance_ticks(10);
        tap_and_wait(&mut play, Key::KeyS, 50);
        for key in [Key::KeyP, way] {
            play.tap(key);
            play.advance(secs(1));
        }
        let mut x = 0.0;
        play.draw(&mut x);
        assert_eq!(x, 10.0);
    }
}

#[test]
fn any_timer_fires_again_after_a_rewind_or_a_restore_to_before_it_was_due() {
    for way in [Key::KeyV, Key::KeyR] {
        let mut play = Harness::new(Archer::default());
        tap_and_wait(&mut play, Key::KeyT, 3);
        tap_and_wait(&mut play, Key::KeyS, 30);
        assert_eq!(play.game().gold, 111);
        go_back(&mut play, way);
        assert_eq!(play.game().gold, 0);
        play.advance_ticks(30);
        assert_eq!(play.game().gold, 111);
    }
}

#[test]
fn a_job_from_a_future_that_was_left_never_pays() {
    for (way, ticks) in WAYS_BACK.into_iter().flat_map(|way| [(way, 3), (way, 60)]) {
        let mut play = Harness::new(Archer::default());
        tap_and_wait(&mut play, Key::KeyS, 2);
        tap_and_wait(&mut play, Key::KeyD, ticks);
        go_back(&mut play, way);
        tap_and_wait(&mut play, Key::KeyD, 100);
        assert_eq!((play.game().gold, play.game().digs_lost), (100, 0), "{way:?} after {ticks}");
    }
}

#[test]
fn a_job_that_was_under_way_goes_on_or_is_reported_as_lost() {
    for (way, ticks, lost) in
        [(Key::KeyV, 3, 0), (Key::KeyV, 60, 1), (Key::KeyL, 3, 1), (Key::KeyR, 60, 1)]
    {
        let mut play = Harness::new(Archer::default());
        tap_and_wait(&mut play, Key::KeyD, 2);
        tap_and_wait(&mut play, Key::KeyS, ticks);
        let dig = play.game().dig;
        go_back(&mut play, way);
        assert_eq!(play.game().dig == dig, lost == 0);
        play.advance_ticks(100);
        assert_eq!((play.game().gold, play.game().digs_lost), (100, lost), "{way:?} after {ticks}");

        let mut later = Harness::with_saves(Archer::default(), Settings::new(), play.saves());
        tap_and_wait(&mut later, Key::KeyL, 100);
        assert_eq!((later.game().gold, later.game().digs_lost), (100, 1));
    }
}

/// Its players are known by their places in a list, and by their numbers in a map.
#[derive(Clone, Serialize, Deserialize)]
struct Party {
    in_list: Vec<Actions<u8>>,
    in_map: HashMap<u8, Actions<u8>>,
    gold: u32,
}

impl Party {
    fn new() -> Self {
        let player = |number| {
            let mut actions = Actions::new(Bindings::new());
            actions.pad = Some(Pad(number));
            actions
        };
        Self {
            in_list: (0..3).map(player).collect(),
            in_map: (0..8).map(|it| (it, player(it))).collect(),
            gold: 0,
        }
    }
}

impl Game for Party {
    const STATE: State<Self> = State::whole();

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.spawn(
            "inheritance",
            || Progress::Done(100),
            |party, _, gold| party.gold += gold.unwrap(),
        );
        cx.load_save("party").then(|_, _, _| {});
        cx.every(Duration::from_millis(1), |_, _| {})?;
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        match tick.input().all_held() {
            [Button::Key(Key::KeyS)] => _ = tick.snapshot("party"),
            [Button::Key(Key::KeyV)] => _ = tick.restore("party"),
            _ => {}
        }
    }

    fn exit(&mut self, cx: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        cx.save("party").then(|party, _, outcome| party.gold = outcome.map_or(0, |()| 1));
        Ok(())
    }
}

#[test]
fn no_player_gets_the_settings_of_another() {
    let mut play = Harness::new(Party::new());
    play.press(Key::KeyS);
    play.advance_ticks(1);
    play.release(Key::KeyS);
    play.game_mut().in_list.remove(0);
    play.game_mut().in_map.get_mut(&5).unwrap().while_typing = true;
    play.press(Key::KeyV);
    play.advance_ticks(5);
    let Party { in_list, in_map, .. } = play.game();
    assert!(in_list.iter().map(|it| it.pad).eq((0..3).map(|it| Some(Pad(it)))));
    assert!(
        in_map.iter().all(|(key, it)| it.pad == Some(Pad(*key)) && it.while_typing == (*key == 5))
    );
}

#[test]
fn a_save_at_the_exit_is_made_even_in_overload_and_a_job_of_the_start_hook_pays_once() {
    let folder = crate::writing::Disk::default();
    for (cost, gold) in [(ms(0), 100), (ms(0), 100), (ms(5), 100)] {
        let clock = ManualClock::new();
        let door = Door::new().storage(Box::new(folder.clone()));
        let mut game =
            Loop::start_with(Party::new(), clock.clone(), Settings::new(), door).unwrap();
        game.trace(Costly(clock.clone(), cost));
        for _ in 0..9 {
            game.frame(|_, _| {});
            game.run_slice();
            clock.advance(ms(17));
        }
        assert_eq!(game.game().gold, gold);
        assert_eq!(game.report().timer_backlog.is_zero(), cost.is_zero());
        assert_eq!(game.finish().game.gold, 1);
    }
}

/// Makes each piece of work take this long.
struct Costly(ManualClock, Duration);

impl Tracer for Costly {
    fn work_begins(&mut self, _: &'static str) {
        self.0.advance(self.1);
    }
}
