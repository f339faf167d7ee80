use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    routing::post,
};
use tokio::net::TcpListener;

use crate::arrivals::{Arrivals, Channel};

pub struct PushService {
    pub is_overloaded: AtomicBool,
    arrivals: Arc<Mutex<Arrivals>>,
}

impl PushService {
    pub async fn start(arrivals: Arc<Mutex<Arrivals>>) -> (Arc<Self>, SocketAddr) {
        let service = Arc::new(Self { is_overloaded: false.into(), arrivals });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let routes = Router::new().route("/{endpoint}", post(take)).with_state(service.clone());
        tokio::spawn(axum::serve(listener, routes).into_future());
        (service, address)
    }
}

async fn take(
    State(service): State<Arc<PushService>>,
    Path(endpoint): Path<String>,
    headers: HeaderMap,
    _body: axum::body::Bytes,
) -> StatusCode {
    if service.is_overloaded.load(Ordering::Relaxed) {
        return StatusCode::SERVICE_UNAVAILABLE;
    }
    let topic = headers["topic"].to_str().unwrap();
    service.arrivals.lock().unwrap().add(Channel::Push, &endpoint, topic, None);
    StatusCode::CREATED
}
