//! The JSON that the API gives, and that a person downloads. Doc comments go into `/openapi.json`.

mod download;
mod notices;
mod people;
mod sources;
mod watches;

pub use download::Download;
pub use notices::Notice;
pub use people::{Contact, Person};
pub use sources::Source;
pub use watches::Watch;
