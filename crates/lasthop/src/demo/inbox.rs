//! Keeps every mail that it is sent as a file, and shows them on a page.

use std::{fs, io, path::PathBuf, sync::Arc};

use anyhow::Result;
use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_SECURITY_POLICY},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use lasthop_serve::{
    pages::{Layout, Pages},
    problem::{Problem, Segment},
    site::Site,
};
use lasthop_wording::Wording;
use mail_parser::MessageParser;
use mailin::{Handler, response};
use serde::Serialize;
use serde_json::json;
use tokio::sync::watch;

const MOST_SHOWN: usize = 50;
/// A mail may style itself, and do nothing else.
const MAIL_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'";

#[derive(Clone)]
pub struct Inbox {
    folder: PathBuf,
    /// Mails are numbered from 1, and this is the last.
    count: watch::Sender<usize>,
}

#[derive(Serialize)]
pub struct Mail {
    number: usize,
    pub to: String,
    pub subject: String,
    date: String,
    pub text: String,
    #[serde(skip)]
    html: String,
}

impl Inbox {
    pub fn open(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder)?;
        let numbers = fs::read_dir(&folder)?
            .filter_map(|entry| entry.ok()?.path().file_stem()?.to_str()?.parse().ok());
        Ok(Self { count: watch::Sender::new(numbers.max().unwrap_or(0)), folder })
    }

    pub fn receiver(&self) -> impl Handler + Clone + use<> {
        Receiver { inbox: self.clone(), message: Vec::new() }
    }

    pub async fn mail_about(&self, reference: &str) -> Result<Mail> {
        let mut arrivals = self.count.subscribe();
        loop {
            if let Some(mail) = self.newest().find(|mail| mail.subject.contains(reference)) {
                return Ok(mail);
            }
            arrivals.changed().await?;
        }
    }

    pub fn routes(&self) -> Result<Router> {
        let wording = Wording::of(&[("en.ftl", include_str!("../../pages/en.ftl"))])?;
        let layout = Layout {
            base_path: "",
            templates: &[&[("inbox.html", include_str!("../../pages/inbox.html"))]],
            language_cookie: None,
            homes: &[],
            allows: "form-action 'self'",
        };
        let pages = Arc::new(Pages::new(
            Site {
                name: "Lasthop demo".into(),
                logo: None,
                wording,
                contact: None,
                statements: Vec::new(),
            },
            &layout,
        )?);
        let assets = pages.assets();
        let list = async move |State(inbox): State<Self>| {
            pages.render(
                StatusCode::OK,
                "en",
                "inbox.html",
                json!({"mails": Vec::from_iter(inbox.newest())}),
            )
        };
        let routes = Router::new().route("/", get(list)).route("/mail/{number}", get(as_html));
        Ok(routes.merge(assets).with_state(self.clone()))
    }

    fn newest(&self) -> impl Iterator<Item = Mail> {
        let count = *self.count.borrow();
        (1..=count).rev().take(MOST_SHOWN).filter_map(|number| self.read(number))
    }

    fn read(&self, number: usize) -> Option<Mail> {
        let bytes = fs::read(self.file(number)).ok()?;
        let message = MessageParser::new().parse(&bytes)?;
        Some(Mail {
            number,
            to: message.to().and_then(|to| to.first()?.address()).unwrap_or_default().to_owned(),
            subject: message.subject().unwrap_or_default().to_owned(),
            date: message.date().map(|date| date.to_rfc822()).unwrap_or_default(),
            text: message.body_text(0).unwrap_or_default().into_owned(),
            html: message.body_html(0).unwrap_or_default().into_owned(),
        })
    }

    fn file(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.eml"))
    }
}

async fn as_html(
    State(inbox): State<Inbox>,
    Segment(number): Segment<usize>,
) -> Result<Response, Problem> {
    let mail = inbox
        .read(number)
        .ok_or_else(|| Problem::not_found("there is no mail with this number"))?;
    Ok(([(CONTENT_SECURITY_POLICY, MAIL_POLICY)], Html(mail.html)).into_response())
}

#[derive(Clone)]
struct Receiver {
    inbox: Inbox,
    message: Vec<u8>,
}

impl Handler for Receiver {
    fn data(&mut self, part: &[u8]) -> io::Result<()> {
        self.message.extend_from_slice(part);
        Ok(())
    }

    fn data_end(&mut self) -> mailin::Response {
        let message = std::mem::take(&mut self.message);
        let stored = self.inbox.count.send_if_modified(|count| {
            let written = fs::write(self.inbox.file(*count + 1), message).is_ok();
            *count += usize::from(written);
            written
        });
        if stored { response::OK } else { response::INTERNAL_ERROR }
    }
}
