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

    /// Both values, or the reasons of both.
    pub fn both<A, B>(one: Result<A, Self>, other: Result<B, Self>) -> Result<(A, B), Self> {
        match (one, other) {
            (Ok(one), Ok(other)) => Ok((one, other)),
            (one, other) => {
                let refusals = one.err().into_iter().chain(other.err());
                Err(Self { reasons: refusals.flat_map(|refusal| refusal.reasons).collect() })
            }
        }
    }
}

pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

const LONGEST_REASON: usize = 2000;

/// A clerk's reason for a step that is not a decision.
pub fn read_reason(typed: &str) -> Result<String, Refusal> {
    let is_fit = (1..=LONGEST_REASON).contains(&typed.trim().chars().count());
    is_fit.then(|| typed.trim().to_owned()).ok_or_else(|| {
        Refusal::because(format!("Give the reason, in at most {LONGEST_REASON} characters."))
    })
}
