sign-in = Sign in
    .why = Sign in to see your application.
    .token = Your token
    .hint = The permit office gave it to you. It starts with po_
    .failed = That is not a citizen’s token. Check that you copied all of it.
sign-out = Sign out

not-found = Application not found
    .why = The link may be incomplete, or the application may belong to someone else.

applications = Your applications
    .none = You have no applications yet. Ask your assistant to start one.

application = { $permit } at { $place }
    .reference = Application { $reference }
    .detail = The office wrote:
    .respond-by = Send what is asked for by { $date }.
    .appeal-by = You can appeal until { $date }.

event = Your event
    .place = Place
    .starts = Starts
    .ends = Ends
    .attendees = People expected

documents = Documents
    .filed = Received
    .missing = Still needed

fees = Fees
    .total = Total
    .paid = Total paid
    .agree = Agree to pay { $total }

## Where the application stands, and what to do next

stage-ChecklistIssued = Documents needed
    .next = Ask your assistant to file the documents that are still needed.
stage-MoreInfo = More information needed
    .next = Ask your assistant to file it. Your application then goes back to the clerk.
stage-FeesAssessed = Fees to agree
    .next = Your documents are complete. Check the fees below, and agree to them to go on.
stage-AwaitingPayment = Payment needed
    .next = You have agreed to the fees. Ask your assistant to pay them.
stage-UnderReview = Waiting for a decision
    .next = A clerk will look at your application. You do not need to do anything.
stage-Approved = Approved
    .next = You may use the land at the times below. Keep your reference with you on the day.
stage-Denied = Denied
    .next = You may not hold the event. To appeal, contact the permit office and give your reference.
stage-Withdrawn = Withdrawn
    .next = This application is closed. You can make a new one.
stage-Expired = Expired
    .next = This application is closed. You can make a new one.
stage-Revoked = Permit revoked
    .next = You may no longer hold the event. Contact the permit office and give your reference.
