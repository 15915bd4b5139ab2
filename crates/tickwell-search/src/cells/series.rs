//! The values that the numbers have had in a study, and what those say of each.

use super::values::FLOAT;

/// The first run has no input. The next go to and fro with two controls, once each way round, and the rest
/// are played at random. Each is then left to come to rest.
pub(super) const RUNS: usize = 10;
pub(super) const PAIRS: usize = 2;
/// Whether the first control of a pair is down, or the second, in each interval of play.
pub(super) const TO_AND_FRO: [bool; LOOKS_IN_PLAY] =
    [true, true, true, false, false, false, false, false, true, true];
pub(super) const LOOKS: usize = 16;
pub(super) const LOOKS_IN_PLAY: usize = 10;
/// Beyond this a number is a hash or a seed, and no measure of anything.
const LARGEST_MEASURE: f64 = 1e9;
/// A position does not get further than this many of its usual steps.
const MOST_STEPS_IN_A_STUDY: f64 = 24.0;
/// Bytes that are no float may look like one that hardly moves.
const LEAST_STEP_OF_A_FLOAT: f64 = 0.01;

pub(crate) struct Study {
    /// The numbers that have changed, in the order of the state.
    pub(super) series: Vec<Series>,
    /// With how many pairs of controls it went to and fro, and whether those are known to point opposite ways.
    pub(super) pairs: usize,
    pub(super) has_opposites: bool,
    /// All the numbers of its last look.
    pub(super) last: Vec<(u64, f64)>,
}

impl Study {
    /// The value of a number that has no series.
    pub(super) fn constant(&self, path: u64) -> Option<f64> {
        self.last.iter().find(|it| it.0 == path).map(|it| it.1)
    }
}

pub(super) struct Series {
    pub path: u64,
    /// Its place among the numbers of the state.
    pub order: usize,
    pub is_float_in_bytes: bool,
    pub values: Box<[[f64; LOOKS]; RUNS]>,
    /// At how many looks the state did not have it.
    pub absences: u32,
}

fn share(tests: impl Iterator<Item = bool>) -> f64 {
    let (hits, count) = tests.fold((0, 0), |(hits, count), it| (hits + u32::from(it), count + 1));
    f64::from(hits) / f64::from(count.max(1))
}

fn squared_correlation(xs: &[f64], ys: &[f64]) -> f64 {
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        xs.iter().zip(ys).map(|(x, y)| term(*x, *y)).sum::<f64>() / xs.len() as f64
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
    let variances = mean(&|x, _| (x - mean_x).powi(2)) * mean(&|_, y| (y - mean_y).powi(2));
    covariance.powi(2) / variances.max(f64::MIN_POSITIVE)
}

fn steps_in(values: &[f64]) -> impl Iterator<Item = f64> {
    values.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| *step != 0.0)
}

impl Series {
    pub fn new(path: u64, order: usize, value: f64) -> Self {
        let values = Box::new([[value; LOOKS]; RUNS]);
        Self { path, order, is_float_in_bytes: false, values, absences: 0 }
    }

    fn idle(&self) -> &[f64; LOOKS] {
        &self.values[0]
    }

    fn played(&self) -> impl Iterator<Item = &[f64; LOOKS]> {
        self.values[1..].iter()
    }

    fn all(&self) -> &[f64] {
        self.values.as_flattened()
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        self.played().flat_map(|run| steps_in(run))
    }

    /// How far it usually moves between two looks, if it moves. A walk says that best, unless it only twitches then.
    pub fn usual_step(&self) -> f64 {
        let usual = |steps: &mut dyn Iterator<Item = f64>| {
            let mut steps: Vec<f64> = steps.map(f64::abs).collect();
            steps.sort_unstable_by(f64::total_cmp);
            steps.get(steps.len() * 2 / 3).copied().unwrap_or(0.0)
        };
        let walks = self.values[1..=2 * PAIRS].iter();
        let walk = usual(&mut walks.flat_map(|run| steps_in(&run[..=LOOKS_IN_PLAY])));
        if walk * MOST_STEPS_IN_A_STUDY > self.range() {
            walk
        } else {
            usual(&mut self.steps()).max(self.range() / MOST_STEPS_IN_A_STUDY)
        }
    }

    pub fn is_whole(&self) -> bool {
        self.all().iter().all(|value| value.fract() == 0.0)
    }

    pub fn range(&self) -> f64 {
        let bound =
            |pick: fn(f64, f64) -> f64| self.all().iter().copied().reduce(pick).unwrap_or(0.0);
        bound(f64::max) - bound(f64::min)
    }

    pub fn is_steered(&self) -> bool {
        self.played().any(|run| run != self.idle())
    }

    pub fn goes_both_ways(&self) -> bool {
        (0.1..0.9).contains(&share(self.steps().map(|step| step > 0.0)))
    }

    pub fn runs_by_itself(&self) -> bool {
        steps_in(self.idle()).count() >= 3
    }

    /// Whether it only goes up, by a little, and by more with some input than with other.
    pub fn is_tally(&self) -> bool {
        self.is_steered() && self.is_whole() && self.steps().all(|step| (1.0..=4.0).contains(&step))
    }

    /// Whether it has gone to and fro in most runs.
    pub fn is_restless(&self) -> bool {
        let turns = |run: &[f64; LOOKS]| {
            steps_in(run).any(|step| step > 0.0) && steps_in(run).any(|step| step < 0.0)
        };
        share(self.played().map(turns)) >= 0.5
    }

    /// The share of the runs at whose end it stood still.
    pub fn stillness(&self) -> f64 {
        share(self.played().map(|run| run[LOOKS - 1] == run[LOOKS - 2]))
    }

    /// At how many different values the runs have ended.
    pub fn ends(&self) -> usize {
        let is_first = |run: &usize| {
            self.values[..*run].iter().all(|it| it[LOOKS - 1] != self.values[*run][LOOKS - 1])
        };
        (0..RUNS).filter(is_first).count()
    }

    /// How well it goes one way with one control and the other way with another, from 0 to 1.
    pub fn response(&self, pairs: usize) -> f64 {
        let to_and_fro = TO_AND_FRO.map(|is_first| f64::from(u8::from(is_first)));
        let pushes = [to_and_fro, to_and_fro.map(|it| 1.0 - it)];
        let of_pair = |runs: &[[f64; LOOKS]]| {
            let steps = runs.iter().flat_map(|run| run[..=LOOKS_IN_PLAY].windows(2));
            let signs: Vec<f64> =
                steps.map(|it| f64::from(it[1].total_cmp(&it[0]) as i8)).collect();
            // Hair or a camera may answer to a look up and down, but only by a little.
            let way: f64 =
                runs.iter().flat_map(|run| steps_in(&run[..=LOOKS_IN_PLAY])).map(f64::abs).sum();
            squared_correlation(&signs, pushes.as_flattened()) * (way / self.range()).min(1.0)
        };
        self.values[1..].chunks(2).take(pairs).map(of_pair).fold(0.0, f64::max)
    }

    /// A position answers to the input at once, moves evenly, and then stays wherever it has got to.
    pub fn merit_as_axis(&self) -> f64 {
        let moving = share(
            self.played().flat_map(|run| run[..=LOOKS_IN_PLAY].windows(2)).map(|it| it[0] != it[1]),
        );
        if moving < 0.05
            || !self.is_steered()
            || self.all().iter().any(|it| it.abs() > LARGEST_MEASURE)
        {
            return 0.0;
        }
        let step = self.usual_step();
        if self.is_float_in_bytes && step < LEAST_STEP_OF_A_FLOAT {
            return 0.0;
        }
        let pairs = self.played().flat_map(|run| steps_in(run).zip(steps_in(run).skip(1)));
        let straightness = share(pairs.map(|(one, next)| one * next > 0.0)).max(0.2);
        let range = self.range();
        let evenness =
            share(self.steps().map(|it| it.abs() < range / 2.0 || it.abs() <= 1.5 * step));
        let promptness = share(self.played().map(|run| run[..4] != self.idle()[..4]));
        let presence = 1.0 - f64::from(self.absences) / (RUNS * LOOKS) as f64;
        (range / step).min(6.0)
            * (self.ends() as f64).sqrt()
            * moving.sqrt()
            * straightness.powi(2)
            * evenness.powi(6)
            * presence.powi(3)
            * promptness
            * (0.2 + self.stillness())
            * if self.goes_both_ways() { 1.0 } else { 0.2 }
            * if steps_in(self.idle()).count() >= LOOKS - 3 { 0.1 } else { 1.0 }
            * if self.is_float_in_bytes { 1.5 } else { 1.0 }
    }

    /// Whether two numbers move together so closely that one of them says all.
    pub fn follows(&self, other: &Self) -> bool {
        squared_correlation(self.all(), other.all()) > 0.8
    }

    /// Whether it lies next to the other in the state, as y does to x.
    pub fn is_beside(&self, other: &Self) -> bool {
        let distance = self.order.abs_diff(other.order);
        let are_in_one_list = self.path.abs_diff(other.path) == distance as u64;
        match (self.is_float_in_bytes, other.is_float_in_bytes) {
            (true, true) => distance == 4,
            (false, false) => distance == 1 || (are_in_one_list && [2, 4, 8].contains(&distance)),
            _ => false,
        }
    }

    /// The path of its first byte.
    pub fn address(&self) -> u64 {
        if self.is_float_in_bytes { self.path ^ FLOAT } else { self.path }
    }

    /// The value that it has in the first half second of nearly all runs, if there is one.
    pub fn steady_beginning(&self) -> Option<f64> {
        let first = self.values[0][0];
        (share(self.values.iter().map(|run| run[..5] == [first; 5])) >= 0.8).then_some(first)
    }

    /// How many numbers lie between them. Of raw memory, the state lists only the parts that are in use.
    pub fn distance_to(&self, other: &Self) -> usize {
        let in_bytes = u32::try_from(self.address().abs_diff(other.address()));
        in_bytes.map_or(self.order.abs_diff(other.order), |it| it as usize)
    }

    /// Whether it is one of the bytes of that float.
    pub fn is_part_of(&self, float: &Self) -> bool {
        float.is_float_in_bytes
            && !self.is_float_in_bytes
            && (float.order..float.order + 4).contains(&self.order)
    }

    /// The value that it comes back to when the player lets go, if it is a detail. A copy of a
    /// button is none, since it is back at once.
    pub fn rest_as_detail(&self) -> Option<f64> {
        let ends_at = |rest: f64| share(self.played().map(|run| run[LOOKS - 1] == rest));
        let rest = self.values.iter().map(|run| run[LOOKS - 1]).find(|it| ends_at(*it) >= 0.5)?;
        let lingers = self.played().any(|run| run[LOOKS_IN_PLAY + 1] != rest);
        let is_common = share(self.played().map(|run| steps_in(run).count() > 0)) >= 0.25;
        (lingers && is_common && self.is_steered() && self.stillness() > 0.6).then_some(rest)
    }

    /// Whether it comes back to a value by itself, as a rule, once the player has let go.
    pub fn comes_back(&self, rest: f64) -> bool {
        let away = self.played().filter(|run| run[LOOKS_IN_PLAY] != rest);
        share(away.map(|run| run[LOOKS_IN_PLAY..].contains(&rest))) >= 0.5
    }

    /// Whether it is a flag or a small count, such as that of the jumps that are left.
    pub fn has_few_values(&self) -> bool {
        self.is_whole() && self.range() <= 3.0
    }
}
