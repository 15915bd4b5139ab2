//! No typed text is in a default crash recording, however and whenever the box was opened.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::ledger::Table;
use crate::rig::*;
use crate::writing::Disk;

/// The letters of secrets. The first opens the box too, and no name in a recording has any of the others.
const LETTERS: [(Key, char); 5] =
    [(Key::KeyT, 'þ'), (Key::KeyQ, 'Q'), (Key::KeyZ, 'ż'), (Key::KeyJ, 'ж'), (Key::Digit7, '§')];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hook {
    Start,
    Claim,
    BeforeTick,
    Tick,
    Frame,
    FrameTask,
    /// A tick opens it on a message from `claim`.
    Message,
    Script,
    Then,
}

const HOOKS: [Hook; 9] = {
    use Hook::*;
    [Start, Claim, BeforeTick, Tick, Frame, FrameTask, Message, Script, Then]
};

#[derive(Serialize, Deserialize)]
struct Said(String);

impl Message for Said {
    const NAME: &'static str = "said";
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Account {
    has_opened: bool,
    password: String,
    letters: Vec<char>,
    bytes: Vec<u8>,
    cells: Vec<Option<char>>,
    level: String,
}

/// T opens its box once, and Enter closes it. F2 saves, F4 loads, F5 fails to load, and F8 reads the password from outside.
#[derive(Clone)]
struct Login {
    account: Account,
    hook: Hook,
    /// If there is one, the game takes its recording and panics as soon as the box has opened.
    crash: Option<(RollingJournal, Rc<RefCell<Vec<u8>>>)>,
}

impl Login {
    fn new(hook: Hook) -> Self {
        Self {
            account: Account { level: "forest".into(), ..Account::default() },
            hook,
            crash: None,
        }
    }

    fn open_if(&mut self, hook: Hook, is_asked: bool, cx: &mut Context<Self>) {
        if hook == self.hook && is_asked && !std::mem::replace(&mut self.account.has_opened, true) {
            cx.set_text_entry(true);
            if let Some((journal, recording)) = &self.crash {
                recording.replace(journal.to_bytes().unwrap_or_default());
                std::panic::resume_unwind(Box::new(()));
            }
        }
    }
}

impl Game for Login {
    const STATE: State<Self> = State::<Self>::part(&|login| &mut login.account)
        .session(&|login| &mut login.account.has_opened)
        .history(ms(100));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.open_if(Hook::Start, true, cx);
        cx.each_frame("box", |it, frame| {
            it.open_if(Hook::FrameTask, frame.input().pressed(Key::KeyT), frame)
        });
        cx.start_script(&Note(0));
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let is_opener = *event == Event::press(Key::KeyT);
        self.open_if(Hook::Claim, is_opener, cx);
        match *event {
            _ if is_opener && self.hook == Hook::Message => cx.post(&Note(1)).unwrap(),
            _ if is_opener => cx.snapshot("box").then(|it, cx, _| it.open_if(Hook::Then, true, cx)),
            Event::Pressed(Button::Key(Key::F2)) => {
                cx.post(&Said(self.account.password.clone())).unwrap();
                cx.save("quick");
            }
            Event::Pressed(Button::Key(Key::F5)) => {
                cx.load_save("quick").then(|_, _, it| assert!(it.is_err()))
            }
            Event::Pressed(Button::Key(Key::F4)) => {
                cx.load_save("quick").then(|_, _, it| it.unwrap())
            }
            Event::Pressed(Button::Key(Key::F8)) => {
                _ = cx.recorded(|| self.account.password.clone())
            }
            _ => {}
        }
        is_opener && self.hook == Hook::Message
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.open_if(Hook::BeforeTick, input.pressed(Key::KeyT), cx);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let (input, has_message) = (tick.input(), tick.receive::<Note>().is_some());
        self.open_if(Hook::Tick, input.pressed(Key::KeyT), tick);
        self.open_if(Hook::Message, has_message, tick);
        tick.run_scripts(|Note(_), script| {
            script.until(|_| input.pressed(Key::KeyT));
            script.once(|tick| self.open_if(Hook::Script, true, tick));
        });
        self.account.password += input.text();
        self.account.letters.extend(input.text().chars());
        self.account.cells.extend(input.text().chars().map(Some));
        self.account.bytes.extend(input.text().bytes());
        if input.pressed(Key::Enter) {
            tick.set_text_entry(false);
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.open_if(Hook::Frame, frame.input().pressed(Key::KeyT), frame);
    }
}

fn table(game: Login, frames: u32, journal: &RollingJournal, disk: &Disk) -> Table<Login> {
    let door = Door::new().record_rolling(journal.clone()).storage(Box::new(disk.clone()));
    Table::start(game, at_fps(frames), door)
}

fn type_secret(table: &mut Table<Login>, secret: &[usize], gap: Duration, is_pasted: bool) {
    if table.game.game().hook != Hook::Start {
        table.tap(Key::KeyT);
    }
    table.run_for(if is_pasted { ms(300) } else { gap });
    for (key, character) in secret.iter().map(|place| LETTERS[*place]) {
        let keys = [Event::Label(key, Label::Character(character)), Event::press(key)];
        let keys = keys.into_iter().filter(|_| !is_pasted);
        keys.chain([Event::Text(character), Event::release(key)])
            .for_each(|it| table.game.event(it));
        table.run_for(gap);
    }
}

/// Panics if the recording has a letter of a secret, or a press of a key that only a secret has.
#[track_caller]
fn assert_has_no_secret(recording: &[u8]) {
    let letters = LETTERS.iter().map(|(_, it)| it.to_string()).filter(|it| it.len() > 1);
    for [one, other] in
        letters.clone().flat_map(|one| letters.clone().map(move |it| [one.clone(), it]))
    {
        let pair = one + &other;
        assert!(!recording.windows(pair.len()).any(|it| it == pair.as_bytes()), "{pair}");
    }
    let events = Rc::new(RefCell::new(Vec::new()));
    let door = Door::new().replay(Replay::from_bytes(Vec::from(recording)).unwrap());
    let mut replay = Table::start(
        Login::new(Hook::Claim),
        Settings::new(),
        door.on_divergence(OnDivergence::Ignore),
    );
    replay.game.trace(Events(events.clone()));
    while replay.game.next_frame() != Wake::Never {
        replay.game.frame(|_, _| {});
    }
    let mut openers = 0;
    for event in events.take() {
        match event {
            Event::Text(character) => assert_eq!(character, 'x'),
            Event::Pressed(Button::Key(Key::KeyT)) => openers += 1,
            Event::Pressed(Button::Key(key))
            | Event::Released(Button::Key(key))
            | Event::Label(key, _) => {
                assert!(LETTERS[1..].iter().all(|(it, _)| *it != key), "{event:?}");
            }
            _ => {}
        }
    }
    assert!(openers <= 1);
}

struct Events(Rc<RefCell<Vec<Event>>>);

impl Tracer for Events {
    fn input(&mut self, event: &Event, _: RealInstant) {
        self.0.borrow_mut().push(event.clone());
    }
}

/// The account at the end of a replay, which must hold nothing but stand-ins.
#[track_caller]
fn replayed_account(hook: Hook, recording: &[u8]) -> Account {
    let account = Harness::replay(Login::new(hook), recording).unwrap().account;
    let Account { password, letters, bytes, cells, level, .. } = &account;
    let letters = letters.iter().chain(cells.iter().flatten());
    let all = password.chars().chain(letters.copied()).chain(bytes.iter().map(|it| *it as char));
    assert!(all.clone().all(|it| it == 'x'), "{}", String::from_iter(all));
    assert_eq!(level, "forest");
    account
}

fn any_gap() -> impl Strategy<Value = Duration> {
    prop_oneof![Just(0), 1..5_u64, 5..200_u64].prop_map(ms)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn no_secret_is_in_the_keys_the_text_the_state_or_a_loaded_save(
        hook in prop::sample::select(&HOOKS[..]), frames in 10..250_u32, gap in any_gap(),
        secret in prop::collection::vec(0..LETTERS.len(), 1..12), is_pasted: bool, before in 0..3000_u64,
    ) {
        let (journal, disk) = (RollingJournal::new(secs(1)), Disk::default());
        let mut table = self::table(Login::new(hook), frames, &journal, &disk);
        table.run_for(ms(before));
        type_secret(&mut table, &secret, gap, is_pasted);
        if table.game.game().account.has_opened {
            assert_has_no_secret(&journal.to_bytes().unwrap());
        }
        for key in [Key::Enter, Key::F8, Key::F2, Key::F4] {
            table.tap(key);
            table.run_for(ms(1500));
        }
        let recording = journal.to_bytes().unwrap();
        assert_has_no_secret(&recording);
        let typed = table.game.game().account.letters.len();
        let account = replayed_account(hook, &recording);
        prop_assert_eq!((account.has_opened, account.letters.len()), (true, typed));

        let later_journal = RollingJournal::new(secs(1));
        let mut later = self::table(Login::new(Hook::Tick), frames, &later_journal, &disk);
        for key in [Key::F4, Key::F8, Key::F2, Key::F4] {
            later.tap(key);
            later.run_for(secs(3));
        }
        prop_assert_eq!(&later.game.game().account.password, &table.game.game().account.password);
        let recording = later_journal.to_bytes().unwrap();
        assert_has_no_secret(&recording);
        prop_assert_eq!(replayed_account(Hook::Tick, &recording).letters.len(), typed);
    }

    #[test]
    fn nor_is_one_in_the_recording_of_a_panic_in_the_hook_that_opens_the_box(
        hook in prop::sample::select(&HOOKS[1..]), frames in 10..250_u32, gap in any_gap(),
        secret in prop::collection::vec(0..LETTERS.len(), 1..400),
    ) {
        let (journal, recording) = (RollingJournal::new(secs(1)), Rc::<RefCell<Vec<u8>>>::default());
        let game = Login { crash: Some((journal.clone(), recording.clone())), ..Login::new(hook) };
        let mut table = table(game, frames, &journal, &Disk::default());
        table.run_for(ms(100));
        let play = || {
            type_secret(&mut table, &secret, gap, false);
            table.run_for(secs(1));
        };
        prop_assert!(catch_unwind(AssertUnwindSafe(play)).is_err());
        assert_has_no_secret(&recording.take());
    }
}

#[test]
fn a_run_that_outgrows_its_bound_after_typing_goes_on_from_a_masked_state() {
    let journal = RollingJournal::new(secs(1));
    let mut table = table(Login::new(Hook::Tick), 60, &journal, &Disk::default());
    type_secret(&mut table, &[1, 2, 3, 4], ms(50), false);
    table.tap(Key::Enter);
    for _ in 0..40 {
        table.game.event(Event::FileDropped("a".repeat(1 << 20)));
        table.run_for(ms(300));
    }
    let recording = journal.to_bytes().unwrap();
    assert!(recording.len() < 30 << 20);
    assert_eq!(replayed_account(Hook::Tick, &recording).letters.len(), 4);
}

#[test]
fn text_that_is_kept_as_utf_16_or_as_code_points_is_masked_and_tables_of_numbers_are_not() {
    #[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
    struct Wide {
        units: Vec<u16>,
        points: Vec<i32>,
        /// The text in each width, after each number of other bytes.
        memories: Vec<Vec<u8>>,
        /// These hold runs of the typed characters by chance.
        tables: [Vec<u32>; 3],
        bytes: Vec<u8>,
    }

    #[derive(Serialize, Deserialize)]
    struct Poke(Vec<u8>);

    impl Message for Poke {
        const NAME: &'static str = "poke";
    }

    impl Wide {
        fn of(units: Vec<u16>, points: Vec<i32>) -> Self {
            let narrow: Vec<u8> = units.iter().flat_map(|it| it.to_le_bytes()).collect();
            let wide: Vec<u8> = points.iter().flat_map(|it| it.to_le_bytes()).collect();
            let pad = |bytes: &[u8], by| [&vec![1; by], bytes, &[0; 5]].concat();
            let memories = (0..4).flat_map(|by| [pad(&narrow, by), pad(&wide, by)]).collect();
            let tables = [(0..200).collect(), (0..200).rev().collect(), vec![100; 50]];
            Self { units, points, memories, tables, bytes: (0..=255).collect() }
        }
    }

    impl Game for Wide {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            tick.set_text_entry(true);
            if !tick.input().text().is_empty() {
                self.units.extend(tick.input().text().encode_utf16());
                self.points.extend(tick.input().text().chars().map(|it| it as i32));
                *self = Self::of(self.units.clone(), self.points.clone());
            }
            if let Some(Poke(bytes)) = tick.receive() {
                self.memories[1] = bytes;
            }
            if tick.input().pressed(MouseButton::Left) {
                tick.save("quick");
            } else if tick.input().pressed(MouseButton::Right) {
                tick.load_save("quick").then(|_, _, it| it.unwrap());
            }
        }
    }

    let (disk, secret) = (Disk::default(), "Qж😀þ12321ddd");
    let start = |journal: &RollingJournal| {
        let door = Door::new().storage(Box::new(disk.clone())).record_rolling(journal.clone());
        let mut table = Table::start(Wide::default(), Settings::new(), door);
        table.run_for(ms(100));
        table
    };
    let mut table = start(&RollingJournal::new(secs(60)));
    secret.chars().for_each(|it| table.game.event(Event::Text(it)));
    table.run_for(ms(100));
    table.tap(MouseButton::Left);
    table.run_for(ms(100));

    let journal = RollingJournal::new(secs(60));
    let mut later = start(&journal);
    later.tap(MouseButton::Right);
    later.run_for(ms(100));
    let poke = Envelope::new(&Poke(later.game.game().memories[1].clone())).unwrap();
    later.game.message_at(RealInstant::ZERO, poke).unwrap();
    later.run_for(ms(100));
    assert_eq!(String::from_utf16(&later.game.game().units).unwrap(), secret);
    let replayed = Harness::replay(Wide::default(), &journal.to_bytes().unwrap()).unwrap();
    assert_eq!(replayed, Wide::of(vec![b'x'.into(); 13], vec![b'x'.into(); 12]));
}

#[test]
fn the_strings_of_a_save_of_format_1_are_masked_and_stay_so_in_later_saves() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Busy {
        password: String,
        lives: u32,
    }

    impl Game for Busy {
        const STATE: State<Self> = State::whole();

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            if frame.input().pressed(Key::F2) {
                frame.save("quick");
            } else if frame.input().pressed(Key::F4) {
                frame.load_save("quick").then(|_, _, it| it.unwrap());
            }
        }
    }

    let disk = Disk::default();
    disk.clone().write("quick", include_bytes!("../samples/version-1-password.save")).unwrap();
    for _ in 0..2 {
        let journal = RollingJournal::new(secs(60));
        let door = Door::new().storage(Box::new(disk.clone())).record_rolling(journal.clone());
        let mut table = Table::start(Busy::default(), Settings::new(), door);
        for key in [Key::F4, Key::F2] {
            table.tap(key);
            table.run_for(ms(100));
        }
        assert_eq!(table.game.game().password, "hunter2!");
        let replayed = Harness::replay(Busy::default(), &journal.to_bytes().unwrap()).unwrap();
        assert_eq!((&*replayed.password, replayed.lives), ("xxxxxxxx", 3));
    }

    // This game refuses the save, which is another's.
    disk.write("quick", include_bytes!("../samples/version-1-password.save")).unwrap();
    let journal = RollingJournal::new(secs(60));
    let mut table = table(Login::new(Hook::Tick), 60, &journal, &disk);
    table.tap(Key::F5);
    table.run_for(ms(100));
    let recording = String::from_utf8_lossy(&journal.to_bytes().unwrap()).into_owned();
    assert!(!recording.contains("hunter"));
}

/// The sample of format 1, with another state.
fn format_1_save_with(state: &str) -> Vec<u8> {
    let sample = include_str!("../samples/version-1-password.save");
    let body = format!("{}\n{state}", sample.lines().nth(1).unwrap());
    format!("tickwell-save 1 {} {:08x}\n{body}", body.len(), crc32fast::hash(body.as_bytes()))
        .into()
}

#[test]
fn a_save_of_format_1_leaves_no_text_in_any_encoding_whether_it_loads_or_not() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Busy {
        password: String,
        bytes: Vec<u8>,
        letters: Vec<char>,
        #[serde(serialize_with = "refuse_zero")]
        lives: Option<u32>,
    }

    fn refuse_zero<S: serde::Serializer>(lives: &Option<u32>, to: S) -> Result<S::Ok, S::Error> {
        match lives {
            Some(0) => Err(serde::ser::Error::custom("a dead hero is not saved")),
            _ => lives.serialize(to),
        }
    }

    impl Game for Busy {
        const STATE: State<Self> =
            State::<Self>::whole().history(Duration::ZERO).version(9).upgrade(|busy, old| {
                *busy = match str::from_utf8(old.bytes())?.split_once(';') {
                    Some((_dropped, lives)) => {
                        Busy { lives: Some(lives.parse()?), ..Busy::default() }
                    }
                    None => old.read()?,
                };
                Ok(())
            });

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            if frame.input().pressed(Key::F2) {
                self.lives = Some(1);
                frame.save("later");
                frame.load_save("later");
            } else if frame.input().pressed(Key::F4) {
                frame.load_save("quick").then(|busy, _, outcome| {
                    assert_eq!(outcome.is_ok(), busy.lives.is_some(), "{outcome:?}");
                });
            }
        }
    }

    for (state, lives) in [
        ("hunter;3", Some(3)),
        ("hunter;many", None),
        (r#"{"password":"hunter","lives":0}"#, Some(0)),
        (r#"{"notes":{"hunter":1},"lives":"many"}"#, None),
        (r#"{"bytes":[104,117,110,116,101,114],"lives":3}"#, Some(3)),
        (r#"{"letters":["h","u","n","t","e","r"],"lives":3}"#, Some(3)),
    ] {
        let (disk, journal) = (Disk::default(), RollingJournal::new(secs(60)));
        disk.write("quick", &format_1_save_with(state)).unwrap();
        let door = Door::new().storage(Box::new(disk)).record_rolling(journal.clone());
        let mut table = Table::start(Busy::default(), Settings::new(), door);
        table.tap(Key::F4);
        table.run_for(ms(100));
        assert_eq!(table.game.game().lives, lives);
        table.tap(Key::F2);
        table.run_for(ms(100));
        let recording = journal.to_bytes().unwrap();
        let text = String::from_utf8_lossy(&recording);
        assert!(!text.contains("hunter") && !text.contains("104,117"), "{state}");
        let Busy { password, bytes, letters, .. } =
            Harness::replay(Busy::default(), &recording).unwrap();
        let mut all = password.chars().chain(letters).chain(bytes.into_iter().map(char::from));
        assert!(all.all(|it| it == 'x'), "{state}");
    }
}
