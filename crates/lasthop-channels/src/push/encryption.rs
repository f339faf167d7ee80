//! Message encryption for Web Push (RFC 8291): one `aes128gcm` record under a fresh key.

use aws_lc_rs::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    agreement::{self, ECDH_P256, PrivateKey, UnparsedPublicKey},
    error::Unspecified,
    hkdf::{HKDF_SHA256, KeyType, Prk, Salt},
    rand,
};

use super::subscription::Keys;

const RECORD_SIZE: u32 = 4096;
const LAST_RECORD: u8 = 2;

pub fn encrypt(receiver: &Keys, plaintext: Vec<u8>) -> Result<Vec<u8>, Unspecified> {
    let mut salt = [0; 16];
    rand::fill(&mut salt)?;
    encrypt_with(&PrivateKey::generate(&ECDH_P256)?, salt, receiver, plaintext)
}

fn encrypt_with(
    ours: &PrivateKey,
    salt: [u8; 16],
    receiver: &Keys,
    mut record: Vec<u8>,
) -> Result<Vec<u8>, Unspecified> {
    let our_public = ours.compute_public_key()?;
    let our_public = our_public.as_ref();
    let theirs = UnparsedPublicKey::new(&ECDH_P256, &receiver.public_key);
    let shared = agreement::agree(ours, theirs, Unspecified, |secret| {
        Ok(Salt::new(HKDF_SHA256, &receiver.auth_secret).extract(secret))
    })?;

    let material: [u8; 32] =
        expand(&shared, &[b"WebPush: info\0", &receiver.public_key, our_public])?;
    let content = Salt::new(HKDF_SHA256, &salt).extract(&material);
    let key: [u8; 16] = expand(&content, &[b"Content-Encoding: aes128gcm\0"])?;
    let nonce = Nonce::assume_unique_for_key(expand(&content, &[b"Content-Encoding: nonce\0"])?);

    record.push(LAST_RECORD);
    LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key)?).seal_in_place_append_tag(
        nonce,
        Aad::empty(),
        &mut record,
    )?;
    Ok([&salt[..], &RECORD_SIZE.to_be_bytes(), &[our_public.len() as u8], our_public, &record]
        .concat())
}

fn expand<const N: usize>(key: &Prk, info: &[&[u8]]) -> Result<[u8; N], Unspecified> {
    struct Length(usize);
    impl KeyType for Length {
        fn len(&self) -> usize {
            self.0
        }
    }

    let mut output = [0; N];
    key.expand(info, Length(N))?.fill(&mut output)?;
    Ok(output)
}

#[cfg(test)]
mod tests {
    use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

    use super::*;
    use crate::push::subscription::EncodedKeys;

    fn bytes(base64: &str) -> Vec<u8> {
        BASE64_URL_SAFE_NO_PAD.decode(base64).unwrap()
    }

    /// The receiver in section 5 of RFC 8291.
    fn receiver() -> Keys {
        let p256dh = "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
        EncodedKeys { p256dh: p256dh.into(), auth: "BTBZMqHH6r4Tts7J_aSIgg".into() }
            .try_into()
            .unwrap()
    }

    #[test]
    fn the_example_of_rfc_8291_comes_out_byte_for_byte() {
        let ours = PrivateKey::from_private_key(
            &ECDH_P256,
            &bytes("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"),
        );
        let salt = bytes("DGv6ra1nlYgDCS1FRnbzlw").try_into().unwrap();
        let plaintext = b"When I grow up, I want to be a watermelon".to_vec();

        let body = encrypt_with(&ours.unwrap(), salt, &receiver(), plaintext).unwrap();

        let expected = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS\
                        6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
        assert_eq!(body, bytes(expected));
        assert_eq!(body.len(), 144);
    }

    #[test]
    fn every_message_has_its_own_salt_and_key() {
        let [one, other] = [(); 2].map(|()| encrypt(&receiver(), b"same".to_vec()).unwrap());
        assert_ne!(one[..16], other[..16]);
        assert_ne!(one[21..86], other[21..86]);
    }
}
