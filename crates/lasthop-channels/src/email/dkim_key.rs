//! The RSA key that signs mail, with PKCS #1 v1.5 and SHA-256.

use std::{fs, path::Path};

use aws_lc_rs::{
    rand::SystemRandom,
    signature::{RSA_PKCS1_SHA256, RsaKeyPair},
};
use tokio_rustls::rustls::pki_types::{PrivateKeyDer, pem::PemObject};

const EXPECTED: &str =
    "expected an RSA private key in PEM, of at least 2048 bits and with no passphrase";

pub struct Key(RsaKeyPair);

impl Key {
    pub fn read(file: &Path) -> Result<Self, String> {
        let pem = fs::read_to_string(file).map_err(|error| error.to_string())?;
        let pem = pem.trim_start_matches('\u{feff}').trim();
        let pair = match PrivateKeyDer::from_pem_slice(pem.as_bytes()).or(Err(EXPECTED))? {
            PrivateKeyDer::Pkcs8(key) => RsaKeyPair::from_pkcs8(key.secret_pkcs8_der()),
            key => RsaKeyPair::from_der(key.secret_der()),
        };
        Ok(Self(pair.or(Err(EXPECTED))?))
    }

    pub fn sign(&self, message: &[u8]) -> Vec<u8> {
        let mut signature = vec![0; self.0.public_modulus_len()];
        (self.0.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature))
            .expect("the key was checked when it was read");
        signature
    }
}
