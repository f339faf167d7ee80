parcel =
    .shared = Sur { $place }, qui partage du terrain avec ce lieu

closure =
    .hint = Personne ne peut réserver le lieu pendant la fermeture, ni un lieu qui partage son terrain. Vous pourrez ensuite annuler les réservations existantes. Sans heure, les deux jours sont fermés en entier.
    .clashes = Des réservations tombent pendant une fermeture. Elles restent valables tant que vous ne les annulez pas, avec remboursement intégral.

clashes = Conflits
    .double = Le même terrain au même moment
    .why = Ces lieux partagent du terrain, donc une seule réservation de chaque paire peut être maintenue. La demande la plus ancienne vient en premier.
    .keep = Garder { $reference } et annuler l’autre
    .more = D’autres paires apparaîtront quand vous aurez réglé celles-ci.
    .closed = Réservations pendant une fermeture
    .cancel = Choisir les réservations à annuler
    .none = Aucune réservation n’est en conflit.

cancelling = Annuler des réservations
    .closed = { $place } est fermé du { $start } au { $end }. Ces réservations occupent son terrain pendant cette période.
    .stays = { $reference } garde { $place } du { $start } au { $end }. Ces réservations occupent son terrain pendant cette période.
    .which = Réservations à annuler
    .refund = Remboursement : { $amount }
    .reason = Motif pour les demandeurs
    .hint = Chaque demandeur reçoit un avis avec ce motif, et tout ce qu’il a payé lui est remboursé.
    .button = Annuler et rembourser
    .changed = Les réservations ou leurs remboursements ont changé, donc rien n’a été annulé. Vérifiez-les et renvoyez le formulaire.
    .wrong = Rien n’a été annulé.
    .done = Les réservations ont été annulées, avec remboursement intégral et ce motif :
    .none = Il ne reste aucune réservation à annuler.
    .gone = Cette fermeture ou cette réservation n’existe plus, il n’y a donc rien à annuler.
    .back = Tous les conflits
