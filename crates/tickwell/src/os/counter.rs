//! Turns a reading of one of the system's counters into nanoseconds.

/// Returns `None` for a reading that is too large to be a time, which DWM has been seen to give.
pub fn counter_nanos(count: u64, per_second: u64) -> Option<u64> {
    let seconds = count.checked_div(per_second)?;
    let fraction = (count % per_second).checked_mul(1_000_000_000)? / per_second;
    seconds.checked_mul(1_000_000_000)?.checked_add(fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_that_cannot_be_a_time_is_refused_without_a_panic() {
        assert_eq!(counter_nanos(864_000_000_001, 10_000_000), Some(86_400_000_000_100));
        assert_eq!(counter_nanos(i64::MAX as u64 + 1, 10_000_000), None);
        assert_eq!(counter_nanos(1, 0), None);
    }
}
