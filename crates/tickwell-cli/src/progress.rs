//! Shows how much of a file has been read.

use std::fs::File;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that is drawn only if standard error is a terminal, and is cleared when it is dropped.
pub fn bar_for(file: &File) -> ProgressBar {
    let style = ProgressStyle::with_template("Reading {wide_bar} {bytes} of {total_bytes}, {eta}");
    ProgressBar::new(file.metadata().map_or(0, |it| it.len()))
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
