//! What a permit says, in the town's language.

use jiff::Timestamp;
use lasthop_serve::public_url::PublicUrl;
use lasthop_wording::{Variables, Wording};
use permit_pdf::{Content, Phrase};
use permit_rules::{Case, Ruling, Town};

use crate::model::{application::Application, permit::last_minute};

pub fn content(
    application: &Application,
    approved_at: Timestamp,
    town: &Town,
    public_url: &PublicUrl,
) -> Content {
    let (wording, name) = (&town.wording, town.name.of(town.language()));
    let Application { reference, plan, statement, case, .. } = application;
    let messages =
        Messages { wording: wording.clone(), town: name.to_owned(), reference: reference.clone() };
    let (language, held) = (wording.usual(), plan.held(plan.first(), town));
    let when = |time| language.date_and_time(town.local(time).datetime());
    let extra_days = |message, days: u16, limit| {
        let variables = [("days", days.to_string()), ("time", when(limit))];
        (days > 0).then(|| {
            if plan.is_repeated() { days.to_string() } else { messages.text(message, variables) }
        })
    };
    let dates = plan.occasions().map(|it| it.as_an_item(town).for_a_person(language));
    let facts = [
        ("paper.holder", statement.holder.clone()),
        ("paper.purpose", statement.purpose.clone()),
        ("event.place", Some(application.place.clone())),
        ("event.area", plan.area.map(|area| area.written(language))),
        ("event.starts", (!plan.is_repeated()).then(|| when(plan.starts_at()))),
        ("event.ends", (!plan.is_repeated()).then(|| when(plan.ends_at()))),
        ("event.dates", plan.series(town).map(|it| it.for_a_person(language))),
        ("paper.setup", extra_days("paper.from", plan.setup_days, held.starts_at)),
        ("paper.takedown", extra_days("paper.until", plan.takedown_days, last_minute(held))),
        ("event.attendees", (plan.attendees > 0).then(|| plan.attendees.to_string())),
        ("paper.issued", Some(language.date(town.local(approved_at).datetime()))),
    ];
    let stated =
        facts.into_iter().filter_map(|(label, fact)| Some((messages.text(label, []), fact?)));
    Content {
        language: language.tag.to_owned(),
        town: name.to_owned(),
        reference: reference.clone(),
        title: application.permit.clone(),
        facts: stated.collect(),
        conditions: case.permit().and_then(Case::ruling).map_or("", Ruling::detail).to_owned(),
        annex: plan
            .is_repeated()
            .then(|| (messages.text("event.dates", []), Vec::from_iter(dates).join("\n"))),
        validity_url: public_url.join(&format!("/permits/{}", application.code)),
        translate: Box::new(move |phrase| messages.phrase(phrase)),
    }
}

struct Messages {
    wording: Wording,
    town: String,
    reference: String,
}

impl Messages {
    fn phrase(&self, phrase: Phrase) -> String {
        match phrase {
            Phrase::Caption => self.text("paper", []),
            Phrase::Grant => self.text("paper.grant", []),
            Phrase::QrCode => self.text("paper.qr-code", []),
            Phrase::CheckHeading => self.text("paper.check", []),
            Phrase::HowToCheck => self.text("paper.how-to-check", []),
            Phrase::ConditionsHeading => self.text("paper.conditions", []),
            Phrase::NoConditions => self.text("paper.no-conditions", []),
            Phrase::MissingGlyphs { sign } => self.text("paper.stand-in", [("sign", sign.into())]),
            Phrase::PageNumber { page, pages } => {
                self.text("paper.page", [("page", page.to_string()), ("pages", pages.to_string())])
            }
        }
    }

    /// Every message may also use `$town` and `$reference`.
    fn text<const N: usize>(&self, message: &str, more: [(&str, String); N]) -> String {
        let always = [("town", self.town.clone()), ("reference", self.reference.clone())];
        let variables = Variables::from_iter(always.into_iter().chain(more));
        self.wording.usual().text(message, &variables).unwrap_or_else(|| message.to_owned())
    }
}
