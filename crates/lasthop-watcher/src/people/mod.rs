//! Who is told, and where: from a ticket or a link to a confirmed contact, and on to erasure.

mod codes;
mod connections;
mod contacts;
mod erasure;
mod expiry;
mod export;
mod handle;
pub mod keys;
mod links;
mod logins;
mod notices;
mod preferences;
mod retention;
mod suppressions;
mod tickets;

pub use connections::{Connections, connections_of};
pub use contacts::Contacts;
pub use expiry::delete_stale;
pub use export::Export;
pub use handle::People;
pub use links::Links;
pub use logins::{Login, Logins, Returned};
pub use notices::Notices;
pub use suppressions::Suppressions;
pub use tickets::Tickets;
