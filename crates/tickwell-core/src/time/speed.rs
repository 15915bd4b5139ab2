//! How fast game time runs against real time, as an exact fraction.

use core::fmt;

use super::rate::gcd;

/// Game seconds per real second: from 0 to a million, never negative or NaN.
///
/// ```
/// use tickwell_core::Speed;
///
/// assert_eq!(Speed::new(0.25), Speed::ratio(1, 4));
/// assert_eq!(Speed::new(0.25), Ok(Speed::percent(25)));
/// assert!(Speed::new(f64::NAN).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "(u32, u32)", into = "(u32, u32)")]
pub struct Speed {
    game: u32,
    real: u32,
}

impl Speed {
    /// Game time follows real time.
    pub const NORMAL: Self = Self { game: 1, real: 1 };
    /// Game time stands still. Unlike a pause, this keeps frames coming at the usual rate.
    pub const ZERO: Self = Self { game: 0, real: 1 };

    const MAX_FACTOR: u32 = 1_000_000;

    /// A share of the normal speed: 25 is slow motion, and 400 is fast forward.
    pub const fn percent(percent: u16) -> Self {
        let common = gcd(percent as u64, 100) as u32;
        Self { game: percent as u32 / common, real: 100 / common }
    }

    /// A speed from a factor, to six decimal places (three, above 4,000).
    pub fn new(factor: f64) -> Result<Self, InvalidSpeed> {
        if !(0.0..=f64::from(Self::MAX_FACTOR)).contains(&factor) {
            return Err(InvalidSpeed(()));
        }
        let real = if factor <= 4000.0 { 1_000_000 } else { 1000 };
        Self::ratio((factor * f64::from(real) + 0.5) as u32, real)
    }

    /// `game` seconds of game time in every `real` seconds of real time.
    pub const fn ratio(game: u32, real: u32) -> Result<Self, InvalidSpeed> {
        if real == 0 || game as u64 > real as u64 * Self::MAX_FACTOR as u64 {
            return Err(InvalidSpeed(()));
        }
        let common = gcd(game as u64, real as u64) as u32;
        Ok(Self { game: game / common, real: real / common })
    }

    /// Game seconds per real second.
    pub fn factor(self) -> f64 {
        f64::from(self.game) / f64::from(self.real)
    }

    /// The product of two speeds, capped at the maximum. It is exact unless that needs more than 32
    /// bits.
    pub(crate) fn times(self, other: Self) -> Self {
        let game = u64::from(self.game) * u64::from(other.game);
        let real = u64::from(self.real) * u64::from(other.real);
        let common = gcd(game, real);
        let [game, real] = [game / common, real / common];
        let excess = 32_u32.saturating_sub(game.max(real).leading_zeros());
        // Rounding must not stop a slow game altogether.
        let game = (game >> excess).max(game.min(1));
        let fastest = Self { game: Self::MAX_FACTOR, real: 1 };
        Self::ratio(game as u32, (real >> excess) as u32).unwrap_or(fastest)
    }

    /// Real nanoseconds as game nanoseconds, and the remainder to carry into the next call.
    #[inline]
    pub(crate) fn scale(self, real: u64, carry: u32) -> (u64, u32) {
        if self == Self::NORMAL {
            return (real, 0);
        }
        let product = u128::from(real) * u128::from(self.game) + u128::from(carry);
        let divisor = u128::from(self.real);
        (u64::try_from(product / divisor).unwrap_or(u64::MAX), (product % divisor) as u32)
    }

    /// The real nanoseconds after which at least `game` nanoseconds have passed, if they ever do.
    pub(crate) fn real_time_for(self, game: u64) -> Option<u64> {
        let product = u128::from(game) * u128::from(self.real);
        (self.game != 0).then(|| u64::try_from(product.div_ceil(self.game.into())).ok())?
    }

    /// Undoes [`scale`](Self::scale): the whole real nanoseconds within `game` ones and a `carry`.
    pub(crate) fn unscale(self, game: u64, carry: u32) -> u64 {
        let product = u128::from(game) * u128::from(self.real) + u128::from(carry);
        u64::try_from(product / u128::from(self.game.max(1))).unwrap_or(u64::MAX)
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::NORMAL
    }
}

impl From<Speed> for (u32, u32) {
    /// Game seconds and real seconds, in lowest terms.
    fn from(speed: Speed) -> Self {
        (speed.game, speed.real)
    }
}

impl TryFrom<(u32, u32)> for Speed {
    type Error = InvalidSpeed;
    fn try_from((game, real): (u32, u32)) -> Result<Self, InvalidSpeed> {
        Self::ratio(game, real)
    }
}

/// A speed was negative, above a million, or not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidSpeed(());

impl fmt::Display for InvalidSpeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a speed is a number from 0 to 1,000,000")
    }
}

impl core::error::Error for InvalidSpeed {}
