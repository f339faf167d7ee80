//! A TCP proxy that can fall silent, be cut, or share connections among several nodes.

use std::{
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    sync::watch,
    task::{JoinHandle, JoinSet},
};

use super::spare_address;

pub struct Valve {
    pub address: SocketAddr,
    state: Arc<State>,
    server: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    servers: Vec<SocketAddr>,
    connections: AtomicUsize,
    silence_the_next: AtomicBool,
    holds_receipts: watch::Sender<bool>,
}

impl Valve {
    pub async fn before(servers: impl IntoIterator<Item = SocketAddr>) -> Self {
        let state = Arc::new(State { servers: Vec::from_iter(servers), ..State::default() });
        let address = spare_address();
        Self { server: listen(address, state.clone()).await, address, state }
    }

    pub fn connections(&self) -> usize {
        self.state.connections.load(SeqCst)
    }

    /// The next connection is accepted, and never hears a word.
    pub fn silence_the_next(&self) {
        self.state.silence_the_next.store(true, SeqCst);
    }

    pub fn has_silenced_it(&self) -> bool {
        !self.state.silence_the_next.load(SeqCst)
    }

    /// While set, an SMTP server takes messages, but its `250` for them does not get through.
    pub fn hold_receipts(&self, hold: bool) {
        self.state.holds_receipts.send_replace(hold);
    }

    pub async fn stop(&mut self) {
        self.server.abort();
        assert!((&mut self.server).await.unwrap_err().is_cancelled());
    }

    pub async fn resume(&mut self) {
        self.server = listen(self.address, self.state.clone()).await;
    }
}

async fn listen(address: SocketAddr, state: Arc<State>) -> JoinHandle<()> {
    let listener = super::service::listen_on(address).await;
    tokio::spawn(async move {
        let mut connections = JoinSet::new();
        loop {
            connections.spawn(forward(listener.accept().await.unwrap().0, state.clone()));
            while connections.try_join_next().is_some() {}
        }
    })
}

async fn forward(mut client: TcpStream, state: Arc<State>) -> io::Result<()> {
    let turn = state.connections.fetch_add(1, SeqCst);
    if state.silence_the_next.swap(false, SeqCst) {
        return tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop);
    }
    let mut servers = state.servers.clone();
    servers.rotate_left(turn % state.servers.len());
    let mut server = TcpStream::connect(&servers[..]).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;

    let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
        (client.split(), server.split());
    let replies = async {
        let (mut buffer, mut is_receipt) = ([0; 8192], false);
        while let length @ 1.. = from_server.read(&mut buffer).await? {
            if is_receipt {
                drop(state.holds_receipts.subscribe().wait_for(|hold| !hold).await);
            }
            is_receipt = buffer.starts_with(b"354");
            to_client.write_all(&buffer[..length]).await?;
        }
        Ok(())
    };
    tokio::select! {
        ended = replies => ended,
        ended = tokio::io::copy(&mut from_client, &mut to_server) => ended.map(drop),
    }
}
