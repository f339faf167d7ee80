//! What an import tells the operator.

use std::fmt;

use crate::notes::Notes;

pub struct ImportReport {
    pub added: usize,
    pub changed: usize,
    pub(super) unchanged: usize,
    pub(super) notes: Notes,
}

impl ImportReport {
    /// Adds a line at the end.
    pub fn remark(&mut self, remark: String) {
        self.notes.remark(remark);
    }
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { added, changed, unchanged, notes } = self;
        write!(f, "{added} parcels added, {changed} changed, {unchanged} unchanged")?;
        if notes.skipped > 0 {
            write!(f, ", {} skipped", notes.skipped)?;
        }
        notes.fmt(f)
    }
}
