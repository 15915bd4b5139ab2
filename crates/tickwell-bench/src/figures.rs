//! Results, and how they are printed.

use std::io::{self, Write};

use serde::Serialize;

/// What one subject achieved in one case.
pub struct Row {
    pub case: String,
    pub subject: &'static str,
    pub metrics: Vec<(&'static str, f64)>,
}

#[derive(Serialize)]
struct Figure<'a> {
    case: &'a str,
    subject: &'a str,
    metric: &'a str,
    value: f64,
}

/// The value that `percent` of `values` do not exceed.
pub fn percentile(values: &mut [f64], percent: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = (values.len() as f64 * percent / 100.0).ceil() as usize;
    values.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

pub fn print(rows: &[Row], json: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if json {
        for Row { case, subject, metrics } in rows {
            for &(metric, value) in metrics {
                writeln!(
                    out,
                    "{}",
                    serde_json::to_string(&Figure { case, subject, metric, value })?
                )?;
            }
        }
        return Ok(());
    }
    let names = rows.iter().take(1).flat_map(|row| &row.metrics);
    let header: String = names.map(|(name, _)| format!("  {name:>9}")).collect();
    writeln!(out, "{:<20} {:<26}{header}", "case", "subject")?;
    for Row { case, subject, metrics } in rows {
        let cell = |(name, value): &(&str, f64)| format!("  {value:>0$.2}", name.len().max(9));
        writeln!(out, "{case:<20} {subject:<26}{}", metrics.iter().map(cell).collect::<String>())?;
    }
    Ok(())
}
