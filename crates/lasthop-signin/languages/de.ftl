connect = „{ $client }“ verbinden?
    .published = Das Programm ist unter { $host } beschrieben.
    .unchecked = Diesen Namen hat sich das Programm selbst gegeben, und niemand hat ihn geprüft.
    .to-a-site = Den Zugang erhält { $host }.
    .to-a-program = Den Zugriff erhält ein Programm auf diesem Gerät, unter { $address }.
    .only-if = Fahren Sie nur fort, wenn Sie die Verbindung gerade selbst in Ihrem Assistenten begonnen haben, und nicht, wenn Ihnen jemand diesen Link geschickt hat.
    .allow = Erlauben
    .deny = Nicht erlauben

not-connected = Der Assistent kann sich nicht verbinden
    .why = Seine Anfrage kann nicht angenommen werden. Entfernen Sie { $site } aus dem Assistenten und fügen Sie es neu hinzu.
    .back = Zurück zum Assistenten
    .back-to = Zurück zu { $host }

connect-expired = Diese Anfrage ist zu alt
    .why = Es wurde nichts verbunden. Beginnen Sie die Verbindung in Ihrem Assistenten noch einmal.

connections = Verbundene Assistenten
    .none = Es ist kein Assistent verbunden.
    .since = Verbunden am { $made }. Zuletzt genutzt am { $used }.
    .end = Trennen
    .how = Um einen zu verbinden, geben Sie ihm diese Adresse als MCP-Server:
