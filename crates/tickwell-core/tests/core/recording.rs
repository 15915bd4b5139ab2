//! The bytes of a recording: whole, cut short, damaged, foreign, forged, and of an earlier release.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use tickwell_core::host::*;
use tickwell_core::*;

use crate::replay::{Witness, happening, record};
use crate::rig::*;

/// The records of a run, before they are put in blocks.
#[derive(Clone, Default)]
struct Records(std::rc::Rc<std::cell::RefCell<Vec<Vec<u8>>>>);

impl Recorder for Records {
    fn append(&mut self, record: &[u8]) {
        self.0.borrow_mut().push(record.to_vec());
    }
}

/// A file with sound checksums, and a block for every ten records.
fn file_of(records: &[Vec<u8>]) -> Vec<u8> {
    let mut tape = Tape::default();
    let mut file = Vec::new();
    for block in records.chunks(10) {
        block.iter().for_each(|record| tape.append(record).unwrap());
        tape.take(&mut file);
    }
    file
}

/// Something of every kind that a host can pass on.
fn all_events() -> Vec<Event> {
    let pad = Pad(3);
    let place = Position { window: Vec2::new(9.0, 8.0), canvas: Vec2::new(4.5, 4.0) };
    let touch = Touch { id: 5, position: place };
    let mice = [
        MouseButton::Left,
        MouseButton::Right,
        MouseButton::Middle,
        MouseButton::Back,
        MouseButton::Forward,
    ];
    let keys =
        Key::ALL[..Key::ALL.iter().position(|it| *it == Key::BrowserForward).unwrap() + 1].iter();
    let buttons = keys.chain(&[Key::Other(300)]).map(|key| Button::Key(*key));
    let buttons = buttons
        .chain(mice.map(Button::Mouse))
        .chain(PadButton::ALL.iter().map(|it| pad.button(*it)));
    let mut events: Vec<Event> =
        buttons.flat_map(|it| [Event::Pressed(it), Event::Released(it)]).collect();
    use PadAxis::*;
    let axes = [LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger];
    events.extend(axes.map(|axis| Event::PadMoved(pad, axis, 0.25)));
    events.extend([
        Event::PadDisconnected(pad),
        Event::Resized(Viewport { width: 800, height: 600, scale: 1.5 }),
        Event::MouseMoved(Position::new(538.0, 388.0)),
        Event::press(MouseButton::Left),
        Event::MouseMoved(Position::new(-0.0, 2.25)),
        Event::release(MouseButton::Left),
        Event::MouseMoved(place),
        Event::MouseWarped(place),
        Event::press(MouseButton::Right),
        Event::release(MouseButton::Right),
        Event::press(MouseButton::Right),
        Event::MouseMotion(Vec2::new(-3.0, 1.0)),
        Event::release(MouseButton::Right),
        Event::MouseMotion(Vec2::new(0.5, 1e12)),
        Event::MouseExited,
        Event::Wheel(Scroll::Notches(Vec2::new(0.0, 0.125))),
        Event::Wheel(Scroll::Pixels(Vec2::new(7.0, 0.0))),
        Event::Text('鯨'),
        Event::Repeated(Key::Backspace),
        Event::Preedit(Preedit { text: "くじら".into(), cursor: Some(3..6) }),
        Event::Label(Key::KeyW, Label::Character('z')),
        Event::Label(Key::AltRight, Label::AltGraph),
        Event::Label(Key::KeyW, Label::Named(Key::KeyW)),
        Event::Touch(TouchPhase::Started, touch),
        Event::Touch(TouchPhase::Moved, touch),
        Event::Touch(TouchPhase::Ended, touch),
        Event::Touch(TouchPhase::Started, touch),
        Event::Focused(false),
        Event::Focused(true),
        Event::Fullscreen(true),
        Event::Visible(false),
        Event::Visible(true),
    ]);
    events
}

fn events_since_version_2() -> Vec<Event> {
    let mice = MouseButton::ALL[5..16].iter();
    let mut events: Vec<_> = mice.flat_map(|&it| [Event::press(it), Event::release(it)]).collect();
    events.extend([Event::Held(Key::KeyW.into()), Event::FileDropped("海/chart.png".into())]);
    events
}

/// Keeps a running checksum of all that it sees, and uses every part of the door.
#[derive(Default)]
struct Ledger {
    sum: u64,
    clock: ManualClock,
    events: Vec<Event>,
    panics_at: Option<u64>,
}

impl Ledger {
    fn see(&mut self, what: impl serde::Serialize) {
        self.sum = checksum(&(self.sum, what)).unwrap();
    }
}

impl Game for Ledger {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.see(cx.recorded(|| String::from("Ishmael"))?);
        cx.set_text_entry(true);
        cx.each_frame(FrameTask::named("greedy").optional(0, ms(200)), |game, frame| {
            game.clock.advance(ms(30));
            game.see(frame.number());
        });
        let mut left = 20;
        let count = move |game: &mut Self| {
            game.clock.advance(ms(3));
            left -= 1;
            game.see(left);
            if left == 0 { Progress::Done(()) } else { Progress::More(0.5) }
        };
        cx.spare_time("count", count, |game, frame, ()| game.see(frame.number()));
        cx.spawn("sum", || Progress::Done(3), |game, frame, sum| game.see((sum, frame.number())));
        cx.spawn_recorded("fetch", || Progress::Done(4), |game, _, got| game.see(got));
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.events.push(event.clone());
        self.see(cx.now());
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.see((tick.random().next_u32(), tick.receive::<Note>(), tick.input().events().len()));
        if tick.number().is_multiple_of(25) {
            self.see(tick.recorded(|| self.clock.now()).ok());
            self.clock.advance(ms(60));
        }
        assert_ne!(Some(tick.number()), self.panics_at, "a reef");
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.see((frame.delta(), frame.raw_delta(), frame.predicted_delta(), frame.load()));
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.sum)
    }

    fn version(&self) -> Option<&str> {
        Some("1.2")
    }
}

fn play(ledger: Ledger, recorder: impl Recorder + 'static) -> Ledger {
    play_events(&all_events(), ledger, recorder)
}

fn play_events(events: &[Event], ledger: Ledger, recorder: impl Recorder + 'static) -> Ledger {
    let clock = ledger.clock.clone();
    let door = Door::new().record(recorder);
    let mut game = Loop::start_with(ledger, clock.clone(), at_fps(60).seed(1851), door).unwrap();
    let commands = [
        Command::Pause,
        Command::StepTicks(2),
        Command::Step(ms(600)),
        Command::RunToTick(90),
        Command::Resume,
        Command::TakeOver,
        Command::SetSpeed(Speed::ratio(3, 2).unwrap()),
    ];
    for (number, events) in events.chunks(8).enumerate() {
        for event in events {
            clock.advance(ms(1));
            game.event(event.clone());
        }
        game.message_at(clock.now(), Envelope::new(&Note(number as u32)).unwrap()).unwrap();
        commands.get(number.wrapping_sub(20)).into_iter().for_each(|it| game.command(*it));
        while game.run_slice() {}
        if let Wake::At(deadline) = game.next_frame() {
            clock.set(deadline.max(clock.now()));
        }
        game.frame(|_, _| {});
    }
    game.event(Event::CloseRequested);
    game.frame(|_, _| {});
    game.finish().game
}

fn records() -> Vec<Vec<u8>> {
    let records = Records::default();
    play(Ledger::default(), records.clone());
    records.0.take()
}

fn replay<G: Game>(game: G, file: &[u8]) -> Result<Finished<G>, Failure> {
    let door = Door::new().replay(Replay::from_bytes(Box::<[u8]>::from(file))?);
    let mut game = Loop::start_with(game, ManualClock::new(), Settings::new(), door)?;
    // A forged frame may claim centuries of ticks.
    for _ in 0..100 {
        if game.next_frame() != Wake::Never {
            game.frame(|_, _| {});
        }
    }
    let mut ended = game.finish();
    ended.failure.take().map_or(Ok(ended), Err)
}

fn summary(file: &[u8]) -> Result<Summary, ReplayError> {
    Replay::from_bytes(Box::<[u8]>::from(file))?.summarize()
}

/// `Ledger` and `play` made this. It must replay for ever, so it is never made again.
#[test]
fn a_recording_in_version_1_of_the_format_replays_whole() {
    let ended = replay(Ledger::default(), include_bytes!("../samples/version-1.replay")).unwrap();
    assert_eq!(ended.replayed, Some(Ending::Finished));
    assert_eq!(ended.game.events, play(Ledger::default(), Journal::new()).events);
    assert!(all_events().iter().all(|event| ended.game.events.contains(event)));
}

/// `Ledger` and `play_events` made this, from `all_events` and `events_since_version_2`.
#[test]
fn a_recording_in_version_2_of_the_format_replays_whole() {
    let file = include_bytes!("../samples/version-2.replay");
    assert_eq!(file[8..10], [2, 0]);
    let ended = replay(Ledger::default(), file).unwrap();
    assert_eq!(summary(file).unwrap().checksum, Some(ended.game.sum));
    let events = [all_events(), events_since_version_2()].concat();
    assert!(events.iter().all(|event| ended.game.events.contains(event)));
}

#[test]
fn a_recording_says_whose_it_is_and_what_it_holds() {
    let journal = Journal::new();
    let live = play(Ledger::default(), journal.clone());
    let replay = Replay::from_bytes(journal.to_bytes()).unwrap();
    let About { game, version, seed, .. } = replay.about();
    assert_eq!((game.as_str(), version.as_deref(), *seed), ("Ledger", Some("1.2"), 1851));
    let summary = replay.summarize().unwrap();
    assert_eq!((summary.events, summary.typed), (live.events.len() as u64, 1));
    assert_eq!((summary.ticks, summary.checksum), (Some(summary.checksums), Some(live.sum)));
    assert_eq!((summary.slices, summary.messages), (20, summary.frames - 1));
    assert!(summary.skips > 0);
}

#[test]
fn a_panic_loses_nothing_so_that_the_replay_meets_it_again() {
    let doomed = || Ledger { panics_at: Some(50), ..Ledger::default() };
    let journal = Journal::new();
    assert!(catch_unwind(AssertUnwindSafe(|| play(doomed(), journal.clone()))).is_err());
    assert_eq!(summary(&journal.to_bytes()).unwrap().ending, Ending::Abandoned);
    let again = catch_unwind(AssertUnwindSafe(|| replay(doomed(), &journal.to_bytes()).is_ok()));
    assert!(again.unwrap_err().downcast::<String>().unwrap().contains("a reef"));
}

#[test]
fn a_file_cut_at_any_byte_replays_its_whole_blocks_and_says_that_it_was_cut() {
    let file = file_of(&records());
    let mut frames = 0;
    for length in 0..file.len() {
        match summary(&file[..length]) {
            Err(ReplayError::Empty) => assert_eq!(frames, 0),
            Ok(Summary { ending: Ending::CutShort, frames: now, .. }) if now >= frames => {
                if now > std::mem::replace(&mut frames, now) {
                    let ended = replay(Ledger::default(), &file[..length]).unwrap();
                    assert_eq!(
                        (ended.report.frames, ended.replayed),
                        (now, Some(Ending::CutShort))
                    );
                }
            }
            other => panic!("cut at {length}: {other:?}"),
        }
    }
    assert!(frames >= summary(&file).unwrap().frames - 10);
}

#[test]
fn zeros_where_a_crashed_machine_lost_the_last_writes_count_as_a_cut() {
    let file = [file_of(&records()[..20]), vec![0; 4096]].concat();
    assert_eq!(summary(&file).unwrap().ending, Ending::CutShort);
}

#[test]
fn a_flipped_bit_anywhere_is_an_error() {
    let file = file_of(&records());
    for place in 0..file.len() {
        let mut damaged = file.clone();
        damaged[place] ^= 1 << (place % 8);
        match (place, summary(&damaged).unwrap_err()) {
            (0..8, ReplayError::NotARecording) | (8 | 9, ReplayError::Newer(_)) => {}
            // Damage to the version shows in the first block, at byte 10.
            (8.., ReplayError::Damaged { offset }) => assert!(offset <= place.max(10) as u64),
            (_, error) => panic!("at {place}: {error}"),
        }
    }
    let mut damaged = file.clone();
    damaged[file.len() - 3] ^= 1;
    assert!(replay(Ledger::default(), &damaged).err().unwrap().to_string().contains("damaged"));
}

#[test]
fn a_missing_block_is_noticed() {
    let [one, two, all] = [10, 20, usize::MAX]
        .map(|count| file_of(&records().into_iter().take(count).collect::<Vec<_>>()));
    let spliced = [&one[..], &all[two.len()..]].concat();
    assert!(
        matches!(summary(&spliced), Err(ReplayError::Damaged { offset }) if offset == one.len() as u64)
    );
}

#[test]
fn a_foreign_or_newer_file_or_another_games_is_refused_by_name() {
    let mut file = file_of(&records());
    let why = |result: Result<Finished<Probe>, Failure>| result.err().unwrap().to_string();
    assert!(
        why(replay(Probe::default(), b"\x89PNG\r\n\x1a\n...."))
            .contains("not a Tickwell recording")
    );
    assert!(why(replay(Probe::default(), &file)).contains(r#""Ledger", and this is "Probe""#));
    file[8] = 4;
    assert!(why(replay(Probe::default(), &file)).contains("version 4 of the format"));
}

#[test]
fn a_frame_too_large_for_a_record_cuts_the_recording_short_and_not_the_game() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Cargo(String);
    impl Message for Cargo {
        const NAME: &'static str = "cargo";
    }
    let clock = ManualClock::new();
    let (mut game, journal) = recording(Probe::default(), &clock, at_fps(60));
    game.frame(|_, _| {});
    let cargo = Envelope::new(&Cargo("x".repeat(1_000_000))).unwrap();
    (0..84).for_each(|_| game.message_at(clock.now(), cargo.clone()).unwrap());
    game.frame(|_, _| {});
    assert!(game.finish().failure.is_none());
    let summary = summary(&journal.to_bytes()).unwrap();
    assert_eq!((summary.frames, summary.ending), (1, Ending::CutShort));
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// The checksums are made to fit, so that the damage reaches the decoder and the loop.
    #[test]
    fn no_forged_file_makes_the_reader_or_the_loop_panic(
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8, u8)>(), 1..5),
    ) {
        thread_local!(static RECORDS: Vec<Vec<u8>> = records());
        let mut records = RECORDS.with(Vec::clone);
        for (record, place, byte, how) in edits {
            let record = record.get_mut(&mut records);
            let place = place.index(record.len() + 1);
            match how % 4 {
                0 => record.insert(place, byte),
                1 => _ = record.splice(place..place, [0xff; 8]),
                2 => record.truncate(place.max(1)),
                _ => record.iter_mut().skip(place).take(1).for_each(|it| *it = byte),
            }
        }
        let file = file_of(&records);
        if replay(Ledger::default(), &file).is_ok_and(|ended| ended.replayed.is_some()) {
            prop_assert!(summary(&file).is_ok());
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_recording_of_a_replay_is_the_same_file(story in prop::collection::vec(happening(), 1..80)) {
        let (_, journal) = record(Witness::default(), at_fps(60), &story);
        let copy = Journal::new();
        let door = Door::new().replay(Replay::from_bytes(journal.to_bytes()).unwrap()).record(copy.clone());
        let mut game = Loop::start_with(Witness::default(), ManualClock::new(), Settings::new(), door).unwrap();
        while game.next_frame() != Wake::Never {
            game.frame(|_, _| {});
        }
        game.finish();
        prop_assert_eq!(copy.to_bytes(), journal.to_bytes());
    }
}
