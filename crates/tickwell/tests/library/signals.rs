//! Signals that a program has its own use for.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGHUP;
use tickwell::Headless;
use tickwell::prelude::*;

#[derive(Default)]
struct Server {
    must_reload: Arc<AtomicBool>,
}

impl Game for Server {
    fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
        signal_hook::flag::register(SIGHUP, self.must_reload.clone())?;
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        match tick.number() {
            1 => signal_hook::low_level::raise(SIGHUP).unwrap(),
            30 => tick.exit(),
            _ => {}
        }
    }
}

#[test]
fn a_hang_up_that_the_start_hook_handles_does_not_end_the_loop() {
    if std::env::var_os("IS_SERVER").is_none() {
        let mut server = Command::new(std::env::current_exe().unwrap());
        let ended = server.args(crate::only_this_test()).env("IS_SERVER", "1").output().unwrap();
        return assert!(ended.status.success(), "{ended:?}");
    }
    let (server, report) = Headless::new().run(Server::default()).unwrap();
    assert!(server.must_reload.load(Ordering::SeqCst));
    assert!(report.ticks >= 30, "it ended after {} ticks", report.ticks);
}
