# Every word that the watcher says. To add a language, translate this file: English fills any gap.

language-name = English

date-and-time = { $date }, { $time }

## Messages

# Every other message takes from this one the parts that it lacks.
notice =
    .subject = Update: { $event }
    .heading = Update: { $event }
    .summary = Something that you asked to be told about has happened.
    .next-heading = What to do next
    .link = See the details
    .push = Something that you asked to be told about has happened.
    .reminder = Reminder: { $text }
    .labelled = { $label }: { $text }
    .seen = Continue to confirm that you have read this
    .footer = { $sender } sent you this because you asked to be told about it.
    .manage = Change how you are told
    .unsubscribe = Stop these emails
    .watch = { $event } ({ $source-name })
    .unnamed-watch = { $source-name }
    .answer = Answer

# A tool's result. The first is for a value that is short enough to show.
new-value =
    .subject = { $watched-field } is now { $watched-value } ({ $source-name })
    .heading = { $watched-field } is now { $watched-value } ({ $source-name }){ $watched-before }

change =
    .subject = { $watched-difference } ({ $source-name })
    .heading = { $watched-difference } ({ $source-name })
    .summary = You asked us to watch { $watched-call } at { $source-name }.
    .push = { $watched-changes }

# The watch's label comes before it.
labelled =
    .subject = { $watched-difference }
    .heading = { $watched-difference }

several =
    .subject = { $update-count } updates: { $event } ({ $source-name })
    .heading = { $update-count } updates: { $event } ({ $source-name })
    .summary = These updates are told together, and the oldest comes first.

digest =
    .subject = Digest: { $watched-difference }
    .heading = Digest: { $watched-difference }
    .summary = This is the digest that you asked for.
    .push = { $watched-changes }

# The words of which a difference is made.
changed =
    .added = added { $what }
    .removed = removed { $what }
    .some-removed = { $what } removed
    .now = now { $new }
    .is-now = { $name } is now { $new }
    .was = , was { $old }
    .gone = { $name } is gone
    .differs = { $name } has changed
    .says = now says: { $what }
    .lacks = does not say { $what }
    .answers = { $what } is now available
    .fails = now gives an error: { $what }
    .unchanged = no change for { $what }
    .more = { $text }; and { $count } more
    .left-out = Left out for lack of room: { $count } more.
    .nothing = (nothing)
    .braked = This watch has had much news, so its messages now come less often, and at least once an hour. Each has all that has happened since the last.
    .restless = What keeps changing: { $what }. If that does not matter to you, have the watch ignore it.
    .by-assistant = The words in “ ” were written by your assistant, not by us.

task =
    .summary = You asked to be told about this task.
    .push = You asked to be told about this task.
    .watch = A task at { $source-name }

task-completed =
    .subject = Your task is done ({ $source-name })
    .heading = Your task is done ({ $source-name })

task-failed =
    .subject = Your task has failed ({ $source-name })
    .heading = Your task has failed ({ $source-name })

task-cancelled =
    .subject = Your task was cancelled ({ $source-name })
    .heading = Your task was cancelled ({ $source-name })

task-needs-input =
    .subject = Your task needs your answer ({ $source-name })
    .heading = Your task needs your answer ({ $source-name })
    .next = Open your assistant and answer it there. The task waits until you do.

watch-refused =
    .subject = We cannot watch this for you: { $watch }
    .heading = We cannot watch this for you: { $watch }
    .summary = The service no longer offers it, or does not let us see it. While that lasts, you will hear no news of it from us.
    .next = Check with the service yourself. We keep trying for 90 days, and go on telling you if it works again.
    .push = Check with the service yourself.

watch-unreachable =
    .subject = We cannot watch this for you: { $watch }
    .heading = We cannot watch this for you: { $watch }
    .summary = We cannot get an answer from the service. While that lasts, you will hear no news of it from us.
    .next = Check with the service yourself. We keep trying for 90 days, and go on telling you if it works again.
    .push = Check with the service yourself.

watch-signed-out =
    .subject = Sign in to { $sign_in_to } to keep your watches going
    .heading = Sign in to { $sign_in_to }
    .summary = We cannot see { $sign_in_to } for you until you sign in. Meanwhile you hear no news from there. Your watches then go on from where they were.
    .link = Sign in
    .push = Your watches there wait until you do.

code-message =
    .subject = { $code } is your code for signing in to { $sign_in_to }
    .heading = Your code is { $code }
    .summary = Type it on the page that asked for it, within 15 minutes. Give it to nobody else, not even your assistant.
    .push = Type it on the page that asked for it. Give it to nobody else.
    .footer = If you did not ask for it, ignore this message.

watch-gap =
    .subject = You may have missed an update: { $watch }
    .heading = You may have missed an update: { $watch }
    .summary = Some updates from the service may not have reached us, and it cannot send them again. We are still watching.
    .next = Check with the service whether anything has happened.
    .push = Check with the service whether anything has happened.

direct =
    .subject = { $title }
    .heading = { $title }
    .summary = { $body }
    .push = { $body }

bare =
    .summary = A message from { $sender }.
    .push = A message from { $sender }.

assistant = Your assistant
    .summary = Your assistant sent you this.
    .push = Your assistant sent you this.
    .link = Open the link that your assistant gave
    .footer = { $sender } passes this on for your assistant, and has not checked it.

question =
    .summary = Your answer is needed.
    .push = Your answer is needed.

task-question =
    .summary = { $question }
    .push = { $question }
    .next = Choose an answer, and we pass it on. The task waits until you do.

number-code =
    .heading = Your code is { $code }
    .push = It confirms this number for notices. If you did not ask for it, ignore it.

confirmation =
    .subject = Confirm your email address
    .heading = Confirm your email address
    .summary = Someone asked { $sender } to send notices to this address. We will send nothing more until you confirm it.
    .link = Confirm your address
    .footer = If this was not you, you do not need to do anything.

test-message =
    .subject = Test message from { $sender }
    .heading = This is a test
    .summary = Notices will reach you here.
    .push = Notices will reach you here.
    .footer = You asked for this message on your settings page.

approval =
    .subject = Approve a new way to tell you
    .heading = Approve a new way to tell you
    .summary = Someone wants your notices from { $sender } to go here too: { $contact }. Nothing is sent there unless you approve it.
    .link = Approve or refuse it
    .push = Was this you? Open this to approve or refuse: { $contact }
    .footer = If this was not you, refuse it.

addition =
    .subject = A new way to tell you has been added
    .heading = A new way to tell you has been added
    .summary = This has been added to the places where { $sender } tells you: { $contact }.
    .link = Check your settings
    .push = If this was not you, open this and remove it: { $contact }
    .footer = If this was not you, remove it in your settings.

farewell =
    .subject = You will no longer be told here
    .heading = You will no longer be told here
    .summary = Someone who was signed in as you has removed this address from the places where { $sender } tells you.
    .next = If this was not you, sign up again where you first did and start afresh. Then tell { $sender }.
    .push = This device has been removed. If that was not you, sign up again and start afresh.
    .footer = This is our last message to this address.

## The `permit` profile. Subjects and pushes use only the reference, so that they come out right
## whatever else an event lacks.

permit =
    .subject = News of your permit application
    .heading = News of your permit application
    .summary = The permit office has updated your application.
    .link = See your application
    .footer = { $sender } sent you this because you asked to be told about this application.
    .push = The permit office has updated your application.
    .watch = Permit application { $reference }
    .unnamed-watch = Your permit application
    .field-detail = The office wrote
    .field-needs_titles = What to send
    .field-needs = What to send
    .field-respond_by = Send it by
    .field-pay_by = Pay by
    .field-appeal = How to appeal
    .field-appeal_by = You can appeal until
    .field-reference = Reference
    .field-permit = Permit
    .field-place = Place
    .field-starts_at = Starts
    .field-ends_at = Ends
    .field-dates = Dates
    .field-what_changes = The change
    .field-change_reason = The office wrote
    .field-due = Still to pay

permit-approved =
    .subject = Approved: your permit application { $reference }
    .heading = Your permit is approved
    .summary = The permit office has approved your application: { $permit } at { $place }.
    .next = You may use the land at the times below, on any conditions that the office has set. Keep your reference with you on the day.
    .push = Application { $reference } is approved.

permit-denied =
    .subject = Denied: your permit application { $reference }
    .heading = Your application is denied
    .summary = The permit office has denied your application: { $permit } at { $place }.
    .next = You may not hold the event. To appeal, contact the permit office and give your reference.
    .push = Application { $reference } is denied. Open it to see why, and how to appeal.

permit-more-info =
    .subject = More information needed: your permit application { $reference }
    .heading = The permit office needs more information
    .summary = The office needs more from you before it can decide your application: { $permit } at { $place }.
    .next = Send what the office asks for, on your application’s page or through your assistant. Your application then goes back to the clerk.
    .push = Application { $reference } cannot be decided until you answer.

permit-fees =
    .subject = Fees to agree: your permit application { $reference }
    .heading = Your fees have changed
    .summary = The permit office has worked out new fees for your application: { $permit } at { $place }.
    .next = Check the fees and agree to them. Your application cannot go on until they are paid.
    .push = Application { $reference } has new fees for you to agree.

permit-revoked =
    .subject = Revoked: your permit { $reference }
    .heading = Your permit is revoked
    .summary = The permit office has revoked your permit: { $permit } at { $place }.
    .next = You may no longer hold the event. Contact the permit office and give your reference.
    .push = Permit { $reference } is revoked. Open it to see why.

permit-cancelled =
    .subject = Cancelled by the town: your booking { $reference }
    .heading = The town has cancelled your booking
    .summary = The town cannot give you this place at that time: { $permit } at { $place }.
    .next = You may not hold the event there. Everything that you have paid comes back. You can apply for another place or date.
    .push = Booking { $reference } is cancelled, and you get your money back.

permit-withdrawn =
    .subject = Withdrawn: your permit application { $reference }
    .heading = Your application is withdrawn
    .summary = This application has been withdrawn: { $permit } at { $place }.
    .next = You do not need to do anything. You can make a new application at any time.
    .push = Application { $reference } is withdrawn.

permit-expired =
    .subject = Expired: your permit application { $reference }
    .heading = Your application has expired
    .summary = This application was not finished in time: { $permit } at { $place }.
    .next = If you still want to hold the event, ask your assistant to make a new application.
    .push = Application { $reference } has expired.

permit-reopened =
    .subject = Reopened: your permit application { $reference }
    .heading = Your application is open again
    .summary = The permit office has reopened this application: { $permit } at { $place }.
    .next = Open your application to see whether the office needs documents or fees from you.
    .push = Application { $reference } is open again.

permit-closure-lifted =
    .subject = The place is open again: your permit application { $reference }
    .heading = Your application can go on
    .summary = The town no longer closes the place at that time: { $permit } at { $place }.
    .next = Open your application and complete it, to keep the place.
    .push = Application { $reference } can go on.

permit-change-made =
    .subject = Changed: your permit application { $reference }
    .heading = Your application has changed
    .summary = This application now has a new plan: { $permit } at { $place }.
    .next = Open your application to see whether the office needs documents or fees from you.
    .push = Application { $reference } has a new plan.

permit-change-asked =
    .subject = Change received: your permit { $reference }
    .heading = A clerk will decide your change
    .summary = A change is asked for to this permit: { $permit } at { $place }.
    .next = You do not need to do anything. Until you hear from the office, your permit stands as it was.
    .push = The change to permit { $reference } awaits a clerk.

permit-change-waits =
    .subject = Your change needs you: permit { $reference }
    .heading = Your change is not made yet
    .summary = The change to this permit waits for you: { $permit } at { $place }.
    .next = Open your application, and send or pay what it asks for. Until then your permit stands as it was.
    .push = The change to permit { $reference } waits for you.

permit-change-approved =
    .subject = Change approved: your permit { $reference }
    .heading = Your permit has changed
    .summary = The permit office has changed your permit: { $permit } at { $place }.
    .next = Only the new plan counts now. Download the permit again, and keep it with you.
    .push = The change to permit { $reference } is approved.

permit-change-denied =
    .subject = Change denied: your permit { $reference }
    .heading = Your change is denied
    .summary = The permit office has denied the change to your permit: { $permit } at { $place }.
    .next = Your permit stands as it was. Anything that you have paid for the change comes back.
    .push = The change to permit { $reference } is denied. The permit stands.

permit-change-lapsed =
    .subject = Change not made: your permit { $reference }
    .heading = Your change has lapsed
    .summary = The change to this permit was not settled in time: { $permit } at { $place }.
    .next = Your permit stands as it was. Anything that you have paid for the change comes back.
    .push = The change to permit { $reference } has lapsed. The permit stands.

permit-dates-cancelled =
    .subject = Dates cancelled by the town: your booking { $reference }
    .heading = The town has cancelled some of your dates
    .summary = The town cannot give you the place on some dates: { $permit } at { $place }.
    .next = Do not use the place on those dates. Their fees are taken off your bill, and your other dates stand.
    .push = Some dates of booking { $reference } are cancelled. Open it to see which.

permit-changed =
    .subject = News of your permit application { $reference }
    .next = Open your application to see where it stands.
    .push = Application { $reference } has changed.

## Any page

skip-to-content = Skip to main content
error = Error
problem = There is a problem
front = Notifications
    .why = { $site } uses this service to tell you when something that you asked about has happened. To sign up, ask your assistant. To change how you are told, follow the link in any of our emails.
bad-link = This link does not work
    .why = Check that you have the whole link. If you do, it has expired or is no longer in use. Ask your assistant for a new one.
bad-request = That did not work
    .why = Go back, reload the page and try again.
try-later = Sorry, there is a problem with the service
    .why = Try again in a few minutes.

## Signing up

ticket-refused = You have not been signed up
    .why = The page that you came from has expired, or is not for this request. Go back, reload it and try again.
ticket-used = This sign-up has been used already
    .why = To sign up again, go back, reload the page and try again.
ticket-unsure = You have not been signed up yet
    .why = We could not reach the service that you came from.
    .button = Try again

signup = How should we tell you?
    .why = Choose one way, or several.
    .about = We will tell you about:
    .manage = Change your settings

signed-up = You are signed up
    .why = This link has done its job. To change anything, follow the link in any of our messages, or start again where you signed up. If you use only ntfy, open the settings page that you bookmarked.

link-spent = This link has been used
    .why = It ended when an address or a device was confirmed, and can change nothing now. Follow the link in any of our messages, or start again where you signed up. If you use only ntfy, open the settings page that you bookmarked.

email = Email
    .label = Email address
    .hint = We will send you one email to confirm it.
    .button = Send confirmation email
    .invalid = Enter an email address in the correct format, like name@example.org
    .too-many = Too many confirmation emails have been sent. Use the link in one that you have, or try again later
    .no-room = You cannot add any more. Remove one first
    .hint-approval = Once you have approved it, we will send you one email to confirm it.
    .button-approval = Add this address

check-email = Check your email
    .why = We have sent a link to { $address }. Follow it to confirm your address. Until you do, we will send you nothing else.
    .wrong = Correct the address, or add another way to be told

sms = Text messages
    .label = Mobile number
    .hint = We will send you a code to confirm it. Reply STOP at any time to get no more.
    .button = Text me a code
    .button-approval = Add this number
    .invalid = Enter a whole mobile number. For another country, begin with + and its code
    .not-mobile = Enter a mobile number. This one cannot get our texts
    .abroad = We do not send texts to that country. Choose another way
    .too-many = Too many codes have been sent. Use the last one, or try again tomorrow
    .used-up = We cannot send a code just now. Choose another way, or try again tomorrow

check-phone = Check your phone
    .why = We have sent a code to { $number }. It lasts an hour. Until you type it here, we will send you nothing else.
    .wrong = Correct the number, or give it again after ten minutes for a new code
    .link = Enter the code
    .wrong-code = This code is wrong or too old. After five tries, give your number again for a new one.

ntfy = The ntfy app
    .why = A free app for Android and iPhone. It needs no account, and we learn no address.
    .button = Set up ntfy

topic = Subscribe in ntfy
    .why = Install ntfy from your app store, and subscribe to this topic. Until you do, you will see none of our messages there.
    .android = Open in the Android app
    .name = Topic
    .server = Server
    .picture = A QR code of the link to your topic
    .web = Open the topic in a browser
    .secret = Keep it to yourself. Whoever knows it can read these messages, and answer them.
    .next = Continue, and bookmark the next page: a message in ntfy does not lead to your settings
    .link = Show the topic

confirm = Confirm your email address
    .why = { $site } will then send notices to { $address }.
    .button = Confirm
    .number = Confirm your phone number
confirmed = Your email address is confirmed
    .why = We will email you when there is news. If there is news already, it is on its way.
    .browser = Notifications in a browser are on too. If you did not allow them, remove them in your settings.
    .number = Your phone number is confirmed

confirmed-waiting = Your email address is confirmed, but not yet approved
    .why = Another address was given after this one. Nothing is sent here until that one approves it.

too-many-mails = Too many confirmation emails have been sent
    .why = Nothing has been changed. Try again tomorrow.

push = Notifications on this device
    .why = They show the outcome even when the screen is locked.
    .button = Allow notifications
    .unsupported = This browser cannot show notifications from this page.
    .blocked = Notifications are blocked. Allow them in your browser’s settings for this site, and try again.
    .failed = Your browser could not set up notifications. Try again, or use email.
    .ios = On an iPhone or iPad
    .ios-steps = Tap Share, then Add to Home Screen. Open this page from the Home Screen, and allow notifications there.

contacts = Where we tell you
    .none = Nowhere yet. Add a way below.
    .browser = Notifications in a browser, added { $date }
    .active = On
    .unconfirmed = Not confirmed yet
    .unsubscribed = Stopped
    .dead = Does not work
    .remove = Remove
    .some-browser = notifications in a browser
    .waiting = Needs approval
    .needs-approval = To keep strangers out, anything that you add here must be approved from an address or a device that you have already.

removed = It has been removed
    .why = The link that you came by belonged to it. To change anything else, use the link in a message to another of your addresses, or sign up again.

approve = Was this you?
    .why = Approve only what you added yourself. It will get all your notices, and can change your settings.
    .button = Approve
    .refuse = No, remove it
    .none = Nothing is waiting for your approval.
    .done = It is approved.

afresh = Start afresh?
    .link = Lost your mailbox or device? Start afresh
    .why = We send each old address and device a last message, and remove it. You can then add new ones with no approval. What we tell you about stays the same.
    .old = These are removed
    .new = These take their place
    .button = Yes, start afresh
    .back = No, go back

remove-last = Remove your only way to be told?
    .why = We could then tell you nothing. You could miss a decision or a deadline. To change it, add the new one first.
    .button = Yes, remove it
    .back = No, keep it

done =
    .added = We will tell you there.
    .removed = It has been removed.
    .saved = Your settings have been saved.
    .stopped = We will not tell you about it any more.
    .tested = A test message is on its way.
    .signed-out = You are signed out. Your watches there wait until you sign in again.
    .test-refused = No test message was sent. You need an address or a device that is on, and can have five tests an hour.
    .waiting = It needs your approval. Follow the link in our message to an address or a device that you have already.
    .approved = It is approved. We have sent a message there to confirm it.
    .afresh = Your old addresses and devices have been removed. A new address gets an email to confirm it.
    .resumed = We will tell you about it again. Check with the service for anything that happened in between.
    .paused = It is paused. We will tell you nothing about it until you resume it.
    .unpaused = It is no longer paused. We will tell you what has happened meanwhile.
    .unasked = It needs your approval, but we cannot ask for that, because you have stopped our emails. Approve it from the settings link in an earlier email, or start afresh.
    .answered = Your answer has been passed on.
    .cancelled = It will not be sent.
    .too-late = It is too late for that. Nothing has changed.
    .disconnected = That assistant is disconnected. The watches that it made go on.

## Settings

manage = Your notification settings

watches = What we tell you about
    .none = Nothing at the moment.
    .failed = Not working
    .stop = Stop
    .stopped = Stopped
    .resume = Start again
    .ask-again = To start it again, ask where you set it up.
    .paused = Paused
    .pause = Pause
    .unpause = Resume

history = What we have told you
    .planned = Planned for { $date }
    .cancel = Do not send it
    .more = More messages

order = In which order
    .off = You have chosen no order, so each of these gets our messages.
    .on = We begin with number 1. We use the next if you have not confirmed or answered the message in time, or at once if it cannot be sent.
    .change = Choose an order
    .wait = Minutes before the next is used
    .button = Use this order
    .at-once = Tell me everywhere at once

preferences = Language and times
    .language = Language
    .time-zone = Time zone
    .no-time-zone = Not set
    .quiet-hours = Quiet hours
    .quiet-hint = Notifications and reminders wait until these are over. Leave both empty to have none. Write them like 22:00.
    .from = From
    .until = Until
    .button = Save
    .needs-both = Enter both a start and an end for your quiet hours, like 22:00 and 08:00
    .needs-time-zone = Choose your time zone, so that we know when your quiet hours are
    .same-time = Enter an end that differs from the start, or leave both empty

test = Check that it works
    .button = Send me a test message

data = Your data
    .download = Download my data
    .erase = Erase me
    .by-message = To see your addresses in full or download your data, follow the link in one of our emails or notifications.

erase = Erase your data?
    .why = We will erase your addresses, your settings and every notice, and tell you nothing more. You could miss a decision or a deadline. This cannot be undone.
    .button = Yes, erase everything
    .back = No, keep it
erased = Your data has been erased
    .why = We will tell you nothing more.

## A notice

reading =
    .why = Confirm this, so that the sender knows that it has reached you.
    .button = I have read this
    .seen = You have confirmed that you have read this.
    .overtaken = This is no longer the latest news.

answer =
    .yes = Yes
    .no = No
    .choices = You can answer:
    .at = Answer here:
    .why = Your first answer stands.
    .given = Your answer: { $answer }
    .closed = This no longer needs an answer.

unsubscribe-asking = Stop these emails?
    .why = { $site } will send no more notices to this address, about anything. You could miss a decision or a deadline.
    .button = Stop emails
unsubscribe-stopped = Emails are stopped
    .why = { $site } will send no more notices to this address.
    .button = Start emails again
unsubscribe-resumed = Emails are on again
    .why = { $site } will send notices to this address again, and the latest one if you missed it.

sign-ins = Your accounts
    .signed-in = Signed in
    .ended = Sign-in has ended
    .sign-in = Sign in
    .sign-out = Sign out

login = Sign in to { $source }
    .why = { $site } will use your account at { $host } to watch things for you, also while you are away.
    .to = What it finds there goes to:
    .only-you = Go on only if that is you.
    .button = Continue to { $source }
    .no-contact = First add an email address, a phone number or a browser, to which we can send a code. Then open this link again.
    .send = Send me a code
    .send-again = Send a new code
    .code = Code
    .code-hint = We have sent it there. Type only a code that you got yourself.
    .wrong-code = This code is wrong or too old. Check it, or ask for a new one.
    .too-many = We have sent too many codes. Use the last one, or try again in an hour.
    .done = You are signed in to { $source }
    .done-why = Your watches there now use this account. You can close this page.

login-expired = This link has ended
    .why = Get a new one where you got this one, or sign in from your settings page.

login-unknown = This sign-in did not begin here
    .why = It began in another browser, or too long ago. Nothing has changed. Open your link again in this browser.

login-failed = You are not signed in
    .why = Nothing has changed. Open your link again to try once more.

proof =
    .powers = It could see and change what { $site } watches for you, read your notices, and have messages sent to you. It never sees your address. You can disconnect it in your settings.
    .address-or-number = Email address or mobile number
    .why = One at which { $site } reaches you already. We send a code there.
    .no-address = We cannot send a code there. Check what you typed.
    .sent = If { $address } gets notices from us, and has not had too many codes today, one is on its way.
    .pushed = If this browser gets notices from us, a code comes as a notification.
    .this-browser = Send the code to this browser instead
    .again = Start again, for a new code or another address
    .which = You have signed up more than once. Which should it use?
    .since = since { $date }

connect-code =
    .subject = { $code } is your code for connecting an assistant
    .heading = Your code is { $code }
    .summary = It connects an assistant to { $sender }. Type it on the page that asked for it, within 15 minutes. Give it to nobody else, not even your assistant.
    .push = It connects an assistant. Give it to nobody else.
    .footer = If you did not ask for it, ignore this message.
