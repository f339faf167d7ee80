//! Notices that the config or a file that it names has changed, and reads it again.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use tokio::{sync::Notify, task::spawn_blocking, time::timeout};

use super::{
    config::{Config, Origins},
    stamps::Stamps,
};

/// A change counts once two looks agree, since an editor may be halfway through saving.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
/// The mending may be in a file that the running config does not name.
const LOOKS_BETWEEN_RETRIES: u32 = 4;

pub struct Reloads {
    running: Origins,
    asked: Arc<Notify>,
    seen: [Stamps; 2],
    /// Why the files on disk are not in force.
    fault: Option<String>,
}

impl Reloads {
    pub fn of(config: &Config, asked: Arc<Notify>) -> Self {
        Self {
            seen: stamps_of(&config.origins),
            running: config.origins.clone(),
            asked,
            fault: None,
        }
    }

    /// Waits for a new config that `prepare` accepts.
    pub async fn next<T, F: Future<Output = Result<T>>>(
        &mut self,
        prepare: impl Fn(Config) -> F,
    ) -> T {
        let mut look = 0_u32;
        loop {
            look = look.wrapping_add(1);
            let is_asked = timeout(BETWEEN_LOOKS, self.asked.notified()).await.is_ok();
            let now = self.seen.each_ref().map(Stamps::now);
            let is_settled = std::mem::replace(&mut self.seen, now) == self.seen;
            let is_due = match self.fault {
                Some(_) => look.is_multiple_of(LOOKS_BETWEEN_RETRIES),
                None => self.seen != stamps_of(&self.running),
            };
            if !(is_asked || (is_settled && is_due)) {
                continue;
            }
            match self.load(is_asked, &prepare).await {
                Ok(Some(prepared)) => return prepared,
                Ok(None) => {}
                Err(error) => self.report(format!("{error:#}"), is_asked),
            }
        }
    }

    /// `None` if another program has only rewritten its file.
    async fn load<T, F: Future<Output = Result<T>>>(
        &mut self,
        is_asked: bool,
        prepare: impl Fn(Config) -> F,
    ) -> Result<Option<T>> {
        let Origins { path, imports, .. } = self.running.clone();
        let config = spawn_blocking(move || Config::load_after(&path, &imports)).await??;
        let (origins, running) = (config.origins.clone(), &self.running);
        let is_same = origins.own_files == running.own_files && origins.imports == running.imports;
        let prepared = match is_same && !is_asked && self.fault.is_none() {
            true => None,
            false => Some(prepare(config).await?),
        };
        (self.seen, self.running, self.fault) = (stamps_of(&origins), origins, None);
        Ok(prepared)
    }

    fn report(&mut self, fault: String, is_asked: bool) {
        if is_asked || self.fault.as_ref() != Some(&fault) {
            tracing::error!("the config is not reloaded, and the running one stays: {fault}");
        }
        self.fault = Some(fault);
    }
}

fn stamps_of(origins: &Origins) -> [Stamps; 2] {
    [origins.own_files.clone(), origins.imported_files.clone()]
}
