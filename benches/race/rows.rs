//! Very many rows in little time: a few are made through the product, and copied in SQL.

use std::{fs::File, path::Path};

use anyhow::Result;
use rusqlite::{Connection, functions::FunctionFlags};

use crate::{programs::cluster::Cluster, sample, source};

/// [`Copying`]'s functions, but for `remote_id`. Their digits are not those of [`sample`].
const POSTGRES_FUNCTIONS: &str = "
    CREATE FUNCTION sample_digits(kind text, n int, count int) RETURNS text
        LANGUAGE sql RETURN left(repeat(md5(kind || n), 1 + count / 32), count);
    CREATE FUNCTION sample_id(prefix text, n int) RETURNS text
        LANGUAGE sql RETURN prefix || '_' || sample_digits(prefix, n, 24)";

/// A table, and the columns in which copy `n` differs from its original `t`. The values may call
/// `sample_id(prefix, n)`, `sample_digits(kind, n, count)` and `remote_id(application)`.
pub type Copying = (&'static str, &'static [(&'static str, &'static str)]);

/// For a database that no process has open. It trades safety for speed until `change` is done.
pub fn edit(file: &Path, change: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
    let database = Connection::open(file)?;
    database.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF;
         PRAGMA cache_size = -1000000; PRAGMA threads = 2; BEGIN",
    )?;
    add_functions(&database)?;
    change(&database)?;
    database.execute_batch("COMMIT; PRAGMA journal_mode = WAL")?;
    drop(database);
    // Or the kernel would write it out in the middle of a measurement.
    Ok(File::open(file)?.sync_all()?)
}

/// Adds copies 1 to `copies` of every row of each table.
pub fn multiply(database: &Connection, tables: &[Copying], copies: usize) -> Result<()> {
    for &(table, differences) in tables {
        let columns = texts(database, "SELECT name FROM pragma_table_info(?1)", table)?;
        let values = values(columns.iter().map(String::as_str), differences);
        let copying = format!(
            "CREATE TEMP TABLE originals AS SELECT * FROM {table};
             WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT {copies})
             INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN originals t;
             DROP TABLE originals"
        );
        without_indexes(database, table, &copying)?;
    }
    Ok(())
}

/// [`multiply`], once for a database.
pub fn multiply_on_postgres(
    cluster: &Cluster,
    database: &str,
    tables: &[Copying],
    copies: usize,
) -> Result<()> {
    let mut script = vec![POSTGRES_FUNCTIONS.to_owned()];
    for &(table, differences) in tables {
        let listing = format!(
            "SELECT column_name FROM information_schema.columns
             WHERE table_schema = current_schema() AND table_name = '{table}' ORDER BY ordinal_position"
        );
        let values = values(cluster.query(database, &listing)?.lines(), differences);
        script.push(format!(
            "INSERT INTO {table} SELECT {values} FROM generate_series(1, {copies}) n, {table} t"
        ));
    }
    cluster.query(database, &script.join(";\n")).map(drop)
}

fn values<'a>(columns: impl Iterator<Item = &'a str>, differences: &[(&str, &str)]) -> String {
    let value = |column: &str| match differences.iter().find(|(name, _)| *name == column) {
        Some((_, value)) => value.to_string(),
        None => format!("t.{column}"),
    };
    Vec::from_iter(columns.map(value)).join(", ")
}

/// Building an index afresh is far quicker than keeping it up.
fn without_indexes(database: &Connection, table: &str, script: &str) -> Result<()> {
    let of_indexes = |column| {
        let condition = "type = 'index' AND tbl_name = ?1 AND sql IS NOT NULL";
        texts(database, &format!("SELECT {column} FROM sqlite_schema WHERE {condition}"), table)
    };
    let (removals, creations) = (of_indexes("'DROP INDEX ' || name")?, of_indexes("sql")?);
    Ok(database.execute_batch(&[removals, vec![script.into()], creations].concat().join(";\n"))?)
}

fn texts(database: &Connection, query: &str, parameter: &str) -> rusqlite::Result<Vec<String>> {
    database.prepare(query)?.query_map([parameter], |row| row.get(0))?.collect()
}

fn add_functions(database: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    database.create_scalar_function("sample_id", 2, flags, |call| {
        Ok(sample::id(&call.get::<String>(0)?, call.get::<u32>(1)? as usize))
    })?;
    database.create_scalar_function("sample_digits", 3, flags, |call| {
        let (number, count) = (call.get::<u32>(1)?, call.get::<u32>(2)?);
        Ok(sample::digits(&call.get::<String>(0)?, number as usize, count as usize))
    })?;
    database.create_scalar_function("remote_id", 1, flags, |call| {
        Ok(source::subscription_id(&call.get::<String>(0)?))
    })
}
