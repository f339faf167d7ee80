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
const INCIDENTAL: [&str; 10] =
    ["id", "timestamp", "updated", "modified", "accessed", "seen", "color", "url", "etag", "uuid"];
/// A time that begins like one of these is of the record itself. Another, such as a departure, is news.
const BOOKKEEPING: [&str; 12] = [
    "update", "modif", "edit", "access", "seen", "creat", "check", "fetch", "generat", "server",
    "current", "respon",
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
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(field.chars()).zip(field.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let name = spaced.rsplit('.').next().unwrap_or_default();
    let mut words = name.rsplit(['_', '-', ' ']);
    match (words.next().unwrap_or_default(), words.next()) {
        ("at" | "time", what) => {
            what.is_none_or(|it| BOOKKEEPING.iter().any(|stem| it.starts_with(stem)))
        }
        (last, _) => INCIDENTAL.contains(&last),
    }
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
            ["updated_at", "Last Seen", "createdAt", "status.ID", "last_edited_time"]
                .into_iter()
                .all(is_incidental)
        );
        assert!(
            !["paid", "seat", "status", "", "departure_time", "dueAt"]
                .into_iter()
                .any(is_incidental)
        );
    }
}
