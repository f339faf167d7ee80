//! Applications for unit tests: a private gathering from the sample catalogue, which costs €25.

#![cfg(test)]

use jiff::Timestamp;
use permit_rules::{Attributes, Catalogue, Place, Plan, Screening, Setting, Statement};

use crate::model::application::Application;

pub fn catalogue() -> Catalogue {
    toml::from_str(include_str!("../../samples/catalogue.toml")).unwrap()
}

/// It holds its place, and nothing is filed or paid.
pub fn opened() -> Application {
    let time = |text: &str| text.parse::<Timestamp>().unwrap();
    let (catalogue, opened_at) = (catalogue(), time("2027-03-01T09:00:00Z"));
    let hours = ["2027-06-05T10:00Z", "2027-06-05T16:00Z"];
    let plan = Plan::read(&catalogue.town, hours, 40, [0, 0]).unwrap();
    let attributes = Attributes::new();
    let setting = Setting { plan: &plan, place: Place::new(5000, &attributes) };
    let permit = catalogue.permit_type("gathering").unwrap();
    Application {
        id: "app_1".into(),
        number: 1,
        reference: "RIV-2027-00001".into(),
        code: "permit_1".into(),
        citizen: "ada".into(),
        statement: Statement::default(),
        permit_type: permit.id.clone(),
        parcel_id: "green".into(),
        permit: permit.title.of(catalogue.town.language()).into(),
        place: "The Green".into(),
        case: permit.open_case(setting, &catalogue, opened_at).unwrap().1,
        amendment: None,
        plan,
        revision: 1,
        opened_at,
        last_form: None,
    }
}

/// It is complete and paid.
pub fn under_review() -> Application {
    let application = opened();
    let filed = application.case.file(&[("IDENTITY".into(), Screening::Unscreened)]).unwrap();
    let agreed = filed.consent(filed.bill_version()).unwrap();
    Application { case: agreed.receive(agreed.due(), agreed.bill_version()), ..application }
}
