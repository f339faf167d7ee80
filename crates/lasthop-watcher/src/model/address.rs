//! What the records keep of an address, apart from the address itself.

use lasthop_channels::{Address, Masked};
use lasthop_db::{Column, FromRow, Json, Result, Row};
use lasthop_serve::tokens::sha256_hex;

use super::ids::AddressHash;

impl AddressHash {
    pub fn of(address: &Address) -> Self {
        sha256_hex(address.canonical()).into()
    }

    /// The same for addresses that most likely reach one recipient, as `ada+1@` and `ada+2@` do.
    pub fn of_recipient(address: &Address) -> Self {
        sha256_hex(address.recipient()).into()
    }
}

/// From a contact's `address` and `removal`, whether or not the contact has been removed.
pub struct MaskedAddress(pub Masked);

impl FromRow for MaskedAddress {
    fn from_row(row: &Row) -> Result<Self> {
        let address = row.named("address")?;
        Ok(Self(match Option::<String>::from_cell(row.named("removal")?)?.as_deref() {
            Some("masked") => Json::<Masked>::from_cell(address)?.0,
            _ => Masked::of(&Json::<Address>::from_cell(address)?.0),
        }))
    }
}
