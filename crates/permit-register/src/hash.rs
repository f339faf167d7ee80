//! The hash by which parcels are compared. It is stored, so its input must never change.

use aws_lc_rs::digest::{SHA256, digest};

/// The first eight bytes of a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(pub i64);

impl Hash {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let digest = digest(&SHA256, bytes.as_ref());
        Self(i64::from_be_bytes(*digest.as_ref().first_chunk().expect("it has 32 bytes")))
    }
}
