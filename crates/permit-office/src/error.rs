use permit_rules::Refusal;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}

pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Refusal::because(reason).into())
}
