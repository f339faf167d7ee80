//! Text that is a list of records, as a log of commits is: each begins with the same `Label: value`
//! line, and has more such lines.

use super::node::quoted;

const LONGEST_LABEL: usize = 40;

/// The label and the value of a line such as `Status: open` or `- **Status:** open`.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once(':')?;
    let value = value.trim_start_matches('*').strip_prefix(' ')?.trim();
    let label = label.trim_matches(['*', '-', '#', ' ', '\t']);
    let is_label = label.len() <= LONGEST_LABEL && label.starts_with(char::is_alphabetic);
    (is_label && !value.is_empty()).then_some((label, value))
}

/// The label with which each record begins, if the text has several.
pub fn opening_label(text: &str) -> Option<&str> {
    let (opening, _) = text.lines().find_map(labelled)?;
    let (mut count, mut second) = (0, None);
    for (line, next) in text.lines().zip(text.lines().skip(1).chain([""])) {
        if labelled(line).is_some_and(|(label, _)| label == opening) {
            let (label, _) = labelled(next).filter(|(label, _)| *label != opening)?;
            count += usize::from(*second.get_or_insert(label) == label);
        }
    }
    (count >= 2).then_some(opening)
}

/// The text before the first record, and the records as a JSON list. A line with no label of its own
/// goes on with the field before it.
pub fn split(text: &str, opening: &str) -> (String, String) {
    let (mut preface, mut list) = (String::new(), String::from("["));
    let mut fields: Vec<(&str, String)> = Vec::new();
    let mut is_in_head = false;
    for line in text.lines() {
        let is_new =
            |label| is_in_head && fields.len() < 32 && fields.iter().all(|it| it.0 != label);
        match labelled(line).filter(|&(label, _)| label == opening || is_new(label)) {
            Some((label, value)) => {
                if label == opening {
                    close(&mut fields, &mut list);
                }
                fields.push((label, value.to_owned()));
                is_in_head = true;
            }
            None => {
                let open = fields.last_mut().map_or(&mut preface, |(_, value)| value);
                open.extend(["\n", line]);
                is_in_head &= !line.trim().is_empty();
            }
        }
    }
    close(&mut fields, &mut list);
    (preface, list + "]")
}

fn close(fields: &mut Vec<(&str, String)>, list: &mut String) {
    if !fields.is_empty() {
        let write = |(label, value): (_, String)| [quoted(label), quoted(value.trim())].join(":");
        let record = Vec::from_iter(fields.drain(..).map(write)).join(",");
        list.extend([if list.len() > 1 { ",{" } else { "{" }, &record, "}"]);
    }
}
