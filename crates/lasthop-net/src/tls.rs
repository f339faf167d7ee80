//! Whom we trust as a TLS client.

use std::sync::{Arc, LazyLock};

use rustls_platform_verifier::Verifier;
use tokio_rustls::rustls::{self, ClientConfig, pki_types::CertificateDer};

/// Read once, since each copy of the system's certificates costs time and memory.
pub(crate) static FOR_HTTP: LazyLock<Option<ClientConfig>> = LazyLock::new(|| {
    let mut config = tls_config(Vec::new()).ok()?;
    config.alpn_protocols = vec!["h2".into(), "http/1.1".into()];
    Some(config)
});

/// Trusts `authorities` besides the system's.
pub fn tls_config(
    authorities: Vec<CertificateDer<'static>>,
) -> Result<ClientConfig, rustls::Error> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?;
    let verifier = Verifier::new_with_extra_roots(authorities, provider)?;
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    Ok(builder.with_no_client_auth())
}
