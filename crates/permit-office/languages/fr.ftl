# Model-written translation of en.ftl.

language-name = Français

date-and-time = { $date } à { $time }

skip-to-content = Aller au contenu principal

error = Erreur

problem = Il y a un problème

go-home = Aller à la page d’accueil

bad-link = Page introuvable
    .why = Vérifiez que le lien est complet.

bad-request = Cela n’a pas fonctionné
    .why = Revenez en arrière, rechargez la page et réessayez.

try-later = Le service rencontre un problème, veuillez nous en excuser
    .why = Réessayez dans quelques minutes.

sign-in = Se connecter
    .why-citizen = Connectez-vous pour voir votre demande.
    .why-clerk = Connectez-vous pour traiter les demandes.
    .sample-citizen = Se connecter avec le compte citoyen de démonstration
    .sample-clerk = Se connecter avec le compte agent de démonstration
    .token = Votre code d’accès
    .hint = Le bureau des autorisations vous l’a donné. Il commence par po_
    .failed-citizen = Ce n’est ni le jeton ni le code d’un compte citoyen. Vérifiez qu’il est complet.
    .failed-clerk = Ce n’est ni le jeton ni le code d’un compte d’agent. Vérifiez qu’il est complet.
    .with-account = Se connecter avec votre compte
    .with-token = Se connecter avec un code d’accès
    .as-clerk = Pour les agents : aller au guichet
    .why-connect = Connectez-vous pour relier votre assistant IA.
    .why-apply = Connectez-vous pour pouvoir retrouver votre demande plus tard.
    .token-or-code = Votre jeton ou code de récupération
    .code-hint = Vous avez reçu le code en créant votre compte. Un jeton est remis par le bureau des autorisations.
    .failed-passkey = Cette clé d’accès n’ouvre pas cette page. Choisissez-en une autre ou utilisez votre code de récupération.
    .failed-new-passkey = La clé d’accès n’a pas pu être enregistrée et aucun compte n’a été créé. Réessayez, ou créez-le avec un code seul.
    .too-many = Trop de comptes ont été créés aujourd’hui. Réessayez demain ou faites votre demande au guichet.

sign-out = Se déconnecter

not-signed-in = La connexion n’a pas abouti
    .why = La connexion a été annulée ou a pris trop de temps. Ouvrez à nouveau votre lien.

not-admitted = Ce compte ne peut pas être utilisé ici
    .why = Si vous pensez qu’il s’agit d’une erreur, contactez le bureau des autorisations.

unsent = Votre formulaire n’a pas encore été envoyé
    .why = Votre session a pris fin, rien n’a donc encore été enregistré. Reconnectez-vous pour envoyer ce que vous avez écrit.
    .no-file = Votre fichier n’a pas été enregistré, vous devrez le choisir de nouveau.
    .other-tab = Un nouvel onglet s’ouvre. Après vous y être connecté, revenez à celui-ci.
    .signed-in = Votre session est de nouveau ouverte.
    .file = Choisissez de nouveau votre fichier
    .button = L’envoyer maintenant
    .leave = Revenir sans l’envoyer

not-found = Demande introuvable
    .why = Le lien est peut-être incomplet, ou la demande appartient peut-être à une autre personne.

applications = Vos demandes
    .none = Vous n’avez pas encore de demande.

application = { $permit }, { $place }
    .reference = Demande { $reference }
    .detail = Le bureau a écrit :
    .respond-by = Envoyez les éléments demandés au plus tard le { $date }.
    .appeal-by = Vous pouvez faire un recours jusqu’au { $date }.
    .seen = Nous avons enregistré que vous avez vu cette décision.
    .appeal = Voies de recours
    .held-until = Le lieu vous est réservé jusqu’au { $date }. Si les frais ne sont pas payés d’ici là, la demande expire.
    .decision-by = La décision est attendue au plus tard le { $date }.
    .permit = Télécharger l’autorisation (PDF)
    .appeal-over = Le délai de recours a pris fin le { $date }.

notify = Suivre cette demande
    .why = Une décision peut prendre plusieurs jours. Vous pouvez recevoir un e-mail ou une notification sur cet appareil, pour ne pas avoir à revenir vérifier.
    .privacy = À la page suivante, vous donnez votre adresse au service de notification. Le bureau des autorisations ne la voit pas.
    .button = Continuer
    .back = Voir votre demande

event = Votre événement
    .place = Lieu
    .starts = Début
    .ends = Fin
    .attendees = Personnes attendues
    .setup = Jours de montage
    .takedown = Jours de démontage
    .area = Surface
    .dates = Dates
    .claims = Déclaré

documents = Documents
    .filed = Reçu
    .missing = À fournir
    .none = Non reçu
    .download = Télécharger le { $format }
    .read = Lire le texte
    .replaced = remplacé
    .added = page ajoutée
    .answers = Réponses au service

upload = Envoyer vos documents
    .formats = Le fichier doit être un PDF, un PNG ou un JPEG de { $megabytes } Mo au plus. Envoyez-les un par un.
    .text = Ou saisissez-le ici
    .note = Une note sur le fichier (facultatif)
    .button = Envoyer
    .too-large = Le fichier ne doit pas dépasser { $megabytes } Mo
    .too-long = Le texte est trop long. Raccourcissez-le ou envoyez-le en PDF
    .wrong-format = Le fichier doit être un PDF, un PNG ou un JPEG
    .nothing = Choisissez un fichier
    .refused = Impossible de l’ajouter à votre demande. Contactez le bureau des autorisations
    .rejected = Votre assistant IA n’a pas accepté ce que vous avez fourni pour « { $title } ». Il a dit :
    .insist = L’envoyer quand même au bureau
    .empty = Ce fichier est vide. Choisissez-en un qui a du contenu
    .busy = Trop de fichiers sont envoyés en même temps, celui-ci n’a pas été enregistré. Attendez la fin des autres et renvoyez-le
    .change = Remplacer un document ou ajouter une page
    .add = Y ajouter une page
    .replace = Le remplacer en entier
    .also-needed = Également nécessaire

not-stored = Ceci n’a pas été ajouté à votre demande
    .why = Votre demande a avancé depuis l’ouverture de cette page et n’accepte plus de documents. Son état : { $stage }. Si le service a besoin de votre envoi, contactez-le.

send-on = Dernière étape : la transmettre
    .question = Répondre au service
    .why = Votre demande n’avance que lorsque vous indiquez qu’elle est complète. D’ici là, vous pouvez remplacer un document ou y ajouter une page.
    .answer = Votre réponse
    .note = Un mot pour le service (facultatif)
    .button = C’est complet : transmettre
    .changed = Votre demande a changé pendant que cette page était ouverte et n’a pas été transmise. Vérifiez-la et renvoyez-la
    .incomplete = Envoyez d’abord les documents manquants
    .unanswered = Écrivez votre réponse ou envoyez un document

screening = La vérification préalable est faite par l’assistant IA du demandeur. Elle n’est qu’indicative.
    .passed = Vérification réussie :
    .rejected = Refusé à la vérification :
    .overruled = Refusé à la vérification, et envoyé quand même :
    .unscreened = Non vérifié

fees = Frais
    .total = Total
    .paid = Payé
    .agree = Accepter de payer { $total }
    .due = Reste à payer
    .missing = Il manque { $amount } : le bureau a compté cette somme comme payée, mais ne l’a pas. Veuillez contacter le bureau.
    .changed = Le bureau a modifié les frais. Vérifiez-les ci-dessous et acceptez-les pour continuer.
    .see = Aller aux frais
    .kept = Non remboursable
    .terms = Les frais remboursables sont rendus à { $denied } % en cas de refus, à { $withdrawn } % en cas de retrait avant la décision et à { $late } % en cas de retrait après l’accord.
    .sandbox = Mode test : aucun argent réel n’est débité
    .refundable = Remboursable
    .deposit = Caution
    .deposit-held = Caution détenue
    .deposit-terms = Le total comprend une caution de { $amount }. Elle est rendue après l’événement, déduction faite des dégâts éventuels.
    .not-agreed = Les frais ont changé pendant que la page était ouverte, vous n’avez donc rien accepté. Vérifiez-les de nouveau
    .follow-the-change = Les frais suivent le nouveau projet. Vérifiez-les ci-dessous et acceptez-les pour continuer.

pay = Payer { $due }
    .by-sandbox = Payer { $due } en mode test
    .by-stripe = Payer { $due } en ligne
    .elsewhere = Vous payez sur une page de Stripe, notre prestataire de paiement, puis vous revenez ici.
    .by-transfer = Payer par virement
    .transfer-is-real = Le virement ne fait pas partie du mode test : il s’agit d’argent réel.
    .holder = Titulaire du compte
    .reference = Référence du virement
    .takes-days = Votre demande suivra son cours à la réception de la somme, ce qui peut prendre quelques jours.
    .unknown = Nous attendons la réponse du prestataire de paiement. Réessayez dans quelques minutes : aucun double débit n’est possible.
    .failed = Le paiement n’a pas pu être lancé et rien n’a été débité. Réessayez plus tard ou contactez le bureau des autorisations.
    .received = Nous avons reçu votre paiement
    .changed = Le montant dû a changé entre-temps. Rien n’a été prélevé. Vérifiez le montant avant de payer.

money = Paiements et remboursements
    .payment-succeeded = { $amount } payés
    .payment-declined = { $amount } refusés : rien n’a été débité
    .payment-unresolved = { $amount } en cours, pas encore confirmés
    .refund-unresolved = { $amount } en cours de remboursement
    .refund-succeeded = { $amount } remboursés
    .refund-owed = { $amount } à rembourser par le bureau
    .refund-repaid = { $amount } remboursés par le bureau
    .by-sandbox = mode test, sans argent réel
    .by-stripe = en ligne
    .by-transfer = virement
    .mark-repaid = J’ai remboursé { $amount }
    .payment-reversed = { $amount } enregistré, puis contre-passé
    .refund-held = Un remboursement de { $amount } est en cours de vérification
    .refund-settled = { $amount } réglé par une autre voie
    .refund-cancelled = Un remboursement de { $amount } a été compensé ou annulé : ne l’envoyez pas
    .no-longer-owed = Ce remboursement a changé ou n’est plus dû. Rien n’a été enregistré. Si vous l’avez déjà envoyé, confirmez-le dans la liste ci-dessous.
    .sent-already = Déjà envoyé ?
    .sent-already-hint = Ne continuez que si l’argent a quitté la banque. Il manquera alors à cette demande : il sera de nouveau dû, ou signalé comme manquant.
    .by-cash = en espèces

withdraw = Retirer cette demande
    .final = Cette action est définitive.
    .refund = Sur les { $paid } que vous avez payés, { $refund } vous seront remboursés.
    .keep = Conserver votre demande
    .changed = Votre demande a changé pendant que la page était ouverte et n’a pas été retirée. Vérifiez où elle en est

stage-ChecklistIssued = Documents à fournir
    .next = Envoyez les documents qui manquent, ici ou par votre assistant IA.

stage-MoreInfo = Informations à fournir
    .next = Envoyez-les ici ou par votre assistant IA. Votre demande sera ensuite réexaminée.

stage-FeesAssessed = Frais à accepter
    .next = Vos documents sont complets. Vérifiez les frais ci-dessous et acceptez-les pour continuer.

stage-AwaitingPayment = Frais à payer
    .next = Vous avez accepté les frais. Votre demande sera examinée dès leur paiement.

stage-Confirming = Votre paiement est en cours de confirmation
    .next = Ne payez pas une seconde fois. Cela peut prendre quelques minutes, ou quelques jours pour un prélèvement.

stage-UnderReview = En attente de décision
    .next = Le bureau va examiner votre demande. Vous n’avez rien à faire.
    .past = La date est passée sans décision, aucune autorisation ne peut donc plus être donnée. Vous pouvez retirer la demande ou attendre que le service la clôture.

stage-Approved = Acceptée
    .next = Vous pouvez utiliser le terrain aux horaires ci-dessous. Gardez l’autorisation sur vous le jour de l’événement.
    .past = Votre demande a été approuvée. L’événement est passé et l’autorisation a pris fin.

stage-Denied = Refusée
    .next = Vous ne pouvez pas organiser l’événement. Pour toute question, contactez le service en indiquant votre référence.

stage-Withdrawn = Retirée
    .next = Cette demande est close. Vous pouvez en déposer une nouvelle.

stage-Expired = Expirée
    .next = Le délai pour compléter cette demande est écoulé et le lieu ne vous est plus réservé. Déposez-en une nouvelle, ou demandez au bureau des autorisations de la rouvrir.
    .past = Le délai pour compléter cette demande est écoulé et sa date est arrivée. Pour une autre date, faites-en une nouvelle.

stage-Revoked = Autorisation révoquée
    .next = L’autorisation n’est plus valable et vous ne pouvez pas organiser l’événement. Pour toute question, contactez le bureau des autorisations et indiquez votre référence.

cancelled = Annulée par la ville
    .next = La ville ne peut pas vous accorder ce lieu à cette date, vous ne pouvez donc pas y organiser l’événement. Tout ce que vous avez payé vous est remboursé. Vous pouvez demander un autre lieu ou une autre date.

closed = La ville a fermé ce lieu du { $from } au { $until }.
    .tag = Le lieu est fermé
    .citizen = Ne payez rien pour l’instant. Attendez des nouvelles du service ou retirez la demande. Si votre réservation prend fin, tout ce que vous avez payé vous est remboursé.
    .clerk = Cette réservation tombe dans cette période. Aucun paiement n’est demandé et, si elle prend fin, tout ce qui a été payé est remboursé.
    .despite = L’approuver bien que le lieu soit fermé
    .past = Si vous n’avez pas pu utiliser le lieu, demandez votre remboursement au service des autorisations.
    .dates = La ville a fermé ce lieu à ces dates :
    .dates-citizen = Vos autres dates sont maintenues. Si le service annule celles-ci, leurs frais vous sont remboursés.
    .dates-clerk = Annulez-les sous « Conflits » : seules ces dates sont remboursées.

desk = Dossiers
    .none = Il n’y a pas encore de demande.
    .navigation = Guichet
    .no-match = Aucune demande ne correspond.
    .search = Rechercher
    .search-by = Référence, nom ou lieu
    .permit-type = Type d’autorisation
    .any = Tous
    .only-overdue = En retard seulement
    .overdue = En retard
    .due = Échéance : { $date }
    .owed = Remboursements à effectuer
    .first-page = Première page
    .next-page = Page suivante

workload =
    .to_decide = À décider
    .overdue = Décisions en retard
    .unseen = Décisions pas encore vues

turn =
    .clerk = En attente de décision
    .citizen = En attente du demandeur
    .nobody = Closes, les plus récentes d’abord

unseen = Décisions non vues
    .why = Une décision reste ici jusqu’à ce que le demandeur l’ait vue ou que vous ayez posté le courrier.
    .notice = Message
    .none = Toutes les décisions ont été vues ou envoyées par courrier.

letter = Courrier pour { $reference }
    .open = Imprimer un courrier
    .how = Imprimez cette page depuis le menu du navigateur. Seul le courrier est imprimé, prêt pour une enveloppe à fenêtre.
    .no-address = La demande n’indique pas d’adresse postale : écrivez-la sur les lignes.
    .posted = J’ai posté ce courrier
    .enclose = Autorisation à joindre (PDF)
    .back = Retour à la demande
    .greeting = Madame, Monsieur,
    .Approved = Votre demande a été acceptée. Gardez l’autorisation sur vous le jour de l’événement.
    .Denied = Votre demande a été refusée. Vous ne pouvez pas organiser l’événement.
    .Revoked = Votre autorisation a été révoquée. Vous ne pouvez plus organiser l’événement.
    .MoreInfo = Nous avons besoin d’informations complémentaires avant de pouvoir décider.
    .FeesAssessed = Les frais de votre demande ont changé. Elle suivra son cours quand vous les aurez acceptés et payés.
    .conditions = Conditions
    .reasons = Motifs
    .online = Vous pouvez consulter votre demande à l’adresse :
    .closing = Veuillez agréer nos salutations distinguées.
    .too-long = L’adresse est trop longue pour la fenêtre de l’enveloppe. Écrivez-la sur l’enveloppe.
    .Reopened = Le service a rouvert votre demande.
    .Reopened-ChecklistIssued = Elle avancera dès que vous aurez envoyé vos documents.
    .Reopened-FeesAssessed = Elle avancera dès que vous aurez accepté et payé les frais ci-dessous.
    .Reopened-UnderReview = Elle fera l’objet d’une nouvelle décision. Vous n’avez rien à faire.
    .refund = Au total, { $refund } vous sont remboursés sur les { $paid } que vous avez payés.

parcels = Lieux
    .why = Cherchez un lieu pour voir son calendrier ou le fermer pour une période.
    .name = Nom, adresse ou quartier
    .none = Aucun lieu ne correspond.
    .more = Il peut y en avoir d’autres. Précisez le nom.

parcel = Calendrier
    .open = Calendrier : { $place }
    .outline = Contour de { $place }, le nord en haut
    .no-outline = Le registre ne contient pas le contour de ce lieu.
    .held = Réservé
    .closed = Fermé
    .earlier = Mois précédents
    .later = Mois suivants
    .bookings = Réservations et fermetures
    .free = Aucune réservation ni fermeture n’est prévue.
    .shared = Sur { $place }, qui partage du terrain avec ce lieu
    .usable = { $area } utilisables

closure = Fermer pour une période
    .hint = Personne ne peut réserver le lieu pendant la fermeture, ni un lieu qui partage son terrain. Vous pourrez ensuite annuler les réservations existantes. Sans heure, les deux jours sont fermés en entier.
    .from = Du
    .until = Au
    .time = Heure (facultatif)
    .reason = Motif
    .button = Fermer le lieu
    .wrong = Le lieu n’a pas été fermé. Vérifiez les dates et le motif
    .lift = Lever la fermeture
    .clash = Pendant une fermeture
    .clashes = Des réservations tombent pendant une fermeture. Elles restent valables tant que vous ne les annulez pas, avec remboursement intégral.

export = Export
    .why = Téléchargez un tableau pour votre tableur. Laissez les dates vides pour tout obtenir.
    .decimal = Montants comme
    .cases = Demandes (CSV)
    .payments = Paiements (CSV)
    .fees = Lignes de frais (CSV)

desk-case =
    .status = État
    .citizen = Déposée par
    .decision = Décision
    .APPROVED = Accepter
    .DENIED = Refuser
    .MORE_INFO = Demander plus d’informations
    .needs = Documents à envoyer
    .detail = Motifs ou conditions
    .detail-hint = La personne qui a déposé la demande lira ce texte.
    .button = Envoyer la décision
    .needs-reason = Indiquez vos motifs
    .event = L’événement
    .respond-by = Dernier jour pour répondre
    .respond-by-hint = Laissez vide pour accorder le délai habituel.
    .appeal-by = Un recours est possible jusqu’au { $date }.
    .wrong = La décision n’a pas été enregistrée. Vérifiez votre saisie
    .refused = Ce n’est pas possible pour le moment. Rien n’a été enregistré.
    .stale = Cette demande a changé pendant que vous y travailliez. Votre saisie n’a pas été enregistrée.
    .meanwhile = Ce qui s’est passé entre-temps
    .you-wrote = Ce que vous aviez écrit
    .deny-now = La refuser maintenant
    .not-decided = Cette décision ne peut pas être prise maintenant. La vôtre n’a pas été enregistrée.
    .decide-now = Décider de la modification maintenant
    .on-the-change = Décision sur la modification

statement =
    .holder = Titulaire
    .purpose = Objet
    .postal_address = Adresse postale

revoke = Révoquer l’autorisation
    .hint = L’autorisation cesse aussitôt d’être valable et le lieu est libéré. Un recours est possible.

cancel = Annuler au nom de la ville
    .hint = Lorsque la ville ne peut pas accorder le lieu. La réservation prend fin et tout est remboursé, même les frais non remboursables.

reopen = Rouvrir la demande
    .hint = Le lieu est de nouveau réservé, sauf s’il a été pris entre-temps.

deposit = Rendre la caution
    .hint = Laissez les deux champs vides pour tout rendre. Si vous en retenez une partie, dites pourquoi.
    .kept = Montant retenu
    .wrong = Ne retenez pas plus que la caution, et indiquez le motif de toute retenue

reassess = Réviser les frais
    .hint = Seule la différence est facturée ou remboursée, et le demandeur doit accepter tout supplément. Videz une ligne pour la supprimer.
    .line = Ligne { $number }
    .description = Libellé
    .reason = Le motif, que le demandeur lira
    .wrong = Modifiez au moins une ligne, donnez à chacune un libellé et un montant comme 12,50, et indiquez le motif
    .too-late = Les frais de cette demande ne peuvent pas être modifiés maintenant. Rien n’a été enregistré.
    .kind = Nature
    .replaced = Vous aviez saisi { $amount } pour « { $line } ». Un collègue a modifié cette ligne, et le formulaire reprend sa modification.

transfer = Enregistrer un virement
    .hint = Si le montant diffère de ce qui est dû, une confirmation est demandée. Si une ligne règle plusieurs demandes, enregistrez la part de chacune.
    .amount = Montant
    .statement = Date et numéro sur le relevé bancaire
    .wrong = Indiquez un montant comme 12,50 et sa ligne sur le relevé
    .refused = Rien n’a été enregistré. Soit cette ligne du relevé l’est déjà, soit les frais n’ont pas encore été acceptés
    .value-date = Date de valeur, si ce n’est pas aujourd’hui

told =
    .seen = Vu par la personne concernée
    .sent = Envoyé, pas encore vu
    .unreachable = Personne injoignable : envoyez un courrier postal
    .nobody = Aucun message envoyé
    .posted = Courrier posté

actor =
    .clerk = par { $name }
    .citizen = par le demandeur
    .office = automatiquement
    .provider = signalé par { $name }
    .watcher = signalé par { $name }

history = Historique
    .opened = Demande commencée
    .documents_filed = Documents reçus
    .paid = Paiement reçu
    .decided-APPROVED = Acceptée
    .decided-DENIED = Refusée
    .decided-MORE_INFO = Informations complémentaires demandées
    .receipt-sent = Message envoyé
    .receipt-seen = Message vu
    .receipt-unreachable = La personne concernée n’a pas pu être jointe
    .fees_agreed-elicitation = Frais acceptés par l’intermédiaire de l’assistant IA
    .fees_agreed-recovered = Frais acceptés, comme le prouve le paiement
    .fees_agreed-page = Frais acceptés sur ce site
    .reassessed = Frais révisés
    .repaid = Remboursement effectué
    .withdrawn = Demande retirée
    .revoked = Autorisation révoquée
    .cancelled = Annulée par la ville
    .reopened = Demande rouverte
    .lapsed = Délai écoulé
    .deposit_returned = Caution soldée
    .kept = retenue de { $amount }
    .erased = Documents et données personnelles effacés
    .letter_posted = Courrier posté
    .sent_on = Transmise comme complète
    .answered = Réponse reçue
    .refund_failed = Le remboursement est revenu
    .reversed = Écriture contre-passée
    .settled = Écart réglé
    .place_closed = La ville a fermé le lieu
    .closure_lifted = Le lieu est de nouveau ouvert
    .offset = Remboursement compensé avec les frais
    .claimed = Reprise avec le code du récépissé
    .fees_agreed-counter = Frais acceptés au guichet
    .on-behalf = { $by }, pour le compte de l’usager
    .on-your-behalf = par un agent, pour votre compte
    .plan_changed = Projet modifié
    .new_plan_asked = Modification demandée
    .new_plan_withdrawn = Modification retirée
    .dates_cancelled = Dates annulées par la ville
    .claim_struck = Déclaration rayée

clashes = Conflits
    .double = Le même terrain au même moment
    .why = Ces lieux partagent du terrain, donc une seule réservation de chaque paire peut être maintenue. La demande la plus ancienne vient en premier.
    .keep = Garder { $reference } et annuler l’autre
    .more = D’autres paires apparaîtront quand vous aurez réglé celles-ci.
    .closed = Réservations pendant une fermeture
    .cancel = Choisir les réservations à annuler
    .none = Aucune réservation n’est en conflit.
    .with = { $reference } occupe le même terrain au même moment : { $place }.
    .despite = L’approuver bien que le terrain soit occupé

cancelling = Annuler des réservations
    .closed = { $place } est fermé du { $start } au { $end }. Ces réservations occupent son terrain pendant cette période.
    .stays = { $reference } garde { $place } du { $start } au { $end }. Ces réservations occupent son terrain pendant cette période.
    .which = Réservations à annuler
    .refund = Remboursement : { $amount }
    .reason = Motif pour les demandeurs
    .hint = Chaque demandeur reçoit un avis avec ce motif, et le remboursement indiqué.
    .button = Annuler et rembourser
    .changed = Les réservations ou leurs remboursements ont changé, donc rien n’a été annulé. Vérifiez-les et renvoyez le formulaire.
    .wrong = Rien n’a été annulé.
    .done = Les réservations ont été annulées et remboursées, avec ce motif :
    .none = Il ne reste aucune réservation à annuler.
    .gone = Cette fermeture ou cette réservation n’existe plus, il n’y a donc rien à annuler.
    .back = Tous les conflits
    .only = Seulement ces dates : { $dates }
    .only-change = Seulement la modification demandée

reverse = Enregistré par erreur ?
    .hint = Une contre-passation est ajoutée à votre nom. Aucun argent ne circule.
    .button = Contre-passer { $amount }

doubt = Enregistrer un virement de { $amount } ?
    .not-yet = Rien n’est encore enregistré
    .changed = Cette demande a changé pendant que vous y travailliez.
    .shared = Cette ligne du relevé règle déjà { $amount } pour { $reference }. Ne continuez que si elle couvre les deux.
    .twin = Un virement du même montant est déjà enregistré. Vérifiez qu’il s’agit d’un autre.
    .ended = Cette demande est close : { $amount } seraient à rembourser. Si vous la rouvrez avant, cette somme règle les frais.
    .closed = Le lieu est fermé et les frais ne sont pas acceptés, donc { $amount } seraient à rembourser.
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
    .shortfall = Il manque { $amount } depuis une contre-passation ou un remboursement. Enregistrez le bon virement, ou passez la somme en perte
    .refund_without_payment = { $amount } ont été remboursés sans qu’un paiement les couvre. Ils seront déduits du prochain virement
    .pretend_payment = { $amount } ont été payés en argent fictif. Contre-passez ce paiement pour demander un vrai règlement

## Changes of plan, claims and retired places

change = Modifier le projet
    .why = La référence et les documents restent, et seule la différence est facturée ou remboursée. Vous verrez le prix avant tout changement.
    .when = Quand
    .where = Où, et de quelle taille
    .occasion = Date à déplacer
    .occasion-hint = Ne remplissez ci-dessous que ce qui change.
    .all = Toutes les dates à venir : nouveaux horaires
    .new-day = Nouveau jour
    .last-day = Dernier jour, s’il diffère
    .leave-out = Renoncer à certaines dates
    .area = Surface en m²
    .place = Un autre lieu
    .place-hint = Saisissez son nom ou son adresse. Laissez vide pour garder : { $place }.
    .choose = Choisissez le lieu
    .check = Vérifiez la modification
    .more = Il restera { $amount } à payer.
    .refund = { $amount } seront remboursés.
    .same = Il n’y a rien de plus à payer.
    .needs-a-clerk = Un agent doit approuver la modification. D’ici là, votre autorisation reste telle quelle.
    .ask = Demander cette modification
    .make = Faire cette modification

amendment =
    .open = Une modification est demandée
    .tag = Modification
    .made = Le projet est modifié
    .denied = Cette modification a été refusée
    .lapsed = Cette modification a expiré et n’a pas été faite
    .withdrawn = Cette modification a été retirée
    .dates_cancelled = La ville a annulé certaines dates
    .stands = L’autorisation reste telle quelle jusqu’à ce que la modification soit approuvée et payée.
    .approved = Un agent a approuvé la modification. L’autorisation reste telle quelle jusqu’à ce que celle-ci soit complète et payée.
    .lapses = La modification expire au plus tard le { $date }.
    .held-until = Si elle n’est pas complète et payée avant le { $date }, la modification expire. L’autorisation demeure.
    .AwaitingPayment = Vous avez accepté les frais. La modification suit son cours dès qu’ils sont payés.
    .UnderReview = Un agent examinera la modification. Vous n’avez rien à faire.
    .take-back = Retirer la modification
    .see-the-permit = L’autorisation indique le lieu et les horaires en vigueur.

strike = Rayer une déclaration
    .hint = Les frais sont calculés sans elle, et la personne doit les accepter avant de payer davantage.

retire = Retirer ce lieu
    .hint = On ne peut plus le trouver ni le réserver. Ses réservations sont maintenues.
    .done = Ce lieu est retiré et n’accepte plus de réservation.
    .undo = Proposer de nouveau ce lieu
    .tag = Retiré
