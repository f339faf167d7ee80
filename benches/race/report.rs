//! Markdown tables, and how the figures stand against the goals.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use anyhow::{Result, ensure};

#[derive(Default)]
pub struct Report {
    /// Mails a second of the fastest peer, once the burst has run.
    pub fastest_mail_peer: Cell<Option<f64>>,
    goals: RefCell<Vec<Vec<String>>>,
    losses: RefCell<Vec<String>>,
}

#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
    /// The figure is only stated.
    None,
}

impl Report {
    pub fn goal(&self, what: impl Into<String>, measured: f64, bound: Bound) {
        let verdict = |is_met| if is_met { "met" } else { "**missed**" };
        let (goal, verdict) = match bound {
            Bound::AtLeast(it) => (format!("at least {}", figure(it)), verdict(measured >= it)),
            Bound::AtMost(it) => (format!("at most {}", figure(it)), verdict(measured <= it)),
            Bound::None => (String::new(), ""),
        };
        self.goals.borrow_mut().push(vec![what.into(), goal, figure(measured), verdict.into()]);
    }

    /// Of lasthop alone. Any loss fails the race, once its tables are printed.
    pub fn note_loss(&self, trial: &str, lost: usize) {
        if lost > 0 {
            self.losses.borrow_mut().push(format!("{lost} in {trial}"));
        }
    }

    pub fn conclude(self) -> Result<()> {
        let (goals, losses) = (self.goals.into_inner(), self.losses.into_inner());
        table("Goals", "Of medians within this run.", &["", "goal", "measured", ""], goals);
        ensure!(losses.is_empty(), "lasthop has lost messages: {}", losses.join(", "));
        Ok(())
    }
}

pub fn table(title: &str, method: &str, columns: &[&str], rows: Vec<Vec<String>>) {
    if rows.is_empty() {
        return;
    }
    println!("\n### {title}\n\n{method}\n");
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
}

/// The median of the runs, and their range if they differ.
pub fn spread<T>(runs: &[T], of: impl Fn(&T) -> f64) -> String {
    let values = Vec::from_iter(runs.iter().map(of));
    let [least, median, most] = [0, 50, 100].map(|rank| figure(percentile(&values, rank)));
    if least == most { median } else { format!("{median} ({least} to {most})") }
}

pub fn median<T>(runs: &[T], of: impl Fn(&T) -> f64) -> f64 {
    percentile(&Vec::from_iter(runs.iter().map(of)), 50)
}

/// By nearest rank. Of no values it is NaN, which meets no goal.
pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = (sorted.len() * percent).div_ceil(100);
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

/// To three digits, unless it is whole or larger.
pub fn figure(value: f64) -> String {
    match value.abs() {
        _ if value >= 100.0 => count(value.round() as usize),
        _ if value.fract() == 0.0 => value.to_string(),
        10.0.. => format!("{value:.1}"),
        1.0.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}

pub fn count(value: usize) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", count(value / 1000), value % 1000),
    }
}
