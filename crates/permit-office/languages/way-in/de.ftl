## Accounts

sign-up = Neu hier?
    .why = Für ein Konto brauchen Sie weder E-Mail-Adresse noch Passwort.
    .with-passkey = Konto mit Passkey anlegen
    .with-code = Konto nur mit Code anlegen

join = Zugang zur Sachbearbeitung einrichten
    .why = Sie sind als { $name } eingeladen. Dieser Name steht im Verlauf jedes Antrags bei dem, was Sie tun.

invitation-spent = Diese Einladung gilt nicht mehr
    .why = Sie wurde schon benutzt oder ist zu alt. Wenn Sie einen Zugang haben, melden Sie sich an. Bitten Sie sonst um eine neue.

passkeys = Passkeys
    .what = Mit einem Passkey melden Sie sich an, wie Sie dieses Gerät entsperren: per Fingerabdruck, Gesicht oder PIN.
    .use = Passkey verwenden
    .no-answer = Dieses Gerät hat keinen Passkey geliefert. Versuchen Sie es noch einmal oder nutzen Sie einen Code.
    .none = Sie haben keinen Passkey und melden sich mit Ihrem Wiederherstellungscode an.
    .made = Angelegt am { $made }
    .used = Zuletzt benutzt am { $used }
    .remove = Entfernen
    .add = Passkey hinzufügen

recovery = Ihr Wiederherstellungscode
    .once = Schreiben Sie ihn jetzt auf. Er wird nur dieses eine Mal angezeigt.
    .why = Damit melden Sie sich an, wenn Ihr Telefon verloren geht oder ein Gerät keinen Passkey hat. Wer ihn kennt, kann in Ihrem Namen handeln. Geben Sie ihn nicht weiter.
    .kept = Ich habe ihn notiert
    .lost = Ist er verloren oder hat ihn jemand gesehen, erstellen Sie einen neuen. Der alte gilt dann nicht mehr, und Ihre anderen Browser werden abgemeldet.
    .replace = Neuen Code erstellen

account = Ihr Konto
    .name-citizen = Das Amt kennt Sie als { $name }.
    .name-clerk = Im Verlauf eines Antrags stehen Sie als { $name }.
    .disconnected = Dieser KI-Assistent ist getrennt.
    .passkey-added = Der Passkey ist hinzugefügt.
    .passkey-removed = Der Passkey ist entfernt, und Ihre anderen Browser sind abgemeldet.
    .passkey-failed = Der Passkey ließ sich nicht hinzufügen. Versuchen Sie es noch einmal oder entfernen Sie einen, den Sie nicht mehr nutzen.

own-data = Ihre Daten
    .download = Alles herunterladen, was das Amt über Sie gespeichert hat (JSON)
    .erasure = Um sie löschen zu lassen, wenden Sie sich mit einem Aktenzeichen oder dem Namen oben an das Amt.

assistant-powers = Er könnte Ihre Anträge sehen, stellen und zurückziehen, Unterlagen senden und Gebühren zahlen, denen Sie zustimmen. Unter „Ihr Konto“ können Sie ihn jederzeit trennen.

## The front page, and applying on the pages

front = Öffentliche Flächen nutzen
    .why = Eine Veranstaltung, ein Stand oder ein Gerüst auf öffentlichem Grund braucht eine Genehmigung. Beantragen Sie sie hier, über Ihren Assistenten oder am Schalter.
    .slip = Ich habe einen Code vom Schalter
    .assistant = Mit Ihrem KI-Assistenten
    .address = Geben Sie ihm diese Adresse als MCP-Server und sagen Sie ihm, was Sie vorhaben:
    .permits = Genehmigungen und Preise
    .free = Gebührenfrei
    .documents = Sie brauchen: { $documents }

apply = Genehmigung beantragen
    .next = Weiter
    .back = Zurück
    .change = Ändern
    .optional = Sie können das leer lassen.
    .not-given = Keine Angabe

question-language = Welche Sprache liest die Person?
    .hint = Ihr Beleg und ihre Briefe werden darin verfasst.

question-permit = Welche Genehmigung brauchen Sie?
    .hint = Sie sehen den Preis, bevor etwas abgeschickt wird.

question-dates = Wann brauchen Sie den Ort?
    .hint = Lassen Sie den letzten Tag leer, wenn es derselbe ist, und die Uhrzeiten, wenn Sie ganze Tage brauchen.
    .first-day = Erster Tag
    .last-day = Letzter Tag
    .from = Von
    .until = Bis
    .repeat = Es wiederholt sich jede Woche
    .repeat-hint = Geben Sie oben den ersten Termin an. Die weiteren haben dieselbe Uhrzeit.
    .repeat-until = Bis einschließlich
    .weekdays = An diesen Tagen, falls nicht nur an dem des ersten Termins

question-people = Wie viele Personen erwarten Sie?
    .hint = Geben Sie eine ganze Zahl nur in Ziffern an, etwa 1500.

question-setup = Brauchen Sie Tage für Auf- und Abbau?
    .hint = Auch dafür wird der Ort reserviert. Lassen Sie die Felder leer, wenn Sie keine brauchen.

question-holder = Auf wen soll die Genehmigung lauten?
    .hint = Eine Person oder eine Organisation.

question-purpose = Worum geht es bei der Veranstaltung?
    .hint = Ein oder zwei Sätze für die Sachbearbeitung.

question-address = Wohin kann das Amt einen Brief schicken?
    .hint = Dorthin geht eine Entscheidung, wenn sie Sie auf keinem anderen Weg erreicht.

question-place = Welcher Ort?
    .free = Orte, die passen und dann frei sind
    .none = Kein passender Ort ist dann frei. Versuchen Sie einen anderen Namen, andere Tage oder weniger Personen.
    .unfit = Für diese Veranstaltung nicht verfügbar
    .why = Warum nicht?
    .other = Anderen Ort wählen
    .other-dates = Andere Tage wählen
    .leave-out = Diese Termine auslassen und weiter

question-check = Prüfen Sie Ihre Angaben
    .then = Sie zahlen noch nichts. Als Nächstes senden Sie die Unterlagen, danach stimmen Sie den Gebühren zu.
    .button = Antrag anlegen

claim = Wie lautet der Code auf Ihrem Beleg?
    .hint = Damit kommt der Antrag, den Sie am Schalter gestellt haben, in dieses Konto.

## The counter, and the desk's pages about people

counter = Schalter
    .caption = Für eine Person am Schalter
    .summary = Die Person ist am Schalter
    .hint = Im Verlauf steht dann, dass Sie in ihrem Auftrag gehandelt haben.
    .documents = Unterlagen einreichen
    .consent = Die Person stimmt { $total } zu
    .cash = Bar erhalten
    .record-cash = Barzahlung buchen
    .wrong-cash = Geben Sie einen Betrag wie 12,50 an, höchstens den fälligen
    .slip = Beleg drucken
    .slip-hint = Mit dem Code auf dem Beleg lässt sich der Antrag online verfolgen. Ein neuer Beleg macht frühere Codes ungültig.
    .withdraw = Auf Wunsch der Person zurückziehen

slip = Beleg zu { $reference }
    .how = Drucken Sie diese Seite über das Menü Ihres Browsers und händigen Sie sie aus. Der Code wird nur dieses eine Mal angezeigt.
    .online = Verfolgen Sie Ihren Antrag online
    .open = Öffnen Sie { $url } und geben Sie diesen Code ein. Wer ihn hat, kann den Antrag übernehmen. Geben Sie ihn nicht weiter.
    .otherwise = Das müssen Sie nicht. Sonst kommt die Entscheidung per Brief.

clerks = Personal
    .inviting = Für eine weitere Person bitten Sie die Stelle, die diesen Dienst betreibt, um eine Einladung.
    .provider = Wer sich mit dem Dienstkonto anmeldet, wird dort verwaltet und steht nicht in dieser Liste.
    .joined = seit { $date }
    .invited = Eingeladen
    .token = Hat ein Token
    .you = Sie
    .remove = { $name } entfernen
    .remove-hint = Die Person wird sofort abgemeldet. Ihre Passkeys, ihr Code und ihre Tokens gelten nicht mehr. Im Verlauf bleibt ihr Name stehen.
    .confirm = Ja, { $name } entfernen

data-requests = Datenanfragen
    .why = Für Personen, die Auskunft über ihre Daten oder deren Löschung verlangen. Prüfen Sie zuerst ihre Identität.
    .name = Ein Aktenzeichen der Person oder der Name ihres Kontos
    .download = Daten herunterladen (JSON)
    .waits = Die Löschung muss warten
    .erase = Daten löschen
    .erase-hint = Das lässt sich nicht rückgängig machen. Konto, Unterlagen, Name, Anschrift und alle Texte der Person werden gelöscht. Aktenzeichen, Orte, Daten und Beträge bleiben für die Buchhaltung.
    .confirm = Ja, alles löschen
    .erased = Die Daten sind gelöscht.

question-area = Wie viele Quadratmeter nutzen Sie?
    .hint = Länge mal Breite: Ein Stand von 3 mal 2,5 Metern hat 7,5.

question-claims = Trifft etwas davon auf Sie zu?
    .hint = Es ändert die Gebühren. Das Amt prüft es und kann einen Nachweis verlangen.
