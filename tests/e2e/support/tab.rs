//! A browser that keeps its cookies.

use std::{collections::BTreeMap, sync::Mutex};

use reqwest::{Method, RequestBuilder, Url};

use super::{Answer, Office, Page, request, send};

#[derive(Default)]
pub struct Tab(Mutex<BTreeMap<String, String>>);

impl Tab {
    /// With a new account, made without a passkey. Gives its recovery code too.
    pub async fn of_a_new_citizen(office: &Office) -> (Self, String) {
        let tab = Self::default();
        let welcome = tab.press(&tab.open(&office.url("/apply")).await, "/sign-up", &[]).await;
        (tab, welcome.code())
    }

    pub async fn signed_in(office: &Office, path: &str, secret: &str) -> (Self, Page) {
        let tab = Self::default();
        let page =
            tab.press(&tab.open(&office.url(path)).await, "/sign-in", &[("token", secret)]).await;
        (tab, page)
    }

    pub async fn open(&self, url: &str) -> Page {
        self.load(request(Method::GET, url)).await
    }

    /// The page's first form.
    pub async fn submit(&self, page: &Page, typed: &[(&str, &str)]) -> Page {
        self.press(page, "", typed).await
    }

    /// The form that posts to the page's own address.
    pub async fn answer(&self, page: &Page, typed: &[(&str, &str)]) -> Page {
        self.press(page, Url::parse(&page.url).unwrap().path(), typed).await
    }

    pub async fn press(&self, page: &Page, action_end: &str, typed: &[(&str, &str)]) -> Page {
        self.load(page.form(action_end, typed)).await
    }

    /// A redirect to a host under `.example` is not followed: it is an empty page with that URL.
    pub async fn load(&self, mut next: RequestBuilder) -> Page {
        loop {
            let url = next.try_clone().unwrap().build().unwrap().url().clone();
            if url.host_str().unwrap().ends_with(".example") {
                return Page { status: 0, url: url.into(), html: String::new() };
            }
            let Answer { status, headers, text, .. } = send(self.sign(next)).await;
            for cookie in headers.get_all("set-cookie") {
                let (name, value) =
                    cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
                self.0.lock().unwrap().insert(name.into(), value.into());
            }
            match headers.get("location") {
                Some(to) => next = request(Method::GET, url.join(to.to_str().unwrap()).unwrap()),
                None => return Page { status, url: url.into(), html: text.replace("&#x2f;", "/") },
            }
        }
    }

    pub fn sign(&self, request: RequestBuilder) -> RequestBuilder {
        let cookies = Vec::from_iter(
            self.0.lock().unwrap().iter().map(|(name, value)| format!("{name}={value}")),
        );
        request.header("cookie", cookies.join("; "))
    }
}
