//! The rows of Markdown tables.

pub fn cells(line: &str) -> Option<Vec<&str>> {
    let inner = line.strip_prefix('|')?.strip_suffix('|')?;
    Some(inner.split('|').map(|cell| cell.trim().trim_matches('*')).collect())
}

/// The line under a heading, which grows with its columns.
pub fn is_rule(line: &str) -> bool {
    line.starts_with('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
}

/// The heading of each table in a text, with the place of its line.
pub struct Headings<'a>(Vec<(usize, Vec<&'a str>)>);

impl<'a> Headings<'a> {
    pub fn of(lines: &[&'a str]) -> Self {
        let above_a_rule = lines.windows(2).enumerate().filter(|(_, pair)| is_rule(pair[1]));
        Self(above_a_rule.filter_map(|(at, pair)| Some((at, cells(pair[0])?))).collect())
    }

    pub fn above(&self, line: usize, column: usize) -> &'a str {
        let heading = self.0[..self.0.partition_point(|(at, _)| *at < line)].last();
        heading.and_then(|(_, names)| names.get(column)).unwrap_or(&"")
    }
}
