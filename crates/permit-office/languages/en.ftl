language-name = English

date-and-time = { $date }, { $time }

skip-to-content = Skip to main content
error = Error
problem = There is a problem

go-home = Go to the start page
bad-link = Page not found
    .why = Check that you have the whole link.
bad-request = That did not work
    .why = Go back, reload the page and try again.
try-later = Sorry, there is a problem with the service
    .why = Try again in a few minutes.

sign-in = Sign in
    .why-citizen = Sign in to see your application.
    .why-clerk = Sign in to work on applications.
    .sample-citizen = Sign in as the sample citizen
    .sample-clerk = Sign in as the sample clerk
    .token = Your token
    .hint = The permit office gave it to you. It starts with po_
    .failed-citizen = That is not a citizen’s token or code. Check that you have all of it.
    .failed-clerk = That is not a clerk’s token or code. Check that you have all of it.
    .with-account = Sign in with your account
    .with-token = Sign in with a token
    .as-clerk = For staff: go to the desk
    .why-connect = Sign in to connect your assistant.
    .why-apply = Sign in, so that you can come back to your application later.
    .token-or-code = Your token or recovery code
    .code-hint = You got the code when you made your account. A token comes from the permit office.
    .failed-passkey = That passkey does not open this page. Choose another, or use your recovery code.
    .failed-new-passkey = The passkey could not be saved, and no account was made. Try again, or make one with a code alone.
    .too-many = Too many accounts have been made today. Try again tomorrow, or apply at the counter.
sign-out = Sign out

not-signed-in = You are not signed in
    .why = Signing in was cancelled or took too long. Open your link again.

not-admitted = This account cannot be used here
    .why = If you think that it should, contact the permit office.

unsent = Your form has not been sent yet
    .why = Your sign-in has ended, so nothing has been saved yet. Sign in again, and you can send what you wrote.
    .no-file = Your file was not stored, and you will need to choose it again.
    .other-tab = That opens a new tab. When you have signed in there, come back to this one.
    .signed-in = You are signed in again.
    .file = Choose your file again
    .button = Send it now
    .leave = Go back without sending it

not-found = Application not found
    .why = The link may be incomplete, or the application may belong to someone else.

applications = Your applications
    .none = You have no applications yet.

application = { $permit } at { $place }
    .reference = Application { $reference }
    .detail = The office wrote:
    .respond-by = Send what is asked for by { $date }.
    .appeal-by = You can appeal until { $date }.
    .seen = The office has recorded that you have seen this decision.
    .appeal = How to appeal
    .held-until = The place is held for you until { $date }. If the fees are not paid by then, the application expires.
    .decision-by = A decision is due by { $date }.
    .permit = Download the permit (PDF)
    .appeal-over = The time to appeal ended on { $date }.

notify = Get told about this application
    .why = A decision can take days. You can be told by email, or by a notification on this device, so you do not need to keep checking.
    .privacy = You give your address to the notification service on the next page. The permit office does not see it.
    .button = Continue
    .back = See your application

event = Your event
    .place = Place
    .starts = Starts
    .ends = Ends
    .attendees = People expected
    .setup = Days to set up
    .takedown = Days to take down
    .area = Area
    .dates = Dates
    .claims = Claimed

documents = Documents
    .filed = Received
    .missing = Still needed
    .none = Not received
    .download = Download the { $format }
    .read = Read the text
    .replaced = replaced
    .added = added page
    .answers = Answers to the office

upload = Send your documents
    .formats = A file must be a PDF, PNG or JPEG of at most { $megabytes } MB. Send one at a time.
    .text = Or type it here
    .note = A note to go with the file (optional)
    .button = Upload
    .too-large = The file must be at most { $megabytes } MB
    .too-long = The text is too long. Shorten it, or send it as a PDF
    .wrong-format = The file must be a PDF, PNG or JPEG
    .nothing = Choose a file
    .refused = This could not be added to your application. Contact the permit office
    .rejected = Your assistant did not accept what you gave for “{ $title }”. It said:
    .insist = Send it to the clerk anyway
    .empty = That file is empty. Choose a file that has something in it
    .busy = Too many files are being sent at once, so this one was not stored. Wait for the others, and send it again
    .change = Replace a document, or add a page
    .add = Add a page to it
    .replace = Replace all of it
    .also-needed = Also needed

not-stored = This was not added to your application
    .why = Your application has moved on since that page was opened, and takes no documents now. Its status is: { $stage }. If the office needs what you sent, contact it.

send-on = Last step: send it on
    .question = Answer the office
    .why = Your application goes on only when you say that it is complete. Until then you can replace a document, or add a page to it.
    .answer = Your answer
    .note = A note to the office (optional)
    .button = It is complete: send it on
    .changed = Your application changed while this page was open, and has not been sent on. Check it, and send it again
    .incomplete = Send the documents that are still needed first
    .unanswered = Write your answer, or send a document

screening = Screening is done by the applicant’s own assistant, so take it as advice only.
    .passed = Passed screening:
    .rejected = Rejected in screening:
    .overruled = Rejected in screening, and sent anyway:
    .unscreened = Not screened

fees = Fees
    .total = Total
    .paid = Paid
    .agree = Agree to pay { $total }
    .due = Still to pay
    .missing = { $amount } is missing: the office counted it as paid, but does not have it. Please contact the office.
    .changed = The office has changed the fees. Check them below, and agree to them to go on.
    .see = Go to the fees
    .kept = Not refundable
    .terms = Of the refundable fees, { $denied }% comes back if the application is denied, { $withdrawn }% if it is withdrawn before a decision, and { $late }% if it is withdrawn after approval.
    .sandbox = Sandbox: no real money moves
    .refundable = Refundable
    .deposit = Deposit
    .deposit-held = Deposit held
    .deposit-terms = The total includes a deposit of { $amount }. It comes back after the event, less anything kept for damage.
    .not-agreed = The fees changed while the page was open, so you have agreed to nothing. Check them again
    .follow-the-change = The fees follow the new plan. Check them below, and agree to them to go on.

pay = Pay { $due }
    .by-sandbox = Pay { $due } with the sandbox
    .by-stripe = Pay { $due } online
    .elsewhere = You pay on a page of Stripe, our payment provider, and then come back here.
    .by-transfer = Pay by bank transfer
    .transfer-is-real = A bank transfer is not part of the sandbox: it moves real money.
    .holder = Account holder
    .reference = Payment reference
    .takes-days = Your application goes on when the office has received the money, which can take a few days.
    .unknown = We are still waiting to hear from the payment provider. Try again in a few minutes: you cannot be charged twice.
    .failed = The payment could not be started, and nothing was taken. Try again later, or contact the permit office.
    .received = We have received your payment
    .changed = What is due has changed since that page was shown. Nothing was taken. Check the amount before you pay.

money = Payments and refunds
    .payment-succeeded = { $amount } paid
    .payment-declined = { $amount } declined: nothing was taken
    .payment-unresolved = { $amount } started, and not confirmed yet
    .refund-unresolved = { $amount } is being refunded
    .refund-succeeded = { $amount } refunded
    .refund-owed = { $amount } is to be refunded by the office
    .refund-repaid = { $amount } refunded by the office
    .by-sandbox = sandbox, no real money
    .by-stripe = online
    .by-transfer = bank transfer
    .mark-repaid = I have sent { $amount } back
    .payment-reversed = { $amount } was recorded and then reversed
    .refund-held = A refund of { $amount } is being checked by the office
    .refund-settled = { $amount } was settled in another way
    .refund-cancelled = A refund of { $amount } was offset or dropped: do not send it
    .no-longer-owed = That refund has changed or is no longer owed. Nothing was saved. If you have sent it already, confirm that in the list below.
    .sent-already = Sent already?
    .sent-already-hint = Go on only if the money has left the bank. This application then lacks it: it is due again, or is listed as missing.
    .by-cash = cash

withdraw = Withdraw this application
    .final = This cannot be undone.
    .refund = You will get back { $refund } of the { $paid } that you have paid.
    .keep = Keep your application
    .changed = Your application changed while the page was open, and has not been withdrawn. Check where it stands now

## Where the application stands, and what to do next

stage-ChecklistIssued = Documents needed
    .next = Send the documents that are still needed, here or through your assistant.
stage-MoreInfo = More information needed
    .next = Send it here or through your assistant. Your application then goes back to the clerk.
stage-FeesAssessed = Fees to agree
    .next = Your documents are complete. Check the fees below, and agree to them to go on.
stage-AwaitingPayment = Payment needed
    .next = You have agreed to the fees. Your application goes to a clerk once they are paid.
stage-Confirming = Your payment is being confirmed
    .next = Do not pay again. It can take a few minutes, or some days for a direct debit.
stage-UnderReview = Waiting for a decision
    .next = A clerk will look at your application. You do not need to do anything.
    .past = The date has passed with no decision, so no permit can be given now. You can withdraw the application, or wait for the office to close it.
stage-Approved = Approved
    .next = You may use the land at the times below. Keep the permit with you on the day.
    .past = Your application was approved. The event is over, and the permit has ended.
stage-Denied = Denied
    .next = You may not hold the event. If you have questions, contact the permit office and give your reference.
stage-Withdrawn = Withdrawn
    .next = This application is closed. You can make a new one.
stage-Expired = Expired
    .next = The time to complete this application ran out, and the place is no longer held for you. Make a new one, or ask the permit office to reopen it.
    .past = The time to complete this application ran out, and its date has come. For another date, make a new one.
stage-Revoked = Permit revoked
    .next = The permit is no longer valid, and you may not hold the event. If you have questions, contact the permit office and give your reference.

cancelled = Cancelled by the town
    .next = The town cannot give you this place at that time, so you may not hold the event there. Everything that you have paid comes back. You can apply for another place or date.

closed = The town has closed this place from { $from } until { $until }.
    .tag = The place is closed
    .citizen = Pay nothing now. Wait to hear from the permit office, or withdraw. If your booking ends, everything that you have paid comes back.
    .clerk = This booking falls in that time. No money is asked for it, and if it ends, all that was paid goes back.
    .despite = Approve it although the place is closed
    .past = If you could not use the place, ask the permit office for your money back.
    .dates = The town has closed this place on these dates:
    .dates-citizen = Your other dates stand. If the office cancels these, their fees come back.
    .dates-clerk = Cancel them under Clashes, which refunds only these dates.

## The clerks' desk

desk = Queue
    .none = There are no applications yet.
    .navigation = Desk
    .no-match = No application matches.
    .search = Search
    .search-by = Reference, name or place
    .permit-type = Permit type
    .any = All
    .only-overdue = Overdue only
    .overdue = Overdue
    .due = Due { $date }
    .owed = Refunds to send
    .first-page = First page
    .next-page = Next page

workload =
    .to_decide = To decide
    .overdue = Decisions overdue
    .unseen = Decisions not seen yet

turn =
    .clerk = Waiting for a decision
    .citizen = Waiting for the citizen
    .nobody = Closed, the newest first

unseen = Unseen decisions
    .why = A decision stays here until the citizen has seen it, or you have posted its letter.
    .notice = Notice
    .none = Every decision has been seen or posted.

letter = Letter for { $reference }
    .open = Print a letter
    .how = Print this page from your browser’s menu. Only the letter is printed, and it fits a window envelope.
    .no-address = The application gives no postal address, so write it on the lines.
    .posted = I have posted this letter
    .enclose = The permit to enclose (PDF)
    .back = Back to the application
    .greeting = Dear applicant,
    .Approved = Your application has been approved. Keep the permit with you on the day.
    .Denied = Your application has been denied. You may not hold the event.
    .Revoked = Your permit has been revoked. You may no longer hold the event.
    .MoreInfo = We need more information from you before we can decide.
    .FeesAssessed = The fees for your application have changed. It goes on once you have agreed to them and paid.
    .conditions = Conditions
    .reasons = Reasons
    .online = You can see your application at:
    .closing = Yours faithfully,
    .too-long = The address is too long for the envelope’s window. Write it on the envelope.
    .Reopened = The office has reopened your application.
    .Reopened-ChecklistIssued = It goes on once you have sent your documents.
    .Reopened-FeesAssessed = It goes on once you have agreed to the fees below and paid them.
    .Reopened-UnderReview = A clerk will decide it anew. You do not need to do anything.
    .refund = In all, you get back { $refund } of the { $paid } that you have paid.

parcels = Places
    .why = Find a place to see its calendar, or to close it for a period.
    .name = Name, address or district
    .none = No place matches.
    .more = There may be more. Type more of the name to find them.

parcel = Calendar
    .open = Calendar of { $place }
    .outline = Outline of { $place }, with north at the top
    .no-outline = The register has no outline for this place.
    .held = Booked
    .closed = Closed
    .earlier = Earlier months
    .later = Later months
    .bookings = Bookings and closures
    .free = Nothing is booked, and no closure is planned.
    .shared = On { $place }, which shares land with this place
    .usable = { $area } usable

closure = Close for a period
    .hint = Nobody can book the place while it is closed, nor one that shares its land. You can then cancel the bookings already made. Without times, both days are closed in full.
    .from = From
    .until = Until
    .time = Time (optional)
    .reason = Reason
    .button = Close the place
    .wrong = The place was not closed. Check the dates and the reason
    .lift = Lift the closure
    .clash = Falls in a closure
    .clashes = Some bookings fall in a closure. They stand until you cancel them, with a full refund.

export = Export
    .why = Download a table for a spreadsheet. Leave the dates empty to get everything.
    .decimal = Amounts like
    .cases = Applications (CSV)
    .payments = Payments (CSV)
    .fees = Fee lines (CSV)

desk-case =
    .status = Status
    .citizen = Applicant
    .decision = Decision
    .APPROVED = Approve
    .DENIED = Deny
    .MORE_INFO = Ask for more information
    .needs = Documents to send
    .detail = Reasons or conditions
    .detail-hint = The citizen will read this.
    .button = Send the decision
    .needs-reason = Give your reasons
    .event = The event
    .respond-by = Last day to answer
    .respond-by-hint = Leave it empty to allow the usual time.
    .appeal-by = The citizen can appeal until { $date }.
    .wrong = The decision was not saved. Check what you entered
    .refused = That cannot be done now. Nothing was saved.
    .stale = This application changed while you were working on it. Nothing of yours was saved.
    .meanwhile = What happened in the meantime
    .you-wrote = What you wrote
    .deny-now = Deny it now
    .not-decided = That decision cannot be made now. Yours was not saved.
    .decide-now = Decide the change now
    .on-the-change = Decision on the change

statement =
    .holder = Permit holder
    .purpose = Purpose
    .postal_address = Postal address

revoke = Revoke the permit
    .hint = The permit stops being valid at once, and the place is freed. The citizen can appeal.

cancel = Cancel for the town
    .hint = For when the town cannot give the place. The booking ends, and all that was paid goes back, even fees that are not refundable.

reopen = Reopen the application
    .hint = It holds its place again, unless that has been taken since.

deposit = Return the deposit
    .hint = Leave both fields empty to return all of it. If you keep some, say why.
    .kept = Amount to keep
    .wrong = Keep no more than the deposit, and give the reason if you keep any

reassess = Reassess the fees
    .hint = Only the difference is charged or refunded, and the citizen must agree before paying more. Empty a line to remove it.
    .line = Line { $number }
    .description = Description
    .reason = The reason, which the citizen will read
    .wrong = Change at least one line, give each a description and an amount such as 12.50, and give the reason
    .too-late = The fees of this application cannot be changed now. Nothing was saved.
    .kind = Kind
    .replaced = You wrote { $amount } for “{ $line }”. A colleague has changed that line meanwhile, and the form now has their change.

transfer = Record a bank transfer
    .hint = If it does not fit what is due, you are asked first. If one line pays several applications, record each one’s share.
    .amount = Amount
    .statement = Date and number on the bank statement
    .wrong = Give an amount such as 12.50, and its line on the bank statement
    .refused = Nothing was saved. Either that line of the statement is recorded already, or the citizen has yet to agree to the fees
    .value-date = Value date, if not today

told =
    .seen = Seen by the citizen
    .sent = Sent, not seen yet
    .unreachable = Not reached: send a letter
    .nobody = No notice sent
    .posted = Letter posted

actor =
    .clerk = by { $name }
    .citizen = by the citizen
    .office = automatically
    .provider = reported by { $name }
    .watcher = reported by { $name }

history = History
    .opened = Application started
    .documents_filed = Documents received
    .paid = Payment received
    .decided-APPROVED = Approved
    .decided-DENIED = Denied
    .decided-MORE_INFO = More information asked for
    .receipt-sent = Notice sent
    .receipt-seen = Notice seen
    .receipt-unreachable = The citizen could not be reached
    .fees_agreed-elicitation = Fees agreed, through the assistant
    .fees_agreed-recovered = Fees agreed, as the payment shows
    .fees_agreed-page = Fees agreed, on this site
    .reassessed = Fees reassessed
    .repaid = Refund sent
    .withdrawn = Application withdrawn
    .revoked = Permit revoked
    .cancelled = Cancelled by the town
    .reopened = Application reopened
    .lapsed = The deadline passed
    .deposit_returned = Deposit settled
    .kept = { $amount } kept
    .erased = Documents and personal data erased
    .letter_posted = Letter posted
    .sent_on = Sent on as complete
    .answered = Answer received
    .refund_failed = The refund came back
    .reversed = Entry reversed
    .settled = Discrepancy settled
    .place_closed = The town closed the place
    .closure_lifted = The place is open again
    .offset = Refund offset against the fees
    .claimed = Taken over with the code from the slip
    .fees_agreed-counter = Fees agreed, at the counter
    .on-behalf = { $by }, on the citizen’s behalf
    .on-your-behalf = by a clerk, on your behalf
    .plan_changed = Plan changed
    .new_plan_asked = Change asked for
    .new_plan_withdrawn = Change taken back
    .dates_cancelled = Dates cancelled by the town
    .claim_struck = Claim struck out

clashes = Clashes
    .double = The same land at the same time
    .why = These places share land, so only one of each pair can go ahead. The earlier application comes first.
    .keep = Keep { $reference } and cancel the other
    .more = More pairs will show as you settle these.
    .closed = Bookings in a closure
    .cancel = Choose bookings to cancel
    .none = No bookings clash.
    .with = { $reference } holds the same land at the same time, at { $place }.
    .despite = Approve it although the land is taken

cancelling = Cancel bookings
    .closed = { $place } is closed from { $start } until { $end }. These bookings are on its land in that time.
    .stays = { $reference } keeps { $place } from { $start } until { $end }. These bookings are on its land in that time.
    .which = Bookings to cancel
    .refund = Refund: { $amount }
    .reason = Reason for the applicants
    .hint = Each applicant gets a notice with this reason, and the refund that is shown.
    .button = Cancel and refund
    .changed = The bookings or their refunds have changed, so nothing was cancelled. Check them, and send the form again.
    .wrong = Nothing was cancelled.
    .done = The bookings were cancelled and refunded, with this reason:
    .none = No booking is left to cancel.
    .gone = That closure or booking no longer stands, so nothing needs to be cancelled for it.
    .back = All clashes
    .only = Only these dates: { $dates }
    .only-change = Only the change that is asked for

reverse = Recorded by mistake?
    .hint = A reversing entry is added to the books, with your name. No money moves.
    .button = Reverse { $amount }

doubt = Record a transfer of { $amount }?
    .not-yet = Nothing is recorded yet
    .changed = This application changed while you were working on it.
    .shared = That line of the statement already pays { $amount } for { $reference }. Go on only if it covers both.
    .twin = A transfer of the same amount is recorded already. Check that this is another one.
    .ended = This application has ended, so { $amount } would be owed back. If you reopen it before you send that, it pays the fees.
    .closed = The place is closed and the fees are not agreed, so { $amount } would be owed back.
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
    .shortfall = { $amount } is missing since a payment was reversed or sent back. Record the right transfer, or write it off
    .refund_without_payment = { $amount } was sent back that no payment covers. It comes off the next transfer
    .pretend_payment = { $amount } was paid with pretend money. To ask for real money, reverse that payment

## Changes of plan, claims and retired places

change = Change the plan
    .why = The reference and the documents stay, and only the difference is charged or refunded. You will see the price before anything changes.
    .when = When
    .where = Where, and how large
    .occasion = Date to move
    .occasion-hint = Below, fill in only what changes for it.
    .all = All dates to come: new hours
    .new-day = New day
    .last-day = Last day, if another
    .leave-out = Give up some dates
    .area = Area in m²
    .place = Another place
    .place-hint = Type its name or address. Leave it empty to stay at { $place }.
    .choose = Choose the place
    .check = Check the change
    .more = { $amount } will be left to pay.
    .refund = { $amount } will be refunded.
    .same = Nothing more is to be paid.
    .needs-a-clerk = A clerk must approve the change. Until then your permit stands as it is.
    .ask = Ask for this change
    .make = Make this change

amendment =
    .open = A change is asked for
    .tag = Change
    .made = The plan has changed
    .denied = This change was denied
    .lapsed = This change lapsed, and was not made
    .withdrawn = This change was taken back
    .dates_cancelled = The town has cancelled some dates
    .stands = The permit stands as it was until the change is approved and paid.
    .approved = A clerk has approved the change. The permit stands as it was until the change is complete and paid.
    .lapses = The change lapses on { $date } at the latest.
    .held-until = Unless it is complete and paid by { $date }, the change lapses. The permit stays.
    .AwaitingPayment = You have agreed to the fees. The change goes on once they are paid.
    .UnderReview = A clerk will look at the change. You do not need to do anything.
    .take-back = Take the change back
    .see-the-permit = The permit shows the place and the times that now stand.

strike = Strike out a claim
    .hint = The fees are worked out without it, and the citizen must agree before paying more.

retire = Retire this place
    .hint = Citizens no longer find it, and nobody can book it. Its bookings stand.
    .done = This place is retired, and takes no new booking.
    .undo = Offer this place again
    .tag = Retired
