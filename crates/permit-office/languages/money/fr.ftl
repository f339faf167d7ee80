pay =
    .changed = Le montant dû a changé entre-temps. Rien n’a été prélevé. Vérifiez le montant avant de payer.

money =
    .payment-reversed = { $amount } enregistré, puis contre-passé
    .refund-held = Un remboursement de { $amount } est en cours de vérification
    .refund-settled = { $amount } réglé par une autre voie
    .refund-cancelled = Un remboursement de { $amount } a été compensé ou annulé : ne l’envoyez pas
    .no-longer-owed = Ce remboursement a changé ou n’est plus dû. Rien n’a été enregistré. Vérifiez la liste ci-dessous.

export =
    .fees = Lignes de frais (CSV)

reassess =
    .replaced = Vous aviez saisi { $amount } pour « { $line } ». Un collègue a modifié cette ligne, et le formulaire reprend sa modification.

transfer =
    .value-date = Date de valeur, si ce n’est pas aujourd’hui
    .hint = Si le montant diffère de ce qui est dû, une confirmation est demandée. Si une ligne règle plusieurs demandes, enregistrez la part de chacune.

history =
    .refund_failed = Le remboursement est revenu
    .reversed = Écriture contre-passée
    .settled = Écart réglé

reverse = Enregistré par erreur ?
    .hint = Une contre-passation est ajoutée à votre nom. Aucun argent ne circule.
    .button = Contre-passer { $amount }

doubt = Enregistrer un virement de { $amount } ?
    .not-yet = Rien n’est encore enregistré
    .changed = Cette demande a changé pendant que vous y travailliez.
    .shared = Cette ligne du relevé règle déjà { $amount } pour { $reference }. Ne continuez que si elle couvre les deux.
    .twin = Un virement du même montant est déjà enregistré. Vérifiez qu’il s’agit d’un autre.
    .ended = Cette demande est close : { $amount } seraient à rembourser. Si vous la rouvrez avant, cette somme règle les frais.
    .surplus = C’est { $amount } de plus que ce qui est dû, qui seraient à rembourser.
    .short = { $amount } resteraient dus.
    .yes = Oui, enregistrer { $amount }
    .no = Non, revenir à la demande

discrepancies = Écarts dans les comptes
    .why = Aucun n’est un ordre de paiement. Vérifiez ce qui s’est passé, puis réglez l’écart en donnant votre motif.
    .none = Tout concorde.
    .open = Voir et régler les écarts
    .cause = Cause : { $cause } ({ $id })
    .refund = Montant que le service doit encore envoyer ({ $currency }), ou 0
    .settle = Marquer comme réglé
    .write-off = Passer en perte
    .not-saved = Rien n’a été enregistré. Vérifiez le montant et le motif.

discrepancy =
    .unknown_application = { $amount } ont été payés pour une demande qui a été perdue
    .unexplained_refund = { $amount } ont été remboursés pour une étape qui a été perdue
    .dispute = La banque du payeur conteste { $amount }. Répondez dans le tableau de bord de Stripe
    .outside_refund = { $amount } ont été remboursés depuis le tableau de bord de Stripe
    .refund_held = Un remboursement de { $amount } n’a pas été envoyé. L’usager a peut-être déjà l’argent
    .refund_stuck = Stripe n’a pas accepté un remboursement de { $amount }. Il sera retenté : ne l’envoyez pas vous-même. Prévenez l’exploitant du service
    .shortfall = Il manque { $amount } depuis une contre-passation. Enregistrez le bon virement, ou passez la somme en perte
    .refund_without_payment = { $amount } ont été remboursés sur un virement contre-passé depuis
    .pretend_payment = { $amount } ont été payés en argent fictif. Contre-passez ce paiement pour demander un vrai règlement
