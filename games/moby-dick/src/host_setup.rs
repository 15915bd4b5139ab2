//! What the window, the terminal and the headless host are all told.

use moby_dick::{MobyDick, Storage};
use tickwell::{Host, LoopOptions};

/// Gives a host the game's settings and the options, and keeps its output off the player's files.
pub fn set_up<H: Host>(host: H, options: &LoopOptions) -> H {
    let files = Storage::of_user().into_iter().flat_map(|storage| storage.files());
    files.fold(host, H::input_file).settings(MobyDick::settings()).options(options)
}
