//! Plain UDP, between machines that know each other's addresses.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use tickwell::Failure;

use super::{MAX_PACKET, Peer, Transport, unique_number};

/// No tick reads more packets than this, so that a flood cannot stop the game.
const MOST_IN_A_TICK: usize = 4096;

pub(crate) struct Udp {
    port: u16,
    names: Vec<String>,
    peers: Vec<SocketAddr>,
    socket: Option<UdpSocket>,
    buffer: Vec<u8>,
}

impl Udp {
    pub fn new(port: u16, names: Vec<String>) -> Self {
        // With one byte more, a packet that is too long is not cut down to an allowed length.
        Self { port, names, peers: Vec::new(), socket: None, buffer: vec![0; MAX_PACKET + 1] }
    }

    /// The address to listen on. Where all the peers are on this machine, no other can reach it.
    fn own_address(&self) -> Result<IpAddr, Failure> {
        let is_local = self.peers.iter().all(|it| it.ip().is_loopback());
        let has = |is_of_kind: fn(&SocketAddr) -> bool| self.peers.iter().any(is_of_kind);
        match (has(SocketAddr::is_ipv4), has(SocketAddr::is_ipv6)) {
            (false, false) => Err("give the address of at least one other machine".into()),
            (true, true) => Err("give only IPv4 addresses of other machines, or only IPv6".into()),
            (true, _) => {
                Ok(if is_local { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED }.into())
            }
            (false, _) => {
                Ok(if is_local { Ipv6Addr::LOCALHOST } else { Ipv6Addr::UNSPECIFIED }.into())
            }
        }
    }
}

/// A name that has addresses of both kinds stands for its IPv4 address, on every machine.
fn look_up(name: &str) -> Result<SocketAddr, Failure> {
    let advice = "give a host and a port, such as 192.168.1.20:7000";
    let found = name.trim().to_socket_addrs();
    let found = found.map_err(|cause| format!("cannot find {name:?} ({cause}): {advice}"))?;
    let address = found.filter(|it| it.port() != 0 && !it.ip().is_unspecified());
    Ok(address
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or(format!("cannot send to {name:?}: {advice}"))?)
}

impl Transport for Udp {
    fn open(&mut self) -> Result<u64, Failure> {
        if cfg!(target_family = "wasm") {
            return Err("a browser has no UDP: play through a room".into());
        }
        let port = self.port;
        for name in &self.names {
            match look_up(name)? {
                peer if self.peers.contains(&peer) => {}
                peer if peer.ip().is_loopback() && peer.port() == port => {
                    return Err(
                        format!("{name:?} is this game's own port: name the other's").into()
                    );
                }
                peer => self.peers.push(peer),
            }
        }
        let socket = UdpSocket::bind((self.own_address()?, port)).map_err(|cause| {
            format!("cannot open the UDP port {port} ({cause}): choose another")
        })?;
        socket.set_nonblocking(true)?;
        self.socket = Some(socket);
        Ok(unique_number())
    }

    fn peers(&mut self) -> Result<Vec<Peer>, Failure> {
        Ok((0..self.peers.len()).map(Peer).collect())
    }

    fn name(&self, peer: Peer) -> String {
        self.peers.get(peer.0).map(ToString::to_string).unwrap_or_default()
    }

    fn send(&mut self, to: Peer, packet: &[u8]) {
        if let Some((socket, address)) = self.socket.as_ref().zip(self.peers.get(to.0)) {
            // A packet that cannot be sent is one more that is lost.
            let _ = socket.send_to(packet, address);
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Peer, &[u8])) {
        let Some(socket) = &self.socket else { return };
        for _ in 0..MOST_IN_A_TICK {
            match socket.recv_from(&mut self.buffer) {
                Ok((length, from)) => {
                    if let Some(place) = self.peers.iter().position(|it| *it == from) {
                        take(Peer(place), &self.buffer[..length]);
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows gives an error for a packet that is too long, and for one of ours that met a closed port.
                Err(_) => {}
            }
        }
    }
}
