//! Results as a picture: a small bar chart for each case and metric, in SVG.

use crate::figures::Row;

const NAMES_WIDTH: usize = 150;
const PANEL_WIDTH: usize = 180;
/// What a panel leaves for the figure after its longest bar.
const FIGURE_WIDTH: usize = 65;
const LINE: usize = 20;

/// Each panel has a linear scale of its own, from zero.
pub fn svg(rows: &[Row]) -> String {
    let mut body = String::new();
    let mut y = 0;
    let mut panels = 0;
    for case in rows.chunk_by(|one, next| one.case == next.case) {
        y += LINE + LINE / 2;
        body += &heading(10, y, &case[0].case);
        for (line, row) in case.iter().enumerate() {
            body += &text(10, y + (line + 1) * LINE, row.subject);
        }
        for (column, (metric, _)) in case[0].metrics.iter().enumerate() {
            let x = NAMES_WIDTH + column * PANEL_WIDTH;
            body += &(heading(x, y, metric) + &bars(x, y, case, column));
            panels = panels.max(column + 1);
        }
        y += case.len() * LINE;
    }
    let (width, height) = (NAMES_WIDTH + panels * PANEL_WIDTH, y + LINE);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}

/// Whether a file that starts like this was made by [`svg`].
pub fn is_plot(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    text.starts_with("<svg xmlns='") && text.contains("font-family='sans-serif' font-size='12'>")
}

fn bars(x: usize, top: usize, case: &[Row], column: usize) -> String {
    let value = |row: &Row| row.metrics.get(column).map_or(0.0, |(_, value)| *value);
    let most = case.iter().map(value).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |(line, row): (usize, &Row)| {
        let y = top + (line + 1) * LINE;
        let value = value(row);
        let length = ((value / most * (PANEL_WIDTH - FIGURE_WIDTH) as f64) as usize).max(1);
        let fill = if row.subject == "tickwell" { "#0b6bcb" } else { "#a9b0b8" };
        let decimals = if value < 10.0 { 2 } else { usize::from(value < 100.0) };
        format!("<rect x='{x}' y='{}' width='{length}' height='13' fill='{fill}'/>", y - 11)
            + &text(x + length + 5, y, &format!("{value:.decimals$}"))
    };
    case.iter().enumerate().map(bar).collect()
}

fn heading(x: usize, y: usize, words: &str) -> String {
    format!("<g font-weight='bold'>{}</g>", text(x, y, words))
}

fn text(x: usize, y: usize, words: &str) -> String {
    format!("<text x='{x}' y='{y}'>{}</text>\n", html_escape::encode_text(words))
}

#[test]
fn a_bar_is_as_long_as_its_share_of_the_longest() {
    let row = |subject, value| Row { case: "a<b".into(), subject, metrics: vec![("cost", value)] };
    let picture = svg(&[row("tickwell", 2.0), row("peer", 10.0)]);
    assert!(picture.contains("width='23' height='13' fill='#0b6bcb'"), "{picture}");
    assert!(picture.contains("width='115'") && picture.contains("a&lt;b"), "{picture}");
}
