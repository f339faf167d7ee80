# Model-written translation of en.ftl.

language-name = Français

date-and-time = { $date } à { $time }

notice =
    .subject = Du nouveau : { $event }
    .heading = Du nouveau : { $event }
    .summary = Il y a du nouveau sur un sujet que vous avez demandé à suivre.
    .next-heading = Que faire maintenant
    .link = Voir les détails
    .push = Il y a du nouveau sur un sujet que vous avez demandé à suivre.
    .reminder = Rappel : { $text }
    .labelled = { $label } : { $text }
    .seen = Continuer pour confirmer votre lecture
    .footer = { $sender } vous envoie ce message, car vous avez demandé à suivre ce sujet.
    .manage = Modifier vos notifications
    .unsubscribe = Ne plus recevoir ces e-mails
    .watch = { $event } ({ $source-name })
    .unnamed-watch = { $source-name }
    .answer = Répondre

new-value =
    .subject = { $watched-field } est maintenant { $watched-value } ({ $source-name })
    .heading = { $watched-field } est maintenant { $watched-value } ({ $source-name }){ $watched-before }

change =
    .subject = { $watched-difference } ({ $source-name })
    .heading = { $watched-difference } ({ $source-name })
    .summary = Vous nous avez demandé de suivre { $watched-call } sur { $source-name }.
    .push = { $watched-changes }

labelled =
    .subject = { $watched-difference }
    .heading = { $watched-difference }

several =
    .subject = { $update-count } nouvelles : { $event } ({ $source-name })
    .heading = { $update-count } nouvelles : { $event } ({ $source-name })
    .summary = Ces nouvelles sont envoyées ensemble, en commençant par la plus ancienne.

digest =
    .subject = Récapitulatif : { $watched-difference }
    .heading = Récapitulatif : { $watched-difference }
    .summary = Voici le récapitulatif que vous avez demandé.
    .push = { $watched-changes }

changed =
    .added = ajout de { $what }
    .removed = retrait de { $what }
    .some-removed = éléments retirés : { $what }
    .now = maintenant { $new }
    .is-now = { $name } est maintenant { $new }
    .was = , auparavant { $old }
    .gone = { $name } a disparu
    .differs = { $name } a changé
    .says = indique maintenant : { $what }
    .lacks = n’indique pas { $what }
    .answers = { $what } est maintenant disponible
    .fails = renvoie maintenant une erreur : { $what }
    .unchanged = aucun changement depuis { $what }
    .more = { $text } ; et { $count } de plus
    .left-out = Omis faute de place : { $count } de plus.
    .nothing = (rien)
    .braked = Ce sujet a eu beaucoup de nouvelles. Les messages arrivent donc moins souvent, au moins une fois par heure. Chacun contient tout ce qui s’est passé depuis le précédent.
    .restless = Ce qui change sans cesse : { $what }. Si cela ne vous importe pas, demandez à l’ignorer.
    .by-assistant = Les mots entre “ ” ont été écrits par votre assistant, et non par nous.

task =
    .summary = Vous avez demandé à suivre cette tâche.
    .push = Vous avez demandé à suivre cette tâche.
    .watch = Une tâche sur { $source-name }

task-completed =
    .subject = Votre tâche est terminée ({ $source-name })
    .heading = Votre tâche est terminée ({ $source-name })

task-failed =
    .subject = Votre tâche a échoué ({ $source-name })
    .heading = Votre tâche a échoué ({ $source-name })

task-cancelled =
    .subject = Votre tâche a été annulée ({ $source-name })
    .heading = Votre tâche a été annulée ({ $source-name })

task-needs-input =
    .subject = Votre tâche attend votre réponse ({ $source-name })
    .heading = Votre tâche attend votre réponse ({ $source-name })
    .next = Ouvrez votre assistant pour y répondre. La tâche est suspendue d’ici là.

watch-refused =
    .subject = Nous ne pouvons pas suivre ce sujet pour vous : { $watch }
    .heading = Nous ne pouvons pas suivre ce sujet pour vous : { $watch }
    .summary = Le service ne le propose plus ou nous en refuse l’accès. Tant que cela dure, vous ne recevrez aucune nouvelle de notre part à ce sujet.
    .next = Renseignez-vous directement auprès du service. Nous réessayons pendant 90 jours et reprendrons nos notifications s’il fonctionne à nouveau.
    .push = Renseignez-vous directement auprès du service.

watch-unreachable =
    .subject = Nous ne pouvons pas suivre ce sujet pour vous : { $watch }
    .heading = Nous ne pouvons pas suivre ce sujet pour vous : { $watch }
    .summary = Le service ne nous répond pas. Tant que cela dure, vous ne recevrez aucune nouvelle de notre part à ce sujet.
    .next = Renseignez-vous directement auprès du service. Nous réessayons pendant 90 jours et reprendrons nos notifications s’il fonctionne à nouveau.
    .push = Renseignez-vous directement auprès du service.

watch-signed-out =
    .subject = Connectez-vous à { $sign_in_to } pour que vos suivis continuent
    .heading = Connectez-vous à { $sign_in_to }
    .summary = Nous ne pouvons pas consulter { $sign_in_to } pour vous sans votre connexion. D’ici là, vous n’en aurez aucune nouvelle. Vos suivis reprendront ensuite là où ils en étaient.
    .link = Se connecter
    .push = D’ici là, vous n’en aurez aucune nouvelle.

code-message =
    .subject = { $code } est votre code de connexion à { $sign_in_to }
    .heading = Votre code est { $code }
    .summary = Saisissez-le dans les 15 minutes sur la page qui l’a demandé. Ne le donnez à personne, pas même à votre assistant.
    .push = Saisissez-le sur la page qui l’a demandé. Ne le donnez à personne.
    .footer = Si vous ne l’avez pas demandé, ignorez ce message.

watch-gap =
    .subject = Vous avez peut-être manqué une nouvelle : { $watch }
    .heading = Vous avez peut-être manqué une nouvelle : { $watch }
    .summary = Certaines mises à jour du service ne nous sont peut-être pas parvenues, et il ne peut pas les renvoyer. Nous continuons le suivi.
    .next = Vérifiez auprès du service s’il y a du nouveau.
    .push = Vérifiez auprès du service s’il y a du nouveau.

direct =
    .subject = { $title }
    .heading = { $title }
    .summary = { $body }
    .push = { $body }

bare =
    .summary = Un message de { $sender }.
    .push = Un message de { $sender }.

assistant = Votre assistant
    .summary = Votre assistant vous a envoyé ceci.
    .push = Votre assistant vous a envoyé ceci.
    .link = Ouvrir le lien donné par votre assistant
    .footer = { $sender } transmet ceci pour votre assistant, sans l’avoir vérifié.

question =
    .summary = Votre réponse est attendue.
    .push = Votre réponse est attendue.

task-question =
    .summary = { $question }
    .push = { $question }
    .next = Choisissez une réponse, et nous la transmettons. La tâche attend jusque-là.

number-code =
    .heading = Votre code est { $code }
    .push = Il confirme ce numéro pour les avis. Si vous ne l’avez pas demandé, ignorez-le.

confirmation =
    .subject = Confirmez votre adresse e-mail
    .heading = Confirmez votre adresse e-mail
    .summary = Quelqu’un a demandé à recevoir à cette adresse les messages envoyés par { $sender }. Nous n’enverrons rien d’autre tant que vous ne l’aurez pas confirmée.
    .link = Confirmer votre adresse
    .footer = Si ce n’était pas vous, vous n’avez rien à faire.

test-message =
    .subject = Message de test envoyé par { $sender }
    .heading = Ceci est un test
    .summary = Vous recevrez les messages ici.
    .push = Vous recevrez les messages ici.
    .footer = Vous avez demandé ce message sur la page de vos paramètres.

approval =
    .subject = Approuvez un nouveau moyen de vous prévenir
    .heading = Approuvez un nouveau moyen de vous prévenir
    .summary = Quelqu’un demande que vos avis de { $sender } soient aussi envoyés ici : { $contact }. Rien n’y sera envoyé sans votre accord.
    .link = Approuver ou refuser
    .push = Est-ce bien vous ? Ouvrez pour approuver ou refuser : { $contact }
    .footer = Si ce n’était pas vous, refusez.

addition =
    .subject = Un nouveau moyen de vous prévenir a été ajouté
    .heading = Un nouveau moyen de vous prévenir a été ajouté
    .summary = Ceci a été ajouté aux moyens par lesquels { $sender } vous prévient : { $contact }.
    .link = Vérifier vos paramètres
    .push = Si ce n’était pas vous, ouvrez et supprimez : { $contact }
    .footer = Si ce n’était pas vous, supprimez-le dans vos paramètres.

farewell =
    .subject = Nous ne vous préviendrons plus ici
    .heading = Nous ne vous préviendrons plus ici
    .summary = Une personne connectée en votre nom a retiré cette adresse des moyens par lesquels { $sender } vous prévient.
    .next = Si ce n’était pas vous, réinscrivez-vous là où vous l’aviez fait et repartez de zéro. Prévenez ensuite { $sender }.
    .push = Cet appareil a été retiré. Si ce n’était pas vous, réinscrivez-vous et repartez de zéro.
    .footer = Ceci est notre dernier message à cette adresse.

permit =
    .subject = Du nouveau sur votre demande d’autorisation
    .heading = Du nouveau sur votre demande d’autorisation
    .summary = Le bureau des autorisations a mis à jour votre demande.
    .link = Voir votre demande
    .footer = { $sender } vous envoie ce message, car vous avez choisi de suivre cette demande.
    .push = Le bureau des autorisations a mis à jour votre demande.
    .watch = Demande d’autorisation { $reference }
    .unnamed-watch = Votre demande d’autorisation
    .field-detail = Le bureau a écrit
    .field-needs_titles = À envoyer
    .field-needs = À envoyer
    .field-respond_by = À envoyer au plus tard le
    .field-pay_by = À payer au plus tard le
    .field-appeal = Comment former un recours
    .field-appeal_by = Recours possible jusqu’au
    .field-reference = Référence
    .field-permit = Autorisation
    .field-place = Lieu
    .field-starts_at = Début
    .field-ends_at = Fin
    .field-dates = Dates
    .field-what_changes = La modification
    .field-change_reason = Le bureau a écrit
    .field-due = Reste à payer

permit-approved =
    .subject = Acceptée : votre demande d’autorisation { $reference }
    .heading = Votre demande d’autorisation est acceptée
    .summary = Le bureau des autorisations a accepté votre demande : { $permit }, { $place }.
    .next = Vous pouvez utiliser le terrain aux horaires ci-dessous, en respectant les éventuelles conditions fixées par le bureau. Gardez votre référence sur vous le jour de l’événement.
    .push = La demande { $reference } est acceptée.

permit-denied =
    .subject = Refusée : votre demande d’autorisation { $reference }
    .heading = Votre demande est refusée
    .summary = Le bureau des autorisations a refusé votre demande : { $permit }, { $place }.
    .next = Vous n’avez pas le droit d’organiser l’événement. Pour faire un recours, contactez le bureau des autorisations et indiquez votre référence.
    .push = La demande { $reference } est refusée. Ouvrez-la pour savoir pourquoi et comment faire un recours.

permit-more-info =
    .subject = Informations à fournir : votre demande d’autorisation { $reference }
    .heading = Le bureau des autorisations a besoin de plus d’informations
    .summary = Le bureau a besoin de plus d’informations pour prendre une décision sur votre demande : { $permit }, { $place }.
    .next = Envoyez les éléments attendus par le bureau, sur la page de votre demande ou par votre assistant IA. Votre demande sera ensuite réexaminée.
    .push = La demande { $reference } ne peut pas être traitée sans votre réponse.

permit-fees =
    .subject = Frais à accepter : votre demande d’autorisation { $reference }
    .heading = Vos frais ont changé
    .summary = Le bureau des autorisations a recalculé les frais de votre demande : { $permit }, { $place }.
    .next = Vérifiez les frais et acceptez-les. Votre demande ne peut pas avancer tant qu’ils ne sont pas payés.
    .push = Vous avez de nouveaux frais à accepter pour la demande { $reference }.

permit-revoked =
    .subject = Révoquée : votre autorisation { $reference } n’est plus valable
    .heading = Votre autorisation est révoquée
    .summary = Le bureau des autorisations a révoqué votre autorisation : { $permit }, { $place }.
    .next = Vous n’avez plus le droit d’organiser l’événement. Contactez le bureau des autorisations et indiquez votre référence.
    .push = L’autorisation { $reference } est révoquée. Ouvrez-la pour savoir pourquoi.

permit-cancelled =
    .subject = Annulée par la ville : votre réservation { $reference }
    .heading = La ville a annulé votre réservation
    .summary = La ville ne peut pas vous accorder ce lieu à cette date : { $permit }, { $place }.
    .next = Vous ne pouvez pas y organiser l’événement. Tout ce que vous avez payé vous est remboursé. Vous pouvez demander un autre lieu ou une autre date.
    .push = La réservation { $reference } est annulée et votre argent vous est remboursé.

permit-withdrawn =
    .subject = Retirée : votre demande d’autorisation { $reference }
    .heading = Votre demande est retirée
    .summary = Cette demande a été retirée : { $permit }, { $place }.
    .next = Vous n’avez rien à faire. Vous pouvez déposer une nouvelle demande à tout moment.
    .push = La demande { $reference } est retirée.

permit-expired =
    .subject = Expirée : votre demande d’autorisation { $reference }
    .heading = Votre demande a expiré
    .summary = Cette demande n’a pas été terminée à temps : { $permit }, { $place }.
    .next = Si vous souhaitez toujours organiser l’événement, demandez à votre assistant IA de déposer une nouvelle demande.
    .push = La demande { $reference } a expiré.

permit-reopened =
    .subject = Rouverte : votre demande d’autorisation { $reference }
    .heading = Votre demande est rouverte
    .summary = Le service des autorisations a rouvert cette demande : { $permit }, { $place }.
    .next = Ouvrez votre demande pour voir si des documents ou des frais sont attendus.
    .push = La demande { $reference } est rouverte.

permit-closure-lifted =
    .subject = Le lieu est de nouveau ouvert : votre demande { $reference }
    .heading = Votre demande peut se poursuivre
    .summary = La ville ne ferme plus le lieu à ce moment : { $permit }, { $place }.
    .next = Ouvrez votre demande et terminez-la pour garder le lieu.
    .push = La demande { $reference } peut se poursuivre.

permit-change-made =
    .subject = Modifiée : votre demande { $reference }
    .heading = Votre demande est modifiée
    .summary = Cette demande a maintenant un nouveau projet : { $permit }, { $place }.
    .next = Ouvrez votre demande pour voir si le service attend des documents ou des frais.
    .push = La demande { $reference } a un nouveau projet.

permit-change-asked =
    .subject = Modification reçue : votre autorisation { $reference }
    .heading = Un agent décidera de votre modification
    .summary = Une modification de cette autorisation est demandée : { $permit }, { $place }.
    .next = Vous n’avez rien à faire. Jusqu’à la réponse du service, votre autorisation reste telle quelle.
    .push = La modification de { $reference } attend un agent.

permit-change-waits =
    .subject = Votre modification vous attend : autorisation { $reference }
    .heading = Votre modification n’est pas encore faite
    .summary = La modification de cette autorisation dépend de vous : { $permit }, { $place }.
    .next = Ouvrez votre demande, puis envoyez ou payez ce qui manque. D’ici là, votre autorisation reste telle quelle.
    .push = La modification de { $reference } dépend de vous.

permit-change-approved =
    .subject = Modification approuvée : votre autorisation { $reference }
    .heading = Votre autorisation est modifiée
    .summary = Le service a modifié votre autorisation : { $permit }, { $place }.
    .next = Seul le nouveau projet compte désormais. Téléchargez de nouveau l’autorisation et gardez-la sur vous.
    .push = La modification de { $reference } est approuvée.

permit-change-denied =
    .subject = Modification refusée : votre autorisation { $reference }
    .heading = Votre modification est refusée
    .summary = Le service a refusé la modification de votre autorisation : { $permit }, { $place }.
    .next = Votre autorisation reste telle quelle. Ce que vous avez payé pour la modification vous est remboursé.
    .push = La modification de { $reference } est refusée. L’autorisation demeure.

permit-change-lapsed =
    .subject = Modification expirée : votre autorisation { $reference }
    .heading = Votre modification a expiré
    .summary = La modification de cette autorisation n’a pas abouti à temps : { $permit }, { $place }.
    .next = Votre autorisation reste telle quelle. Ce que vous avez payé pour la modification vous est remboursé.
    .push = La modification de { $reference } a expiré. L’autorisation demeure.

permit-dates-cancelled =
    .subject = Dates annulées par la ville : votre réservation { $reference }
    .heading = La ville a annulé certaines de vos dates
    .summary = La ville ne peut pas vous laisser le lieu à certaines dates : { $permit }, { $place }.
    .next = N’utilisez pas le lieu à ces dates. Leurs frais sont déduits de votre facture, et vos autres dates sont maintenues.
    .push = Des dates de { $reference } sont annulées. Ouvrez la réservation pour voir lesquelles.

permit-changed =
    .subject = Du nouveau sur votre demande d’autorisation { $reference }
    .next = Ouvrez votre demande pour voir où elle en est.
    .push = Il y a du nouveau sur la demande { $reference }.

skip-to-content = Aller au contenu principal

error = Erreur

problem = Il y a un problème

front = Notifications
    .why = { $site } utilise ce service pour vous prévenir quand il y a du nouveau sur un sujet que vous suivez. Pour vous inscrire, demandez à votre assistant IA. Pour modifier vos notifications, ouvrez le lien dans l’un de nos e-mails.

bad-link = Ce lien ne fonctionne pas
    .why = Vérifiez que le lien est complet. Si c’est le cas, il a expiré ou n’est plus utilisé. Demandez-en un nouveau à votre assistant IA.

bad-request = Cela n’a pas fonctionné
    .why = Revenez en arrière, rechargez la page et réessayez.

try-later = Le service rencontre un problème, veuillez nous en excuser
    .why = Réessayez dans quelques minutes.

ticket-refused = Votre inscription n’a pas été faite
    .why = La page précédente a expiré ou ne correspond pas à cette demande. Revenez en arrière, rechargez-la et réessayez.

ticket-used = Cette inscription a déjà été utilisée
    .why = Pour vous inscrire à nouveau, revenez en arrière, rechargez la page et réessayez.

ticket-unsure = Votre inscription n’est pas encore faite
    .why = Nous n’avons pas pu joindre le service d’où vous venez.
    .button = Réessayer

signup = Comment vous prévenir ?
    .why = Choisissez un moyen, ou plusieurs.
    .about = Nous vous préviendrons pour :
    .manage = Modifier vos paramètres

signed-up = Votre inscription est active
    .why = Ce lien a rempli son rôle. Pour changer quelque chose, suivez le lien de l’un de nos messages ou retournez là où vous avez fait l’inscription. Si vous n’utilisez que ntfy, ouvrez la page de réglages que vous avez gardée en favori.

link-spent = Ce lien a déjà été utilisé
    .why = Il a pris fin à la confirmation d’une adresse ou d’un appareil et ne peut plus rien modifier. Suivez le lien de l’un de nos messages ou retournez là où vous avez fait l’inscription. Si vous n’utilisez que ntfy, ouvrez la page de réglages que vous avez gardée en favori.

email = E-mail
    .label = Adresse e-mail
    .hint = Nous vous enverrons un e-mail pour la confirmer.
    .button = M’envoyer l’e-mail de confirmation
    .invalid = Saisissez une adresse e-mail au bon format, par exemple nom@example.org
    .too-many = Trop d’e-mails de confirmation ont été envoyés. Utilisez le lien d’un e-mail déjà reçu ou réessayez plus tard
    .no-room = Vous ne pouvez plus en ajouter. Supprimez d’abord une adresse ou un appareil
    .hint-approval = Une fois que vous l’aurez approuvée, nous vous enverrons un e-mail pour la confirmer.
    .button-approval = Ajouter cette adresse

check-email = Consultez vos e-mails
    .why = Nous avons envoyé un lien à { $address }. Ouvrez-le pour confirmer votre adresse. D’ici là, nous ne vous enverrons rien d’autre.
    .wrong = Corriger l’adresse ou ajouter un autre moyen de contact

sms = SMS
    .label = Numéro de portable
    .hint = Nous vous enverrons un code pour le confirmer. Répondez STOP à tout moment pour ne plus rien recevoir.
    .button = M’envoyer un code par SMS
    .button-approval = Ajouter ce numéro
    .invalid = Saisissez un numéro de portable complet. Pour un autre pays, commencez par + et son indicatif
    .not-mobile = Saisissez un numéro de portable. Celui-ci ne peut pas recevoir nos SMS
    .abroad = Nous n’envoyons pas de SMS vers ce pays. Choisissez un autre moyen
    .too-many = Trop de codes ont été envoyés. Utilisez le dernier, ou réessayez demain
    .used-up = Nous ne pouvons pas envoyer de code pour le moment. Choisissez un autre moyen, ou réessayez demain

check-phone = Regardez votre téléphone
    .why = Nous avons envoyé un code au { $number }. Il est valable une heure. Tant que vous ne l’aurez pas saisi ici, nous ne vous enverrons rien d’autre.
    .wrong = Corriger le numéro, ou le redonner après dix minutes pour un nouveau code
    .link = Saisir le code
    .wrong-code = Ce code est faux ou trop ancien. Après cinq essais, redonnez votre numéro pour en recevoir un autre.

ntfy = L’application ntfy
    .why = Une application gratuite pour Android et iPhone. Elle ne demande aucun compte, et nous n’apprenons aucune adresse.
    .button = Configurer ntfy

topic = Abonnez-vous dans ntfy
    .why = Installez ntfy depuis votre magasin d’applications et abonnez-vous à ce sujet. D’ici là, vous n’y verrez aucun de nos messages.
    .android = Ouvrir dans l’application Android
    .name = Sujet
    .server = Serveur
    .picture = Un code QR du lien vers votre sujet
    .web = Ouvrir le sujet dans un navigateur
    .secret = Gardez-le pour vous. Quiconque le connaît peut lire ces messages et y répondre.
    .next = Continuer, et gardez la page suivante en favori : un message dans ntfy ne mène pas à vos réglages
    .link = Voir le sujet

confirm = Confirmez votre adresse e-mail
    .why = { $site } enverra ensuite les messages à { $address }.
    .button = Confirmer
    .number = Confirmez votre numéro de téléphone

confirmed = Votre adresse e-mail est confirmée
    .why = Nous vous enverrons un e-mail quand il y aura du nouveau. S’il y en a déjà, l’e-mail est en route.
    .browser = Les notifications dans un navigateur sont aussi activées. Si vous ne les avez pas autorisées, supprimez-les dans vos paramètres.
    .number = Votre numéro de téléphone est confirmé

confirmed-waiting = Votre adresse est confirmée, mais pas encore approuvée
    .why = Une autre adresse a été donnée après celle-ci. Rien n’est envoyé ici tant qu’elle ne l’a pas approuvée.

too-many-mails = Trop d’e-mails de confirmation ont été envoyés
    .why = Rien n’a été modifié. Réessayez demain.

push = Notifications sur cet appareil
    .why = Elles affichent le résultat même quand l’écran est verrouillé.
    .button = Autoriser les notifications
    .unsupported = Ce navigateur ne peut pas afficher les notifications de cette page.
    .blocked = Les notifications sont bloquées. Autorisez-les pour ce site dans les paramètres de votre navigateur, puis réessayez.
    .failed = Votre navigateur n’a pas pu activer les notifications. Réessayez ou choisissez l’e-mail.
    .ios = Sur un iPhone ou un iPad
    .ios-steps = Touchez « Partager », puis « Sur l’écran d’accueil ». Ouvrez cette page depuis l’écran d’accueil et autorisez-y les notifications.

contacts = Où nous vous prévenons
    .none = Nulle part pour l’instant. Ajoutez un moyen ci-dessous.
    .browser = Notifications dans un navigateur, ajoutées le { $date }
    .active = Actif
    .unconfirmed = Pas encore confirmé
    .unsubscribed = Arrêté
    .dead = Ne fonctionne pas
    .remove = Supprimer
    .some-browser = notifications dans un navigateur
    .waiting = À approuver
    .needs-approval = Pour écarter les inconnus, tout ajout fait ici doit être approuvé depuis une adresse ou un appareil que vous avez déjà.

removed = La suppression est faite
    .why = Le lien que vous avez suivi en dépendait. Pour d’autres changements, utilisez le lien d’un message envoyé à une autre de vos adresses, ou inscrivez-vous à nouveau.

approve = Est-ce bien vous ?
    .why = N’approuvez que ce que vous avez ajouté vous-même. Ce contact recevra tous vos avis et pourra modifier vos paramètres.
    .button = Approuver
    .refuse = Non, le supprimer
    .none = Rien n’attend votre approbation.
    .done = C’est approuvé.

afresh = Repartir de zéro ?
    .link = Boîte mail ou appareil perdu ? Repartir de zéro
    .why = Nous envoyons un dernier message à chaque ancienne adresse et à chaque appareil, puis nous les supprimons. Vous pourrez ensuite en ajouter sans approbation. Les sujets que vous suivez ne changent pas.
    .old = Seront supprimés
    .new = Les remplaceront
    .button = Oui, repartir de zéro
    .back = Non, revenir

remove-last = Supprimer votre seul moyen de recevoir nos avis ?
    .why = Nous ne pourrions plus vous prévenir. Vous pourriez manquer une décision ou un délai. Pour en changer, ajoutez d’abord le nouveau.
    .button = Oui, le supprimer
    .back = Non, le garder

done =
    .added = Nous vous préviendrons par ce moyen.
    .removed = Ce moyen de contact a été supprimé.
    .saved = Vos paramètres ont été enregistrés.
    .stopped = Nous ne vous préviendrons plus à ce sujet.
    .tested = Un message de test est en route.
    .signed-out = Votre session est fermée. Vos suivis attendent votre prochaine connexion.
    .test-refused = Aucun message de test n’a été envoyé. Il vous faut une adresse active ou un appareil actif. Vous pouvez faire cinq tests par heure.
    .waiting = Il reste à l’approuver. Suivez le lien de notre message à une adresse ou à un appareil que vous avez déjà.
    .approved = C’est approuvé. Nous y avons envoyé un message de confirmation.
    .afresh = Vos anciennes adresses et vos anciens appareils ont été supprimés. Une nouvelle adresse reçoit un e-mail de confirmation.
    .resumed = Nous vous préviendrons de nouveau à ce sujet. Vérifiez auprès du service s’il s’est passé quelque chose entre-temps.
    .paused = Le suivi est en pause. Nous ne vous préviendrons plus à ce sujet tant que vous ne l’aurez pas réactivé.
    .unpaused = Le suivi n’est plus en pause. Nous vous dirons ce qui s’est passé entre-temps.
    .unasked = Il reste à l’approuver, mais nous ne pouvons pas vous le demander, car vous avez arrêté nos e-mails. Approuvez-le depuis le lien des paramètres d’un ancien e-mail, ou repartez de zéro.
    .answered = Votre réponse a été transmise.
    .cancelled = Il ne sera pas envoyé.
    .too-late = Il est trop tard. Rien n’a changé.
    .disconnected = Cet assistant est déconnecté. Les suivis qu’il a créés continuent.

manage = Vos paramètres de notification

watches = Les sujets que vous suivez
    .none = Aucun pour le moment.
    .failed = Ne fonctionne pas
    .stop = Arrêter
    .stopped = Arrêté
    .resume = Reprendre
    .ask-again = Pour le reprendre, demandez-le là où vous l’avez mis en place.
    .paused = En pause
    .pause = Mettre en pause
    .unpause = Réactiver

history = Ce que nous vous avons annoncé
    .planned = Prévu le { $date }
    .cancel = Ne pas l’envoyer
    .more = Autres messages

order = Dans quel ordre
    .off = Vous n’avez choisi aucun ordre : chacun de ces moyens reçoit nos messages.
    .on = Nous commençons par le numéro 1. Nous passons au suivant si vous n’avez pas confirmé ou répondu à temps, ou aussitôt si l’envoi échoue.
    .change = Choisir un ordre
    .wait = Minutes avant de passer au suivant
    .button = Utiliser cet ordre
    .at-once = M’avertir partout à la fois

preferences = Langue et horaires
    .language = Langue
    .time-zone = Fuseau horaire
    .no-time-zone = Non défini
    .quiet-hours = Heures de silence
    .quiet-hint = Les notifications et les rappels attendent la fin de ces heures. Laissez les deux champs vides si vous n’en voulez pas. Écrivez les heures comme 22:00.
    .from = De
    .until = À
    .button = Enregistrer
    .needs-both = Saisissez le début et la fin de vos heures de silence, par exemple 22:00 et 08:00
    .needs-time-zone = Choisissez votre fuseau horaire, pour que nous sachions quand appliquer vos heures de silence
    .same-time = Saisissez une fin différente du début, ou laissez les deux champs vides

test = Vérifier que tout fonctionne
    .button = M’envoyer un message de test

data = Vos données
    .download = Télécharger mes données
    .erase = Effacer mes données
    .by-message = Pour voir vos adresses en entier ou télécharger vos données, suivez le lien de l’un de nos e-mails ou notifications.

erase = Effacer vos données ?
    .why = Nous effacerons vos adresses, vos paramètres et tous les messages, et nous ne vous préviendrons plus. Vous pourriez manquer une décision ou une date limite. Cette action est définitive.
    .button = Oui, tout effacer
    .back = Non, les garder

erased = Vos données ont été effacées
    .why = Nous ne vous préviendrons plus.

reading =
    .why = Confirmez, pour que l’expéditeur sache que vous avez reçu ce message.
    .button = J’ai lu ce message
    .seen = Vous avez confirmé avoir lu ce message.
    .overtaken = Ce message n’est plus à jour.

answer =
    .yes = Oui
    .no = Non
    .choices = Vous pouvez répondre :
    .at = Répondez ici :
    .why = Votre première réponse compte.
    .given = Votre réponse : { $answer }
    .closed = Ceci n’attend plus de réponse.

unsubscribe-asking = Ne plus recevoir ces e-mails ?
    .why = { $site } n’enverra plus aucun message à cette adresse, quel que soit le sujet. Vous pourriez manquer une décision ou une date limite.
    .button = Arrêter les e-mails

unsubscribe-stopped = Les e-mails sont arrêtés
    .why = { $site } n’enverra plus de messages à cette adresse.
    .button = Réactiver les e-mails

unsubscribe-resumed = Les e-mails sont réactivés
    .why = { $site } enverra de nouveau les messages à cette adresse, y compris le dernier si vous l’avez manqué.

sign-ins = Vos comptes
    .signed-in = Session ouverte
    .ended = La session a pris fin
    .sign-in = Se connecter
    .sign-out = Se déconnecter

login = Se connecter à { $source }
    .why = { $site } utilisera votre compte sur { $host } pour suivre les nouvelles à votre place, même en votre absence.
    .to = Ce qui y est trouvé est envoyé à :
    .only-you = Ne continuez que s’il s’agit de vous.
    .button = Continuer vers { $source }
    .no-contact = Ajoutez d’abord une adresse e-mail, un numéro de téléphone ou un navigateur, où nous pourrons envoyer un code. Rouvrez ensuite ce lien.
    .send = M’envoyer un code
    .send-again = Envoyer un nouveau code
    .code = Code
    .code-hint = Nous l’y avons envoyé. Ne saisissez qu’un code que vous avez reçu vous-même.
    .wrong-code = Ce code est faux ou trop ancien. Vérifiez-le, ou demandez-en un nouveau.
    .too-many = Nous avons envoyé trop de codes. Utilisez le dernier, ou réessayez dans une heure.
    .done = Votre session est ouverte sur { $source }
    .done-why = Vos suivis y utilisent désormais ce compte. Vous pouvez fermer cette page.

login-expired = Ce lien a expiré
    .why = Demandez-en un nouveau là où vous avez reçu celui-ci, ou connectez-vous depuis votre page de réglages.

login-unknown = Cette connexion n’a pas commencé ici
    .why = Elle a commencé dans un autre navigateur, ou il y a trop longtemps. Rien n’a changé. Rouvrez votre lien dans ce navigateur.

login-failed = La connexion a échoué
    .why = Rien n’a changé. Rouvrez votre lien pour réessayer.

proof =
    .powers = Il pourrait voir et modifier ce que { $site } suit pour vous, lire vos avis et vous faire envoyer des messages. Il ne voit jamais votre adresse. Vous pouvez le déconnecter dans vos réglages.
    .address-or-number = Adresse e-mail ou numéro de portable
    .why = Un contact où { $site } vous joint déjà. Nous y envoyons un code.
    .no-address = Nous ne pouvons pas y envoyer de code. Vérifiez votre saisie.
    .sent = Si { $address } reçoit nos avis et n’a pas eu trop de codes aujourd’hui, un code est en route.
    .pushed = Si ce navigateur reçoit nos avis, un code arrive sous forme de notification.
    .this-browser = Envoyer plutôt le code à ce navigateur
    .again = Recommencer, pour un nouveau code ou une autre adresse
    .which = Vous avez plusieurs inscriptions. Laquelle doit-il utiliser ?
    .since = depuis le { $date }

connect-code =
    .subject = { $code } est votre code pour connecter un assistant
    .heading = Votre code est { $code }
    .summary = Il connecte un assistant à { $sender }. Saisissez-le dans les 15 minutes sur la page qui l’a demandé. Ne le donnez à personne, pas même à votre assistant.
    .push = Il connecte un assistant. Ne le donnez à personne.
    .footer = Si vous ne l’avez pas demandé, ignorez ce message.
