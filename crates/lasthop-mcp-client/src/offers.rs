//! The events, tools and resources that a source lists.

use std::{
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use lasthop_wire::{
    events::{Mode, Object},
    headers,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::messages::Request;

const CACHED_FOR: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub enum OfferKind {
    Events,
    Tools,
    Resources,
    ResourceTemplates,
}

/// An event, a tool or a resource.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    pub name: String,
    pub description: Option<String>,
    /// A resource's, or a template for those of many.
    #[serde(alias = "uriTemplate")]
    pub uri: Option<String>,
    #[serde(default)]
    pub input_schema: Value,
    #[serde(default)]
    pub output_schema: Value,
    /// Of an event's data.
    #[serde(default)]
    pub payload_schema: Value,
    #[serde(default)]
    pub delivery: Vec<Mode>,
    #[serde(default)]
    annotations: Value,
}

pub type List = Vec<Arc<Offer>>;
type Cached = Option<(Arc<List>, Instant)>;

/// The lists that one session has been given, by kind.
#[derive(Default)]
pub struct OfferCache(Mutex<[Cached; 4]>);

/// Thousands of tokens mostly see the same list, which is then held once.
#[derive(Default)]
pub struct SharedLists(Mutex<Vec<Weak<List>>>);

impl Offer {
    pub fn is_read_only(&self) -> bool {
        self.annotations["readOnlyHint"] == true
    }

    pub fn request(
        &self,
        method: &'static str,
        arguments: &Object,
        rest: impl Serialize,
    ) -> Request {
        let mut request = Request::new(method, rest).about(&self.name);
        request.params["name"] = json!(self.name);
        request.params["arguments"] = json!(arguments);
        request.routing.extend(headers::mirrored(&self.input_schema, arguments));
        request
    }
}

impl OfferCache {
    pub fn recent(&self, kind: OfferKind) -> Option<Arc<List>> {
        let (list, at) = self.0.lock().expect("never poisoned")[kind as usize].clone()?;
        (at.elapsed() < CACHED_FOR).then_some(list)
    }

    pub fn keep(&self, kind: OfferKind, list: Arc<List>) {
        self.0.lock().expect("never poisoned")[kind as usize] = Some((list, Instant::now()));
    }

    pub fn clear(&self) {
        *self.0.lock().expect("never poisoned") = Default::default();
    }
}

impl SharedLists {
    pub fn share(&self, list: List) -> Arc<List> {
        const MOST_COMPARED: usize = 16;
        let mut known = self.0.lock().expect("never poisoned");
        known.retain(|list| list.strong_count() > 0);
        known.iter().filter_map(Weak::upgrade).find(|known| **known == list).unwrap_or_else(|| {
            let list = Arc::new(list);
            known.insert(0, Arc::downgrade(&list));
            known.truncate(MOST_COMPARED);
            list
        })
    }
}
