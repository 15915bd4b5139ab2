//! Plots frame times. A long run is thinned by keeping the worst frames, so no spike is lost.

use std::fmt;
use std::time::Duration;

use super::frame::Frame;
use super::markup::{Time, percent};

/// When there are this many columns, neighbours are joined.
const MAX_COLUMNS: usize = 800;
/// The scale ends at this many budgets, so that one long stall does not flatten the rest.
const MAX_BUDGETS: u32 = 8;

/// The worst of several consecutive frames.
#[derive(Clone, Copy)]
struct Column {
    number: u64,
    time: Duration,
    cost: Duration,
    budget: Option<Duration>,
    is_late: bool,
}

impl Column {
    fn worse(self, other: Self) -> Self {
        if (other.is_late, other.time) > (self.is_late, self.time) { other } else { self }
    }
}

#[derive(Default)]
pub struct Plot {
    columns: Vec<Column>,
    /// A column stands for two to the power of this many frames.
    halvings: u32,
    frames: u64,
}

impl Plot {
    pub fn add(&mut self, frame: &Frame) {
        if self.frames >> self.halvings == MAX_COLUMNS as u64 {
            self.columns = self.columns.chunks(2).map(|pair| pair[0].worse(pair[1])).collect();
            self.halvings += 1;
        }
        let Frame { time, cost, ref args, .. } = *frame;
        let new = Column {
            number: args.number,
            time,
            cost,
            budget: args.budget,
            is_late: frame.is_late(),
        };
        match self.columns.get_mut((self.frames >> self.halvings) as usize) {
            Some(column) => *column = column.worse(new),
            None => self.columns.push(new),
        }
        self.frames += 1;
    }

    /// The top of the scale, whose quarters are round numbers.
    fn top(&self) -> Duration {
        let longest = self.columns.iter().map(|it| it.time).max().unwrap_or_default();
        let budget = self.columns.iter().filter_map(|it| it.budget).max();
        let needed = budget.map_or(longest, |it| longest.clamp(it + it / 4, it * MAX_BUDGETS));
        let steps = (0..12).flat_map(|power| [1, 2, 3, 5].map(|it| it * 10_u64.pow(power)));
        steps.map(|it| Duration::from_micros(4 * it)).find(|it| *it >= needed).unwrap_or(needed)
    }
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let top = self.top();
        let width = self.columns.len();
        f.write_str("<div class=plot>")?;
        for quarter in 0..=4 {
            let height = quarter * 25;
            let label = Time(top * quarter / 4);
            write!(f, "<div class=rule style='bottom:{height}%'><span>{label}</span></div>")?;
        }
        write!(f, "<svg viewBox='0 0 {width} 100' preserveAspectRatio=none role=img ")?;
        f.write_str("aria-label='Frame times against the budget'>")?;
        let mut line = String::new();
        for (x, &Column { number, time, cost, budget, is_late }) in self.columns.iter().enumerate()
        {
            let class = if is_late { "late" } else { "timely" };
            let times = format_args!("{}, work {}", Time(time), Time(cost));
            write!(f, "<g class={class}><title>Frame {number}: {times}</title>")?;
            for height in [time, cost].map(|it| percent(it, top)) {
                write!(f, "<path d='M{x} 100v-{height:.2}h1V100z'/>")?;
            }
            f.write_str("</g>\n")?;
            line.extend(budget.map(|it| format!("M{x} {:.2}h1", 100.0 - percent(it, top))));
        }
        write!(f, "<path class=budget d='{line}'/></svg></div>")?;
        write!(f, "<div class=axis><span>frame 1</span><span>frame {}</span></div>", self.frames)?;
        f.write_str(
            "<p class=key><i class=timely></i>frame time <i class=work></i>of which work ",
        )?;
        f.write_str("<i class=late></i>late <i class=line></i>budget</p>")?;
        if self.halvings > 0 {
            let each = 1_u64 << self.halvings;
            write!(f, "<p class=note>Each bar is the worst of {each} frames.</p>")?;
        }
        if self.columns.iter().any(|it| it.time > top) {
            f.write_str("<p class=note>Bars that reach the top are longer than the scale.</p>")?;
        }
        Ok(())
    }
}
