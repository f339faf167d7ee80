//! What a profile writes: what happened, about what, why, and what to do next.

use serde::Serialize;

/// What the mail templates see.
#[derive(Serialize)]
pub struct Letter {
    pub lang: String,
    pub(crate) sender: String,
    pub subject: String,
    pub heading: String,
    pub(crate) summary: String,
    pub(crate) quote: Option<Fact>,
    pub(crate) next_heading: String,
    pub(crate) next: String,
    pub(crate) actions: Vec<Fact>,
    /// The most important first.
    pub(crate) links: Vec<Link>,
    pub(crate) link: Option<Link>,
    pub(crate) facts: Vec<Fact>,
    pub footer: String,
    pub(crate) footer_links: Vec<Link>,
}

/// A few words, fit to show on a locked screen.
pub struct Brief {
    pub lang: String,
    pub heading: String,
    pub text: String,
    /// The label of the button that opens the settings.
    pub manage: String,
}

#[derive(Clone, Serialize)]
pub(crate) struct Link {
    pub(crate) label: String,
    pub(crate) url: String,
}

#[derive(Serialize)]
pub(crate) struct Fact {
    pub(crate) label: String,
    pub(crate) values: Vec<String>,
}
