//! A mocked SMTP relay.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex},
};

use mail_parser::MessageParser;
use mailin::{
    AuthMechanism, Handler, Response, SessionBuilder,
    response::{AUTH_OK, OK},
};
use tokio::task::JoinHandle;

use super::{eventually, service::spare_address};

pub struct Relay {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
    server: JoinHandle<io::Result<()>>,
}

#[derive(Default)]
struct State {
    /// Every whole message, also those that were then refused.
    offered: Vec<Mail>,
    taken: Vec<Mail>,
    /// With one, a client must log in.
    password: Option<&'static str>,
    logins: usize,
    recipients: usize,
    recipient_refusal: Option<Response>,
    message_refusal: Option<Response>,
    /// With one, `recipient_refusal` is for that address alone.
    refused_address: Option<&'static str>,
    /// How many mails a connection may carry, and the command that is refused after that.
    cap: Option<(usize, &'static str)>,
}

#[derive(Clone, Debug)]
pub struct Mail {
    pub hello: String,
    pub from: String,
    pub to: String,
    pub id: String,
    pub subject: String,
    pub text: String,
    pub html: String,
    pub raw: String,
}

impl Mail {
    /// The first link in its text that holds `part`.
    pub fn link(&self, part: &str) -> String {
        let link = self.text.split_whitespace().find(|word| word.contains(part));
        link.unwrap_or_else(|| panic!("no link to {part} in {}", self.text)).to_owned()
    }

    /// As it was sent: neither unfolded nor decoded.
    pub fn header(&self, name: &str) -> String {
        let message = MessageParser::new().parse(&self.raw).unwrap();
        message.header_raw(name).unwrap_or_default().trim().to_owned()
    }
}

impl Relay {
    pub async fn start() -> Self {
        let (address, state) = (spare_address(), Arc::default());
        Self { server: listen(address, &state).await, address, state }
    }

    pub async fn stop(&mut self) {
        self.server.abort();
        assert!((&mut self.server).await.unwrap_err().is_cancelled());
    }

    pub async fn resume(&mut self) {
        self.server = listen(self.address, &self.state).await;
    }

    /// It restarts to offer AUTH, but not for a new password, which must cut no connection.
    pub async fn require_password(&mut self, password: &'static str) {
        if self.state.lock().unwrap().password.replace(password).is_none() {
            self.stop().await;
            self.resume().await;
        }
    }

    pub fn logins_tried(&self) -> usize {
        self.state.lock().unwrap().logins
    }

    pub fn recipients_tried(&self) -> usize {
        self.state.lock().unwrap().recipients
    }

    pub fn refuse_recipients(&self, code: u16, text: &str) {
        self.state.lock().unwrap().recipient_refusal = Some(Response::custom(code, text.into()));
    }

    pub fn refuse_only(&self, address: &'static str, code: u16, text: &str) {
        self.state.lock().unwrap().refused_address = Some(address);
        self.refuse_recipients(code, text);
    }

    /// After that many it answers `command` with 452, and stays on the line. The end of a message is `.`.
    pub fn cap_connections(&self, mails: usize, command: &'static str) {
        self.state.lock().unwrap().cap = Some((mails, command));
    }

    pub fn refuse_messages(&self, code: u16, text: &str) {
        self.state.lock().unwrap().message_refusal = Some(Response::custom(code, text.into()));
    }

    pub fn take_all(&self) {
        let mut state = self.state.lock().unwrap();
        (state.recipient_refusal, state.message_refusal) = (None, None);
    }

    pub fn offered(&self) -> Vec<Mail> {
        self.state.lock().unwrap().offered.clone()
    }

    pub fn taken<T>(&self, read: impl Fn(&Mail) -> T) -> Vec<T> {
        self.state.lock().unwrap().taken.iter().map(read).collect()
    }

    pub fn count(&self) -> usize {
        self.state.lock().unwrap().taken.len()
    }

    /// Waits for it. The first is 0.
    pub async fn nth(&self, index: usize) -> Mail {
        eventually("mail", async || self.state.lock().unwrap().taken.get(index).cloned()).await
    }

    /// Waits for `N` mails, and fails if there are more.
    pub async fn expect<const N: usize>(&self) -> [Mail; N] {
        eventually("mail", async || (self.count() >= N).then_some(())).await;
        let too_many = |_| panic!("expected {N}: {:?}", self.taken(|mail| mail.subject.clone()));
        self.taken(Mail::clone).try_into().unwrap_or_else(too_many)
    }
}

async fn listen(address: SocketAddr, state: &Arc<Mutex<State>>) -> JoinHandle<io::Result<()>> {
    let mut builder = SessionBuilder::new("localhost");
    if state.lock().unwrap().password.is_some() {
        builder.enable_auth(AuthMechanism::Plain).insecure_enable_plaintext_auth();
    }
    let session = Session { state: state.clone(), ..Session::default() };
    tokio::spawn(lasthop::smtp::serve(super::service::listen_on(address).await, builder, session))
}

#[derive(Clone, Default)]
struct Session {
    state: Arc<Mutex<State>>,
    hello: String,
    from: String,
    to: String,
    message: Vec<u8>,
    carried: usize,
}

impl Session {
    fn over_cap(&self, command: &str) -> Option<Response> {
        let cap = self.state.lock().unwrap().cap;
        cap.filter(|&(mails, refused)| self.carried >= mails && refused == command)
            .map(|_| Response::custom(452, "4.5.3 That is enough".into()))
    }
}

impl Handler for Session {
    fn auth_plain(&mut self, _: &str, _user: &str, password: &str) -> Response {
        let mut state = self.state.lock().unwrap();
        state.logins += 1;
        let wrong = || Response::custom(535, format!("5.7.8 {password} is wrong"));
        if state.password == Some(password) { AUTH_OK } else { wrong() }
    }

    fn mail(&mut self, _: IpAddr, hello: &str, from: &str) -> Response {
        (self.hello, self.from) = (hello.to_owned(), from.to_owned());
        self.over_cap("MAIL").unwrap_or(OK)
    }

    fn rcpt(&mut self, to: &str) -> Response {
        self.to = to.to_owned();
        let over_cap = self.over_cap("RCPT");
        let mut state = self.state.lock().unwrap();
        state.recipients += 1;
        let is_meant = state.refused_address.is_none_or(|address| address == to);
        over_cap.or(state.recipient_refusal.clone().filter(|_| is_meant)).unwrap_or(OK)
    }

    fn data(&mut self, part: &[u8]) -> io::Result<()> {
        io::Write::write_all(&mut self.message, part)
    }

    fn data_end(&mut self) -> Response {
        let raw = String::from_utf8(std::mem::take(&mut self.message)).unwrap();
        let message = MessageParser::new().parse(&raw).unwrap();
        let mail = Mail {
            hello: self.hello.clone(),
            from: self.from.clone(),
            to: self.to.clone(),
            id: message.message_id().unwrap().into(),
            subject: message.subject().unwrap().into(),
            text: message.body_text(0).unwrap().replace("\r\n", "\n"),
            html: message.body_html(0).unwrap().into(),
            raw: raw.clone(),
        };
        let over_cap = self.over_cap(".");
        let mut state = self.state.lock().unwrap();
        state.offered.push(mail.clone());
        over_cap.or(state.message_refusal.clone()).unwrap_or_else(|| {
            self.carried += 1;
            state.taken.push(mail);
            OK
        })
    }
}
