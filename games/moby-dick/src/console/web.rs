//! The stand-in for the web, where there is no terminal.

use moby_dick::MobyDick;
use tickwell::{Failure, LoopOptions};

pub fn is_available() -> bool {
    false
}

pub fn play(_: MobyDick, _: &LoopOptions) -> Result<(), Failure> {
    Err("a web page has no terminal; leave out --terminal".into())
}
