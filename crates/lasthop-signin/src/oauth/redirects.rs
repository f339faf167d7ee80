//! Where a browser may be sent with a code (RFC 8252, and RFC 9700, section 2.1).

use lasthop_serve::public_url::is_loopback;
use url::Url;

const LONGEST: usize = 1000;
/// Editors that register these, although MCP allows only https and loopback. Any other scheme may
/// be a browser's, which would pass the code on to a web site.
const APPS: [&str; 4] = ["cursor", "vscode", "vscode-insiders", "windsurf"];

/// It must be https, or http on the person's own machine, or a known app's scheme.
pub fn is_allowed(uri: &str) -> bool {
    let is_plain = uri.len() <= LONGEST && uri.bytes().all(|byte| byte.is_ascii_graphic());
    is_plain
        && Url::parse(uri).is_ok_and(|url| {
            let has_a_safe_scheme = match url.scheme() {
                "http" => is_loopback(&url),
                scheme => scheme == "https" || APPS.contains(&scheme),
            };
            has_a_safe_scheme && url.fragment().is_none() && url.username().is_empty()
        })
}

/// To the letter, but for the port on loopback, which an app knows only once it runs.
pub fn matches(registered: &str, asked: &str) -> bool {
    let without_port = |uri| {
        let mut url = Url::parse(uri).ok().filter(|it| it.scheme() == "http" && is_loopback(it))?;
        url.set_port(None).ok().map(|()| url)
    };
    registered == asked
        || (is_allowed(asked)
            && without_port(registered).is_some_and(|url| Some(url) == without_port(asked)))
}

/// The web site that gets the code, or `None` for a program on the person's own device.
pub fn site_of(uri: &Url) -> Option<&str> {
    uri.host_str().filter(|_| uri.scheme() == "https" && !is_loopback(uri))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_goes_only_where_it_is_safe() {
        for uri in
            ["https://a.example/x?y", "http://[::1]:9/", "http://localhost/", "cursor://back"]
        {
            assert!(is_allowed(uri), "{uri}");
        }
        let unsafe_ones = "http://a.example/ http://localhost.a.example/ https://a.example/#x /back \
            x-safari-https://a.example/ microsoft-edge:https://a.example/ mailto:a@a.example \
            JavaScript:alert(1) data:text/html,x https://a.example@b.example/ https://ä.example/";
        for uri in unsafe_ones.split_whitespace() {
            assert!(!is_allowed(uri), "{uri}");
        }
    }

    #[test]
    fn only_a_port_on_loopback_may_differ() {
        for (registered, asked, fits) in [
            ("http://127.0.0.1/back", "http://127.0.0.1:5000/back", true),
            ("http://localhost:1/back", "http://localhost:2/back", true),
            ("http://localhost/back", "http://localhost:2/other", false),
            ("http://localhost/back", "http://localhost:2/back?more", false),
            ("https://a.example/back", "https://a.example:8443/back", false),
            ("https://a.example/back", "https://a.example/back/", false),
            ("https://a.example/back", "https://A.example/back", false),
        ] {
            assert_eq!(matches(registered, asked), fits, "{asked}");
        }
    }
}
