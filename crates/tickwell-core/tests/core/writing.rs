//! Saves that are written while the game goes on, and the files that they must not destroy.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use tickwell_core::*;

use crate::ledger::Table;
use crate::rig::*;

/// A disk whose clones share their files.
#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl Disk {
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        self.0.lock().unwrap().clone()
    }
}

impl Storage for Disk {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        Ok(self.files().remove(name))
    }

    fn write(&self, name: &str, save: &[u8]) -> Result<(), Failure> {
        if name == "full" {
            return Err("the disk is full".into());
        }
        self.0.lock().unwrap().insert(name.into(), save.into());
        Ok(())
    }
}

/// A thread that does its work only when the test lets it, or when it is waited for.
#[derive(Clone, Default)]
struct SlowThread(Rc<RefCell<(Option<Work>, Option<Output>)>>);

impl SlowThread {
    fn run(&self) {
        let (work, output) = &mut *self.0.borrow_mut();
        if let Some(Progress::Done(done)) = work.take().map(|mut work| work()) {
            *output = Some(done);
        }
    }
}

impl Threads for SlowThread {
    fn start(&mut self, work: Work) -> Result<Box<dyn Worker>, Work> {
        self.0.borrow_mut().0 = Some(work);
        Ok(Box::new(self.clone()))
    }
}

impl Worker for SlowThread {
    fn progress(&self) -> Progress<()> {
        self.0.borrow().1.as_ref().map_or(Progress::More(0.0), |_| Progress::Done(()))
    }

    fn set_paused(&mut self, _: bool) {}

    fn join(self: Box<Self>) -> Result<Output, WorkerError> {
        self.run();
        Ok(self.0.borrow_mut().1.take().unwrap())
    }
}

/// Saves on S, on F to a full disk, loads on L, and pauses on P.
#[derive(Clone, Default)]
struct Scribe {
    ticks: u64,
    outcomes: Vec<String>,
}

impl Game for Scribe {
    const STATE: State<Self> = State::part(&|scribe: &mut Self| &mut scribe.ticks);

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let request = match event {
            Event::Pressed(Button::Key(Key::KeyS)) => cx.save("quick"),
            Event::Pressed(Button::Key(Key::KeyF)) => cx.save("full"),
            Event::Pressed(Button::Key(Key::KeyL)) => cx.load_save("quick"),
            Event::Pressed(Button::Key(Key::KeyP)) => {
                cx.pause();
                return false;
            }
            _ => return false,
        };
        request.then(|it, _, outcome| {
            let outcome = outcome.map_or_else(|error| error.to_string(), |()| "done".into());
            it.outcomes.push(format!("{outcome} at {}", it.ticks));
        });
        false
    }

    fn tick(&mut self, _: &mut Tick<Self>) {
        self.ticks += 1;
    }
}

fn slow_table() -> (Table<Scribe>, Disk, SlowThread, Journal) {
    let (disk, thread, journal) = (Disk::default(), SlowThread::default(), Journal::new());
    let door = Door::new().storage(Box::new(disk.clone())).write_saves_on(thread.clone());
    let table = Table::start(Scribe::default(), Settings::new(), door.record(journal.clone()));
    (table, disk, thread, journal)
}

#[test]
fn outcomes_come_in_order_when_the_disk_is_done_and_replay_at_the_same_ticks() {
    let (mut table, disk, thread, journal) = slow_table();
    table.tap(Key::KeyS);
    table.tap(Key::KeyF);
    table.run_for(ms(105));
    assert!(disk.files().is_empty() && table.game.game().outcomes.is_empty());
    thread.run();
    table.run_for(ms(100));
    assert_eq!(table.game.game().outcomes.len(), 1);
    let outcomes = table.game.finish().game.outcomes;
    assert_eq!(outcomes, ["done at 7", "the disk is full at 12"]);
    assert_eq!(Harness::replay(Scribe::default(), &journal.to_bytes()).unwrap().outcomes, outcomes);

    let mut taken =
        Harness::take_over(Scribe::default(), Settings::new(), &journal.to_bytes(), 3).unwrap();
    taken.advance_frames(2);
    assert_eq!(taken.game().outcomes.len(), 2);
}

#[test]
fn a_load_and_a_loop_that_is_dropped_wait_for_the_save_and_a_pause_hears_of_it() {
    let (mut table, disk, thread, _) = slow_table();
    table.tap(Key::KeyS);
    table.run_for(ms(105));
    table.tap(Key::KeyL);
    table.tap(Key::KeyP);
    table.run_for(ms(100));
    assert_eq!(table.game.game().outcomes, ["done at 0"; 2]);

    table.tap(Key::KeyS);
    table.run_for(ms(100));
    assert_eq!(table.game.next_frame(), Wake::OnArrival);
    thread.run();
    table.run_for(ms(100));
    assert_eq!(table.game.game().outcomes.len(), 3);

    disk.0.lock().unwrap().clear();
    table.tap(Key::KeyS);
    table.run_for(ms(100));
    drop(table);
    assert_eq!(disk.files().len(), 1);
}

fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let line = format!("tickwell-save {version} {} {:08x}\n", body.len(), crc32fast::hash(body));
    [line.as_bytes(), body].concat()
}

/// A good save, with its unpacked bytes changed.
fn changed_save(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let (_, saves) = after_keys(None, &[Key::KeyS]);
    let body = saves["quick"].splitn(2, |byte| *byte == b'\n').nth(1).unwrap();
    let mut plain = lz4_flex::block::decompress_size_prepended(body).unwrap();
    change(&mut plain);
    sealed(2, &lz4_flex::block::compress_prepend_size(&plain))
}

fn after_keys(old: Option<&[u8]>, keys: &[Key]) -> (Vec<String>, BTreeMap<String, Vec<u8>>) {
    let saves = old.map(|old| ("quick".into(), old.into()));
    let mut play = Harness::with_saves(Scribe::default(), Settings::new(), saves);
    for &key in keys {
        play.tap(key);
        play.advance_frames(1);
    }
    (play.game().outcomes.clone(), play.saves())
}

#[test]
fn a_game_can_refuse_a_save_and_its_replay_hears_the_same_whatever_it_says_then() {
    #[derive(Clone, Default)]
    struct Picky {
        outcomes: Vec<Option<String>>,
        /// This is outside the state, and differs in the replay.
        is_unfit: bool,
    }

    impl Game for Picky {
        const STATE: State<Self> = State::<Self>::part(&|it| &mut it.outcomes)
            .save_if(|it| if it.is_unfit { Err("it is unfit".into()) } else { Ok(()) });

        fn tick(&mut self, tick: &mut Tick<Self>) {
            if tick.number() <= 2 {
                let name = tick.number().to_string();
                tick.save(name).then(|it, _, outcome| {
                    it.outcomes.push(outcome.err().map(|it| it.to_string()));
                });
                self.is_unfit ^= true;
            }
        }
    }

    let (disk, journal) = (Disk::default(), RollingJournal::new(secs(60)));
    let door = Door::new().storage(Box::new(disk.clone())).record_rolling(journal.clone());
    let mut table = Table::start(Picky::default(), Settings::new(), door);
    table.run_for(ms(100));
    assert_eq!(table.game.game().outcomes, [Some("it is unfit".into()), None]);
    assert_eq!(disk.files().into_keys().collect::<Vec<_>>(), ["2"]);
    let other = Picky { is_unfit: true, ..Picky::default() };
    let replayed = Harness::replay(other, &journal.to_bytes().unwrap()).unwrap();
    assert_eq!(replayed.outcomes, table.game.game().outcomes);
}

#[test]
fn a_newer_save_is_not_replaced() {
    let of_newer_game = changed_save(|plain| plain[b"\x06Scribe".len()] += 1);
    for newer in [of_newer_game, sealed(3, b"of a later Tickwell")] {
        let (outcomes, saves) = after_keys(Some(&newer), &[Key::KeyS]);
        assert!(outcomes[0].contains("a later version"), "{outcomes:?}");
        assert_eq!(saves.into_values().collect::<Vec<_>>(), [newer]);
    }
}

#[test]
fn a_file_that_does_not_load_is_kept_once_beside_the_save_that_replaces_it() {
    let of_other_game = changed_save(|plain| plain[1] = b'X');
    let with_other_state = changed_save(|plain| _ = plain.pop());
    for old in
        [b"my notes".to_vec(), b"tickwell-save 2 9".to_vec(), of_other_game, with_other_state]
    {
        let (outcomes, saves) =
            after_keys(Some(&old), &[Key::KeyL, Key::KeyS, Key::KeyS, Key::KeyL]);
        assert!(outcomes[1..].iter().all(|it| it.starts_with("done")), "{outcomes:?}");
        let backups: Vec<_> = saves.iter().filter(|(name, _)| name.ends_with(".bak")).collect();
        assert_eq!((saves.len(), backups[0].1), (2, &old));
    }
}

#[test]
fn a_small_file_that_claims_a_huge_size_is_refused_for_that() {
    for (length, cause) in [(u32::MAX, "larger than"), (200 << 20, "cut short or changed")] {
        let bomb = sealed(2, &[&length.to_le_bytes()[..], &[255; 100]].concat());
        let (outcomes, _) = after_keys(Some(&bomb), &[Key::KeyL]);
        assert!(outcomes[0].contains(cause), "{outcomes:?}");
    }
}

#[test]
fn a_save_of_either_version_is_read_as_git_and_editors_leave_it() {
    for save in [&include_bytes!("../samples/version-1.save")[..], &changed_save(|_| {})] {
        let with_crlf = save.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        let clean = SaveText::new(save).unwrap().to_string();
        for variant in [
            [save, b"\n"].concat(),
            [&with_crlf[..], b"\r\n"].concat(),
            ["\u{feff}".as_bytes(), &with_crlf].concat(),
            with_crlf,
        ] {
            assert_eq!(SaveText::new(&variant).unwrap().to_string(), clean);
        }
    }
}
