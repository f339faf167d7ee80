//! What the names of a result's fields mean to a reader.

/// They say less than the field around them or inside them.
const VAGUE: [&str; 10] = [
    "name",
    "value",
    "text",
    "content",
    "result",
    "data",
    "properties",
    "fields",
    "attributes",
    "select",
];
/// The last word of a field that mostly changes along with another.
const INCIDENTAL: [&str; 12] = [
    "id",
    "at",
    "time",
    "timestamp",
    "updated",
    "modified",
    "accessed",
    "seen",
    "color",
    "url",
    "etag",
    "uuid",
];

/// The steps of a path that a person would use, such as `Status` of `properties.Status.status.name`.
pub fn telling<'a>(steps: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut steps = Vec::from_iter(steps);
    steps.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
    let last = steps.last().copied();
    steps.retain(|step| !VAGUE.contains(step));
    if steps.is_empty() { Vec::from_iter(last) } else { steps }
}

/// Such as `updated_at`, `lastSeen` or `status.id`.
pub fn is_incidental(field: &str) -> bool {
    let word = field.rsplit(['.', '_', '-', ' ']).next().unwrap_or(field);
    let hump = word.rfind(char::is_uppercase).map_or(word, |start| &word[start..]);
    INCIDENTAL.iter().any(|it| it.eq_ignore_ascii_case(word) || it.eq_ignore_ascii_case(hump))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_called_by_its_telling_steps_and_a_timestamp_is_incidental() {
        let called = |path: &str| telling(path.split('.')).join(".");
        assert_eq!(
            ["properties.Status.status.name", "data.name", "to.city"].map(called),
            ["Status", "name", "to.city"]
        );
        assert!(
            ["updated_at", "Last Seen", "createdAt", "status.ID"].into_iter().all(is_incidental)
        );
        assert!(!["paid", "seat", "status", ""].into_iter().any(is_incidental));
    }
}
