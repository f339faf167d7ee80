//! A loopback proxy that makes each round trip to a server longer. It has threads of its own,
//! because tokio's timer counts in whole milliseconds.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, SocketAddr, TcpStream},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use crate::server::Server;

const READ_SIZE: usize = 64 * 1024;

/// A connection lasts until one of its ends closes it.
pub fn before(server: SocketAddr, round_trip: Duration) -> io::Result<Server> {
    Server::start(move |client| async move {
        let (client, server) = (client.into_std()?, TcpStream::connect(server)?);
        client.set_nonblocking(false)?;
        server.set_nodelay(true)?;
        delay(client.try_clone()?, server.try_clone()?, round_trip);
        thread::spawn(move || {
            drop(io::copy(&mut &server, &mut &client));
            client.shutdown(Shutdown::Both)
        });
        Ok(())
    })
}

/// It reads on while earlier bytes wait, so their delays do not add up.
fn delay(mut from: TcpStream, mut to: TcpStream, by: Duration) {
    let (sender, under_way) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = vec![0; READ_SIZE];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && sender.send((Instant::now() + by, buffer[..length].to_vec())).is_ok()
        {}
    });
    thread::spawn(move || {
        drop(under_way.iter().try_for_each(|(due_at, bytes)| {
            thread::sleep(due_at.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)
        }));
        to.shutdown(Shutdown::Both)
    });
}
