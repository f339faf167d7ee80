//! Describes the operator's routes, which are served from elsewhere.

use utoipa::{
    PartialSchema,
    openapi::{Content, HttpMethod, OpenApi, Response, ResponseBuilder, path::OperationBuilder},
};

pub fn with_a_key() -> OpenApi {
    let metrics = text("text/plain", "In Prometheus's text format.");
    get("/metrics", operation("get_metrics", "Get the metrics", metrics))
}

pub fn without_a_key() -> OpenApi {
    let health = operation("get_health", "Ask whether it runs", text("text/plain", "It runs."));
    let readiness =
        operation("get_readiness", "Ask whether it can work", text("text/plain", "It can."))
            .response("503", Response::new("It cannot: `detail` says why."));
    get("/healthz", health).merge_from(get("/readyz", readiness))
}

fn text(media_type: &str, description: &str) -> Response {
    let content = Content::new(Some(String::schema()));
    ResponseBuilder::new().description(description).content(media_type, content).build()
}

fn operation(id: &str, summary: &str, success: Response) -> OperationBuilder {
    let operation = OperationBuilder::new().tag("service").operation_id(Some(id));
    operation.summary(Some(summary)).response("200", success)
}

fn get(path: &str, operation: OperationBuilder) -> OpenApi {
    let mut document = OpenApi::default();
    document.paths.add_path_operation(path, vec![HttpMethod::Get], operation.build());
    document
}
