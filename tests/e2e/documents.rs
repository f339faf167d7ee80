//! Files on the citizen's page, and screening as advice.

use reqwest::Method;

use crate::support::*;

pub const PDF: &[u8] = b"%PDF-1.7 a sample";

pub async fn upload(
    office: &Office,
    application: &Application,
    kind: &str,
    file: &[u8],
    text: &str,
) -> Answer {
    let part = |name| format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
    let start = format!(
        "{}{kind}\r\n{}",
        part("kind"),
        part(r#"file; filename="../sample@example.org.html""#)
    );
    let body =
        [start.as_bytes(), file, format!("\r\n{}{text}\r\n--cut--\r\n", part("text")).as_bytes()]
            .concat();
    let request = office.visit(Method::POST, application, "/documents");
    send(request.header("content-type", "multipart/form-data; boundary=cut").body(body)).await
}

#[tokio::test]
async fn more_info_is_met_on_the_page_alone_and_the_older_document_is_kept() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    office.ask_for_a_plan(&application).await;
    let url = text(&office.status(&application).await["upload_url"]);
    let page = Page::load(request(Method::GET, url).bearer_auth(&office.citizen)).await;
    assert_eq!(page.says(200, "The plan shows no exits.").html.matches("type=\"file\"").count(), 1);

    assert_eq!(upload(&office, &application, "SITE_PLAN", PDF, "").await.status, 303);

    let shown = office.show(&application).await;
    assert_eq!(shown["status"], "UnderReview");
    assert_eq!(each(&shown["documents"], "/replaced"), json!([false, false, true, false]));
    assert!(!office.stores("sample@example.org").await);

    let download = async |token: &str, side: &str| {
        let path =
            format!("/{side}/{}/documents/{}", application.id, shown["documents"][3]["revision"]);
        send(request(Method::GET, office.url(&path)).bearer_auth(token)).await
    };
    for own in
        [download(&office.citizen, "applications").await, download(&office.clerk, "desk").await]
    {
        assert_eq!(own.text.as_bytes(), PDF);
        assert_eq!(own.headers["content-type"], "application/pdf");
        assert_mentions(
            own.headers["content-disposition"].to_str().unwrap(),
            "attachment; filename=\"RIV-",
        );
    }
    for token in [&office.neighbour, &office.watcher, ""] {
        for side in ["applications", "desk"] {
            assert!(!download(token, side).await.text.contains("%PDF"));
        }
    }
}

#[tokio::test]
async fn a_question_that_names_no_document_can_be_answered_in_words() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    office
        .decide(&application, json!({"decision": "MORE_INFO", "detail": "Is there a bar?"}))
        .await
        .ok();
    assert_eq!(
        office.page(&application, "/documents").await.html.matches("type=\"file\"").count(),
        3
    );

    upload(&office, &application, "SITE_PLAN", b"", "No <b>bar</b>.").await;

    office
        .page(&application, "")
        .await
        .says(200, "Waiting for a decision")
        .says(200, "No &lt;b&gt;bar");
}

#[tokio::test]
async fn a_file_of_another_format_or_over_the_limit_is_refused_in_words() {
    let office = Office::start().await;
    let application = office.assistant().await.apply().await;
    let of_size = |size: usize| [PDF, &vec![b' '; size - PDF.len()]].concat();

    for (file, words) in [
        (b"<html>".to_vec(), "must be a PDF, PNG or JPEG"),
        (Vec::new(), "Choose a file"),
        (of_size((10 << 20) + 1), "must be at most 10 MB"),
    ] {
        let refusal = upload(&office, &application, "IDENTITY", &file, "").await;
        assert_eq!(refusal.status, 422);
        assert_mentions(
            refusal.text,
            &format!(
                "id=\"error\">{}",
                if file.is_empty() { words.into() } else { format!("The file {words}") }
            ),
        );
    }
    for file in [&of_size(10 << 20)[..], b"\x89PNG\r\n\x1a\n.", b"\xff\xd8\xff."] {
        assert_eq!(upload(&office, &application, "IDENTITY", file, "").await.status, 303);
    }
    assert_eq!(
        each(&office.show(&application).await["documents"], "/format"),
        json!(["pdf", "png", "jpeg"])
    );
}

#[tokio::test]
async fn a_kind_that_needs_a_file_takes_no_text() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let kind = "STAGE_CERTIFICATE";
    office
        .decide(&application, json!({"decision": "MORE_INFO", "detail": "Why", "needs": [kind]}))
        .await
        .ok();

    let refusal = office.assistant().await.file(&application, &[kind]).await;

    assert_mentions(&refusal["reasons"], "must be a file");
    assert_mentions(&refusal["upload_url"], "/documents");
    assert_eq!(upload(&office, &application, kind, b"", "It is safe.").await.status, 422);
    upload(&office, &application, kind, PDF, "").await;
    assert_eq!(office.status(&application).await["status"], "UnderReview");
}

#[tokio::test]
async fn the_citizen_can_insist_on_a_rejected_plan_and_the_clerk_sees_the_advice() {
    let office = Office::start().await;
    let host = Host { model_answers: Some("NO. It has no <boundaries>."), ..Host::default() };
    let assistant = office.connect(host, Era::Stateless, &office.citizen).await;
    for is_on_the_page in [false, true] {
        let application = assistant.apply().await;
        let rejected = assistant.file(&application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
        assert_mentions(&rejected["reasons"], "It has no <boundaries>.");

        if is_on_the_page {
            office.page(&application, "/documents").await.says(200, "Send it to the clerk anyway");
            send(
                office.visit(Method::POST, &application, "/insist").form(&[("kind", "SITE_PLAN")]),
            )
            .await;
        } else {
            let filed = json!([{"kind": "SITE_PLAN", "text": "The same.", "insist": true}]);
            assistant
                .succeed(
                    "submit_documents",
                    json!({"application_id": application.id, "filed": filed}),
                )
                .await;
        }

        assert_eq!(office.status(&application).await["status"], "FeesAssessed");
        let desk = request(Method::GET, office.url(&format!("/desk/{}", application.id)))
            .bearer_auth(&office.clerk);
        let desk = Page::load(desk).await;
        desk.says(200, "and sent anyway: <q>NO. It has no &lt;boundaries&gt;.")
            .says(200, "advice only")
            .says(200, "Not screened");
    }
}

#[tokio::test]
async fn after_twenty_files_only_one_that_is_asked_for_is_taken() {
    let office = Office::start().await;
    let application = office.assistant().await.apply().await;
    for _ in 0..20 {
        assert_eq!(upload(&office, &application, "IDENTITY", PDF, "").await.status, 303);
    }

    assert_eq!(upload(&office, &application, "IDENTITY", PDF, "").await.status, 422);
    assert_eq!(upload(&office, &application, "SITE_PLAN", PDF, "").await.status, 303);
}
