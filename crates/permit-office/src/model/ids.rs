//! The ids of what the office stores.

use lasthop_db::text_id;

text_id!(ApplicationId);
text_id!(ParcelId);
text_id!(SubscriptionId);
text_id! {
    /// A closure's own id, or that of the application which holds the place.
    BookingId
}
text_id! {
    /// Also the idempotency key at the provider.
    PaymentId
}
text_id! {
    /// Also the idempotency key at the provider.
    RefundId
}
text_id! {
    /// An application's id or its reference, as someone typed it. It may name no application.
    ApplicationRef
}
text_id! {
    /// A payment's id or a refund's, as a clerk typed it.
    PaymentOrRefundId
}
text_id! {
    /// Opens a permit's public validity page.
    PermitCode
}
text_id! {
    /// The start of a token's hash.
    TokenId
}

impl From<&ApplicationId> for ApplicationRef {
    fn from(id: &ApplicationId) -> Self {
        id.as_str().into()
    }
}

impl From<&ApplicationId> for BookingId {
    fn from(id: &ApplicationId) -> Self {
        id.as_str().into()
    }
}
