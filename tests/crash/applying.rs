//! Makes one application through the office's own tools, and copies it onto other parcels.

use lasthop_db::sql;

use crate::{copies, support::*};

pub async fn under_review(office: &Office, count: usize) -> Vec<Application> {
    office.application_under_review().await;
    let rows = (0..count).map(|number| format!("{number},Sample plot {number},20000\n"));
    let imported = office.import(format!("id,name,area\n{}", String::from_iter(rows)), &[]).await;
    assert!(imported.succeeded, "{imported:?}");
    copies::multiply(office, 1, count).await;

    let database = office.open_database().await;
    let all = sql("SELECT id, reference FROM applications ORDER BY number").all(&database).await;
    database.close().await;
    let all = Vec::from_iter(
        all.unwrap().into_iter().map(|(id, reference)| Application { id, reference }),
    );
    assert_eq!(all.len(), count);
    all
}
