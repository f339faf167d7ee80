//! Takes connections, and makes room for a new one by dropping the one that has been idle longest.

use std::{
    io::{self, Read, Write},
    net::SocketAddr,
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

use super::idle::{Activity, IdleConnections, Socket};

/// Each may hold a buffer of unfinished headers, however many files there are to spare.
const MOST_IDLE: usize = 4096;
const PAUSE_WITHOUT_FILES: Duration = Duration::from_millis(100);
const REFUSAL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\n\
    retry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

pub struct Connections {
    room: usize,
    open: JoinSet<()>,
    idle: IdleConnections,
    warnings: DefaultKeyedRateLimiter<&'static str>,
}

impl Connections {
    pub fn new(room: usize) -> Self {
        let warnings = RateLimiter::keyed(Quota::per_minute(NonZeroU32::MIN));
        Self { room, open: JoinSet::new(), idle: IdleConnections::default(), warnings }
    }

    pub async fn accept(&mut self, listener: &TcpListener) -> (Socket, SocketAddr) {
        loop {
            let accepted = listener.accept().await;
            while self.open.try_join_next().is_some() {}
            match accepted {
                Ok((stream, peer)) => {
                    let is_full = self.open.len() >= self.room || self.idle.count() >= MOST_IDLE;
                    if !is_full || self.drop_oldest_idle().await {
                        // Without it, a reply written in two parts waits 40 ms for an acknowledgement.
                        drop(stream.set_nodelay(true));
                        return (Socket(stream, Activity::new(&self.idle)), peer);
                    }
                    self.warn(
                        "refusing connections, as all are busy: raise the hard limit on open files",
                    );
                    drop(refuse(stream));
                }
                Err(error) if has_hung_up(&error) => {}
                // The rest of the process has used up the files that were kept for it.
                Err(_) => {
                    self.warn("cannot accept a connection: raise the hard limit on open files");
                    if !self.drop_oldest_idle().await {
                        tokio::time::sleep(PAUSE_WITHOUT_FILES).await;
                    }
                }
            }
        }
    }

    /// Runs a connection until it ends or is dropped.
    pub fn spawn(&mut self, activity: Arc<Activity>, serving: impl Future + Send + 'static) {
        self.open.spawn(async move {
            activity.dropped.run_until_cancelled(serving).await;
        });
    }

    /// Says whether there was one, once a file is free.
    async fn drop_oldest_idle(&mut self) -> bool {
        let dropped = self.idle.drop_oldest();
        if dropped {
            self.warn("too many connections: dropping those that have been idle longest");
            self.open.join_next().await;
        }
        dropped
    }

    fn warn(&self, message: &'static str) {
        if self.warnings.check_key(&message).is_ok() {
            tracing::warn!(open = self.open.len(), room = self.room, "{message}");
        }
    }
}

fn has_hung_up(error: &io::Error) -> bool {
    use io::ErrorKind::{ConnectionAborted, ConnectionRefused, ConnectionReset};
    matches!(error.kind(), ConnectionAborted | ConnectionRefused | ConnectionReset)
}

/// Waits for nothing. Closing with a request unread would reset the connection.
fn refuse(stream: TcpStream) -> io::Result<()> {
    let mut stream = stream.into_std()?;
    drop(stream.read(&mut [0; 8192]));
    stream.write_all(REFUSAL)
}
