//! Makes the applications, through the office's own tools.
//!
//! Before it books, the office reads all bookings of the parcel and all open cases of the citizen.
//! So each application has its own parcel, and an applicant has only a few.

use futures_util::{StreamExt, stream};
use permit_office::{Admin, Config, Role};

use crate::{CALLERS, support::*};

const FOR_EACH_APPLICANT: usize = 8;
const PLOT: &str = "Sample plot";

pub async fn under_review(office: &Office, count: usize) -> Vec<Application> {
    let parcels = import_parcels(office, count).await;
    let config = Config::load(&office.config()).unwrap();
    let admin = Admin::open(config, office.clock.clone()).await.unwrap();
    let apply_for_all = async |(applicant, parcels): (usize, &[Value])| {
        let name = format!("sample-{applicant}");
        let token = admin.create_token(&name, Role::Citizen).await.unwrap();
        let assistant = office.connect(Host::agreeing(), Era::Stateless, token.reveal()).await;
        let mut applications = Vec::new();
        for parcel in parcels {
            applications.push(apply_and_pay(&assistant, parcel).await);
        }
        assistant.close().await;
        applications
    };
    let applicants = stream::iter(parcels.chunks(FOR_EACH_APPLICANT).enumerate());
    let applications = applicants.map(apply_for_all).buffer_unordered(CALLERS).concat().await;
    admin.close().await;
    applications
}

/// Gives their ids.
async fn import_parcels(office: &Office, count: usize) -> Vec<Value> {
    let rows = (0..count).map(|number| format!("{number},{PLOT} {number},20000\n"));
    let imported = office.import(format!("id,name,area\n{}", String::from_iter(rows)), &[]).await;
    assert!(imported.succeeded, "{imported:?}");
    let listed = office.cli(&["parcels", "list", "--json"]).await;
    let parcels: Vec<Value> = serde_json::from_str(&listed.stdout).unwrap();
    let plots = parcels.into_iter().filter(|parcel| text(&parcel["name"]).starts_with(PLOT));
    let ids = Vec::from_iter(plots.map(|mut parcel| parcel["parcel_id"].take()));
    assert_eq!(ids.len(), count);
    ids
}

async fn apply_and_pay(assistant: &Assistant, parcel: &Value) -> Application {
    assistant.succeed("select_permit_type", assistant.festival()).await;
    let committed = assistant.call("commit_location", json!({"parcel_id": parcel})).await;
    let application = Application::of(&committed);
    let filed = assistant.file(&application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assert_eq!(filed["accepted"], true);
    assistant.succeed("acknowledge_fees", json!({"application_id": application.id})).await;
    assert_eq!(assistant.pay(&application, "sandbox_ok").await["paid"], true);
    application
}
