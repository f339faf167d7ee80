connect = Connecter « { $client } » ?
    .published = Ce programme est décrit sur { $host }.
    .unchecked = Le programme a choisi ce nom lui-même, et personne ne l’a vérifié.
    .to-a-site = L’accès ira à { $host }.
    .to-a-program = L’accès est donné à un programme de cet appareil, à l’adresse { $address }.
    .only-if = Continuez seulement si vous venez de demander à votre propre assistant de se connecter. Si quelqu’un vous a envoyé ce lien, arrêtez.
    .allow = Autoriser
    .deny = Refuser

not-connected = L’assistant ne peut pas se connecter
    .why = Sa demande ne peut pas être acceptée. Retirez { $site } de l’assistant, puis ajoutez-le de nouveau.
    .back = Revenir à l’assistant
    .back-to = Revenir à { $host }

connect-expired = Cette demande a expiré
    .why = Rien n’a été connecté. Revenez à votre assistant et relancez la connexion.

connections = Assistants connectés
    .none = Aucun assistant n’est connecté.
    .since = Connecté le { $made }. Dernière utilisation le { $used }.
    .end = Déconnecter
    .how = Pour en connecter un, donnez-lui cette adresse comme serveur MCP :
