//! Finds the catalogue's rules that name a column which no parcel has.

use permit_register::quoted;
use permit_rules::{Catalogue, Place};

const COLUMNS_LISTED: usize = 40;
/// Out of 1, by the letters that would have to change.
const LEAST_LIKENESS: f64 = 0.5;

pub struct UnknownColumn {
    pub fault: String,
    pub advice: String,
}

/// `columns` are those that the register has.
pub fn unknown(catalogue: &Catalogue, columns: &[String]) -> Vec<UnknownColumn> {
    let mut unknown = Vec::new();
    for permit in &catalogue.permit_types {
        for (rule, name) in permit.rule_columns() {
            if !columns.iter().any(|column| Place::is_same_column(column, name)) {
                let fault = format!(
                    "{rule} of {} names the column {}, which no parcel has, so no place can be had with that permit",
                    permit.id,
                    quoted(name)
                );
                unknown.push(UnknownColumn { fault, advice: advice(name, columns) });
            }
        }
    }
    unknown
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
