## Accounts

sign-up = Première visite ?
    .why = Un compte ne demande ni adresse e-mail ni mot de passe.
    .with-passkey = Créer un compte avec une clé d’accès
    .with-code = Créer un compte avec un code seul

join = Rejoindre le bureau des autorisations
    .why = L’invitation est au nom de { $name }. L’historique de chaque demande indiquera ce nom à côté de vos actions.

invitation-spent = Cette invitation n’est plus valable
    .why = Elle a déjà servi ou a expiré. Si vous avez un compte, connectez-vous. Sinon, demandez-en une autre.

passkeys = Clés d’accès
    .what = Avec une clé d’accès, vous vous connectez comme vous déverrouillez cet appareil : empreinte, visage ou code PIN.
    .use = Utiliser votre clé d’accès
    .no-answer = Cet appareil n’a fourni aucune clé d’accès. Réessayez ou utilisez un code.
    .none = Vous n’avez pas de clé d’accès : vous vous connectez avec votre code de récupération.
    .made = Créée le { $made }
    .used = Dernière utilisation le { $used }
    .remove = Supprimer
    .add = Ajouter une clé d’accès

recovery = Votre code de récupération
    .once = Notez-le maintenant. Il ne s’affiche qu’une fois.
    .why = Il vous connecte si vous perdez votre téléphone, ou sur un appareil sans clé d’accès. Quiconque le détient peut agir en votre nom : ne le communiquez pas.
    .kept = Je l’ai noté
    .lost = S’il est perdu ou si quelqu’un l’a vu, créez-en un autre. L’ancien cesse de fonctionner et vos autres navigateurs sont déconnectés.
    .replace = Créer un nouveau code

account = Votre compte
    .name-citizen = Le bureau vous connaît sous le nom { $name }.
    .name-clerk = L’historique des demandes vous désigne par { $name }.
    .disconnected = Cet assistant est déconnecté.
    .passkey-added = La clé d’accès est ajoutée.
    .passkey-removed = La clé d’accès est supprimée et vos autres navigateurs sont déconnectés.
    .passkey-failed = La clé d’accès n’a pas pu être ajoutée. Réessayez, ou supprimez-en une qui ne sert plus.

own-data = Vos données
    .download = Télécharger tout ce que le bureau détient sur vous (JSON)
    .erasure = Pour les faire effacer, contactez le bureau des autorisations avec une référence ou le nom ci-dessus.

assistant-powers = Il pourrait voir, déposer et retirer vos demandes, envoyer des documents et payer les frais que vous acceptez. Vous pouvez le déconnecter à tout moment dans « Votre compte ».

## The front page, and applying on the pages

front = Occuper le domaine public
    .why = Un événement, un étal ou un échafaudage sur le domaine public exige une autorisation. Demandez-la ici, par votre assistant ou au guichet.
    .slip = J’ai un code remis au guichet
    .assistant = Avec votre assistant IA
    .address = Donnez-lui cette adresse comme serveur MCP et décrivez-lui votre projet :
    .permits = Autorisations et tarifs
    .free = Gratuit
    .documents = Il vous faudra : { $documents }

apply = Demander une autorisation
    .next = Continuer
    .back = Retour
    .change = Modifier
    .optional = Vous pouvez laisser ce champ vide.
    .not-given = Non indiqué

question-language = Quelle langue la personne lit-elle ?
    .hint = Son récépissé et ses courriers seront dans cette langue.

question-permit = De quelle autorisation avez-vous besoin ?
    .hint = Vous verrez le prix avant tout envoi.

question-dates = Quand avez-vous besoin du lieu ?
    .hint = Laissez vide le dernier jour si c’est le même, et les heures s’il vous faut des journées entières.
    .first-day = Premier jour
    .last-day = Dernier jour
    .from = De
    .until = À
    .repeat = Cela se répète chaque semaine
    .repeat-hint = Indiquez ci-dessus la première date. Les autres gardent ses horaires.
    .repeat-until = Jusqu’au jour, inclus
    .weekdays = Ces jours-là, si ce n’est pas seulement celui de la première date

question-people = Combien de personnes attendez-vous ?
    .hint = Indiquez un nombre entier, en chiffres seulement, comme 1500.

question-setup = Faut-il des jours de montage et de démontage ?
    .hint = Le lieu est aussi réservé ces jours-là. Laissez vide s’il n’en faut pas.

question-holder = À quel nom établir l’autorisation ?
    .hint = Une personne ou un organisme.

question-purpose = En quoi consiste l’événement ?
    .hint = Une ou deux phrases pour l’agent.

question-address = Où le bureau peut-il envoyer un courrier ?
    .hint = La décision y est envoyée si elle ne vous parvient pas autrement.

question-place = Quel lieu ?
    .free = Lieux adaptés et libres à ces dates
    .none = Aucun lieu adapté n’est libre à ces dates. Essayez un autre nom, d’autres dates ou moins de personnes.
    .unfit = Indisponibles pour cet événement
    .why = Pourquoi ?
    .other = Choisir un autre lieu
    .other-dates = Choisir d’autres dates
    .leave-out = Retirer ces dates et continuer

question-check = Vérifiez vos réponses
    .then = Vous ne payez rien pour l’instant. Vous enverrez les documents, puis vous accepterez les frais.
    .button = Ouvrir la demande

claim = Quel est le code de votre récépissé ?
    .hint = Il rattache à ce compte la demande que vous avez faite au guichet.

## The counter, and the desk's pages about people

counter = Accueil
    .caption = Pour une personne à l’accueil
    .summary = La personne est à l’accueil
    .hint = L’historique indiquera que vous avez agi pour son compte.
    .documents = Déposer ses documents
    .consent = La personne accepte de payer { $total }
    .cash = Espèces reçues
    .record-cash = Enregistrer les espèces
    .wrong-cash = Indiquez un montant comme 12,50, sans dépasser ce qui est dû
    .slip = Imprimer son récépissé
    .slip-hint = Le code du récépissé permet de suivre la demande en ligne. Un nouveau récépissé annule le code des précédents.
    .withdraw = La retirer à sa demande

slip = Récépissé de { $reference }
    .how = Imprimez cette page depuis le menu du navigateur et remettez-la. Le code ne s’affiche qu’une fois.
    .online = Suivez votre demande en ligne
    .open = Ouvrez { $url } et saisissez ce code. Quiconque le détient peut reprendre la demande : ne le communiquez pas.
    .otherwise = Ce n’est pas obligatoire. Sinon, la décision arrive par courrier.

clerks = Agents
    .inviting = Pour ajouter un agent, demandez une invitation à la personne qui exploite ce service.
    .provider = Les agents qui se connectent avec leur compte professionnel sont gérés là-bas et ne figurent pas ici.
    .joined = depuis le { $date }
    .invited = Invitation envoyée
    .token = A un jeton
    .you = Vous
    .remove = Retirer { $name }
    .remove-hint = La personne est déconnectée aussitôt. Ses clés d’accès, son code et ses jetons cessent de fonctionner. L’historique garde son nom.
    .confirm = Oui, retirer { $name }

data-requests = Données personnelles
    .why = Pour une personne qui demande à voir ses données ou à les faire effacer. Vérifiez d’abord son identité.
    .name = Une de ses références ou le nom de son compte
    .download = Télécharger ses données (JSON)
    .waits = L’effacement doit attendre
    .erase = Effacer ses données
    .erase-hint = C’est irréversible. Son compte, ses documents, son nom, son adresse et tous ses textes sont effacés. Références, lieux, dates et montants restent pour la comptabilité.
    .confirm = Oui, tout effacer
    .erased = Les données sont effacées.

question-area = Combien de mètres carrés utiliserez-vous ?
    .hint = Longueur fois largeur : un étal de 3 mètres sur 2,5 en fait 7,5.

question-claims = L’un de ces cas vous concerne-t-il ?
    .hint = Cela modifie les frais. Un agent le vérifie et peut demander un justificatif.
