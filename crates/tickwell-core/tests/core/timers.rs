//! Timers as plain data, against a model that is too simple to be wrong.

use std::time::Duration;

use proptest::prelude::*;
use tickwell_core::*;

use crate::rig::*;

fn pass<T: Clone>(timers: &mut Timers<T>, now: Duration) -> Vec<Firing<T>> {
    timers.advance_to(GameInstant::ZERO + now);
    std::iter::from_fn(|| timers.pop()).collect()
}

#[test]
fn a_10_ms_repeat_fires_500_times_in_25_long_frames_unless_merged_or_skipped() {
    for (missed, firings, counted) in
        [(Missed::Deliver, 500, 500), (Missed::Merge, 25, 500), (Missed::Skip, 25, 25)]
    {
        let mut timers = Timers::new();
        timers.add(Schedule::every(ms(10)).unwrap().missed(missed), ());
        let fired: Vec<_> = (1..=25).flat_map(|n| pass(&mut timers, ms(200 * n))).collect();
        assert_eq!(fired.len(), firings);
        assert_eq!(fired.iter().map(|firing| firing.count).sum::<u64>(), counted);
    }
}

#[test]
fn a_repeat_with_no_period_is_refused() {
    assert!(Schedule::every(Duration::ZERO).is_err());
}

#[test]
#[should_panic = "a repeat needs a period above zero"]
fn a_literal_period_of_zero_panics_with_the_remedy() {
    let _ = Schedule::every_millis(0);
}

#[test]
fn a_repeat_that_lasts_a_second_ends_with_the_firing_at_that_second() {
    let mut timers = Timers::new();
    timers.add(Schedule::every_millis(250).lasting(secs(1)), ());
    assert_eq!((pass(&mut timers, secs(9)).len(), timers.len()), (4, 0));
}

#[test]
fn a_clone_is_a_snapshot_that_fires_the_same() {
    let mut timers = Timers::new();
    timers.add(Schedule::every(ms(30)).unwrap(), 'a');
    timers.add(Schedule::after(ms(70)), 'b');
    pass(&mut timers, ms(40));
    let mut snapshot = timers.clone();
    let fired = pass(&mut timers, ms(100));
    assert_eq!(fired.iter().map(|firing| firing.payload).collect::<String>(), "aba");
    assert_eq!(pass(&mut snapshot, ms(100)), fired);
}

#[derive(Clone, Debug)]
enum Op {
    Add { delay: u64, period: Option<u64>, times: Option<u32>, missed: Missed, group: usize },
    Advance(u64),
    Pop(usize),
    One(Act, usize),
    Group(Act, usize),
    Reschedule(usize, u64),
}

#[derive(Clone, Copy, Debug)]
enum Act {
    Cancel,
    Pause,
    Resume,
}

struct Timer {
    /// Its place in the order of creation, which is also its payload.
    number: usize,
    /// While it is paused, the time that it has left.
    due: u64,
    period: u64,
    left: u64,
    missed: Missed,
    group: usize,
    paused: bool,
    waits_for_a_pass: bool,
}

#[derive(Default)]
struct Model {
    now: u64,
    timers: Vec<Timer>,
}

impl Model {
    fn act(&mut self, act: Act, which: impl Fn(&Timer) -> bool) -> bool {
        let found = self.timers.iter().any(&which);
        self.timers.retain_mut(|timer| {
            match act {
                _ if !which(timer) => {}
                Act::Cancel => return false,
                Act::Pause if !timer.paused => {
                    timer.due = timer.due.saturating_sub(self.now);
                    timer.paused = true;
                }
                Act::Resume if timer.paused => {
                    timer.due += self.now;
                    timer.paused = false;
                    timer.waits_for_a_pass = true;
                }
                Act::Pause | Act::Resume => {}
            }
            true
        });
        found
    }

    /// The payload, the deadline and the count of the next firing.
    fn pop(&mut self) -> Option<(usize, u64, u64)> {
        loop {
            self.timers.sort_by_key(|timer| (timer.due, timer.number));
            let is_due = |it: &Timer| !it.paused && !it.waits_for_a_pass && it.due <= self.now;
            let index = self.timers.iter().position(is_due)?;
            let timer = &mut self.timers[index];
            let owed = ((self.now - timer.due) / timer.period + 1).min(timer.left);
            let skips = timer.missed == Missed::Skip && owed > 1;
            let count = if timer.missed == Missed::Deliver { 1 } else { owed - u64::from(skips) };
            let firing = (timer.number, timer.due, count);
            timer.due += timer.period * count;
            timer.left -= count;
            self.timers.retain(|timer| timer.left > 0);
            if !skips {
                return Some(firing);
            }
        }
    }
}

/// Nanoseconds at every scale up to two years, with many ties and many round numbers.
fn span() -> impl Strategy<Value = u64> {
    prop_oneof![
        Just(0),
        (0..4_u64, 22..36_u32).prop_map(|(count, bits)| count << bits),
        (any::<u64>(), 26..44_u32).prop_map(|(bits, shift)| bits >> shift),
        (any::<u64>(), 8..64_u32).prop_map(|(bits, shift)| bits >> shift),
    ]
}

fn op() -> impl Strategy<Value = Op> {
    let act = || prop::sample::select(vec![Act::Cancel, Act::Pause, Act::Resume, Act::Resume]);
    let missed = prop::sample::select(vec![Missed::Deliver, Missed::Merge, Missed::Skip]);
    let period = prop::option::of(span().prop_map(|period| period.max(1)));
    let add = (span(), period, prop::option::of(0..6_u32), missed, 0..3_usize);
    prop_oneof![
        8 => add.prop_map(|(delay, period, times, missed, group)| {
            Op::Add { delay, period, times, missed, group }
        }),
        4 => span().prop_map(Op::Advance),
        6 => prop_oneof![1..3_usize, Just(60)].prop_map(Op::Pop),
        3 => (act(), 0..999_usize).prop_map(|(act, pick)| Op::One(act, pick)),
        1 => (act(), 0..3_usize).prop_map(|(act, group)| Op::Group(act, group)),
        2 => (0..999_usize, span()).prop_map(|(pick, delay)| Op::Reschedule(pick, delay)),
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn timers_behave_as_a_sorted_list_would(ops in prop::collection::vec(op(), 1..200)) {
        let mut timers = Timers::<usize>::new();
        let mut model = Model::default();
        let groups = [(); 3].map(|()| timers.new_group());
        let mut ids = Vec::new();
        let nanos = Duration::from_nanos;
        for op in ops {
            match op {
                Op::Add { delay, period, times, missed, group } => {
                    let schedule = period.map_or(Schedule::after(nanos(delay)), |period| {
                        Schedule::every(nanos(period)).unwrap().first_after(nanos(delay))
                    });
                    let schedule = times.map_or(schedule, |times| schedule.times(times));
                    let number = ids.len();
                    ids.push(timers.add(schedule.missed(missed).group(groups[group]), number));
                    let most = if period.is_some() { u64::MAX } else { 1 };
                    let left = times.map_or(most, |times| most.min(times.into()));
                    let due = model.now + delay;
                    let period = period.unwrap_or(1);
                    let paused = false;
                    let waits_for_a_pass = true;
                    let timer =
                        Timer { number, due, period, left, missed, group, paused, waits_for_a_pass };
                    model.timers.extend((left > 0).then_some(timer));
                }
                Op::Advance(span) => {
                    model.now += span;
                    model.timers.iter_mut().for_each(|timer| timer.waits_for_a_pass = false);
                    timers.advance_to(GameInstant::from_nanos(model.now));
                }
                Op::Pop(count) => for _ in 0..count {
                    let fired = timers.pop().map(|it| (it.payload, it.due.as_nanos(), it.count));
                    prop_assert_eq!(fired, model.pop());
                },
                Op::Group(act, group) => {
                    model.act(act, |timer| timer.group == group);
                    match act {
                        Act::Cancel => timers.cancel_group(groups[group]),
                        Act::Pause => timers.pause_group(groups[group]),
                        Act::Resume => timers.resume_group(groups[group]),
                    }
                }
                _ if ids.is_empty() => {}
                Op::One(act, pick) => {
                    let number = pick % ids.len();
                    let found = match act {
                        Act::Cancel => timers.cancel(ids[number]) == Some(number),
                        Act::Pause => timers.pause(ids[number]),
                        Act::Resume => timers.resume(ids[number]),
                    };
                    prop_assert_eq!(found, model.act(act, |timer| timer.number == number));
                }
                Op::Reschedule(pick, delay) => {
                    let number = pick % ids.len();
                    let timer = model.timers.iter_mut().find(|timer| timer.number == number);
                    prop_assert_eq!(timers.reschedule(ids[number], nanos(delay)), timer.is_some());
                    if let Some(timer) = timer {
                        timer.due = delay + if timer.paused { 0 } else { model.now };
                        timer.waits_for_a_pass = true;
                    }
                }
            }
            let next = model.timers.iter().filter(|it| !it.paused).map(|it| it.due).min();
            prop_assert_eq!(timers.next_due().map(GameInstant::as_nanos), next);
            prop_assert_eq!(timers.len(), model.timers.len());
            for timer in &model.timers {
                let left = timer.due.saturating_sub(if timer.paused { 0 } else { model.now });
                prop_assert_eq!(timers.remaining(ids[timer.number]), Some(nanos(left)));
            }
        }
    }
}

#[test]
fn a_crowd_due_together_keeps_its_order_through_cancels_and_moves_in_mid_pass() {
    let mut timers = Timers::<usize>::new();
    let mut random = Random::new(3);
    // Slots that are reused backwards, so that their order is not that of creation.
    let used: Vec<_> = (0..9000).map(|_| timers.add(Schedule::after(ms(1)), 0)).collect();
    used.into_iter().for_each(|id| assert!(timers.cancel(id).is_some()));
    let mut model = std::collections::BTreeSet::new();
    let mut crowd = Vec::new();
    for number in 0..9000 {
        let due = ms(100) + std::time::Duration::from_micros(100 * random.range(0..300) as u64);
        crowd.push((timers.add(Schedule::after(due), number), due));
        model.insert((due, number));
    }
    while let Some(&(next, _)) = model.first() {
        assert_eq!(timers.next_due().unwrap().since_start(), next);
        timers.advance_to(GameInstant::ZERO + next + ms(2));
        while let Some(firing) = timers.pop() {
            assert_eq!(Some((firing.due.since_start(), firing.payload)), model.pop_first());
            let other = random.range(0..9000) as usize;
            let (id, due) = &mut crowd[other];
            if !model.remove(&(*due, other)) {
                assert!(timers.cancel(*id).is_none());
            } else if random.chance(0.5) {
                assert_eq!(timers.cancel(*id), Some(other));
            } else {
                *due = timers.now().since_start() + ms(random.range(1..20) as u64);
                assert!(timers.reschedule(*id, *due - timers.now().since_start()));
                model.insert((*due, other));
            }
        }
    }
    assert!(timers.is_empty());
}
