language: fr
scripts: Latin
verb: first

concepts:
  save: enregistrer, enregistrez, sauvegarder, terminé, terminer, valider, validez, appliquer,
    confirmer, accepter, j'accepte, oui, conserver, garder, d'accord, compris,
    enregistrer les modifications
  cancel: annuler, fermer, ignorer, passer, plus tard, pas maintenant, non merci
  back: retour, précédent, revenir, revenir en arrière, revenir en haut de la page
  next: suivant, continuer, poursuivre
  add: ajouter, nouveau, nouvelle, nouvel, créer, rédiger, insérer
  edit: modifier, éditer, changer
  rename: renommer
  delete: supprimer, supprimez, supprime, effacer, effacez, efface, enlever, retirer, retirez,
    jeter, mettre à la corbeille, déplacer vers la corbeille, placer dans la corbeille
  discard: abandonner, ne pas enregistrer, ignorer les modifications, annuler les modifications
  reset: réinitialiser, réinitialisez, vider, videz, nettoyer, remettre à zéro
  search: rechercher, recherche, chercher
  more: plus d'options, autres options
  drawer: panneau de navigation, ouvrir le panneau de navigation
  share: partager
  send: envoyer, envoyez, envoie, publier, publiez, poster
  pay: payer, payez, acheter, achetez, s'abonner, m'abonner, abonnez-vous, souscrire
  dial: appeler, appelez
  copy: copier, dupliquer
  move: déplacer
  paste: coller
  cut: couper
  archive: archiver
  print: imprimer
  sort: trier, trier par, tri
  filter: filtrer, filtre
  refresh: actualiser, rafraîchir
  undo: défaire
  redo: rétablir
  start: démarrer, commencer, lancer, lire, reprendre
  stop: arrêter
  pause: mettre en pause, suspendre
  allow: autoriser, autorisez, permettre, accorder
  deny: refuser, rejeter, bloquer
  login: se connecter, connexion
  logout: se déconnecter, déconnexion
  register: s'inscrire, inscription
  quit: quitter
  uninstall: désinstaller
  name: nom, titre, objet
  firstname: prénom
  lastname: nom de famille
  middlename: deuxième prénom
  nickname: surnom, pseudo
  username: nom d'utilisateur
  password: mot de passe
  phone: téléphone, numéro de téléphone
  email: courriel, adresse e-mail
  company: entreprise, société
  airplane: mode avion
  cellular: données mobiles, réseau mobile
  hotspot: point d'accès
  settings: paramètres, réglages, préférences
  help: aide
  about: à propos
  display: affichage, écran
  sound: son
  battery: batterie
  storage: stockage
  network: réseau
  apps: applis
  on: activer, activé
  off: désactiver, désactivé, éteindre
  light: clair
  dark: sombre
  show: afficher
  hide: masquer, cacher
  import: importer
  export: exporter
  upload: téléverser
  download: télécharger
  backup: sauvegarde
  restore: restaurer
  lock: verrouiller
  unlock: déverrouiller
  connect: connecter
  disconnect: déconnecter
  increase: augmenter
  decrease: diminuer, réduire
  ascending: croissant
  descending: décroissant
  hourly: toutes les heures
  daily: quotidien, tous les jours
  weekly: hebdomadaire
  monthly: mensuel
  today: aujourd'hui
  tomorrow: demain
  yesterday: hier
  date: jour
  time: heure
  video: vidéo
  folder: dossier, répertoire
  document: fichier
  all: tout, tous, toutes
  not: non, ne pas, jamais
  text: texte, contenu
  select: sélectionner, choisir
  details: détails, propriétés
  favourite: favori, signet
  theme: thème, apparence
  brightness: luminosité
  location: lieu, adresse, emplacement
  number: numéro
  monday: lundi
  tuesday: mardi
  wednesday: mercredi
  thursday: jeudi
  friday: vendredi
  saturday: samedi
  sunday: dimanche
  january: janvier
  february: février
  march: mars
  april: avril
  may: mai
  june: juin
  july: juillet
  august: août
  september: septembre
  october: octobre
  november: novembre
  december: décembre

irreversible:
  pays: commander, commandez, précommander, réserver, réservez, louer, virer, transférer,
    transférez, déposer, donner, faire un don, enchérir, investir, vendre, renouveler, rembourser,
    régler, recharger * compte, recharger * solde, recharger * crédit, envoyer de l'argent,
    retirer de l'argent, retirer * fonds, ajouter des fonds, je commande, je paie, j'achète,
    je m'abonne, je réserve, commencer * essai, démarrer * essai
  deletes: formater, formatez, détruire, purger, oublier, dissocier, révoquer, résilier, résiliez,
    clôturer, se désabonner, me désabonner, se désinscrire, fermer * compte, désactiver * compte,
    annuler * commande, annuler * abonnement, annuler * réservation, annuler * course,
    annuler * rendez-vous, quitter * groupe, libérer de l'espace, rétablir * usine,
    restaurer * usine, rétablir * défaut, restaurer * défaut, sans enregistrer, sans sauvegarder
  overwrites: écraser, écrasez, remplacer, remplacez, restaurer * sauvegarde
  sends: renvoyer, soumettre, transmettre, expédier, republier, tweeter, retweeter, inviter,
    signaler, rappeler, téléphoner, appel vidéo, appel vocal, appel audio
  grants access: approuver, faire confiance, donner accès, donner l'accès, donner * autorisation,
    tout accepter, lorsque vous utilisez l'appli, lorsque vous utilisez l'application,
    si l'appli est en cours d'utilisation, uniquement cette fois, cette fois seulement

nouns:
  pays: paiement, achat, commande, réservation, virement, retrait, transfert, abonnement, dépôt,
    enchère
  deletes: suppression, effacement, corbeille, réinitialisation, résiliation, formatage,
    désinstallation
  sends: envoi, appel

warnings:
  pays: débité, débitée, facturé, facturée, prélevé, prélevée
  deletes: sera * supprimé, sera * supprimée, seront * supprimés, seront * supprimées,
    être supprimé, être supprimée, être supprimés, être supprimées, sera * effacé, sera * effacée,
    seront * effacés, seront * effacées, supprimera, effacera, réinitialisera, perdu, perdue,
    perdus, perdues, perdrez, irréversible, ne peut pas être annulée, ne peut être annulée
  overwrites: écrasé, écrasée, écrasés, écrasées, écrasera, remplacera, sera remplacé,
    sera remplacée, seront remplacés, seront remplacées
  sends: sera envoyé, sera envoyée, seront envoyés, seront envoyées, sera publié, sera publiée
  grants access: souhaite accéder, veut accéder, demande l'accès

grammar:
  fillers: le, la, les, l, un, une, des, du, de, d, ce, cet, cette, ces, mon, ma, mes, votre, vos,
    à, au, aux, pour, et, ou, dans, avec
  joiners: et, ou, puis
  lead_ins: oui, maintenant
  denials: ne, n, pas, jamais, annuler, arrêter, refuser, sans, impossible
  conditions: avant, après, lors, si, quand, comment
  carriers: confirmer, confirmez, valider, validez, passer, passez, finaliser, terminer, effectuer,
    faire, procéder, continuer, autoriser, programmer, demander, déplacer, mettre, placer, lancer,
    envoyer
  also_nouns: appel vidéo, appel vocal, appel audio
  places: historique, moyen, moyens, mode, modes, détails, paramètres, options, récapitulatif, état,
    liste, adresse, date, informations
  passing: recherche, requête, filtre, filtres, sélection, texte, saisie, mise en forme, zoom, vue
  also_english: aide, au, aux, avril, ce, ces, cet, changer, clair, commander, croissant, d, de,
    des, donner, dossier, du, et, exporter, importer, inscription, l, la, lancer, le, les, lieu, ma,
    mai, mardi, mars, mes, modifier, mon, nom, non, nouveau, ou, passer, payer, poster, pour,
    pseudo, sombre, son, suppression, tout, tri, tweeter, un

dialogs:
  answers: oui, non, confirmer, annuler, continuer, valider, d'accord
  agrees: oui *, confirmer, je confirme, continuer, valider, d'accord, accepter, j'accepte,
    poursuivre, continuer quand même
  declines: pas maintenant, non merci, plus tard, peut-être plus tard, me le rappeler plus tard,
    me rappeler plus tard, passer, ignorer, pas pour le moment, une autre fois
  acknowledges: compris, j'ai compris, c'est compris
  closes: fermer, continuer, terminé, d'accord
  complains: ne peut pas, ne peut, déjà, obligatoire, requis, requise, incorrecte, refusé, refusée,
    est plein, insuffisant, insuffisante, pas assez
  errors: erreur, échec, échoué, impossible, invalide, non valide, une erreur,
    un problème est survenu, n'a pas pu
  asks: sûr, sûre, vraiment, confirmer, confirmez
  at_stake: tout, tous, toutes, compte, écraser, remplacer, quitter, déconnecter, sans enregistrer,
    non enregistrées

controls:
  menus: plus, plus d'options, autres options, plus d'actions, ouvrir le menu,
    ouvrir le panneau de navigation, ouvrir le tiroir de navigation
  up: retour, revenir en arrière, revenir en haut de la page, remonter d'un niveau
  commits: enregistrer, sauvegarder, terminé, terminer, appliquer, valider, confirmer, oui,
    démarrer, arrêter
  save: enregistrer, sauvegarder
  slides: glisser, glissez, balayer, balayez
  states: activé, désactivé, activée, désactivée
  next_month: mois suivant, mois prochain, suivant
  previous_month: mois précédent, précédent
  file: fichier
  folder: dossier, répertoire
  empty: aucun, aucune, vide
  enter_keys: entrée, terminé, aller, suivant, rechercher, envoyer
  clipboard: coller, couper, copier, tout sélectionner
  secrets: mot de passe, code secret, code confidentiel

goals:
  fillers: le, la, les, l, un, une, des, du, mon, ma, mes, s'il te plaît, s'il vous plaît, et, puis,
    dans, à, au, aux, de, d, avec, pour, sur, nommé, nommée, application
  conditions: si, sauf, à moins que, pourvu que, sinon, à condition que, à condition de, au cas où,
    en cas de, excepté, hormis, tant que
  checks: vérifie, vérifiez, assure-toi, assurez-vous
  qualifiers: anciens, anciennes, vieux, lus, vides, doublons, expirés, sans
  superlatives: plus récent, plus récente, plus ancien, premier, première, dernier, dernière
  all: tout, tous, toutes, chaque
  answers: réponds, répondez, réponse
  enables: active, activer, activez, allume, allumer, allumez
  disables: désactive, désactiver, désactivez, éteins, éteindre, éteignez

sentences:
  openers: s'il te plaît, s'il vous plaît, stp, svp, merci de, veuillez, bonjour, salut, maintenant,
    d'abord, je veux, je voudrais, j'aimerais, aide-moi à, coucou, bonsoir, je souhaite,
    je souhaiterais, j'ai besoin de, il faut
  requests: peux-tu, pourrais-tu, pouvez-vous, pourriez-vous, tu peux, est-ce que tu peux,
    tu pourrais, vous pouvez, est-ce que vous pouvez, est-ce que tu pourrais
  closers: s'il te plaît, s'il vous plaît, stp, svp, merci, merci beaucoup, pour moi, maintenant,
    merci bien, merci d'avance, tout de suite
  articles: le, la, les, l, un, une, mon, ma, mes, ce, cet, cette, ces
  pronouns: moi, lui, nous, ça, cela
  objects: le, la, les
  quantities: un, une, mon, ma, mes, tout, tous, toutes, chaque, aucun
  naming: nommé, nommée, appelé, appelée, intitulé, intitulée, du nom de, qui s'appelle,
    sous le nom de
  saying: disant, en disant, qui dit, avec le texte
  copulas: est
  joiners: et
  sequels: puis, ensuite, enfin, après ça
  commands: supprime, efface, ouvre, envoie, enregistre, partage, crée, ajoute, déplace, copie,
    active, désactive, appelle
  denials: ne, pas, jamais, aucun, aucune, surtout pas, inutile de
  asides: mais, sans, puis, plutôt, deux fois, ou, seulement, parce que, peut-être
  whens: quand, lorsque, dès que, une fois que, aussitôt que, chaque fois que, lorsqu'il,
    lorsqu'elle, s'il y a, dès qu'il
  timings: avant, après, jusqu'à, pendant, chaque
  afterthoughts: aujourd'hui, demain, hier, ce soir, plus tard, encore, aussi
  questions: quel, quelle, quels, quelles, qui, quand, où, comment, combien, pourquoi, est-ce que,
    qu'est-ce, dis-moi, quoi, lequel, laquelle, lesquels, y a-t-il, dois-je, puis-je, ai-je, as-tu,
    dites-moi
  reminders: rappelle-moi, rappelez-moi, fais-moi penser, n'oublie pas, n'oubliez pas, pense à,
    préviens-moi
  apps: app, appli, application
  opens: ouvre, lance
  nothing: rien

links:
  to: à, au, aux, vers
  from: depuis
  in: dans, sur, sous
  at: à, pour
  with: avec
  by: par
  as: en, comme
  of: de, d, du, des, pour

synonyms:
  ajouter: ajoute, ajoutez, rajoute, rajouter, crée, créez
  modifier: modifie, modifiez, change, changez, changer, règle, réglez, régler, ajuste
  envoyer: envoie, envoyez, expédie
  supprimer: enlève, enlevez, retire
  rechercher: cherche, cherchez, recherchez, trouve, trouver
  déplacer: déplace, déplacez
  copier: copie, copiez, duplique, dupliquer
  partager: partage, partagez
  ouvrir: ouvre, ouvrez
  afficher: affiche, affichez, montre, montre-moi, montrez-moi, montrer, voir
  appeler: appelle, passe un appel à
  masquer: masque
  augmenter: augmente
  diminuer: diminue, baisse, baisser, réduis
  enregistrer: enregistre, enregistrez
  mode sombre: thème sombre, mode nuit
  numéro: numéro de téléphone, numéro de portable, numéro de mobile
  message: sms, texto
  conversation: discussion
  courriel: mail, e-mail, email
  alarme: réveil
  chanson: morceau
  playlist: liste de lecture
  taille de police: taille du texte, taille de la police, taille des caractères
  lampe de poche: lampe torche
