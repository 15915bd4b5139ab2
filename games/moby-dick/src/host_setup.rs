//! What the window, the terminal and the headless host are all told.

use moby_dick::{MobyDick, Storage};
use tickwell::{CrashRecording, Host, Key, LoopOptions};

/// Gives a host the game's settings and the options, and keeps its output off the player's files.
pub fn set_up<H: Host>(host: H, options: &LoopOptions) -> H {
    let storage = Storage::of_user();
    let crashes = storage.iter().map(|it| CrashRecording::in_folder(it.crashes()).key(Key::F12));
    let host = crashes.fold(host, H::crash_recording);
    let host = storage.iter().map(Storage::folder).fold(host, H::save_folder);
    let files = storage.iter().flat_map(Storage::files);
    files.fold(host, H::input_file).settings(MobyDick::settings()).options(options)
}
