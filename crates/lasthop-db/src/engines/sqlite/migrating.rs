//! Runs one migration on SQLite, where most changes to a table mean making it anew.
//!
//! Foreign keys are off meanwhile, or dropping the old table would delete its children.

use std::collections::HashMap;

use super::Connection;
use crate::{
    error::{Error, Result},
    rows::sql,
};

/// Dropping a table also forgets the highest id that it has given out.
const KEEP_SEQUENCE: [&str; 2] = [
    "DELETE FROM sqlite_sequence WHERE name = $1 AND seq < $2",
    "INSERT INTO sqlite_sequence (name, seq) SELECT name, $2 FROM sqlite_schema
     WHERE name = $1 AND name NOT IN (SELECT name FROM sqlite_sequence)",
];

impl Connection {
    pub fn migrate(&mut self, script: &str) -> Result<()> {
        let (orphans, sequences) = (self.orphans()?, self.sequences()?);
        self.batch(script)?;
        for (table, highest) in sequences {
            for statement in KEEP_SEQUENCE {
                self.answer(&sql(statement).bind(&table).bind(highest))?;
            }
        }
        // Those that someone made by hand before are no reason to refuse an upgrade.
        let is_new = |(table, count): &(String, i64)| count > orphans.get(table).unwrap_or(&0);
        match self.orphans()?.into_iter().find(is_new) {
            Some((table, _)) => Err(Error::Orphans { table }),
            None => Ok(()),
        }
    }

    fn orphans(&mut self) -> Result<HashMap<String, i64>> {
        self.by_table(
            r#"SELECT "table" AS name, COUNT(*) AS value FROM pragma_foreign_key_check GROUP BY 1"#,
        )
    }

    fn sequences(&mut self) -> Result<HashMap<String, i64>> {
        let table = sql("SELECT name FROM sqlite_schema WHERE name = 'sqlite_sequence'");
        if self.answer(&table)?.rows.is_empty() {
            return Ok(HashMap::new());
        }
        self.by_table("SELECT name, seq AS value FROM sqlite_sequence")
    }

    fn by_table(&mut self, query: &'static str) -> Result<HashMap<String, i64>> {
        Ok(HashMap::from_iter(self.answer(&sql(query))?.all()?))
    }
}
