//! The figures as a small table.

use std::fmt::{self, Write};

use tickwell_core::NetworkReport;

use super::{Figures, Percentiles, TaskFigures};

impl Figures {
    /// The line above the summary.
    pub(crate) fn heading() -> impl fmt::Display {
        display_with(|f| write!(f, "ms   {:>9}{:>9}{:>9}{:>9}", "p50", "p95", "p99", "max"))
    }

    /// Writes a line each for the gaps, the costs, the delay of presses, and the ticks.
    pub(crate) fn write_summary(&self, out: &mut impl fmt::Write) -> fmt::Result {
        for (name, times) in
            [("gap", Some(self.gaps)), ("work", Some(self.costs)), ("press", self.press_to_present)]
        {
            write!(out, "{name:5}")?;
            match times {
                Some(Percentiles { p50, p95, p99, max }) => [p50, p95, p99, max]
                    .iter()
                    .try_for_each(|time| write!(out, "{:9.1}", time.as_secs_f64() * 1e3))?,
                None => write!(out, "{0:>9}{0:>9}{0:>9}{0:>9}", "-")?,
            }
            writeln!(out)?;
        }
        let ticks = self.ticks_per_frame;
        let most = self.most_ticks;
        let dropped = self.dropped;
        write!(out, "ticks {ticks:.2}, most {most}   dropped {:.2} s", dropped.as_secs_f64())?;
        if let Some(network) = self.network {
            let NetworkReport { ping, ahead, input_delay, rollbacks, waits, .. } = network;
            let (ping, longest) = (ping.as_millis(), network.longest_rollback);
            write!(out, "\nping {ping} ms   ahead {ahead:+.1}   delay {input_delay}")?;
            write!(out, "\nrollbacks {rollbacks}, most {longest}   waits {waits}")?;
        }
        if self.is_look_ahead_too_costly {
            write!(out, "\nlook-ahead is off: it made frames late")?;
        }
        Ok(())
    }

    /// How many lines the heading and the summary take.
    pub(crate) fn summary_lines(&self) -> u8 {
        5 + 2 * u8::from(self.network.is_some()) + u8::from(self.is_look_ahead_too_costly)
    }

    /// At most six: the costliest, and those that are being shed.
    pub(crate) fn notable_tasks(&self) -> impl Iterator<Item = &TaskFigures> {
        self.task_history.notable()
    }
}

impl TaskFigures {
    /// The name, cut or padded to a column's width, with control characters replaced.
    pub(crate) fn label(&self) -> impl fmt::Display {
        let plain = self.name.chars().map(|it| if it.is_control() { '?' } else { it });
        let padded = plain.chain(std::iter::repeat(' ')).take(18);
        display_with(move |f| padded.clone().try_for_each(|it| f.write_char(it)))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", Self::heading())?;
        self.write_summary(f)?;
        write!(f, "\n{:18}{:>8}{:>7}{:>8}", "task", "ms", "skips", "in all")?;
        for task @ TaskFigures { cost, skips, total_skips, .. } in self.notable_tasks() {
            let millis = cost.as_secs_f64() * 1e3;
            write!(f, "\n{}{millis:8.2}{skips:7}{total_skips:8}", task.label())?;
        }
        Ok(())
    }
}

/// Text that is made as it is shown, with no allocation. `fmt::from_fn` is too new for our oldest Rust.
pub(crate) fn display_with(
    write: impl Fn(&mut fmt::Formatter) -> fmt::Result,
) -> impl fmt::Display {
    struct Written<F>(F);

    impl<F: Fn(&mut fmt::Formatter) -> fmt::Result> fmt::Display for Written<F> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0(f)
        }
    }

    Written(write)
}
