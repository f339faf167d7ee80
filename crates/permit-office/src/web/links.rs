//! Links and redirects within the site, which may be served under a base path.

use axum::response::Redirect;

use super::shared::Shared;

pub fn link(shared: &Shared, path: &str) -> String {
    format!("{}{path}", shared.public_url.base_path())
}

pub fn back_to(shared: &Shared, path: &str) -> Redirect {
    Redirect::to(&link_back(shared, path))
}

/// Anything but a plain path becomes `/`, so that a visitor's input cannot lead off the site.
pub fn link_back(shared: &Shared, path: &str) -> String {
    let is_word = |word: &str| {
        word.starts_with(|c| c != '.')
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    let is_plain = path.strip_prefix('/').is_some_and(|rest| rest.split('/').all(is_word));
    link(shared, if is_plain { path } else { "/" })
}

pub fn is_at_the_desk(path: &str) -> bool {
    path.starts_with("/desk")
}

/// The page that has the form which posts to `path`.
pub fn page_of(path: &str) -> &str {
    let deeper = ["/desk/parcels/", "/desk/clashes/", "/desk/counter/", "/desk/join/"];
    let depth = match path {
        _ if path.starts_with("/account/") => 1,
        _ if deeper.iter().any(|start| path.starts_with(start)) => 3,
        _ => 2,
    };
    path.match_indices('/').nth(depth).map_or(path, |(at, _)| &path[..at])
}
