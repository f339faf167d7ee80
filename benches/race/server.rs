//! A loopback port of the harness, which can go down and come back.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    rc::Rc,
};

use futures_util::future::LocalBoxFuture;
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    task::JoinSet,
};

pub const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
const BACKLOG: u32 = 4096;

type Converse = Rc<dyn Fn(TcpStream) -> LocalBoxFuture<'static, io::Result<()>>>;

pub struct Server {
    pub address: SocketAddr,
    converse: Converse,
    /// Dropping it ends every connection.
    accepting: JoinSet<()>,
    /// While it is down, this keeps the port and refuses connections.
    placeholder: Option<TcpSocket>,
}

impl Server {
    pub fn start<F>(converse: impl Fn(TcpStream) -> F + 'static) -> io::Result<Self>
    where
        F: Future<Output = io::Result<()>> + 'static,
    {
        let socket = bind(ANY_PORT)?;
        let mut server = Self {
            address: socket.local_addr()?,
            converse: Rc::new(move |stream| Box::pin(converse(stream))),
            accepting: JoinSet::new(),
            placeholder: Some(socket),
        };
        server.come_up()?;
        Ok(server)
    }

    pub async fn go_down(&mut self) -> io::Result<()> {
        self.accepting.shutdown().await;
        self.placeholder = Some(bind(self.address)?);
        Ok(())
    }

    pub fn come_up(&mut self) -> io::Result<()> {
        if let Some(socket) = self.placeholder.take() {
            self.accepting.spawn_local(accept(socket.listen(BACKLOG)?, self.converse.clone()));
        }
        Ok(())
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    // Accepted connections inherit it.
    socket.set_nodelay(true)?;
    socket.bind(address)?;
    Ok(socket)
}

async fn accept(listener: TcpListener, converse: Converse) {
    let mut conversations = JoinSet::new();
    loop {
        let (stream, _) = listener.accept().await.expect("the harness can accept a connection");
        conversations.spawn_local(converse(stream));
        // A client may hang up whenever it likes. What that loses shows in the tally.
        while conversations.try_join_next().is_some() {}
    }
}
