//! One SQLite connection, whose statements are prepared once.

use std::{collections::HashMap, path::Path, sync::Arc, time::Duration};

use rusqlite::{OpenFlags, config::DbConfig, types::ToSqlOutput};

use crate::{
    engines::limits::STATEMENT_TIMEOUT,
    error::Result,
    rows::{Answer, Bound, EngineRow, Param, Query, Row, sql},
};

const STATEMENTS_KEPT: usize = 128;

pub(crate) struct Connection {
    inner: rusqlite::Connection,
    shapes: HashMap<&'static str, Shape>,
}

struct Shape {
    /// With `?1` for `$1`, which SQLite would take for a name and number by first appearance.
    text: String,
    columns: Arc<[String]>,
}

/// It makes no file, and takes the path for a path and never for a URI.
pub(crate) fn open_file(file: &Path) -> rusqlite::Result<rusqlite::Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    rusqlite::Connection::open_with_flags(file, flags)
}

impl Connection {
    pub fn open(file: &Path, pragmas: &str) -> Result<Self> {
        let inner = open_file(file)?;
        inner.busy_timeout(STATEMENT_TIMEOUT)?;
        inner.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
        // Otherwise a statement whose plan might depend on a value is prepared anew each time.
        inner.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        inner.execute_batch(pragmas)?;
        Ok(Self { inner, shapes: HashMap::new() })
    }

    /// How long a statement blocks its thread for another connection's lock.
    pub fn wait_for_locks(&self, timeout: Duration) -> Result<()> {
        Ok(self.inner.busy_timeout(timeout)?)
    }

    pub fn answer(&mut self, query: &Query) -> Result<Answer> {
        let shape = self.shapes.entry(query.text).or_insert_with(|| {
            tracing::trace!(text = query.text, "a new statement");
            Shape { text: query.text.replace('$', "?"), columns: Arc::default() }
        });
        let mut statement = self.inner.prepare_cached(&shape.text)?;
        let mut answer = Answer::default();
        for run in 0..query.batch_size().unwrap_or(1) {
            for (number, param) in (1..=statement.parameter_count()).zip(&query.params) {
                match param {
                    Bound::One(value) if run == 0 => statement.raw_bind_parameter(number, value)?,
                    Bound::One(_) => {}
                    Bound::Each(values, _) => statement.raw_bind_parameter(number, &values[run])?,
                }
            }
            let mut found = statement.raw_query();
            while let Some(row) = found.next()? {
                let width = row.as_ref().column_count();
                if shape.columns.len() != width {
                    shape.columns = row.as_ref().column_names().map(String::from).collect();
                }
                let mut values = Vec::with_capacity(width);
                for column in 0..width {
                    values.push(row.get(column)?);
                }
                answer.rows.push(Row(EngineRow::Sqlite { columns: shape.columns.clone(), values }));
            }
            answer.changed += self.inner.changes();
        }
        Ok(answer)
    }

    pub fn script(&mut self, statements: &'static str) -> Result<()> {
        statements.split(';').try_for_each(|statement| self.answer(&sql(statement)).map(drop))
    }

    /// Statements that run once, and so are not kept.
    pub fn batch(&self, script: &str) -> Result<()> {
        Ok(self.inner.execute_batch(script)?)
    }
}

impl rusqlite::ToSql for Param {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match self {
            Self::Integer(value) => value.to_sql(),
            Self::Real(value) => value.to_sql(),
            Self::Text(value) => value.to_sql(),
            Self::Bytes(value) => value.to_sql(),
        }
    }
}
