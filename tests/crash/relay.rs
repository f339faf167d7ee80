//! A relay that keeps only three headers of each mail, so that very many fit in memory.

use std::{
    io,
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use mail_parser::MessageParser;
use mailin::{Handler, Response, SessionBuilder, response::OK};
use tokio::net::TcpListener;

use crate::arrivals::{Arrivals, Channel};

pub async fn start(arrivals: Arc<Mutex<Arrivals>>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, session) =
        (listener.local_addr().unwrap(), Session { arrivals, ..Session::default() });
    tokio::spawn(lasthop::smtp::serve(listener, SessionBuilder::new("localhost"), session));
    address
}

#[derive(Clone, Default)]
struct Session {
    arrivals: Arc<Mutex<Arrivals>>,
    to: String,
    message: Vec<u8>,
}

impl Handler for Session {
    fn rcpt(&mut self, to: &str) -> Response {
        self.to = to.to_owned();
        self.message.clear();
        OK
    }

    fn data(&mut self, part: &[u8]) -> io::Result<()> {
        io::Write::write_all(&mut self.message, part)
    }

    fn data_end(&mut self) -> Response {
        let mail = MessageParser::new().parse_headers(&self.message).unwrap();
        let (id, subject) = (mail.message_id().unwrap(), mail.subject().unwrap());
        self.arrivals.lock().unwrap().add(Channel::Email, &self.to, id, Some(subject));
        OK
    }
}
