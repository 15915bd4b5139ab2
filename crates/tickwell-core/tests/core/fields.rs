//! Naming the field in which two states differ.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::Serialize;
use tickwell_core::*;

#[derive(Clone, Serialize)]
enum Mood {
    Calm,
    Hunting { prey: String },
}

#[derive(Clone, Serialize)]
struct Whale {
    depth: f32,
    mood: Mood,
    scars: Option<u8>,
}

#[derive(Clone, Default, Serialize)]
struct Sea {
    whales: Vec<Whale>,
    ports: BTreeMap<String, u32>,
    #[serde(skip)]
    leaks: Leak,
}

/// What gets into the simulation that should not.
#[derive(Clone, Copy, Default, PartialEq)]
enum Leak {
    #[default]
    None,
    Static,
    Frames,
}

thread_local!(static GAMES: Cell<u32> = const { Cell::new(0) });

impl Sea {
    fn new(leaks: Leak) -> Self {
        GAMES.set(GAMES.get() + 1);
        let whale = Whale { depth: 0.0, mood: Mood::Calm, scars: None };
        Self { whales: vec![whale; 3], ports: [("Nantucket".into(), 0)].into(), leaks }
    }
}

impl Game for Sea {
    const STATE: State<Self> = State::read_only(Fields::of);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if self.leaks == Leak::Static && tick.number() == 7 {
            self.whales[2].depth = GAMES.get() as f32;
        }
    }

    fn frame(&mut self, _: &mut FrameContext<Self>) {
        if self.leaks == Leak::Frames {
            *self.ports.get_mut("Nantucket").unwrap() += 1;
        }
    }

    fn checksum(&self) -> Option<u64> {
        checksum(self)
    }
}

fn check(leaks: Leak) -> String {
    let mut play = Harness::new(Sea::new(leaks));
    play.advance_ticks(20);
    check_determinism(|| Sea::new(leaks), &play.finish().1).unwrap_err().to_string()
}

fn differences(change: impl FnOnce(&mut Sea)) -> Vec<String> {
    let [one, mut other] = [Sea::new(Leak::None), Sea::new(Leak::None)];
    change(&mut other);
    let [one, other] = [one, other].map(|sea| Fields::of(&sea).unwrap());
    assert_eq!(Fields::parse(&other.to_string()).as_ref(), Some(&other));
    one.differences(&other).iter().map(ToString::to_string).collect()
}

#[test]
fn check_mode_names_the_field_and_both_values() {
    let said = check(Leak::Static);
    assert!(said.contains("tick 7: whales[2].depth is 4.0 in one and 5.0 in the other"), "{said}");
    let said = check(Leak::Frames);
    assert!(said.contains("ports[\"Nantucket\"] is "), "{said}");
}

#[test]
fn any_change_is_named_by_its_path() {
    assert_eq!(differences(|_| {}), [""; 0]);
    assert_eq!(
        differences(|sea| sea.whales[0].depth = -0.0),
        ["whales[0].depth is 0.0 in one and -0.0 in the other"]
    );
    assert_eq!(
        differences(|sea| sea.whales[1].scars = Some(2)),
        ["whales[1].scars is None in one and 2 in the other"]
    );
    let shorter = differences(|sea| _ = sea.whales.pop());
    assert!(shorter.contains(&"whales[2].depth is 0.0 in one and absent in the other".into()));
}

#[test]
fn text_in_a_state_cannot_forge_a_line_or_steer_a_terminal() {
    let text = "a\tb\nc\u{1b}[2J";
    let said = differences(|sea| {
        sea.whales[0].mood = Mood::Hunting { prey: text.into() };
        sea.ports.insert(text.into(), 1);
    });
    assert!(said.len() >= 2 && !said.concat().contains(char::is_control), "{said:?}");
}
