//! Real sockets on this machine, under loops on a manual clock.

use std::net::{SocketAddr, UdpSocket};

use tempfile::TempDir;
use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{Command, ManualClock, Random};
use tickwell_online::{Match, Online};

use crate::tally::*;

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// A machine, and the socket of the test's that it takes for its peer.
struct Side {
    game: Loop<Match<Tally, Act>>,
    clock: ManualClock,
    address: SocketAddr,
    peer: UdpSocket,
    folder: TempDir,
}

impl Side {
    fn start(player: usize) -> Self {
        let peer = socket();
        let address = socket().local_addr().unwrap();
        let online = Online::udp(address.port(), [peer.local_addr().unwrap()]).player(player);
        let folder = tempfile::tempdir().unwrap();
        let online = online.desync_folder(folder.path().join("desyncs"));
        let clock = ManualClock::new();
        let game = Loop::start(tally(online, 2), clock.clone(), Settings::new()).unwrap();
        Self { game, clock, address, peer, folder }
    }

    /// Runs a frame, and returns the packets that it has sent.
    fn frame(&mut self) -> Vec<Vec<u8>> {
        if let Wake::At(deadline) = self.game.next_frame() {
            self.clock.set(deadline);
            self.game.frame(|_, _| {});
        }
        let mut buffer = [0; 9000];
        std::iter::from_fn(|| self.peer.recv(&mut buffer).ok().map(|it| buffer[..it].to_vec()))
            .collect()
    }

    fn give(&self, packet: &[u8]) {
        self.peer.send_to(packet, self.address).unwrap();
    }
}

/// Plays for so many frames. `meddle` gets each packet after the side that it is for.
fn play(sides: &mut [Side; 2], frames: u32, mut meddle: impl FnMut(&Side, &[u8])) {
    for from in (0..2 * frames as usize).map(|it| it % 2) {
        for packet in sides[from].frame() {
            sides[1 - from].give(&packet);
            meddle(&sides[1 - from], &packet);
        }
    }
}

#[test]
fn damaged_oversized_stray_and_stale_packets_change_nothing() {
    let mut earlier = Vec::new();
    let mut sides = [0, 1].map(Side::start);
    play(&mut sides, 10, |_, _| {});
    play(&mut sides, 40, |_, packet| earlier.push(packet.to_vec()));

    let (mut random, stranger) = (Random::new(0), socket());
    let mut sides = [0, 1].map(Side::start);
    for _ in 0..20 {
        sides.iter_mut().for_each(|it| it.game.event(Event::press(Key::KeyA)));
        sides.iter_mut().for_each(|it| it.game.event(Event::release(Key::KeyA)));
        play(&mut sides, 15, |to, packet| {
            let mut flipped = packet.to_vec();
            flipped[random.next_u32() as usize % packet.len()] ^= 1 << random.range(0..8);
            let noise: Vec<u8> =
                (0..random.range(0..200)).map(|_| random.next_u32() as u8).collect();
            let cut = &packet[..random.next_u32() as usize % packet.len()];
            let stale = random.pick(&earlier).unwrap();
            [&flipped, &noise, cut, stale, &packet.repeat(200)].iter().for_each(|it| to.give(it));
            stranger.send_to(stale, to.address).unwrap();
        });
    }
    for side in sides {
        let finished = side.game.finish();
        assert!(finished.failure.is_none() && finished.report.ticks > 280);
        // The first tap came before the match.
        assert_eq!(finished.game.game().unwrap().taps, [19, 19, 0, 0]);
    }
    assert!(stranger.recv(&mut [0; 9]).is_err(), "a stranger got an answer");
}

#[test]
fn the_port_is_closed_once_the_other_machine_has_left() {
    let mut sides = [0, 1].map(Side::start);
    play(&mut sides, 30, |_, _| {});
    let [mut stays, mut leaves] = sides;
    assert!(UdpSocket::bind(stays.address).is_err());
    leaves.game.command(Command::Exit);
    leaves.frame().iter().for_each(|it| stays.give(it));
    let finished = leaves.game.finish();
    assert!(UdpSocket::bind(leaves.address).is_ok() && finished.failure.is_none());
    let mut buffer = [0; 9000];
    while let Ok(length) = leaves.peer.recv(&mut buffer) {
        stays.give(&buffer[..length]);
    }
    (0..20).for_each(|_| drop(stays.frame()));
    assert!(UdpSocket::bind(stays.address).is_ok() && stays.game.report().ticks > 40);
}

#[test]
fn a_machine_that_comes_again_is_told_that_the_match_has_begun() {
    let mut sides = [0, 1].map(Side::start);
    play(&mut sides, 30, |_, _| {});
    sides[1] = Side::start(1);
    play(&mut sides, 60, |_, _| {});
    assert_eq!(
        sides[1].game.failure().unwrap().to_string(),
        "the match has begun without this machine"
    );
}

#[test]
fn an_address_or_a_port_that_cannot_be_used_is_named() {
    let taken = socket();
    let port = taken.local_addr().unwrap().port();
    let own = format!("127.0.0.1:{port}");
    for (peers, cause) in [
        (&["127.0.0.1"][..], r#"cannot find "127.0.0.1""#),
        (&["127.0.0.1:0"], "cannot send to"),
        (&[], "at least one other machine"),
        (&[&own], "this game's own port"),
        (&["127.0.0.1:9", "[::1]:9"], "only IPv4"),
        (&["127.0.0.1:9"], "cannot open the UDP port"),
    ] {
        let error =
            Headless::new().run(tally(Online::udp(port, peers), 2)).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn after_a_desync_each_machine_writes_its_recording_and_names_the_file() {
    let mut sides = [0, 1].map(Side::start);
    play(&mut sides, 30, |_, _| {});
    sides[0].game.event(Event::press(Key::KeyM));
    play(&mut sides, 60, |_, _| {});
    for Side { game, folder, .. } in sides {
        assert_eq!(game.next_frame(), Wake::Never);
        let file = folder.path().join("desyncs").join("desync-1.replay");
        assert!(
            game.finish()
                .failure
                .unwrap()
                .to_string()
                .ends_with(&format!("The recording is {file:?}."))
        );
        assert_eq!(tickwell::host::open_replay(file).unwrap().about().game, "Tally");
    }
}
