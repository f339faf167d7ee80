//! The API's routes. A route is added with its description, or not at all.

use utoipa_axum::{router::OpenApiRouter, routes};

use super::{contacts, hooks, notices, people, push, sign_ins, watches};
use crate::web::state::Web;

pub fn with_a_key() -> OpenApiRouter<Web> {
    OpenApiRouter::default()
        .routes(routes!(people::put, people::show, people::erase))
        .routes(routes!(contacts::add))
        .routes(routes!(contacts::remove))
        .routes(routes!(contacts::put_order))
        .routes(routes!(people::replace_key))
        .routes(routes!(people::signup_link))
        .routes(routes!(sign_ins::login_link))
        .routes(routes!(sign_ins::put_token, sign_ins::sign_out))
        .routes(routes!(notices::create, notices::list))
        .routes(routes!(notices::show, notices::cancel))
        .routes(routes!(watches::sources))
        .routes(routes!(watches::list))
        .routes(routes!(watches::create))
        .routes(routes!(watches::show, watches::stop))
        .routes(routes!(watches::replace_token))
        .routes(routes!(watches::pause))
        .routes(routes!(watches::resume))
}

pub fn without_a_key() -> OpenApiRouter<Web> {
    OpenApiRouter::default()
        .routes(routes!(hooks::receive))
        .routes(routes!(push::key))
        .routes(routes!(push::renew))
}
