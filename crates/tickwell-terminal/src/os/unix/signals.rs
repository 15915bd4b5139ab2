//! The signals that concern a terminal, and the shell's job control.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Handle;
use signal_hook::{flag, low_level};

use crate::channel::{EventSender, HostEvent};

/// How long the game gets to exit after SIGINT or SIGTERM before the terminal is restored anyway.
/// It must be under 200 ms, after which a second signal kills the process.
const EXIT_GRACE: Duration = Duration::from_millis(150);

/// A signal handler cannot be uninstalled. While this flag is set, the handlers perform each
/// signal's default action instead.
static USE_DEFAULT_ACTION: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let use_default = Arc::new(AtomicBool::new(true));
    for signal in [SIGHUP, SIGQUIT, SIGTSTP] {
        // It fails only for signals that cannot be caught.
        let _ = flag::register_conditional_default(signal, Arc::clone(&use_default));
    }
    use_default
});

/// Sends signals to the loop as `HostEvent`s until it is dropped.
pub struct Signals(Handle);

impl Signals {
    /// Puts a handler on SIGHUP. A runner that starts afterwards then leaves that signal to us.
    pub fn claim_hang_up() {
        LazyLock::force(&USE_DEFAULT_ACTION);
    }

    /// Catches SIGINT and SIGTERM only if `interrupts` is set. `restore_terminal` is called on the
    /// signal thread when the process may die before the loop can clean up.
    pub fn catch(
        sender: EventSender,
        interrupts: bool,
        restore_terminal: fn(),
    ) -> io::Result<Self> {
        LazyLock::force(&USE_DEFAULT_ACTION);
        let always = [SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH].into_iter();
        let wanted = always.chain([SIGINT, SIGTERM].into_iter().filter(|_| interrupts));
        let mut signals = signal_hook::iterator::Signals::new(wanted)?;
        let ours = signals.handle();
        let theirs = signals.handle();
        std::thread::Builder::new().name("terminal signals".into()).spawn(move || {
            for event in signals
                .forever()
                .filter_map(|signal| handle_signal(signal, &theirs, restore_terminal))
            {
                sender.send(event);
            }
        })?;
        USE_DEFAULT_ACTION.store(false, Ordering::SeqCst);
        Ok(Self(ours))
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        // The loop often notices a hang-up before SIGHUP arrives. The late signal must not kill the
        // process, so the default actions stay off in that case.
        USE_DEFAULT_ACTION.store(!super::has_hung_up(), Ordering::SeqCst);
        self.0.close();
    }
}

fn handle_signal(signal: i32, handle: &Handle, restore_terminal: fn()) -> Option<HostEvent> {
    match signal {
        SIGHUP => return Some(HostEvent::HungUp),
        SIGTSTP => return Some(HostEvent::Suspend),
        SIGCONT => return Some(HostEvent::Reacquire),
        SIGWINCH => return Some(HostEvent::Resized),
        SIGQUIT => {
            restore_terminal();
            let _ = low_level::emulate_default_handler(signal);
        }
        // The runner also catches SIGINT and SIGTERM, and ends the loop.
        _ => {
            std::thread::sleep(EXIT_GRACE);
            if !handle.is_closed() {
                restore_terminal();
            }
        }
    }
    None
}

/// Raises SIGINT, as Ctrl-C does outside raw mode. The signal thread then restores the terminal if
/// the game is stuck.
pub fn interrupt(_restore_terminal: fn()) {
    let _ = low_level::raise(SIGINT);
}

/// Whether the process runs under a shell's job control. Without it, as under `ssh -t host game`,
/// nothing would resume a suspended game.
pub fn can_suspend() -> bool {
    getsid(None).is_ok_and(|leader| leader != getpgrp())
}

/// Stops the whole job, or a script that started the game would keep the shell waiting.
pub fn suspend() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::STOP)?)
}

/// Whether this is the terminal's foreground job. It is also true if the terminal is not the
/// process's controlling terminal.
pub fn is_foreground() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).ok().is_none_or(|front| front == getpgrp())
}
