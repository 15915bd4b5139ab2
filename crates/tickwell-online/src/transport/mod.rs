//! How packets get from one machine to another.

#[cfg(feature = "room")]
mod room;
mod udp;

use tickwell::Failure;

#[cfg(feature = "room")]
pub use self::room::Room;
pub(crate) use self::udp::Udp;

/// A packet usually has about 100 bytes. Four players who move their sticks can fill a few thousand
/// for a spectator who does not answer.
pub(crate) const MAX_PACKET: usize = 8192;

/// Another machine, by a number that its [`Transport`] has given it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer(pub usize);

/// A way to send packets of up to 8 KiB to every other machine of a match, such as a store's own network.
///
/// Packets may be lost, damaged, doubled or out of order. No call may wait. It is dropped when the match
/// has no more use for it.
pub trait Transport {
    /// Opens it, as the match starts. It returns a number that no other machine has, and that differs
    /// from run to run.
    fn open(&mut self) -> Result<u64, Failure>;

    /// The machines that can be reached now. The match waits for each of them. It is asked in every
    /// tick until the match begins, and an error ends the wait.
    fn peers(&mut self) -> Result<Vec<Peer>, Failure>;

    /// What a message calls a machine, such as its address.
    fn name(&self, peer: Peer) -> String {
        format!("machine {}", peer.0)
    }

    /// Sends a packet, or drops it.
    fn send(&mut self, to: Peer, packet: &[u8]);

    /// Passes on the packets that have come from its peers, and drops any others.
    fn receive(&mut self, take: &mut dyn FnMut(Peer, &[u8]));
}

/// The standard library's hashers have no random seed in a browser, but the generator under GGRS has.
fn unique_number() -> u64 {
    rand::random()
}
