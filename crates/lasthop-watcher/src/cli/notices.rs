//! `lasthop notify`, `lasthop ask` and `lasthop notices`.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use jiff::{Timestamp, tz::TimeZone};
use lasthop_readings::one_line;
use lasthop_serve::{
    process::{print, printable},
    tokens::random_id,
};
use serde_json::json;

use super::handles::{Handles, warn_unless_served};
use crate::{
    ledger::Told,
    model::{
        direct::DirectNotice, ids::NoticeId, paging::Paging, person::PersonId, stage::Stage,
        watch::Author,
    },
    store::people,
    watching::Advice,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
const LONGEST_LISTED_TITLE: usize = 100;

#[derive(Args)]
pub struct Words {
    #[arg(long, value_name = "ID")]
    person: PersonId,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: String,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    #[arg(long, value_name = "URL")]
    link: Option<String>,
    /// Such as 2027-03-05T09:00:00+01:00 [default: now]
    #[arg(long, value_name = "TIME")]
    send_at: Option<Timestamp>,
}

#[derive(Args)]
pub struct Ask {
    #[command(flatten)]
    words: Words,
    /// Such as --choices Yes No. May be repeated
    #[arg(long, visible_alias = "choice", value_name = "TEXT", required = true, num_args = 1..)]
    choices: Vec<String>,
    /// After this it can no longer be answered [default: never]
    #[arg(long, value_name = "TIME")]
    expires_at: Option<Timestamp>,
    /// Print the answer in place of the id. It fails if the question expires or is cancelled
    #[arg(long)]
    wait: bool,
}

#[derive(Args)]
pub struct List {
    #[arg(long, value_name = "ID")]
    person: PersonId,
    /// Only what has come or been answered since then, and what is planned
    #[arg(long, value_name = "TIME")]
    since: Option<Timestamp>,
    /// How many at most, of the newest
    #[arg(long, default_value_t = 100)]
    limit: u32,
    /// First cancel this notice, which is planned or waits for its answer
    #[arg(long, value_name = "ID")]
    cancel: Option<i64>,
    #[arg(long)]
    json: bool,
}

impl Words {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        print(self.send(handles, None, None).await?)
    }

    async fn send(
        self,
        handles: &Handles,
        choices: Option<Vec<String>>,
        expires_at: Option<Timestamp>,
    ) -> Result<NoticeId> {
        let Self { person, title, body, link, send_at } = self;
        let notice = DirectNotice { title, body, link, send_at, choices, expires_at };
        let id = handles.notices.tell(&person, &random_id("command"), Author::Host, notice).await?;
        warn_unless_served(&handles.service).await?;
        if let Some(advice) = Advice::on_reach(&handles.database, &person).await? {
            eprintln!("warning: {advice}");
        }
        Ok(id)
    }
}

impl Ask {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let id = self.words.send(handles, Some(self.choices), self.expires_at).await?;
        if !self.wait {
            return print(id);
        }
        eprintln!("Waiting for the answer to notice {id}.");
        loop {
            let notice = handles.notices.find(id).await?;
            match (notice.stage(handles.clock.now()), notice.course.answer) {
                (_, Some(answer)) => return print(answer),
                (Some(Stage::Planned | Stage::Open), None) => {
                    tokio::time::sleep(BETWEEN_LOOKS).await
                }
                (Some(Stage::Cancelled), None) => bail!("the question was cancelled"),
                (_, None) => bail!("the question has expired with no answer"),
            }
        }
    }
}

impl List {
    pub async fn run(self, Handles { database, notices, .. }: &Handles) -> Result<()> {
        let person = people::require(database, &self.person).await?;
        if let Some(id) = self.cancel {
            notices.cancel(notices.find_own(&person.id, NoticeId(id)).await?.id).await?;
        }
        let page = notices.history(&person.id, self.since, Paging::new(None, self.limit)).await?;
        if page.older.is_some() {
            eprintln!("There are older ones: raise --limit.");
        }
        let all = Vec::from_iter(page.notices.iter().map(|it| notices.told(it)));
        if self.json {
            return print(json!({"notices": all}));
        }
        let zone = person.zone().unwrap_or(TimeZone::system());
        all.iter().try_for_each(|told| print(printable(&line(told, &zone))))
    }
}

fn line(
    Told { id, created_at, title, state, stage, answer, .. }: &Told,
    zone: &TimeZone,
) -> String {
    let time = created_at.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M %Z");
    let standing =
        stage.map(|it| it.to_string()).or(state.map(|it| it.to_string())).unwrap_or("-".into());
    let title = one_line(title.as_deref().unwrap_or_default(), LONGEST_LISTED_TITLE);
    let answer = answer.as_ref().map(|it| format!(" = {it}")).unwrap_or_default();
    format!("{id}  {time}  {standing:11}  {title}{answer}")
}
