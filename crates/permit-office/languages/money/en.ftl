pay =
    .changed = What is due has changed since that page was shown. Nothing was taken. Check the amount before you pay.

money =
    .payment-reversed = { $amount } was recorded and then reversed
    .refund-held = A refund of { $amount } is being checked by the office
    .refund-settled = { $amount } was settled in another way
    .refund-cancelled = A refund of { $amount } was offset or dropped: do not send it
    .no-longer-owed = That refund has changed or is no longer owed. Nothing was saved. Check the list below.

export =
    .fees = Fee lines (CSV)

reassess =
    .replaced = You wrote { $amount } for “{ $line }”. A colleague has changed that line meanwhile, and the form now has their change.

transfer =
    .value-date = Value date, if not today
    .hint = If it does not fit what is due, you are asked first. If one line pays several applications, record each one’s share.

history =
    .refund_failed = The refund came back
    .reversed = Entry reversed
    .settled = Discrepancy settled

reverse = Recorded by mistake?
    .hint = A reversing entry is added to the books, with your name. No money moves.
    .button = Reverse { $amount }

doubt = Record a transfer of { $amount }?
    .not-yet = Nothing is recorded yet
    .changed = This application changed while you were working on it.
    .shared = That line of the statement already pays { $amount } for { $reference }. Go on only if it covers both.
    .twin = A transfer of the same amount is recorded already. Check that this is another one.
    .ended = This application has ended, so { $amount } would be owed back. If you reopen it before you send that, it pays the fees.
    .surplus = That is { $amount } more than is due, which would be owed back.
    .short = { $amount } would still be due.
    .yes = Yes, record { $amount }
    .no = No, back to the application

discrepancies = Money that does not add up
    .why = None of these is an order to pay. Find out what happened, and then settle it with your reason.
    .none = Everything adds up.
    .open = See and settle the discrepancies
    .cause = Cause: { $cause } ({ $id })
    .refund = Amount that the office must still send ({ $currency }), or 0
    .settle = Mark as settled
    .write-off = Write it off
    .not-saved = Nothing was saved. Check the amount and the reason.

discrepancy =
    .unknown_application = { $amount } was paid for an application that has been lost
    .unexplained_refund = { $amount } was refunded for a step that has been lost
    .dispute = The payer’s bank disputes { $amount }. Answer in Stripe’s dashboard
    .outside_refund = { $amount } was refunded in Stripe’s dashboard
    .refund_held = A refund of { $amount } was not sent. The citizen may have the money already
    .refund_stuck = Stripe has not taken a refund of { $amount }. It is being tried again, so do not send it yourself. Tell whoever runs this service
    .shortfall = { $amount } is missing since a payment was reversed. Record the right transfer, or write it off
    .refund_without_payment = { $amount } was sent back from a transfer that has since been reversed
    .pretend_payment = { $amount } was paid with pretend money. To ask for real money, reverse that payment
