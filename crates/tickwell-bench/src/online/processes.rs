//! The bad link in real time: two processes play over UDP, through a relay in this one.

use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tickwell::host::{Loop, Wake};
use tickwell::{Clock, Event, Failure, Random, RealInstant, Settings};
use tickwell_online::{Online, OnlineError};

use super::bad_link::{BODIES, CASE, FAST_CLOCK, Line, MARGIN, Outcome};
use super::world::{KEY, Shove};
use crate::figures::Row;

const VARIABLE: &str = "TICKWELL_BENCH_SIDE";
const TICKS: u64 = 5 * 60 * 60;

/// One of the two processes.
pub struct Side {
    player: usize,
    port: u16,
    relay: u16,
}

/// What a side prints: its desyncs, its taps, the taps that it has counted, its ticks and its waits.
type Printed = (u32, u32, [u32; 2], (u64, u64));

#[derive(Clone, Copy)]
struct DriftingClock(Instant, f64);

impl Clock for DriftingClock {
    fn now(&self) -> RealInstant {
        RealInstant::ZERO + self.0.elapsed().mul_f64(self.1)
    }
}

impl Side {
    pub fn of_this_process() -> Option<Self> {
        let (player, port, relay) = serde_json::from_str(&env::var(VARIABLE).ok()?).ok()?;
        Some(Self { player, port, relay })
    }

    pub fn run(self) -> Result<(), Failure> {
        let online = Online::udp(self.port, [format!("127.0.0.1:{}", self.relay)]);
        let online = online.player(self.player).ticks(TICKS).longest_wait(Duration::from_secs(10));
        let clock = DriftingClock(Instant::now(), [FAST_CLOCK, 1.0][self.player]);
        let mut game = Loop::start(Shove::online(online, BODIES), clock, Settings::new())?;
        let (mut random, mut taps) = (Random::new(self.player as u64), 0);
        let margin = MARGIN.as_secs() * 60;
        while let Wake::At(deadline) = game.next_frame() {
            if (margin..TICKS - margin).contains(&game.report().ticks) && random.chance(0.13) {
                game.event(Event::press(KEY));
                game.event(Event::release(KEY));
                taps += 1;
            }
            thread::sleep(deadline - clock.now());
            game.frame(|_, _| {});
        }
        let finished = game.finish();
        let desyncs = match finished.failure {
            Some(failure) if matches!(failure.downcast_ref(), Some(OnlineError::Desync(_))) => 1,
            Some(failure) => return Err(failure),
            None => 0,
        };
        let counted = finished.game.game().ok_or("the game did not start")?.world.taps;
        let waits = finished.report.network.unwrap_or_default().waits;
        let printed: Printed = (desyncs, taps, counted, (finished.report.ticks, waits));
        println!("{}", serde_json::to_string(&printed)?);
        Ok(())
    }
}

pub fn between_processes() -> Result<Vec<Row>, Failure> {
    let bind = || UdpSocket::bind("127.0.0.1:0");
    let relays = [bind()?, bind()?];
    let addresses = [bind()?.local_addr()?, bind()?.local_addr()?];
    let mut children: Vec<Child> = Vec::new();
    for (player, relay) in relays.iter().enumerate() {
        relay.set_nonblocking(true)?;
        let side =
            serde_json::to_string(&(player, addresses[player].port(), relay.local_addr()?.port()))?;
        children.push(
            Command::new(env::current_exe()?).env(VARIABLE, side).stdout(Stdio::piped()).spawn()?,
        );
    }
    let (mut lines, mut buffer) = ([0, 1].map(Line::new), [0; 9000]);
    while children.iter_mut().any(|it| matches!(it.try_wait(), Ok(None))) {
        for (from, line) in lines.iter_mut().enumerate() {
            while let Ok(length) = relays[from].recv(&mut buffer) {
                line.send(buffer[..length].into());
            }
            // The other side may not have opened its port yet, or may have closed it.
            line.arrived().for_each(|it| _ = relays[1 - from].send_to(&it, addresses[1 - from]));
        }
        thread::sleep(Duration::from_micros(500));
    }
    let mut outcome = Outcome::default();
    for (player, child) in children.into_iter().enumerate() {
        let printed: Printed = serde_json::from_slice(&child.wait_with_output()?.stdout)
            .map_err(|_| format!("the process of player {player} has failed"))?;
        outcome.desyncs = outcome.desyncs.max(printed.0);
        (_, outcome.made[player], outcome.counted[player], outcome.ticks[player]) = printed;
    }
    Ok(vec![outcome.row(&format!("{CASE}_real"), "tickwell")])
}
