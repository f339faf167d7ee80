## The permit

paper = Permit { $reference }
    .grant = { $town } permits the use of this place at these times, on the conditions below.
    .holder = Holder
    .purpose = Purpose
    .setup = Set-up days
    .from = { $days }, from { $time }
    .takedown = Take-down days
    .until = { $days }, until { $time }
    .issued = Date of issue
    .check = Check this permit
    .how-to-check = Scan the code or open this address to see whether the permit is valid. The page shows no personal data.
    .qr-code = QR code of the address at which this permit can be checked
    .conditions = Conditions
    .no-conditions = No special conditions apply.
    .stand-in = { $sign } stands for a character that cannot be printed here. The permit office has the full text.
    .page = Page { $page } of { $pages }

no-paper = There is no permit to show
    .why = A permit is here only while its application is approved, and until the case is erased.

## The public page that its QR code opens

validity =
    .type = Type of permit
    .setup-from = Set-up from
    .takedown-until = Take-down until
    .compare = Check that the reference, the place and the times match the paper.
    .checked = Checked on { $time }, local time.
    .today = Today is one of its days.
    .not-today = Today is not one of its days.
    .all-dates = All its dates
validity-not-yet = This permit is not valid yet
    .why = It has been granted, but its time has not begun.
validity-setting-up = This permit is valid now for setting up
    .why = The event itself may not begin yet.
validity-valid = This permit is valid now
    .why = The place may be used until the end shown below.
validity-taking-down = This permit is valid now for taking down
    .why = The event itself is over.
validity-between = This permit is not valid just now
    .why = It is for several dates, and the next is shown below.
validity-over = This permit is no longer valid
    .why = Its time is over.
validity-revoked = This permit has been revoked
    .why = It is not valid. The permit office has taken it back.
validity-withdrawn = This permit has been withdrawn
    .why = It is not valid. Its holder has given it up.
validity-unknown = No valid permit has this code
    .why = If you typed the address, check it. Otherwise the paper has been replaced, or was not issued by { $site }.

## Exports

bad-export-days = These dates cannot be used
    .why = Go back and give dates such as 2027-06-12. The first must not be after the last.

## Receipts

receipt = Receipt for { $reference }
    .open = Get the receipt
    .how = Print this page, or save it as a PDF, from your browser’s menu.
    .vat = The total includes { $vat } VAT, which is { $percent }% of { $net }.
    .no-vat = The total includes no VAT.
    .vat-id = VAT number: { $id }

no-receipt = There is no receipt to show
    .why = A receipt is here once the bill is paid, and until it is refunded or the case is erased.
