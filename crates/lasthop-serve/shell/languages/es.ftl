about = Acerca de este sitio
    .language = Idioma
    .contact = Contacto
    .privacy = Privacidad
    .imprint = Aviso legal
    .accessibility = Accesibilidad
