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
