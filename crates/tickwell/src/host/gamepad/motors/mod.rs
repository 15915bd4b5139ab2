//! Plays rumbles, on a thread that starts at the first of them.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

use std::time::Duration;

use tickwell_core::Rumble;

#[cfg(target_os = "linux")]
pub use self::linux::Motors;
#[cfg(not(target_os = "linux"))]
pub use self::other::Motors;

const THREAD: &str = "tickwell-rumble";

/// A length that stands for "for ever" would overflow gilrs's 32 bits of milliseconds.
const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);

/// A rumble within what a pad can take. A strength that is not a number is none.
pub fn clamped(rumble: Rumble) -> Rumble {
    let clamp = |strength: f32| if strength > 0.0 { strength.min(1.0) } else { 0.0 };
    let length = rumble.length.min(LONGEST);
    Rumble { strong: clamp(rumble.strong), weak: clamp(rumble.weak), length }
}

/// Whether it moves a motor, rather than only stopping them.
pub fn is_felt(rumble: Rumble) -> bool {
    !rumble.length.is_zero() && (rumble.strong > 0.0 || rumble.weak > 0.0)
}
