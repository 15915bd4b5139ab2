//! How often something happens, as an exact fraction.

use core::cmp::Ordering;
use core::fmt;
use core::num::NonZeroU32;
use core::str::FromStr;
use core::time::Duration;

pub(super) const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// A frequency, held as an exact fraction of events a second. It is never zero.
///
/// One second at 60 Hz is exactly 60 periods, although no whole number of nanoseconds is a
/// sixtieth of a second. Rates go up to 1 GHz.
///
/// ```
/// use tickwell_core::Rate;
///
/// let ntsc = Rate::new(60_000, 1001)?;
/// assert_eq!(ntsc.span_of(60_000).as_secs(), 1001);
/// assert_eq!("60000/1001".parse(), Ok(ntsc));
/// assert_eq!("59.94".parse(), Rate::new(5994, 100));
/// # Ok::<(), tickwell_core::InvalidRate>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "(u32, u32)", into = "(u32, u32)")]
pub struct Rate {
    count: u32,
    seconds: u32,
}

impl Rate {
    /// A whole number of events a second.
    ///
    /// # Panics
    /// If `count` is 0 or above a billion. For a number that is not a literal, use [`Rate::new`].
    pub const fn hz(count: u32) -> Self {
        match Self::new(count, 1) {
            Ok(rate) => rate,
            Err(_) => panic!("a rate must lie between 1 Hz and 1 GHz"),
        }
    }

    /// `count` events in every `seconds` seconds.
    pub const fn new(count: u32, seconds: u32) -> Result<Self, InvalidRate> {
        Self::reduced(count as u64, seconds as u64)
    }

    const fn reduced(count: u64, seconds: u64) -> Result<Self, InvalidRate> {
        if count == 0 || seconds == 0 {
            return Err(InvalidRate(()));
        }
        let common = gcd(count, seconds);
        let count = count / common;
        let seconds = seconds / common;
        let fits = count <= u32::MAX as u64 && seconds <= u32::MAX as u64;
        if !fits || count > seconds * NANOS_PER_SECOND {
            return Err(InvalidRate(()));
        }
        Ok(Self { count: count as u32, seconds: seconds as u32 })
    }

    /// One period, rounded down to a nanosecond. [`Rate::span_of`] adds up many without the error.
    pub const fn period(self) -> Duration {
        Duration::from_nanos(self.seconds as u64 * NANOS_PER_SECOND / self.count as u64)
    }

    /// The length of `periods` periods, rounded down to a nanosecond.
    pub fn span_of(self, periods: u64) -> Duration {
        let whole = u128::from(periods) * u128::from(u64::from(self.seconds) * NANOS_PER_SECOND);
        Duration::from_nanos(u64::try_from(whole / u128::from(self.count)).unwrap_or(u64::MAX))
    }

    /// Events a second.
    pub const fn as_hz(self) -> f64 {
        self.count as f64 / self.seconds as f64
    }

    /// The rate of every `divisor`th event: 90 Hz divided by 2 is 45 Hz.
    pub(crate) fn divided_by(self, divisor: NonZeroU32) -> Self {
        if divisor == NonZeroU32::MIN {
            return self;
        }
        let seconds = u64::from(self.seconds) * u64::from(divisor.get());
        Self::reduced(self.count.into(), seconds).unwrap_or_else(|_| {
            // The exact fraction needs more than 32 bits, so give up the last digits.
            Self { count: (self.count / divisor).max(1), seconds: self.seconds }
        })
    }

    /// The rate whose period is nearest to `nanos`, which is kept within 1 ns and 4 s.
    pub(crate) fn of_period(nanos: f64) -> Self {
        let nanos = ((nanos + 0.5) as u32).max(1);
        Self::new(NANOS_PER_SECOND as u32, nanos).unwrap_or(Self { count: 1, seconds: 1 })
    }

    /// Whether this is `other` times a whole number.
    pub(crate) fn is_multiple_of(self, other: Self) -> bool {
        let (ours, theirs) = self.cross_multiply(other);
        ours.is_multiple_of(theirs)
    }

    fn cross_multiply(self, other: Self) -> (u64, u64) {
        let product = |a: u32, b: u32| u64::from(a) * u64::from(b);
        (product(self.count, other.seconds), product(other.count, self.seconds))
    }
}

pub(crate) const fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl Ord for Rate {
    fn cmp(&self, other: &Self) -> Ordering {
        let (ours, theirs) = self.cross_multiply(*other);
        ours.cmp(&theirs)
    }
}

impl PartialOrd for Rate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Rate> for (u32, u32) {
    /// The count and the seconds, in lowest terms.
    fn from(rate: Rate) -> Self {
        (rate.count, rate.seconds)
    }
}

impl TryFrom<(u32, u32)> for Rate {
    type Error = InvalidRate;
    fn try_from((count, seconds): (u32, u32)) -> Result<Self, InvalidRate> {
        Self::new(count, seconds)
    }
}

impl FromStr for Rate {
    type Err = InvalidRate;

    /// Reads `60`, `59.94` or `60000/1001`, with or without `Hz`. Decimals past the sixth are cut.
    fn from_str(text: &str) -> Result<Self, InvalidRate> {
        let text = text.trim();
        let unit = ["Hz", "hz", "HZ"].into_iter().find_map(|unit| text.strip_suffix(unit));
        let text = unit.unwrap_or(text).trim();
        let number = |text: &str| text.parse::<u32>().map(u64::from).map_err(|_| InvalidRate(()));
        if let Some((count, seconds)) = text.split_once('/') {
            return Self::reduced(number(count.trim())?, number(seconds.trim())?);
        }
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let mut count = if whole.is_empty() { 0 } else { number(whole)? };
        let mut seconds = 1;
        for (index, digit) in decimals.chars().enumerate() {
            let digit = digit.to_digit(10).ok_or(InvalidRate(()))?;
            if index < 6 {
                count = count * 10 + u64::from(digit);
                seconds *= 10;
            }
        }
        Self::reduced(count, seconds)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            1 => write!(f, "{} Hz", self.count),
            _ => write!(f, "{:.2} Hz", self.as_hz()),
        }
    }
}

impl fmt::Debug for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{} Hz", self.count, self.seconds)
    }
}

/// A rate was zero, above 1 GHz, or not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidRate(());

impl fmt::Display for InvalidRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a rate is a number above 0 and up to 1 GHz, such as 60, 59.94 or 60000/1001")
    }
}

impl core::error::Error for InvalidRate {}
