parcel =
    .shared = Auf { $place }, das sich mit dieser Fläche überschneidet

closure =
    .hint = Während der Sperrung kann niemand die Fläche buchen, auch keine, die sich mit ihr überschneidet. Bestehende Belegungen können Sie danach absagen. Ohne Uhrzeit sind beide Tage ganz gesperrt.
    .clashes = Einige Belegungen fallen in eine Sperrung. Sie gelten, bis Sie sie mit voller Erstattung absagen.

clashes = Konflikte
    .double = Dieselbe Fläche zur selben Zeit
    .why = Diese Flächen überschneiden sich, daher kann je Paar nur eine Belegung bleiben. Der frühere Antrag steht oben.
    .keep = { $reference } behalten und die andere absagen
    .more = Weitere Paare erscheinen, sobald Sie diese geklärt haben.
    .closed = Belegungen in einer Sperrung
    .cancel = Belegungen zum Absagen wählen
    .none = Es gibt keine Konflikte.

cancelling = Belegungen absagen
    .closed = { $place } ist von { $start } bis { $end } gesperrt. Diese Belegungen liegen in dieser Zeit auf der Fläche.
    .stays = { $reference } behält { $place } von { $start } bis { $end }. Diese Belegungen liegen in dieser Zeit auf der Fläche.
    .which = Abzusagende Belegungen
    .refund = Erstattung: { $amount }
    .reason = Begründung für die Antragstellenden
    .hint = Alle erhalten eine Mitteilung mit dieser Begründung, und alles Gezahlte wird erstattet.
    .button = Absagen und erstatten
    .changed = Die Belegungen oder ihre Erstattungen haben sich geändert, daher wurde nichts abgesagt. Prüfen Sie sie und senden Sie das Formular erneut.
    .wrong = Es wurde nichts abgesagt.
    .done = Die Belegungen wurden mit voller Erstattung und dieser Begründung abgesagt:
    .none = Es ist keine Belegung mehr abzusagen.
    .gone = Diese Sperrung oder Belegung besteht nicht mehr, daher muss dafür nichts abgesagt werden.
    .back = Alle Konflikte
