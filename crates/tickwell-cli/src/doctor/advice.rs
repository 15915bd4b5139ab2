//! Puts the doctor's findings in plain words, with what to do about them.

use super::{Display, Findings, Lateness};

/// A median lateness above this, in microseconds, points to a coarse system timer.
const COARSE_US: f64 = 1000.0;
/// A 90th percentile of lateness above this, in microseconds, points to other programs taking the
/// processor.
const BUSY_US: f64 = 500.0;

pub fn describe(findings: &Findings) -> String {
    let Findings { clock, sleep, display, permissions } = findings;
    let late =
        |it: &Lateness| format!("{:.1} µs late, and 9 in 10 within {:.1} µs", it.p50_us, it.p90_us);
    let allowed =
        |refusal: &Option<String>| if refusal.is_none() { "allowed" } else { "not allowed" };
    let display = match display {
        Display::Unavailable { reason } => format!("None: {reason}."),
        Display::Open { measured_hz: Some(hz), .. } => {
            format!("It refreshes at {hz:.3} Hz, as measured, and frames keep in step with it.")
        }
        Display::Open { paced_hz, vblanks, .. } => {
            let why = if *vblanks == 0 { "gives no vblank times" } else { "keeps no steady rate" };
            let rate = paced_hz.map(|hz| format!(" at {hz:.2} Hz")).unwrap_or_default();
            format!("It {why}, so frames are paced by the clock{rate}.")
        }
    };
    let mut remedies = remedies(findings);
    if remedies.is_empty() {
        remedies.push("Nothing. The defaults suit this machine.".into());
    }
    format!(
        "Clock\n  {} moves in steps of {} ns or less, and takes {} ns to read.\n\
         Sleep\n  A plain sleep typically ends {}.\n  Tickwell's wait typically ends {}.\n\
         Display\n  {display}\n\
         Permissions\n  A raised priority is {}. A real-time priority is {}.\n\
         What to set\n  {}",
        clock.name,
        clock.resolution_ns,
        clock.cost_ns,
        late(&sleep.plain),
        late(&sleep.balanced),
        allowed(&permissions.raised_priority_refusal),
        allowed(&permissions.real_time_refusal),
        remedies.join("\n  "),
    )
}

pub fn remedies(findings: &Findings) -> Vec<String> {
    let Findings { clock, sleep, display, permissions } = findings;
    let mut remedies = Vec::new();
    if clock.cost_ns > 500 || clock.resolution_ns > 10_000 {
        remedies.push(
            "The clock is slow or coarse. Let the system use the processor's own counter (on Linux, \
             the clock source tsc)."
                .into(),
        );
    }
    if sleep.plain.p50_us > COARSE_US {
        remedies.push(
            "The system's timer is coarse. Precision::MostExact gives even frames, by spinning; on \
             a battery, use a renderer with vsync."
                .into(),
        );
    } else if sleep.balanced.p90_us > BUSY_US {
        remedies.push(
            "Other programs keep frames waiting. Close them, or raise the game's ThreadPriority."
                .into(),
        );
    }
    if let Display::Open { vblanks: 0, .. } = display {
        remedies
            .push("To keep frames in step with this display, use a renderer with vsync.".into());
    }
    if let Some(refusal) = &permissions.raised_priority_refusal {
        remedies.push(format!("Only if games stutter while the machine is busy: {refusal}."));
    }
    remedies
}

#[cfg(test)]
mod tests {
    use super::super::{ClockFindings, Permissions, Sleeps};
    use super::*;

    fn machine(plain_us: f64, balanced_us: f64) -> Findings {
        let late = |us| Lateness { p50_us: us, p90_us: us, max_us: us };
        Findings {
            clock: ClockFindings { name: "clock", resolution_ns: 20, cost_ns: 20 },
            sleep: Sleeps { plain: late(plain_us), balanced: late(balanced_us) },
            display: Display::Open { paced_hz: Some(60.0), measured_hz: Some(59.94), vblanks: 120 },
            permissions: Permissions { raised_priority_refusal: None, real_time_refusal: None },
        }
    }

    #[test]
    fn each_kind_of_machine_gets_its_own_advice() {
        let good = describe(&machine(100.0, 1.0));
        assert!(good.contains("59.940 Hz") && good.contains("Nothing."), "{good}");
        assert!(describe(&machine(7800.0, 7800.0)).contains("MostExact"));
        assert!(describe(&machine(100.0, 3000.0)).contains("Other programs"));
    }
}
