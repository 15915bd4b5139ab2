//! WebRTC through matchbox, between the machines that have entered one room of a signalling server.

use std::sync::mpsc::{self, Receiver, Sender};

use matchbox_socket::{
    Error, MessageLoopFuture, PeerId, RtcIceServerConfig, WebRtcSocket, WebRtcSocketBuilder,
};
use tickwell::Failure;

use super::{Peer, Transport, unique_number};

/// A room of a matchbox signalling server, to give to [`Online::new`](crate::Online::new).
///
/// The server only introduces the machines, which then talk to each other over WebRTC. That is encrypted,
/// and works between desktops and browsers. Anyone who knows the room's name can enter it, and learns the
/// other machines' addresses.
#[must_use]
pub struct Room {
    url: String,
    ice: RtcIceServerConfig,
    open: Option<Open>,
    /// A `Peer` is a place in this list.
    known: Vec<PeerId>,
}

struct Open {
    socket: WebRtcSocket,
    /// Hears how the socket's background work has ended.
    ended: Receiver<Result<(), Error>>,
}

impl Room {
    /// The room at an address such as `ws://example.org:3536/our-match`.
    ///
    /// No other server is asked, so this reaches only the machines of one network. To get through routers,
    /// add an [`ice_server`](Self::ice_server).
    pub fn new(url: impl Into<String>) -> Self {
        let ice = RtcIceServerConfig { urls: Vec::new(), username: None, credential: None };
        Self { url: url.into(), ice, open: None, known: Vec::new() }
    }

    /// Adds a STUN or TURN server, such as `stun:stun.example.org:3478`.
    pub fn ice_server(mut self, url: impl Into<String>) -> Self {
        self.ice.urls.push(url.into());
        self
    }

    /// Gives the name and the password for the TURN servers.
    pub fn ice_login(mut self, name: impl Into<String>, password: impl Into<String>) -> Self {
        (self.ice.username, self.ice.credential) = (Some(name.into()), Some(password.into()));
        self
    }
}

impl Transport for Room {
    fn open(&mut self) -> Result<u64, Failure> {
        let url = self.url.trim();
        if !["ws://", "wss://"].iter().any(|it| url.starts_with(it)) {
            return Err(format!("{url:?} is no room: give ws://HOST:PORT/NAME, or wss://").into());
        }
        let builder = WebRtcSocketBuilder::new(url).ice_server(self.ice.clone());
        let (socket, work) = builder.reconnect_attempts(Some(1)).add_unreliable_channel().build();
        let (tell, ended) = mpsc::channel();
        run_in_background(work, tell)?;
        self.open = Some(Open { socket, ended });
        Ok(unique_number())
    }

    fn peers(&mut self) -> Result<Vec<Peer>, Failure> {
        let Some(Open { socket, ended }) = &mut self.open else { return Ok(Vec::new()) };
        if let Ok(outcome) = ended.try_recv() {
            let why = match outcome {
                Err(Error::ConnectionFailed(cause) | Error::Disconnected(cause)) => {
                    cause.to_string()
                }
                Ok(()) => "the server has hung up".into(),
            };
            let url = &self.url;
            return Err(
                format!("cannot use the room {url:?} ({why}): is its server running?").into()
            );
        }
        // If this fails, the background work has ended, and is about to say why.
        let _ = socket.try_update_peers();
        Ok(socket.connected_peers().map(|id| number(&mut self.known, id)).collect())
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        if let Some((open, id)) = self.open.as_mut().zip(self.known.get(to.0)) {
            let _ = open.socket.channel_mut(0).try_send(packet.to_vec().into(), *id);
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Peer, &[u8])) {
        let Some(Open { socket, .. }) = &mut self.open else { return };
        let _ = socket.try_update_peers();
        for (id, packet) in socket.channel_mut(0).receive() {
            take(number(&mut self.known, id), &packet);
        }
    }
}

fn number(known: &mut Vec<PeerId>, id: PeerId) -> Peer {
    Peer(known.iter().position(|it| *it == id).unwrap_or_else(|| {
        known.push(id);
        known.len() - 1
    }))
}

#[cfg(not(target_family = "wasm"))]
fn run_in_background(
    work: MessageLoopFuture,
    tell: Sender<Result<(), Error>>,
) -> Result<(), Failure> {
    let thread = std::thread::Builder::new().name("tickwell-room".into());
    thread.spawn(move || tell.send(pollster::block_on(work)))?;
    Ok(())
}

#[cfg(target_family = "wasm")]
fn run_in_background(
    work: MessageLoopFuture,
    tell: Sender<Result<(), Error>>,
) -> Result<(), Failure> {
    wasm_bindgen_futures::spawn_local(async move { _ = tell.send(work.await) });
    Ok(())
}

/// The last packets say that this machine leaves, and a process that ended at once would not send them.
#[cfg(not(target_family = "wasm"))]
impl Drop for Open {
    fn drop(&mut self) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
