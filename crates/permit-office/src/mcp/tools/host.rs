//! Asking the host's user (elicitation) or its model (sampling) in the middle of a tool call.
//!
//! A legacy client is sent a request, and we wait. A newer one gets an `input_required` result and
//! calls the tool again with the answers. Tools see no difference.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::Clock;
use lasthop_serve::tokens::{random_bytes, random_id};
use rmcp::{
    model::{
        InputRequest, InputRequests, InputRequiredResult, InputResponses, RequestStateCodec,
        SealOptions, ServerRequest,
    },
    service::PeerRequestOptions,
};
use serde_json::{Value, json};

use crate::{
    identity::UsedRequestStates,
    mcp::context::{Context, is_legacy},
};

/// How long a stateless host may take to come back with an answer.
const REQUEST_STATE_TTL: Duration = Duration::from_secs(600);
/// Hosts give up on a call after a minute, and our result must come before that to be of use.
const ANSWER_TIMEOUT: SignedDuration = SignedDuration::from_secs(50);

pub struct Host<'a> {
    pub clock: &'a Clock,
    pub used_states: &'a UsedRequestStates,
    pub context: &'a Context,
    pub codec: &'a RequestStateCodec,
    pub request_state: Option<String>,
    pub responses: InputResponses,
}

/// The call must end here, and be made again with the answers.
pub struct AskAgain(pub Box<InputRequiredResult>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agreement {
    Accepted,
    Declined,
    Cancelled,
    /// The host cannot ask, failed to, or gave an answer that makes no sense.
    Unavailable,
}

impl Host<'_> {
    /// Puts a yes-or-no question to the person. An answer counts only for the same `subject`.
    pub async fn agree(
        &self,
        subject: &str,
        message: &str,
        label: &str,
    ) -> Result<Agreement, AskAgain> {
        let elicitation =
            self.context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        // A capability that names no mode means forms.
        if !elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
            return Ok(Agreement::Unavailable);
        }
        let form = json!({"type": "object", "properties": {"agreed": {"type": "boolean", "title": label}}, "required": ["agreed"]});
        let question = request(
            "elicitation/create",
            json!({"mode": "form", "message": message, "requestedSchema": form}),
        );

        let answer =
            self.ask(subject, [("consent".to_owned(), question)].into()).await?.remove("consent");
        let answer = answer.unwrap_or_default();
        Ok(match (answer["action"].as_str(), answer["content"]["agreed"].as_bool()) {
            (Some("accept"), Some(true)) => Agreement::Accepted,
            (Some("accept"), Some(false)) | (Some("decline"), _) => Agreement::Declined,
            (Some("cancel"), _) => Agreement::Cancelled,
            _ => Agreement::Unavailable,
        })
    }

    /// Offers the person a page, if the host can. Says whether they agreed to open it.
    pub async fn open(&self, url: &str, message: &str) -> Result<bool, AskAgain> {
        let capabilities = self.context.client_capabilities();
        if capabilities.and_then(|capabilities| capabilities.elicitation?.url).is_none() {
            return Ok(false);
        }
        let mut params = json!({"mode": "url", "message": message, "url": url});
        if is_legacy(self.context) {
            params["elicitationId"] = random_id("page").into();
        }
        let question = ("page".to_owned(), request("elicitation/create", params));
        let answers = self.ask(url, [question].into()).await?;
        Ok(answers.get("page").is_some_and(|answer| answer["action"] == "accept"))
    }

    /// The model's answer to each prompt, in order: `None` where there is no text to be had.
    pub async fn sample(
        &self,
        subject: &str,
        system: &str,
        prompts: &[String],
    ) -> Result<Vec<Option<String>>, AskAgain> {
        let offered = self
            .context
            .client_capabilities()
            .is_some_and(|capabilities| capabilities.sampling.is_some());
        if !offered || prompts.is_empty() {
            return Ok(vec![None; prompts.len()]);
        }
        let key = |index: usize| format!("screening_{index}");
        let question = |(index, prompt)| {
            let messages = json!([{"role": "user", "content": {"type": "text", "text": prompt}}]);
            let params = json!({"messages": messages, "systemPrompt": system, "maxTokens": 200});
            (key(index), request("sampling/createMessage", params))
        };
        let answers = self.ask(subject, prompts.iter().enumerate().map(question).collect()).await?;
        Ok((0..prompts.len()).map(|index| text_of(&answers.get(&key(index))?["content"])).collect())
    }

    async fn ask(
        &self,
        subject: &str,
        questions: InputRequests,
    ) -> Result<InputResponses, AskAgain> {
        if is_legacy(self.context) {
            let (mut answers, deadline) =
                (InputResponses::new(), self.clock.now() + ANSWER_TIMEOUT);
            for (key, question) in questions {
                answers.extend(
                    self.ask_in_session(question, deadline).await.map(|answer| (key, answer)),
                );
            }
            return Ok(answers);
        }
        // Answers that do not come with our seal on this very subject were not asked for.
        let opened = self
            .request_state
            .as_ref()
            .and_then(|it| self.codec.open_with(it, subject.as_bytes()).ok());
        if let Some(question) = opened.map(hex::encode)
            && self.used_states.record(&question, self.clock.now()).await.unwrap_or(false)
        {
            return Ok(self.responses.clone());
        }
        let sealing = SealOptions::new().associated_data(subject.as_bytes()).ttl(REQUEST_STATE_TTL);
        let state = self.codec.seal_with(&random_bytes(16), &sealing);
        Err(AskAgain(Box::new(InputRequiredResult::new(Some(questions), Some(state)))))
    }

    async fn ask_in_session(&self, question: InputRequest, deadline: Timestamp) -> Option<Value> {
        let request = match question {
            InputRequest::Elicitation(request) => ServerRequest::ElicitRequest(request),
            InputRequest::CreateMessage(request) => ServerRequest::CreateMessageRequest(request),
            _ => return None,
        };
        let sending =
            self.context.peer.send_request_with_option(request, PeerRequestOptions::default());
        let mut sent = sending.await.ok()?;
        tokio::select! {
            answer = &mut sent.rx => return serde_json::to_value(answer.ok()?.ok()?).ok(),
            () = self.clock.sleep_until(deadline) => {}
            () = self.context.ct.cancelled() => {}
        }
        // So that the host takes down a question whose answer would count for nothing.
        let _ = sent.cancel(Some("no answer came in time".into())).await;
        None
    }
}

fn request(method: &str, params: Value) -> InputRequest {
    serde_json::from_value(json!({"method": method, "params": params}))
        .expect("a well-formed MCP request")
}

/// A model answers with one content block, or with several.
fn text_of(content: &Value) -> Option<String> {
    match content {
        Value::Array(blocks) => blocks.iter().find_map(text_of),
        block => block["text"].as_str().map(String::from),
    }
}
