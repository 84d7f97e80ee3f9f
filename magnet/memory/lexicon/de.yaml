language: de
scripts: Latin
verb: anywhere

concepts:
  save: speichern, speichere, sichern, fertig, übernehmen, anwenden, bestätigen, bestätige,
    akzeptieren, annehmen, zustimmen, behalten, ja, abschließen, fertigstellen, verstanden,
    änderungen speichern
  cancel: abbrechen, schließen, überspringen, später, nicht jetzt, jetzt nicht, nein danke
  back: zurück, nach oben, vorherige, vorheriger
  next: weiter, fortfahren, nächste, nächster
  add: hinzufügen, neu, neue, neuer, neues, erstellen, anlegen, verfassen
  edit: bearbeiten, ändern
  rename: umbenennen, name ändern, namen ändern
  delete: löschen, lösche, lösch, entfernen, entferne, wegwerfen, in den papierkorb, in papierkorb,
    in den papierkorb verschieben, in papierkorb verschieben
  discard: verwerfen, verwirf, änderungen verwerfen, nicht speichern
  reset: zurücksetzen, leeren, bereinigen
  search: suchen, suche, durchsuchen, finden
  more: mehr, weitere optionen, mehr optionen, optionen, menü
  drawer: navigationsleiste öffnen, navigation öffnen
  share: teilen
  send: senden, sende, absenden, versenden, abschicken, schicken, schicke, verschicken, posten,
    veröffentlichen, veröffentliche
  pay: bezahlen, bezahle, zahlen, zahle, kaufen, kaufe, abonnieren, zur kasse
  dial: anrufen
  copy: kopieren, duplizieren
  move: verschieben
  paste: einfügen
  cut: ausschneiden
  archive: archivieren
  print: drucken
  sort: sortieren, sortieren nach, sortierung
  filter: filtern
  refresh: aktualisieren, neu laden
  undo: rückgängig, rückgängig machen
  redo: wiederholen
  start: starten, beginnen, abspielen, aufnehmen, fortsetzen
  stop: stopp, stoppen
  pause: pausieren, anhalten
  allow: zulassen, erlauben, erlaube, gewähren, gestatten
  deny: ablehnen, verweigern, blockieren
  login: anmelden, einloggen
  logout: abmelden, ausloggen
  register: registrieren
  quit: beenden, verlassen
  uninstall: deinstallieren
  name: titel, betreff
  firstname: vorname
  lastname: nachname, familienname
  middlename: zweiter vorname
  nickname: spitzname
  username: benutzername, nutzername
  password: passwort, kennwort
  phone: telefon, telefonnummer, handynummer
  email: e-mail-adresse
  company: firma, unternehmen
  airplane: flugmodus, flugzeugmodus
  cellular: mobile daten, mobilfunknetz
  settings: einstellungen
  help: hilfe
  about: über
  display: anzeige, bildschirm
  sound: ton, töne, lautstärke
  battery: akku, batterie
  storage: speicher
  network: netzwerk, verbindungen
  apps: anwendungen
  on: aktivieren, aktiviert, einschalten
  off: deaktivieren, deaktiviert, ausschalten
  light: hell, helles
  dark: dunkel, dunkles
  show: anzeigen, einblenden
  hide: ausblenden, verbergen, verstecken
  import: importieren
  export: exportieren
  upload: hochladen
  download: herunterladen
  backup: sicherung
  restore: wiederherstellen
  lock: sperren
  unlock: entsperren
  connect: verbinden
  disconnect: trennen
  increase: erhöhen
  decrease: verringern
  ascending: aufsteigend
  descending: absteigend
  hourly: stündlich
  daily: täglich
  weekly: wöchentlich
  monthly: monatlich
  today: heute
  tomorrow: morgen
  yesterday: gestern
  date: datum
  time: uhrzeit, zeit
  photo: foto, bild, bilder
  folder: ordner, verzeichnis
  document: datei, dateien, dokument, notiz, notizen
  all: alle, alles
  not: nicht, nein, nie, niemals, kein, keine
  contact: kontakt, kontakte
  text: inhalt, beschreibung
  message: nachricht, nachrichten, unterhaltung
  notification: benachrichtigung, benachrichtigungen
  select: auswählen, wählen
  details: eigenschaften, informationen
  favourite: favorit, favoriten, lesezeichen
  theme: erscheinungsbild
  brightness: helligkeit
  location: ort, standort, adresse
  number: nummer
  monday: montag
  tuesday: dienstag
  wednesday: mittwoch
  thursday: donnerstag
  friday: freitag
  saturday: samstag
  sunday: sonntag
  january: januar
  february: februar
  march: märz
  may: mai
  june: juni
  july: juli
  october: oktober
  december: dezember

irreversible:
  pays: bestellen, bestelle, nachbestellen, vorbestellen, buchen, buche, reservieren, mieten,
    ausleihen, leihen, überweisen, überweise, abheben, auszahlen, einzahlen, aufladen, spenden,
    spende, bieten, investieren, verkaufen, einlösen, erwerben, erstatten, zurückerstatten,
    zurückzahlen, zahlungspflichtig, kostenpflichtig, geld senden, geld * senden, abo * verlängern,
    jetzt upgraden, testphase starten, kostenlos testen
  deletes: formatieren, formatiere, vernichten, zerstören, vergessen, entkoppeln, kopplung aufheben,
    widerrufen, entziehen, kündigen, kündige, stornieren, storniere, auflösen, abbestellen,
    deabonnieren, zurückziehen, aufräumen, ausleeren, entleeren, zurückzusetzen, setze * zurück,
    setzen * zurück, konto schließen, konto deaktivieren, abo beenden, abonnement beenden,
    gruppe verlassen, speicherplatz freigeben, werkseinstellungen, standard wiederherstellen,
    standardeinstellungen wiederherstellen, ohne zu speichern, ohne speichern
  overwrites: überschreiben, überschreibe, ersetzen, ersetze, sicherung wiederherstellen,
    backup wiederherstellen
  sends: übermitteln, einreichen, einsenden, zusenden, übersenden, übertragen, twittern, einladen,
    melden, zurückrufen, rückruf, videoanruf, sprachanruf, rufe * an, ruf * an
  grants access: autorisieren, genehmigen, berechtigen, vertrauen, freigeben, erteilen, einwilligen,
    zugriff geben, alle akzeptieren, bei nutzung der app, während der nutzung der app,
    während der nutzung, nur dieses mal, nur diesmal

nouns:
  pays: zahlung, bezahlung, kauf, einkauf, bestellung, buchung, reservierung, überweisung, abhebung,
    auszahlung, einzahlung, transaktion, abo, abonnement, gebot, kasse
  deletes: löschung, löschvorgang, kündigung, stornierung, papierkorb, deinstallation
  sends: anruf

warnings:
  pays: abgebucht, belastet, in rechnung gestellt, wird * überwiesen, werden * überwiesen
  deletes: wird * gelöscht, werden * gelöscht, gelöscht werden, gelöscht wird, wird * entfernt,
    werden * entfernt, entfernt werden, wird * verworfen, werden * verworfen, verworfen werden,
    wird * zurückgesetzt, werden * zurückgesetzt, zurückgesetzt werden, deinstalliert werden,
    löscht, verloren, unwiderruflich, nicht rückgängig, nicht mehr rückgängig
  overwrites: überschrieben, überschreibt, ersetzt
  sends: wird * gesendet, werden * gesendet, gesendet werden, wird * veröffentlicht,
    veröffentlicht werden
  grants access: möchte * zugreifen, darf * zugreifen, benötigt zugriff

grammar:
  fillers: der, die, das, den, dem, des, ein, eine, einen, dieser, diese, dieses, diesen, mein,
    meine, meinen, dein, deine, ihr, ihre, zu, zum, zur, von, für, und, oder, mit, im
  joiners: und, oder, dann
  noun_endings: fehlgeschlagen, nicht möglich, abbrechen, rückgängig, läuft, erfolgreich
  denials: nicht, nicht mehr, nicht jetzt, nicht automatisch, nie, niemals, nichts, keine *,
    keinen *, abbrechen, ablehnen, rückgängig machen
  conditions: vor dem, vorm, nach dem, beim, wenn, falls, wie
  carriers: bestätigen, abschließen, ausführen, durchführen, aufgeben, abgeben, tätigen, absenden,
    abschicken, freigeben, autorisieren, verschieben, legen, starten, anfordern, beantragen, weiter,
    fortfahren
  also_nouns: spende, spenden, zahlen
  places: verlauf, einstellungen, details, übersicht, optionen, methode, status, liste
  passing: suche, suchanfrage, suchfeld, filter, alle filter, auswahl, eingabe, text, formatierung,
    zoom, sortierung, ansicht
  also_english: das, dem, den, der, des, die, hell, im, mai, mit, ton, von, zu, abo
  look_alikes: passwort vergessen, kennwort vergessen, pin vergessen

dialogs:
  answers: ja, nein, bestätigen, abbrechen, weiter, fortfahren
  agrees: ja *, bestätigen, weiter, fortfahren, fortsetzen, einverstanden, zustimmen, ich stimme zu,
    akzeptieren, trotzdem fortfahren, in ordnung
  declines: nicht jetzt, jetzt nicht, nein danke, später, vielleicht später, später erinnern,
    später fragen, überspringen, kein interesse
  acknowledges: verstanden, alles klar, ich habe verstanden
  closes: schließen, weiter, fertig
  complains: kann nicht, kann * nicht, können * nicht, bereits, erforderlich, pflichtfeld, falsch,
    falsche, falsches, falscher, verweigert, ist voll, nicht genug, nicht genügend,
    nicht gespeichert, darf nicht
  errors: fehler, fehlgeschlagen, ungültig, ungültige, ungültiger, ungültiges, konnte nicht,
    konnte * nicht, konnten * nicht, nicht möglich, ein fehler, es ist ein fehler,
    etwas ist schiefgelaufen, etwas ist schief gelaufen
  asks: sicher, wirklich, bestätigen, bestätige
  at_stake: alle, alles, sämtliche, konto, überschreiben, überschrieben, ersetzen, ersetzt,
    verlassen, beenden, abmelden, ohne zu speichern, ungespeicherte, nicht gespeicherte

controls:
  menus: mehr, weitere optionen, mehr optionen, weitere aktionen, optionen, menü, menü öffnen,
    navigationsleiste öffnen, navigation öffnen, navigationsmenü öffnen
  up: zurück, nach oben, nach oben navigieren
  commits: speichern, sichern, fertig, übernehmen, anwenden, bestätigen, ja, absenden, abschließen,
    starten, stopp, stoppen, pausieren
  save: speichern, sichern
  slides: wischen, wische, schieben, streichen, ziehen
  states: an, ein, aus
  next_month: nächster monat, weiter
  previous_month: vorheriger monat, voriger monat
  file: datei
  folder: ordner, verzeichnis
  empty: keine, nichts, leer
  enter_keys: eingabe, eingabetaste, fertig, los, weiter, suchen, senden
  clipboard: einfügen, ausschneiden, kopieren, alles auswählen, alle auswählen
  secrets: passwort, kennwort, geheimzahl

goals:
  fillers: der, die, das, den, dem, des, ein, eine, einen, einem, einer, mein, meine, meinen,
    meinem, ich, mir, bitte, und, dann, in, im, an, auf, aus, mit, von, zu, zum, zur, für, namens,
    app
  conditions: wenn, falls, sofern, außer, ausser, es sei denn, solange, sonst, vorausgesetzt,
    im falle, ausgenommen, abgesehen von, andernfalls, ansonsten
  checks: prüfe, überprüfe, stelle sicher, kontrolliere
  qualifiers: alt, alte, alten, gelesenen, ungelesenen, leeren, doppelten, abgelaufenen, ohne, als
  superlatives: neueste, neuesten, älteste, ältesten, erste, ersten, letzte, letzten
  all: alle, alles, jede, jeden, jedes
  answers: antworte, antwort
  switches: schalte, stelle, schalt, stell, mach, mache
  on: ein, an
  off: aus
  enables: aktiviere, aktivieren, einschalten, anschalten, anmachen
  disables: deaktiviere, deaktivieren, ausschalten, abschalten, ausmachen

sentences:
  openers: bitte, hallo, jetzt, zuerst, ich möchte, ich will, ich würde gern, ich würde gerne,
    hilf mir, hey, hi, sei so gut und, ich möchte gern, ich möchte gerne, ich muss, ich hätte gern
  requests: kannst du, könntest du, würdest du, können sie, könnten sie, würden sie, kannst du mir,
    könntest du mir, magst du
  closers: bitte, danke, danke schön, vielen dank, für mich, jetzt, dankeschön, danke dir,
    danke sehr, besten dank, sofort
  articles: der, die, das, den, dem, ein, eine, einen, einem, einer, mein, meine, meinen, meinem,
    meiner, bitte, mal, dieser, diese, dieses, diesen, diesem, doch, einmal
  pronouns: es, ihn, sie, mich, mir, uns
  objects: es, ihn, sie
  quantities: ein, eine, einen, mein, meine, meinen, alle, jede, jeden, kein, keine, keinen
  naming: namens, genannt, mit dem namen, mit namen
  copulas: ist, lautet
  joiners: und
  sequels: dann, danach, anschließend, zuletzt
  commands: lösche, entferne, öffne, sende, schicke, speichere, teile, erstelle, verschiebe,
    kopiere, schalte, rufe
  denials: nicht, nie, niemals, kein, keine, keinen, keinem, keiner, keinesfalls, auf keinen fall,
    bloß nicht
  asides: aber, ohne, dann, stattdessen, zweimal, oder, nur, weil, vielleicht
  whens: sobald, nachdem, bevor, sooft, ob, immer wenn
  timings: vor, nach, bis, während, jeden, nächste, nächsten
  afterthoughts: heute, morgen, gestern, später, nochmal, wieder, auch
  questions: was, welche, welcher, welches, wer, wann, wo, wie, warum, ist, sind, soll ich,
    kann ich, wieso, weshalb, wozu, woher, wohin, wen, wem, wessen, welchen, welchem, wieviel,
    gibt es, habe ich, hast du, darf ich, muss ich, sag mir
  reminders: erinnere mich, erinner mich, erinnern sie mich, denk daran, denke daran, vergiss nicht
  apps: app, anwendung
  opens: öffne, starte
  nothing: nichts
  clock: uhr
  saying: mit dem text, mit dem inhalt

links:
  to: zu, zum, zur, nach, an, auf, ins
  from: von, vom, aus
  in: in, im, ins, unter
  at: am, um, für
  with: mit, per
  as: als
  of: des, für

synonyms:
  hinzufügen: erstelle, erstell, erzeuge, erzeugen, neuen, neuem
  ändern: ändere, änder, bearbeite, wechsle, wechseln, anpassen, setze * auf, stelle * auf
  senden: sende, schicke, schick, schicken, verschicke, verschicken, versende, versenden
  suchen: such, finde, suche nach, such nach
  verschieben: verschiebe, verschieb, bewege
  kopieren: kopiere, dupliziere, duplizieren
  teilen: teile
  öffnen: öffne, geh zu, gehe zu
  zeigen: zeige, zeig, zeige mir, zeig mir, anzeigen
  abspielen: spiele, spiel, wiedergeben
  verringern: verringere, reduziere, reduzieren, senke
  wlan: wifi, wi-fi, w-lan
  dunkel: dunkelmodus, nachtmodus, dark mode, dunkles design, dunklen modus
  nummer: telefonnummer, handynummer, rufnummer
  nachricht: textnachricht
  termin: kalendereintrag, kalendertermin
  lied: song
  playlist: wiedergabeliste
  hintergrundbild: wallpaper
  schriftgröße: textgröße
  energiesparmodus: stromsparmodus, akkusparmodus
  warenkorb: einkaufswagen
  handy: smartphone, mobiltelefon
  mail: e-mail, email
