//! One run: random moves by hosts, the source, the network and the clock, and the deliveries that
//! each move makes due.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use lasthop_db::Clock;
use lasthop_wire::signing::{Signed, WebhookSecret};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    node::Node,
    world::{EVENT, Mood, Webhook, World},
};
use crate::{
    app::{
        config::Config,
        parts::{self, Parts},
        wiring,
    },
    model::{
        ids::WatchId,
        person::Preferences,
        subscription::Access,
        watch::{StoppedBy, WatchState},
    },
    people::Notices,
    store::scratch,
    watching::{Incoming, NewWatch, find_watch},
};

/// On PostgreSQL, the nodes that work beside the first.
const RIVALS: usize = 2;
const PEOPLE: [&str; 2] = ["ada", "bo"];
const CASES: [&str; 2] = ["one", "two"];
/// The receiver in section 5 of RFC 8291.
const P256DH: &str =
    "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";

pub struct Run {
    pub world: World,
    pub parts: Parts,
    /// The seed and the moves, for a failure to show.
    pub story: Vec<String>,
    /// Whether a later event overtakes an earlier event, so that only the last must arrive.
    is_ordered: bool,
    /// Whether replies get lost and nodes freeze. If not, nothing may be repeated.
    pub is_harsh: bool,
    /// The contact and the event's id, for each message that must arrive.
    pub owed: BTreeSet<(String, String)>,
    pub watches: BTreeMap<(&'static str, &'static str), WatchId>,
    contacts: Vec<(&'static str, String)>,
    random: fastrand::Rng,
    node: Node,
    /// Each has connections of its own.
    rivals: Vec<(Parts, Node)>,
    frozen: Vec<Node>,
    _folder: TempDir,
}

fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

impl Run {
    pub async fn start(seed: u64, postgres: Option<&str>) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let (is_ordered, is_harsh) = (random.bool(), random.u8(..3) > 0);
        let world = World::start(Clock::stopped_at(Timestamp::constant(1_800_000_000, 0))).await;
        // The database is kept in memory if the system allows, because thousands of runs commit a
        // million times.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let (World { http, smtp, .. }, path) = (&world, folder.path().join("lasthop.toml"));
        let profile = if is_ordered { "permit" } else { "default" };
        let database = match postgres {
            Some(server) => scratch::create_on(server).await.unwrap(),
            None => "sqlite://data.db".into(),
        };
        let config = format!(
            "listen = '127.0.0.1:0'\npublic_url = 'http://{http}'\ndatabase = '{database}'
             email = {{ smtp_url = 'smtp://{smtp}', from = 'permits@riverton.example' }}
             push.contact = 'mailto:ops@riverton.example'\nnetwork.allow = ['127.0.0.1']
             sources.source = {{ url = 'http://{http}/mcp', token = 'sample', brake = false, profile = '{profile}' }}"
        );
        std::fs::write(&path, config).unwrap();
        let open = || parts::open(Config::load(&path).unwrap(), world.clock.clone());
        let (parts, mut rivals) = (open().await.unwrap(), Vec::new());
        while postgres.is_some() && rivals.len() < RIVALS {
            let parts = open().await.unwrap();
            let node = Node::start(&parts);
            rivals.push((parts, node));
        }
        let mut run = Self {
            story: vec![format!("seed {seed}, profile {profile}")],
            node: Node::start(&parts),
            owed: BTreeSet::new(),
            watches: BTreeMap::new(),
            contacts: Vec::new(),
            rivals,
            frozen: Vec::new(),
            _folder: folder,
            world,
            parts,
            is_ordered,
            is_harsh,
            random,
        };
        for (person, case) in PEOPLE.into_iter().zip(CASES) {
            wiring::people(&run.parts)
                .put(&parse(json!(person)), Preferences::default())
                .await
                .unwrap();
            run.add_contact(person).await;
            run.watch(person, case).await;
        }
        run
    }

    pub async fn make_a_move(&mut self) {
        let (person, case) = (PEOPLE[self.random.usize(..2)], CASES[self.random.usize(..2)]);
        let told = match self.random.u8(..100) {
            0..16 => self.emit(case).await,
            16..32 => self.carry_a_webhook().await,
            32..54 => format!("work: {}", self.work().await),
            54..66 => {
                let seconds = [1, 3, 11, 70, 400][self.random.usize(..5)];
                self.pass(SignedDuration::from_secs(seconds))
            }
            66..77 => self.change_a_mood(),
            77..82 => self.watch(person, case).await,
            82..84 => self.stop_watch(person, case).await,
            84..86 => self.add_contact(person).await,
            86..88 => self.tell(person).await,
            88..90 => {
                self.world.facts().cases.values_mut().for_each(|case| case.subscription = None);
                "the source forgets its subscriptions".into()
            }
            90..92 => {
                self.emit(case).await;
                self.world.facts().webhooks.clear();
                let passed = self.pass(SignedDuration::from_hours(7 * 24));
                self.node = Node::start(&self.parts);
                self.rivals.iter_mut().for_each(|(parts, node)| *node = Node::start(parts));
                format!("the watcher is down and misses an event of {case}: {passed}")
            }
            92..97 if self.is_harsh => {
                self.node.freeze_at_work().await;
                self.frozen.push(std::mem::replace(&mut self.node, Node::start(&self.parts)));
                "the node freezes, and another starts".into()
            }
            _ => match self.frozen.pop() {
                Some(node) if self.random.bool() => {
                    node.thaw().await;
                    "a frozen node goes on".into()
                }
                _ => "any frozen node is killed".into(),
            },
        };
        self.story.push(told);
    }

    /// The world recovers, and time passes. Then one more event must come by webhook, at once.
    pub async fn recover(&mut self) {
        {
            let facts = &mut *self.world.facts();
            (facts.source, facts.relay, facts.push_service) = Default::default();
        }
        while let Some(node) = self.frozen.pop() {
            node.thaw().await;
        }
        for _ in 0..3 {
            self.pass(SignedDuration::from_mins(11));
            while self.work().await {}
        }
        self.owe_the_latest();
        self.story.push("the world recovers, and one more event comes".into());
        if self.random.bool() {
            for case in CASES {
                self.emit(case).await;
            }
            self.owe_the_latest();
            let webhooks = std::mem::take(&mut self.world.facts().webhooks);
            for webhook in webhooks {
                receive(&self.parts, webhook).await;
                while self.work().await {}
            }
        }
    }

    /// All nodes work at once. Each rival also takes a webhook meanwhile, if one is under way.
    async fn work(&mut self) -> bool {
        let (mut working, mut receiving) = (vec![self.node.work()], Vec::new());
        for (parts, node) in &mut self.rivals {
            working.push(node.work());
            receiving.extend(self.world.facts().webhooks.pop().map(|it| receive(parts, it)));
        }
        let (worked, received) = tokio::join!(join_all(working), join_all(receiving));
        worked.contains(&true) || !received.is_empty()
    }

    fn pass(&self, time: SignedDuration) -> String {
        self.world.clock.advance(time);
        format!("{time:#} pass")
    }

    fn owe(&mut self, person: &str, event: &str) {
        let contacts = self.contacts.iter().filter(|(owner, _)| *owner == person);
        self.owed.extend(contacts.map(|(_, contact)| (contact.clone(), event.to_owned())));
    }

    /// Under an ordered profile the last event is owed, however late the watch or contact came.
    fn owe_the_latest(&mut self) {
        for (person, case) in
            self.watches.clone().into_keys().filter(|_| self.is_ordered).collect::<Vec<_>>()
        {
            let last = self.world.facts().cases.get(case).and_then(|it| it.events.last().cloned());
            if let Some(event) = last {
                self.owe(person, event["eventId"].as_str().unwrap());
            }
        }
    }

    async fn emit(&mut self, case: &str) -> String {
        let event = self.world.emit(case);
        for ((person, watched), id) in self.watches.clone() {
            let state = find_watch(&self.parts.database, &id).await.unwrap().state;
            if watched == case && state == WatchState::Active && !self.is_ordered {
                self.owe(person, &event);
            }
        }
        format!("event {event}")
    }

    /// Picks at random among the webhooks under way, so that they arrive out of order.
    async fn carry_a_webhook(&mut self) -> String {
        let under_way = self.world.facts().webhooks.len();
        if under_way == 0 {
            return "no webhook".into();
        }
        let webhook = self.world.facts().webhooks.remove(self.random.usize(..under_way));
        let fate = ["arrives", "arrives", "arrives twice", "is lost"][self.random.usize(..4)];
        if fate != "is lost" {
            receive(&self.parts, webhook.clone()).await;
        }
        if fate == "arrives twice" {
            self.world.facts().webhooks.push(webhook.clone());
        }
        format!("the webhook of {} {fate}", webhook.event["eventId"])
    }

    fn change_a_mood(&mut self) -> String {
        use Mood::*;
        let moods = [Well, Well, Well, Down, Busy, Distrustful, Mute];
        let mood = moods[self.random.usize(..moods.len() - usize::from(!self.is_harsh))];
        let facts = &mut *self.world.facts();
        let (name, place) = match self.random.u8(..3) {
            0 => ("source", &mut facts.source),
            1 => ("relay", &mut facts.relay),
            _ => ("push service", &mut facts.push_service),
        };
        *place = mood;
        format!("the {name} is {mood:?}")
    }

    async fn watch(&mut self, person: &'static str, case: &'static str) -> String {
        let request =
            parse(json!({"source": "source", "event": EVENT, "arguments": {"case": case}}));
        let new = NewWatch::of(person.parse().unwrap(), request).unwrap();
        let transaction = self.parts.database.write().await.unwrap();
        let watch =
            wiring::watches(&self.parts).add(&transaction, &new, Access::Configured).await.unwrap();
        transaction.commit().await.unwrap();
        self.watches.insert((person, case), watch.id);
        format!("{person} watches {case}")
    }

    /// Only in a harsh run, because a watch that is made again tells the latest event again.
    async fn stop_watch(&mut self, person: &'static str, case: &'static str) -> String {
        if self.is_harsh
            && let Some(id) = self.watches.remove(&(person, case))
        {
            wiring::watches(&self.parts).stop(&id, StoppedBy::Program).await.unwrap();
            self.owed.retain(|(to, event)| !(to.starts_with(person) && event.starts_with(case)));
            return format!("{person} stops watching {case}");
        }
        "nothing".into()
    }

    async fn add_contact(&mut self, person: &'static str) -> String {
        let name = format!("{person}{}", self.contacts.len());
        let keys = json!({"p256dh": P256DH, "auth": "BTBZMqHH6r4Tts7J_aSIgg"});
        let address = match self.random.bool() {
            true => json!({"email": format!("{name}@example.org")}),
            false => {
                json!({"push": {"endpoint": format!("http://{}/push/{name}", self.world.http), "keys": keys}})
            }
        };
        wiring::contacts(&self.parts)
            .add(&parse(json!(person)), parse(address), true)
            .await
            .unwrap();
        self.contacts.push((person, name.clone()));
        format!("contact {name}")
    }

    async fn tell(&mut self, person: &str) -> String {
        let key = format!("direct-{}", self.random.u8(..3));
        let notice = parse(json!({"title": key}));
        let is_new = !self.owed.iter().any(|(to, event)| to.starts_with(person) && *event == key);
        let (database, ledger) = (&self.parts.database, &self.parts.ledger);
        let notices = Notices { database: database.clone(), ledger: ledger.clone() };
        notices
            .tell(&parse(json!(person)), &key, crate::model::watch::Author::Host, notice)
            .await
            .unwrap();
        if is_new {
            self.owe(person, &key);
        }
        format!("{person} is told {key}")
    }
}

async fn receive(parts: &Parts, Webhook { case, secret, event }: Webhook) {
    let (timestamp, body) = (parts.clock.now().as_second().to_string(), event.to_string());
    let message = Signed { id: "msg", timestamp: &timestamp, body: body.as_bytes() };
    let signatures = &secret.parse::<WebhookSecret>().unwrap().sign(&message);
    let incoming =
        Incoming { source: "source", remote_id: case.as_str().into(), message, signatures };
    // This source never retries, so a refusal is one more way to lose a webhook.
    let _ = wiring::webhooks(parts).receive(&incoming).await;
}
