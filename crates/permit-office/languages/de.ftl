# Model-written translation of en.ftl.

language-name = Deutsch

date-and-time = { $date }, { $time } Uhr

skip-to-content = Zum Hauptinhalt springen

error = Fehler

problem = Es gibt ein Problem

go-home = Zur Startseite

bad-link = Seite nicht gefunden
    .why = Prüfen Sie, ob der Link vollständig ist.

bad-request = Das hat nicht geklappt
    .why = Gehen Sie zurück, laden Sie die Seite neu und versuchen Sie es noch einmal.

try-later = Der Dienst ist leider gestört
    .why = Versuchen Sie es in ein paar Minuten noch einmal.

sign-in = Anmelden
    .why-citizen = Melden Sie sich an, um Ihren Antrag zu sehen.
    .why-clerk = Melden Sie sich an, um Anträge zu bearbeiten.
    .sample-citizen = Mit dem Beispiel-Bürgerkonto anmelden
    .sample-clerk = Mit dem Beispielkonto der Sachbearbeitung anmelden
    .token = Ihr Zugangscode
    .hint = Sie haben ihn vom Amt erhalten. Er beginnt mit po_
    .failed-citizen = Das ist kein Token oder Code eines Bürgerkontos. Prüfen Sie, ob nichts fehlt.
    .failed-clerk = Das ist kein Token oder Code der Sachbearbeitung. Prüfen Sie, ob nichts fehlt.
    .with-account = Mit Ihrem Konto anmelden
    .with-token = Mit einem Zugangscode anmelden
    .as-clerk = Für Mitarbeitende: zur Sachbearbeitung
    .why-connect = Melden Sie sich an, um Ihren KI-Assistenten zu verbinden.
    .why-apply = Melden Sie sich an, damit Sie Ihren Antrag später wiederfinden.
    .token-or-code = Ihr Token oder Wiederherstellungscode
    .code-hint = Den Code haben Sie beim Anlegen Ihres Kontos erhalten. Ein Token bekommen Sie vom Amt.
    .failed-passkey = Dieser Passkey öffnet diese Seite nicht. Wählen Sie einen anderen oder nutzen Sie Ihren Wiederherstellungscode.
    .failed-new-passkey = Der Passkey ließ sich nicht speichern, und es wurde kein Konto angelegt. Versuchen Sie es noch einmal oder nur mit einem Code.
    .too-many = Heute wurden zu viele Konten angelegt. Versuchen Sie es morgen wieder oder stellen Sie den Antrag am Schalter.

sign-out = Abmelden

not-signed-in = Sie sind nicht angemeldet
    .why = Die Anmeldung wurde abgebrochen oder hat zu lange gedauert. Öffnen Sie Ihren Link noch einmal.

not-admitted = Dieses Konto kann hier nicht verwendet werden
    .why = Wenn Sie das für einen Fehler halten, wenden Sie sich an das Amt.

unsent = Ihr Formular wurde noch nicht gesendet
    .why = Ihre Anmeldung ist abgelaufen, daher wurde noch nichts gespeichert. Melden Sie sich erneut an, dann können Sie Ihre Eingaben senden.
    .no-file = Ihre Datei wurde nicht gespeichert. Sie müssen sie erneut auswählen.
    .other-tab = Dabei öffnet sich ein neuer Tab. Kehren Sie nach der Anmeldung zu diesem zurück.
    .signed-in = Sie sind wieder angemeldet.
    .file = Wählen Sie Ihre Datei erneut
    .button = Jetzt senden
    .leave = Ohne Senden zurück

not-found = Antrag nicht gefunden
    .why = Vielleicht ist der Link unvollständig, oder der Antrag gehört einer anderen Person.

applications = Ihre Anträge
    .none = Sie haben noch keine Anträge.

application = { $permit }, { $place }
    .reference = Antrag { $reference }
    .detail = Das Amt schreibt:
    .respond-by = Reichen Sie die verlangten Angaben bis { $date } ein.
    .appeal-by = Sie können bis { $date } Widerspruch einlegen.
    .seen = Das Amt hat vermerkt, dass Sie diese Entscheidung gesehen haben.
    .appeal = Rechtsbehelfsbelehrung
    .held-until = Die Fläche ist bis { $date } für Sie reserviert. Sind die Gebühren bis dahin nicht bezahlt, verfällt der Antrag.
    .decision-by = Die Entscheidung soll bis { $date } fallen.
    .permit = Genehmigung herunterladen (PDF)
    .appeal-over = Die Widerspruchsfrist endete am { $date }.

notify = Über diesen Antrag benachrichtigt werden
    .why = Eine Entscheidung kann Tage dauern. Sie können sich per E-Mail oder auf diesem Gerät benachrichtigen lassen. So müssen Sie nicht immer wieder nachsehen.
    .privacy = Auf der nächsten Seite geben Sie Ihre Adresse dem Benachrichtigungsdienst. Das Amt sieht sie nicht.
    .button = Weiter
    .back = Antrag ansehen

event = Ihre Veranstaltung
    .place = Ort
    .starts = Beginn
    .ends = Ende
    .attendees = Erwartete Personen
    .setup = Tage für den Aufbau
    .takedown = Tage für den Abbau
    .area = Fläche
    .dates = Termine
    .claims = Geltend gemacht

documents = Unterlagen
    .filed = Eingegangen
    .missing = Fehlt noch
    .none = Nicht eingegangen
    .download = { $format } herunterladen
    .read = Text lesen
    .replaced = ersetzt
    .added = weitere Seite
    .answers = Antworten an das Amt

upload = Unterlagen senden
    .formats = Eine Datei muss ein PDF, PNG oder JPEG mit höchstens { $megabytes } MB sein. Senden Sie eine nach der anderen.
    .text = Oder geben Sie es hier ein
    .note = Anmerkung zur Datei (freiwillig)
    .button = Hochladen
    .too-large = Die Datei darf höchstens { $megabytes } MB groß sein
    .too-long = Der Text ist zu lang. Kürzen Sie ihn oder senden Sie ihn als PDF
    .wrong-format = Die Datei muss ein PDF, PNG oder JPEG sein
    .nothing = Wählen Sie eine Datei aus
    .refused = Dies konnte Ihrem Antrag nicht hinzugefügt werden. Wenden Sie sich an das Amt
    .rejected = Ihr KI-Assistent hat Ihre Angaben zu „{ $title }“ nicht angenommen. Er schrieb:
    .insist = Trotzdem an das Amt senden
    .empty = Diese Datei ist leer. Wählen Sie eine Datei mit Inhalt
    .busy = Es werden zu viele Dateien zugleich gesendet, daher wurde diese nicht gespeichert. Warten Sie die anderen ab und senden Sie sie erneut
    .change = Unterlage ersetzen oder Seite hinzufügen
    .add = Eine Seite hinzufügen
    .replace = Ganz ersetzen
    .also-needed = Außerdem benötigt

not-stored = Dies wurde Ihrem Antrag nicht hinzugefügt
    .why = Ihr Antrag ist seit dem Öffnen dieser Seite weitergegangen und nimmt jetzt keine Unterlagen an. Sein Stand: { $stage }. Wenn das Amt Ihre Unterlage braucht, wenden Sie sich an das Amt.

send-on = Letzter Schritt: absenden
    .question = Dem Amt antworten
    .why = Ihr Antrag geht erst weiter, wenn Sie ihn als vollständig absenden. Bis dahin können Sie Unterlagen ersetzen oder Seiten hinzufügen.
    .answer = Ihre Antwort
    .note = Eine Nachricht an das Amt (freiwillig)
    .button = Vollständig: jetzt absenden
    .changed = Ihr Antrag hat sich geändert, während diese Seite offen war, und wurde nicht abgesendet. Prüfen Sie ihn und senden Sie ihn erneut
    .incomplete = Senden Sie zuerst die noch fehlenden Unterlagen
    .unanswered = Schreiben Sie Ihre Antwort oder senden Sie eine Unterlage

screening = Die Vorprüfung macht der KI-Assistent der antragstellenden Person. Sie ist nur ein Hinweis.
    .passed = Vorprüfung bestanden:
    .rejected = In der Vorprüfung abgelehnt:
    .overruled = In der Vorprüfung abgelehnt und trotzdem gesendet:
    .unscreened = Nicht vorgeprüft

fees = Gebühren
    .total = Gesamt
    .paid = Bezahlt
    .agree = Der Zahlung von { $total } zustimmen
    .due = Noch zu zahlen
    .missing = Es fehlen { $amount }: Das Amt hat den Betrag als bezahlt geführt, er liegt ihm aber nicht vor. Bitte wenden Sie sich an das Amt.
    .changed = Das Amt hat die Gebühren geändert. Prüfen Sie sie unten und stimmen Sie ihnen zu, damit es weitergeht.
    .see = Zu den Gebühren
    .kept = Nicht erstattungsfähig
    .terms = Von den erstattungsfähigen Gebühren werden bei Ablehnung { $denied } % erstattet, bei Rücknahme vor der Entscheidung { $withdrawn } % und bei Rücknahme nach der Genehmigung { $late } %.
    .sandbox = Testbetrieb: Es fließt kein echtes Geld
    .refundable = Erstattungsfähig
    .deposit = Kaution
    .deposit-held = Hinterlegte Kaution
    .deposit-terms = Die Summe enthält eine Kaution von { $amount }. Sie wird nach der Veranstaltung erstattet, abzüglich etwaiger Schäden.
    .not-agreed = Die Gebühren haben sich geändert, während die Seite offen war. Sie haben daher nichts zugestimmt. Prüfen Sie sie erneut
    .follow-the-change = Die Gebühren richten sich nach dem neuen Plan. Prüfen Sie sie unten und stimmen Sie zu, damit es weitergeht.

pay = { $due } bezahlen
    .by-sandbox = { $due } im Testbetrieb bezahlen
    .by-stripe = { $due } online bezahlen
    .elsewhere = Sie bezahlen auf einer Seite unseres Zahlungsdienstleisters Stripe und kehren dann hierher zurück.
    .by-transfer = Per Überweisung bezahlen
    .transfer-is-real = Eine Überweisung gehört nicht zum Testbetrieb: Dabei fließt echtes Geld.
    .holder = Empfänger
    .reference = Verwendungszweck
    .takes-days = Ihr Antrag wird bearbeitet, sobald das Geld beim Amt eingegangen ist. Das kann einige Tage dauern.
    .unknown = Wir warten noch auf die Antwort des Zahlungsdienstleisters. Versuchen Sie es in einigen Minuten erneut. Es wird nicht doppelt abgebucht.
    .failed = Die Zahlung konnte nicht begonnen werden. Es wurde nichts abgebucht. Versuchen Sie es später erneut oder wenden Sie sich an das Amt.
    .received = Ihre Zahlung ist eingegangen
    .changed = Der fällige Betrag hat sich inzwischen geändert. Es wurde nichts abgebucht. Prüfen Sie den Betrag, bevor Sie zahlen.

money = Zahlungen und Erstattungen
    .payment-succeeded = { $amount } bezahlt
    .payment-declined = { $amount } abgelehnt: nichts abgebucht
    .payment-unresolved = { $amount } begonnen, noch nicht bestätigt
    .refund-unresolved = { $amount } werden erstattet
    .refund-succeeded = { $amount } erstattet
    .refund-owed = { $amount } sind vom Amt zu erstatten
    .refund-repaid = { $amount } vom Amt erstattet
    .by-sandbox = Testbetrieb, kein echtes Geld
    .by-stripe = online
    .by-transfer = Überweisung
    .mark-repaid = Ich habe { $amount } zurückgezahlt
    .payment-reversed = { $amount } gebucht und wieder storniert
    .refund-held = Eine Erstattung von { $amount } wird vom Amt geprüft
    .refund-settled = { $amount } auf anderem Weg ausgeglichen
    .refund-cancelled = Eine Erstattung von { $amount } wurde verrechnet oder entfällt: nicht überweisen
    .no-longer-owed = Diese Erstattung hat sich geändert oder entfällt. Nichts wurde gespeichert. Haben Sie sie schon überwiesen, bestätigen Sie das in der Liste unten.
    .sent-already = Schon überwiesen?
    .sent-already-hint = Fahren Sie nur fort, wenn das Geld abgegangen ist. Es fehlt dann bei diesem Antrag: Es wird wieder fällig oder als Fehlbetrag geführt.
    .by-cash = bar

withdraw = Diesen Antrag zurückziehen
    .final = Das lässt sich nicht rückgängig machen.
    .refund = Von den bezahlten { $paid } erhalten Sie { $refund } zurück.
    .keep = Antrag behalten
    .changed = Ihr Antrag hat sich geändert, während die Seite offen war, und wurde nicht zurückgezogen. Prüfen Sie den neuen Stand

stage-ChecklistIssued = Unterlagen nötig
    .next = Senden Sie die fehlenden Unterlagen, hier oder über Ihren KI-Assistenten.

stage-MoreInfo = Weitere Angaben nötig
    .next = Senden Sie die Angaben hier oder über Ihren KI-Assistenten. Danach wird Ihr Antrag wieder geprüft.

stage-FeesAssessed = Zustimmung zu den Gebühren nötig
    .next = Ihre Unterlagen sind vollständig. Prüfen Sie die Gebühren unten und stimmen Sie ihnen zu, damit es weitergeht.

stage-AwaitingPayment = Zahlung nötig
    .next = Sie haben den Gebühren zugestimmt. Sobald sie bezahlt sind, wird Ihr Antrag geprüft.

stage-Confirming = Ihre Zahlung wird geprüft
    .next = Zahlen Sie nicht noch einmal. Das kann einige Minuten dauern, bei einer Lastschrift einige Tage.

stage-UnderReview = Entscheidung steht aus
    .next = Das Amt wird Ihren Antrag prüfen. Sie müssen nichts tun.
    .past = Der Termin ist ohne Entscheidung verstrichen, daher kann keine Genehmigung mehr erteilt werden. Sie können den Antrag zurückziehen oder warten, bis das Amt ihn abschließt.

stage-Approved = Genehmigt
    .next = Sie dürfen die Fläche zu den unten genannten Zeiten nutzen. Halten Sie am Tag der Veranstaltung die Genehmigung bereit.
    .past = Ihr Antrag wurde genehmigt. Die Veranstaltung ist vorbei, und die Genehmigung ist beendet.

stage-Denied = Abgelehnt
    .next = Sie dürfen die Veranstaltung nicht durchführen. Wenden Sie sich bei Fragen mit Ihrem Aktenzeichen an das Amt.

stage-Withdrawn = Zurückgezogen
    .next = Dieser Antrag ist geschlossen. Sie können einen neuen stellen.

stage-Expired = Verfallen
    .next = Die Frist für diesen Antrag ist abgelaufen, und die Fläche ist nicht mehr für Sie reserviert. Stellen Sie einen neuen Antrag, oder bitten Sie das Amt, diesen wieder aufzunehmen.
    .past = Die Frist für diesen Antrag ist abgelaufen, und der Termin ist erreicht. Stellen Sie für einen anderen Termin einen neuen Antrag.

stage-Revoked = Genehmigung widerrufen
    .next = Die Genehmigung gilt nicht mehr, und Sie dürfen die Veranstaltung nicht durchführen. Wenden Sie sich bei Fragen an das Amt und nennen Sie Ihr Aktenzeichen.

cancelled = Von der Stadt abgesagt
    .next = Die Stadt kann Ihnen diese Fläche zu dieser Zeit nicht überlassen, daher dürfen Sie die Veranstaltung dort nicht durchführen. Sie erhalten alles Gezahlte zurück. Sie können eine andere Fläche oder einen anderen Termin beantragen.

closed = Die Stadt hat diese Fläche von { $from } bis { $until } gesperrt.
    .tag = Die Fläche ist gesperrt
    .citizen = Zahlen Sie jetzt nichts. Warten Sie auf Nachricht vom Amt oder ziehen Sie den Antrag zurück. Endet Ihre Buchung, erhalten Sie alles Gezahlte zurück.
    .clerk = Diese Buchung fällt in diese Zeit. Es wird kein Geld dafür verlangt, und wenn sie endet, geht alles Gezahlte zurück.
    .despite = Trotz der Sperrung genehmigen
    .past = Wenn Sie den Ort nicht nutzen konnten, verlangen Sie Ihr Geld bei der Genehmigungsstelle zurück.
    .dates = Die Stadt hat diesen Ort an diesen Terminen gesperrt:
    .dates-citizen = Ihre übrigen Termine bleiben. Sagt das Amt diese ab, erhalten Sie deren Gebühren zurück.
    .dates-clerk = Sagen Sie sie unter „Konflikte“ ab: Dann werden nur diese Termine erstattet.

desk = Arbeitsliste
    .none = Es gibt noch keine Anträge.
    .navigation = Sachbearbeitung
    .no-match = Kein Antrag passt dazu.
    .search = Suchen
    .search-by = Aktenzeichen, Name oder Ort
    .permit-type = Art der Genehmigung
    .any = Alle
    .only-overdue = Nur überfällige
    .overdue = Überfällig
    .due = Frist: { $date }
    .owed = Offene Erstattungen
    .first-page = Erste Seite
    .next-page = Nächste Seite

workload =
    .to_decide = Zu entscheiden
    .overdue = Überfällige Entscheidungen
    .unseen = Noch nicht gesehene Entscheidungen

turn =
    .clerk = Wartet auf eine Entscheidung
    .citizen = Wartet auf die antragstellende Person
    .nobody = Abgeschlossen, die neuesten zuerst

unseen = Ungesehene Entscheidungen
    .why = Eine Entscheidung bleibt hier, bis die antragstellende Person sie gesehen hat oder Sie den Brief versandt haben.
    .notice = Nachricht
    .none = Alle Entscheidungen wurden gesehen oder per Post versandt.

letter = Brief zu { $reference }
    .open = Brief drucken
    .how = Drucken Sie diese Seite über das Menü Ihres Browsers. Gedruckt wird nur der Brief, passend für einen Fensterumschlag.
    .no-address = Der Antrag nennt keine Anschrift. Tragen Sie sie von Hand ein.
    .posted = Ich habe den Brief versandt
    .enclose = Genehmigung als Anlage (PDF)
    .back = Zurück zum Antrag
    .greeting = Guten Tag,
    .Approved = Ihr Antrag wurde genehmigt. Halten Sie am Tag der Veranstaltung die Genehmigung bereit.
    .Denied = Ihr Antrag wurde abgelehnt. Sie dürfen die Veranstaltung nicht durchführen.
    .Revoked = Ihre Genehmigung wurde widerrufen. Sie dürfen die Veranstaltung nicht mehr durchführen.
    .MoreInfo = Ihr Antrag kann erst entschieden werden, wenn Sie weitere Angaben machen.
    .FeesAssessed = Ihr Antrag hat neue Gebühren. Er wird weiter bearbeitet, sobald Sie zugestimmt und bezahlt haben.
    .conditions = Auflagen
    .reasons = Begründung
    .online = Ihren Antrag finden Sie unter:
    .closing = Mit freundlichen Grüßen
    .too-long = Die Anschrift ist zu lang für das Fenster des Umschlags. Schreiben Sie sie auf den Umschlag.
    .Reopened = Das Amt hat Ihren Antrag wieder aufgenommen.
    .Reopened-ChecklistIssued = Er geht weiter, sobald Sie Ihre Unterlagen gesendet haben.
    .Reopened-FeesAssessed = Er geht weiter, sobald Sie den folgenden Gebühren zugestimmt und sie bezahlt haben.
    .Reopened-UnderReview = Er wird neu entschieden. Sie müssen nichts tun.
    .refund = Insgesamt erhalten Sie { $refund } von den gezahlten { $paid } zurück.

parcels = Flächen
    .why = Suchen Sie eine Fläche, um ihren Kalender zu sehen oder sie zeitweise zu sperren.
    .name = Name, Adresse oder Stadtteil
    .none = Keine Fläche passt dazu.
    .more = Es kann weitere geben. Geben Sie mehr vom Namen ein.

parcel = Kalender
    .open = Kalender: { $place }
    .outline = Umriss von { $place }, Norden ist oben
    .no-outline = Das Verzeichnis enthält keinen Umriss dieser Fläche.
    .held = Belegt
    .closed = Gesperrt
    .earlier = Frühere Monate
    .later = Spätere Monate
    .bookings = Belegungen und Sperrungen
    .free = Es ist nichts belegt und keine Sperrung geplant.
    .shared = Auf { $place }, das sich mit dieser Fläche überschneidet
    .usable = { $area } nutzbar

closure = Zeitweise sperren
    .hint = Während der Sperrung kann niemand die Fläche buchen, auch keine, die sich mit ihr überschneidet. Bestehende Belegungen können Sie danach absagen. Ohne Uhrzeit sind beide Tage ganz gesperrt.
    .from = Von
    .until = Bis
    .time = Uhrzeit (optional)
    .reason = Grund
    .button = Fläche sperren
    .wrong = Die Fläche wurde nicht gesperrt. Prüfen Sie den Zeitraum und den Grund
    .lift = Sperrung aufheben
    .clash = Fällt in eine Sperrung
    .clashes = Einige Belegungen fallen in eine Sperrung. Sie gelten, bis Sie sie mit voller Erstattung absagen.

export = Export
    .why = Laden Sie eine Tabelle für die Tabellenkalkulation herunter. Ohne Datum enthält sie alles.
    .decimal = Beträge wie
    .cases = Anträge (CSV)
    .payments = Zahlungen (CSV)
    .fees = Gebührenposten (CSV)

desk-case =
    .status = Stand
    .citizen = Antrag von
    .decision = Entscheidung
    .APPROVED = Genehmigen
    .DENIED = Ablehnen
    .MORE_INFO = Weitere Angaben anfordern
    .needs = Einzureichende Unterlagen
    .detail = Gründe oder Auflagen
    .detail-hint = Die antragstellende Person wird dies lesen.
    .button = Entscheidung senden
    .needs-reason = Geben Sie Ihre Gründe an
    .event = Die Veranstaltung
    .respond-by = Letzter Tag der Frist
    .respond-by-hint = Ohne Angabe gilt die übliche Frist.
    .appeal-by = Widerspruch ist bis { $date } möglich.
    .wrong = Die Entscheidung wurde nicht gespeichert. Prüfen Sie Ihre Angaben
    .refused = Das ist jetzt nicht möglich. Es wurde nichts gespeichert.
    .stale = Dieser Antrag wurde geändert, während Sie daran gearbeitet haben. Ihre Eingabe wurde nicht gespeichert.
    .meanwhile = Was inzwischen geschehen ist
    .you-wrote = Ihre Eingabe
    .deny-now = Jetzt ablehnen
    .not-decided = Diese Entscheidung ist jetzt nicht möglich. Ihre wurde nicht gespeichert.
    .decide-now = Änderung jetzt entscheiden
    .on-the-change = Entscheidung über die Änderung

statement =
    .holder = Genehmigung für
    .purpose = Zweck
    .postal_address = Anschrift

revoke = Genehmigung widerrufen
    .hint = Die Genehmigung wird sofort ungültig, und die Fläche wird frei. Widerspruch ist möglich.

cancel = Für die Stadt absagen
    .hint = Wenn die Stadt die Fläche nicht überlassen kann. Die Buchung endet, und alles Gezahlte geht zurück, auch nicht erstattbare Gebühren.

reopen = Antrag wieder aufnehmen
    .hint = Die Fläche wird wieder reserviert, sofern sie nicht inzwischen vergeben ist.

deposit = Kaution erstatten
    .hint = Lassen Sie beide Felder leer, um alles zu erstatten. Wenn Sie etwas einbehalten, nennen Sie den Grund.
    .kept = Einzubehaltender Betrag
    .wrong = Behalten Sie höchstens die Kaution ein und nennen Sie dafür den Grund

reassess = Gebühren neu festsetzen
    .hint = Nur der Unterschied wird berechnet oder erstattet. Einer Nachzahlung muss die antragstellende Person zustimmen. Leeren Sie eine Zeile, um sie zu entfernen.
    .line = Zeile { $number }
    .description = Bezeichnung
    .reason = Begründung für die antragstellende Person
    .wrong = Ändern Sie mindestens eine Zeile, geben Sie jeweils eine Bezeichnung und einen Betrag wie 12,50 an und nennen Sie den Grund
    .too-late = Die Gebühren dieses Antrags lassen sich jetzt nicht ändern. Es wurde nichts gespeichert.
    .kind = Art
    .replaced = Sie hatten { $amount } für „{ $line }“ eingetragen. Diese Zeile wurde inzwischen von jemand anderem geändert; das Formular enthält jetzt diese Änderung.

transfer = Überweisung erfassen
    .hint = Passt der Betrag nicht zum fälligen, wird nachgefragt. Bezahlt eine Zeile mehrere Anträge, erfassen Sie bei jedem seinen Anteil.
    .amount = Betrag
    .statement = Datum und Nummer auf dem Kontoauszug
    .wrong = Geben Sie einen Betrag wie 12,50 und die Buchung auf dem Kontoauszug an
    .refused = Es wurde nichts gespeichert. Entweder ist diese Buchung bereits erfasst, oder die Zustimmung zu den Gebühren steht noch aus
    .value-date = Wertstellung, falls nicht heute

told =
    .seen = Von der antragstellenden Person gesehen
    .sent = Gesendet, noch nicht gesehen
    .unreachable = Nicht erreicht: Brief senden
    .nobody = Keine Nachricht gesendet
    .posted = Brief versandt

actor =
    .clerk = durch { $name }
    .citizen = durch die antragstellende Person
    .office = automatisch
    .provider = gemeldet von { $name }
    .watcher = gemeldet von { $name }

history = Verlauf
    .opened = Antrag begonnen
    .documents_filed = Unterlagen eingegangen
    .paid = Zahlung eingegangen
    .decided-APPROVED = Genehmigt
    .decided-DENIED = Abgelehnt
    .decided-MORE_INFO = Weitere Angaben angefordert
    .receipt-sent = Nachricht gesendet
    .receipt-seen = Nachricht gesehen
    .receipt-unreachable = Die antragstellende Person war nicht erreichbar
    .fees_agreed-elicitation = Gebühren zugestimmt, über den KI-Assistenten
    .fees_agreed-recovered = Gebühren zugestimmt, wie die Zahlung belegt
    .fees_agreed-page = Gebühren zugestimmt, auf dieser Website
    .reassessed = Gebühren neu festgesetzt
    .repaid = Erstattung veranlasst
    .withdrawn = Antrag zurückgezogen
    .revoked = Genehmigung widerrufen
    .cancelled = Von der Stadt abgesagt
    .reopened = Antrag wieder aufgenommen
    .lapsed = Frist abgelaufen
    .deposit_returned = Kaution abgerechnet
    .kept = { $amount } einbehalten
    .erased = Unterlagen und personenbezogene Daten gelöscht
    .letter_posted = Brief versandt
    .sent_on = Als vollständig abgesendet
    .answered = Antwort eingegangen
    .refund_failed = Die Erstattung kam zurück
    .reversed = Buchung storniert
    .settled = Unstimmigkeit geklärt
    .place_closed = Die Stadt hat den Ort gesperrt
    .closure_lifted = Der Ort ist wieder frei
    .offset = Erstattung mit den Gebühren verrechnet
    .claimed = Mit dem Code vom Beleg übernommen
    .fees_agreed-counter = Gebühren am Schalter zugestimmt
    .on-behalf = { $by }, im Auftrag der antragstellenden Person
    .on-your-behalf = durch die Sachbearbeitung, in Ihrem Auftrag
    .plan_changed = Plan geändert
    .new_plan_asked = Änderung beantragt
    .new_plan_withdrawn = Änderung zurückgenommen
    .dates_cancelled = Termine von der Stadt abgesagt
    .claim_struck = Angabe gestrichen

clashes = Konflikte
    .double = Dieselbe Fläche zur selben Zeit
    .why = Diese Flächen überschneiden sich, daher kann je Paar nur eine Belegung bleiben. Der frühere Antrag steht oben.
    .keep = { $reference } behalten und die andere absagen
    .more = Weitere Paare erscheinen, sobald Sie diese geklärt haben.
    .closed = Belegungen in einer Sperrung
    .cancel = Belegungen zum Absagen wählen
    .none = Es gibt keine Konflikte.
    .with = { $reference } belegt zur selben Zeit dieselbe Fläche: { $place }.
    .despite = Genehmigen, obwohl die Fläche belegt ist

cancelling = Belegungen absagen
    .closed = { $place } ist von { $start } bis { $end } gesperrt. Diese Belegungen liegen in dieser Zeit auf der Fläche.
    .stays = { $reference } behält { $place } von { $start } bis { $end }. Diese Belegungen liegen in dieser Zeit auf der Fläche.
    .which = Abzusagende Belegungen
    .refund = Erstattung: { $amount }
    .reason = Begründung für die Antragstellenden
    .hint = Jede Person erhält eine Nachricht mit diesem Grund und die angezeigte Erstattung.
    .button = Absagen und erstatten
    .changed = Die Belegungen oder ihre Erstattungen haben sich geändert, daher wurde nichts abgesagt. Prüfen Sie sie und senden Sie das Formular erneut.
    .wrong = Es wurde nichts abgesagt.
    .done = Die Buchungen wurden abgesagt und erstattet, mit diesem Grund:
    .none = Es ist keine Belegung mehr abzusagen.
    .gone = Diese Sperrung oder Belegung besteht nicht mehr, daher muss dafür nichts abgesagt werden.
    .back = Alle Konflikte
    .only = Nur diese Termine: { $dates }
    .only-change = Nur die beantragte Änderung

reverse = Irrtümlich gebucht?
    .hint = Eine Stornobuchung mit Ihrem Namen wird hinzugefügt. Es fließt kein Geld.
    .button = { $amount } stornieren

doubt = Überweisung von { $amount } buchen?
    .not-yet = Noch ist nichts gebucht
    .changed = Dieser Antrag hat sich geändert, während Sie daran gearbeitet haben.
    .shared = Diese Zeile des Kontoauszugs bezahlt schon { $amount } für { $reference }. Fahren Sie nur fort, wenn sie beides deckt.
    .twin = Eine Überweisung in gleicher Höhe ist schon gebucht. Prüfen Sie, ob dies eine weitere ist.
    .ended = Dieser Antrag ist beendet, daher wären { $amount } zu erstatten. Nehmen Sie ihn vorher wieder auf, wird der Betrag mit den Gebühren verrechnet.
    .closed = Der Ort ist gesperrt und den Gebühren wurde nicht zugestimmt, daher wären { $amount } zu erstatten.
    .surplus = Das sind { $amount } mehr als fällig. Sie wären zu erstatten.
    .short = { $amount } blieben fällig.
    .yes = Ja, { $amount } buchen
    .no = Nein, zurück zum Antrag

discrepancies = Unstimmige Beträge
    .why = Nichts davon ist eine Zahlungsanweisung. Klären Sie, was geschehen ist, und schließen Sie den Punkt mit Ihrer Begründung ab.
    .none = Alles stimmt.
    .open = Unstimmigkeiten ansehen und klären
    .cause = Ursache: { $cause } ({ $id })
    .refund = Betrag, den das Amt noch überweisen muss ({ $currency }), oder 0
    .settle = Als geklärt markieren
    .write-off = Abschreiben
    .not-saved = Nichts wurde gespeichert. Prüfen Sie Betrag und Begründung.

discrepancy =
    .unknown_application = { $amount } wurden für einen Antrag gezahlt, der verloren ging
    .unexplained_refund = { $amount } wurden für einen Schritt erstattet, der verloren ging
    .dispute = Die Bank des Zahlers ficht { $amount } an. Antworten Sie im Stripe-Dashboard
    .outside_refund = { $amount } wurden im Stripe-Dashboard erstattet
    .refund_held = Eine Erstattung von { $amount } wurde nicht gesendet. Das Geld ist womöglich schon zurückgeflossen
    .refund_stuck = Stripe hat eine Erstattung von { $amount } nicht angenommen. Sie wird erneut versucht, also nicht selbst überweisen. Informieren Sie den Betreiber
    .shortfall = Seit einer Stornierung oder Rückzahlung fehlen { $amount }. Buchen Sie die richtige Überweisung, oder schreiben Sie den Betrag ab
    .refund_without_payment = { $amount } wurden erstattet, ohne dass eine Zahlung sie deckt. Sie werden von der nächsten Überweisung abgezogen
    .pretend_payment = { $amount } wurden mit Testgeld bezahlt. Stornieren Sie die Zahlung, um echtes Geld zu verlangen

## Changes of plan, claims and retired places

change = Plan ändern
    .why = Aktenzeichen und Unterlagen bleiben, und nur die Differenz wird berechnet oder erstattet. Sie sehen den Preis, bevor sich etwas ändert.
    .when = Wann
    .where = Wo und wie groß
    .occasion = Zu verlegender Termin
    .occasion-hint = Füllen Sie unten nur aus, was sich daran ändert.
    .all = Alle kommenden Termine: neue Uhrzeit
    .new-day = Neuer Tag
    .last-day = Letzter Tag, falls ein anderer
    .leave-out = Auf Termine verzichten
    .area = Fläche in m²
    .place = Ein anderer Ort
    .place-hint = Geben Sie Name oder Adresse ein. Lassen Sie das Feld leer, bleibt es bei: { $place }.
    .choose = Wählen Sie den Ort
    .check = Prüfen Sie die Änderung
    .more = Es bleiben { $amount } zu zahlen.
    .refund = { $amount } werden erstattet.
    .same = Es ist nichts weiter zu zahlen.
    .needs-a-clerk = Das Amt muss die Änderung genehmigen. Bis dahin gilt Ihre Genehmigung unverändert.
    .ask = Änderung beantragen
    .make = Änderung vornehmen

amendment =
    .open = Eine Änderung ist beantragt
    .tag = Änderung
    .made = Der Plan ist geändert
    .denied = Diese Änderung wurde abgelehnt
    .lapsed = Diese Änderung ist verfallen und gilt nicht
    .withdrawn = Diese Änderung wurde zurückgenommen
    .dates_cancelled = Die Stadt hat Termine abgesagt
    .stands = Die Genehmigung gilt unverändert, bis die Änderung genehmigt und bezahlt ist.
    .approved = Das Amt hat die Änderung genehmigt. Die Genehmigung gilt unverändert, bis die Änderung vollständig und bezahlt ist.
    .lapses = Die Änderung verfällt spätestens: { $date }.
    .held-until = Ist sie bis { $date } nicht vollständig und bezahlt, verfällt die Änderung. Die Genehmigung bleibt.
    .AwaitingPayment = Sie haben den Gebühren zugestimmt. Mit der Änderung geht es weiter, sobald sie bezahlt sind.
    .UnderReview = Das Amt prüft die Änderung. Sie müssen nichts tun.
    .take-back = Änderung zurücknehmen
    .see-the-permit = Die Genehmigung nennt Ort und Zeiten, die jetzt gelten.

strike = Eine Angabe streichen
    .hint = Die Gebühren werden ohne sie berechnet. Vor einer Nachzahlung muss die Person zustimmen.

retire = Diesen Ort stilllegen
    .hint = Er wird nicht mehr gefunden und lässt sich nicht mehr buchen. Seine Buchungen bleiben.
    .done = Dieser Ort ist stillgelegt und nimmt keine neue Buchung an.
    .undo = Diesen Ort wieder anbieten
    .tag = Stillgelegt
