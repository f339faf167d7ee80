//! A push service that accepts every message, and counts those that are encrypted under a fresh
//! key. It speaks HTTP/1.1, which is all that web-push can.

use std::{io, ops::Range, rc::Rc};

use tokio::net::TcpStream;
use tokio_rustls::Accept;

use super::Tally;
use crate::http::Connection;

/// In the header of an encrypted body (RFC 8291).
const SENDER_KEY: Range<usize> = 21..86;

pub async fn converse(handshake: Accept<TcpStream>, tally: Rc<Tally>) -> io::Result<()> {
    let mut connection = Connection::over(handshake.await?);
    loop {
        let request = connection.read().await?;
        let key = request.body.get(SENDER_KEY);
        if key.is_some_and(|key| tally.push_keys.borrow_mut().insert(key.to_vec())) {
            let topic = request.topic.as_deref().map(str::as_bytes);
            tally.take(request.path_or_status.as_bytes(), topic).await;
        }
        connection.write(b"HTTP/1.1 201 Created\r\ncontent-length: 0\r\n\r\n").await?;
    }
}
