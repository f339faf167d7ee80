# Subjects and pushes use only the reference, so they come out right whatever else an event lacks.

notice =
    .subject = News of your permit application
    .heading = News of your permit application
    .summary = The permit office has updated your application.
    .next-heading = What to do next
    .link = See your application
    .footer = { $sender } sent you this because you asked to be told about this application.
    .push = The permit office has updated your application.

approved =
    .subject = Approved: your permit application { $reference }
    .heading = Your permit is approved
    .summary = The permit office has approved your application: { $permit } at { $place }.
    .next = You may use the land at the times below, on any conditions that the office has set. Keep your reference with you on the day.
    .push = Application { $reference } is approved.

denied =
    .subject = Denied: your permit application { $reference }
    .heading = Your application is denied
    .summary = The permit office has denied your application: { $permit } at { $place }.
    .next = You may not hold the event. To appeal, contact the permit office and give your reference.
    .push = Application { $reference } is denied. Open it to see why, and how to appeal.

more-info =
    .subject = More information needed: your permit application { $reference }
    .heading = The permit office needs more information
    .summary = The office needs more from you before it can decide your application: { $permit } at { $place }.
    .next = Ask your assistant to file what the office asks for. Your application then goes back to the clerk.
    .push = Application { $reference } cannot be decided until you answer.

fees =
    .subject = Fees to agree: your permit application { $reference }
    .heading = Your fees have changed
    .summary = The permit office has worked out new fees for your application: { $permit } at { $place }.
    .next = Check the fees and agree to them. Your application cannot go on until they are paid.
    .push = Application { $reference } has new fees for you to agree.

revoked =
    .subject = Revoked: your permit { $reference }
    .heading = Your permit is revoked
    .summary = The permit office has revoked your permit: { $permit } at { $place }.
    .next = You may no longer hold the event. Contact the permit office and give your reference.
    .push = Permit { $reference } is revoked. Open it to see why.

withdrawn =
    .subject = Withdrawn: your permit application { $reference }
    .heading = Your application is withdrawn
    .summary = This application has been withdrawn: { $permit } at { $place }.
    .next = You do not need to do anything. You can make a new application at any time.
    .push = Application { $reference } is withdrawn.

expired =
    .subject = Expired: your permit application { $reference }
    .heading = Your application has expired
    .summary = This application was not finished in time: { $permit } at { $place }.
    .next = If you still want to hold the event, ask your assistant to make a new application.
    .push = Application { $reference } has expired.

changed =
    .subject = News of your permit application { $reference }
    .next = Open your application to see where it stands.
    .push = Application { $reference } has changed.

field-detail = The office wrote
field-needs_titles = What to send
field-needs = What to send
field-respond_by = Send it by
field-appeal_by = You can appeal until
field-reference = Reference
field-permit = Permit
field-place = Place
field-starts_at = Starts
field-ends_at = Ends
