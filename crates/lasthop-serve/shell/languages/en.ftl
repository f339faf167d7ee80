about = About this site
    .language = Language
    .contact = Contact
    .privacy = Privacy
    .imprint = Imprint
    .accessibility = Accessibility
