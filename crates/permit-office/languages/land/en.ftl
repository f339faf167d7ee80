parcel =
    .shared = On { $place }, which shares land with this place

closure =
    .hint = Nobody can book the place while it is closed, nor one that shares its land. You can then cancel the bookings already made. Without times, both days are closed in full.
    .clashes = Some bookings fall in a closure. They stand until you cancel them, with a full refund.

clashes = Clashes
    .double = The same land at the same time
    .why = These places share land, so only one of each pair can go ahead. The earlier application comes first.
    .keep = Keep { $reference } and cancel the other
    .more = More pairs will show as you settle these.
    .closed = Bookings in a closure
    .cancel = Choose bookings to cancel
    .none = No bookings clash.

cancelling = Cancel bookings
    .closed = { $place } is closed from { $start } until { $end }. These bookings are on its land in that time.
    .stays = { $reference } keeps { $place } from { $start } until { $end }. These bookings are on its land in that time.
    .which = Bookings to cancel
    .refund = Refund: { $amount }
    .reason = Reason for the applicants
    .hint = Each applicant gets a notice with this reason, and all that they have paid goes back.
    .button = Cancel and refund
    .changed = The bookings or their refunds have changed, so nothing was cancelled. Check them, and send the form again.
    .wrong = Nothing was cancelled.
    .done = The bookings were cancelled, with a full refund and this reason:
    .none = No booking is left to cancel.
    .gone = That closure or booking no longer stands, so nothing needs to be cancelled for it.
    .back = All clashes
