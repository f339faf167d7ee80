//! The ids that the watcher gives out. A host names a person, and the config names a source.

use lasthop_db::{number_id, text_id};

text_id!(ContactId);
text_id!(WatchId);
text_id!(SubscriptionId);
text_id!(GrantId);
text_id!(LoginId);
number_id!(NoticeId);
text_id! {
    /// Stands for a person in links, since a host's id may say who they are.
    PersonHandle
}
text_id! {
    /// The same for every contact that has the address, and after the address is erased.
    AddressHash
}
text_id! {
    /// A mail's `Message-ID`, or its like on another channel.
    MessageId
}
text_id! {
    /// The deliveries of one watch to one contact, which go out in order.
    ThreadId
}
