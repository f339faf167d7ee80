# Model-written translation of en.ftl.

language-name = Deutsch

date-and-time = { $date }, { $time } Uhr

notice =
    .subject = Neuigkeit: { $event }
    .heading = Neuigkeit: { $event }
    .summary = Es ist etwas geschehen, worüber Sie benachrichtigt werden wollten.
    .next-heading = So geht es weiter
    .link = Einzelheiten ansehen
    .push = Es ist etwas geschehen, worüber Sie benachrichtigt werden wollten.
    .reminder = Erinnerung: { $text }
    .labelled = { $label }: { $text }
    .seen = Weiter zur Lesebestätigung
    .footer = { $sender } hat Ihnen diese Nachricht gesendet, weil Sie darüber benachrichtigt werden wollten.
    .manage = Benachrichtigungen ändern
    .unsubscribe = Diese E-Mails abbestellen
    .watch = { $event } ({ $source-name })
    .unnamed-watch = { $source-name }
    .answer = Antworten

new-value =
    .subject = { $watched-field } ist jetzt { $watched-value } ({ $source-name })
    .heading = { $watched-field } ist jetzt { $watched-value } ({ $source-name }){ $watched-before }

change =
    .subject = { $watched-difference } ({ $source-name })
    .heading = { $watched-difference } ({ $source-name })
    .summary = Wir beobachten für Sie { $watched-call } bei { $source-name }.
    .push = { $watched-changes }

labelled =
    .subject = { $watched-difference }
    .heading = { $watched-difference }

several =
    .subject = { $update-count } Neuigkeiten: { $event } ({ $source-name })
    .heading = { $update-count } Neuigkeiten: { $event } ({ $source-name })
    .summary = Diese Neuigkeiten kommen zusammen, die älteste zuerst.

digest =
    .subject = Zusammenfassung: { $watched-difference }
    .heading = Zusammenfassung: { $watched-difference }
    .summary = Dies ist die Zusammenfassung, die Sie bestellt haben.
    .push = { $watched-changes }

changed =
    .added = neu: { $what }
    .removed = entfernt: { $what }
    .some-removed = { $what } entfernt
    .now = jetzt { $new }
    .is-now = { $name } ist jetzt { $new }
    .was = , vorher { $old }
    .gone = { $name } ist entfallen
    .differs = { $name } hat sich geändert
    .says = dort steht jetzt: { $what }
    .lacks = dort steht nicht { $what }
    .answers = { $what } ist jetzt verfügbar
    .fails = meldet jetzt einen Fehler: { $what }
    .unchanged = seit { $what } unverändert
    .more = { $text }; und { $count } mehr
    .left-out = Aus Platzgründen ausgelassen: { $count } mehr.
    .nothing = (nichts)
    .braked = Hierzu gab es viele Neuigkeiten. Die Nachrichten kommen deshalb seltener, aber mindestens stündlich. Jede enthält alles seit der letzten.
    .restless = Das ändert sich ständig: { $what }. Wenn es Ihnen nicht wichtig ist, lassen Sie es ignorieren.
    .by-assistant = Die Wörter in “ ” stammen von Ihrem Assistenten, nicht von uns.

task =
    .summary = Sie wollten über diesen Auftrag benachrichtigt werden.
    .push = Sie wollten über diesen Auftrag benachrichtigt werden.
    .watch = Ein Auftrag bei { $source-name }

task-completed =
    .subject = Ihr Auftrag ist erledigt ({ $source-name })
    .heading = Ihr Auftrag ist erledigt ({ $source-name })

task-failed =
    .subject = Ihr Auftrag ist fehlgeschlagen ({ $source-name })
    .heading = Ihr Auftrag ist fehlgeschlagen ({ $source-name })

task-cancelled =
    .subject = Ihr Auftrag wurde abgebrochen ({ $source-name })
    .heading = Ihr Auftrag wurde abgebrochen ({ $source-name })

task-needs-input =
    .subject = Ihr Auftrag braucht Ihre Antwort ({ $source-name })
    .heading = Ihr Auftrag braucht Ihre Antwort ({ $source-name })
    .next = Öffnen Sie Ihren Assistenten und antworten Sie dort. Bis dahin wartet der Auftrag.

watch-refused =
    .subject = Wir können dies nicht für Sie beobachten: { $watch }
    .heading = Wir können dies nicht für Sie beobachten: { $watch }
    .summary = Der Dienst bietet es nicht mehr an oder gewährt uns keinen Zugriff. Solange das so ist, erfahren Sie von uns nichts Neues dazu.
    .next = Sehen Sie selbst bei dem Dienst nach. Wir versuchen es 90 Tage lang weiter und benachrichtigen Sie wie bisher, wenn es wieder geht.
    .push = Sehen Sie selbst bei dem Dienst nach.

watch-unreachable =
    .subject = Wir können dies nicht für Sie beobachten: { $watch }
    .heading = Wir können dies nicht für Sie beobachten: { $watch }
    .summary = Wir erhalten von dem Dienst keine Antwort. Solange das so ist, erfahren Sie von uns nichts Neues dazu.
    .next = Sehen Sie selbst bei dem Dienst nach. Wir versuchen es 90 Tage lang weiter und benachrichtigen Sie wie bisher, wenn es wieder geht.
    .push = Sehen Sie selbst bei dem Dienst nach.

watch-signed-out =
    .subject = Melden Sie sich bei { $sign_in_to } an, damit es weitergeht
    .heading = Melden Sie sich bei { $sign_in_to } an
    .summary = Wir können { $sign_in_to } erst für Sie einsehen, wenn Sie sich anmelden. Bis dahin erfahren Sie von dort nichts. Danach geht es an derselben Stelle weiter.
    .link = Anmelden
    .push = Bis dahin erfahren Sie von dort nichts.

code-message =
    .subject = { $code } ist Ihr Code für die Anmeldung bei { $sign_in_to }
    .heading = Ihr Code ist { $code }
    .summary = Geben Sie ihn innerhalb von 15 Minuten auf der Seite ein, die danach gefragt hat. Geben Sie ihn nicht weiter, auch nicht an Ihren Assistenten.
    .push = Geben Sie ihn auf der Seite ein, die danach gefragt hat. Geben Sie ihn nicht weiter.
    .footer = Wenn Sie ihn nicht angefordert haben, ignorieren Sie diese Nachricht.

watch-gap =
    .subject = Ihnen ist vielleicht eine Neuigkeit entgangen: { $watch }
    .heading = Ihnen ist vielleicht eine Neuigkeit entgangen: { $watch }
    .summary = Einige Meldungen des Dienstes haben uns möglicherweise nicht erreicht, und er kann sie nicht erneut senden. Wir beobachten weiter.
    .next = Sehen Sie bei dem Dienst nach, ob etwas geschehen ist.
    .push = Sehen Sie bei dem Dienst nach, ob etwas geschehen ist.

direct =
    .subject = { $title }
    .heading = { $title }
    .summary = { $body }
    .push = { $body }

bare =
    .summary = Eine Nachricht von { $sender }.
    .push = Eine Nachricht von { $sender }.

assistant = Ihr Assistent
    .summary = Ihr Assistent hat Ihnen das geschickt.
    .push = Ihr Assistent hat Ihnen das geschickt.
    .link = Den Link Ihres Assistenten öffnen
    .footer = { $sender } leitet dies für Ihren Assistenten weiter und hat es nicht geprüft.

question =
    .summary = Ihre Antwort wird gebraucht.
    .push = Ihre Antwort wird gebraucht.

task-question =
    .summary = { $question }
    .push = { $question }
    .next = Wählen Sie eine Antwort, und wir geben sie weiter. Die Aufgabe wartet so lange.

number-code =
    .heading = Ihr Code ist { $code }
    .push = Er bestätigt diese Nummer für Mitteilungen. Nicht angefordert? Dann ignorieren Sie ihn.

confirmation =
    .subject = Bestätigen Sie Ihre E-Mail-Adresse
    .heading = Bestätigen Sie Ihre E-Mail-Adresse
    .summary = Jemand möchte, dass { $sender } Nachrichten an diese Adresse sendet. Wir senden nichts weiter, bis Sie die Adresse bestätigen.
    .link = Adresse bestätigen
    .footer = Wenn Sie das nicht waren, müssen Sie nichts tun.

test-message =
    .subject = Testnachricht von { $sender }
    .heading = Dies ist ein Test
    .summary = Hier erhalten Sie Ihre Nachrichten.
    .push = Hier erhalten Sie Ihre Nachrichten.
    .footer = Sie haben diese Nachricht in Ihren Einstellungen angefordert.

approval =
    .subject = Neuen Benachrichtigungsweg freigeben
    .heading = Neuen Benachrichtigungsweg freigeben
    .summary = Jemand möchte, dass Ihre Mitteilungen von { $sender } auch hierhin gehen: { $contact }. Ohne Ihre Freigabe wird nichts dorthin gesendet.
    .link = Freigeben oder ablehnen
    .push = Waren Sie das? Zum Freigeben oder Ablehnen öffnen: { $contact }
    .footer = Wenn Sie das nicht waren, lehnen Sie ab.

addition =
    .subject = Ein neuer Benachrichtigungsweg wurde hinzugefügt
    .heading = Ein neuer Benachrichtigungsweg wurde hinzugefügt
    .summary = Für Mitteilungen von { $sender } wurde hinzugefügt: { $contact }.
    .link = Einstellungen prüfen
    .push = Wenn Sie das nicht waren, öffnen und entfernen: { $contact }
    .footer = Wenn Sie das nicht waren, entfernen Sie den Eintrag in Ihren Einstellungen.

farewell =
    .subject = Sie werden hier nicht mehr benachrichtigt
    .heading = Sie werden hier nicht mehr benachrichtigt
    .summary = Jemand, der als Sie angemeldet war, hat diese Adresse für Mitteilungen von { $sender } entfernt.
    .next = Wenn Sie das nicht waren, melden Sie sich dort erneut an, wo Sie es zuerst getan haben, und beginnen Sie neu. Informieren Sie dann { $sender }.
    .push = Dieses Gerät wurde entfernt. Wenn Sie das nicht waren, melden Sie sich erneut an und beginnen Sie neu.
    .footer = Dies ist unsere letzte Nachricht an diese Adresse.

permit =
    .subject = Neues zu Ihrem Genehmigungsantrag
    .heading = Neues zu Ihrem Genehmigungsantrag
    .summary = Das Amt hat Ihren Antrag aktualisiert.
    .link = Antrag ansehen
    .footer = { $sender } hat Ihnen diese Nachricht gesendet, weil Sie über diesen Antrag benachrichtigt werden wollten.
    .push = Das Amt hat Ihren Antrag aktualisiert.
    .watch = Genehmigungsantrag { $reference }
    .unnamed-watch = Ihr Genehmigungsantrag
    .field-detail = Das Amt schreibt
    .field-needs_titles = Bitte einreichen
    .field-needs = Bitte einreichen
    .field-respond_by = Einreichen bis
    .field-pay_by = Zahlen bis
    .field-appeal = So legen Sie Widerspruch ein
    .field-appeal_by = Widerspruch möglich bis
    .field-reference = Aktenzeichen
    .field-permit = Genehmigung
    .field-place = Ort
    .field-starts_at = Beginn
    .field-ends_at = Ende
    .field-dates = Termine
    .field-what_changes = Die Änderung
    .field-change_reason = Das Amt schreibt
    .field-due = Noch zu zahlen

permit-approved =
    .subject = Genehmigt: Ihr Antrag { $reference }
    .heading = Ihr Antrag ist genehmigt
    .summary = Das Amt hat Ihren Antrag genehmigt: { $permit }, { $place }.
    .next = Sie dürfen die Fläche zu den unten genannten Zeiten nutzen. Dabei müssen Sie alle Auflagen des Amts einhalten. Halten Sie am Tag der Veranstaltung Ihr Aktenzeichen bereit.
    .push = Antrag { $reference } ist genehmigt.

permit-denied =
    .subject = Abgelehnt: Ihr Antrag { $reference }
    .heading = Ihr Antrag ist abgelehnt
    .summary = Das Amt hat Ihren Antrag abgelehnt: { $permit }, { $place }.
    .next = Sie dürfen die Veranstaltung nicht durchführen. Wenn Sie Widerspruch einlegen möchten, wenden Sie sich an das Amt und nennen Sie Ihr Aktenzeichen.
    .push = Antrag { $reference } ist abgelehnt. Öffnen Sie ihn, um zu sehen, warum und wie Sie Widerspruch einlegen können.

permit-more-info =
    .subject = Weitere Angaben nötig: Ihr Antrag { $reference }
    .heading = Das Amt braucht weitere Angaben
    .summary = Das Amt braucht weitere Angaben von Ihnen, um über Ihren Antrag zu entscheiden: { $permit }, { $place }.
    .next = Senden Sie, was das Amt verlangt, auf der Seite Ihres Antrags oder über Ihren KI-Assistenten. Danach wird Ihr Antrag wieder geprüft.
    .push = Über Antrag { $reference } kann erst entschieden werden, wenn Sie antworten.

permit-fees =
    .subject = Bitte den Gebühren zustimmen: Ihr Antrag { $reference }
    .heading = Ihre Gebühren haben sich geändert
    .summary = Das Amt hat die Gebühren für Ihren Antrag neu berechnet: { $permit }, { $place }.
    .next = Prüfen Sie die Gebühren und stimmen Sie ihnen zu. Ihr Antrag wird erst weiter bearbeitet, wenn sie bezahlt sind.
    .push = Für Antrag { $reference } gibt es neue Gebühren. Ihre Zustimmung ist nötig.

permit-revoked =
    .subject = Widerrufen: Ihre Genehmigung { $reference } gilt nicht mehr
    .heading = Ihre Genehmigung ist widerrufen
    .summary = Das Amt hat Ihre Genehmigung widerrufen: { $permit }, { $place }.
    .next = Sie dürfen die Veranstaltung nicht mehr durchführen. Wenden Sie sich an das Amt und nennen Sie Ihr Aktenzeichen.
    .push = Genehmigung { $reference } ist widerrufen. Öffnen Sie sie, um den Grund zu sehen.

permit-cancelled =
    .subject = Von der Stadt abgesagt: Ihre Buchung { $reference }
    .heading = Die Stadt hat Ihre Buchung abgesagt
    .summary = Die Stadt kann Ihnen diese Fläche zu dieser Zeit nicht überlassen: { $permit }, { $place }.
    .next = Sie dürfen die Veranstaltung dort nicht durchführen. Sie erhalten alles Gezahlte zurück. Sie können eine andere Fläche oder einen anderen Termin beantragen.
    .push = Die Buchung { $reference } ist abgesagt, und Sie erhalten Ihr Geld zurück.

permit-withdrawn =
    .subject = Zurückgezogen: Ihr Antrag { $reference }
    .heading = Ihr Antrag ist zurückgezogen
    .summary = Dieser Antrag wurde zurückgezogen: { $permit }, { $place }.
    .next = Sie müssen nichts tun. Sie können jederzeit einen neuen Antrag stellen.
    .push = Antrag { $reference } ist zurückgezogen.

permit-expired =
    .subject = Verfallen: Ihr Antrag { $reference }
    .heading = Ihr Antrag ist verfallen
    .summary = Dieser Antrag wurde nicht rechtzeitig vervollständigt: { $permit }, { $place }.
    .next = Wenn Sie die Veranstaltung weiterhin durchführen möchten, bitten Sie Ihren KI-Assistenten, einen neuen Antrag zu stellen.
    .push = Antrag { $reference } ist verfallen.

permit-reopened =
    .subject = Wieder aufgenommen: Ihr Antrag { $reference }
    .heading = Ihr Antrag ist wieder offen
    .summary = Die Genehmigungsstelle hat diesen Antrag wieder aufgenommen: { $permit }, { $place }.
    .next = Öffnen Sie Ihren Antrag, um zu sehen, ob noch Unterlagen oder Gebühren fehlen.
    .push = Antrag { $reference } ist wieder offen.

permit-closure-lifted =
    .subject = Der Ort ist wieder frei: Ihr Antrag { $reference }
    .heading = Ihr Antrag kann weitergehen
    .summary = Die Stadt sperrt den Ort zu dieser Zeit nicht mehr: { $permit }, { $place }.
    .next = Öffnen Sie Ihren Antrag und schließen Sie ihn ab, um den Ort zu behalten.
    .push = Antrag { $reference } kann weitergehen.

permit-change-made =
    .subject = Geändert: Ihr Antrag { $reference }
    .heading = Ihr Antrag ist geändert
    .summary = Dieser Antrag hat jetzt einen neuen Plan: { $permit }, { $place }.
    .next = Öffnen Sie Ihren Antrag, um zu sehen, ob das Amt Unterlagen oder Gebühren braucht.
    .push = Antrag { $reference } hat einen neuen Plan.

permit-change-asked =
    .subject = Änderung eingegangen: Ihre Genehmigung { $reference }
    .heading = Das Amt entscheidet über Ihre Änderung
    .summary = Zu dieser Genehmigung ist eine Änderung beantragt: { $permit }, { $place }.
    .next = Sie müssen nichts tun. Bis Sie vom Amt hören, gilt Ihre Genehmigung unverändert.
    .push = Die Änderung zu { $reference } liegt beim Amt.

permit-change-waits =
    .subject = Ihre Änderung braucht Sie: Genehmigung { $reference }
    .heading = Ihre Änderung gilt noch nicht
    .summary = Die Änderung dieser Genehmigung wartet auf Sie: { $permit }, { $place }.
    .next = Öffnen Sie Ihren Antrag und senden oder zahlen Sie, was noch fehlt. Bis dahin gilt Ihre Genehmigung unverändert.
    .push = Die Änderung zu { $reference } wartet auf Sie.

permit-change-approved =
    .subject = Änderung genehmigt: Ihre Genehmigung { $reference }
    .heading = Ihre Genehmigung ist geändert
    .summary = Das Amt hat Ihre Genehmigung geändert: { $permit }, { $place }.
    .next = Jetzt gilt nur der neue Plan. Laden Sie die Genehmigung erneut herunter und führen Sie sie mit.
    .push = Die Änderung zu { $reference } ist genehmigt.

permit-change-denied =
    .subject = Änderung abgelehnt: Ihre Genehmigung { $reference }
    .heading = Ihre Änderung ist abgelehnt
    .summary = Das Amt hat die Änderung Ihrer Genehmigung abgelehnt: { $permit }, { $place }.
    .next = Ihre Genehmigung gilt unverändert. Was Sie für die Änderung gezahlt haben, erhalten Sie zurück.
    .push = Die Änderung zu { $reference } ist abgelehnt. Die Genehmigung bleibt.

permit-change-lapsed =
    .subject = Änderung verfallen: Ihre Genehmigung { $reference }
    .heading = Ihre Änderung ist verfallen
    .summary = Die Änderung dieser Genehmigung kam nicht rechtzeitig zustande: { $permit }, { $place }.
    .next = Ihre Genehmigung gilt unverändert. Was Sie für die Änderung gezahlt haben, erhalten Sie zurück.
    .push = Die Änderung zu { $reference } ist verfallen. Die Genehmigung bleibt.

permit-dates-cancelled =
    .subject = Termine von der Stadt abgesagt: Ihre Buchung { $reference }
    .heading = Die Stadt hat einige Ihrer Termine abgesagt
    .summary = Die Stadt kann Ihnen den Ort an einigen Terminen nicht überlassen: { $permit }, { $place }.
    .next = Nutzen Sie den Ort an diesen Terminen nicht. Ihre Gebühren entfallen, und die übrigen Termine bleiben.
    .push = Einige Termine von { $reference } sind abgesagt. Öffnen Sie die Buchung, um zu sehen, welche.

permit-changed =
    .subject = Neues zu Ihrem Genehmigungsantrag { $reference }
    .next = Öffnen Sie Ihren Antrag, um den Stand zu sehen.
    .push = Bei Antrag { $reference } hat sich etwas geändert.

skip-to-content = Zum Hauptinhalt springen

error = Fehler

problem = Es gibt ein Problem

front = Benachrichtigungen
    .why = { $site } benachrichtigt Sie über diesen Dienst, wenn etwas geschieht, wovon Sie erfahren wollten. Bitten Sie Ihren KI-Assistenten, Sie anzumelden. Um Ihre Benachrichtigungen zu ändern, öffnen Sie den Link in einer unserer E-Mails.

bad-link = Dieser Link funktioniert nicht
    .why = Prüfen Sie, ob der Link vollständig ist. Wenn ja, ist er abgelaufen oder wird nicht mehr verwendet. Bitten Sie Ihren KI-Assistenten um einen neuen.

bad-request = Das hat nicht geklappt
    .why = Gehen Sie zurück, laden Sie die Seite neu und versuchen Sie es noch einmal.

try-later = Der Dienst ist leider gestört
    .why = Versuchen Sie es in ein paar Minuten noch einmal.

ticket-refused = Sie wurden nicht angemeldet
    .why = Die vorherige Seite ist abgelaufen oder gehört nicht zu dieser Anfrage. Gehen Sie zurück, laden Sie die Seite neu und versuchen Sie es noch einmal.

ticket-used = Diese Anmeldung wurde schon verwendet
    .why = Um sich erneut anzumelden, gehen Sie zurück, laden Sie die Seite neu und versuchen Sie es noch einmal.

ticket-unsure = Sie sind noch nicht angemeldet
    .why = Wir konnten den Dienst, von dem Sie kommen, nicht erreichen.
    .button = Noch einmal versuchen

signup = Wie sollen wir Sie benachrichtigen?
    .why = Wählen Sie einen Weg oder mehrere.
    .about = Wir benachrichtigen Sie über:
    .manage = Einstellungen ändern

signed-up = Sie sind angemeldet
    .why = Dieser Link hat seinen Zweck erfüllt. Um etwas zu ändern, folgen Sie dem Link in einer unserer Nachrichten oder beginnen Sie dort, wo Sie sich angemeldet haben. Wenn Sie nur ntfy nutzen, öffnen Sie die Einstellungsseite, die Sie sich gemerkt haben.

link-spent = Dieser Link wurde bereits verwendet
    .why = Er endete mit der Bestätigung einer Adresse oder eines Geräts und kann nichts mehr ändern. Folgen Sie dem Link in einer unserer Nachrichten oder beginnen Sie dort, wo Sie sich angemeldet haben. Wenn Sie nur ntfy nutzen, öffnen Sie die Einstellungsseite, die Sie sich gemerkt haben.

email = E-Mail
    .label = E-Mail-Adresse
    .hint = Wir senden Ihnen eine E-Mail, um die Adresse zu bestätigen.
    .button = Bestätigungs-E-Mail senden
    .invalid = Geben Sie eine E-Mail-Adresse im richtigen Format ein, zum Beispiel name@example.org
    .too-many = Es wurden zu viele Bestätigungs-E-Mails gesendet. Nutzen Sie den Link in einer davon oder versuchen Sie es später noch einmal
    .no-room = Sie können nichts mehr hinzufügen. Entfernen Sie zuerst einen Eintrag
    .hint-approval = Nach Ihrer Freigabe senden wir Ihnen eine E-Mail zur Bestätigung.
    .button-approval = Diese Adresse hinzufügen

check-email = Sehen Sie in Ihr E-Mail-Postfach
    .why = Wir haben einen Link an { $address } gesendet. Öffnen Sie ihn, um Ihre Adresse zu bestätigen. Bis dahin senden wir Ihnen nichts weiter.
    .wrong = Adresse korrigieren oder anderen Kontaktweg hinzufügen

sms = SMS
    .label = Handynummer
    .hint = Wir senden Ihnen einen Code zur Bestätigung. Mit der Antwort STOP beenden Sie die SMS jederzeit.
    .button = Code per SMS senden
    .button-approval = Diese Nummer hinzufügen
    .invalid = Geben Sie eine vollständige Handynummer ein. Beginnen Sie für ein anderes Land mit + und der Vorwahl
    .not-mobile = Geben Sie eine Handynummer ein. Diese kann unsere SMS nicht empfangen
    .abroad = In dieses Land senden wir keine SMS. Wählen Sie einen anderen Weg
    .too-many = Es wurden zu viele Codes gesendet. Nehmen Sie den letzten, oder versuchen Sie es morgen wieder
    .used-up = Wir können gerade keinen Code senden. Wählen Sie einen anderen Weg, oder versuchen Sie es morgen wieder

check-phone = Sehen Sie auf Ihr Handy
    .why = Wir haben einen Code an { $number } gesendet. Er gilt eine Stunde. Bis Sie ihn hier eingeben, senden wir Ihnen nichts weiter.
    .wrong = Nummer korrigieren, oder nach zehn Minuten für einen neuen Code erneut eingeben
    .link = Code eingeben
    .wrong-code = Dieser Code ist falsch oder zu alt. Geben Sie nach fünf Versuchen Ihre Nummer erneut ein, um einen neuen zu erhalten.

ntfy = Die App ntfy
    .why = Eine kostenlose App für Android und iPhone. Sie braucht kein Konto, und wir erfahren keine Adresse.
    .button = ntfy einrichten

topic = In ntfy abonnieren
    .why = Installieren Sie ntfy aus Ihrem App-Store und abonnieren Sie dieses Thema. Bis dahin sehen Sie dort keine unserer Nachrichten.
    .android = In der Android-App öffnen
    .name = Thema
    .server = Server
    .picture = Ein QR-Code mit dem Link zu Ihrem Thema
    .web = Das Thema im Browser öffnen
    .secret = Behalten Sie es für sich. Wer es kennt, kann diese Nachrichten lesen und beantworten.
    .next = Weiter, und merken Sie sich die nächste Seite: Eine Nachricht in ntfy führt nicht zu Ihren Einstellungen
    .link = Thema anzeigen

confirm = Bestätigen Sie Ihre E-Mail-Adresse
    .why = { $site } sendet dann Nachrichten an { $address }.
    .button = Bestätigen
    .number = Bestätigen Sie Ihre Telefonnummer

confirmed = Ihre E-Mail-Adresse ist bestätigt
    .why = Wir senden Ihnen eine E-Mail, wenn es Neues gibt. Gibt es schon Neues, ist die E-Mail unterwegs.
    .browser = Auch Benachrichtigungen in einem Browser sind eingeschaltet. Wenn Sie diese nicht erlaubt haben, entfernen Sie sie in Ihren Einstellungen.
    .number = Ihre Telefonnummer ist bestätigt

confirmed-waiting = Ihre E-Mail-Adresse ist bestätigt, aber noch nicht freigegeben
    .why = Nach dieser wurde eine andere Adresse angegeben. Bis zur Freigabe von dort wird nichts hierher gesendet.

too-many-mails = Es wurden zu viele Bestätigungs-E-Mails gesendet
    .why = Es wurde nichts geändert. Versuchen Sie es morgen erneut.

push = Benachrichtigungen auf diesem Gerät
    .why = Sie zeigen das Ergebnis auch bei gesperrtem Bildschirm.
    .button = Benachrichtigungen erlauben
    .unsupported = Dieser Browser kann keine Benachrichtigungen von dieser Seite anzeigen.
    .blocked = Benachrichtigungen sind blockiert. Erlauben Sie sie in den Browser-Einstellungen für diese Website und versuchen Sie es noch einmal.
    .failed = Ihr Browser konnte die Benachrichtigungen nicht einrichten. Versuchen Sie es noch einmal oder wählen Sie E-Mail.
    .ios = Auf einem iPhone oder iPad
    .ios-steps = Tippen Sie auf „Teilen“ und dann auf „Zum Home-Bildschirm“. Öffnen Sie diese Seite vom Home-Bildschirm aus und erlauben Sie dort Benachrichtigungen.

contacts = Wo wir Sie benachrichtigen
    .none = Noch nirgends. Fügen Sie unten einen Weg hinzu.
    .browser = Benachrichtigungen in einem Browser, hinzugefügt am { $date }
    .active = Aktiv
    .unconfirmed = Noch nicht bestätigt
    .unsubscribed = Abbestellt
    .dead = Funktioniert nicht
    .remove = Entfernen
    .some-browser = Benachrichtigungen in einem Browser
    .waiting = Wartet auf Freigabe
    .needs-approval = Damit keine Fremden hinzukommen, müssen Sie alles, was Sie hier hinzufügen, von einer bisherigen Adresse oder einem bisherigen Gerät aus freigeben.

removed = Der Eintrag wurde entfernt
    .why = Der Link, über den Sie gekommen sind, gehörte dazu. Für weitere Änderungen nutzen Sie den Link in einer Nachricht an eine Ihrer anderen Adressen, oder melden Sie sich erneut an.

approve = Waren Sie das?
    .why = Geben Sie nur frei, was Sie selbst hinzugefügt haben. Dorthin gehen dann alle Ihre Mitteilungen, und von dort lassen sich Ihre Einstellungen ändern.
    .button = Freigeben
    .refuse = Nein, entfernen
    .none = Nichts wartet auf Ihre Freigabe.
    .done = Es ist freigegeben.

afresh = Neu beginnen?
    .link = Postfach oder Gerät verloren? Neu beginnen
    .why = Wir senden an jede bisherige Adresse und jedes Gerät eine letzte Nachricht und entfernen sie. Danach können Sie neue ohne Freigabe hinzufügen. Worüber wir Sie benachrichtigen, bleibt gleich.
    .old = Wird entfernt
    .new = Tritt an deren Stelle
    .button = Ja, neu beginnen
    .back = Nein, zurück

remove-last = Ihren einzigen Benachrichtigungsweg entfernen?
    .why = Wir könnten Ihnen dann nichts mehr mitteilen. Sie könnten eine Entscheidung oder eine Frist verpassen. Zum Ändern fügen Sie zuerst den neuen hinzu.
    .button = Ja, entfernen
    .back = Nein, behalten

done =
    .added = Wir werden Sie dort benachrichtigen.
    .removed = Der Eintrag wurde entfernt.
    .saved = Ihre Einstellungen wurden gespeichert.
    .stopped = Wir benachrichtigen Sie darüber nicht mehr.
    .tested = Eine Testnachricht ist unterwegs.
    .signed-out = Sie sind abgemeldet. Ihre Beobachtungen dort warten, bis Sie sich wieder anmelden.
    .test-refused = Es wurde keine Testnachricht gesendet. Sie brauchen eine aktive Adresse oder ein aktives Gerät. Pro Stunde sind fünf Tests möglich.
    .waiting = Ihre Freigabe fehlt noch. Folgen Sie dem Link in unserer Nachricht an eine bisherige Adresse oder ein bisheriges Gerät.
    .approved = Es ist freigegeben. Wir haben zur Bestätigung eine Nachricht dorthin geschickt.
    .afresh = Ihre bisherigen Adressen und Geräte wurden entfernt. Eine neue Adresse erhält eine E-Mail zur Bestätigung.
    .resumed = Wir benachrichtigen Sie wieder darüber. Prüfen Sie beim Dienst, ob inzwischen etwas geschehen ist.
    .paused = Es ist pausiert. Wir benachrichtigen Sie erst wieder darüber, wenn Sie es fortsetzen.
    .unpaused = Die Pause ist beendet. Wir teilen Ihnen mit, was inzwischen geschehen ist.
    .unasked = Ihre Freigabe fehlt noch, aber wir können nicht danach fragen, weil Sie unsere E-Mails abbestellt haben. Geben Sie sie über den Einstellungslink in einer früheren E-Mail oder beginnen Sie neu.
    .answered = Ihre Antwort wurde weitergegeben.
    .cancelled = Sie wird nicht gesendet.
    .too-late = Dafür ist es zu spät. Nichts wurde geändert.
    .disconnected = Dieser Assistent ist getrennt. Was er eingerichtet hat, wird weiter beobachtet.

manage = Ihre Einstellungen für Benachrichtigungen

watches = Worüber wir Sie benachrichtigen
    .none = Zurzeit über nichts.
    .failed = Funktioniert nicht
    .stop = Abbestellen
    .stopped = Beendet
    .resume = Wieder aufnehmen
    .ask-again = Zum Wiederaufnehmen fragen Sie dort, wo Sie es eingerichtet haben.
    .paused = Pausiert
    .pause = Pausieren
    .unpause = Fortsetzen

history = Was wir Ihnen mitgeteilt haben
    .planned = Geplant für { $date }
    .cancel = Nicht senden
    .more = Weitere Nachrichten

order = In welcher Reihenfolge
    .off = Sie haben keine Reihenfolge gewählt, also gehen unsere Nachrichten überallhin.
    .on = Wir beginnen mit Nummer 1. Die nächste folgt, wenn Sie die Nachricht nicht rechtzeitig bestätigen oder beantworten, oder sofort, wenn sie nicht gesendet werden kann.
    .change = Reihenfolge wählen
    .wait = Minuten bis zur nächsten
    .button = Diese Reihenfolge verwenden
    .at-once = Überall gleichzeitig benachrichtigen

preferences = Sprache und Zeiten
    .language = Sprache
    .time-zone = Zeitzone
    .no-time-zone = Nicht festgelegt
    .quiet-hours = Ruhezeit
    .quiet-hint = Benachrichtigungen und Erinnerungen kommen erst nach der Ruhezeit. Lassen Sie beide Felder leer, wenn Sie keine Ruhezeit möchten. Schreiben Sie die Zeiten wie 22:00.
    .from = Von
    .until = Bis
    .button = Speichern
    .needs-both = Geben Sie Beginn und Ende Ihrer Ruhezeit ein, zum Beispiel 22:00 und 08:00
    .needs-time-zone = Wählen Sie Ihre Zeitzone, damit wir wissen, wann Ihre Ruhezeit ist
    .same-time = Geben Sie ein anderes Ende als den Beginn an oder lassen Sie beide Felder leer

test = Prüfen, ob es funktioniert
    .button = Testnachricht senden

data = Ihre Daten
    .download = Meine Daten herunterladen
    .erase = Meine Daten löschen
    .by-message = Um Ihre Adressen vollständig zu sehen oder Ihre Daten herunterzuladen, folgen Sie dem Link in einer unserer E-Mails oder Benachrichtigungen.

erase = Ihre Daten löschen?
    .why = Wir löschen Ihre Adressen, Ihre Einstellungen und alle Nachrichten und benachrichtigen Sie nicht mehr. Sie könnten eine Entscheidung oder eine Frist verpassen. Das Löschen lässt sich nicht rückgängig machen.
    .button = Ja, alles löschen
    .back = Nein, Daten behalten

erased = Ihre Daten wurden gelöscht
    .why = Wir benachrichtigen Sie nicht mehr.

reading =
    .why = Mit Ihrer Bestätigung weiß die absendende Stelle, dass die Nachricht Sie erreicht hat.
    .button = Ich habe die Nachricht gelesen
    .seen = Sie haben bestätigt, dass Sie die Nachricht gelesen haben.
    .overtaken = Dies ist nicht mehr der neueste Stand.

answer =
    .yes = Ja
    .no = Nein
    .choices = Sie können antworten:
    .at = Hier antworten:
    .why = Ihre erste Antwort gilt.
    .given = Ihre Antwort: { $answer }
    .closed = Das braucht keine Antwort mehr.

unsubscribe-asking = Diese E-Mails abbestellen?
    .why = { $site } sendet dann keine Nachrichten mehr an diese Adresse, egal zu welchem Thema. Sie könnten eine Entscheidung oder eine Frist verpassen.
    .button = E-Mails abbestellen

unsubscribe-stopped = Die E-Mails sind abbestellt
    .why = { $site } sendet keine Nachrichten mehr an diese Adresse.
    .button = E-Mails wieder erhalten

unsubscribe-resumed = Sie erhalten wieder E-Mails
    .why = { $site } sendet wieder Nachrichten an diese Adresse, auch die neueste, falls Sie sie verpasst haben.

sign-ins = Ihre Konten
    .signed-in = Angemeldet
    .ended = Anmeldung abgelaufen
    .sign-in = Anmelden
    .sign-out = Abmelden

login = Bei { $source } anmelden
    .why = { $site } nutzt Ihr Konto bei { $host }, um für Sie nach Neuem zu sehen, auch in Ihrer Abwesenheit.
    .to = Was dort gefunden wird, geht an:
    .only-you = Fahren Sie nur fort, wenn Sie das sind.
    .button = Weiter zu { $source }
    .no-contact = Fügen Sie zuerst eine E-Mail-Adresse, eine Telefonnummer oder einen Browser hinzu, damit wir einen Code senden können. Öffnen Sie dann diesen Link erneut.
    .send = Code senden
    .send-again = Neuen Code senden
    .code = Code
    .code-hint = Wir haben ihn dorthin geschickt. Geben Sie nur einen Code ein, den Sie selbst erhalten haben.
    .wrong-code = Dieser Code ist falsch oder zu alt. Prüfen Sie ihn, oder fordern Sie einen neuen an.
    .too-many = Wir haben zu viele Codes gesendet. Nehmen Sie den letzten, oder versuchen Sie es in einer Stunde erneut.
    .done = Sie sind bei { $source } angemeldet
    .done-why = Wir nutzen dort ab jetzt dieses Konto. Sie können diese Seite schließen.

login-expired = Dieser Link ist abgelaufen
    .why = Holen Sie sich einen neuen, wo Sie diesen bekommen haben, oder melden Sie sich über Ihre Einstellungen an.

login-unknown = Diese Anmeldung hat nicht hier begonnen
    .why = Sie hat in einem anderen Browser oder vor zu langer Zeit begonnen. Es wurde nichts geändert. Öffnen Sie Ihren Link erneut in diesem Browser.

login-failed = Sie sind nicht angemeldet
    .why = Es wurde nichts geändert. Öffnen Sie Ihren Link erneut, um es noch einmal zu versuchen.

proof =
    .powers = Er könnte sehen und ändern, was { $site } für Sie beobachtet, Ihre Mitteilungen lesen und Ihnen Nachrichten senden lassen. Ihre Adresse sieht er nie. Sie können ihn in Ihren Einstellungen trennen.
    .address-or-number = E-Mail-Adresse oder Handynummer
    .why = Eine, unter der { $site } Sie schon erreicht. Dorthin senden wir einen Code.
    .no-address = Dorthin können wir keinen Code senden. Prüfen Sie Ihre Eingabe.
    .sent = Wenn { $address } Mitteilungen von uns bekommt und heute nicht schon zu viele Codes erhalten hat, ist einer unterwegs.
    .pushed = Wenn dieser Browser Mitteilungen von uns bekommt, kommt ein Code als Benachrichtigung.
    .this-browser = Code stattdessen an diesen Browser senden
    .again = Von vorn beginnen, für einen neuen Code oder eine andere Adresse
    .which = Sie haben sich mehrmals angemeldet. Welche Anmeldung soll er nutzen?
    .since = seit { $date }

connect-code =
    .subject = { $code } ist Ihr Code, um einen Assistenten zu verbinden
    .heading = Ihr Code ist { $code }
    .summary = Er verbindet einen Assistenten mit { $sender }. Geben Sie ihn innerhalb von 15 Minuten auf der Seite ein, die danach gefragt hat. Geben Sie ihn nicht weiter, auch nicht an Ihren Assistenten.
    .push = Er verbindet einen Assistenten. Geben Sie ihn nicht weiter.
    .footer = Wenn Sie ihn nicht angefordert haben, ignorieren Sie diese Nachricht.
