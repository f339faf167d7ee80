//! As little HTTP/1.1 as the programs need, since the harness shares their cores.

use std::{io, net::SocketAddr};

use anyhow::{Context, Result, ensure};
use memchr::memmem;
use serde_json::Value;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::TcpStream,
};

const READ_SIZE: usize = 16 * 1024;

/// A request as it travels.
pub type Request = Vec<u8>;

/// `route` is a method and a path.
pub fn request(to: SocketAddr, route: &str, headers: &[(&str, &str)], body: &str) -> Request {
    let mut head = format!("{route} HTTP/1.1\r\nhost: {to}\r\ncontent-length: {}\r\n", body.len());
    for (name, value) in headers {
        head.extend([name, ": ", value, "\r\n"]);
    }
    (head + "\r\n" + body).into_bytes()
}

pub fn json_request(to: SocketAddr, route: &str, more: &[(&str, &str)], body: &Value) -> Request {
    let headers = [&[("content-type", "application/json")], more].concat();
    request(to, route, &headers, &body.to_string())
}

/// A request or a response that has been read.
pub struct Message {
    /// The second word of its first line.
    pub path_or_status: String,
    /// The id of a push.
    pub topic: Option<String>,
    pub body: Vec<u8>,
}

impl Message {
    pub fn is_success(&self) -> bool {
        self.path_or_status.starts_with('2')
    }

    /// Of a successful response, also if that is a stream with one event.
    pub fn json(&self) -> Result<Value> {
        let text = String::from_utf8_lossy(&self.body);
        ensure!(self.is_success(), "the answer was {}: {text}", self.path_or_status);
        let event = text.lines().rev().find_map(|line| line.strip_prefix("data:"));
        serde_json::from_str(event.unwrap_or(&text)).with_context(|| format!("not JSON: {text}"))
    }
}

pub struct Connection<S = TcpStream> {
    stream: S,
    unread: Vec<u8>,
}

impl Connection {
    pub async fn open(to: SocketAddr) -> io::Result<Self> {
        let stream = TcpStream::connect(to).await?;
        stream.set_nodelay(true)?;
        Ok(Self::over(stream))
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Connection<S> {
    pub fn over(stream: S) -> Self {
        Self { stream, unread: Vec::new() }
    }

    pub async fn exchange(&mut self, request: &[u8]) -> io::Result<Message> {
        self.write(request).await?;
        self.read().await
    }

    pub async fn write(&mut self, message: &[u8]) -> io::Result<()> {
        self.stream.write_all(message).await?;
        self.stream.flush().await
    }

    pub async fn read(&mut self) -> io::Result<Message> {
        let head = self.text_until(b"\r\n\r\n").await?;
        let header = |wanted: &str| {
            let mut fields = head.lines().filter_map(|line| line.split_once(':'));
            fields.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, it)| it.trim())
        };
        let body = match header("content-length") {
            Some(length) => self.take(length.parse().map_err(io::Error::other)?).await?,
            None if header("transfer-encoding").is_some() => self.chunks().await?,
            None => Vec::new(),
        };
        let path_or_status = head.split(' ').nth(1).unwrap_or_default().into();
        Ok(Message { path_or_status, topic: header("topic").map(str::to_owned), body })
    }

    async fn chunks(&mut self) -> io::Result<Vec<u8>> {
        let mut body = Vec::new();
        loop {
            let line = self.text_until(b"\r\n").await?;
            let length = usize::from_str_radix(line.trim(), 16).map_err(io::Error::other)?;
            body.extend(&self.take(length + "\r\n".len()).await?[..length]);
            if length == 0 {
                return Ok(body);
            }
        }
    }

    async fn text_until(&mut self, end: &[u8]) -> io::Result<String> {
        loop {
            if let Some(position) = memmem::find(&self.unread, end) {
                let text = self.take(position + end.len()).await?;
                return String::from_utf8(text).map_err(io::Error::other);
            }
            read_more(&mut self.stream, &mut self.unread).await?;
        }
    }

    async fn take(&mut self, length: usize) -> io::Result<Vec<u8>> {
        while self.unread.len() < length {
            read_more(&mut self.stream, &mut self.unread).await?;
        }
        let taken = self.unread[..length].to_vec();
        self.unread.drain(..length);
        Ok(taken)
    }
}

/// The end of the stream is an error.
pub async fn read_more(from: &mut (impl AsyncRead + Unpin), to: &mut Vec<u8>) -> io::Result<()> {
    to.reserve(READ_SIZE);
    match from.read_buf(to).await? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(()),
    }
}
