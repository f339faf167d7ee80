//! Times and numbers as people type them into a form. What is no number is out of every range.

/// With no time, it is the whole day.
pub fn moment(day: &str, time: &str) -> String {
    match time.trim() {
        "" => day.trim().to_owned(),
        time => format!("{}T{time:0>5}", day.trim()),
    }
}

pub fn whole_number(typed: &str) -> i64 {
    typed.replace(char::is_whitespace, "").parse().unwrap_or(-1)
}

/// With a decimal point or comma, and perhaps its unit. `1,200` could be two numbers, and is none.
pub fn square_metres(typed: &str) -> f64 {
    let figure = typed.to_lowercase().replace(char::is_whitespace, "").replace(',', ".");
    let figure = ["m²", "m2", "qm"].iter().fold(&*figure, |rest, unit| rest.trim_end_matches(unit));
    let has_few_decimals = figure.split_once('.').is_none_or(|(_, decimals)| decimals.len() <= 2);
    figure.parse().ok().filter(|_| has_few_decimals).unwrap_or(-1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_area_may_have_a_comma_and_a_unit_but_no_doubtful_separator() {
        let typed = ["12", " 7,5 m² ", "7.25m2", "1 200", "1,200", "3x4", ""];
        assert_eq!(typed.map(square_metres), [12.0, 7.5, 7.25, 1200.0, -1.0, -1.0, -1.0]);
    }
}
