## The permit

paper = Genehmigung { $reference }
    .grant = { $town } genehmigt die Nutzung dieses Ortes zu diesen Zeiten unter den folgenden Auflagen.
    .holder = Erteilt an
    .purpose = Zweck
    .setup = Aufbautage
    .from = { $days }, ab { $time }
    .takedown = Abbautage
    .until = { $days }, bis { $time }
    .issued = Ausgestellt am
    .check = Diese Genehmigung prüfen
    .how-to-check = Scannen Sie den Code oder öffnen Sie diese Adresse, um die Gültigkeit zu prüfen. Die Seite zeigt keine persönlichen Daten.
    .qr-code = QR-Code der Adresse, unter der sich diese Genehmigung prüfen lässt
    .conditions = Auflagen
    .no-conditions = Es gelten keine besonderen Auflagen.
    .stand-in = { $sign } steht für ein Zeichen, das hier nicht gedruckt werden kann. Der vollständige Text liegt der Behörde vor.
    .page = Seite { $page } von { $pages }

no-paper = Es liegt keine Genehmigung vor
    .why = Eine Genehmigung gibt es hier nur, solange der Antrag genehmigt und der Vorgang nicht gelöscht ist.

## The public page that its QR code opens

validity =
    .type = Art der Genehmigung
    .setup-from = Aufbau ab
    .takedown-until = Abbau bis
    .compare = Prüfen Sie, ob Nummer, Ort und Zeiten mit dem Dokument übereinstimmen.
    .checked = Geprüft am { $time }, Ortszeit.
    .today = Heute ist einer ihrer Termine.
    .not-today = Heute ist keiner ihrer Termine.
    .all-dates = Alle Termine
validity-not-yet = Diese Genehmigung gilt noch nicht
    .why = Sie ist erteilt, aber ihr Zeitraum hat noch nicht begonnen.
validity-setting-up = Diese Genehmigung gilt jetzt für den Aufbau
    .why = Die Veranstaltung selbst darf noch nicht beginnen.
validity-valid = Diese Genehmigung ist jetzt gültig
    .why = Der Ort darf bis zum unten genannten Ende genutzt werden.
validity-taking-down = Diese Genehmigung gilt jetzt für den Abbau
    .why = Die Veranstaltung selbst ist vorbei.
validity-between = Diese Genehmigung gilt gerade nicht
    .why = Sie gilt für mehrere Termine, und der nächste steht unten.
validity-over = Diese Genehmigung gilt nicht mehr
    .why = Ihr Zeitraum ist abgelaufen.
validity-revoked = Diese Genehmigung wurde widerrufen
    .why = Sie ist nicht gültig. Die Behörde hat sie aufgehoben.
validity-withdrawn = Diese Genehmigung wurde zurückgegeben
    .why = Sie ist nicht gültig. Der Antrag wurde zurückgezogen.
validity-unknown = Keine gültige Genehmigung hat diesen Code
    .why = Falls Sie die Adresse eingetippt haben, prüfen Sie sie. Andernfalls wurde das Dokument ersetzt oder nicht von { $site } ausgestellt.

## Exports

bad-export-days = Dieser Zeitraum ist ungültig
    .why = Gehen Sie zurück und geben Sie Tage wie 2027-06-12 an. Der erste darf nicht nach dem letzten liegen.

## Receipts

receipt = Quittung für { $reference }
    .open = Zur Quittung
    .how = Drucken Sie diese Seite über das Menü Ihres Browsers, oder speichern Sie sie als PDF.
    .vat = Die Summe enthält { $vat } USt., das sind { $percent } % von { $net }.
    .no-vat = Die Summe enthält keine USt.
    .vat-id = USt-IdNr.: { $id }

no-receipt = Es gibt keine Quittung
    .why = Eine Quittung gibt es, sobald die Rechnung bezahlt ist, und bis sie erstattet oder der Vorgang gelöscht wird.
