about = À propos de ce site
    .language = Langue
    .contact = Nous contacter
    .privacy = Confidentialité
    .imprint = Mentions légales
    .accessibility = Accessibilité
