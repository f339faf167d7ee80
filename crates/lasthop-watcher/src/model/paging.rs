//! A list of notices is read in pages, from the newest back.

use super::ids::NoticeId;

/// Which page to read.
#[derive(Clone, Copy)]
pub struct Paging {
    /// Only notices with a lower id.
    pub before: NoticeId,
    pub most: u32,
}

impl Paging {
    pub fn new(before: Option<NoticeId>, most: u32) -> Self {
        Self { before: before.unwrap_or(NoticeId(i64::MAX)), most }
    }

    /// One more than fits, which shows whether there is another page.
    pub fn rows_to_read(self) -> i64 {
        i64::from(self.most) + 1
    }

    /// Cuts rows that come newest first down to the page. Gives the `before` of the next page.
    pub fn cut<T>(self, rows: &mut Vec<T>, id_of: fn(&T) -> NoticeId) -> Option<NoticeId> {
        let has_more = rows.len() > self.most as usize;
        rows.truncate(self.most as usize);
        rows.last().filter(|_| has_more).map(id_of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_page_that_leaves_rows_out_leads_to_another() {
        let cut = |ids: &[i64]| {
            let mut rows = Vec::from_iter(ids.iter().copied().map(NoticeId));
            (Paging::new(None, 2).cut(&mut rows, |id| *id), rows.len())
        };
        assert_eq!(cut(&[9, 7, 4]), (Some(NoticeId(7)), 2));
        assert_eq!(cut(&[9, 7]), (None, 2));
        assert_eq!(cut(&[]), (None, 0));
    }
}
