//! How the machines agree, and what they refuse.

use tickwell::prelude::*;
use tickwell_online::{Connection, Online, OnlineError, OnlineHarness};

use crate::tally::*;

#[derive(Clone)]
struct Named(Tally, &'static str, &'static str);

impl Game for Named {
    const STATE: State<Self> = State::part(&|named: &mut Self| &mut named.0);

    fn name(&self) -> &str {
        self.1
    }

    fn version(&self) -> Option<&str> {
        Some(self.2)
    }
}

fn refusals(seed: u64, other: Named) -> [String; 2] {
    let games = [Named(Tally::new(2), "chess", "1.0"), other];
    let mut machines = OnlineHarness::new(rough_link(seed).loss(0.3), 2, |number, online| {
        let game = games[number].clone();
        online.play(move || game.clone(), |it| &mut it.0.players)
    });
    machines.advance_past_failures(ms(3000));
    assert!(machines.iter().all(|it| it.report().ticks == 0));
    [0, 1].map(|number| error_of(&machines[number]).to_string())
}

#[test]
fn both_machines_say_whether_the_game_the_version_or_the_starting_state_differs() {
    for seed in 0..10 {
        let [first, second] = refusals(seed, Named(Tally::new(2), "go\x1b[2J", "1.0"));
        assert!(
            first.ends_with(r#"another game: it has "go\u{1b}[2J", and this is "chess""#),
            "{first}"
        );
        assert!(second.contains(r#"another game: it has "chess""#), "{second}");
        for message in refusals(seed, Named(Tally::new(2), "chess", "1.1")) {
            assert!(
                message.contains("another version")
                    && message.contains("1.0")
                    && message.contains("1.1")
            );
        }
        for start in [Tally { story: 1, ..Tally::new(2) }, Tally::new(3)] {
            let messages = refusals(seed, Named(start, "chess", "1.0"));
            assert!(
                messages.iter().all(|it| it.contains("another starting state")),
                "{messages:?}"
            );
        }
    }
}

#[test]
fn the_match_has_the_seed_and_the_tick_rate_of_player_0() {
    let settings =
        [(7, 60), (8, 30)].map(|(seed, hz)| Settings::new().seed(seed).tick_rate(Rate::hz(hz)));
    let mut machines = OnlineHarness::with_settings(slow_link(), &settings, |number, online| {
        tally(online.player(1 - number), 2)
    });
    machines.advance(ms(1000));
    let before = machines[0].report().ticks;
    tap_at_random(&mut machines, &[0, 1], 0, ms(3500));
    assert!((machines[0].report().ticks - before).abs_diff(105) <= 2);
    let recording = tickwell::Replay::from_bytes(machines[0].recording()).unwrap();
    assert_eq!((recording.about().seed, recording.about().tick_rate), (8, Rate::hz(30)));
}

#[test]
fn the_game_is_there_to_draw_while_it_waits_and_gets_no_taps_from_then() {
    let mut machines = OnlineHarness::new(slow_link(), 2, |_, online| tally(online, 2));
    machines[1].stall(ms(3000));
    machines.advance(ms(1000));
    machines[0].tap(Key::KeyA);
    machines.advance(ms(1000));
    assert_eq!(machines[0].game().players.connection(1), Connection::Waiting);
    assert_eq!(machines[0].game().story, 0);
    machines.advance(ms(2000));
    let game = machines[0].game();
    assert_eq!(
        [0, 1].map(|it| game.players.connection(it)),
        [Connection::Local, Connection::Connected]
    );
    assert_eq!(game.taps, [0; 4]);
}

#[test]
fn players_that_do_not_add_up_are_refused_on_every_machine() {
    let mut machines = OnlineHarness::new(rough_link(0), 2, |_, online| tally(online.player(1), 2));
    machines.advance_past_failures(ms(2000));
    assert!(machines.iter().all(|it| matches!(error_of(it), OnlineError::SamePlayer(1))));

    let mut machines = OnlineHarness::new(rough_link(0), 3, |_, online| tally(online, 2));
    machines.advance_past_failures(ms(2000));
    assert!(machines.iter().all(|it| matches!(error_of(it), OnlineError::TooManyPlayers(2))));

    let mut machines =
        OnlineHarness::new(rough_link(0), 2, |_, it| tally(it.longest_wait(ms(9000)), 3));
    machines.advance(ms(8500));
    machines.advance_past_failures(ms(1000));
    assert!(
        machines
            .iter()
            .all(|it| error_of(it).to_string().ends_with("only 2 of the game's 3 are here"))
    );
}

#[test]
fn a_match_begins_on_a_link_that_loses_half_of_its_packets() {
    for seed in 0..30 {
        let mut machines = OnlineHarness::new(rough_link(seed).loss(0.5), 5, |number, online| {
            tally(online.local_players(usize::from(number < 3)), 3)
        });
        machines.advance(ms(2500));
        assert!(machines.iter().all(|it| it.report().ticks > 30), "seed {seed}");
    }
}

#[test]
fn choices_that_allow_no_match_are_refused_at_once() {
    let refusal = |choose: fn(Online) -> Online, players| {
        let online = choose(Online::udp(9, ["127.0.0.1:9"]));
        Headless::new().run(tally(online, players)).err().unwrap().to_string()
    };
    assert!(refusal(|it| it, 1).contains("two to four players, and this game has 1"));
    assert!(refusal(|it| it.player(2), 2).contains("no player 2: choose from 0 to 1"));
    assert!(refusal(|it| it.local_players(3), 2).contains("has 2 players, and not 3"));
    assert!(refusal(|it| it.input_delay(17), 2).contains("up to 16 ticks"));
}

#[test]
fn a_game_with_no_state_or_with_its_players_outside_it_is_refused() {
    #[derive(Clone)]
    struct Loose<const HAS_STATE: bool>(tickwell_online::Players<Act>, u32);

    impl<const HAS_STATE: bool> Game for Loose<HAS_STATE> {
        const STATE: State<Self> =
            if HAS_STATE { State::part(&|it: &mut Self| &mut it.1) } else { State::NONE };
    }

    fn refusal<const HAS_STATE: bool>() -> String {
        let game = Online::udp(9, ["127.0.0.1:9"])
            .play(|| Loose::<HAS_STATE>(players(2), 0), |it| &mut it.0);
        Headless::new().run(game).err().unwrap().to_string()
    }

    assert!(refusal::<false>().contains("give it a `Game::STATE`"));
    assert!(refusal::<true>().contains("`Players` must be a part of the game's declared state"));
}

#[test]
fn an_outage_of_seconds_at_any_moment_of_the_handshake_only_delays_the_match() {
    for step in 0..25 {
        let mut machines = OnlineHarness::new(rough_link(step), 2, |_, online| tally(online, 2));
        machines.advance(ms(10 * step));
        machines.set_reachable(0, 1, false);
        machines.advance(ms(3000));
        machines.set_reachable(0, 1, true);
        machines.advance(ms(1500));
        assert!(
            machines.iter().all(|it| it.report().ticks > 50 && it.game().left_at == [None; 4]),
            "step {step}"
        );
    }
}

#[test]
fn a_game_that_never_reads_its_players_is_told_so() {
    let mut machines = OnlineHarness::new(slow_link(), 2, |_, online| {
        online.play(|| Named(Tally::new(2), "chess", ""), |it| &mut it.0.players)
    });
    machines.advance_past_failures(ms(3000));
    assert!(error_of(&machines[0]).to_string().ends_with("every tick must call `Players::update`"));
}
