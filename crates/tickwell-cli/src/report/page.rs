//! Lays a run out as one HTML page, with no script and nothing to fetch.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::frame::{Cause, Frame, TaskUsage};
use super::markup::{Escaped, Time, percent};
use super::run::{Run, Task};
use super::trace::Category;

/// The start of every page. It identifies an existing file as a report, which may be overwritten.
pub const SIGNATURE: &str = "<!doctype html>\n<html lang=en><meta name=generator content=Tickwell>";
const HEAD: &str = concat!(
    "<meta charset=utf-8>\n",
    "<meta name=viewport content='width=device-width,initial-scale=1'>\n",
    "<meta http-equiv=Content-Security-Policy ",
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<style>\n",
    include_str!("page.css"),
    "</style>\n",
);

pub struct Page<'a>(pub &'a Run);

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let game = Escaped(&self.0.game);
        writeln!(f, "{SIGNATURE}{HEAD}<title>{game}: frame report</title><main>")?;
        writeln!(f, "<p class=note>Tickwell frame report</p><h1>{game}</h1>")?;
        self.summary(f)?;
        writeln!(f, "<h2>Frame times</h2><section>{}</section>", self.0.plot)?;
        f.write_str(
            "<p class=note>A frame's time runs until the next one starts, leaving out rests. It is \
             late if its work overran the budget, or its time was over by more than a quarter.</p>",
        )?;
        self.percentiles(f)?;
        self.tasks(f)?;
        f.write_str("<h2>The worst frames</h2>")?;
        if self.0.worst.is_empty() {
            return f.write_str("<p>No frame was late.</p></main></html>\n");
        }
        f.write_str(
            "<p class=key><i class=tick></i>tick <i class=hook></i>frame hook and drawing \
             <i class=task></i>task <i class=slice></i>slice <i class=wait></i>waiting \
             <i class=line></i>budget</p>",
        )?;
        self.0.worst.iter().try_for_each(|frame| self.frame(f, frame))?;
        f.write_str(
            "<p class=note>Times are real times. Work also looks slow if the system took the \
             processor away in the middle of it.</p></main></html>\n",
        )
    }
}

impl Page<'_> {
    fn summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let run = self.0;
        if run.is_cut_short {
            f.write_str("<p class=warning>This trace is cut short. The run's end is missing.</p>")?;
        }
        let late = run.late;
        let frames = run.times.count();
        write!(f, "<p class=lead>Late frames: <b>{late} of {frames}</b>. ")?;
        let most = run.tasks.iter().max_by_key(|task| task.late);
        match most.filter(|task| task.late >= run.late_waits) {
            _ if late == 0 => {}
            Some(Task { name, late, .. }) => {
                write!(f, "The commonest cause is <code>{}</code>, with {late}.", Escaped(name))?
            }
            None => write!(f, "The cause of {} lay outside the game's work.", run.late_waits)?,
        }
        f.write_str("</p><dl>")?;
        for (name, value) in [
            ("length", Time(run.length).to_string()),
            ("median frame", Time(run.times.percentile(50.0)).to_string()),
            ("longest frame", Time(run.times.percentile(100.0)).to_string()),
            ("ticks", run.ticks.to_string()),
            ("time dropped", Time(run.dropped).to_string()),
            ("input events", run.events.to_string()),
        ] {
            write!(f, "<div><dt>{name}<dd>{value}</div>")?;
        }
        f.write_str("</dl>\n")
    }

    fn percentiles(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Run { times, costs, lateness, press_delays, .. } = self.0;
        f.write_str("<h2>Percentiles</h2><section><table>")?;
        f.write_str("<tr><th><th>50%<th>90%<th>99%<th>99.9%<th>worst")?;
        let rows = [
            ("frame time", times),
            ("work", costs),
            ("start, off plan by", lateness),
            ("press to present", press_delays),
        ];
        for (name, times) in rows.into_iter().filter(|(_, times)| times.count() > 0) {
            write!(f, "<tr><td>{name}")?;
            for share in [50.0, 90.0, 99.0, 99.9, 100.0] {
                write!(f, "<td>{}", Time(times.percentile(share)))?;
            }
        }
        f.write_str("</table></section>\n")
    }

    fn tasks(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("<h2>Tasks</h2><section><table><tr><th>name<th>share of the run<th>total")?;
        f.write_str("<th>runs<th>skips<th>mean<th>99%<th>worst<th>made late")?;
        let mut tasks: Vec<&Task> = self.0.tasks.iter().collect();
        tasks.sort_by_key(|task| Reverse(task.cost.total()));
        for Task { name, cost, skips, late } in tasks {
            let share = percent(cost.total(), self.0.length);
            let [total, mean, p99, worst] =
                [cost.total(), cost.mean(), cost.percentile(99.0), cost.max()].map(Time);
            write!(f, "<tr><td><code>{}</code><td>{share:.1}% ", Escaped(name))?;
            write!(f, "<span class=share><i class=work style='width:{share:.1}%'></i></span>")?;
            let runs = cost.count();
            writeln!(
                f,
                "<td>{total}<td>{runs}<td>{skips}<td>{mean}<td>{p99}<td>{worst}<td>{late}"
            )?;
        }
        f.write_str("</table></section><p class=note>A task's 99% is within 3.2%.</p>\n")
    }

    fn frame(&self, f: &mut Formatter<'_>, frame: &Frame) -> fmt::Result {
        let at = frame.start.saturating_sub(self.0.first_start.unwrap_or_default()).as_secs_f64();
        let number = frame.args.number;
        let time = Time(frame.time);
        write!(f, "<section><h3>Frame {number} took <b>{time}</b><small>")?;
        if let Some(budget) = frame.args.budget {
            write!(f, "budget {}, ", Time(budget))?;
        }
        write!(f, "at {at:.2} s</small></h3><p>")?;
        self.cause(f, frame)?;
        if !frame.args.dropped.is_zero() {
            write!(f, " It dropped {} of game time.", Time(frame.args.dropped))?;
        }
        f.write_str("</p><div class='timeline wait'>")?;
        for span in &frame.spans {
            let class = match span.kind {
                Category::Tick => "tick",
                Category::Hook => "hook",
                Category::Slice => "slice",
                _ => "task",
            };
            let name = Escaped(span.task.map_or("(further work)", |it| &self.0.tasks[it].name));
            let length = span.time.end.saturating_sub(span.time.start);
            let [left, width] = [span.time.start, length].map(|it| percent(it, frame.time));
            write!(f, "<span class={class} style='left:{left:.2}%;width:{width:.2}%' ")?;
            write!(f, "title='{name}: {}'>", Time(length))?;
            if width >= 5.0 {
                write!(f, "{name}")?;
            }
            f.write_str("</span>")?;
        }
        if let Some(budget) = frame.args.budget {
            write!(f, "<hr style='left:{:.2}%'>", percent(budget, frame.time))?;
        }
        f.write_str("</div></section>\n")
    }

    fn cause(&self, f: &mut Formatter<'_>, frame: &Frame) -> fmt::Result {
        let name = |task: usize| format!("<code>{}</code>", Escaped(&self.0.tasks[task].name));
        let cost = Time(frame.cost);
        let gap = Time(frame.args.gap);
        match frame.cause() {
            Cause::Work(TaskUsage { task, runs, total, longest, .. }) => {
                write!(f, "{} took {} of the frame's {cost} of work", name(task), Time(total))?;
                match runs {
                    1 => f.write_str("."),
                    _ => write!(f, ", in {runs} runs. The longest took {}.", Time(longest)),
                }
            }
            Cause::CatchingUp(TaskUsage { runs, total, .. }) => write!(
                f,
                "It was catching up: after a gap of {gap} it ran {runs} ticks, which took {}.",
                Time(total)
            ),
            Cause::Slice(TaskUsage { task, total, .. }) => write!(
                f,
                "A spare-time slice of {} took {}, and held up the next frame.",
                name(task),
                Time(total)
            ),
            Cause::LateWake(late) => write!(
                f,
                "The work was done in {cost}, but the loop woke {} late. The machine was busy, its \
                 timer is coarse, or the host was held up.",
                Time(late)
            ),
            Cause::Outside(time) => write!(
                f,
                "The work took {cost}, and {} more went by outside the loop: in the host, in \
                 waiting for the display, or in other programs.",
                Time(time)
            ),
        }
    }
}
