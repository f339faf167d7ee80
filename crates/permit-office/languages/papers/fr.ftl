## The permit

paper = Autorisation { $reference }
    .grant = { $town } autorise l’occupation de ce lieu à ces horaires, aux conditions ci-dessous.
    .holder = Titulaire
    .purpose = Objet
    .setup = Jours de montage
    .from = { $days }, à partir du { $time }
    .takedown = Jours de démontage
    .until = { $days }, jusqu’au { $time }
    .issued = Date de délivrance
    .check = Vérifier cette autorisation
    .how-to-check = Scannez le code ou ouvrez cette adresse pour savoir si l’autorisation est valable. La page n’affiche aucune donnée personnelle.
    .qr-code = Code QR de l’adresse à laquelle cette autorisation peut être vérifiée
    .conditions = Conditions
    .no-conditions = Aucune condition particulière ne s’applique.
    .stand-in = { $sign } remplace un caractère qui ne peut pas être imprimé ici. Le service des autorisations détient le texte complet.
    .page = Page { $page } sur { $pages }

no-paper = Il n’y a pas d’autorisation à afficher
    .why = L’autorisation n’est disponible que tant que la demande est acceptée et que le dossier n’est pas effacé.

## The public page that its QR code opens

validity =
    .type = Type d’autorisation
    .setup-from = Montage à partir du
    .takedown-until = Démontage jusqu’au
    .compare = Vérifiez que la référence, le lieu et les horaires correspondent au document.
    .checked = Vérifié le { $time }, heure locale.
    .today = Aujourd’hui est l’un de ses jours.
    .not-today = Aujourd’hui n’est pas l’un de ses jours.
    .all-dates = Toutes ses dates
validity-not-yet = Cette autorisation n’est pas encore valable
    .why = Elle est accordée, mais sa période n’a pas commencé.
validity-setting-up = Cette autorisation est actuellement valable pour le montage
    .why = L’événement lui-même ne peut pas encore commencer.
validity-valid = Cette autorisation est actuellement valable
    .why = Le lieu peut être occupé jusqu’à la fin indiquée ci-dessous.
validity-taking-down = Cette autorisation est actuellement valable pour le démontage
    .why = L’événement lui-même est terminé.
validity-between = Cette autorisation n’est pas valable en ce moment
    .why = Elle vaut pour plusieurs dates, et la prochaine figure ci-dessous.
validity-over = Cette autorisation n’est plus valable
    .why = Sa période est terminée.
validity-revoked = Cette autorisation a été révoquée
    .why = Elle n’est pas valable. Le service des autorisations y a mis fin.
validity-withdrawn = Cette autorisation a été abandonnée
    .why = Elle n’est pas valable. Son titulaire y a renoncé.
validity-unknown = Aucune autorisation valable ne porte ce code
    .why = Si vous avez saisi l’adresse, vérifiez-la. Sinon, le document a été remplacé ou n’a pas été délivré par { $site }.

## Exports

bad-export-days = Ces dates ne peuvent pas être utilisées
    .why = Revenez en arrière et indiquez des dates comme 2027-06-12. La première ne doit pas être après la dernière.

## Receipts

receipt = Reçu pour { $reference }
    .open = Obtenir le reçu
    .how = Imprimez cette page ou enregistrez-la en PDF depuis le menu du navigateur.
    .vat = Le total comprend { $vat } de TVA, soit { $percent } % de { $net }.
    .no-vat = Le total ne comprend pas de TVA.
    .vat-id = Numéro de TVA : { $id }

no-receipt = Il n’y a pas de reçu
    .why = Le reçu est disponible dès que la facture est payée, et jusqu’à son remboursement ou l’effacement du dossier.
