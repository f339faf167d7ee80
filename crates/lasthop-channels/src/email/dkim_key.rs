//! The RSA key that signs mail, with PKCS #1 v1.5 and SHA-256.

use std::{fs, path::Path};

use aws_lc_rs::{
    digest::{SHA256, digest},
    rand::SystemRandom,
    signature::{RSA_PKCS1_SHA256, RsaKeyPair},
};
use crypto_bigint::{
    Encoding, U2048,
    modular::runtime_mod::{DynResidue, DynResidueParams},
};
use pkcs1::RsaPrivateKey;
use pkcs8::PrivateKeyInfo;
use tokio_rustls::rustls::pki_types::{PrivateKeyDer, pem::PemObject};

/// What comes before a SHA-256 hash in a signature (RFC 8017, section 9.2).
const DIGEST_INFO: &[u8] =
    b"\x30\x31\x30\x0d\x06\x09\x60\x86\x48\x01\x65\x03\x04\x02\x01\x05\x00\x04\x20";

pub enum Key {
    Usual(RsaKeyPair),
    Short(Box<ShortKey>),
}

/// aws-lc signs with no key under 2048 bits, but DKIM allows 1024 (RFC 8301), and many domains have
/// published such a key.
pub struct ShortKey {
    modulus: DynResidueParams<{ U2048::LIMBS }>,
    private_exponent: U2048,
    bytes: usize,
}

impl Key {
    pub fn read(file: &Path) -> Result<Self, String> {
        let pem = fs::read_to_string(file).map_err(|error| error.to_string())?;
        Self::from_pem(pem.trim_start_matches('\u{feff}').trim())
            .ok_or_else(|| "expected an RSA private key in PEM, with no passphrase".into())
    }

    fn from_pem(pem: &str) -> Option<Self> {
        let file = PrivateKeyDer::from_pem_slice(pem.as_bytes()).ok()?;
        let pkcs1 = match &file {
            PrivateKeyDer::Pkcs8(key) => {
                PrivateKeyInfo::try_from(key.secret_pkcs8_der()).ok()?.private_key
            }
            key => key.secret_der(),
        };
        match RsaKeyPair::from_der(pkcs1) {
            Ok(pair) => Some(Self::Usual(pair)),
            Err(_) => ShortKey::new(pkcs1).map(|key| Self::Short(Box::new(key))),
        }
    }

    pub fn sign(&self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Usual(pair) => {
                let mut signature = vec![0; pair.public_modulus_len()];
                pair.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature)
                    .expect("the key was checked when it was read");
                signature
            }
            Self::Short(key) => key.sign(message),
        }
    }
}

impl ShortKey {
    fn new(pkcs1: &[u8]) -> Option<Self> {
        let key = RsaPrivateKey::try_from(pkcs1).ok()?;
        let modulus = key.modulus.as_bytes();
        if modulus.len() < 64 || modulus.last()? % 2 == 0 {
            return None;
        }
        let short = Self {
            modulus: DynResidueParams::new(&number(modulus)?),
            private_exponent: number(key.private_exponent.as_bytes())?,
            bytes: modulus.len(),
        };
        // A damaged key would sign every mail wrongly, and nothing here would notice.
        let (sample, public_exponent) =
            (U2048::from_u8(2), number(key.public_exponent.as_bytes())?);
        let signed = short.power(&sample, &short.private_exponent);
        (short.power(&signed, &public_exponent) == sample).then_some(short)
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        let hash = digest(&SHA256, message);
        let padding = vec![0xff; self.bytes - 3 - DIGEST_INFO.len() - hash.as_ref().len()];
        let padded = [&[0, 1][..], &padding, &[0], DIGEST_INFO, hash.as_ref()].concat();
        let padded = number(&padded).expect("it is as long as the modulus");
        let signature = self.power(&padded, &self.private_exponent).to_be_bytes();
        signature[U2048::BYTES - self.bytes..].to_vec()
    }

    /// In constant time.
    fn power(&self, base: &U2048, exponent: &U2048) -> U2048 {
        DynResidue::new(base, self.modulus).pow_bounded_exp(exponent, self.bytes * 8).retrieve()
    }
}

fn number(big_endian: &[u8]) -> Option<U2048> {
    let mut bytes = [0; U2048::BYTES];
    bytes[U2048::BYTES.checked_sub(big_endian.len())?..].copy_from_slice(big_endian);
    Some(U2048::from_be_bytes(bytes))
}
