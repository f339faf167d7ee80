//! All sources of one config.

use std::{collections::BTreeMap, sync::Arc};

use futures_util::future::join_all;
use jiff::Timestamp;

use super::{memory::Since, source::Source};
use crate::model::{
    error::{Error, Result},
    source::SourceName,
    subscription::NodeId,
};

/// For each entry of `mcp_servers` that is no source, why not.
pub type Unusable = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Sources {
    by_name: Arc<BTreeMap<SourceName, Source>>,
    pub unusable: Arc<Unusable>,
    /// Since when this process has had this config.
    pub configured: Arc<Since>,
    /// This process, as the holder of their streams.
    pub node: NodeId,
}

impl Sources {
    pub fn new(
        all: impl Iterator<Item = Source>,
        unusable: Unusable,
        node: NodeId,
        now: Timestamp,
    ) -> Self {
        let by_name = all.map(|source| (source.name.clone(), source));
        Self {
            by_name: Arc::new(by_name.collect()),
            unusable: Arc::new(unusable),
            configured: Arc::new(Since::new(now)),
            node,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Source> {
        self.by_name.get(name)
    }

    /// The error lists the names that there are.
    pub fn named(&self, name: &str) -> Result<&Source> {
        self.get(name).ok_or_else(|| match self.unusable.get(name) {
            Some(why) => Error::Invalid(format!("source: {why}")),
            None => Source::unknown(self.iter()),
        })
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.by_name.values()
    }

    /// Ends the sources' commands and sessions.
    pub async fn close(&self) {
        join_all(self.iter().map(|source| source.live.close())).await;
    }

    /// Ends those that the next config has not taken over.
    pub async fn close_all_but(&self, next: &Self) {
        let goes_on = |old: &Source| next.iter().any(|new| Arc::ptr_eq(&old.live, &new.live));
        join_all(self.iter().filter(|it| !goes_on(it)).map(|source| source.live.close())).await;
    }
}
