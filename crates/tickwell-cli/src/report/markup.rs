//! Texts and times as they appear in the page.

use std::fmt::{self, Display, Write};
use std::time::Duration;

/// Text from the trace, which is escaped so that it cannot become markup.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Control characters are spelled out, because a browser would not show them.
        html_escape::encode_quoted_attribute(self.0).chars().try_for_each(|it| match it {
            _ if it.is_control() => write!(f, "{}", it.escape_default()),
            _ => f.write_char(it),
        })
    }
}

/// A time in the unit that suits it.
pub struct Time(pub Duration);

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_secs_f64() {
            0.0 => f.write_str("0"),
            seconds @ ..1e-5 => write!(f, "{:.1} µs", seconds * 1e6),
            seconds @ ..1e-3 => write!(f, "{:.0} µs", seconds * 1e6),
            seconds @ ..0.1 => write!(f, "{:.1} ms", seconds * 1e3),
            seconds @ ..1.0 => write!(f, "{:.0} ms", seconds * 1e3),
            seconds => write!(f, "{seconds:.2} s"),
        }
    }
}

/// `part` as a percentage of `whole`, up to 100.
pub fn percent(part: Duration, whole: Duration) -> f64 {
    (100.0 * part.div_duration_f64(whole.max(Duration::from_nanos(1)))).min(100.0)
}
