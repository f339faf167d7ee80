//! A person's sign-in to a source by OAuth, through rmcp. Each step takes and gives plain data, so
//! that the caller can store it and any node can take the next step.

use std::time::Duration;

use lasthop_net::is_private_host;
use reqwest::StatusCode;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, CredentialStore,
    InMemoryCredentialStore, InMemoryStateStore, OAuthClientConfig, StateStore,
    StoredAuthorizationState, StoredCredentials,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::error::Error;

/// How an authorization server says that it has forgotten our client.
const UNKNOWN_CLIENT: [&str; 2] = ["invalid_client", "unauthorized_client"];
/// What servers say in place of `invalid_grant`, though also of a passing fault.
const OTHER_REFUSALS: [&str; 5] =
    ["invalid_request", "invalid_scope", "invalid_token", "access_denied", "bad_refresh_token"];

/// Who we are to an authorization server.
pub struct Introduction<'a> {
    pub name: &'a str,
    pub redirect_url: &'a Url,
    pub is_on_loopback: bool,
    /// The id and the secret of a client that was registered beforehand.
    pub registered: Option<(&'a str, Option<&'a str>)>,
    /// Where [`client_document`] is served, if that is public.
    pub document_url: Option<&'a str>,
    /// In place of what the source asks for.
    pub scope: Option<&'a str>,
}

/// Our client at the authorization server of one source.
#[derive(Clone, Serialize, Deserialize)]
struct Registration {
    source_url: Url,
    resource: String,
    server: AuthorizationMetadata,
    client_id: String,
    client_secret: Option<String>,
    redirect_url: Url,
}

/// The person has been sent to the authorization server.
#[derive(Serialize, Deserialize)]
pub struct PendingLogin {
    registration: Registration,
    request: StoredAuthorizationState,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Authorization {
    registration: Registration,
    credentials: StoredCredentials,
}

/// A refresh for which all is prepared, so that its lock is held for one request only.
pub struct Refresh {
    manager: AuthorizationManager,
    store: InMemoryCredentialStore,
    registration: Registration,
}

#[derive(Debug, thiserror::Error)]
pub enum LoginError {
    #[error("the source offers no sign-in by OAuth")]
    NotOffered,
    #[error(
        "the source's authorization server takes only clients that were registered beforehand: give `login.client_id` in the source's table, or a token in `headers`"
    )]
    NeedsClient,
    /// It may quote the server.
    #[error("{0:.300}")]
    Failed(String),
}

impl From<AuthError> for LoginError {
    fn from(error: AuthError) -> Self {
        Self::Failed(error.to_string())
    }
}

pub fn client_document(name: &str, document_url: &str, redirect_url: &str) -> Value {
    json!({
        "client_id": document_url, "client_name": name, "redirect_uris": [redirect_url],
        "grant_types": ["authorization_code", "refresh_token"], "response_types": ["code"],
        "token_endpoint_auth_method": "none", "application_type": "web",
    })
}

impl PendingLogin {
    /// Also gives the URL to send the person to. `challenge` is the source's `WWW-Authenticate`.
    pub async fn begin(
        source_url: &Url,
        challenge: Option<&str>,
        we: &Introduction<'_>,
    ) -> Result<(Self, Url), LoginError> {
        let (mut manager, states) = (manager_for(source_url).await?, InMemoryStateStore::new());
        let found = manager.resolve_metadata_from_challenge(challenge).await?;
        if !found.source.is_discovered() && challenge.is_none() {
            return Err(LoginError::NotOffered);
        }
        manager.set_metadata(found.metadata.clone());
        manager.set_state_store(states.clone());
        let asked_for = manager.select_initial_scopes(&[]).await;
        let scopes = match we.scope {
            Some(scope) => Vec::from_iter(scope.split_whitespace()),
            None => Vec::from_iter(asked_for.iter().map(String::as_str)),
        };
        let client = choose_client(&mut manager, &found.metadata, we, &scopes).await?;
        manager.configure_client(client.clone())?;

        let url = Url::parse(&manager.get_authorization_url(&scopes).await?);
        let mut url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(
            LoginError::Failed("its authorization endpoint is not an http or https URL".into()),
        )?;
        // OpenID Connect gives no refresh token without it.
        if scopes.contains(&"offline_access") && found.metadata.jwks_uri.is_some() {
            url.query_pairs_mut().append_pair("prompt", "consent");
        }
        let parameter = |name| url.query_pairs().find(|it| it.0 == name).unwrap_or_default().1;
        let request = states.load(&parameter("state")).await?.expect("it has just been stored");
        let registration = Registration {
            source_url: source_url.clone(),
            resource: parameter("resource").into_owned(),
            server: found.metadata,
            client_id: client.client_id,
            client_secret: client.client_secret,
            redirect_url: we.redirect_url.clone(),
        };
        Ok((Self { registration, request }, url))
    }

    pub fn source_url(&self) -> &Url {
        &self.registration.source_url
    }

    /// What the authorization server will send back with the code.
    pub fn state(&self) -> &str {
        &self.request.csrf_token
    }

    pub async fn finish(
        self,
        code: &str,
        issuer: Option<&str>,
    ) -> Result<Authorization, LoginError> {
        let (state, Self { registration, request }) = (self.state().to_owned(), self);
        let ((mut manager, store), states) =
            (registration.manager().await?, InMemoryStateStore::new());
        states.save(&state, request).await?;
        manager.set_state_store(states);
        manager.exchange_code_for_token_with_issuer(code, &state, issuer).await?;
        Ok(Authorization::stored_in(&store, registration).await?)
    }
}

impl Authorization {
    pub fn access_token(&self) -> String {
        self.field("access_token").as_str().unwrap_or_default().to_owned()
    }

    /// Of the access token, from when it was given.
    pub fn life(&self) -> Option<Duration> {
        self.field("expires_in").as_u64().map(Duration::from_secs)
    }

    pub fn can_be_refreshed(&self) -> bool {
        self.field("refresh_token").is_string()
    }

    /// Revoking one of two with the same client may end both.
    pub fn has_client_of(&self, other: &Self) -> bool {
        self.registration.client_id == other.registration.client_id
    }

    pub async fn prepare_refresh(&self) -> Result<Refresh, Error> {
        let (manager, store) = self.registration.manager().await.map_err(unreachable)?;
        store.save(self.credentials.clone()).await.map_err(unreachable)?;
        Ok(Refresh { manager, store, registration: self.registration.clone() })
    }

    /// By RFC 7009, where the server offers it.
    pub async fn revoke(&self, http: &reqwest::Client) -> Result<(), Error> {
        let Registration { server, client_id, client_secret, .. } = &self.registration;
        let endpoint = server.additional_fields.get("revocation_endpoint").and_then(Value::as_str);
        // rmcp has vetted the token endpoint, and nobody has vetted any other host.
        let host_of = |url| Url::parse(url).ok().map(|url| url.origin());
        let Some(endpoint) = endpoint.filter(|it| host_of(it) == host_of(&server.token_endpoint))
        else {
            return Ok(());
        };
        let methods = server.additional_fields.get("token_endpoint_auth_methods_supported");
        let takes_basic = methods
            .and_then(Value::as_array)
            .is_none_or(|all| all.contains(&"client_secret_basic".into()));
        for kind in ["refresh_token", "access_token"] {
            let Value::String(token) = self.field(kind) else { continue };
            let mut form =
                vec![("token", &*token), ("token_type_hint", kind), ("client_id", client_id)];
            let mut request = http.post(endpoint);
            match client_secret {
                Some(secret) if takes_basic => {
                    request = lasthop_net::with_basic_login(request, client_id, secret);
                }
                secret => form.extend(secret.as_deref().map(|it| ("client_secret", it))),
            }
            let status = request.form(&form).send().await?.status();
            // A server need not be able to revoke an access token that has a refresh token.
            let is_optional = kind == "access_token" && self.can_be_refreshed();
            if !status.is_success() && !is_optional {
                return Err(Error::Http { status, not_before: None });
            }
        }
        Ok(())
    }

    fn field(&self, name: &str) -> Value {
        json!(self.credentials.token_response)[name].clone()
    }

    async fn stored_in(
        store: &InMemoryCredentialStore,
        registration: Registration,
    ) -> Result<Self, AuthError> {
        let credentials = store.load().await?.ok_or(AuthError::AuthorizationRequired)?;
        Ok(Self { registration, credentials })
    }
}

impl Refresh {
    /// [`Error::SignedOut`] if the authorization server has ended the grant.
    pub async fn run(self) -> Result<Authorization, Error> {
        match self.manager.refresh_token().await {
            Ok(_) => {
                Authorization::stored_in(&self.store, self.registration).await.map_err(unreachable)
            }
            Err(AuthError::TokenRefreshRejected(_) | AuthError::AuthorizationRequired) => {
                Err(Error::SignedOut)
            }
            Err(AuthError::TokenRefreshFailed(words))
                if UNKNOWN_CLIENT.iter().any(|code| words.contains(code)) =>
            {
                Err(Error::SignedOut)
            }
            Err(AuthError::TokenRefreshFailed(words))
                if OTHER_REFUSALS.iter().any(|code| words.contains(code)) =>
            {
                Err(Error::TokenRefused(StatusCode::UNAUTHORIZED))
            }
            Err(error) => Err(unreachable(error)),
        }
    }
}

impl Registration {
    async fn manager(&self) -> Result<(AuthorizationManager, InMemoryCredentialStore), AuthError> {
        // rmcp sends the URL that it was made with as `resource`, unless it has discovered another.
        let as_url = Url::parse(&self.resource).ok().filter(|url| url.as_str() == self.resource);
        let mut manager = manager_for(as_url.as_ref().unwrap_or(&self.source_url)).await?;
        if as_url.is_none() {
            manager.resolve_metadata().await?;
        }
        let store = InMemoryCredentialStore::new();
        manager.set_credential_store(store.clone());
        manager.set_metadata(self.server.clone());
        let mut client = OAuthClientConfig::new(&self.client_id, self.redirect_url.as_str());
        client.client_secret.clone_from(&self.client_secret);
        manager.configure_client(client)?;
        Ok((manager, store))
    }
}

/// A source names its authorization server, and a public one must not send us into a private network.
async fn manager_for(url: &Url) -> Result<AuthorizationManager, AuthError> {
    match is_private_host(url).await {
        true => AuthorizationManager::new_allowing_private_addresses(url.clone()).await,
        false => AuthorizationManager::new(url.clone()).await,
    }
}

/// In the specification's order. `AuthorizationSession` would choose the same, but keeps the secret of
/// a new client to itself.
async fn choose_client(
    manager: &mut AuthorizationManager,
    server: &AuthorizationMetadata,
    we: &Introduction<'_>,
    scopes: &[&str],
) -> Result<OAuthClientConfig, LoginError> {
    let takes_documents =
        server.additional_fields.get("client_id_metadata_document_supported") == Some(&true.into());
    let known = we.registered.or(we.document_url.filter(|_| takes_documents).map(|it| (it, None)));
    let mut client = OAuthClientConfig::new(known.unwrap_or_default().0, we.redirect_url.as_str())
        .with_application_type(if we.is_on_loopback { "native" } else { "web" });
    match known {
        Some((_, secret)) => client.client_secret = secret.map(str::to_owned),
        None if server.registration_endpoint.is_none() => return Err(LoginError::NeedsClient),
        None => {
            // Only so does the registration get the application type.
            manager.configure_client(client)?;
            client = manager.register_client(we.name, we.redirect_url.as_str(), scopes).await?;
        }
    }
    Ok(client)
}

/// The error's own words may quote a token.
fn unreachable(_: AuthError) -> Error {
    Error::Unreachable("its authorization server does not renew the sign-in just now".into())
}
