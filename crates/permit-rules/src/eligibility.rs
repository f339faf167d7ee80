use jiff::Timestamp;
use serde::Deserialize;

use crate::{Plan, Town};

/// A permit type's limits. One that is left out does not apply.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    pub min_notice_days: u16,
    pub max_notice_days: Option<u16>,
    max_days: Option<u32>,
    max_attendees: Option<u32>,
    min_area_m2: u32,
    min_area_per_attendee_m2: u32,
}

impl Rules {
    /// What is wrong with the plan, wherever it might take place.
    pub fn against_plan(&self, plan: &Plan, town: &Town, now: Timestamp) -> Vec<String> {
        let mut reasons = Vec::new();
        let (notice, days) = (plan.days_of_notice(town, now), plan.days(town));
        let day_in = |days| town.local(town.deadline(now, days)).date();

        if notice < self.min_notice_days.into() || plan.starts_at <= now {
            let least = self.min_notice_days;
            reasons.push(match least {
                0 => "The event must start in the future.".to_owned(),
                _ => format!(
                    "The office needs {least} days' notice, so start on {} or later.",
                    day_in(least)
                ),
            });
        }
        if let Some(most) = self.max_notice_days.filter(|&most| notice > most.into()) {
            reasons.push(format!(
                "Applications open {most} days ahead, so start on {} or earlier.",
                day_in(most)
            ));
        }
        if let Some(most) = self.max_days.filter(|&most| days > most) {
            reasons.push(format!(
                "The event covers {days} days, and the most for this permit is {most}."
            ));
        }
        if let Some(most) = self.max_attendees.filter(|&most| plan.attendees > most) {
            reasons
                .push(format!("This permit is for at most {most} people, not {}.", plan.attendees));
        }
        reasons
    }

    pub fn against_place(&self, plan: &Plan, area_m2: i64) -> Vec<String> {
        let mut reasons = Vec::new();
        let (least, people) = (self.min_area_m2, plan.attendees);
        let room = i64::from(self.min_area_per_attendee_m2) * i64::from(people);

        if area_m2 < least.into() {
            reasons.push(format!(
                "This permit needs a place of at least {least} m², and this one has {area_m2} m²."
            ));
        }
        if area_m2 < room {
            reasons.push(format!(
                "{people} people need {room} m², and this place has {area_m2} m². Choose a larger one, or fewer people."
            ));
        }
        reasons
    }
}
