pay =
    .changed = Der fällige Betrag hat sich inzwischen geändert. Es wurde nichts abgebucht. Prüfen Sie den Betrag, bevor Sie zahlen.

money =
    .payment-reversed = { $amount } gebucht und wieder storniert
    .refund-held = Eine Erstattung von { $amount } wird vom Amt geprüft
    .refund-settled = { $amount } auf anderem Weg ausgeglichen
    .refund-cancelled = Eine Erstattung von { $amount } wurde verrechnet oder entfällt: nicht überweisen
    .no-longer-owed = Diese Erstattung hat sich geändert oder entfällt. Nichts wurde gespeichert. Prüfen Sie die Liste unten.

export =
    .fees = Gebührenposten (CSV)

reassess =
    .replaced = Sie hatten { $amount } für „{ $line }“ eingetragen. Diese Zeile wurde inzwischen von jemand anderem geändert; das Formular enthält jetzt diese Änderung.

transfer =
    .value-date = Wertstellung, falls nicht heute
    .hint = Passt der Betrag nicht zum fälligen, wird nachgefragt. Bezahlt eine Zeile mehrere Anträge, erfassen Sie bei jedem seinen Anteil.

history =
    .refund_failed = Die Erstattung kam zurück
    .reversed = Buchung storniert
    .settled = Unstimmigkeit geklärt

reverse = Irrtümlich gebucht?
    .hint = Eine Stornobuchung mit Ihrem Namen wird hinzugefügt. Es fließt kein Geld.
    .button = { $amount } stornieren

doubt = Überweisung von { $amount } buchen?
    .not-yet = Noch ist nichts gebucht
    .changed = Dieser Antrag hat sich geändert, während Sie daran gearbeitet haben.
    .shared = Diese Zeile des Kontoauszugs bezahlt schon { $amount } für { $reference }. Fahren Sie nur fort, wenn sie beides deckt.
    .twin = Eine Überweisung in gleicher Höhe ist schon gebucht. Prüfen Sie, ob dies eine weitere ist.
    .ended = Dieser Antrag ist beendet, daher wären { $amount } zu erstatten. Nehmen Sie ihn vorher wieder auf, wird der Betrag mit den Gebühren verrechnet.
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
    .shortfall = Seit einer Stornierung fehlen { $amount }. Buchen Sie die richtige Überweisung, oder schreiben Sie den Betrag ab
    .refund_without_payment = { $amount } wurden aus einer inzwischen stornierten Überweisung erstattet
    .pretend_payment = { $amount } wurden mit Testgeld bezahlt. Stornieren Sie die Zahlung, um echtes Geld zu verlangen
