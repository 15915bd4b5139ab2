//! Accumulates input for code that reads it less often than every tick.

use core::time::Duration;

use super::Input;

/// Collects the input of many ticks, for a consumer that acts only now and then.
///
/// It keeps 4,096 events between two looks. Past that, only releases and other changes of state are
/// still listed, up to as many again; what is held, and the sums, stay right.
///
/// ```
/// # use tickwell_core::*;
/// # struct Ship { helm: Backlog, x: f32 }
/// # impl Game for Ship {
/// fn tick(&mut self, tick: &mut Tick<Self>) {
///     self.helm.add(tick.input());
///     if tick.number() % 12 == 0 {
///         self.x += self.helm.look().axis(Key::ArrowLeft, Key::ArrowRight);
///     }
/// }
/// # }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Backlog {
    input: Input,
    looked: bool,
    overflows: u64,
}

impl Backlog {
    /// Adds one tick's or frame's input.
    pub fn add(&mut self, input: &Input) {
        self.clear_if_looked_at();
        self.overflows += self.input.append(input, 4096);
    }

    /// All that happened since the last look, as if it had been one long tick.
    pub fn look(&mut self) -> &Input {
        self.clear_if_looked_at();
        self.looked = true;
        &self.input
    }

    /// How many events were not listed, because too many had been collected.
    pub fn overflows(&self) -> u64 {
        self.overflows
    }

    fn clear_if_looked_at(&mut self) {
        if core::mem::take(&mut self.looked) {
            self.input.begin(Duration::ZERO);
        }
    }
}
