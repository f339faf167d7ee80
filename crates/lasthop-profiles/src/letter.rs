//! What a profile writes: what happened, about what, why, and what to do next.

use std::{borrow::Cow, sync::Arc};

use minijinja::{
    Value,
    value::{Enumerator, Object},
};
use serde::Serialize;

/// What the mail templates see. What only they read is made as their own values from the start.
#[derive(Serialize)]
pub struct Letter {
    pub lang: String,
    pub(crate) sender: Value,
    pub subject: String,
    pub heading: String,
    pub(crate) summary: Value,
    /// A [`Fact`], or none.
    pub(crate) quote: Value,
    pub(crate) next_heading: Value,
    pub(crate) next: Value,
    /// A list of [`Fact`]s, like `facts`.
    pub(crate) actions: Value,
    /// A list of [`link`]s, like `footer_links`. The most important comes first.
    pub(crate) links: Value,
    /// The main [`link`], or none.
    pub(crate) link: Value,
    pub(crate) facts: Value,
    pub footer: String,
    pub(crate) footer_links: Value,
}

impl Letter {
    pub(crate) fn plain_body(&self) -> String {
        let listed = |facts: &Value| Vec::from_iter(facts.try_iter().into_iter().flatten());
        let facts = [vec![self.quote.clone()], listed(&self.actions), listed(&self.facts)].concat();
        let part = |fact: &Value, name| fact.get_attr(name).ok()?.as_str().map(str::to_owned);
        let lines = facts
            .iter()
            .filter_map(|it| Some(format!("{}: {}", part(it, "label")?, part(it, "text")?)));
        let words = [&self.summary, &self.next].map(Value::to_string).into_iter();
        Vec::from_iter(words.filter(|it| !it.is_empty()).chain(lines)).join("\n")
    }

    pub(crate) fn context(&self) -> Value {
        Value::from_object(Fields([
            ("lang", Value::from(&self.lang)),
            ("sender", self.sender.clone()),
            ("subject", Value::from(&self.subject)),
            ("heading", Value::from(&self.heading)),
            ("summary", self.summary.clone()),
            ("quote", self.quote.clone()),
            ("next_heading", self.next_heading.clone()),
            ("next", self.next.clone()),
            ("actions", self.actions.clone()),
            ("links", self.links.clone()),
            ("link", self.link.clone()),
            ("facts", self.facts.clone()),
            ("footer", Value::from(&self.footer)),
            ("footer_links", self.footer_links.clone()),
        ]))
    }
}

/// A few words, fit to show on a locked screen.
pub struct Brief {
    pub lang: String,
    pub heading: String,
    pub text: String,
    /// The label of the button that opens the settings.
    pub manage: String,
}

pub(crate) fn link(label: &str, url: &str) -> Value {
    Value::from_object(Fields([("label", label.into()), ("url", url.into())]))
}

pub(crate) struct Fact<'a> {
    pub label: Cow<'a, str>,
    pub values: Vec<Value>,
}

/// `text` is the values with commas between them, which spares a template the `join` filter.
impl From<Fact<'_>> for Value {
    fn from(Fact { label, values }: Fact) -> Self {
        let text = match values.as_slice() {
            [only] => only.clone(),
            all => Vec::from_iter(all.iter().filter_map(Value::as_str)).join(", ").into(),
        };
        let fields = [("label", label.into()), ("values", values.into()), ("text", text)];
        Value::from_object(Fields(fields))
    }
}

/// A map for a template, in one allocation.
#[derive(Debug)]
struct Fields<const N: usize>([(&'static str, Value); N]);

impl<const N: usize> Object for Fields<N> {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|&(name, _)| name.into()).collect())
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(N)
    }
}
