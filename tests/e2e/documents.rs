//! Files on the citizen's page, and screening as advice.

use reqwest::{Method, RequestBuilder};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::*;

pub const PDF: &[u8] = b"%PDF-1.7 a sample";

pub async fn upload(
    office: &Office,
    application: &Application,
    kind: &str,
    file: &[u8],
    text: &str,
) -> Answer {
    let request = upload_request(office, application, &[("kind", kind), ("text", text)], file);
    send(request.bearer_auth(&office.citizen)).await
}

/// From nobody, until it is given a token.
pub fn upload_request(
    office: &Office,
    application: &Application,
    fields: &[(&str, &str)],
    file: &[u8],
) -> RequestBuilder {
    let part = |name: &str| format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
    let name = if file.is_empty() { "" } else { "../sample@example.org.html" };
    let start = part(&format!(r#"file; filename="{name}""#));
    let rest =
        String::from_iter(fields.iter().map(|(name, value)| format!("\r\n{}{value}", part(name))));
    request(Method::POST, office.url(&format!("/applications/{}/documents", application.id)))
        .header("content-type", "multipart/form-data; boundary=cut")
        .body([start.as_bytes(), file, rest.as_bytes(), b"\r\n--cut--\r\n"].concat())
}

pub async fn send_on(office: &Office, application: &Application) {
    let page = office.page(application, "/documents").await;
    assert_eq!(page.submit_as(&office.citizen, "/send", &[]).await.status, 200);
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
    send_on(&office, &application).await;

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
    send_on(&office, &application).await;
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
            send_on(&office, &application).await;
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
    for number in 0..20 {
        assert_eq!(
            upload(&office, &application, "IDENTITY", PDF, &number.to_string()).await.status,
            303
        );
    }

    assert_eq!(upload(&office, &application, "IDENTITY", PDF, "").await.status, 422);
    assert_eq!(upload(&office, &application, "SITE_PLAN", PDF, "").await.status, 303);
}

#[tokio::test]
async fn one_citizen_stores_only_so_much_even_by_withdrawing_but_can_still_answer_a_clerk() {
    let office = Office::start_with(Mode::InProcess, "limits.stored_mib_per_citizen = 3").await;
    let assistant = office.assistant().await;
    let (asked, withdrawn) = (office.application_under_review().await, assistant.apply().await);
    let file = [PDF, &vec![b' '; 2 << 20]].concat();
    assert_eq!(upload(&office, &withdrawn, "IDENTITY", &file, "").await.status, 303);
    assistant.succeed("withdraw_application", json!({"application_id": withdrawn.id})).await;

    let refusal = upload(&office, &assistant.apply().await, "IDENTITY", &file, "").await;

    assert_eq!(refusal.status, 422);
    assert_mentions(refusal.text, "at most 3 MiB");
    office.ask_for_a_plan(&asked).await;
    for page in ["North", "South"] {
        assert_eq!(upload(&office, &asked, "SITE_PLAN", &file, page).await.status, 303);
    }
}

#[tokio::test]
async fn a_fifth_upload_at_once_is_refused_in_words_and_a_neighbours_is_not() {
    let office = Office::start().await;
    let application = office.assistant().await.apply().await;
    let neighbours =
        office.connect(Host::agreeing(), Era::Stateless, &office.neighbour).await.apply().await;
    let mut unfinished = Vec::new();
    for _ in 0..4 {
        let mut connection =
            TcpStream::connect(office.url("").replace("http://", "")).await.unwrap();
        let head = format!(
            "POST /applications/{}/documents HTTP/1.1\r\nHost: {}\r\nAuthorization: Bearer {}\r\n\
             Content-Type: multipart/form-data; boundary=cut\r\nContent-Length: 9000\r\nExpect: 100-continue\r\n\r\n",
            application.id,
            connection.peer_addr().unwrap(),
            office.citizen
        );
        connection.write_all(head.as_bytes()).await.unwrap();
        // "100 Continue" comes when the office begins to read the file.
        connection.read_u8().await.unwrap();
        unfinished.push(connection);
    }

    let refusal = upload(&office, &application, "IDENTITY", PDF, "My card.").await;
    assert_eq!(refusal.status, 429);
    assert_mentions(&refusal.text, "this one was not stored");
    assert_mentions(&refusal.text, "My card.</textarea>");
    let other = upload_request(&office, &neighbours, &[("kind", "IDENTITY")], PDF);
    assert_eq!(send(other.bearer_auth(&office.neighbour)).await.status, 303);

    drop(unfinished);
    eventually("room", async || {
        (upload(&office, &application, "IDENTITY", PDF, "").await.status == 303).then_some(())
    })
    .await;
}
