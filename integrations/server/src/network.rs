//! The network, on tokio and a thread of its own. A player sends `<` or `>` to walk and `.` to stop.

use std::time::Duration;
use std::{io, net, thread};

use tickwell::{SendError, Sender};
use tokio::io::{AsyncReadExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;

use crate::arena::{Action, PlayerEvent};

const BACK_OFF: Duration = Duration::from_millis(10);

/// Accepts players for as long as the process lives.
pub fn start(listener: net::TcpListener, game: Sender) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    thread::Builder::new().spawn(move || runtime.block_on(accept(listener, game))).map(drop)
}

async fn accept(listener: TcpListener, game: Sender) {
    for player in 1.. {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(listen(stream, player, game.clone()))),
            // The process is most likely out of file handles, until a player leaves.
            Err(_) => sleep(BACK_OFF).await,
        }
    }
}

async fn listen(stream: TcpStream, player: u64, game: Sender) -> Result<(), SendError> {
    let mut stream = BufReader::new(stream);
    send(&game, PlayerEvent { player, action: Action::Joined }).await?;
    while let Ok(byte) = stream.read_u8().await {
        let velocity = match byte {
            b'<' => -1,
            b'.' => 0,
            b'>' => 1,
            _ => continue,
        };
        send(&game, PlayerEvent { player, action: Action::Walks(velocity) }).await?;
    }
    send(&game, PlayerEvent { player, action: Action::Left }).await
}

/// A `Sender` never blocks. While its queue is full this stops reading, so TCP's flow control slows
/// the player down.
async fn send(game: &Sender, event: PlayerEvent) -> Result<(), SendError> {
    loop {
        match game.send(&event) {
            Err(SendError::Full) => sleep(BACK_OFF).await,
            sent => return sent,
        }
    }
}
