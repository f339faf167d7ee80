//! The applications that are copied, made as a citizen and a clerk would.

use crate::support::*;

/// More of them spread the bookings over more days.
const ROUNDS: usize = 20;

/// Some in each of six stages. Gives how many there are.
pub async fn make_originals(office: &Office) -> usize {
    let assistant = office.assistant().await;
    for _ in 0..ROUNDS {
        assistant.apply().await;
        assistant.apply_and_agree().await;
        assistant.apply_and_pay().await;
        office.ask_for_a_plan(&assistant.apply_and_pay().await).await;
        office.approve(&assistant.apply_and_pay().await).await;
        let denial = json!({"decision": "DENIED", "detail": "A sample reason."});
        office.decide(&assistant.apply_and_pay().await, denial).await.ok();
    }
    assistant.close().await;
    6 * ROUNDS
}
