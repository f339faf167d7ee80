//! What a permit says, in the town's language.

use jiff::Timestamp;
use lasthop_serve::wording::{Language, Variables, Wording};
use permit_rules::Ruling;

use super::last_minute;
use crate::{Office, applications::Application};

pub struct Content {
    wording: Wording,
    pub town: String,
    pub reference: String,
    pub title: String,
    /// Each with its label.
    pub facts: Vec<(String, String)>,
    pub conditions: String,
    pub validity_url: String,
}

impl Content {
    pub fn of(office: &Office, application: &Application, approved_at: Timestamp) -> Self {
        let Application { plan, statement, case, .. } = application;
        let mut content = Self {
            wording: office.site.wording.clone(),
            town: office.catalogue.town.name.clone(),
            reference: application.reference.clone(),
            title: application.permit.clone(),
            facts: Vec::new(),
            conditions: case.ruling().map_or("", Ruling::detail).to_owned(),
            validity_url: office
                .settings
                .public_url
                .join(&format!("/permits/{}", application.code)),
        };
        let (language, held) = (content.language(), plan.held(&office.catalogue.town));
        let when = |time| language.date_and_time(office.local(time));
        let extra_days = |message, days: u16, limit| {
            let variables = [("days", days.to_string()), ("time", when(limit))];
            (days > 0).then(|| content.say_with(message, variables))
        };
        let facts = [
            ("paper.holder", statement.holder.clone()),
            ("paper.purpose", statement.purpose.clone()),
            ("event.place", Some(application.place.clone())),
            ("event.starts", Some(when(plan.starts_at))),
            ("event.ends", Some(when(plan.ends_at))),
            ("paper.setup", extra_days("paper.from", plan.setup_days, held.starts_at)),
            ("paper.takedown", extra_days("paper.until", plan.takedown_days, last_minute(held))),
            ("event.attendees", Some(plan.attendees.to_string())),
            ("paper.issued", Some(language.date(office.local(approved_at)))),
        ];
        let stated =
            facts.into_iter().filter_map(|(label, fact)| Some((content.say(label), fact?)));
        content.facts = stated.collect();
        content
    }

    pub fn language(&self) -> Language<'_> {
        self.wording.choose([])
    }

    pub fn say(&self, message: &str) -> String {
        self.say_with(message, [])
    }

    /// Every message may also use `$town` and `$reference`.
    pub fn say_with<const N: usize>(&self, message: &str, more: [(&str, String); N]) -> String {
        let always = [("town", self.town.clone()), ("reference", self.reference.clone())];
        let variables = Variables::from_iter(always.into_iter().chain(more));
        self.language().text(message, &variables).unwrap_or_else(|| message.to_owned())
    }
}
