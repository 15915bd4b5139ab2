//! What the studies have shown of one number of the state.

/// Enough of each of these is kept to tell a few from many.
const MAX_RESTS: usize = 24;
const MAX_STEPS: usize = 31;
const MAX_SAMPLES: usize = 256;
/// One look in this many is kept as a sample.
const LOOKS_PER_SAMPLE: u32 = 8;
/// Beyond this a number is a hash or a seed, and no measure of anything.
const LARGEST_MEASURE: f64 = 1e9;

/// What the player was doing at a look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// The look begins a run, or comes just after all has been let go.
    Arrived,
    /// It follows the wait for things to settle after that.
    Settled,
    Playing,
    Idle,
    /// The last look of an idle spell.
    Rested,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub hits: u32,
    pub of: u32,
}

impl Share {
    pub fn add(&mut self, is_hit: bool) {
        self.hits += u32::from(is_hit);
        self.of += 1;
    }

    pub fn rate(self) -> f32 {
        self.hits as f32 / self.of.max(1) as f32
    }
}

pub(super) struct Variable {
    pub path: u64,
    /// The value that it had when it was first seen.
    pub first: f64,
    last: f64,
    /// The numbers of the last look that saw it, and of the last at which it had changed.
    pub seen_at: u32,
    changed_at: u32,
    /// How often it changed between two looks.
    pub in_play: Share,
    pub when_idle: Share,
    /// How often a change came right after another.
    streaks: Share,
    /// How often it differed between two runs with other input.
    pub steered: Share,
    /// How often it went away between two looks, as a particle does.
    pub vanishings: u32,
    /// How often it was still on its way to rest after all had been let go. A copy of a button never is.
    pub lingerings: u32,
    /// It is there only for a number that has changed.
    motion: Option<Box<Motion>>,
}

#[derive(Default)]
struct Motion {
    rises: Share,
    /// How often it has moved by much of its range at once, as a byte does that wraps.
    leaps: Share,
    least: f64,
    greatest: f64,
    steps: Vec<f64>,
    /// The values that it has kept through a whole idle spell, each with how often.
    rests: Vec<(f64, u32)>,
    /// Each has the number of its look.
    samples: Vec<(u32, f64)>,
    has_fractions: bool,
}

impl Variable {
    pub fn new(path: u64, value: f64) -> Self {
        let (in_play, when_idle, streaks, steered) = Default::default();
        let (first, last) = (value, value);
        Self {
            path,
            first,
            last,
            seen_at: 0,
            changed_at: 0,
            in_play,
            when_idle,
            streaks,
            steered,
            vanishings: 0,
            lingerings: 0,
            motion: None,
        }
    }

    /// Takes its value at the look with the number `now`. The present spell began at `spell_began`.
    #[inline]
    pub fn see(&mut self, value: f64, phase: Phase, now: u32, spell_began: u32) {
        let last = std::mem::replace(&mut self.last, value);
        let was_there = std::mem::replace(&mut self.seen_at, now) + 1 == now;
        if was_there && phase == Phase::Settled {
            self.lingerings += u32::from(value != last);
        }
        if !was_there || matches!(phase, Phase::Arrived | Phase::Settled) {
            self.changed_at = if was_there { self.changed_at } else { now };
            return;
        }
        let changes = if phase == Phase::Playing { &mut self.in_play } else { &mut self.when_idle };
        changes.add(value != last);
        if value != last {
            self.streaks.add(std::mem::replace(&mut self.changed_at, now) + 1 == now);
            let fresh = || Box::new(Motion { least: last, greatest: last, ..Motion::default() });
            self.motion.get_or_insert_with(fresh).note_change(last, value);
        }
        let Some(motion) = &mut self.motion else { return };
        if phase == Phase::Rested && self.changed_at <= spell_began {
            motion.note_rest(value);
        }
        if now.is_multiple_of(LOOKS_PER_SAMPLE) {
            if motion.samples.len() == MAX_SAMPLES {
                motion.samples.drain(..MAX_SAMPLES / 4);
            }
            motion.samples.push((now, value));
        }
    }

    /// Takes a whole study in which it had one value, given how many looks were made in play and when idle.
    pub fn see_constant(&mut self, value: f64, [in_play, when_idle]: [u32; 2]) {
        self.in_play.of += in_play;
        self.when_idle.of += when_idle;
        self.motion.iter_mut().for_each(|motion| motion.note_rest(value));
    }

    pub fn looks(&self) -> u32 {
        self.in_play.of + self.when_idle.of
    }

    /// Whether it changes about as often with no input as with some.
    pub fn runs_by_itself(&self) -> bool {
        self.when_idle.hits >= 2 && self.when_idle.rate() >= 0.5 * self.in_play.rate()
    }

    pub fn comes_and_goes(&self) -> bool {
        self.vanishings >= 2 && self.vanishings as f32 > 0.04 * self.looks() as f32
    }

    /// Whether it changes seldom, and then stays as it is.
    pub fn is_lasting(&self) -> bool {
        let counts_down = self.streaks.hits >= 3 && self.streaks.rate() > 0.4;
        let returns = self.streaks.of >= 6
            && self.rests().len() == 1
            && self.rests()[0].1 >= 8
            && self.goes_both_ways();
        self.in_play.rate().max(self.when_idle.rate()) < 0.05 && !counts_down && !returns
    }

    pub fn rests(&self) -> &[(f64, u32)] {
        self.motion.as_ref().map_or(&[], |motion| &motion.rests)
    }

    /// The value at which it rests most often.
    pub fn usual_rest(&self) -> f64 {
        self.rests().iter().max_by_key(|(_, count)| *count).map_or(self.first, |(value, _)| *value)
    }

    pub fn goes_both_ways(&self) -> bool {
        self.motion.as_ref().is_some_and(|motion| (0.1..0.9).contains(&motion.rises.rate()))
    }

    /// Its usual step and its range, once it has moved often enough to tell.
    fn step_and_range(&self) -> Option<(f64, f64)> {
        let motion = self.motion.as_ref().filter(|_| self.streaks.of >= 8)?;
        let mut steps = motion.steps.clone();
        let middle = steps.len() / 2;
        let step = *steps.select_nth_unstable_by(middle, f64::total_cmp).1;
        let is_measure = motion.greatest.abs().max(motion.least.abs()) <= LARGEST_MEASURE;
        is_measure.then_some((step, motion.greatest - motion.least))
    }

    /// The size of a cell along it, if it moves by steps that are small beside its range.
    pub fn cell_size(&self) -> Option<f64> {
        let (step, range) = self.step_and_range()?;
        let is_whole = self.motion.as_ref().is_some_and(|motion| !motion.has_fractions);
        if step == 1.0 && is_whole && self.streaks.rate() < 0.7 {
            return (range >= 3.0).then_some(1.0);
        }
        // A random number has a range of about three of its steps.
        (range >= 4.5 * step).then(|| (range / 16.0).clamp(1.5 * step, 3.0 * step))
    }

    /// Whether it is a flag or a small count, such as that of the jumps that are left.
    pub fn has_few_values(&self) -> bool {
        self.motion.as_ref().is_some_and(|it| !it.has_fractions && it.greatest - it.least <= 3.0)
    }

    /// A position answers to the input, moves smoothly, and then stays wherever it has got to.
    pub fn merit_as_axis(&self) -> f32 {
        let smoothness =
            self.step_and_range().map_or(0.0, |(step, range)| (range / step).min(16.0)) as f32;
        let stillness = (1.0 - self.when_idle.rate() / self.in_play.rate().max(0.01)).max(0.1);
        let evenness = self.motion.as_ref().map_or(0.0, |it| 1.0 - it.leaps.rate());
        self.streaks.rate().max(0.2)
            * smoothness
            * stillness
            * evenness.powi(4)
            * self.in_play.rate()
            * (self.rests().len().min(9) as f32).sqrt()
    }

    /// Whether two numbers move together so closely that one of them says all.
    pub fn follows(&self, other: &Self) -> bool {
        let Some((own, others)) = self.motion.as_ref().zip(other.motion.as_ref()) else {
            return false;
        };
        let its_value = |now: &u32| others.samples.binary_search_by_key(now, |(now, _)| *now).ok();
        let pairs: Vec<_> = own
            .samples
            .iter()
            .filter_map(|(now, x)| Some((*x, others.samples[its_value(now)?].1)))
            .collect();
        let mean = |term: &dyn Fn(&(f64, f64)) -> f64| {
            pairs.iter().map(term).sum::<f64>() / pairs.len() as f64
        };
        let (x, y) = (mean(&|it| it.0), mean(&|it| it.1));
        let covariance = mean(&|it| (it.0 - x) * (it.1 - y));
        let variances = mean(&|it| (it.0 - x).powi(2)) * mean(&|it| (it.1 - y).powi(2));
        pairs.len() >= 8 && covariance.powi(2) > 0.85 * variances
    }
}

impl Motion {
    fn note_change(&mut self, from: f64, to: f64) {
        let place = self.rises.of as usize % MAX_STEPS;
        self.steps.resize(self.steps.len().max(place + 1), 0.0);
        self.steps[place] = (to - from).abs();
        self.rises.add(to > from);
        (self.least, self.greatest) = (self.least.min(to), self.greatest.max(to));
        self.leaps.add((to - from).abs() > (self.greatest - self.least) / 3.0);
        self.has_fractions |= to.fract() != 0.0;
    }

    fn note_rest(&mut self, value: f64) {
        match self.rests.iter().position(|(it, _)| *it == value) {
            Some(place) => self.rests[place].1 += 1,
            None if self.rests.len() < MAX_RESTS => self.rests.push((value, 1)),
            None => {}
        }
    }
}
