//! `tickwell report`: makes a page from a trace.

mod frame;
mod markup;
mod page;
mod percentiles;
mod plot;
mod run;
mod trace;

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use tickwell::Failure;
use tickwell::host::{check_output, write_output};

use self::run::Run;
use self::trace::Trace;
use crate::{ignore_broken_pipe, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that `--trace` wrote. It is not changed
    trace: PathBuf,
    /// Where to write the page [default: beside the trace, ending in .html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(Arguments { trace, output }: &Arguments) -> Result<(), Failure> {
    let output = output.clone().unwrap_or_else(|| trace.with_extension("html"));
    if is_trace(&output) {
        return Err(format!("{output:?} is a trace; give the page another name with -o").into());
    }
    let run = read(trace).map_err(|cause| format!("cannot read {trace:?}: {cause}"))?;
    check_output(&output, "report page", is_page)?;
    if run.is_cut_short {
        eprintln!("tickwell: warning: {trace:?} is cut short. The page shows what it holds.");
    }
    write_output(&output, page::Page(&run).to_string())?;
    let frames = run.times.count();
    let late = run.late;
    ignore_broken_pipe(writeln!(io::stdout(), "Wrote {output:?}. Late frames: {late} of {frames}."))
}

fn read(path: &Path) -> Result<Run, Failure> {
    let file = File::open(path)?;
    let reader = progress::bar_for(&file).wrap_read(file);
    Run::read(Trace::open(BufReader::with_capacity(1 << 16, reader))?)
}

/// Looks at the content and not the name, so it knows the input under any name or link.
fn is_trace(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|file| Trace::open(BufReader::new(file)).is_ok())
}

/// Git may have changed the page's line endings.
fn is_page(start: &[u8]) -> bool {
    String::from_utf8_lossy(start).replace('\r', "").starts_with(page::SIGNATURE)
}
