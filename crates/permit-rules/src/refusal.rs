/// Why something cannot be done: every reason, in words for a citizen, each saying what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", reasons.join(" "))]
pub struct Refusal {
    pub reasons: Vec<String>,
}

impl Refusal {
    pub fn because(reason: impl Into<String>) -> Self {
        Self { reasons: vec![reason.into()] }
    }

    /// Refuses if there is any reason to.
    pub fn if_any(reasons: impl IntoIterator<Item = String>) -> Result<(), Self> {
        let reasons: Vec<_> = reasons.into_iter().collect();
        if reasons.is_empty() { Ok(()) } else { Err(Self { reasons }) }
    }
}

pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
