//! A browser without a script: it opens pages, follows redirects and submits forms.

use reqwest::{Method, RequestBuilder, Url};

use super::*;

#[derive(Debug)]
pub struct Page {
    pub status: u16,
    pub url: String,
    /// With the escapes that a browser would undo in a link.
    pub html: String,
}

impl Page {
    pub async fn open(url: &str) -> Self {
        Self::load(request(Method::GET, url)).await
    }

    pub async fn post(url: &str, fields: &[(&str, &str)]) -> Self {
        Self::load(request(Method::POST, url).form(fields)).await
    }

    pub async fn load(request: RequestBuilder) -> Self {
        Self::follow_redirects(request, |next| next).await
    }

    pub async fn follow_redirects(
        mut next: RequestBuilder,
        sign: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Self {
        loop {
            let url = next.try_clone().unwrap().build().unwrap().url().clone();
            let Answer { status, headers, text, .. } = send(sign(next)).await;
            match headers.get("location") {
                Some(to) => next = request(Method::GET, url.join(to.to_str().unwrap()).unwrap()),
                None => return Self { status, url: url.into(), html: text.replace("&#x2f;", "/") },
            }
        }
    }

    /// Presses the button of the form whose action ends so, with its hidden fields and `typed`.
    pub async fn submit(&self, action_end: &str, typed: &[(&str, &str)]) -> Self {
        Self::load(self.form(action_end, typed)).await
    }

    /// The same on the office's pages, as the holder of a token.
    pub async fn submit_as(&self, token: &str, action_end: &str, typed: &[(&str, &str)]) -> Self {
        Self::load_as(token, self.form(action_end, typed)).await
    }

    /// The token goes along on a redirect, as a cookie would.
    pub async fn load_as(token: &str, request: RequestBuilder) -> Self {
        Self::follow_redirects(request, |next| next.bearer_auth(token)).await
    }

    pub fn form(&self, action_end: &str, typed: &[(&str, &str)]) -> RequestBuilder {
        let forms =
            self.html.split("<form").skip(1).map(|rest| rest.split("</form>").next().unwrap());
        // A search form posts nothing.
        let mut forms = forms.filter(|form| attribute(form, "method") == Some("post"));
        let form = forms.find(|form| attribute(form, "action").unwrap().ends_with(action_end));
        let form = form.unwrap_or_else(|| panic!("no form for {action_end} in {}", self.html));
        let hidden = form
            .split("<input type=\"hidden\"")
            .skip(1)
            .map(|rest| rest.split('>').next().unwrap());
        let mut fields = Vec::from_iter(
            hidden.filter_map(|it| attribute(it, "name").zip(attribute(it, "value"))),
        );
        fields.retain(|(name, _)| typed.iter().all(|(other, _)| other != name));
        fields.extend(typed);
        request(Method::POST, self.absolute(attribute(form, "action").unwrap())).form(&fields)
    }

    /// Presses the first button that posts there with a value of its own.
    pub async fn press(&self, action_end: &str) -> Self {
        let form = self.html.split_once(&format!("{action_end}\">")).expect(&self.html).1;
        let button = form.split_once("<button").unwrap().1;
        let field = (attribute(button, "name").unwrap(), attribute(button, "value").unwrap());
        self.submit(action_end, &[field]).await
    }

    /// Of the first field or button with this name.
    pub fn value_of(&self, name: &str) -> String {
        let field = self.html.split_once(&format!("name=\"{name}\"")).expect(&self.html).1;
        attribute(field, "value").unwrap().to_owned()
    }

    /// The one that it shows to be written down.
    pub fn code(&self) -> String {
        self.html
            .split_once("id=\"code\">")
            .expect(&self.html)
            .1
            .split('<')
            .next()
            .unwrap()
            .to_owned()
    }

    /// Follows the first link whose address holds `part`.
    pub async fn follow(&self, part: &str) -> Self {
        let mut links = self.html.split("<a ").skip(1).filter_map(|rest| attribute(rest, "href"));
        let link = links.find(|link| link.contains(part));
        Self::open(
            &self.absolute(link.unwrap_or_else(|| panic!("no link to {part} in {}", self.html))),
        )
        .await
    }

    #[track_caller]
    pub fn says(&self, status: u16, words: &str) -> &Self {
        assert_mentions(&self.html, words);
        assert_eq!(self.status, status);
        self
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) -> &Self {
        assert!(!self.html.contains(words), "{words} is in {}", self.html);
        self
    }

    fn absolute(&self, link: &str) -> String {
        Url::parse(&self.url).unwrap().join(link).unwrap().into()
    }
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.split_once(&format!("{name}=\""))?.1.split('"').next()
}
