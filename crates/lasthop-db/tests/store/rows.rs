//! Rows and ids, as the derives decode and bind them.

use lasthop_db::{Column, FromRow, Json, text_id};

use super::*;

text_id!(ParcelId);

#[derive(Debug, PartialEq, Column, strum::Display, strum::EnumString)]
enum Ground {
    Lawn,
}

#[derive(Debug, PartialEq, FromRow)]
struct Parcel {
    #[row(rename = "parcel_id")]
    id: ParcelId,
    ground: Ground,
    #[row(json)]
    sides: Option<Vec<u32>>,
    #[row(parse)]
    opened_on: Option<jiff::civil::Date>,
    #[row(from = u32)]
    area: f64,
    #[row(flatten, when = "holder")]
    hold: Option<Hold>,
}

#[derive(Debug, PartialEq, FromRow)]
struct Hold {
    holder: String,
}

async fn parcel(sides: Option<&str>, day: Option<&str>, holder: Option<&str>) -> Result<Parcel> {
    let (database, _place) = fresh().await;
    sql("SELECT $5 AS holder, $1 AS parcel_id, $2 AS ground, $3 AS sides, $4 AS opened_on, $6 AS area")
        .bind(ParcelId::from("p1"))
        .bind(Ground::Lawn)
        .bind(sides)
        .bind(day)
        .bind(holder)
        .bind(12_u32)
        .one(&database)
        .await
}

#[tokio::test]
async fn each_field_is_read_from_the_column_of_its_name() {
    let expected = Parcel {
        id: "p1".into(),
        ground: Ground::Lawn,
        sides: Some(vec![3, 4]),
        opened_on: Some(jiff::civil::date(2027, 6, 12)),
        area: 12.0,
        hold: Some(Hold { holder: "sample".into() }),
    };
    assert_eq!(parcel(Some("[3,4]"), Some("2027-06-12"), Some("sample")).await.unwrap(), expected);
}

#[tokio::test]
async fn null_and_the_json_for_it_give_none() {
    for sides in [None, Some("null")] {
        let Parcel { sides, opened_on, hold, .. } = parcel(sides, None, None).await.unwrap();
        assert_eq!((sides, opened_on, hold), (None, None, None));
    }
}

#[tokio::test]
async fn a_value_that_cannot_be_read_is_reported_with_its_column() {
    let (database, _place) = fresh().await;
    let fault = |error: Error| error.to_string();
    let null = || sql("SELECT $1 AS holder").bind(None::<&str>);

    let unparsed = parcel(None, Some("soon"), None).await.map_err(fault).unwrap_err();
    let is_null = null().one::<Hold>(&database).await.map_err(fault).unwrap_err();
    let unselected = null().one::<Parcel>(&database).await.map_err(fault).unwrap_err();

    assert!(unparsed.starts_with("column `opened_on`"), "{unparsed}");
    assert!(is_null.starts_with("column `holder`") && is_null.ends_with("it is NULL"), "{is_null}");
    assert!(unselected.contains("`parcel_id`") && unselected.ends_with("not selected"));
}

#[tokio::test]
async fn a_tuple_is_read_by_position() {
    let (database, _place) = fresh().await;
    let query = || sql("SELECT $1 AS same, $2 AS same").bind(None::<ParcelId>).bind_json(&[1]);

    let (id, Json(list)): (Option<ParcelId>, Json<Vec<u32>>) =
        query().one(&database).await.unwrap();

    assert_eq!((id, list), (None, vec![1]));
    assert!(query().one::<(Option<String>, String, String)>(&database).await.is_err());
}
