//! Both services, driven from outside as their users drive them.
//!
//! They run on SQLite, or on PostgreSQL if `LASTHOP_TEST_POSTGRES` holds a database's URL.

mod accounts;
mod assistants;
mod backups;
mod bounces;
mod boundary;
mod calendar;
mod catalogue;
mod checks;
mod commands;
mod connected;
mod connections;
mod consent;
mod corrections;
mod credentials;
mod decisions;
mod demo;
mod desk;
mod direct;
mod documents;
mod errand;
mod events;
mod fixtures;
mod forms;
mod gaps;
mod guards;
mod hop;
mod identity;
mod land;
mod languages;
mod ledger;
mod limits;
mod mail;
mod manage;
mod nodes;
mod openapi;
mod operator;
mod outages;
mod outbox;
mod pages;
mod papers;
mod people;
mod plans;
mod policy;
mod push;
mod readings;
mod receipts;
mod receiving;
mod records;
mod refunds;
mod register;
mod relays;
mod restored_payments;
mod search;
mod signup;
mod storage;
mod stripe;
mod subscribing;
mod support;
mod systemd;
mod token_keys;
mod troubles;
mod watcher_api;

/// Everything, so that a test can show what is never logged.
const PROCESS_LOGS: &str = "trace";
