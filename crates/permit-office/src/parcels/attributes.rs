//! The register's other columns, which the catalogue's rules name. A column counts while any parcel
//! has a value in it.

use std::collections::{BTreeMap, HashSet};

use lasthop_db::{Reader, Result, Row, Transaction, sql};
use lasthop_serve::checkup::Checkup;
use permit_rules::{Attributes, Place};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{ROWS_PER_PAGE, table::quoted};
use crate::Office;

const COLUMNS_LISTED: usize = 40;
/// Of 1, by the letters that would have to change.
const LEAST_LIKENESS: f64 = 0.5;

pub async fn columns(reader: &Reader) -> Result<Vec<String>> {
    sql("SELECT name FROM parcel_columns ORDER BY name").all(reader, |row| row.get("name")).await
}

/// By this the rules tell a column that is empty here from one that the register lacks.
pub fn fill_with_nulls(attributes: &mut Attributes, columns: &[String]) {
    for column in columns {
        if !attributes.contains_key(column) {
            attributes.insert(column.clone(), Value::Null);
        }
    }
}

pub async fn add_columns(transaction: &Transaction, names: HashSet<&str>) -> Result<()> {
    for name in names {
        let adding = sql("INSERT INTO parcel_columns (name) VALUES ($1) ON CONFLICT DO NOTHING");
        adding.bind(name).run(transaction).await?;
    }
    Ok(())
}

/// For after parcels have been replaced by ones that have the `written` columns.
pub async fn forget_vanished_columns(
    transaction: &Transaction,
    written: &HashSet<&str>,
) -> Result<()> {
    let mut doubtful = columns(transaction).await?;
    doubtful.retain(|name| !written.contains(&**name));
    if doubtful.is_empty() {
        return Ok(());
    }
    let in_use = columns_in_use(transaction).await?;
    doubtful.retain(|name| !in_use.contains(name));
    for name in doubtful {
        sql("DELETE FROM parcel_columns WHERE name = $1").bind(name).run(transaction).await?;
    }
    Ok(())
}

/// Reads every parcel.
pub async fn columns_in_use(reader: &Reader) -> Result<HashSet<String>> {
    let (mut names, mut after) = (HashSet::new(), String::new());
    let read =
        |row: &Row| Ok((row.get("id")?, row.json::<BTreeMap<String, IgnoredAny>>("attributes")?));
    loop {
        let page = sql("SELECT id, attributes FROM parcels WHERE id > $1 ORDER BY id LIMIT $2");
        let page = page.bind(&after).bind(ROWS_PER_PAGE).all(reader, read).await?;
        if page.is_empty() {
            return Ok(names);
        }
        for (id, attributes) in page {
            names.extend(attributes.into_keys());
            after = id;
        }
    }
}

impl Office {
    /// Reports each rule on a column that no parcel has. An empty register has its own warning.
    pub(crate) async fn check_rule_columns(&self, checkup: &mut Checkup) -> Result<()> {
        if !sql("SELECT id FROM parcels LIMIT 1").exists(&self.database).await? {
            return Ok(());
        }
        let columns = columns(&self.database).await?;
        for permit in &self.catalogue.permit_types {
            for (rule, name) in permit.rule_columns() {
                if !columns.iter().any(|column| Place::is_same_column(column, name)) {
                    let fault = format!(
                        "{rule} of {} names the column {}, which no parcel has, so no place can be had with that permit",
                        permit.id,
                        quoted(name)
                    );
                    checkup.fail("rules", fault, &advice(name, &columns));
                }
            }
        }
        Ok(())
    }
}

fn advice(name: &str, columns: &[String]) -> String {
    let likeness = |column: &str| {
        strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &column.to_lowercase())
    };
    let likeliest = columns.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    match likeliest {
        Some(column) if likeness(column) >= LEAST_LIKENESS => {
            format!("Did you mean {}? Correct the catalogue.", quoted(column))
        }
        Some(_) => {
            let listed = Vec::from_iter(columns.iter().take(COLUMNS_LISTED).map(|it| quoted(it)));
            format!("Name one of {}, or import a file with that column.", listed.join(", "))
        }
        None => "Take the rule out, or import a file with that column.".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_column_gets_the_likely_name_and_a_strange_one_gets_the_list() {
        let columns = ["Kind", "protected"].map(String::from);
        assert!(advice("knid", &columns).starts_with("Did you mean \"Kind\"?"));
        assert!(advice("owner", &columns).starts_with("Name one of \"Kind\", \"protected\""));
    }
}
