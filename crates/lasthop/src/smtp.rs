//! A small SMTP server, for the demo's inbox and for tests.

use std::{io, net::SocketAddr};

use mailin::{Action, Handler, SessionBuilder};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

const MOST_BYTES_PER_CONNECTION: u64 = 64 << 20;

/// Gives each connection a clone of `handler`. Dropping the future closes them all.
pub async fn serve(
    listener: TcpListener,
    handler: impl Handler + Clone + Send + 'static,
) -> io::Result<()> {
    let mut connections = JoinSet::new();
    loop {
        let (socket, peer) = listener.accept().await?;
        connections.spawn(converse(socket, peer, handler.clone()));
        while connections.try_join_next().is_some() {}
    }
}

async fn converse(socket: TcpStream, peer: SocketAddr, handler: impl Handler) -> io::Result<()> {
    let (reader, mut writer) = socket.into_split();
    let mut reader = BufReader::new(reader.take(MOST_BYTES_PER_CONNECTION));
    let mut session = SessionBuilder::new("localhost").build(peer.ip(), handler);
    let (mut response, mut line) = (session.greeting(), Vec::new());
    loop {
        if response.action != Action::NoReply {
            writer.write_all(&response.buffer()?).await?;
        }
        line.clear();
        if response.action == Action::Close || reader.read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        response = session.process(&line);
    }
}
