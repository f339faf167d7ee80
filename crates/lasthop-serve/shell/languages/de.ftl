about = Über diese Seite
    .language = Sprache
    .contact = Kontakt
    .privacy = Datenschutz
    .imprint = Impressum
    .accessibility = Barrierefreiheit
