//! Which connections are idle. One is busy from a request's last header until the last byte of its
//! answer has been written, so a slow sender of headers is idle and a slow reader is not.

use std::{
    collections::BTreeMap,
    io::{self, IoSlice},
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard},
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct IdleConnections(Arc<Mutex<Line>>);

#[derive(Default)]
struct Line {
    oldest_first: BTreeMap<u64, CancellationToken>,
    last_place: u64,
}

impl IdleConnections {
    pub fn count(&self) -> usize {
        self.line().oldest_first.len()
    }

    /// Says whether there was one.
    pub fn drop_oldest(&self) -> bool {
        let oldest = self.line().oldest_first.pop_first();
        oldest.map(|(_, dropped)| dropped.cancel()).is_some()
    }

    fn join(&self, dropped: &CancellationToken) -> State {
        let mut line = self.line();
        line.last_place += 1;
        let place = line.last_place;
        line.oldest_first.insert(place, dropped.clone());
        State::Idle { place }
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.0.lock().expect("never poisoned")
    }
}

#[derive(Clone, Copy)]
enum State {
    Idle { place: u64 },
    Answering,
    Flushing,
}

/// What one connection is doing.
pub struct Activity {
    pub dropped: CancellationToken,
    idle: IdleConnections,
    state: Mutex<State>,
}

/// Held until the whole answer has been handed to hyper.
pub struct Answering(Arc<Activity>);

impl Activity {
    pub fn new(idle: &IdleConnections) -> Arc<Self> {
        let dropped = CancellationToken::new();
        Arc::new(Self { state: Mutex::new(idle.join(&dropped)), dropped, idle: idle.clone() })
    }

    /// `None` if the connection has just been dropped, so that no request is cut off half done.
    pub fn begin_request(self: &Arc<Self>) -> Option<Answering> {
        let mut state = self.state();
        if let State::Idle { place } = *state {
            self.idle.line().oldest_first.remove(&place)?;
        }
        *state = State::Answering;
        Some(Answering(self.clone()))
    }

    fn note_flushed(&self) {
        let mut state = self.state();
        if matches!(*state, State::Flushing) {
            *state = self.idle.join(&self.dropped);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("never poisoned")
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        if let State::Idle { place } = *self.state() {
            self.idle.line().oldest_first.remove(&place);
        }
    }
}

impl Drop for Answering {
    fn drop(&mut self) {
        *self.0.state() = State::Flushing;
    }
}

/// hyper flushes its socket only once its own buffer is empty, which is how we know.
pub struct Socket(pub TcpStream, pub Arc<Activity>);

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.0.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.1.note_flushed();
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
