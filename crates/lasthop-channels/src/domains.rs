/// Kept for documentation by RFC 2606, with all names under them.
const SAMPLES: [&str; 4] = ["example", "example.com", "example.net", "example.org"];

/// Whether `domain` is one that only sample configs have.
pub fn is_sample_domain(domain: &str) -> bool {
    let domain = format!(".{}", domain.to_ascii_lowercase());
    SAMPLES.iter().any(|sample| domain.ends_with(&format!(".{sample}")))
}
