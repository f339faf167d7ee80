## Accounts

sign-up = New here?
    .why = An account takes no email address and no password.
    .with-passkey = Make an account with a passkey
    .with-code = Make an account with a code alone

join = Join the permit office’s desk
    .why = You are invited as { $name }. The history of each case will show that name beside what you do.

invitation-spent = This invitation no longer works
    .why = It has been used, or is too old. If you have joined, sign in. Otherwise ask for a new one.

passkeys = Passkeys
    .what = With a passkey you sign in as you unlock this device: by fingerprint, face or PIN.
    .use = Use your passkey
    .no-answer = This device gave no passkey. Try again, or use a code.
    .none = You have no passkey, and sign in with your recovery code.
    .made = Made on { $made }
    .used = Last used on { $used }
    .remove = Remove
    .add = Add a passkey

recovery = Your recovery code
    .once = Write it down now. It is shown only this once.
    .why = It signs you in if you lose your phone, or on a device with no passkey. Anyone who has it can act as you, so keep it to yourself.
    .kept = I have written it down
    .lost = If it is lost, or someone else has seen it, make a new one. The old one then stops working, and your other browsers are signed out.
    .replace = Make a new code

account = Your account
    .name-citizen = The office knows you as { $name }.
    .name-clerk = The history of a case names you as { $name }.
    .disconnected = That assistant is disconnected.
    .passkey-added = The passkey is added.
    .passkey-removed = The passkey is removed, and your other browsers are signed out.
    .passkey-failed = The passkey could not be added. Try again, or remove one that you no longer use.

own-data = Your data
    .download = Download all that the office has about you (JSON)
    .erasure = To have it erased, contact the permit office and give a reference or the name above.

assistant-powers = It could see your applications, make and withdraw them, send documents, and pay the fees that you agree to. You can disconnect it at any time, under “Your account”.

## The front page, and applying on the pages

front = Use public land
    .why = An event, a stall or a scaffold on public land needs a permit. Apply here, through your assistant, or at the counter.
    .slip = I have a code from the counter
    .assistant = With your assistant
    .address = Give it this address as an MCP server, and tell it what you plan:
    .permits = Permits and prices
    .free = Free of charge
    .documents = You will need: { $documents }

apply = Apply for a permit
    .next = Continue
    .back = Back
    .change = Change
    .optional = You may leave this empty.
    .not-given = Not given

question-language = Which language does the citizen read?
    .hint = Their slip and their letters will be in it.

question-permit = Which permit do you need?
    .hint = You will see the price before anything is sent.

question-dates = When do you need the place?
    .hint = Leave out the last day if it is the same, and the times if you need whole days.
    .first-day = First day
    .last-day = Last day
    .from = From
    .until = Until
    .repeat = It repeats every week
    .repeat-hint = Give the first date above. The others keep its hours.
    .repeat-until = Up to and including
    .weekdays = On these days, if not only on the first date’s

question-people = How many people do you expect?
    .hint = Give a whole number, in digits alone, such as 1500.

question-setup = Do you need days to set up and take down?
    .hint = The place is held for them too. Leave them empty if you need none.

question-holder = Whose name goes on the permit?
    .hint = A person or an organisation.

question-purpose = What is the event?
    .hint = A sentence or two for the clerk.

question-address = Where can the office send a letter?
    .hint = A decision is posted there if it reaches you in no other way.

question-place = Which place?
    .free = Places that fit and are free then
    .none = No place that fits is free then. Try another name, other dates or fewer people.
    .unfit = Not available for this event
    .why = Why not?
    .other = Choose another place
    .other-dates = Choose other dates
    .leave-out = Leave those dates out, and go on

question-check = Check your answers
    .then = You pay nothing yet. Next you send the documents, and then you agree to the fees.
    .button = Start the application

claim = What is the code on your slip?
    .hint = It moves the application that you made at the counter to this account.

## The counter, and the desk's pages about people

counter = Counter
    .caption = For a citizen at the counter
    .summary = The citizen is at the counter
    .hint = The history will say that you acted on their behalf.
    .documents = File their documents
    .consent = They agree to pay { $total }
    .cash = Cash received
    .record-cash = Record the cash
    .wrong-cash = Give an amount such as 12.50, and no more than is due
    .slip = Print their slip
    .slip-hint = The slip’s code lets them follow the application online. A new slip ends the code on any earlier one.
    .withdraw = Withdraw it at their request

slip = Slip for { $reference }
    .how = Print this page from your browser’s menu, and hand it over. The code is shown only this once.
    .online = Follow your application online
    .open = Open { $url } and type this code. Whoever has it can take over the application, so keep it to yourself.
    .otherwise = You do not have to. Otherwise the decision comes by letter.

clerks = Clerks
    .inviting = To add a clerk, ask whoever runs this service for an invitation.
    .provider = Clerks who sign in with their work account are managed there, and are not listed here.
    .joined = since { $date }
    .invited = Invited
    .token = Has a token
    .you = You
    .remove = Remove { $name }
    .remove-hint = They are signed out at once, and their passkeys, code and tokens stop working. The history keeps their name.
    .confirm = Yes, remove { $name }

data-requests = Data requests
    .why = For a citizen who asks to see their data, or to have it erased. First make sure that they are who they say.
    .name = A reference of theirs, or their account’s name
    .download = Download their data (JSON)
    .waits = Erasure must wait
    .erase = Erase their data
    .erase-hint = This cannot be undone. Their account, documents, name, address and all that they wrote go. References, places, dates and amounts stay, for the books.
    .confirm = Yes, erase it all
    .erased = The data is erased.

question-area = How many square metres will you use?
    .hint = Length times width: a stall of 3 by 2.5 metres has 7.5.

question-claims = Does any of this apply to you?
    .hint = It changes the fees. A clerk checks it, and may ask for proof.
