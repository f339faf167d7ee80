//! What a form showed is what it does, and nothing that was typed or uploaded is dropped.

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;

use crate::{
    documents::{PDF, upload, upload_request},
    support::*,
};

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

#[tokio::test]
async fn withdrawing_asks_again_if_the_refund_has_changed_and_twice_is_once() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let page = office.page(&application, "/withdraw").await;
    page.says(200, "€350.00 of the €470.00");
    office.approve(&application).await;

    let again = page.submit_as(&office.citizen, "/withdraw", &[]).await;
    again.says(409, "has not been withdrawn").says(409, "€175.00 of the €470.00");
    assert_eq!(office.status(&application).await["status"], "Approved");

    for _ in 0..2 {
        again
            .submit_as(&office.citizen, "/withdraw", &[])
            .await
            .says(200, "Withdrawn")
            .lacks("role=\"alert\"");
    }
}

#[tokio::test]
async fn a_second_click_on_a_decision_or_a_letter_is_the_first_one_again() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let case = office.at_the_desk(&application, "").await;
    let deny = async |detail| {
        case.submit_as(
            &office.clerk,
            &application.id,
            &[("decision", "DENIED"), ("detail", detail)],
        )
        .await
    };

    let (first, second) = tokio::join!(deny("Too loud."), deny("Too loud."));
    for page in [first, second] {
        page.says(200, "Too loud.").lacks("role=\"alert\"");
    }
    deny("Other reasons.").await.says(409, "Other reasons.");

    let letter = office.at_the_desk(&application, "/letter").await;
    for _ in 0..2 {
        assert_eq!(letter.submit_as(&office.clerk, "/letter", &[]).await.status, 200);
    }
    let history = office.show(&application).await["history"].to_string();
    assert_eq!(
        [history.matches("\"decided\"").count(), history.matches("letter_posted").count()],
        [1, 1]
    );
}

#[tokio::test]
async fn a_document_is_replaced_and_added_to_until_the_citizen_sends_the_case_on() {
    let office = Office::start().await;
    let application = office.assistant().await.apply().await;
    let photo = |words: &str| [PDF, words.as_bytes()].concat();
    for kind in ["IDENTITY", "SITE_PLAN", "INSURANCE"] {
        upload(&office, &application, kind, &photo("wrong"), "").await;
    }
    office.page(&application, "").await.says(200, "only when you say that it is complete");
    let stale = office.page(&application, "/documents").await;

    upload(&office, &application, "IDENTITY", &photo("front"), "").await;
    for _click in 0..2 {
        let fields = [("kind", "IDENTITY"), ("adds", "true")];
        send(
            upload_request(&office, &application, &fields, &photo("back"))
                .bearer_auth(&office.citizen),
        )
        .await;
    }
    let page = stale.submit_as(&office.citizen, "/send", &[]).await;
    page.says(422, "has not been sent on");
    for _click in 0..2 {
        page.submit_as(&office.citizen, "/send", &[]).await.says(200, "/consent");
    }

    let documents = office.show(&application).await["documents"].take();
    assert_eq!(each(&documents, "/replaced"), json!([true, false, false, false, false]));
    office.at_the_desk(&application, "").await.says(200, "(added page)");
}

#[tokio::test]
async fn a_page_has_one_form_to_fill_in_and_a_stale_one_replaces_nothing() {
    let office = Office::start().await;
    let application = office.assistant().await.apply().await;
    let fields_on =
        async |page: &str| office.page(&application, page).await.html.matches("<textarea").count();
    let first = office.page(&application, "/documents").await;
    assert_eq!(fields_on("/documents").await, 1);

    for side in ["front", "front", "back"] {
        let fields =
            [("kind", &*first.value_of("kind")), ("adds", &first.value_of("adds")), ("text", side)];
        send(upload_request(&office, &application, &fields, PDF).bearer_auth(&office.citizen))
            .await;
    }
    assert_eq!(
        each(&office.show(&application).await["documents"], "/replaced"),
        json!([false, false])
    );
    for kind in ["SITE_PLAN", "INSURANCE"] {
        upload(&office, &application, kind, PDF, "").await;
    }
    office
        .page(&application, "/documents")
        .await
        .says(200, "?kind=IDENTITY")
        .lacks("type=\"file\"");
    office
        .page(&application, "/documents?kind=IDENTITY")
        .await
        .says(200, "Replace all of it")
        .lacks("/send");

    office.decide(&application, json!({"decision": "DENIED", "detail": "A mistake."})).await.ok();
    office.as_clerk(&application, "reopening", json!({"detail": "Upheld."})).await.ok();
    office.page(&application, "").await.says(200, "<h2>Last step: send it on");
}

#[tokio::test]
async fn an_answer_to_a_plain_question_replaces_no_document() {
    let office = Office::start().await;
    let (assistant, application) =
        (office.assistant().await, office.application_under_review().await);
    let ask = async |detail| {
        office.decide(&application, json!({"decision": "MORE_INFO", "detail": detail})).await.ok();
    };

    ask("Is there a bar?").await;
    let page = office.page(&application, "/documents").await;
    page.submit_as(&office.citizen, "/send", &[("answer", " ")])
        .await
        .says(422, "Write your answer");
    for _click in 0..2 {
        page.submit_as(&office.citizen, "/send", &[("answer", "No <b>bar</b>.")])
            .await
            .says(200, "Waiting for a decision");
    }
    ask("And food?").await;
    assistant
        .succeed("submit_documents", json!({"application_id": application.id, "answer": "Soup."}))
        .await;

    let shown = office.show(&application).await;
    assert_eq!(shown["status"], "UnderReview");
    assert_eq!(each(&shown["documents"], "/replaced"), json!(vec![false; 5]));
    office.at_the_desk(&application, "").await.says(200, "No &lt;b&gt;bar").says(200, "Soup.");
}

#[tokio::test]
async fn an_upload_from_a_stale_page_is_said_not_to_be_stored() {
    let office = Office::start().await;
    let application = office.assistant().await.apply_and_file().await;

    let answer = upload(&office, &application, "IDENTITY", PDF, "The new card.").await;

    assert_eq!(answer.status, 409);
    assert_mentions(&answer.text, "This was not added to your application");
    assert_mentions(&answer.text, "The new card.");
}

#[tokio::test]
async fn what_was_typed_survives_a_sign_in_that_has_ended() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let case = office.at_the_desk(&application, "").await;
    let typed = [("decision", "MORE_INFO"), ("detail", "An hour of work."), ("needs", "SITE_PLAN")];

    let ended = case.submit(&application.id, &typed).await;
    ended.says(403, "nothing has been saved yet").says(403, "An hour of work.");
    let mistyped = ended.submit("/sign-in", &[("token", "wrong")]).await;
    let signed_in = mistyped.submit("/sign-in", &[("token", &office.clerk)]).await;
    signed_in.submit_as(&office.clerk, &application.id, &[]).await.says(200, "An hour of work.");
    assert_eq!(office.status(&application).await["needs"], json!(["SITE_PLAN"]));

    let large = [PDF, &vec![b' '; 9 << 20]].concat();
    let fields = [("kind", "SITE_PLAN"), ("text", "Exits in red.")];
    let ended = Page::load(upload_request(&office, &application, &fields, &large)).await;
    ended.says(403, "Your file was not stored");
    let signed_in = ended.submit("/sign-in", &[("token", &office.citizen)]).await;
    signed_in.says(200, "Exits in red.").says(200, "Choose your file again");
}

#[tokio::test]
async fn twenty_three_permits_are_paged_with_the_soonest_first() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let mut soonest_first = Vec::new();
    for _ in 0..23 {
        let application = assistant.apply_and_pay().await;
        office.approve(&application).await;
        let starts_at: Timestamp =
            text(&office.status(&application).await["starts_at"]).parse().unwrap();
        soonest_first.push((starts_at, application.reference));
    }
    soonest_first.sort();
    let year = soonest_first[0].0.strftime("%Y").to_string();
    let soonest_first = Vec::from_iter(soonest_first.into_iter().map(|(_, reference)| reference));

    let (mut on_pages, mut by_tool) = (Vec::new(), Vec::new());
    for (number, next) in [(1, json!(2)), (2, Value::Null)] {
        let page = Page::load_as(
            &office.citizen,
            request(Method::GET, office.url(&format!("/?page={number}"))),
        )
        .await;
        assert_eq!(page.says(200, &format!(" {year}")).html.contains("rel=\"next\""), number == 1);
        on_pages.extend(
            page.html
                .split("<dt><a ")
                .skip(1)
                .map(|rest| rest.split(['>', '<']).nth(1).unwrap().to_owned()),
        );
        let listed = assistant.succeed("list_applications", json!({"page": number})).await;
        assert_eq!(listed["next_page"], next);
        by_tool.extend(
            listed["applications"].as_array().unwrap().iter().map(|it| text(&it["reference"])),
        );
    }
    assert_eq!([&on_pages, &by_tool], [&soonest_first; 2]);
}

#[tokio::test]
async fn a_search_for_a_reference_finds_that_one_case() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let all = [assistant.apply().await, assistant.apply().await, assistant.apply().await];

    for typed in [all[1].reference.clone(), all[1].reference.to_lowercase().replace('-', "+")] {
        let found = Page::load_as(
            &office.clerk,
            request(Method::GET, office.url(&format!("/desk?q={typed}"))),
        )
        .await;
        found.says(200, &all[1].id).lacks(&all[0].id).lacks(&all[2].id);
    }
}

#[tokio::test]
async fn a_letter_names_the_refund_of_a_denial_and_the_true_cause_after_a_reopening() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let unpaid = office.assistant().await.apply().await;
    office.decide(&application, json!({"decision": "DENIED", "detail": "Too loud."})).await.ok();
    let denial = office.at_the_desk(&application, "/letter").await;
    denial.says(200, "you get back €350.00 of the €470.00").lacks("too long");
    office.until_refunds(&application, json!(["succeeded"])).await;

    office.decide(&unpaid, json!({"decision": "DENIED", "detail": "A mistake."})).await.ok();
    for (reopened, way_on) in
        [(&application, "agreed to the fees"), (&unpaid, "sent your documents")]
    {
        office.as_clerk(reopened, "reopening", json!({"detail": "Upheld."})).await.ok();

        let letter = office.at_the_desk(reopened, "/letter").await;
        letter.says(200, "has reopened your application").says(200, way_on).lacks("have changed");
        office
            .page(reopened, "")
            .await
            .says(200, "has reopened your application")
            .lacks("have changed");
    }
}

#[tokio::test]
async fn an_address_that_overflows_the_window_is_flagged() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let mut plan = assistant.festival();
    plan["postal_address"] = "A sample line\n".repeat(8).into();
    let application = Application::of(&assistant.commit(plan).await);
    office.decide(&application, json!({"decision": "DENIED", "detail": "No."})).await.ok();

    office.at_the_desk(&application, "/letter").await.says(200, "too long for the envelope");
}

#[tokio::test]
async fn after_its_event_a_page_promises_nothing_that_cannot_come() {
    let office = Office::start().await;
    let (approved, undecided) =
        (office.application_under_review().await, office.application_under_review().await);
    office.approve(&approved).await;

    office.clock.advance(DAY * 350);

    office.page(&approved, "").await.says(200, "the permit has ended").lacks("on the day");
    office
        .page(&undecided, "")
        .await
        .says(200, "no permit can be given now")
        .lacks("due by")
        .says(200, "/withdraw");
}

#[tokio::test]
async fn every_address_that_a_browser_can_reach_is_a_page_with_a_way_on() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let (own, case) = (application.id.as_str(), format!("/desk/{}", application.id));

    for (token, path, status, words) in [
        (&office.citizen, "/sign-in".into(), 200, own),
        (&office.citizen, "/applications".into(), 200, own),
        (&office.citizen, format!("/applications/{own}/consent"), 200, &application.reference),
        (&office.clerk, format!("{case}/transfer"), 200, &application.reference),
        (&office.clerk, format!("{case}/revoke"), 200, &application.reference),
        (&office.clerk, "/desk/no/such/page".into(), 404, "href=\"/desk\">Go to the start page"),
    ] {
        let browser = request(Method::GET, office.url(&path))
            .header("accept", "text/html,application/xhtml+xml");
        Page::load_as(token, browser).await.says(status, words).says(status, "<html");
    }
    let signed_out = office.at_the_desk(&application, "").await.submit("/sign-out?desk", &[]).await;
    signed_out.says(200, "Sign in to work on applications");
}
